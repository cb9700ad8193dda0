//! What the hub and a member say to each other.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use shogun_team::remote::{Charter, Errand, Parcel, Receipt, Screen, Sightings};
use shogun_team::roster::AgentId;

/// How often a member shows that it is there.
pub const BEAT: Duration = Duration::from_secs(1);

/// From a member. All but a receipt get a `Result` in reply.
#[derive(Debug, Serialize, Deserialize)]
pub enum Up {
    /// Answered with a [`Pulse`].
    Beat(Beat),
    /// Answered with the verb's reply, if it has one.
    Errand(Box<Errand>),
    /// The parcel of that number has been dealt with.
    Stored(u64, Receipt),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Beat {
    /// Tells a restarted member from the one before, and two homes that took one name from each other.
    pub run: u64,
    pub home: String,
    pub agents: Vec<AgentId>,
    /// The version of the charter that it has.
    pub charter: u64,
    /// Whether it is between parcels, so that one which it has not confirmed must be lost.
    pub at_rest: bool,
    pub sightings: Sightings,
    /// The screens that have changed.
    pub screens: BTreeMap<String, Screen>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Pulse {
    /// The charter and its version, if the member's is out of date.
    pub charter: Option<(u64, Charter)>,
}

/// From the hub.
#[derive(Debug, Serialize, Deserialize)]
pub struct Down {
    pub number: u64,
    pub parcel: Parcel,
}
