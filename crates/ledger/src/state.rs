//! The journal's entries, and the state that they add up to.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_store::Fold;

use crate::{Decision, DecisionId, Intent, IntentId, Order, OrderId, Task, TaskId};

/// Mail that was committed with a change, and waits to be put in an inbox.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Letter {
    /// Unique to this letter, so that delivering it twice can be made harmless.
    pub key: String,
    /// The recipient.
    pub to: String,
    /// The sender.
    pub from: String,
    /// A word for what it is about.
    pub kind: String,
    /// Its text.
    pub content: String,
}

/// One entry of the journal: whole records that replace those of the same id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Commit {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last: Option<LastIds>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub orders: Vec<Order>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<Task>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Decision>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub intents: Vec<Intent>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fulfilled: Vec<IntentId>,
    /// Why each agent gets no work; null brings it back.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub away: BTreeMap<String, Option<String>>,
    /// The model that routing has moved each agent to; null puts it back on its own.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub models: BTreeMap<String, Option<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mail: Vec<Letter>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub delivered: Vec<String>,
    /// The reply that was given for each idempotency key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub replies: BTreeMap<String, String>,
}

/// The highest ids given so far, which archiving must not forget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct LastIds {
    pub order: OrderId,
    pub task: TaskId,
    pub decision: DecisionId,
    pub intent: IntentId,
}

/// All that a journal holds. The live ledger and each archive file are one of these.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub commits: usize,
    pub last: LastIds,
    pub orders: BTreeMap<OrderId, Order>,
    pub tasks: BTreeMap<TaskId, Task>,
    pub decisions: BTreeMap<DecisionId, Decision>,
    pub intents: BTreeMap<IntentId, Intent>,
    pub away: BTreeMap<String, String>,
    pub models: BTreeMap<String, String>,
    pub outbox: Vec<Letter>,
    pub replies: BTreeMap<String, String>,
}

impl Fold for State {
    type Entry = Commit;

    fn apply(&mut self, commit: Commit) {
        self.commits += 1;
        self.last = commit.last.unwrap_or(self.last);
        upsert(
            &mut self.orders,
            &mut self.last.order,
            commit.orders,
            |order| order.id,
        );
        upsert(&mut self.tasks, &mut self.last.task, commit.tasks, |task| {
            task.id
        });
        upsert(
            &mut self.decisions,
            &mut self.last.decision,
            commit.decisions,
            |decision| decision.id,
        );
        upsert(
            &mut self.intents,
            &mut self.last.intent,
            commit.intents,
            |intent| intent.id,
        );
        for id in commit.fulfilled {
            self.intents.remove(&id);
        }
        patch(&mut self.away, commit.away);
        patch(&mut self.models, commit.models);
        self.outbox.extend(commit.mail);
        self.outbox
            .retain(|letter| !commit.delivered.contains(&letter.key));
        self.replies.extend(commit.replies);
    }
}

fn upsert<K: Ord + Copy, V>(
    map: &mut BTreeMap<K, V>,
    last: &mut K,
    records: Vec<V>,
    id: fn(&V) -> K,
) {
    for record in records {
        *last = id(&record).max(*last);
        map.insert(id(&record), record);
    }
}

fn patch(map: &mut BTreeMap<String, String>, changes: BTreeMap<String, Option<String>>) {
    for (key, value) in changes {
        match value {
            Some(value) => map.insert(key, value),
            None => map.remove(&key),
        };
    }
}

/// What orders, tasks and decisions have in common.
pub(crate) trait Record: Clone {
    type Id: Ord + Copy + std::fmt::Display;
    const KIND: &'static str;

    fn id(&self) -> Self::Id;
    fn number(id: Self::Id) -> u64;
    /// Whether nothing more will happen to it unasked, so that it may be archived.
    fn is_finished(&self) -> bool;
    fn within(state: &State) -> &BTreeMap<Self::Id, Self>;
    fn within_mut(state: &mut State) -> &mut BTreeMap<Self::Id, Self>;
    fn list(commit: &mut Commit) -> &mut Vec<Self>;
}

macro_rules! record {
    ($type:ty, $id:ty, $kind:literal, $field:ident, $finished:expr) => {
        impl Record for $type {
            type Id = $id;
            const KIND: &'static str = $kind;

            fn id(&self) -> $id {
                self.id
            }
            fn number(id: $id) -> u64 {
                id.0
            }
            fn is_finished(&self) -> bool {
                $finished(self)
            }
            fn within(state: &State) -> &BTreeMap<$id, Self> {
                &state.$field
            }
            fn within_mut(state: &mut State) -> &mut BTreeMap<$id, Self> {
                &mut state.$field
            }
            fn list(commit: &mut Commit) -> &mut Vec<Self> {
                &mut commit.$field
            }
        }
    };
}

record!(Order, OrderId, "order", orders, |order: &Order| {
    !order.status.is_open() && !order.merge.as_ref().is_some_and(crate::Merge::is_open)
});
record!(Task, TaskId, "task", tasks, |task: &Task| {
    !task.status.is_open() && !task.merge.as_ref().is_some_and(crate::Merge::is_open)
});
record!(
    Decision,
    DecisionId,
    "decision",
    decisions,
    |decision: &Decision| !decision.is_open()
);
