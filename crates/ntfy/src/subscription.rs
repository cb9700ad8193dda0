use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use shogun_store::{Fold, Journal, JournalWriter};

use crate::client::{Event, OUTBOUND};
use crate::{Client, Error, Result};

/// How many seconds a resumed stream repeats, since a server may cache a message late.
const OVERLAP: i64 = 120;

/// A listener's place on a topic, kept in a file that it holds locked.
///
/// The place is a time and the ids seen since, not the last id: a server that has forgotten an id
/// replays its whole cache, and it mixes new messages into a replay.
pub struct Subscription {
    client: Client,
    journal: JournalWriter<Place>,
    opened: Instant,
}

/// What a [`Subscription`] reports.
#[derive(Debug)]
pub enum Heard {
    /// The stream is open.
    Connected,
    /// Somebody else posted.
    Message(Incoming),
}

/// A message from somebody else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incoming {
    /// The server's id for it.
    pub id: String,
    /// Its title, text and attachment's address, those that it has, a line each.
    pub text: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Start>,
    /// Ids, with their times.
    seen: BTreeMap<String, i64>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Start {
    /// Tells a new server or topic from the old, without naming it.
    source: String,
    /// Everything before this second of the server's clock is dealt with.
    since: i64,
}

impl Fold for Place {
    type Entry = Self;

    fn apply(&mut self, entry: Self) {
        self.start = entry.start.or(self.start.take());
        self.seen.extend(entry.seen);
    }
}

impl Subscription {
    /// Resumes from the place at `path`. With none for this topic, it starts from now.
    ///
    /// # Errors
    /// If the file is unreadable, or another subscription holds it.
    pub fn open(client: Client, path: &Path) -> Result<Self> {
        let journal = Journal::new(path.to_owned()).lock(Duration::from_secs(5))?;
        Ok(Self {
            client,
            journal,
            opened: Instant::now(),
        })
    }

    /// Connects, catches up, and calls `handle` until the connection or `handle` fails. Call it
    /// again, after a pause, to reconnect.
    ///
    /// A message counts as seen once `handle` returns `Ok`. After a crash in between it comes
    /// again with the same id, so store it under that id to have it exactly once.
    pub fn listen<E: From<Error>>(&mut self, mut handle: impl FnMut(Heard) -> Result<(), E>) -> E {
        match self.follow(&mut handle) {
            Ok(()) => self.client.unreachable("it closed the connection").into(),
            Err(error) => error,
        }
    }

    fn follow<E: From<Error>>(
        &mut self,
        handle: &mut impl FnMut(Heard) -> Result<(), E>,
    ) -> Result<(), E> {
        let client = self.client.clone();
        let since = match &self.journal.state().start {
            Some(start) if start.source == self.source() => start.since,
            _ => self.skip_history()?,
        };
        let stream = client.stream(since)?;
        handle(Heard::Connected)?;
        let mut swept = false;
        for event in stream {
            let event = event?;
            if event.event != "keepalive" {
                self.take(event, handle)?;
                continue;
            }
            // The server tells listeners of a message before caching it, so one posted just as
            // the stream opened can be in neither the replay nor the stream.
            if !swept {
                for missed in client.poll(since)? {
                    self.take(missed?, handle)?;
                }
                swept = true;
            }
            // An idle stream writes nothing.
            let (settled, seen) = (event.time - OVERLAP, &self.journal.state().seen);
            if seen.values().any(|time| *time < settled) {
                self.move_to(settled, seen.clone())?;
            }
        }
        Ok(())
    }

    fn take<E: From<Error>>(
        &mut self,
        event: Event,
        handle: &mut impl FnMut(Heard) -> Result<(), E>,
    ) -> Result<(), E> {
        if event.event != "message"
            || event.tags.iter().any(|tag| tag == OUTBOUND)
            || self.journal.state().seen.contains_key(&event.id)
        {
            return Ok(());
        }
        let url = event
            .attachment
            .map(|attachment| attachment.url)
            .unwrap_or_default();
        let lines: Vec<_> = [event.title, event.message, url]
            .into_iter()
            .filter(|line| !line.trim().is_empty())
            .collect();
        if !lines.is_empty() {
            handle(Heard::Message(Incoming {
                id: event.id.clone(),
                text: lines.join("\n"),
            }))?;
        }
        let seen = BTreeMap::from([(event.id, event.time)]);
        self.journal
            .append(Place { start: None, seen })
            .map_err(Error::from)?;
        Ok(())
    }

    /// Marks as seen what was posted before this subscription was opened. Only the server's clock
    /// is used, as ours may differ from it.
    fn skip_history(&mut self) -> Result<i64> {
        let cached: Vec<Event> = self.client.poll(0)?.collect::<Result<_>>()?;
        let greeting = self
            .client
            .stream(0)?
            .find(|event| !event.as_ref().is_ok_and(|event| event.event == "message"));
        let now = greeting
            .unwrap_or_else(|| Err(self.client.unreachable("it closed the connection")))?
            .time;
        let opened = now.saturating_sub_unsigned(self.opened.elapsed().as_secs());
        let history = cached.into_iter().filter(|event| event.time <= opened);
        self.move_to(
            opened - OVERLAP,
            history.map(|event| (event.id, event.time)).collect(),
        )?;
        Ok(opened - OVERLAP)
    }

    fn move_to(&mut self, since: i64, mut seen: BTreeMap<String, i64>) -> Result<()> {
        seen.retain(|_, time| *time >= since);
        let start = Some(Start {
            source: self.source(),
            since,
        });
        Ok(self.journal.rewrite(vec![Place { start, seen }])?)
    }

    fn source(&self) -> String {
        format!(
            "h{:08x}",
            xxhash_rust::xxh3::xxh3_64(self.client.topic_url().as_bytes()) >> 32
        )
    }
}
