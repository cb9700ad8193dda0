//! What the supervisor knows of the running agents, for those who only look.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use shogun_cli_adapters::State;
use shogun_store::{Lock, Stamp};

use crate::{Home, Result, Team};

/// However often `status` runs, it makes the supervisor look no more often than this.
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// The supervisor's latest view, as `run/status.json` holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// The supervisor's process id.
    pub pid: u32,
    /// Each agent that it watches.
    pub agents: BTreeMap<String, Seen>,
    /// The registered projects that its agents were let into.
    #[serde(default)]
    pub projects: Vec<String>,
}

/// One agent, as the supervisor last saw it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    /// What it is doing.
    pub state: State,
    /// The model that it starts on, which a flag of `up` may have chosen.
    pub model: Option<String>,
    /// Its tmux pane id.
    pub pane: Option<String>,
    /// Why its mail is held back.
    pub held: Option<String>,
    /// Its circuit breaker, unless that is healthy: `degraded`, `open` or `half-open`.
    pub breaker: Option<String>,
}

impl Overview {
    /// The view of `team` by the supervisor with this process id.
    pub fn new(team: &Team, pid: u32, agents: BTreeMap<String, Seen>) -> Self {
        Self {
            pid,
            agents,
            projects: team.active_projects().map(str::to_owned).collect(),
        }
    }

    /// The view of the supervisor that runs now, if one does.
    pub fn read(home: &Home) -> Option<Self> {
        let bytes = std::fs::read(home.overview()).ok()?;
        Lock::is_held(&home.supervisor_lock())
            .ok()?
            .then(|| serde_json::from_slice(&bytes).ok())
            .flatten()
    }

    /// Asks the supervisor to look at every pane, for the sake of the next read. It does not watch
    /// idle ones, so a draft that someone has begun is otherwise noticed only when mail comes.
    pub fn ask_for_look(home: &Home) {
        let asked = home
            .look_request()
            .metadata()
            .and_then(|file| file.modified());
        if !asked.is_ok_and(|at| at.elapsed().is_ok_and(|age| age < LOOK_EVERY)) {
            // A caller in a sandbox may not write there, and gets the view as it is.
            let _ = std::fs::write(home.look_request(), "");
        }
    }

    /// As [`ask_for_look`](Self::ask_for_look), and waits a moment for the outcome.
    pub fn wait_for_look(home: &Home) {
        let stamp = || Stamp::of(&home.overview()).ok();
        let before = stamp();
        if Self::read(home).is_some() && std::fs::write(home.look_request(), "").is_ok() {
            let mut pauses = (0..150).map(|_| std::thread::sleep(Duration::from_millis(2)));
            pauses.find(|()| stamp() != before);
        }
    }

    /// Removes the view that a supervisor left behind.
    pub fn withdraw(home: &Home) {
        let _ = std::fs::remove_file(home.run().join("status.json"));
    }

    /// Publishes this view.
    ///
    /// # Errors
    /// The file can't be written.
    pub fn write(&self, home: &Home) -> Result<()> {
        Ok(shogun_store::replace_unsynced(
            &home.overview(),
            &serde_json::to_vec(self)?,
        )?)
    }
}

impl Home {
    /// The lock that the supervisor holds for as long as it runs.
    pub fn supervisor_lock(&self) -> PathBuf {
        self.run().join("supervisor.lock")
    }

    /// The lock that `up` holds while it sees to a new team's CLIs, and a supervisor waits for.
    pub fn starting_lock(&self) -> PathBuf {
        self.run().join("starting.lock")
    }

    /// The file whose every write asks the supervisor to look at the panes.
    pub fn look_request(&self) -> PathBuf {
        self.run().join("look")
    }

    fn overview(&self) -> PathBuf {
        self.run().join("status.json")
    }

    /// What the supervisor has done, a line a deed.
    pub fn supervisor_log(&self) -> PathBuf {
        self.join("logs/supervisor.log")
    }
}
