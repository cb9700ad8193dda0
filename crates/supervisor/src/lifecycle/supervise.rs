//! Running the supervisor, and starting it again when it dies.
//!
//! With tmux it has a window of its own, which the server revives. Without, a keeper process does.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use shogun_cli_adapters::State;
use shogun_store::Lock;
use shogun_team::presence::Overview;
use shogun_team::{Error, Home, Result, Team};
use shogun_tmux_driver::{Grid, PaneSpec, Process, Program, Tmux};

use super::readiness::last_words;
use crate::backend::subprocess::SubprocessBackend;
use crate::backend::tmux::{TmuxBackend, tmux_error};
use crate::launch::{Launcher, Record, owner_on};
use crate::process::{self, is_held, wait_until};
use crate::{Backend, Host};

/// Not an agent's id, which can hold no colon.
pub(super) const PANE: &str = ":supervisor";
const SEAL_OPTION: &str = "@shogun_seal";
const LONGEST_START: Duration = Duration::from_secs(60);
const RESTART_AFTER: Duration = Duration::from_secs(1);

/// Supervises the team that `up` started and gave this `seal`, until told to stop. It does `more` beside the usual chores.
///
/// `log` gets a line for each deed, if there is a window to show it in.
///
/// # Errors
/// The record of that launch is gone or changed, or the supervisor can't run.
pub fn supervise(
    home: &Home,
    host: &Host,
    seal: &str,
    mut more: Vec<Box<dyn crate::Chore>>,
    log: impl FnMut(&str) + 'static,
) -> Result<()> {
    let record = Record::read_sealed(home, seal)?;
    // A mistake in the settings file must not keep a team without its supervisor.
    let team = Team::open(home.clone())
        .and_then(|team| record.apply_to(&team))
        .or_else(|_| {
            record.apply_to(&Team::with_settings(
                home.clone(),
                record.frozen.settings.clone(),
            )?)
        })?;
    // The one that this replaces may still be on its way out.
    wait_until(Duration::from_secs(10), || {
        !is_held(&home.supervisor_lock())
    });
    if !is_held(&home.supervisor_lock()) {
        // Its process id would pass for this one's until the first view is published.
        Overview::withdraw(home);
    }
    let launcher = Launcher::new(team.clone(), host.clone(), record.flags);
    let backend: Box<dyn Backend> = match record.socket {
        Some(socket) => Box::new(TmuxBackend::new(
            launcher,
            owner_on(&Tmux::new().socket_path(socket), home),
        )),
        None => Box::new(SubprocessBackend::new(launcher)),
    };
    let mut chores = crate::chores();
    chores.push(Box::new(crate::landing::Landing::default()));
    chores.append(&mut more);
    chores.retain(|chore| team.member().is_none() || chore.runs_on_members());
    if backend.is_headless() {
        return crate::run(team, backend, chores, |_| ());
    }
    crate::run(team, backend, chores, log)
}

/// Runs the supervisor again and again, until the team is stopped or its home is gone.
///
/// # Errors
/// Another keeper runs, or the supervisor can't be started.
pub fn keep(home: &Home, host: &Host, seal: &str) -> Result<()> {
    process::leave_terminal();
    let _lock = Lock::acquire(&keeper_lock(home), LONGEST_START)?;
    let is_wanted = || Record::read_sealed(home, seal).is_ok();
    while is_wanted() {
        let argv = argv(home, host, seal);
        Command::new(&argv[0])
            .args(&argv[1..])
            .status()
            .map_err(Error::at("run", &host.program))?;
        wait_until(RESTART_AFTER, || !is_wanted());
    }
    Ok(())
}

pub(super) fn argv(home: &Home, host: &Host, seal: &str) -> Vec<String> {
    let (program, root) = (
        host.program.to_string_lossy(),
        home.root().to_string_lossy(),
    );
    [&program, "supervise", "--home", &root, "--seal", seal]
        .map(String::from)
        .to_vec()
}

pub(super) fn keeper_lock(home: &Home) -> PathBuf {
    home.run().join("keeper.lock")
}

pub(super) fn grid(team: &Team) -> Grid {
    Grid {
        size: (120, 40),
        ..Grid::new(&team.roster().sessions().team, "supervisor")
    }
}

/// Makes sure that a supervisor runs under `record` in its window, and returns its process id.
pub(super) fn start_in_pane(backend: &TmuxBackend, mut record: Record) -> Result<u32> {
    let Launcher { team, host, .. } = &backend.launcher;
    record.socket = Some(backend.owner.tmux().socket().map_err(tmux_error)?);
    let (owner, seal) = (&backend.owner, record.write(team.home())?);
    let panes = owner.panes(&[SEAL_OPTION]).map_err(tmux_error)?;
    let current = panes
        .into_iter()
        .find(|pane| pane.name == PANE && pane.options[0] == seal);
    let pane = match current.filter(|pane| matches!(pane.process, Process::Running(_))) {
        Some(pane) => pane.id,
        None => {
            let program = Program::new(argv(team.home(), host, &seal), team.home().root());
            let options = vec![(SEAL_OPTION.to_owned(), seal)];
            let spec = PaneSpec {
                options,
                revive: true,
                ..PaneSpec::new(PANE, program)
            };
            let grid = Grid {
                environment: Some(host.env.clone()),
                ..grid(team)
            };
            owner.open(&grid, &[spec]).map_err(tmux_error)?.remove(0)
        }
    };
    let (mut process, mut looked) = (Process::Ended(None), Instant::now());
    let is_up = wait_until(LONGEST_START, || {
        // Asking tmux at every turn would take the processor from what is being waited for.
        if supervisor_pid(team.home()).is_none() && looked.elapsed() < Duration::from_millis(200) {
            return false;
        }
        looked = Instant::now();
        process = owner
            .tmux()
            .capture(&pane)
            .map_or(Process::Ended(None), |capture| capture.pane.process);
        !matches!(process, Process::Running(pid) if supervisor_pid(team.home()) != Some(pid))
    });
    match process {
        Process::Running(pid) if is_up => Ok(pid),
        _ => Err(not_started(&last_words(owner.tmux(), &pane))),
    }
}

/// Makes sure that a supervisor runs under `record` with a keeper, and returns its process id.
pub(super) fn start_kept(launcher: &Launcher, record: &Record) -> Result<u32> {
    let (home, host) = (launcher.team.home(), &launcher.host);
    let unchanged =
        Record::read(home).is_some_and(|old| serde_json::json!(old) == serde_json::json!(record));
    let log = home.join("logs/keeper.log");
    if !(unchanged && is_held(&keeper_lock(home))) {
        super::down::end_kept(home);
        let argv = argv(home, host, &record.write(home)?);
        shogun_store::create_folder(&home.join("logs"))?;
        let errors = File::create(&log).map_err(Error::at("write", &log))?;
        let mut keeper = Command::new(&argv[0]);
        keeper
            .args(&argv[1..])
            .arg("--keep")
            .current_dir(home.root());
        keeper
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(errors);
        let mut keeper = keeper.spawn().map_err(Error::at("run", &host.program))?;
        std::thread::spawn(move || keeper.wait());
        wait_until(LONGEST_START, || {
            supervisor_pid(home).is_some() || log.metadata().is_ok_and(|file| file.len() > 0)
        });
    } else {
        wait_until(LONGEST_START, || supervisor_pid(home).is_some());
    }
    let pid = supervisor_pid(home).ok_or_else(|| {
        super::down::end_kept(home);
        not_started(&format!(
            ":\n{}",
            std::fs::read_to_string(&log).unwrap_or_default().trim()
        ))
    })?;
    wait_for_first_look(&launcher.team);
    Ok(pid)
}

/// Gives the supervisor a moment to look at each agent, so that `status` is right after `up`.
pub(super) fn wait_for_first_look(team: &Team) {
    wait_until(Duration::from_secs(2), || {
        let seen = Overview::read(team.home()).unwrap_or_default().agents;
        let is_known = |id: &str| {
            seen.get(id)
                .is_some_and(|agent| agent.state != State::Starting)
        };
        team.hosted().all(|agent| is_known(agent.id.as_str()))
    });
}

pub(super) fn supervisor_pid(home: &Home) -> Option<u32> {
    Overview::read(home).map(|overview| overview.pid)
}

fn not_started(words: &str) -> Error {
    Error::refused(format!("the supervisor did not start{words}"))
        .with_hint("`shogun doctor` checks the set-up")
}
