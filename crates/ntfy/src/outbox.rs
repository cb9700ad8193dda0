use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use shogun_store::{Fold, Journal, Lock};

use crate::{Client, Error, Push, Result};

const MOST_WAITING: usize = 1_000;
const KEYS_KEPT: usize = 500;
const COMPACT_ABOVE: u64 = 64 << 10;
const LOCK_WAIT: Duration = Duration::from_secs(30);

/// Pushes that wait in a file until the server has taken them. Any number of processes may
/// share one.
///
/// A crash between the server's answer and the note of it sends that push again.
#[derive(Debug)]
pub struct Outbox {
    path: PathBuf,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Queue {
    waiting: VecDeque<Push>,
    keys: VecDeque<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Change {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keys: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    queued: Vec<Push>,
    /// How many left the front of the queue.
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<usize>,
}

impl Fold for Queue {
    type Entry = Change;

    fn apply(&mut self, change: Change) {
        self.waiting
            .drain(..change.left.unwrap_or(0).min(self.waiting.len()));
        self.waiting.extend(change.queued);
        self.keys.extend(change.keys);
        self.keys.drain(..self.keys.len().saturating_sub(KEYS_KEPT));
    }
}

impl Outbox {
    /// The outbox kept at `path`, which need not exist.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Stores `push`, unless `key` is among the last 500 keys given.
    ///
    /// # Errors
    /// If the push is empty, 1,000 are waiting, or the file cannot be written.
    pub fn queue(&self, key: Option<&str>, push: &Push) -> Result<()> {
        let queued = push.parts()?;
        let mut journal = self.journal().lock(LOCK_WAIT)?;
        if key.is_some_and(|key| journal.state().keys.iter().any(|known| known == key)) {
            return Ok(());
        }
        if journal.state().waiting.len() >= MOST_WAITING {
            return Err(Error::Full(MOST_WAITING));
        }
        let keys = key.into_iter().map(str::to_owned).collect();
        journal.append(Change {
            keys,
            queued,
            left: None,
        })?;
        Ok(())
    }

    /// What has not been sent, oldest first.
    ///
    /// # Errors
    /// If the file is unreadable.
    pub fn waiting(&self) -> Result<Vec<Push>> {
        Ok(self.journal().read()?.waiting.into())
    }

    /// Sends what waits, in order and in as few messages as will hold it. Returns how many.
    ///
    /// # Errors
    /// At the first message that the server does not take. It and the later ones stay queued,
    /// unless the server calls it malformed or too large: then it is dropped, or it would block
    /// the rest for ever.
    pub fn flush(&self, client: &Client) -> Result<usize> {
        // Not the journal's lock: queueing must not wait for the network.
        let _only_sender = Lock::acquire(&self.path.with_extension("sending"), LOCK_WAIT)?;
        let mut waiting = self.waiting()?.into_iter().peekable();
        let mut messages = 0;
        while let Some(mut group) = waiting.next() {
            let count =
                1 + std::iter::from_fn(|| waiting.next_if(|next| group.absorb(next))).count();
            let outcome = client.publish_part(&group);
            if matches!(
                outcome,
                Ok(())
                    | Err(Error::Refused {
                        status: 400 | 413,
                        ..
                    })
            ) {
                self.remove(count)?;
            }
            outcome?;
            messages += 1;
        }
        Ok(messages)
    }

    fn remove(&self, count: usize) -> Result<()> {
        let mut journal = self.journal().lock(LOCK_WAIT)?;
        journal.append(Change {
            left: Some(count),
            ..Change::default()
        })?;
        if journal.state().waiting.is_empty() && journal.len() > COMPACT_ABOVE {
            let keys = journal.state().keys.iter().cloned().collect();
            journal.rewrite(vec![Change {
                keys,
                ..Change::default()
            }])?;
        }
        Ok(())
    }

    fn journal(&self) -> Journal<Queue> {
        Journal::new(self.path.clone())
    }
}
