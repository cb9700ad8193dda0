//! The side that has the ledger.

mod courier;
mod leases;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use async_nats::Message;
use futures_util::StreamExt;
use shogun_store::{Lock, Watcher};
use shogun_team::settings::RelaySettings;
use shogun_team::{Error, Result, Team};

use self::courier::Signal;
use self::leases::Leases;
use crate::broker::{Broker, lost};
use crate::names::{HUB, Names};
use crate::wire::{BEAT, Up};
use crate::{Log, server_configuration};

/// Serves a home to its members.
pub struct Hub {
    broker: Broker,
    settings: RelaySettings,
    team: Mutex<Arc<Team>>,
    leases: Mutex<Leases>,
    log: Log,
    _alone: Lock,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Hub {
    /// Connects to the broker that `settings` name.
    ///
    /// # Errors
    /// The broker is unsafe or out of reach, or this home or the team's name is served already.
    pub fn connect(team: Team, mut settings: RelaySettings, log: Log) -> Result<Self> {
        team.require_hub()?;
        let alone = Lock::acquire(&team.home().hub_lock(), BEAT).map_err(|_| {
            Error::refused("a hub serves this home already")
                .with_hint("`shogun up` starts one when `relay.nats` is set")
        })?;
        let printed = server_configuration::password_file(team.home(), HUB);
        settings.password_file = settings
            .password_file
            .or_else(|| (settings.creds.is_none() && printed.exists()).then_some(printed));
        let names = Names::new(&settings.team, HUB);
        let broker = Broker::connect(&settings, &names, false)?;
        if broker
            .within(BEAT, broker.client.request(names.up(), "".into()))
            .is_ok()
        {
            return Err(Error::refused(format!(
                "another hub serves a team named `{}` on this broker",
                settings.team
            ))
            .with_hint("give this one another name with --team"));
        }
        team.publish_sightings(&Default::default())?;
        Ok(Self {
            broker,
            settings,
            team: Mutex::new(team.into()),
            leases: Mutex::default(),
            log,
            _alone: alone,
        })
    }

    /// Serves until the process ends.
    ///
    /// # Errors
    /// The home can't be watched, or the broker has closed the connection for good.
    pub fn run(self) -> Result<()> {
        let hub = Arc::new(self);
        let home = hub.team().home().clone();
        let _watcher = Watcher::with_callback(
            &[
                home.queue(),
                home.inboxes(),
                home.run(),
                home.join("config"),
            ],
            {
                let hub = Arc::downgrade(&hub);
                move |path| hub.upgrade().into_iter().for_each(|hub| hub.notice(&path))
            },
        )?;
        thread::spawn({
            let hub = Arc::downgrade(&hub);
            move || {
                while let Some(hub) = hub.upgrade() {
                    hub.report(hub.tend_leases());
                    thread::sleep(BEAT / 2);
                }
            }
        });
        let everyone = Names::new(&hub.settings.team, "*").up();
        let mut messages = hub.broker.within(
            Duration::from_secs(10),
            hub.broker.client.subscribe(everyone),
        )?;
        hub.broker
            .within(Duration::from_secs(10), hub.broker.client.flush())?;
        (hub.log)(&format!("Serving the team `{}`.", hub.settings.team));
        while let Some(message) = hub.broker.wait(messages.next()) {
            let hub = hub.clone();
            // A member has one errand and one beat under way at a time, which bounds the threads.
            thread::spawn(move || hub.report(hub.answer(&message)));
        }
        Err(lost("it has closed the connection"))
    }

    fn team(&self) -> Arc<Team> {
        lock(&self.team).clone()
    }

    fn report(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            (self.log)(&error.message);
        }
    }

    fn notice(&self, path: &std::path::Path) {
        let team = self.team();
        if path == team.home().settings() || path == team.home().theme() {
            self.report(team.reopen().map(|team| *lock(&self.team) = team.into()));
        }
        let inbox = path
            .file_name()
            .and_then(|name| team.roster().find(name.to_str()?.strip_suffix(".yaml")?));
        for (member, lease) in &lock(&self.leases).held {
            if path == team.ledger().path()
                || path == team.home().spent()
                || inbox.is_some_and(|agent| team.machine_of(agent) == Some(member))
            {
                lease.signal(Signal::Changed);
            }
        }
    }

    fn answer(self: &Arc<Self>, message: &Message) -> Result<()> {
        let member = message.subject.rsplit('.').next().unwrap_or_default();
        let names = Names::new(&self.settings.team, member);
        let line = self.broker.line(&names);
        // A reply elsewhere would speak with the hub's rights on a subject of the member's choosing.
        let reply = message
            .reply
            .clone()
            .filter(|reply| reply.starts_with(&format!("{}.", names.inbox())));
        let payload = match line.decode(&message.payload) {
            Ok(Up::Beat(beat)) => line.encode(&self.take_beat(&names, beat)),
            Ok(Up::Errand(errand)) => line.encode(&self.team().serve(member, *errand, &line)),
            Ok(Up::Stored(number, receipt)) => {
                lock(&self.leases)
                    .held
                    .get(member)
                    .into_iter()
                    .for_each(|lease| lease.signal(Signal::Stored(number, receipt.clone())));
                return Ok(());
            }
            Err(error) => line.encode(&Err::<(), _>(error)),
        };
        // An empty reply has the member send it all again.
        let payload = payload
            .ok()
            .filter(|_| !line.has_failed())
            .unwrap_or_default();
        reply.map_or(Ok(()), |reply| {
            self.broker
                .within(BEAT, self.broker.client.publish(reply, payload.into()))
        })
    }
}
