//! Opening, reading and tidying the ledger's files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use shogun_store::{Journal, JournalWriter};

use crate::archive::Archive;
use crate::records::{Layered, Layers};
use crate::state::{Commit, Record, State};
use crate::{Intent, Letter, Order, Result, Task, Transaction};

pub(crate) const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

/// A folder with `ledger.yaml`, for what is open, and `archive/`, for what has ended.
///
/// It keeps what it last read, so a process that reads often should keep it, or a clone of it.
#[derive(Clone, Debug)]
pub struct Ledger {
    pub(crate) folder: PathBuf,
    pub(crate) cache: Option<PathBuf>,
    pub(crate) journal: Journal<State>,
}

impl Ledger {
    /// The ledger in `folder`. Nothing is made until the first commit.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self::at(folder.into(), None)
    }

    /// Keeps caches in `folder`, which may be deleted at any time.
    #[must_use]
    pub fn cache_in(self, folder: impl Into<PathBuf>) -> Self {
        Self::at(self.folder, Some(folder.into()))
    }

    fn at(folder: PathBuf, cache: Option<PathBuf>) -> Self {
        Self {
            journal: journal(&folder, cache.as_deref(), "ledger"),
            folder,
            cache,
        }
    }

    /// The file that changes with every commit.
    pub fn path(&self) -> PathBuf {
        self.journal.path().to_owned()
    }

    /// Reads the ledger as it is now, without waiting for writers.
    ///
    /// # Errors
    /// The file can't be read, or is damaged.
    pub fn read(&self) -> Result<Snapshot> {
        Ok(Snapshot {
            state: self.journal.read_shared()?,
            archive: Archive::of(self),
        })
    }

    /// Starts a change by `actor`, and holds off other writers until it is committed or dropped.
    ///
    /// # Errors
    /// As for [`read`](Self::read), or another writer held on for 30 seconds.
    pub fn begin(&self, actor: &str, now: Timestamp) -> Result<Transaction> {
        Ok(Transaction::new(
            self.journal.lock(LOCK_TIMEOUT)?,
            Archive::of(self),
            actor,
            now,
        ))
    }

    /// Has this new ledger number its records on from where `earlier` stopped.
    ///
    /// # Errors
    /// As for [`begin`](Self::begin), or the file can't be written.
    pub fn number_after(&self, earlier: &Snapshot) -> Result<()> {
        let commit = Commit {
            last: Some(earlier.state.last),
            ..Commit::default()
        };
        Ok(self.journal.lock(LOCK_TIMEOUT)?.append(commit)?)
    }

    /// The JSON Schema of one document of the journal.
    pub fn schema() -> serde_json::Value {
        schemars::schema_for!(Commit).into()
    }
}

pub(crate) fn journal(folder: &Path, cache: Option<&Path>, name: &str) -> Journal<State> {
    let journal = Journal::new(folder.join(format!("{name}.yaml")));
    match cache {
        Some(cache) => journal.cached_at(cache.join(format!("{name}.json"))),
        None => journal,
    }
}

/// The ledger at one moment.
///
/// Look-ups by id and the `all_` lists also read the archive, and fail if it is damaged.
#[derive(Debug)]
pub struct Snapshot {
    state: Arc<State>,
    archive: Archive,
}

impl Snapshot {
    /// Intents that are not fulfilled, oldest first.
    pub fn intents(&self) -> impl Iterator<Item = &Intent> {
        self.state.intents.values()
    }

    /// The agents that get no new work, each with the reason.
    pub fn away(&self) -> &BTreeMap<String, String> {
        &self.state.away
    }

    /// The model that routing has moved an agent to, if it has.
    pub fn routed_model(&self, agent: &str) -> Option<&str> {
        self.state.models.get(agent).map(String::as_str)
    }

    /// Letters that are not known to be delivered.
    pub fn outbox(&self) -> &[Letter] {
        &self.state.outbox
    }

    /// The `count` tasks that ended last, latest first, of those that are new or not archived yet.
    pub fn ended_tasks(&self, count: usize) -> Result<Vec<Task>> {
        self.ended(self.state.last.task, count, |task: &Task| {
            (!task.status.is_open()).then(|| task.updated())
        })
    }

    /// As [`ended_tasks`](Self::ended_tasks), for orders.
    pub fn ended_orders(&self, count: usize) -> Result<Vec<Order>> {
        self.ended(self.state.last.order, count, |order: &Order| {
            (!order.status.is_open()).then(|| order.finished.unwrap_or(order.created))
        })
    }

    /// Every order ever given, oldest first.
    pub fn all_orders(&self) -> Result<Vec<Order>> {
        self.all(self.state.last.order)
    }

    /// Every task ever planned, oldest first.
    pub fn all_tasks(&self) -> Result<Vec<Task>> {
        self.all(self.state.last.task)
    }

    fn ended<R: Record>(
        &self,
        last: R::Id,
        count: usize,
        end: fn(&R) -> Option<Timestamp>,
    ) -> Result<Vec<R>> {
        let (live, last) = (R::within(&self.state), R::number(last));
        let archived = self
            .archive
            .between::<R>(last.saturating_sub(count as u64), last)?;
        let known = archived
            .values()
            .filter(|record| !live.contains_key(&record.id()))
            .chain(live.values());
        let mut ended: Vec<_> = known
            .filter_map(|record| Some((end(record)?, record)))
            .collect();
        ended.sort_by_key(|(at, record)| std::cmp::Reverse((*at, record.id())));
        Ok(ended
            .into_iter()
            .take(count)
            .map(|(_, record)| record.clone())
            .collect())
    }

    fn all<R: Record>(&self, last: R::Id) -> Result<Vec<R>> {
        let mut records = self.archive.between::<R>(0, R::number(last))?;
        records.extend(
            R::within(&self.state)
                .iter()
                .map(|(id, record)| (*id, record.clone())),
        );
        Ok(records.into_values().collect())
    }
}

impl Layered for Snapshot {
    fn layers(&self) -> Layers<'_> {
        Layers {
            touched: None,
            stored: &self.state,
            archive: &self.archive,
        }
    }
}

/// A ledger whose change is safe on disk, still locked so that its letters go out in order.
pub struct Committed {
    pub(crate) writer: JournalWriter<State>,
    pub(crate) archive: Archive,
}

impl Committed {
    /// Letters to deliver, oldest first, with any that an earlier writer left.
    pub fn outbox(&self) -> &[Letter] {
        &self.writer.state().outbox
    }

    /// Notes the keys of delivered letters, and archives what has ended if enough has piled up.
    ///
    /// # Errors
    /// A file could not be written. The commit stands, and the next writer does this again.
    pub fn tidy(mut self, delivered: Vec<String>) -> Result<()> {
        if !delivered.is_empty() {
            // Losing this note costs only a repeated delivery, which the keys make harmless.
            self.writer.append_unsynced(Commit {
                delivered,
                ..Commit::default()
            })?;
        }
        if self.is_cluttered() {
            let rest = self.archive.take_finished(self.writer.state())?;
            self.writer.rewrite([rest])?;
        }
        Ok(())
    }

    /// Each bound grows with what is open, so that rewriting adds a constant cost to a commit.
    fn is_cluttered(&self) -> bool {
        let state = self.writer.state();
        let finished = state
            .tasks
            .values()
            .filter(|task| task.is_finished())
            .count();
        let open = state.tasks.len() - finished + state.orders.len();
        finished > 24 + open / 2
            || state.commits > 200 + 2 * open
            || (self.writer.len() > 1 << 20 && state.commits > 8 + open)
    }
}
