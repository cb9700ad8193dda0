//! Starting, inspecting and stopping a team: what the person's own commands call.

mod clean;
mod doctor;
mod down;
mod explain;
mod first_home;
mod in_tmux;
mod panes;
mod preview;
mod readiness;
mod supervise;
mod up;

use std::time::Duration;

use shogun_store::Lock;
use shogun_team::{Home, Result};

pub use doctor::{Finding, Verdict, doctor};
pub use down::{Stopped, down};
pub use explain::{Explanation, PaneStatus, explain_agent, session_status};
pub use first_home::{draft_team, init_team};
pub use panes::Panes;
pub use preview::{PlannedPane, Preview, preview};
pub use supervise::{keep, supervise};
pub use up::{Started, StartedAgent, check_cli, up, up_clean};

/// Makes one `up` or `down` of a home wait for another.
fn take_turn(home: &Home) -> Result<Lock> {
    Ok(Lock::acquire(
        &home.run().join("up.lock"),
        Duration::from_secs(300),
    )?)
}
