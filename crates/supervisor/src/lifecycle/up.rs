//! `shogun up`: start, repair or restore.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use shogun_cli_adapters::State;
use shogun_roster::{Agent, Capability};
use shogun_team::ledger::Snapshot;
use shogun_team::{Error, Frozen, Result, Team};
use shogun_tmux_driver::{self as driver, Owner, Pane, Tmux};

use super::{clean, down, readiness, supervise, take_turn};
use crate::backend::tmux::{OPTIONS, TmuxBackend, agent_in, grid, life, tmux_error};
use crate::launch::{Launch, Launcher, Record, configured_owner, running_owner};
use crate::{Flags, Host, Life, Start};

/// tmux drops the output of a program that ends just as another does, so a CLI that ends without
/// a word is started again, to learn why.
const TRIES_FOR_A_WORD: u32 = 4;

/// A team that is up.
#[derive(Clone, Debug, Serialize)]
pub struct Started {
    /// Every agent, in the roster's order.
    pub agents: Vec<StartedAgent>,
    /// The supervisor's process id.
    pub supervisor: u32,
    /// Whether the panes were left without CLIs.
    pub setup_only: bool,
    /// Where [`up_clean`] put the old queue.
    pub backup: Option<PathBuf>,
}

/// One agent of a team that is up.
#[derive(Clone, Debug, Serialize)]
pub struct StartedAgent {
    /// Its name.
    pub id: String,
    /// Its CLI.
    pub cli: String,
    /// Its tmux session.
    pub session: Option<String>,
    /// Its tmux pane id.
    pub pane: Option<String>,
    /// How its CLI came up; none if this call did not start one.
    pub state: Option<State>,
    /// Whether it goes on with an earlier conversation.
    pub resumed: bool,
}

/// Starts whatever of the team is not running, and returns once each agent is ready or needs the
/// person. Conversations go on where they can.
///
/// A running team keeps its flags. If `flags` adds to them, it is stopped and started again.
///
/// # Errors
/// tmux or a CLI is missing, or a CLI ended as soon as it began. A team that was not running
/// before is then not running now.
pub fn up(team: &Team, host: &Host, flags: &Flags) -> Result<Started> {
    let _turn = take_turn(team.home())?;
    let mut flags = flags.clone();
    if let Some(running) = Record::read(team.home()).filter(|_| down::is_running(team)) {
        let old = running.flags;
        flags.backend = flags.backend.or(old.backend);
        flags.kessen |= old.kessen;
        flags.shogun_no_thinking |= old.shogun_no_thinking;
        flags.silent |= old.silent;
        flags.setup_only &= old.setup_only;
        let shape = |flags: &Flags| (flags.is_headless(), flags.kessen, flags.shogun_no_thinking);
        if shape(&flags) != shape(&old) {
            check(&mut launcher(team, host, &flags)?.0)?;
            down::stop(team.home(), host, down::PATIENCE, |_| ())?;
        }
    }
    start(team, host, &flags)
}

/// As [`up`], but first stops the team, moves its queue to a backup, and forgets its conversations.
///
/// # Errors
/// As for [`up`], or the queue can't be moved.
pub fn up_clean(team: &Team, host: &Host, flags: &Flags) -> Result<Started> {
    let _turn = take_turn(team.home())?;
    check(&mut launcher(team, host, flags)?.0)?;
    down::stop(team.home(), host, down::PATIENCE, |_| ())?;
    let backup = clean::archive_queue(team)?;
    Ok(Started {
        backup: Some(backup),
        ..start(team, host, flags)?
    })
}

/// The launcher for `team` under `flags`, and the record of both.
pub(super) fn launcher(team: &Team, host: &Host, flags: &Flags) -> Result<(Launcher, Record)> {
    let mut worker_models = BTreeMap::new();
    let mut plain = Launcher::new(team.clone(), host.clone(), flags.clone());
    for worker in team
        .roster()
        .with(Capability::Work)
        .filter(|_| flags.kessen)
    {
        let adapter = plain.adapter(worker)?;
        worker_models.extend(
            adapter
                .strongest_model()
                .map(|model| (adapter.name().into(), model.into())),
        );
    }
    let frozen = Frozen {
        settings: team.settings().clone(),
        worker_models,
        commander_without_thinking: flags.shogun_no_thinking,
    };
    let record = Record {
        flags: plain.flags.clone(),
        socket: None,
        frozen,
    };
    plain.team = record.apply_to(team)?;
    Ok((plain, record))
}

/// Refuses, before anything starts, a team that lacks a program.
pub(super) fn check(launcher: &mut Launcher) -> Result<()> {
    if !launcher.flags.is_headless() {
        check_tmux(&launcher.host)?;
    } else if launcher.flags.setup_only {
        return Err(Error::refused(
            "--setup-only opens panes, and the subprocess backend has none",
        )
        .with_hint("leave it out, or add `--backend tmux`"));
    }
    if !launcher.flags.setup_only {
        for agent in launcher.team.hosted().cloned().collect::<Vec<_>>() {
            launcher.check(&agent)?;
        }
    }
    Ok(())
}

/// Refuses a CLI that the running team could not start. With no team running, any will do.
///
/// # Errors
/// It is not installed, has no headless mode where one is needed, or was described after `up`.
pub fn check_cli(team: &Team, host: &Host, cli: &str) -> Result<()> {
    let name = team
        .settings()
        .clis
        .names()
        .into_iter()
        .find(|name| name.eq_ignore_ascii_case(cli));
    let running = Record::read(team.home())
        .filter(|record| !record.flags.setup_only && down::is_running(team));
    let (Some(name), Some(record)) = (name, running) else {
        return Ok(());
    };
    if !record.frozen.settings.clis.contains(name) {
        return Err(
            Error::refused(format!("`{name}` was described after the team started"))
                .with_hint("run `shogun up` to take it in; running agents are left as they are"),
        );
    }
    Launcher::new(team.clone(), host.clone(), record.flags)
        .check_program(&record.frozen.settings.clis.get(name)?)
}

pub(super) fn check_tmux(host: &Host) -> Result<String> {
    Tmux::new().version().map_err(|error| match error {
        driver::Error::NotInstalled | driver::Error::TooOld(_) => Error::refused(error.to_string())
            .with_hint(format!(
                "install it with `{}`, or do without it: `shogun up --backend subprocess`",
                host.install_command("tmux")
            )),
        other => tmux_error(other),
    })
}

fn start(team: &Team, host: &Host, flags: &Flags) -> Result<Started> {
    let (mut launcher, record) = launcher(team, host, flags)?;
    check(&mut launcher)?;
    let ledger = team.snapshot()?;
    let home = team.home();
    let _ = std::fs::remove_file(home.stopping());
    let mut agents: Vec<StartedAgent> = team
        .hosted()
        .map(|agent| StartedAgent {
            id: agent.id.to_string(),
            cli: team.cli_of(agent).to_owned(),
            session: None,
            pane: None,
            state: None,
            resumed: false,
        })
        .collect();
    if record.flags.is_headless() {
        let supervisor = supervise::start_kept(&launcher, &record)?;
        return Ok(Started {
            agents,
            supervisor,
            setup_only: false,
            backup: None,
        });
    }

    let (owner, before) = find_server(team)?;
    let mut backend = TmuxBackend::new(launcher, owner);
    let mut outcome = launch_missing(&mut backend, &ledger, &before, &mut agents).map(|()| 0);
    // One CLI that won't start must not leave the rest of a running team without a supervisor.
    if outcome.is_ok() || !before.is_empty() {
        outcome = outcome.and(supervise::start_in_pane(&backend, record));
    }
    if outcome.is_err() && before.is_empty() {
        let _ = backend.owner.close_all();
        backend.launcher.tidy();
        Record::remove(home);
    }
    let supervisor = outcome?;
    for pane in backend.owner.panes(&OPTIONS).map_err(tmux_error)? {
        if let Some(agent) = agents
            .iter_mut()
            .find(|agent| agent_in(&pane) == Some(&agent.id))
        {
            (agent.session, agent.pane) = (Some(pane.session), Some(pane.id.to_string()));
        }
    }
    Ok(Started {
        agents,
        supervisor,
        setup_only: flags.setup_only,
        backup: None,
    })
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

fn launch_missing(
    backend: &mut TmuxBackend,
    ledger: &Snapshot,
    before: &[Pane],
    report: &mut [StartedAgent],
) -> Result<()> {
    let (team, setup_only) = (
        backend.launcher.team.clone(),
        backend.launcher.flags.setup_only,
    );
    let is_gone = |pane: &&Pane| agent_in(pane).is_some_and(|id| team.roster().find(id).is_none());
    let gone: Vec<_> = before
        .iter()
        .filter(is_gone)
        .map(|pane| pane.id.clone())
        .collect();
    if !gone.is_empty() {
        backend.owner.close(&gone).map_err(tmux_error)?;
    }
    let mut missing = Vec::new();
    for agent in team.hosted() {
        let pane = before
            .iter()
            .find(|pane| agent_in(pane) == Some(agent.id.as_str()));
        let is_fine = |pane: &Pane| match life(pane) {
            Life::Vacant => setup_only && matches!(pane.process, driver::Process::Running(_)),
            other => matches!(other, Life::Running { .. }),
        };
        if !pane.is_some_and(is_fine) {
            missing.push((agent.clone(), last_conversation(&team, agent)));
        }
    }
    if !before.is_empty() {
        // The person may have come back with the variable that a CLI lacked.
        for agent in [team.roster().commander(), Some(team.roster().top_planner())]
            .into_iter()
            .flatten()
        {
            let session = grid(&team, agent).session;
            backend
                .owner
                .set_environment(&session, &backend.launcher.host.env)
                .map_err(tmux_error)?;
        }
    }

    let mut tries = 0;
    while !missing.is_empty() {
        tries += 1;
        let compose = |(agent, resume): (Agent, Option<String>)| {
            let model = ledger.routed_model(agent.id.as_str()).map(str::to_owned);
            backend
                .launcher
                .compose(&agent, &Start { resume, model }, None)
        };
        let launches: Vec<Launch> = missing.drain(..).map(compose).collect::<Result<_>>()?;
        let panes = backend.open(&launches)?;
        if setup_only {
            break;
        }
        let tmux = backend.owner.tmux();
        for ((launch, pane), state) in launches
            .iter()
            .zip(&panes)
            .zip(readiness::wait(tmux, &launches, &panes)?)
        {
            match state {
                // The CLI may no longer have that conversation; the agent's brief stands in for it.
                State::Exited if launch.resumed => missing.push((launch.agent.clone(), None)),
                State::Exited => match readiness::last_words(tmux, pane).as_str() {
                    "" if tries < TRIES_FOR_A_WORD => missing.push((launch.agent.clone(), None)),
                    words => return Err(ended_at_once(launch, words)),
                },
                _ => {}
            }
            for agent in report
                .iter_mut()
                .filter(|agent| launch.agent.id == *agent.id)
            {
                (agent.state, agent.resumed) = (Some(state), launch.resumed);
            }
        }
    }
    Ok(())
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
