//! What the machine is told.

use std::time::Duration;

use super::Signal;

/// News about one agent.
///
/// Each event carries a whole current value rather than a change, so a lost or
/// repeated one does no lasting harm.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The agent is on the team, or its profile changed.
    Joined(Profile),
    /// The agent is no longer on the team.
    Left,
    /// Its unread mail, if it has any.
    Mail(Option<Unread>),
    /// What it owes, and what was asked for it.
    Work(Work),
    /// What its CLI last said through a hook.
    Hook(HookReport),
    /// The answer to [`Action::Look`](super::Action::Look).
    Seen(Sight),
    /// Its pane may have changed.
    Stirred,
    /// The last wake-up, reset or Enter could not be sent.
    SendFailed,
}

/// What the machine needs to know of an agent's role and CLI.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// Agents of one CLI share its first-run dialogs.
    pub cli: String,
    /// Agents of one group share a rate limit.
    pub cost_group: String,
    /// The supervisor never resets this agent.
    pub keeps_context: bool,
    /// How its CLI starts a new context.
    pub reset: ResetStyle,
    /// Whether a CLI that exits is launched again.
    pub relaunch: bool,
}

/// How a CLI starts a new context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResetStyle {
    /// It has no command for that.
    Unsupported,
    /// By a command, after which only the screen tells that it is ready.
    Silent,
    /// By a command, after which a hook reports the new session.
    Announced,
}

/// An inbox that is not empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Unread {
    /// The id of the first message. It changes when the agent reads.
    pub oldest: String,
    /// The id of the last message. It changes when mail arrives.
    pub newest: String,
    /// The id of a message that asks for a fresh context.
    pub new_task: Option<String>,
}

/// An agent's share of the ledger.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    /// The report, verdict or plan that it owes.
    pub duty: Option<Duty>,
    /// What the supervisor is to do to it, oldest first.
    pub errands: Vec<Errand>,
    /// A budget, or a shutdown, forbids waking it.
    pub stopped: bool,
}

/// Something that the team waits for from one agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Duty {
    /// Differs for each task, and for each round of one task.
    pub key: String,
    /// The agent has asked a question and waits for the answer.
    pub waits: bool,
}

/// A request that stands until the supervisor has carried it out.
#[derive(Clone, Debug, PartialEq)]
pub struct Errand {
    /// Comes back in [`Action::Finish`](super::Action::Finish).
    pub id: String,
    /// What to do.
    pub kind: ErrandKind,
}

/// What an [`Errand`] asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum ErrandKind {
    /// Launch a new agent's CLI.
    Start,
    /// Start a new context when the turn ends.
    Reset,
    /// Launch the CLI again, with the current settings, when the turn ends.
    Restart,
    /// End the CLI when the turn ends.
    Retire,
    /// Answer a dialog, if it is still on screen.
    Answer {
        /// The dialog's [`Dialog::key`].
        dialog: String,
    },
}

/// What hooks have told of a CLI.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HookReport {
    /// The latest hook, unless it is too old to mean anything.
    pub signal: Option<Signal>,
    /// Nothing has been said in the current context.
    pub fresh: bool,
    /// The CLI has a channel of its own into the session.
    pub channel: bool,
}

/// One look at an agent's pane.
#[derive(Clone, Debug, PartialEq)]
pub struct Sight {
    /// What the CLI shows.
    pub screen: Screen,
    /// The person is scrolling, so keys would go to tmux and not to the CLI.
    pub copy_mode: bool,
}

/// What a CLI shows.
#[derive(Clone, Debug, PartialEq)]
pub enum Screen {
    /// It is not ready yet.
    Starting,
    /// Its input box, with no turn running.
    Prompt(Input),
    /// Its input box, below the notice of a rate limit.
    Limited {
        /// What the box holds.
        input: Input,
        /// How long the notice says that the limit lasts.
        resets_in: Option<Duration>,
    },
    /// A running turn.
    Busy,
    /// A question for a person.
    Dialog(Dialog),
    /// The CLI or its pane is gone.
    Exited,
    /// No rule matched, or the look failed.
    Unknown,
}

impl Screen {
    /// Whether it shows the input box, with no turn running.
    pub fn is_prompt(&self) -> bool {
        matches!(self, Self::Prompt(_) | Self::Limited { .. })
    }
}

/// What an input box holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// Nothing.
    Empty,
    /// Exactly the supervisor's nudge.
    Nudge,
    /// Exactly the CLI's reset command.
    ResetCommand,
    /// Anything else, which is a person's.
    Draft,
}

/// A question that a CLI puts to a person.
#[derive(Clone, Debug, PartialEq)]
pub struct Dialog {
    /// Equal for two looks at the same question.
    pub key: String,
    /// The question, as shown.
    pub text: String,
    /// The command that a hook last asked permission for, which may be told after the dialog shows.
    pub command: Option<String>,
    /// A first-run question, such as login or folder trust, whose answer the CLI saves.
    pub first_run: bool,
}
