use std::path::PathBuf;

use serde::Serialize;
use serde::ser::SerializeStruct;

use crate::limits;
use crate::shell::Shell;

/// The places that a command is judged against. All paths are absolute.
#[derive(Clone, Debug)]
pub struct Guard {
    pub(crate) project: PathBuf,
    pub(crate) cwd: PathBuf,
    pub(crate) worktree: Option<PathBuf>,
    pub(crate) user_home: Option<PathBuf>,
    pub(crate) protected: Vec<PathBuf>,
}

impl Guard {
    /// A guard for commands that start in `project`.
    pub fn new(project: impl Into<PathBuf>) -> Self {
        let project = project.into();
        Self {
            cwd: project.clone(),
            project,
            worktree: None,
            user_home: None,
            protected: Vec::new(),
        }
    }

    /// Sets the folder that commands start in.
    #[must_use]
    pub fn in_dir(mut self, cwd: impl Into<PathBuf>) -> Self {
        self.cwd = cwd.into();
        self
    }

    /// Names the caller's own git worktree, the one place where it may discard uncommitted changes.
    #[must_use]
    pub fn own_worktree(mut self, worktree: impl Into<PathBuf>) -> Self {
        self.worktree = Some(worktree.into());
        self
    }

    /// Says what `~` and `$HOME` stand for. Without it they count as unknown places.
    #[must_use]
    pub fn user_home(mut self, home: impl Into<PathBuf>) -> Self {
        self.user_home = Some(home.into());
        self
    }

    /// Forbids recursive deletion of `folder` and within it, except in the caller's own worktree.
    #[must_use]
    pub fn protect(mut self, folder: impl Into<PathBuf>) -> Self {
        self.protected.push(folder.into());
        self
    }

    /// Judges one command line, which may be a whole script. Nothing is run or written.
    pub fn judge(&self, command: &str) -> Verdict {
        let (guard, command) = (self.clone(), command.to_owned());
        match limits::contained(move || Shell::new(&guard).script(&command, "").map(drop)) {
            Ok(()) => Verdict::Allow,
            Err(reason) => Verdict::Deny {
                reason: crate::words::readable(&reason),
            },
        }
    }
}

/// What the guard says of a command. It serialises as `{verdict: "allow" or "deny", reason}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No rule forbids it.
    Allow,
    /// It must not run.
    Deny {
        /// Why, in words for whoever wrote the command.
        reason: String,
    },
}

impl Verdict {
    /// Why the command is denied, if it is.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Allow => None,
            Self::Deny { reason } => Some(reason),
        }
    }
}

impl Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Verdict", 2)?;
        fields.serialize_field(
            "verdict",
            if *self == Self::Allow {
                "allow"
            } else {
                "deny"
            },
        )?;
        fields.serialize_field("reason", &self.reason())?;
        fields.end()
    }
}

/// `Err` holds the reason for a denial.
pub(crate) type Judged<T = ()> = Result<T, String>;
