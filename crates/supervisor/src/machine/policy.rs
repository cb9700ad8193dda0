//! How long the machine waits, and how readily it types.

use std::time::Duration;

/// The machine's timers and its readiness to type.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// How readily a nudge is typed.
    pub typing: Typing,
    /// Between the steps taken against an idle agent that leaves mail unread.
    pub nudge_again: Duration,
    /// How long an agent may sit idle on a duty before each step against it.
    pub remind_after: Duration,
    /// How long a turn may be silent before the person is told.
    pub long_turn: Duration,
    /// How long mail may be held by a draft or the like before the person is told.
    pub long_hold: Duration,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            typing: Typing::Fallback,
            nudge_again: Duration::from_secs(30),
            remind_after: Duration::from_secs(30),
            long_turn: Duration::from_secs(20 * 60),
            long_hold: Duration::from_secs(10 * 60),
        }
    }
}

/// How readily a nudge is typed: the `asw_phase` setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// Phase 1: whenever the prompt is empty, even if the CLI has a channel.
    First,
    /// Phase 2: when the CLI has no working channel.
    Fallback,
    /// Phase 3: only once mail has waited for [`Policy::nudge_again`].
    LastResort,
}

/// `first`, doubled `times` times, but no more than `most`.
pub(super) fn doubled(first: Duration, times: u32, most: Duration) -> Duration {
    first.saturating_mul(2_u32.saturating_pow(times)).min(most)
}
