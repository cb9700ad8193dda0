use std::path::PathBuf;

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. No variant holds a credential or the topic.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The topic is not one that ntfy accepts.
    #[error("an ntfy topic is 1 to 64 ASCII letters, digits, `-` and `_`")]
    Topic,
    /// The text is not an access token.
    #[error("an ntfy access token is letters, digits and `_`, and starts with `tk_`")]
    Token,
    /// The server's address is unusable, for the reason given.
    #[error("the ntfy server's address {0}")]
    Address(&'static str),
    /// The credentials file is malformed.
    #[error("{}:{line}: {cause}", path.display())]
    Credentials {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The server did not answer, or the connection broke.
    #[error("cannot reach the ntfy server {server}: {cause}")]
    Unreachable {
        /// The server's address.
        server: String,
        /// What the network said.
        cause: String,
    },
    /// The server answered, and did not do what was asked.
    #[error("the ntfy server {server} answered {status}: {reason}")]
    Refused {
        /// The server's address.
        server: String,
        /// The HTTP status.
        status: u16,
        /// The server's explanation.
        reason: String,
    },
    /// The push has no text.
    #[error("a push needs some text")]
    Empty,
    /// The outbox is at its limit, which is given.
    #[error("{0} pushes are already waiting to be sent")]
    Full(usize),
    /// The system gave no random bytes for a new topic.
    #[error("the system gave no random bytes: {0}")]
    Random(String),
    /// A file could not be read or written.
    #[error(transparent)]
    Store(#[from] shogun_store::Error),
}

impl Error {
    /// Whether the same call may succeed later with nothing changed on this side.
    pub fn is_temporary(&self) -> bool {
        matches!(
            self,
            Self::Unreachable { .. }
                | Self::Refused {
                    status: 408 | 429 | 500..,
                    ..
                }
        )
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<String> {
        let hint = match self {
            Self::Address(_) => "write it like `https://ntfy.example.org`",
            Self::Credentials { .. } => {
                "write `NTFY_TOKEN=…`, or `NTFY_USER=…` and `NTFY_PASS=…`, one to a line"
            }
            Self::Refused {
                status: 401 | 403, ..
            } => "check the credentials, and that their account may read and write the topic",
            Self::Refused { status: 429, .. } => "the server's rate limit is used up; try later",
            Self::Refused {
                status: 200..=399 | 404,
                ..
            }
            | Self::Unreachable { .. }
            | Self::Full(_) => "check the server's address, and that it is running",
            Self::Store(error) => return error.hint(),
            _ => return None,
        };
        Some(hint.to_owned())
    }
}
