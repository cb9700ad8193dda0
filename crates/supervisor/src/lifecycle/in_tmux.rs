//! The part of `up` that opens panes and sees their CLIs through their start.

use std::time::Duration;

use shogun_cli_adapters::State;
use shogun_roster::Agent;
use shogun_store::Lock;
use shogun_team::ledger::Snapshot;
use shogun_team::presence::{Overview, Seen};
use shogun_team::{Error, Result, Team};
use shogun_tmux_driver::{self as driver, Owner, Pane, PaneId};

use super::{StartedAgent, readiness, supervise};
use crate::backend::tmux::{OPTIONS, TmuxBackend, agent_in, grid, life, tmux_error};
use crate::launch::{Launch, Launcher, Record, configured_owner, running_owner};
use crate::process::{is_held, wait_until};
use crate::{Life, Start};

/// tmux drops the output of a program that ends just as another does, so a CLI that ends without
/// a word is started again, to learn why.
const TRIES_FOR_A_WORD: u32 = 4;
/// For a supervisor to let go of a lock.
const PATIENCE: Duration = Duration::from_secs(10);

/// An agent to start, and the conversation that it goes on with.
type Missing = (Agent, Option<String>);

/// Starts what is not running, notes it in `report`, and returns the supervisor's process id.
pub(super) fn start(
    launcher: Launcher,
    record: Record,
    ledger: &Snapshot,
    report: &mut [StartedAgent],
) -> Result<u32> {
    let (owner, before) = find_server(&launcher.team)?;
    let lock = launcher.team.home().starting_lock();
    let mut up = Up {
        backend: TmuxBackend::new(launcher, owner),
        ledger,
        report,
    };
    let supervisor = if before.is_empty() {
        // Held until after a rollback, so that the supervisor revives nothing meanwhile.
        let _starting = Lock::acquire(&lock, PATIENCE)?;
        up.start_all(record).inspect_err(|_| up.roll_back())?
    } else {
        up.repair(&before, record)?
    };
    supervise::wait_for_first_look(&up.backend.launcher.team);
    Ok(supervisor)
}

/// The server that has panes of this team, with those; or else the one to start it on.
fn find_server(team: &Team) -> Result<(Owner, Vec<Pane>)> {
    let socket = team.settings().tmux.socket.as_deref();
    if Record::read(team.home()).is_some() {
        let last = running_owner(team.home(), socket);
        if let Some(panes) = last.panes(&OPTIONS).ok().filter(|panes| !panes.is_empty()) {
            return Ok((last, panes));
        }
    }
    let owner = configured_owner(team.home(), socket);
    let panes = owner.panes(&OPTIONS).map_err(tmux_error)?;
    Ok((owner, panes))
}

struct Up<'a> {
    backend: TmuxBackend,
    ledger: &'a Snapshot,
    report: &'a mut [StartedAgent],
}

impl Up<'_> {
    /// CLIs are at their busiest just after they show a prompt. So the supervisor starts before
    /// that, and `status` is given what was seen here until the supervisor has looked for itself.
    fn start_all(&mut self, record: Record) -> Result<u32> {
        let opened = self.open(self.missing(&[]))?;
        let pid = supervise::start_in_pane(&self.backend, record)?;
        self.note_panes()?;
        self.see_through(opened)?;
        self.overview(pid)
            .write(self.backend.launcher.team.home())?;
        Ok(pid)
    }

    fn repair(&mut self, before: &[Pane], record: Record) -> Result<u32> {
        let launched = self
            .close_leavers(before)
            .and_then(|()| self.renew_environment())
            .and_then(|()| self.open(self.missing(before)))
            .and_then(|opened| self.see_through(opened));
        // One CLI that won't start must not leave the rest of a running team without a supervisor.
        let pid = launched.and(supervise::start_in_pane(&self.backend, record))?;
        self.note_panes()?;
        Ok(pid)
    }

    fn roll_back(&mut self) {
        let _ = self.backend.owner.close_all();
        self.backend.launcher.tidy();
        let home = self.backend.launcher.team.home();
        Record::remove(home);
        wait_until(PATIENCE, || !is_held(&home.supervisor_lock()));
    }

    fn close_leavers(&self, before: &[Pane]) -> Result<()> {
        let roster = self.backend.launcher.team.roster();
        let has_left = |pane: &&Pane| agent_in(pane).is_some_and(|id| roster.find(id).is_none());
        let panes: Vec<_> = before
            .iter()
            .filter(has_left)
            .map(|pane| pane.id.clone())
            .collect();
        if panes.is_empty() {
            return Ok(());
        }
        self.backend.owner.close(&panes).map_err(tmux_error)
    }

    /// The person may have come back with the variable that a CLI lacked.
    fn renew_environment(&self) -> Result<()> {
        let Launcher { team, host, .. } = &self.backend.launcher;
        let heads = [team.roster().commander(), Some(team.roster().top_planner())];
        for agent in heads.into_iter().flatten() {
            self.backend
                .owner
                .set_environment(&grid(team, agent).session, &host.env)
                .map_err(tmux_error)?;
        }
        Ok(())
    }

    /// The agents with no CLI running.
    fn missing(&self, before: &[Pane]) -> Vec<Missing> {
        let Launcher { team, flags, .. } = &self.backend.launcher;
        let is_fine = |pane: &Pane| match life(pane) {
            Life::Vacant => flags.setup_only && matches!(pane.process, driver::Process::Running(_)),
            other => matches!(other, Life::Running { .. }),
        };
        let runs = |agent: &Agent| {
            let is_own = |pane: &&Pane| agent_in(pane) == Some(agent.id.as_str());
            before.iter().find(is_own).is_some_and(is_fine)
        };
        team.hosted()
            .filter(|agent| !runs(agent))
            .map(|agent| (agent.clone(), last_conversation(team, agent)))
            .collect()
    }

    fn open(&mut self, missing: Vec<Missing>) -> Result<(Vec<Launch>, Vec<PaneId>)> {
        if missing.is_empty() {
            return Ok(Default::default());
        }
        let compose = |(agent, resume): Missing| {
            let model = self
                .ledger
                .routed_model(agent.id.as_str())
                .map(str::to_owned);
            self.backend
                .launcher
                .compose(&agent, &Start { resume, model }, None)
        };
        let launches: Vec<_> = missing.into_iter().map(compose).collect::<Result<_>>()?;
        let panes = self.backend.open(&launches)?;
        Ok((launches, panes))
    }

    /// Waits until each CLI is ready or needs the person, and starts again those that may yet be.
    fn see_through(&mut self, (mut launches, mut panes): (Vec<Launch>, Vec<PaneId>)) -> Result<()> {
        let mut tries = 1;
        while !launches.is_empty() && !self.backend.launcher.flags.setup_only {
            let (tmux, mut again) = (self.backend.owner.tmux(), Vec::new());
            let states = readiness::wait(tmux, &launches, &panes)?;
            for ((launch, pane), state) in launches.iter().zip(&panes).zip(states) {
                match state {
                    // The CLI may no longer have that conversation; the agent's brief stands in for it.
                    State::Exited if launch.resumed => again.push((launch.agent.clone(), None)),
                    State::Exited => match readiness::last_words(tmux, pane).as_str() {
                        "" if tries < TRIES_FOR_A_WORD => again.push((launch.agent.clone(), None)),
                        words => return Err(ended_at_once(launch, words)),
                    },
                    _ => {}
                }
                if let Some(agent) = self
                    .report
                    .iter_mut()
                    .find(|agent| launch.agent.id == *agent.id)
                {
                    (agent.state, agent.resumed) = (Some(state), launch.resumed);
                }
            }
            (launches, panes) = self.open(again)?;
            tries += 1;
        }
        Ok(())
    }

    fn note_panes(&mut self) -> Result<()> {
        for pane in self.backend.owner.panes(&OPTIONS).map_err(tmux_error)? {
            let mut agents = self.report.iter_mut();
            if let Some(agent) = agents.find(|agent| agent_in(&pane) == Some(&agent.id)) {
                (agent.session, agent.pane) = (Some(pane.session), Some(pane.id.to_string()));
            }
        }
        Ok(())
    }

    fn overview(&self, pid: u32) -> Overview {
        let team = &self.backend.launcher.team;
        let seen = |agent: &StartedAgent| {
            let seen = Seen {
                // A dialog is left for the supervisor to see, before the person can answer it.
                state: agent.state.filter(|state| *state == State::Idle)?,
                model: team
                    .model_of(team.roster().find(&agent.id)?)
                    .map(str::to_owned),
                pane: agent.pane.clone(),
                held: None,
                breaker: None,
            };
            Some((agent.id.clone(), seen))
        };
        Overview::new(team, pid, self.report.iter().filter_map(seen).collect())
    }
}

fn ended_at_once(launch: &Launch, last_words: &str) -> Error {
    let (agent, title) = (&launch.agent.id, launch.adapter.title());
    Error::refused(format!(
        "{title} ended as soon as `{agent}` started it{last_words}"
    ))
    .with_hint("`shogun up --dry-run` prints its command, and `shogun doctor` checks the set-up")
}

fn last_conversation(team: &Team, agent: &Agent) -> Option<String> {
    team.presence(agent.id.as_str())
        .resumable(team.cli_of(agent))
        .map(str::to_owned)
}
