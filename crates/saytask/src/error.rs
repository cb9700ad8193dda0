use crate::{Status, TodoId};

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The list is then as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is no date that is understood, or none that exists.
    #[error("cannot read `{text}` as a date: {cause}")]
    Date {
        /// What was typed.
        text: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The text has two readings.
    #[error("`{text}` could mean {} or {}", readings[0], readings[1])]
    Ambiguous {
        /// What was typed.
        text: String,
        /// Both, each in a form that is accepted.
        readings: [String; 2],
    },
    /// The text is no to-do's id.
    #[error("`{0}` is not a to-do's id, such as VF-012 or 12")]
    Id(String),
    /// The text is no priority.
    #[error("`{0}` is not a priority: use frog, high, medium or low")]
    Priority(String),
    /// No to-do has this id.
    #[error("there is no to-do {0}")]
    Unknown(TodoId),
    /// The to-do is no longer open.
    #[error("to-do {0} is already {1}")]
    Closed(TodoId, Status),
    /// The title is blank or too long.
    #[error("a to-do needs a title, of at most {0} characters")]
    Title(usize),
    /// A to-do in a file to import is unreadable.
    #[error("{}: to-do {number}: {cause}", path.display())]
    Import {
        /// The file.
        path: std::path::PathBuf,
        /// Its place in the list, from 1.
        number: usize,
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
            Self::Date { .. } => Some(
                "write it like `2027-03-05`, `tomorrow 3pm`, `friday`, `in 2 weeks` or `5 March`"
                    .into(),
            ),
            Self::Ambiguous { .. } => Some("give the one that you mean".into()),
            Self::Store(error) => error.hint(),
            _ => None,
        }
    }
}
