//! How a member's agents are doing, for the hub's `status` and boards.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shogun_cli_adapters::State;
use shogun_roster::Agent;
use shogun_store::Lock;

use crate::presence::{Overview, Seen};
use crate::{Home, Result, Team};

/// One agent, as its own machine sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// Its state, and why its mail is held.
    pub seen: Seen,
    /// Its CLI, which is the member's choice.
    pub cli: String,
    /// The unread mail in its inbox there.
    pub unread: usize,
}

impl Sighting {
    /// Whether its screen may be changing.
    pub fn is_astir(&self) -> bool {
        !matches!(
            self.seen.state,
            State::Idle | State::Exited | State::Unknown
        )
    }
}

/// What an agent's pane shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    /// Its rows, as `tmux capture-pane -p -e` prints them.
    pub ansi: String,
    /// Its width.
    pub columns: u16,
}

/// The agents of members, by name.
pub type Sightings = BTreeMap<String, Sighting>;

impl Home {
    /// The lock that the hub holds for as long as it serves.
    pub fn hub_lock(&self) -> PathBuf {
        self.run().join("hub.lock")
    }

    fn remote_screen(&self, agent: &Agent) -> PathBuf {
        self.run().join(format!("screens/{}.json", agent.id))
    }

    fn sightings(&self) -> PathBuf {
        self.run().join("members.json")
    }
}

impl Team {
    /// On a member, how its agents are doing.
    pub fn own_sightings(&self) -> Sightings {
        let mut seen = Overview::read(self.home()).unwrap_or_default().agents;
        let unseen = Seen {
            state: State::Unknown,
            model: None,
            pane: None,
            held: None,
            breaker: None,
        };
        let sight = |agent: &Agent| {
            let name = agent.id.as_str();
            let sighting = Sighting {
                // A pane id means nothing on another machine.
                seen: Seen {
                    pane: None,
                    ..seen.remove(name).unwrap_or_else(|| unseen.clone())
                },
                cli: self.cli_of(agent).to_owned(),
                unread: self
                    .mailbox(name)
                    .ok()
                    .and_then(|mailbox| mailbox.unread_count().ok())
                    .unwrap_or(0),
            };
            (name.to_owned(), sighting)
        };
        self.hosted().map(sight).collect()
    }

    /// On the hub, publishes what the members that are in reach have said.
    ///
    /// # Errors
    /// The file can't be written.
    pub fn publish_sightings(&self, sightings: &Sightings) -> Result<()> {
        Ok(shogun_store::replace_unsynced(
            &self.home().sightings(),
            &serde_json::to_vec(sightings)?,
        )?)
    }

    /// On the hub, keeps the latest screen of an agent on a member.
    ///
    /// # Errors
    /// The file can't be written.
    pub fn publish_screen(&self, agent: &Agent, screen: &Screen) -> Result<()> {
        Ok(shogun_store::replace_unsynced(
            &self.home().remote_screen(agent),
            &serde_json::to_vec(screen)?,
        )?)
    }

    /// On the hub, the latest screen of each agent on a member.
    pub fn remote_screens(&self) -> BTreeMap<String, Screen> {
        let read = |agent: &Agent| {
            serde_json::from_slice(&std::fs::read(self.home().remote_screen(agent)).ok()?).ok()
        };
        let remote = self
            .roster()
            .agents()
            .iter()
            .filter(|agent| self.machine_of(agent).is_some());
        remote
            .filter_map(|agent| Some((agent.id.to_string(), read(agent)?)))
            .collect()
    }

    /// What the hub last published, if it still runs.
    pub(crate) fn sightings(&self) -> Sightings {
        let read = || {
            self.settings()
                .agents
                .iter()
                .find(|agent| agent.machine.is_some())?;
            Lock::is_held(&self.home().hub_lock())
                .ok()
                .filter(|held| *held)?;
            serde_json::from_slice(&std::fs::read(self.home().sightings()).ok()?).ok()
        };
        read().unwrap_or_default()
    }
}
