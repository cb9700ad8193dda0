use std::io;
use std::path::{Path, PathBuf};

/// The result of a call to this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a step could not be taken. Repeating the call is always safe.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A program could not be started.
    #[error("cannot run `{program}` in {dir}")]
    Spawn {
        /// Its name.
        program: &'static str,
        /// Where it was to run.
        dir: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// Git failed.
    #[error("`git {command}` failed in {dir}: {message}")]
    Git {
        /// The subcommand.
        command: String,
        /// Where it ran.
        dir: PathBuf,
        /// What it said.
        message: String,
    },
    /// A file could not be read or written.
    #[error("cannot use {path}")]
    Io {
        /// That file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// A name cannot be part of a branch's name.
    #[error("`{0}` is not a usable name: use letters, digits, `-` and `_`")]
    Name(String),
    /// What was asked for is not in the repository.
    #[error("there is no {0}")]
    NotFound(String),
}

impl Error {
    /// What a person can do about it.
    pub fn hint(&self) -> Option<String> {
        match self {
            Self::Spawn { program: "git", .. } => Some("install git 2.38 or later".into()),
            Self::Git { message, .. } if message.contains("usage: git") => {
                Some("upgrade git to 2.38 or later".into())
            }
            _ => None,
        }
    }
}

/// For `map_err`: names the path that an I/O error is about.
pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Io {
        path: path.to_owned(),
        source,
    }
}
