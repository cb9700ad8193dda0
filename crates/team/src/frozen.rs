//! The settings that hold for a running team, whatever becomes of the file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shogun_roster::Capability;

use crate::{Result, Settings, Team};

/// What `up` fixes for the life of a team: its one-run flags, and the settings that name commands.
///
/// An agent that works in the project can write the settings file, and must not thereby choose
/// what the supervisor runs outside its sandbox.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frozen {
    /// The settings as they stood.
    pub settings: Settings,
    /// The model that workers run instead of their own, by CLI.
    pub worker_models: BTreeMap<String, String>,
    /// Whether the commander is kept from thinking.
    pub commander_without_thinking: bool,
}

impl Frozen {
    pub(crate) fn apply(&self, team: &Team) -> Settings {
        let then = self.settings.clone();
        let mut settings = Settings {
            clis: then.clis,
            checks: then.checks,
            setup: then.setup,
            bring: then.bring,
            worktrees: then.worktrees,
            permissions: then.permissions,
            network: then.network,
            project: then.project,
            relay: then.relay,
            projects: then.projects,
            mcp_servers: then.mcp_servers,
            ntfy_topic: then.ntfy_topic,
            ntfy_server: then.ntfy_server,
            ..team.settings().clone()
        };
        for own in &mut settings.agents {
            // A `switch` since then outranks a flag.
            let switched = then.agents.iter().any(|old| old.id == own.id && old != own);
            let Some(agent) = team.roster().find(&own.id).filter(|_| !switched) else {
                continue;
            };
            if agent.can(Capability::Command) && self.commander_without_thinking {
                own.thinking = false;
            } else if agent.can(Capability::Work)
                && let Some(model) = self.worker_models.get(team.cli_of(agent))
            {
                own.model = Some(model.clone());
            }
        }
        settings
    }
}

impl Team {
    /// The same team with its settings read again. What was [frozen](Self::freeze) stays so.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn reopen(&self) -> Result<Self> {
        let mut team = Self::open(self.home().clone())?;
        team.ledger = self.ledger.clone();
        match &self.frozen {
            Some(frozen) => team.freeze(frozen.clone()),
            None => Ok(team),
        }
    }

    /// This team as it runs under `frozen`.
    ///
    /// # Errors
    /// The settings now name a CLI that was not described then.
    pub fn freeze(&self, frozen: std::sync::Arc<Frozen>) -> Result<Self> {
        let mut team = Self::with_settings(self.home().clone(), frozen.apply(self))?;
        (team.frozen, team.ledger) = (Some(frozen), self.ledger.clone());
        Ok(team)
    }
}
