//! Settings for a team on several machines.

use std::num::NonZeroU64;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_roster::AgentId;

/// The broker that joins this machine to others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RelaySettings {
    /// The NATS server's URL, or several with commas between. With it set, `up` also serves the team there.
    pub nats: Option<String>,
    /// The team's name on the broker, which keeps it apart from other teams.
    pub team: AgentId,
    /// A file that holds this machine's password for the broker.
    pub password_file: Option<PathBuf>,
    /// A NATS credentials file, in place of a password.
    pub creds: Option<PathBuf>,
    /// The certificate that signed the broker's, unless the system trusts it already.
    pub tls_ca: Option<PathBuf>,
    /// The seconds that a member may be silent before its tasks move.
    pub lease: NonZeroU64,
    /// How many servers of a JetStream cluster keep what is on its way.
    pub replicas: usize,
    /// On a member, its name. `shogun join` writes it.
    pub member: Option<AgentId>,
    /// On a member, the agents that run here. `shogun join` writes it.
    pub hosts: Vec<AgentId>,
}

impl Default for RelaySettings {
    fn default() -> Self {
        Self {
            nats: None,
            team: AgentId::new("shogun").expect("it is a plain word"),
            password_file: None,
            creds: None,
            tls_ca: None,
            lease: NonZeroU64::new(60).expect("it is not zero"),
            replicas: 1,
            member: None,
            hosts: Vec::new(),
        }
    }
}
