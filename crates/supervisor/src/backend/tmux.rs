//! Each agent's CLI as the own process of a tmux pane.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use shogun_roster::{Agent, Capability};
use shogun_store::Lock;
use shogun_team::{Error, Result, Team};
use shogun_tmux_driver::{
    self as driver, Capture, Grid, Owner, Pane, PaneId, PaneSpec, Process, Program,
};

use super::{Backend, BackendError, BackendEvent, Life, Listener, Presence, Snapshot, Start};
use crate::launch::{Launch, Launcher};

/// The options that [`life`] and [`agent_in`] read, in their order.
pub(crate) const OPTIONS: [&str; 3] = ["@agent_id", "@shogun_shell", "@agent_cli"];
const BORDER: [&str; 4] = ["@agent_id", "@model_name", "@current_task", "@battle_cry"];
const SHELLS: [&str; 10] = [
    "sh", "bash", "zsh", "fish", "dash", "ksh", "tcsh", "csh", "nu", "pwsh",
];

pub(crate) struct TmuxBackend {
    pub launcher: Launcher,
    pub owner: Owner,
    panes: HashMap<String, PaneId>,
    watched: HashSet<u32>,
    listener: Option<Listener>,
    prepared: driver::Prepared,
}

impl TmuxBackend {
    pub fn new(launcher: Launcher, owner: Owner) -> Self {
        Self {
            prepared: owner.tmux().prepare(0),
            launcher,
            owner,
            panes: HashMap::new(),
            watched: HashSet::new(),
            listener: None,
        }
    }

    /// Starts all of these at once, and returns their panes in the same order.
    pub fn open(&self, launches: &[Launch]) -> Result<Vec<PaneId>> {
        let launcher = &self.launcher;
        // Or `up` and the supervisor, both finding a pane missing, would each add one.
        let lock = launcher.team.home().run().join("panes.lock");
        let _lock = Lock::acquire(&lock, Duration::from_secs(60))?;
        launcher.prepare(launches)?;
        launches
            .iter()
            .try_for_each(|launch| launcher.note(launch))?;
        let grid_of = |launch: &Launch| grid(&launcher.team, &launch.agent);
        let mut panes = Vec::new();
        for group in launches.chunk_by(|one, next| grid_of(one) == grid_of(next)) {
            let grid = Grid {
                environment: Some(launcher.host.env.clone()),
                ..grid_of(&group[0])
            };
            let specs: Vec<PaneSpec> = group
                .iter()
                .map(|launch| pane_spec(launcher, launch))
                .collect();
            panes.extend(self.owner.open(&grid, &specs).map_err(tmux_error)?);
        }
        Ok(panes)
    }

    /// Runs `action` on the agent's pane, looking the pane up again if it is not where it was.
    fn on_pane<T>(
        &mut self,
        agent: &str,
        action: impl Fn(&driver::Tmux, &PaneId) -> Result<T, driver::Error>,
    ) -> Result<T, BackendError> {
        for looked in [false, true] {
            match self
                .panes
                .get(agent)
                .map(|pane| action(self.owner.tmux(), pane))
            {
                Some(Ok(value)) => return Ok(value),
                Some(Err(driver::Error::NotListening(_))) => {
                    return Err(BackendError::NotListening(agent.into()));
                }
                None | Some(Err(driver::Error::NoPane)) if !looked => drop(self.survey()?),
                None | Some(Err(driver::Error::NoPane | driver::Error::NoServer)) => break,
                Some(Err(error)) => return Err(tmux_error(error).into()),
            }
        }
        Err(BackendError::Absent(agent.into()))
    }

    fn watch(&mut self, pane: &Pane) -> Result<()> {
        if let (Process::Running(pid), Some(listener)) = (pane.process, self.listener.clone())
            && self.watched.insert(pid)
        {
            let ended = move || listener(BackendEvent::Changed);
            self.owner
                .tmux()
                .when_ended(&pane.id, pid, ended)
                .map_err(tmux_error)?;
        }
        Ok(())
    }

    /// After `--setup-only`, a CLI that the person started by hand can give way to its shell.
    fn refuse_shell(&mut self, agent: &str) -> Result<(), BackendError> {
        if self.launcher.flags.setup_only && self.capture(agent)?.life == Life::Vacant {
            return Err(BackendError::NotListening(agent.into()));
        }
        Ok(())
    }
}

impl Backend for TmuxBackend {
    fn is_headless(&self) -> bool {
        false
    }

    fn subscribe(&mut self, listener: Listener) -> Result<(), BackendError> {
        self.listener = Some(listener);
        self.survey().map(drop)
    }

    fn survey(&mut self) -> Result<Vec<Presence>, BackendError> {
        let panes = self.owner.panes(&OPTIONS).map_err(tmux_error)?;
        self.watched.retain(|&pid| {
            panes
                .iter()
                .any(|pane| pane.process == Process::Running(pid))
        });
        self.panes.clear();
        let mut found = Vec::new();
        for pane in &panes {
            let Some(agent) = agent_in(pane) else {
                continue;
            };
            self.watch(pane)?;
            self.panes.insert(agent.to_owned(), pane.id.clone());
            found.push(Presence {
                agent: agent.to_owned(),
                pane: Some(pane.id.to_string()),
                life: life(pane),
            });
        }
        Ok(found)
    }

    fn launch(&mut self, agent: &str, start: &Start) -> Result<Presence, BackendError> {
        let member = self.launcher.current(agent)?;
        let launch = self.launcher.compose(&member, start, None)?;
        self.open(&[launch])?;
        let found = self
            .survey()?
            .into_iter()
            .find(|presence| presence.agent == agent);
        found.ok_or_else(|| BackendError::Absent(agent.into()))
    }

    fn stop(&mut self, agent: &str) -> Result<(), BackendError> {
        self.survey()?;
        Ok(self
            .owner
            .close(self.panes.remove(agent).as_slice())
            .map_err(tmux_error)?)
    }

    fn expect_calls(&mut self, calls: usize) {
        self.prepared.renew(calls);
    }

    fn capture(&mut self, agent: &str) -> Result<Snapshot, BackendError> {
        let capture = self
            .on_pane(agent, |tmux, pane| tmux.capture_all([pane], &OPTIONS))?
            .remove(0);
        self.watch(&capture.pane)?;
        Ok(snapshot(capture))
    }

    fn submit(&mut self, agent: &str, text: &str) -> Result<(), BackendError> {
        self.refuse_shell(agent)?;
        self.on_pane(agent, |tmux, pane| {
            tmux.paste_and_press(pane, text, &["Enter"])
        })
    }

    fn press(&mut self, agent: &str, keys: &[&str]) -> Result<(), BackendError> {
        self.refuse_shell(agent)?;
        self.on_pane(agent, |tmux, pane| tmux.press(pane, keys))
    }

    fn label(&mut self, agent: &str, task: &str) -> Result<(), BackendError> {
        let options = [("@current_task", task), ("@battle_cry", "")];
        let options = &options[..if task.is_empty() { 1 } else { 2 }];
        self.on_pane(agent, |tmux, pane| tmux.set_options(pane, options))
    }

    fn cry(&mut self, agent: &str, text: &str) -> Result<(), BackendError> {
        if self.launcher.flags.silent {
            return Ok(());
        }
        self.on_pane(agent, |tmux, pane| {
            tmux.set_options(pane, &[("@battle_cry", text)])
        })
    }

    fn run_turn(&mut self, _: &str, _: &str, _: &Start) -> Result<(), BackendError> {
        Err(BackendError::Unsupported("run a headless turn"))
    }
}

/// The commander has a session to itself, and all others share one.
pub(crate) fn grid(team: &Team, agent: &Agent) -> Grid {
    let sessions = team.roster().sessions();
    let grid = if agent.can(Capability::Command) {
        Grid {
            size: (120, 40),
            ..Grid::new(&sessions.commander, "main")
        }
    } else {
        Grid::new(&sessions.team, "agents")
    };
    Grid {
        border: BORDER.map(String::from).to_vec(),
        ..grid
    }
}

pub(crate) fn pane_spec(launcher: &Launcher, launch: &Launch) -> PaneSpec {
    let shell = launcher
        .host
        .env
        .get("SHELL")
        .map_or("/bin/sh", String::as_str);
    let shell = launcher.flags.setup_only.then_some(shell);
    let options = [
        (OPTIONS[0], launch.agent.id.as_str()),
        (
            OPTIONS[1],
            shell
                .and_then(|shell| shell.rsplit('/').next())
                .unwrap_or(""),
        ),
        (OPTIONS[2], launch.adapter.name()),
        ("@model_name", &launch.model_label),
    ];
    let program = Program {
        argv: shell.map_or_else(|| launch.plan.argv.clone(), |shell| vec![shell.to_owned()]),
        folder: launch.workdir.clone(),
        env: launch.plan.env.clone().into_iter().collect(),
        unset: launch.plan.unset_env.clone(),
    };
    PaneSpec {
        options: options
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .to_vec(),
        ..PaneSpec::new(launch.agent.id.as_str(), program)
    }
}

/// The team's panes with their [`OPTIONS`]. A machine with no tmux has none.
pub(crate) fn panes(owner: &Owner) -> Result<Vec<Pane>> {
    match owner.panes(&OPTIONS) {
        Err(driver::Error::NotInstalled) => Ok(Vec::new()),
        outcome => outcome.map_err(tmux_error),
    }
}

/// The agent whose pane this is; the supervisor's has none.
pub(crate) fn agent_in(pane: &Pane) -> Option<&str> {
    (pane.name == pane.options[0]).then_some(&pane.name)
}

pub(crate) fn life(pane: &Pane) -> Life {
    let shell = pane.options[1].as_str();
    let at_shell = pane.command == shell || is_shell(&pane.command);
    match pane.process {
        Process::Running(pid) if shell.is_empty() || !at_shell => Life::Running { pid },
        Process::Ended(status) if shell.is_empty() => Life::Exited { status },
        _ => Life::Vacant,
    }
}

pub(crate) fn is_shell(command: &str) -> bool {
    SHELLS.contains(&command)
}

pub(crate) fn snapshot(Capture { pane, ansi }: Capture) -> Snapshot {
    Snapshot {
        ansi,
        life: life(&pane),
        title: pane.title,
        cursor: pane.cursor,
        size: pane.size,
        copy_mode: pane.in_mode,
    }
}

pub(crate) fn tmux_error(error: driver::Error) -> Error {
    Error::failed(&error)
        .with_hint("`shogun doctor` checks tmux and the team, and `shogun up` repairs it")
}
