//! One thread for each member, which has one parcel on its way at a time.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use shogun_team::Result;
use shogun_team::remote::{Parcel, Receipt};

use super::Hub;
use crate::names::Names;
use crate::wire::Down;

/// So many beats from a member at rest, with no receipt, mean that a parcel or its receipt was lost.
const BEATS_UNTIL_LOST: usize = 2;

pub enum Signal {
    /// The ledger or one of the member's inboxes has changed.
    Changed,
    Beat {
        at_rest: bool,
    },
    Stored(u64, Receipt),
}

struct Courier {
    hub: Arc<Hub>,
    names: Names,
    signals: Receiver<Signal>,
    /// The last parcel that the member is known to have.
    stored: Option<Parcel>,
    has: Vec<String>,
}

/// Starts a courier, which ends when the sender is dropped.
pub fn start(hub: &Arc<Hub>, names: Names) -> Sender<Signal> {
    let (sender, signals) = mpsc::channel();
    let courier = Courier {
        hub: hub.clone(),
        names,
        signals,
        stored: None,
        has: Vec::new(),
    };
    thread::spawn(move || courier.run());
    sender
}

impl Courier {
    fn run(mut self) -> Option<()> {
        loop {
            self.signals.try_iter().for_each(drop);
            match self.send() {
                Ok(Some((number, parcel))) => self.await_receipt(number, parcel)?,
                Ok(None) => while !matches!(self.signals.recv().ok()?, Signal::Changed) {},
                Err(error) => {
                    (self.hub.log)(&format!("Cannot send to `{}`: {error}", self.names.member));
                    self.await_beat()?;
                    self.provide();
                }
            }
        }
    }

    /// Sends what waits, if anything does.
    fn send(&self) -> Result<Option<(u64, Parcel)>> {
        let (broker, team) = (&self.hub.broker, self.hub.team());
        let line = broker.line(&self.names);
        let parcel = team.pack(&self.names.member, &self.has, &line)?;
        if self
            .stored
            .as_ref()
            .is_some_and(|stored| !parcel.adds_to(stored))
        {
            return Ok(None);
        }
        let down = Down {
            number: fastrand::u64(..),
            parcel,
        };
        let payload = line.encode(&down)?;
        broker.within(Duration::from_secs(5), async {
            broker
                .jetstream
                .publish(self.names.down(), payload.into())
                .await?
                .await
        })?;
        Ok(Some((down.number, down.parcel)))
    }

    fn await_receipt(&mut self, number: u64, parcel: Parcel) -> Option<()> {
        self.stored = None;
        let mut beats = 0;
        while beats < BEATS_UNTIL_LOST {
            match self.signals.recv().ok()? {
                Signal::Stored(stored, receipt) if stored == number => {
                    return self.take(receipt, parcel);
                }
                Signal::Beat { at_rest } => beats += usize::from(at_rest),
                _ => {}
            }
        }
        self.provide();
        Some(())
    }

    fn take(&mut self, mut receipt: Receipt, parcel: Parcel) -> Option<()> {
        receipt.errors.extend(
            self.hub
                .team()
                .take_receipt(&self.names.member, &receipt)
                .err(),
        );
        self.has = receipt.has;
        match receipt.errors.first() {
            Some(error) => {
                (self.hub.log)(&format!(
                    "`{}` could not store all that it was sent: {error}",
                    self.names.member
                ));
                self.await_beat()
            }
            None => {
                self.stored = Some(parcel);
                Some(())
            }
        }
    }

    /// Keeps a failure from being tried again faster than once a beat.
    fn await_beat(&self) -> Option<()> {
        self.signals
            .iter()
            .find(|signal| matches!(signal, Signal::Beat { .. }))
            .map(drop)
    }

    /// The broker may have come back with nothing.
    fn provide(&self) {
        self.hub.report(self.hub.broker.line(&self.names).provide());
    }
}
