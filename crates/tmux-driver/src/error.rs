use std::{io, path::PathBuf};

use crate::PaneId;

/// Why tmux could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no `tmux` on `PATH`.
    #[error("tmux is not installed")]
    NotInstalled,
    /// The installed tmux predates 3.2.
    #[error("{0} is too old: version 3.2 or later is needed")]
    TooOld(String),
    /// No server listens on the socket.
    #[error("no tmux server is running")]
    NoServer,
    /// The pane has been closed.
    #[error("the tmux pane is gone")]
    NoPane,
    /// Nothing was typed.
    #[error("pane {0} takes no input: its program has ended, or it is in copy mode")]
    NotListening(PaneId),
    /// A program was to start in a folder that does not exist.
    #[error("cannot start in {}: no such folder", .0.display())]
    NoFolder(PathBuf),
    /// tmux refused a command, or answered in a way that makes no sense.
    #[error("tmux: {0}")]
    Refused(String),
    /// tmux could not be run, or a process could not be watched.
    #[error("cannot run tmux")]
    Io(#[from] io::Error),
}

impl Error {
    pub(crate) fn from_stderr(stderr: &str) -> Self {
        let says = |words: &[&str]| words.iter().any(|word| stderr.contains(word));
        let absent_socket = says(&["error connecting to"]) && says(&["No such file"]);
        if absent_socket || says(&["no server running", "server exited"]) {
            Self::NoServer
        } else if says(&["can't find pane", "no current target"]) {
            Self::NoPane
        } else {
            Self::Refused(stderr.trim().to_owned())
        }
    }
}
