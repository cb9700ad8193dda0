use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The result of a call into this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and with which file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error("cannot {action} {}", path.display())]
    Io {
        /// What was being done, as a verb: `read`, `write`, `lock`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A file is not text, is not YAML, or does not have the shape that was asked for.
    #[error("{}:{line}:{column}: {message}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// The column, from 1.
        column: usize,
        /// The cause, after the field's path if there is one.
        message: String,
    },
    /// A file is past its size limit.
    #[error("{} is larger than the limit of {} MiB", path.display(), limit >> 20)]
    TooLarge {
        /// The file.
        path: PathBuf,
        /// The limit in bytes.
        limit: usize,
    },
    /// Another process kept a lock for the whole wait.
    #[error("{} is still locked after {:.1?}", path.display(), waited)]
    Locked {
        /// The lock.
        path: PathBuf,
        /// How long the caller waited.
        waited: Duration,
    },
    /// A value has no YAML form.
    #[error("cannot write the value as YAML: {0}")]
    Encode(String),
}

impl Error {
    /// Makes an [`Error::Io`] out of an [`io::Error`], for use with `map_err`.
    pub fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io {
            action,
            path: path.to_owned(),
            source,
        }
    }

    /// An [`Error::Invalid`] at the place that follows the text `before`.
    pub(crate) fn invalid_after(path: &Path, before: &str, message: &str) -> Self {
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        Self::Invalid {
            path: path.to_owned(),
            line: before.matches('\n').count() + 1,
            column: last_line.chars().count() + 1,
            message: message.to_owned(),
        }
    }

    /// Corrects the line of an error in an excerpt, given the part of the file that precedes it.
    #[must_use]
    pub fn after(mut self, before: &[u8]) -> Self {
        if let Self::Invalid { line, .. } = &mut self {
            *line += memchr::memchr_iter(b'\n', before).count();
        }
        self
    }

    /// The next step for the person who sees this error.
    pub fn hint(&self) -> Option<String> {
        use io::ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        Some(match self {
            Self::Io { source, path, .. } => match source.kind() {
                StorageFull | QuotaExceeded => "free some disk space, then try again".to_owned(),
                PermissionDenied | ReadOnlyFilesystem => format!(
                    "check that this user, and any sandbox around it, may use {}",
                    path.display()
                ),
                _ => return None,
            },
            Self::Invalid { path, line, .. } => {
                format!("correct line {line} of {}, then try again", path.display())
            }
            Self::TooLarge { .. } => "move what is no longer needed to another file".to_owned(),
            Self::Locked { path, .. } => format!(
                "try again; if it stays locked, `fuser {}` names the process that holds it",
                path.display()
            ),
            Self::Encode(_) => return None,
        })
    }
}
