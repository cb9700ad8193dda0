//! What the machine asks for, and what it reports.

use std::fmt;

use super::{Dialog, State};

/// Something to do to, or about, one agent.
///
/// An action that sends keys ([`Action::types`]) is only ever the direct
/// answer to an [`Event::Seen`](super::Event::Seen).
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Read the pane, and always answer with [`Event::Seen`](super::Event::Seen).
    Look,
    /// Send the nudge through the CLI's own channel.
    WakeByChannel,
    /// Paste the nudge and press Enter.
    WakeByPaste,
    /// Paste the reset command and press Enter.
    Reset,
    /// Press Enter on the supervisor's own text, which the CLI did not submit.
    Submit,
    /// Press the keys that the errand with this id chose in the dialog.
    Answer(String),
    /// Note that the context is fresh, so that hooks may hand over a new task.
    MarkFresh,
    /// Note that a turn ended with no hook to say so: its mail is dealt with.
    MarkTurnOver,
    /// Make the mail of an unfinished turn unread again, marked as a repeat.
    Redeliver,
    /// Mail the agent about its duty.
    Remind(Reminder),
    /// Pass the agent's last answer to its superior, as an unconfirmed report.
    ReportUnconfirmed,
    /// Launch the CLI, in place of one that still runs.
    Launch {
        /// Go on with the last conversation, where the CLI can.
        resume: bool,
    },
    /// End the CLI and close its pane.
    Remove,
    /// Strike off an errand.
    Finish {
        /// The errand's id.
        errand: String,
        /// False when it no longer applied.
        carried_out: bool,
    },
    /// Replace what the person is asked about this agent.
    Raise(Option<Concern>),
    /// Keep new work from the agent, or let it have work again.
    SetAway(Option<Away>),
    /// Give the agent's task to another agent, if one can take it.
    HandOver(Away),
}

impl Action {
    /// Whether the action sends keys to the pane.
    pub fn types(&self) -> bool {
        matches!(
            self,
            Self::WakeByPaste | Self::Reset | Self::Submit | Self::Answer(_)
        )
    }
}

/// Why the supervisor mails an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reminder {
    /// It ended its turn without reporting.
    Report,
    /// A crash or a rate limit cut its turn short.
    Resume,
}

/// Something about an agent that needs the person.
#[derive(Clone, Debug, PartialEq)]
pub enum Concern {
    /// Its CLI asks a question.
    Dialog(Dialog),
    /// It leaves its mail unread, whatever the supervisor does.
    IgnoresMail,
    /// Its mail has been held for a long time.
    Held(Hold),
    /// Its turn has been silent for a long time.
    LongTurn,
    /// Its CLI keeps exiting.
    CrashLoop,
}

/// Why an agent can take no work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Away {
    /// Its cost group is rate limited.
    Limited,
    /// Its circuit breaker is open.
    Crashing,
}

/// Why mail is not delivered yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// The CLI is not ready.
    Starting,
    /// A turn is running.
    Busy,
    /// A person has typed into the input box.
    Draft,
    /// A dialog is open.
    Dialog,
    /// The pane is in copy mode.
    CopyMode,
    /// The cost group is rate limited.
    Limit,
    /// A budget is used up, or the team is shutting down.
    Stopped,
    /// The CLI is not running.
    Exited,
    /// The screen matches no rule.
    Unknown,
    /// Typing is the last resort, and its time has not come.
    Patience,
}

/// The position of an agent's circuit breaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    /// No exit since its last good turn.
    Healthy,
    /// It has exited, and is launched again after a short wait.
    Degraded,
    /// It keeps exiting: it gets no work, and is launched only now and then.
    Open,
    /// A probe came up. One more exit opens the breaker again.
    HalfOpen,
}

/// What the machine believes about an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    /// What it is doing.
    pub state: State,
    /// Why its mail waits, if it does.
    pub held: Option<Hold>,
    /// Its circuit breaker.
    pub health: Health,
}

impl fmt::Display for Away {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Limited => "rate limit",
            Self::Crashing => "crash loop",
        })
    }
}

impl fmt::Display for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Starting => "starting",
            Self::Busy => "busy",
            Self::Draft => "draft",
            Self::Dialog => "dialog",
            Self::CopyMode => "copy mode",
            Self::Limit => "limit",
            Self::Stopped => "stopped",
            Self::Exited => "exited",
            Self::Unknown => "unknown screen",
            Self::Patience => "asw_phase 3",
        })
    }
}

impl fmt::Display for Health {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Healthy => "healthy",
            Self::Degraded => "degraded",
            Self::Open => "open",
            Self::HalfOpen => "half-open",
        })
    }
}
