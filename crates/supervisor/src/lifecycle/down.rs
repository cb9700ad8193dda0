//! `shogun down`

use std::time::Duration;

use serde::Serialize;
use shogun_cli_adapters::State;
use shogun_team::presence::Overview;
use shogun_team::{Home, Result, Team};
use shogun_tmux_driver::{Owner, Pane, Process};

use super::supervise::{self, keeper_lock, supervisor_pid};
use super::take_turn;
use crate::Host;
use crate::backend::subprocess::end_turns;
use crate::backend::tmux::{panes, tmux_error};
use crate::launch::{Launcher, Record, running_owner};
use crate::process::{self, is_held, wait_until};

/// How long busy agents get to reach a stopping point, where the person does not say.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_EXIT: Duration = Duration::from_secs(10);

/// What [`down`] found.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Stopped {
    /// Whether anything was running.
    pub was_running: bool,
    /// The agents whose turns were cut short. Their mail is handed over again by the next `up`.
    pub interrupted: Vec<String>,
}

/// Stops the team in `home`, and nothing else. Orders, tasks, mail and work stay for the next `up`.
///
/// Busy agents are asked to save their work and end their turn, and get `patience` to do so
/// (a minute if none is given). It works even if the settings no longer parse.
///
/// # Errors
/// tmux fails, or the home can't be written.
pub fn down(
    home: &Home,
    host: &Host,
    patience: Option<Duration>,
    progress: impl Fn(&str),
) -> Result<Stopped> {
    let _turn = take_turn(home)?;
    stop(home, host, patience.unwrap_or(PATIENCE), progress)
}

pub(super) fn stop(
    home: &Home,
    host: &Host,
    patience: Duration,
    progress: impl Fn(&str),
) -> Result<Stopped> {
    let record = Record::read(home);
    let team = Team::open(home.clone()).ok();
    let owner = running_owner(
        home,
        team.as_ref()
            .and_then(|team| team.settings().tmux.socket.as_deref()),
    );
    let was_running = !panes(&owner)?.is_empty() || has_processes(home);

    shogun_store::replace_unsynced(&home.stopping(), b"")?;
    let busy = || {
        let agents = Overview::read(home).unwrap_or_default().agents.into_iter();
        agents
            .filter(|(_, seen)| seen.state == State::Busy)
            .map(|(id, _)| id)
            .collect::<Vec<_>>()
    };
    if !patience.is_zero() && !busy().is_empty() {
        progress(&format!(
            "Waiting up to {} s for {} to save their work.",
            patience.as_secs(),
            busy().join(", ")
        ));
    }
    wait_until(patience, || busy().is_empty());
    let interrupted = busy();

    // The supervisor goes first, or it would bring the agents back.
    let own: Vec<_> = panes(&owner)?
        .into_iter()
        .filter(|pane| pane.name == supervise::PANE)
        .map(|pane| pane.id)
        .collect();
    if !own.is_empty() {
        owner.close(&own).map_err(tmux_error)?;
    }
    end_kept(home);
    end_agents(&owner)?;

    let _ = std::fs::remove_file(home.stopping());

    if let (Some(team), Some(record)) = (team, record) {
        let team = record.apply_to(&team).unwrap_or(team);
        Launcher::new(team.clone(), host.clone(), record.flags).tidy();
        // The files stay in their worktrees either way, so this is no reason to fail.
        if let Err(error) = team.checkpoint(None) {
            progress(&format!(
                "Unfinished work could not be checkpointed: {error}"
            ));
        }
    }
    Ok(Stopped {
        was_running,
        interrupted,
    })
}

fn end_agents(owner: &Owner) -> Result<()> {
    let running = || -> Vec<u32> {
        let pid = |pane: Pane| {
            if let Process::Running(pid) = pane.process {
                Some(pid)
            } else {
                None
            }
        };
        panes(owner)
            .unwrap_or_default()
            .into_iter()
            .filter_map(pid)
            .collect()
    };
    let leaders = running();
    // An interactive shell ignores SIGTERM, but leaves on a hang-up like every CLI.
    process::hang_up(&leaders);
    if !wait_until(Duration::from_secs(3), || running().is_empty()) {
        process::end_groups(&running(), || running().is_empty());
    }
    if panes(owner)?.is_empty() {
        Ok(())
    } else {
        owner.close_all().map_err(tmux_error)
    }
}

/// Ends the supervisor, its keeper and its headless turns, whichever of them run.
pub(super) fn end_kept(home: &Home) {
    // With no record, a keeper starts no further supervisor.
    Record::remove(home);
    wait_until(LONGEST_EXIT, || {
        supervisor_pid(home)
            .into_iter()
            .for_each(process::terminate);
        !has_processes(home)
    });
    end_turns(home);
}

pub(super) fn is_running(team: &Team) -> bool {
    let owner = running_owner(team.home(), team.settings().tmux.socket.as_deref());
    // A supervisor outlives its tmux server by a moment, and that is no running team.
    is_held(&keeper_lock(team.home())) || panes(&owner).is_ok_and(|panes| !panes.is_empty())
}

fn has_processes(home: &Home) -> bool {
    is_held(&keeper_lock(home)) || is_held(&home.supervisor_lock())
}
