use std::io;
use std::path::PathBuf;

/// Why the demo or a stand-in could not go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A program could not be started.
    #[error("cannot run `{program}`")]
    Spawn {
        /// Its name.
        program: String,
        /// The cause.
        source: io::Error,
    },
    /// A command failed or was refused.
    #[error("`{command}` failed: {complaint}")]
    Refused {
        /// The program and its first argument.
        command: String,
        /// What it wrote to stderr.
        complaint: String,
    },
    /// `shogun` printed JSON of an unexpected shape.
    #[error("cannot read what `shogun` printed")]
    Json(#[from] serde_json::Error),
    /// A file could not be written.
    #[error("cannot write {}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// The terminal failed.
    #[error("cannot use the terminal")]
    Terminal(#[from] io::Error),
    /// A script has a step that can't be carried out.
    #[error("`{0}` is not a step that a stand-in can take")]
    Step(String),
    /// A script has staged a usage limit.
    #[error("Usage limit reached, resets {}", .0.strftime("%-I:%M%P (UTC)"))]
    Limit(jiff::Timestamp),
    /// The demo ended before its order was done.
    #[error("the demo's order {0}")]
    Unfinished(String),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
