//! A team on several machines, with no word of how bytes get from one to another.
//!
//! The *hub* has the ledger. A *member* runs some of the agents, from a home of its own whose
//! ledger mirrors their records. There a verb leaves an [`Errand`] on disk, which the hub carries
//! out; mail, the mirror and the code to work on come back in a [`Parcel`]. Either may arrive
//! twice, or be lost and sent again, without harm.

mod charter;
mod errand;
mod parcel;
mod serving;
mod sightings;
mod spool;

use std::path::Path;

use shogun_roster::Agent;

pub use self::charter::{Charter, Joining};
pub use self::errand::{Errand, Queued};
pub use self::parcel::{Parcel, Receipt};
pub use self::sightings::{Screen, Sighting, Sightings};
pub use self::spool::Spool;
use crate::{Error, Result, Team};

/// Carries files between the hub and one member.
pub trait Carrier {
    /// Takes a copy of a file, and returns the name to fetch it by.
    ///
    /// # Errors
    /// The file can't be read, or the other side can't be reached.
    fn put(&self, file: &Path) -> Result<String>;

    /// Writes what was put under `name` to a file.
    ///
    /// # Errors
    /// As for [`put`](Self::put).
    fn get(&self, name: &str, file: &Path) -> Result<()>;
}

impl Team {
    /// This machine's name, if it is a member of a team whose ledger is elsewhere.
    pub fn member(&self) -> Option<&str> {
        self.settings()
            .relay
            .member
            .as_ref()
            .map(|name| name.as_str())
    }

    /// The member that an agent runs on; none if that is the hub.
    pub fn machine_of(&self, agent: &Agent) -> Option<&str> {
        self.settings_of(agent)
            .machine
            .as_ref()
            .map(|name| name.as_str())
    }

    /// The agents that run on this machine.
    pub fn hosted(&self) -> impl Iterator<Item = &Agent> {
        let is_here = |(agent, machine): &(&Agent, Option<&str>)| match self.member() {
            Some(_) => self.settings().relay.hosts.contains(&agent.id),
            None => machine.is_none(),
        };
        self.placed().filter(is_here).map(|(agent, _)| agent)
    }

    /// On the hub, the agents that run on `member`.
    pub fn hosted_by<'a>(&'a self, member: &str) -> impl Iterator<Item = &'a Agent> {
        self.placed()
            .filter(move |(_, machine)| *machine == Some(member))
            .map(|(agent, _)| agent)
    }

    /// On the hub, the members that host any agent.
    pub fn members(&self) -> std::collections::BTreeSet<&str> {
        self.placed().filter_map(|(_, machine)| machine).collect()
    }

    /// Each agent with its machine. The roster is in the order of the settings.
    fn placed(&self) -> impl Iterator<Item = (&Agent, Option<&str>)> {
        let machines = self
            .settings()
            .agents
            .iter()
            .map(|own| own.machine.as_ref().map(|name| name.as_str()));
        self.roster().agents().iter().zip(machines)
    }

    /// Refuses on a member what only the hub can do.
    ///
    /// # Errors
    /// That refusal.
    pub fn require_hub(&self) -> Result<()> {
        match self.member() {
            Some(member) => Err(Error::refused(format!(
                "this home is the member `{member}`, and the ledger is the hub's"
            ))
            .with_hint("run that on the hub")),
            None => Ok(()),
        }
    }

    /// A folder for files on their way, removed when it is dropped.
    fn transit(&self) -> Result<tempfile::TempDir> {
        let folder = self.home().run().join("transit");
        shogun_store::create_folder(&folder)?;
        tempfile::tempdir_in(&folder).map_err(Error::at("write in", &folder))
    }
}
