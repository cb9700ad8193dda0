use std::path::PathBuf;

/// The result of a call into this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why mail could not be sent or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name is not safe as a file name.
    #[error("{0:?} cannot name a mailbox")]
    Name(String),
    /// The sender is the recipient.
    #[error("`{0}` cannot send mail to itself")]
    ToSelf(String),
    /// A part of a draft is empty.
    #[error("the message's {0} is empty")]
    Empty(&'static str),
    /// The sender, type or key has a line end or another control character.
    #[error("the message's {0} must be one line of plain text")]
    NotOneLine(&'static str),
    /// A part of a draft is past its limit.
    #[error("the message's {part} is {size} bytes; the limit is {limit}")]
    TooLong {
        /// `text`, `sender`, `type` or `key`.
        part: &'static str,
        /// Its size in bytes.
        size: usize,
        /// The most it may be.
        limit: usize,
    },
    /// The inbox file has reached 256 MiB.
    #[error("{} is full", .0.display())]
    Full(PathBuf),
    /// A script kept its lock directory for the whole wait.
    #[error("another program still holds {}", .0.display())]
    Busy(PathBuf),
    /// A file is damaged or locked, or the system refused to read or write it.
    #[error(transparent)]
    Store(#[from] shogun_store::Error),
}

impl Error {
    /// The next step for the person who sees this error.
    pub fn hint(&self) -> Option<String> {
        let hint = match self {
            Self::Name(_) => "use up to 128 letters, digits, `-`, `_`, `@` and inner dots",
            Self::TooLong { part: "text", .. } => {
                "put the text in a file, and send the file's path"
            }
            Self::Full(_) => "have its owner read the mail that is waiting",
            Self::Busy(_) => "try again; if no script is writing mail, remove that directory",
            Self::Store(error) => return error.hint(),
            _ => return None,
        };
        Some(hint.to_owned())
    }
}
