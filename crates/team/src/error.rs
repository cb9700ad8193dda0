//! The one error that every verb returns: a kind, a cause and the next step.

use std::fmt::Display;
use std::path::Path;

use serde::{Deserialize, Serialize};
use shogun_ledger as ledger;

/// The result of a team call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. It is plain data, so that it can cross a process or a network.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What sort of failure it is.
    pub kind: ErrorKind,
    /// What went wrong, with its causes.
    pub message: String,
    /// What to do next.
    pub hint: Option<String>,
}

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// The request breaks a rule; repeating it will not help.
    Refused,
    /// A file or a program let us down.
    Failed,
    /// The arguments make no sense together.
    Usage,
    /// A wait ran out of time.
    TimedOut,
    /// The request's key was used before, and the message is the reply that it got.
    /// [`Team::submit`](crate::Team::submit) turns this into that reply.
    Repeated,
}

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            hint: None,
        }
    }

    /// A request that breaks a rule.
    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    /// A failure, with all of its causes.
    pub fn failed(error: &dyn std::error::Error) -> Self {
        let causes = std::iter::successors(Some(error), |error| error.source());
        Self::new(
            ErrorKind::Failed,
            causes
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(": "),
        )
    }

    /// For `map_err`: `action` (such as "read") failed on `path`.
    pub fn at<E: Display>(action: &str, path: &Path) -> impl FnOnce(E) -> Self {
        move |cause| {
            Self::new(
                ErrorKind::Failed,
                format!("cannot {action} {}: {cause}", path.display()),
            )
        }
    }

    /// If this is about a misspelt key or word, suggests the right one in place of listing all.
    pub(crate) fn spelt_out(mut self) -> Self {
        if let Some(suggestion) = crate::text::spelling(&self.message) {
            self.message.truncate(
                self.message
                    .rfind(", expected ")
                    .unwrap_or(self.message.len()),
            );
            self.hint = Some(suggestion);
        }
        self
    }

    /// Adds the next step.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }
}

/// Converts the errors of parts that know their own next step.
macro_rules! from_hinted {
    ($($error:ty => $kind:ident),* $(,)?) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self { kind: ErrorKind::$kind, hint: error.hint(), ..Self::failed(&error) }.spelt_out()
            }
        }
    )*};
}

from_hinted! {
    shogun_bloom_router::Error => Refused,
    shogun_cli_adapters::Error => Refused,
    shogun_instructions::Error => Failed,
    shogun_mailbox::Error => Failed,
    shogun_memory::Error => Failed,
    shogun_ntfy::Error => Failed,
    shogun_saytask::Error => Failed,
    shogun_roster::Error => Refused,
    shogun_store::Error => Failed,
    shogun_worktrees::Error => Failed,
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::failed(&error)
    }
}

impl From<ledger::Error> for Error {
    fn from(error: ledger::Error) -> Self {
        use ledger::Error::*;
        let refusal = Self::refused(error.to_string());
        refusal.with_hint(match error {
            Store(error) => return error.into(),
            NotAnId { .. } => {
                "`shogun orders`, `shogun tasks` and `shogun decisions` list the ids".into()
            }
            NotFound {
                kind: "decision", ..
            }
            | Settled(_) => "`shogun decisions` lists those that wait".into(),
            NotFound { kind, .. } => format!("`shogun {kind}s --all` lists them"),
            Illegal {
                status: "preparing" | "checking" | "landing",
                ..
            } => "the supervisor will move it on; when none runs, `shogun land` does".into(),
            Illegal {
                id,
                status: "paused",
                ..
            } => format!("`shogun resume {id}` lets it go on"),
            Illegal { id, .. } => format!("`shogun show {id}` tells where it stands"),
            Blocked { .. } => "it is assigned by itself once they are done".into(),
            StaleAttempt { .. } => "`shogun brief` gives your current task".into(),
            OpenTasks { .. } => {
                "you get mail when the last one ends; `shogun cancel ID` drops one".into()
            }
            Empty(_) => "give the text in quotes, or `-` to read it from standard input".into(),
            TooLong { .. } => "put the bulk in a file, and name or attach that".into(),
            TooManyTasks(_) => "send it as several plans".into(),
            DeadBlocker { blocker, .. } => {
                format!("run `shogun retry {blocker}` first, or leave it out")
            }
            DuplicateName(_) | UnknownBlocker { .. } | Cycle(_) => {
                "nothing was added; mend the plan and send it again".into()
            }
        })
    }
}
