//! What the runner remembers of one agent.

use shogun_cli_adapters::{Adapter, Dialog};
use shogun_team::ledger::{Intent, TaskId};
use shogun_team::mailbox::Message;
use shogun_team::presence::Presence;

use super::duties::Owed;
use super::pane::Headless;

pub(super) struct Seat {
    /// For the CLI that runs, which is not the one in the settings until a switch is done.
    pub adapter: Adapter,
    pub presence: Presence,
    pub pane: Option<String>,
    /// The pane was set up with no CLI, and is to stay so.
    pub vacant: bool,
    /// Its inbox had unread letters when it was last read.
    pub has_mail: bool,
    /// It has never had a pane.
    pub new: bool,
    /// It has left the roster, and goes when its turn ends.
    pub retiring: bool,
    pub keeps_context: bool,
    /// The model that routing has put it on.
    pub routed_model: Option<String>,
    pub owed: Option<Owed>,
    pub intents: Vec<Intent>,
    /// Unread mail that is addressed to the supervisor, such as `clear_command`.
    pub commands: Vec<Message>,
    /// The task that it holds, and its border's text. `None` until the border is first set.
    pub label: Option<(Option<TaskId>, String)>,
    /// The dialog on screen at the last look.
    pub dialog: Option<Dialog>,
    pub headless: Headless,
}

/// What a pane's border is to show.
pub(super) struct Border {
    pub task: String,
    pub cry: Option<String>,
}

impl Seat {
    pub fn new(adapter: Adapter) -> Self {
        Self {
            adapter,
            presence: Presence::default(),
            pane: None,
            vacant: false,
            has_mail: false,
            new: true,
            retiring: false,
            keeps_context: false,
            routed_model: None,
            owed: None,
            intents: Vec::new(),
            commands: Vec::new(),
            label: None,
            dialog: None,
            headless: Headless::Idle,
        }
    }
}
