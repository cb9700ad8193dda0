//! Slow or privileged work, recorded for whoever may perform it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{IntentId, TaskId};

/// Something to be done to an agent. It stays in the ledger until it is fulfilled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Intent {
    /// Its id.
    pub id: IntentId,
    /// The agent that it concerns.
    pub agent: String,
    /// What to do.
    pub action: Action,
}

/// What an [`Intent`] asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Action {
    /// Save what the agent left of a task that was taken from it.
    SaveWork {
        /// That task.
        task: TaskId,
    },
    /// Install the approved skill that a task has written.
    InstallSkill {
        /// That task.
        task: TaskId,
    },
    /// Put the agent on another CLI or model.
    Switch {
        /// The new CLI.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cli: Option<String>,
        /// The new model.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
        /// Whether it is to think.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        thinking: Option<bool>,
        /// Whether the change has yet to be saved in the settings; routing's switches never are.
        #[serde(default)]
        keep: bool,
    },
    /// Add the agent to the team.
    Spawn {
        /// Its role.
        role: String,
        /// Its superior.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reports_to: Option<String>,
        /// Its CLI.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cli: Option<String>,
        /// Its model.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    /// Take the agent off the team.
    Retire {
        /// Whether its task goes to another, instead of being waited for.
        now: bool,
    },
    /// Answer a dialog, if that same one is still on the agent's screen.
    AnswerDialog {
        /// The key of the decision that stood for the dialog.
        dialog: String,
        /// The person's answer.
        answer: String,
    },
}
