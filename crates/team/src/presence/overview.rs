//! What the supervisor knows of the running agents, for those who only look.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shogun_cli_adapters::State;
use shogun_store::Lock;

use crate::{Home, Result};

/// The supervisor's latest view, as `run/status.json` holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// The supervisor's process id.
    pub pid: u32,
    /// Each agent that it watches.
    pub agents: BTreeMap<String, Seen>,
}

/// One agent, as the supervisor last saw it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    /// What it is doing.
    pub state: State,
    /// Its tmux pane id.
    pub pane: Option<String>,
    /// Why its mail is held back.
    pub held: Option<String>,
    /// Its circuit breaker, unless that is healthy: `degraded`, `open` or `half-open`.
    pub breaker: Option<String>,
}

impl Overview {
    /// The view of the supervisor that runs now, if one does.
    pub fn read(home: &Home) -> Option<Self> {
        let bytes = std::fs::read(home.run().join("status.json")).ok()?;
        Lock::is_held(&home.supervisor_lock())
            .ok()?
            .then(|| serde_json::from_slice(&bytes).ok())
            .flatten()
    }

    /// Publishes this view.
    ///
    /// # Errors
    /// The file can't be written.
    pub fn write(&self, home: &Home) -> Result<()> {
        Ok(shogun_store::replace_unsynced(
            &home.run().join("status.json"),
            &serde_json::to_vec(self)?,
        )?)
    }
}

impl Home {
    /// The lock that the supervisor holds for as long as it runs.
    pub fn supervisor_lock(&self) -> PathBuf {
        self.run().join("supervisor.lock")
    }

    /// What the supervisor has done, a line a deed.
    pub fn supervisor_log(&self) -> PathBuf {
        self.join("logs/supervisor.log")
    }
}
