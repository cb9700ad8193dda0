//! What the journal's entries add up to. Closed to-dos are left out, so they cost nothing.

use std::collections::{BTreeMap, VecDeque};

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use shogun_store::Fold;

use crate::streak::{Carried, Days, Finish};
use crate::{Due, Status, Todo, TodoId};

const KEYS_KEPT: usize = 200;

/// How the day stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Today {
    /// The local date.
    pub date: Date,
    /// The day's hardest to-do, while it is open.
    pub frog: Option<Todo>,
    /// Whether the day's frog is done.
    pub frog_eaten: bool,
    /// What is open for the day: the frog, then what is due, overdue, or new and undated.
    pub todos: Vec<Todo>,
    /// How many things were finished today.
    pub completed: u32,
    /// `completed`, and what is open for the day.
    pub total: u32,
    /// Days in a row with something finished, up to today or yesterday.
    pub streak: u32,
    /// The longest such run.
    pub longest: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// In order of id.
    pub open: Vec<Todo>,
    pub last_id: u64,
    pub days: Days,
    pub frog: Option<Frog>,
    pub last_digest: Option<Date>,
    /// The due date that each open to-do was last reminded of.
    pub reminded: BTreeMap<TodoId, Due>,
    keys: VecDeque<(String, Vec<TodoId>)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Frog {
    pub date: Date,
    pub id: TodoId,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub eaten: bool,
}

/// One change, whole.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Each as it now stands.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub todos: Vec<Todo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<Finish>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frog: Option<Frog>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<Date>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub reminded: BTreeMap<TodoId, Due>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub streak: Option<Carried>,
}

impl Fold for State {
    type Entry = Entry;

    fn apply(&mut self, entry: Entry) {
        if let Some(key) = entry.key {
            self.keys
                .push_front((key, entry.todos.iter().map(|todo| todo.id).collect()));
            self.keys.truncate(KEYS_KEPT);
        }
        for todo in entry.todos {
            self.last_id = self.last_id.max(todo.id.0);
            match (
                self.open.binary_search_by_key(&todo.id, |open| open.id),
                todo.status,
            ) {
                (Ok(index), Status::Pending) => self.open[index] = todo,
                (Err(index), Status::Pending) => self.open.insert(index, todo),
                (Ok(index), _) => {
                    self.open.remove(index);
                    self.reminded.remove(&todo.id);
                }
                (Err(_), _) => {}
            }
        }
        entry.finished.inspect(|finish| self.days.add(finish));
        entry.streak.inspect(|streak| self.days.carry(streak));
        self.frog = entry.frog.or(self.frog);
        self.last_digest = entry.digest.or(self.last_digest);
        self.reminded.extend(entry.reminded);
    }
}

impl State {
    pub fn get(&self, id: TodoId) -> Option<&Todo> {
        self.open
            .binary_search_by_key(&id, |todo| todo.id)
            .ok()
            .map(|index| &self.open[index])
    }

    /// The to-dos of the change that had this key, if there was one lately.
    pub fn keyed(&self, key: &str) -> Option<&[TodoId]> {
        self.keys
            .iter()
            .find(|(known, _)| known == key)
            .map(|(_, ids)| &ids[..])
    }

    /// The frog that was settled for `date`, unless it was dropped; else the best candidate.
    pub fn frog_on(&self, date: Date) -> Option<Frog> {
        let settled = self
            .frog
            .filter(|frog| frog.date == date && (frog.eaten || self.get(frog.id).is_some()));
        settled.or_else(|| {
            self.open
                .iter()
                .min_by_key(|todo| todo.rank())
                .map(|todo| Frog {
                    date,
                    id: todo.id,
                    eaten: false,
                })
        })
    }

    pub fn today(&self, now: &ZonedDateTime) -> Today {
        let date = now.date();
        let chosen = self.frog_on(date);
        let frog = chosen.and_then(|frog| self.get(frog.id));
        let is_frog = |todo: &Todo| frog.is_some_and(|frog| frog.id == todo.id);
        let is_for_today = |todo: &Todo| match todo.due {
            Some(due) => due.date <= date,
            None => now.time_zone().to_datetime(todo.created_at).date() == date,
        };
        let mut todos: Vec<Todo> = self
            .open
            .iter()
            .filter(|todo| is_frog(todo) || is_for_today(todo))
            .cloned()
            .collect();
        todos.sort_by_key(|todo| (!is_frog(todo), todo.rank()));
        let completed = self.days.finished_on(date);
        Today {
            date,
            frog: frog.cloned(),
            frog_eaten: chosen.is_some_and(|frog| frog.eaten),
            completed,
            total: completed + todos.len() as u32,
            todos,
            streak: self.days.streak(now),
            longest: self.days.longest(),
        }
    }
}

/// Every to-do there has been, as it last stood.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct History(pub BTreeMap<TodoId, Todo>);

impl Fold for History {
    type Entry = Entry;

    fn apply(&mut self, entry: Entry) {
        self.0
            .extend(entry.todos.into_iter().map(|todo| (todo.id, todo)));
    }
}
