//! How long the supervisor waits before it steps in.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How many seconds the supervisor waits before each step that it takes against a quiet agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Patience {
    /// An idle agent leaves mail unread: it is nudged again, then reset, then reported to you.
    pub unread_mail: NonZeroU32,
    /// An idle agent owes a report: it is reminded, then its last answer goes to its manager.
    pub missing_report: NonZeroU32,
    /// A turn shows no sign of progress: you are told, and it goes on.
    pub silent_turn: NonZeroU32,
    /// A draft, copy mode or an unknown screen holds mail back: you are told.
    pub held_mail: NonZeroU32,
}

impl Default for Patience {
    fn default() -> Self {
        let seconds = |count| NonZeroU32::new(count).expect("no default is zero");
        Self {
            unread_mail: seconds(30),
            missing_report: seconds(30),
            silent_turn: seconds(1200),
            held_mail: seconds(600),
        }
    }
}
