//! How the supervisor reaches agents: in tmux panes, or as one headless process a turn.

pub(crate) mod subprocess;
pub(crate) mod tmux;

use std::sync::Arc;

/// Starts, watches and types to the agents of one team.
///
/// A backend decides nothing. It knows how to start an agent from the team's settings and how to
/// reach it; when to do either is the supervisor's business. Agents are named by their ids.
pub trait Backend: Send {
    /// Whether agents have no screen, and run only when given a turn with [`Backend::run_turn`].
    fn is_headless(&self) -> bool;

    /// Reports each later [`BackendEvent`] to `listener`, from another thread.
    fn subscribe(&mut self, listener: Listener) -> Result<(), BackendError>;

    /// Every agent that has a place here, with its process's state.
    fn survey(&mut self) -> Result<Vec<Presence>, BackendError>;

    /// Starts the agent's CLI as the settings now describe it, ending any process it had.
    ///
    /// An agent with no place, because it is new or its pane was closed, is given one.
    fn launch(&mut self, agent: &str, start: &Start) -> Result<Presence, BackendError>;

    /// Ends the agent's process and gives up its place.
    fn stop(&mut self, agent: &str) -> Result<(), BackendError>;

    /// Says that so many looks and keys may soon be asked for, or with 0 that no more will.
    fn expect_calls(&mut self, _calls: usize) {}

    /// What the agent's screen shows now.
    fn capture(&mut self, agent: &str) -> Result<Snapshot, BackendError>;

    /// Types `text` as one bracketed paste, and presses Enter.
    fn submit(&mut self, agent: &str, text: &str) -> Result<(), BackendError>;

    /// Presses keys named as tmux names them: `Enter`, `Escape`, `C-u`.
    fn press(&mut self, agent: &str, keys: &[&str]) -> Result<(), BackendError>;

    /// Shows on the agent's border what it is working on. An empty `task` clears it.
    fn label(&mut self, agent: &str, task: &str) -> Result<(), BackendError>;

    /// Shows a battle cry on the agent's border until its next task, unless the team is silent.
    fn cry(&mut self, agent: &str, text: &str) -> Result<(), BackendError>;

    /// Starts one headless turn and returns at once; [`BackendEvent::TurnEnded`] follows.
    fn run_turn(&mut self, agent: &str, prompt: &str, start: &Start) -> Result<(), BackendError>;
}

/// Receives a backend's events.
pub type Listener = Arc<dyn Fn(BackendEvent) + Send + Sync>;

/// What differs between one start of an agent and the next.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Start {
    /// The CLI's id for the conversation to go on with; `None` starts a fresh one.
    pub resume: Option<String>,
    /// A model to use instead of the one in the settings.
    pub model: Option<String>,
}

/// An agent's place and process.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Presence {
    /// The agent's id.
    pub agent: String,
    /// Its tmux pane, such as `%3`.
    pub pane: Option<String>,
    /// The state of its process.
    pub life: Life,
}

/// The state of an agent's process.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Life {
    /// The CLI runs.
    Running {
        /// Its process id.
        pid: u32,
    },
    /// Nothing runs and nothing should: between headless turns, or after `up --setup-only`.
    Vacant,
    /// The CLI has ended.
    Exited {
        /// Its exit status, unless a signal ended it.
        status: Option<i32>,
    },
}

/// An agent's screen at one moment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snapshot {
    /// The visible rows with their colours, as `tmux capture-pane -p -e` prints them.
    pub ansi: String,
    /// The title that the CLI has set.
    pub title: String,
    /// The cursor's column and row, from zero.
    pub cursor: (u16, u16),
    /// The screen's columns and rows.
    pub size: (u16, u16),
    /// Whether the person is scrolling or selecting in the pane.
    pub copy_mode: bool,
    /// The state of the process behind the screen.
    pub life: Life,
}

/// Something that happened to an agent's process.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BackendEvent {
    /// A process may have ended, or a pane been closed; [`Backend::survey`] tells which.
    Changed,
    /// A turn begun by [`Backend::run_turn`] is over.
    TurnEnded {
        /// The agent's id.
        agent: String,
        /// How it went.
        outcome: TurnOutcome,
    },
}

/// How a headless turn went.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TurnOutcome {
    /// The agent's last answer.
    pub answer: Option<String>,
    /// Why the turn failed, in the CLI's words.
    pub error: Option<String>,
}

/// Why a backend could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum BackendError {
    /// The agent has no pane.
    #[error("`{0}` has no pane")]
    Absent(String),
    /// Nothing was typed, since the CLI has ended or the person is scrolling in its pane.
    #[error("`{0}` takes no input: its CLI has ended, or its pane is in copy mode")]
    NotListening(String),
    /// This kind of backend has no such operation.
    #[error("this backend cannot {0}")]
    Unsupported(&'static str),
    /// The operation was tried and failed.
    #[error(transparent)]
    Failed(#[from] shogun_team::Error),
}
