//! `shogun up`: start, repair or restore.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use shogun_cli_adapters::State;
use shogun_roster::Capability;
use shogun_team::{Error, Frozen, Result, Team};
use shogun_tmux_driver::{self as driver, Tmux};

use super::{clean, down, in_tmux, supervise, take_turn};
use crate::backend::tmux::tmux_error;
use crate::launch::{Launcher, Record};
use crate::{Flags, Host};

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

    Ok(Started {
        supervisor: in_tmux::start(launcher, record, &ledger, &mut agents)?,
        agents,
        setup_only: flags.setup_only,
        backup: None,
    })
}
