use std::path::PathBuf;

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The file is then as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The note has no text.
    #[error("a note needs some text")]
    Empty,
    /// The note is over the limit, which is given in bytes.
    #[error("a note may have at most {0} bytes")]
    TooLong(usize),
    /// The file to import does not exist.
    #[error("{}: no such file", .0.display())]
    Missing(PathBuf),
    /// A line of the file to import is no entity or relation.
    #[error("{}:{line}: {cause}", path.display())]
    Import {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// A file could not be read or written.
    #[error(transparent)]
    Store(#[from] shogun_store::Error),
}

impl Error {
    /// What to do about it.
    pub fn hint(&self) -> Option<String> {
        match self {
            Self::TooLong(_) => Some("keep one fact to a note, or note the path of a file".into()),
            Self::Import { .. } => Some(
                "give the Memory MCP server's file, which has one JSON entity or relation a line"
                    .into(),
            ),
            Self::Store(error) => error.hint(),
            Self::Empty | Self::Missing(_) => None,
        }
    }
}
