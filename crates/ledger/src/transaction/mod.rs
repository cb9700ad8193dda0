//! A change to the ledger, made in memory and committed whole.

mod decisions;
mod orders;
mod planning;
mod steering;
mod work;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use jiff::Timestamp;
use shogun_store::JournalWriter;

use crate::archive::Archive;
use crate::records::{Layered, Layers};
use crate::state::{Commit, Record, State};
use crate::{
    Action, Committed, Event, Intent, IntentId, Letter, Order, OrderId, Result, Task, TaskId,
};

/// A change in the making. Dropping it changes nothing.
///
/// Its reads see its own writes. A transition that the record's status does not allow fails with
/// [`Error::Illegal`](crate::Error::Illegal), and an unknown id with
/// [`Error::NotFound`](crate::Error::NotFound); drop the transaction then.
pub struct Transaction {
    writer: JournalWriter<State>,
    archive: Archive,
    actor: String,
    now: Timestamp,
    /// The records that were touched, and the ids given so far.
    touched: State,
    /// The rest of the commit.
    commit: Commit,
    events: Vec<Event>,
}

impl Transaction {
    pub(crate) fn new(
        writer: JournalWriter<State>,
        archive: Archive,
        actor: &str,
        now: Timestamp,
    ) -> Self {
        let touched = State {
            last: writer.state().last,
            ..State::default()
        };
        Self {
            writer,
            archive,
            actor: actor.to_owned(),
            now,
            touched,
            commit: Commit::default(),
            events: Vec::new(),
        }
    }

    /// Who makes the change.
    pub fn actor(&self) -> &str {
        &self.actor
    }

    /// The time that the change is stamped with.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// Edits an order past the transition rules, as an importer must.
    pub fn edit_order(&mut self, id: OrderId) -> Result<&mut Order> {
        self.edit(id)
    }

    /// Edits a task past the transition rules, as an importer must.
    pub fn edit_task(&mut self, id: TaskId) -> Result<&mut Task> {
        self.edit(id)
    }

    /// Takes what has happened since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Adds a letter to the commit.
    pub fn post(&mut self, to: &str, from: &str, kind: &str, content: String) {
        // The count tells commits apart under a stopped clock, and the time after a rewrite.
        let (commits, place) = (self.writer.state().commits, self.commit.mail.len());
        let key = format!("ledger-{}-{commits}-{place}", self.now.as_nanosecond());
        self.commit.mail.push(Letter {
            key,
            to: to.into(),
            from: from.into(),
            kind: kind.into(),
            content,
        });
    }

    /// Intents that are not fulfilled, oldest first.
    pub fn intents(&self) -> impl Iterator<Item = &Intent> {
        let all = self
            .writer
            .state()
            .intents
            .values()
            .chain(&self.commit.intents);
        all.filter(|intent| !self.commit.fulfilled.contains(&intent.id))
    }

    /// Records something to be done to an agent, unless the same already waits.
    pub fn intend(&mut self, agent: &str, action: Action) -> IntentId {
        if let Some(same) = self
            .intents()
            .find(|intent| intent.agent == agent && intent.action == action)
        {
            return same.id;
        }
        self.touched.last.intent.0 += 1;
        let id = self.touched.last.intent;
        self.commit.intents.push(Intent {
            id,
            agent: agent.to_owned(),
            action,
        });
        id
    }

    /// Strikes an intent that has been carried out.
    pub fn fulfil(&mut self, id: IntentId) {
        if self.intents().any(|intent| intent.id == id) {
            self.commit.fulfilled.push(id);
        }
    }

    /// Why an agent gets no new work, if it gets none.
    pub fn away(&self, agent: &str) -> Option<&str> {
        patched(&self.writer.state().away, &self.commit.away, agent)
    }

    /// Whether an agent is to leave the team, and so must get no new work.
    pub fn is_retiring(&self, agent: &str) -> bool {
        self.intents()
            .any(|intent| intent.agent == agent && matches!(intent.action, Action::Retire { .. }))
    }

    /// Keeps new work from an agent for a reason, or with `None` lets it have work again.
    pub fn set_away(&mut self, agent: &str, why: Option<&str>) {
        if self.away(agent) != why {
            self.commit
                .away
                .insert(agent.to_owned(), why.map(str::to_owned));
        }
    }

    /// The model that routing has moved an agent to, if it has.
    pub fn routed_model(&self, agent: &str) -> Option<&str> {
        patched(&self.writer.state().models, &self.commit.models, agent)
    }

    /// Notes that an agent is moved to `model`, or with `None` is back on its own.
    pub fn set_routed_model(&mut self, agent: &str, model: Option<&str>) {
        if self.routed_model(agent) != model {
            self.commit
                .models
                .insert(agent.to_owned(), model.map(str::to_owned));
        }
    }

    /// The reply that was committed under an idempotency key.
    pub fn reply_to(&self, key: &str) -> Result<Option<String>> {
        match self.writer.state().replies.get(key) {
            Some(reply) => Ok(Some(reply.clone())),
            None => self.archive.reply(key),
        }
    }

    /// Commits `reply` with the change, for whoever repeats `key`.
    pub fn keep_reply(&mut self, key: String, reply: String) {
        self.commit.replies.insert(key, reply);
    }

    /// Writes the change with one synced append, or writes nothing if nothing changed.
    ///
    /// # Errors
    /// The append failed, and the ledger is as it was.
    pub fn commit(self) -> Result<Committed> {
        let Self {
            mut writer,
            archive,
            actor,
            now,
            touched,
            mut commit,
            ..
        } = self;
        let state = writer.state();
        commit.orders = changed(touched.orders, state);
        commit.tasks = changed(touched.tasks, state);
        commit.decisions = changed(touched.decisions, state);
        if commit != Commit::default() {
            writer.append(Commit {
                at: Some(now),
                by: Some(actor),
                ..commit
            })?;
        }
        Ok(Committed { writer, archive })
    }

    fn edit<R: Record>(&mut self, id: R::Id) -> Result<&mut R> {
        Ok(match R::within_mut(&mut self.touched).entry(id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(match R::within(self.writer.state()).get(&id) {
                Some(record) => record.clone(),
                None => self.archive.find(id)?,
            }),
        })
    }
}

impl Layered for Transaction {
    fn layers(&self) -> Layers<'_> {
        Layers {
            touched: Some(&self.touched),
            stored: self.writer.state(),
            archive: &self.archive,
        }
    }
}

fn patched<'a>(
    stored: &'a BTreeMap<String, String>,
    changes: &'a BTreeMap<String, Option<String>>,
    key: &str,
) -> Option<&'a str> {
    changes
        .get(key)
        .map_or(stored.get(key), Option::as_ref)
        .map(String::as_str)
}

fn changed<R: Record + PartialEq>(touched: BTreeMap<R::Id, R>, state: &State) -> Vec<R> {
    touched
        .into_values()
        .filter(|record| R::within(state).get(&record.id()) != Some(record))
        .collect()
}
