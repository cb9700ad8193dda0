//! Where a team runs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where agents run.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum BackendKind {
    /// Each agent's CLI in a tmux pane.
    #[default]
    Tmux,
    /// One headless process a turn, with logs and no tmux.
    Subprocess,
}

/// Which tmux server a team uses.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TmuxSettings {
    /// The server's name, as for `tmux -L`; your usual server if unset.
    pub socket: Option<String>,
}
