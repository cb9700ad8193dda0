//! Who is there. A member holds its agents for as long as its beats keep coming.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use shogun_team::remote::Sightings;
use shogun_team::{Error, Result, Team};

use super::courier::{self, Signal};
use super::{Hub, lock};
use crate::names::Names;
use crate::wire::{BEAT, Beat, Pulse};

/// How long a member must be silent before another home may take its name.
const HANDOVER: Duration = BEAT.saturating_mul(5);

#[derive(Default)]
pub struct Leases {
    pub held: BTreeMap<String, Lease>,
    /// When each member that the settings name was last heard, or could first have been.
    heard: BTreeMap<String, Instant>,
    published: Sightings,
}

/// A member that is in reach. Dropping it ends its courier.
pub struct Lease {
    run: u64,
    home: String,
    sightings: Sightings,
    courier: Sender<Signal>,
}

impl Lease {
    pub fn signal(&self, signal: Signal) {
        let _ = self.courier.send(signal);
    }
}

impl Hub {
    pub(super) fn take_beat(self: &Arc<Self>, names: &Names, mut beat: Beat) -> Result<Pulse> {
        let member = &names.member;
        let is_new = {
            let leases = lock(&self.leases);
            let lease = leases.held.get(member);
            if lease.is_some_and(|lease| lease.home != beat.home)
                && leases
                    .heard
                    .get(member)
                    .is_some_and(|heard| heard.elapsed() < HANDOVER)
            {
                return Err(
                    Error::refused(format!("another home has joined as `{member}`"))
                        .with_hint("choose another name with --name"),
                );
            }
            lease.is_none_or(|lease| lease.run != beat.run)
        };
        if is_new {
            self.broker.line(names).provide()?;
            let team = self.team().reopen()?.admit(
                &member.parse()?,
                &beat.agents,
                !self.broker.knows_users,
            )?;
            *lock(&self.team) = team.into();
        }
        let team = self.team();
        beat.sightings.retain(|name, _| {
            team.hosted_by(member)
                .any(|agent| agent.id == name.as_str())
        });
        for agent in team.hosted_by(member) {
            if let Some(screen) = beat.screens.get(agent.id.as_str()) {
                team.publish_screen(agent, screen)?;
            }
        }
        let mut leases = lock(&self.leases);
        leases.heard.insert(member.clone(), Instant::now());
        if is_new {
            team.renew_lease(member)?;
            let courier = courier::start(self, names.clone());
            leases.held.insert(
                member.clone(),
                Lease {
                    run: beat.run,
                    home: beat.home,
                    sightings: Sightings::new(),
                    courier,
                },
            );
            (self.log)(&format!("`{member}` has joined."));
        }
        if let Some(lease) = leases.held.get_mut(member) {
            lease.sightings = beat.sightings;
            lease.signal(Signal::Beat {
                at_rest: beat.at_rest,
            });
        }
        leases.publish(&team)?;
        drop(leases);

        let charter = team.charter()?;
        let version = BuildHasherDefault::<DefaultHasher>::default()
            .hash_one(serde_json::to_string(&charter)?);
        Ok(Pulse {
            charter: (version != beat.charter).then_some((version, charter)),
        })
    }

    /// Moves the tasks of members that have been silent for too long.
    pub(super) fn tend_leases(&self) -> Result<()> {
        let (team, mut leases) = (self.team(), lock(&self.leases));
        let members = team.members();
        for gone in leases
            .heard
            .extract_if(.., |member, _| !members.contains(member.as_str()))
            .collect::<Vec<_>>()
        {
            leases.held.remove(&gone.0);
            team.renew_lease(&gone.0)?;
        }
        for member in members {
            let heard = leases
                .heard
                .entry(member.to_owned())
                .or_insert_with(Instant::now);
            // While we can hear nobody, silence says nothing about a member.
            if !self.broker.is_connected() {
                *heard = Instant::now();
            }
            if heard.elapsed().as_secs() >= self.settings.lease.get() {
                if leases.held.remove(member).is_some() {
                    (self.log)(&format!("`{member}` has lost its lease; its tasks move."));
                }
                // Again each time, since a rejection may hand it a task at any moment.
                team.revoke_lease(member)?;
            }
        }
        leases.publish(&team)
    }
}

impl Leases {
    fn publish(&mut self, team: &Team) -> Result<()> {
        let sightings: Sightings = self
            .held
            .values()
            .flat_map(|lease| lease.sightings.clone())
            .collect();
        if sightings != self.published {
            team.publish_sightings(&sightings)?;
            self.published = sightings;
        }
        Ok(())
    }
}
