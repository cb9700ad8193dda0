//! Reading records, alike from a snapshot and from a change in the making.

use std::borrow::Cow;

use crate::archive::Archive;
use crate::state::{Record, State};
use crate::{Decision, DecisionId, Order, OrderId, Result, Task, TaskId};

/// The reads that a [`Snapshot`](crate::Snapshot) and a [`Transaction`](crate::Transaction) share.
///
/// Lists are oldest first. A look-up by id also reads the archive; it fails with
/// [`Error::NotFound`](crate::Error::NotFound), or if the archive is damaged.
pub trait Records: Layered {
    /// One order, open or not.
    fn order(&self, id: OrderId) -> Result<Cow<'_, Order>> {
        self.layers().find(id)
    }

    /// One task, open or not.
    fn task(&self, id: TaskId) -> Result<Cow<'_, Task>> {
        self.layers().find(id)
    }

    /// One decision, open or not.
    fn decision(&self, id: DecisionId) -> Result<Cow<'_, Decision>> {
        self.layers().find(id)
    }

    /// Orders that are not archived: all that are open or wait to be merged, and some that ended lately.
    fn live_orders(&self) -> impl Iterator<Item = &Order> {
        self.layers().live()
    }

    /// Tasks that are not archived, as for [`live_orders`](Self::live_orders).
    fn live_tasks(&self) -> impl Iterator<Item = &Task> {
        self.layers().live()
    }

    /// Orders that have not ended.
    fn open_orders(&self) -> impl Iterator<Item = &Order> {
        self.live_orders().filter(|order| order.status.is_open())
    }

    /// Tasks that have not ended.
    fn open_tasks(&self) -> impl Iterator<Item = &Task> {
        self.live_tasks().filter(|task| task.status.is_open())
    }

    /// Decisions that wait.
    fn open_decisions(&self) -> impl Iterator<Item = &Decision> {
        self.layers()
            .live::<Decision>()
            .filter(|decision| decision.is_open())
    }

    /// The task that `agent` works on, or keeps its context for.
    fn task_held_by(&self, agent: &str) -> Option<&Task> {
        self.open_tasks().find(|task| task.is_held_by(agent))
    }
}

impl<T: Layered> Records for T {}

/// Seals [`Records`].
pub trait Layered {
    fn layers(&self) -> Layers<'_>;
}

/// Where a record may be, newest first.
pub struct Layers<'a> {
    pub(crate) touched: Option<&'a State>,
    pub(crate) stored: &'a State,
    pub(crate) archive: &'a Archive,
}

impl<'a> Layers<'a> {
    fn find<R: Record>(self, id: R::Id) -> Result<Cow<'a, R>> {
        match self
            .touched
            .into_iter()
            .chain([self.stored])
            .find_map(|state| R::within(state).get(&id))
        {
            Some(record) => Ok(Cow::Borrowed(record)),
            None => self.archive.find(id).map(Cow::Owned),
        }
    }

    fn live<R: Record + 'a>(self) -> impl Iterator<Item = &'a R> {
        let (stored, touched) = (R::within(self.stored), self.touched.map(R::within));
        let known = stored
            .iter()
            .map(move |(id, record)| touched.and_then(|map| map.get(id)).unwrap_or(record));
        let added = touched.into_iter().flat_map(|map| map.values());
        known.chain(added.filter(|record| !stored.contains_key(&record.id())))
    }
}
