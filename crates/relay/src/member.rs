//! The side that hosts agents for a hub.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use shogun_store::{Lock, Watcher};
use shogun_team::remote::{Charter, Joining, Receipt, Screen, Spool};
use shogun_team::{Error, ErrorKind, Home, Reply, Result, Team};

use crate::Log;
use crate::broker::{Broker, lost};
use crate::names::{CONSUMER, Names};
use crate::wire::{BEAT, Beat, Down, Pulse, Up};

const BEAT_TIMEOUT: Duration = Duration::from_secs(3);
/// An errand may have the hub take in a large bundle.
const ERRAND_TIMEOUT: Duration = Duration::from_secs(120);
/// How soon a link that is down is tried again, and one that is up is seen to be down.
const GLANCE: Duration = Duration::from_millis(200);
/// Every so many beats all screens are sent, for a hub that has lost them.
const BEATS_A_REFRESH: usize = 30;

/// Captures the screens of a team's agents, by name.
pub type Capture = fn(&Team) -> BTreeMap<String, Screen>;

/// Hosts agents of a hub's team in a home on this machine.
pub struct Member {
    broker: Broker,
    names: Names,
    joining: Joining,
    home: Home,
    /// The team, once there is a home, and the version of the charter that it was made from.
    team: Mutex<(Option<Arc<Team>>, u64)>,
    spool: Spool,
    run: u64,
    unpacking: AtomicBool,
    log: Log,
}

impl Member {
    /// Claims the agents from the hub, and makes or updates `home`. A home that has joined
    /// before starts even while the hub or the broker is away.
    ///
    /// # Errors
    /// The broker is unsafe, the hub refuses, or a new member can't reach it.
    pub fn join(home: Home, joining: Joining, log: Log) -> Result<Self> {
        Charter::check_room(&home)?;
        let name = joining
            .relay
            .member
            .as_ref()
            .ok_or_else(|| Error::new(ErrorKind::Usage, "a member needs a name"))?;
        let known = Team::open(home.clone())
            .ok()
            .filter(|team| team.settings().relay == joining.relay);
        let names = Names::new(&joining.relay.team, name);
        let member = Self {
            broker: Broker::connect(&joining.relay, &names, known.is_some())?,
            names,
            joining,
            spool: Spool::of(&home),
            home,
            team: Mutex::new((known.map(Arc::new), 0)),
            run: fastrand::u64(..),
            unpacking: AtomicBool::new(false),
            log,
        };
        // The hub may have been started in the same breath.
        let mut tries = (0..25).map(|_| {
            member
                .beat(BTreeMap::new())
                .inspect_err(|_| thread::sleep(GLANCE))
        });
        match tries.find(|outcome| outcome.is_ok() || member.team().is_ok()) {
            Some(Ok(Err(refusal))) => Err(refusal),
            Some(_) => Ok(member),
            None => Err(Error::new(
                ErrorKind::Failed,
                format!("no hub answers for the team `{}`", member.names.team),
            )
            .with_hint("run `shogun hub` in the team's project, and check --team and --name")),
        }
    }

    /// The team in this member's home.
    ///
    /// # Errors
    /// It has no home yet, which can't be once it has joined.
    pub fn team(&self) -> Result<Arc<Team>> {
        let (team, _) = &*self.team.lock().unwrap_or_else(PoisonError::into_inner);
        team.clone()
            .ok_or_else(|| Error::refused("this member has not joined yet"))
    }

    /// Keeps the link until the process ends.
    ///
    /// # Errors
    /// Another process keeps this home's link, or the home can't be watched.
    pub fn run(self, capture: Capture) -> Result<()> {
        let _alone = Lock::try_acquire(&self.home.run().join("member.lock"))?
            .ok_or_else(|| Error::refused("`shogun join` runs in this home already"))?;
        let watcher = Watcher::new(&[self.spool.outgoing()])?;
        let member = Arc::new(self);
        let (receiver, beater) = (member.clone(), member.clone());
        thread::spawn(move || receiver.receive());
        thread::spawn(move || beater.keep_beating(capture));
        loop {
            let sent = member
                .spool
                .waiting()
                .and_then(|ids| ids.iter().try_for_each(|id| member.send(id)));
            watcher.wait(sent.is_err().then_some(GLANCE));
        }
    }

    /// The outer error is the link's, and the inner one the hub's.
    fn ask<T: DeserializeOwned>(&self, up: &Up, limit: Duration) -> Result<Result<T>> {
        let line = self.broker.line(&self.names);
        if !self.broker.is_connected() {
            return Err(lost("out of reach"));
        }
        let request = async_nats::Request::new()
            .payload(line.encode(up)?.into())
            .timeout(None);
        let reply = self.broker.within(limit, async {
            let hub_has_gone = async {
                let mut beat = tokio::time::interval(GLANCE);
                while matches!(up, Up::Beat(_)) || self.spool.is_linked() {
                    beat.tick().await;
                }
            };
            tokio::select! {
                reply = self.broker.client.send_request(self.names.up(), request) => reply.map_err(|error| error.to_string()),
                () = hub_has_gone => Err("the hub is out of reach".to_owned()),
            }
        })?;
        line.decode(&reply.payload)
    }

    fn beat(&self, screens: BTreeMap<String, Screen>) -> Result<Result<()>> {
        let (team, charter) = self
            .team
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        let beat = Beat {
            run: self.run,
            home: self.home.root().display().to_string(),
            agents: self.joining.relay.hosts.clone(),
            charter,
            at_rest: !self.unpacking.load(Ordering::Relaxed),
            sightings: team.map(|team| team.own_sightings()).unwrap_or_default(),
            screens,
        };
        Ok(self
            .ask(&Up::Beat(beat), BEAT_TIMEOUT)?
            .and_then(|Pulse { charter }| {
                if let Some((version, charter)) = charter {
                    let team = charter.install(&self.home, &self.joining)?;
                    *self.team.lock().unwrap_or_else(PoisonError::into_inner) =
                        (Some(team.into()), version);
                }
                Ok(())
            }))
    }

    fn keep_beating(&self, capture: Capture) {
        let (mut link, mut trouble) = (None, None);
        let (mut sent, mut sightings) = (BTreeMap::new(), BTreeMap::new());
        for count in 0.. {
            let Ok(team) = self.team() else { return };
            if count % BEATS_A_REFRESH == 0 {
                sent.clear();
            }
            // The screen of an agent that is idle and stays so is not looked at.
            let before = std::mem::replace(&mut sightings, team.own_sightings());
            let may_differ = sent.is_empty()
                || before != sightings
                || sightings.values().any(|agent| agent.is_astir());
            let mut screens = if may_differ && link.is_some() {
                capture(&team)
            } else {
                BTreeMap::new()
            };
            screens.retain(|agent, screen| {
                sent.insert(agent.clone(), screen.clone()).as_ref() != Some(screen)
            });

            let outcome = self.beat(screens).flatten().and_then(|()| {
                if !self.spool.is_linked() {
                    link = Some(self.spool.hold_link()?);
                    (self.log)("The hub is in reach.");
                }
                Ok(())
            });
            if let Err(error) = &outcome {
                (link, sent) = (None, BTreeMap::new());
                if trouble.as_ref() != Some(error) {
                    (self.log)(&format!(
                        "The hub is out of reach ({error}). Mail and reports wait on disk."
                    ));
                }
            }
            trouble = outcome.err();
            thread::sleep(if trouble.is_some() { GLANCE } else { BEAT });
        }
    }

    /// Sends one errand. An error means that it is to be sent again.
    fn send(&self, id: &str) -> Result<()> {
        if !self.spool.is_linked() {
            return Err(lost("the hub is out of reach"));
        }
        let (team, line) = (self.team()?, self.broker.line(&self.names));
        let mut errand = match self.spool.read(id) {
            Ok(Some(errand)) => errand,
            Ok(None) => return Ok(()),
            Err(damage) => {
                (self.log)(&damage.message);
                return self.spool.finish(id, &Err(damage), false);
            }
        };
        let outcome: Result<Option<Reply>> = match team.load_errand(&mut errand, &line) {
            Ok(()) => self.ask(&Up::Errand(errand.clone().into()), ERRAND_TIMEOUT)?,
            Err(error) if line.has_failed() => return Err(error),
            Err(error) => Err(error),
        };
        let awaited = self.spool.is_awaited(id);
        if let (Err(refusal), false) = (&outcome, awaited) {
            (self.log)(&format!("The hub refused errand {id}: {refusal}"));
            // The errand itself is kept, even if its caller can't be told.
            let _ = team.tell_of_refusal(&errand, refusal);
        }
        self.spool.finish(id, &outcome, awaited)
    }

    fn receive(&self) {
        loop {
            // The beats say what is wrong with the link.
            let _ = self.take_parcels();
            thread::sleep(GLANCE);
        }
    }

    fn take_parcels(&self) -> Result<()> {
        let Self { broker, names, .. } = self;
        let consumer: PullConsumer = broker.within(
            BEAT_TIMEOUT,
            broker
                .jetstream
                .get_consumer_from_stream(CONSUMER, names.store()),
        )?;
        loop {
            // Short pulls, so that one which a restarted broker has forgotten is soon made again.
            let pull = async {
                consumer
                    .batch()
                    .max_messages(1)
                    .expires(2 * BEAT)
                    .messages()
                    .await?
                    .next()
                    .await
                    .transpose()
            };
            let Some(message) = broker.within(3 * BEAT, pull)? else {
                continue;
            };
            self.unpacking.store(true, Ordering::Relaxed);
            let stored = self.store(&message.payload);
            self.unpacking.store(false, Ordering::Relaxed);
            stored.inspect_err(|error| {
                (self.log)(&format!("Cannot store what the hub sent: {error}"))
            })?;
            broker.within(BEAT_TIMEOUT, message.ack())?;
        }
    }

    fn store(&self, payload: &[u8]) -> Result<()> {
        let line = self.broker.line(&self.names);
        let Down { number, parcel } = line.decode(payload)?;
        let receipt: Receipt = self.team()?.unpack(parcel, &line)?;
        receipt
            .errors
            .iter()
            .for_each(|error| (self.log)(&error.message));
        let payload = line.encode(&Up::Stored(number, receipt))?;
        self.broker.within(
            BEAT_TIMEOUT,
            self.broker.client.publish(self.names.up(), payload.into()),
        )
    }
}
