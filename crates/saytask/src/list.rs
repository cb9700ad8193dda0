use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::ZonedDateTime;
use serde::Serialize;
use shogun_store::{Fold, Journal, JournalWriter};

use crate::state::{Entry, Frog, History, State};
use crate::{Draft, Error, Result, Status, Today, Todo, TodoId};

/// One person's to-dos, in a YAML journal that several processes may share.
///
/// Every call fails with [`Error::Store`] if the file cannot be read or written. One that takes an
/// id fails with [`Error::Unknown`] or [`Error::Closed`] unless that to-do is open.
#[derive(Clone, Debug)]
pub struct TodoList {
    path: PathBuf,
    cache: Option<PathBuf>,
}

/// What finishing a to-do came to.
#[derive(Clone, Debug, Serialize)]
pub struct Finished {
    /// The to-do, now done.
    pub todo: Todo,
    /// Whether it was the day's frog.
    pub was_frog: bool,
    /// The day afterwards.
    pub today: Today,
}

impl TodoList {
    /// The list kept at `path`, which need not exist.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            cache: None,
        }
    }

    /// Keeps deletable caches in `folder`, which makes a long list quick to read.
    #[must_use]
    pub fn cache_in(mut self, folder: &Path) -> Self {
        self.cache = Some(folder.to_owned());
        self
    }

    /// Adds all of `drafts` or none. A `key` used lately adds nothing, and returns what it added then.
    ///
    /// # Errors
    /// If a title is blank or over 1,000 characters.
    pub fn add(
        &self,
        drafts: Vec<Draft>,
        key: Option<&str>,
        now: &ZonedDateTime,
    ) -> Result<Vec<Todo>> {
        let mut journal = self.lock()?;
        if let Some(ids) = key.and_then(|key| journal.state().keyed(key)) {
            return Ok(self
                .all()?
                .into_iter()
                .filter(|todo| ids.contains(&todo.id))
                .collect());
        }
        let numbered = drafts.into_iter().zip(journal.state().last_id + 1..);
        let todos: Vec<Todo> = numbered
            .map(|(draft, id)| draft.into_todo(TodoId(id), now.timestamp()))
            .collect::<Result<_>>()?;
        journal.append(Entry {
            key: key.map(str::to_owned),
            todos: todos.clone(),
            ..Entry::default()
        })?;
        Ok(todos)
    }

    /// The open to-dos: the day's frog, then by priority, due date and age.
    pub fn open(&self, now: &ZonedDateTime) -> Result<Vec<Todo>> {
        let state = self.read()?;
        let frog = state.frog_on(now.date()).map(|frog| frog.id);
        let mut todos = state.open;
        todos.sort_by_cached_key(|todo| (Some(todo.id) != frog, todo.rank()));
        Ok(todos)
    }

    /// Every to-do, also the closed ones, oldest first.
    pub fn all(&self) -> Result<Vec<Todo>> {
        Ok(self
            .journal::<History>("todos-all.json")
            .read()?
            .0
            .into_values()
            .collect())
    }

    /// The day's frog, list, progress and streak.
    pub fn today(&self, now: &ZonedDateTime) -> Result<Today> {
        Ok(self.read()?.today(now))
    }

    /// Finishes a to-do. This settles the day's frog, if nothing has yet.
    pub fn done(&self, id: TodoId, now: &ZonedDateTime) -> Result<Finished> {
        let mut journal = self.lock()?;
        let state = journal.state();
        let todo = Todo {
            status: Status::Done,
            ..self.find(state, id)?
        };
        let frog = state.frog_on(now.date());
        let was_frog = frog.is_some_and(|frog| frog.id == id);
        journal.append(Entry {
            todos: vec![todo.clone()],
            finished: Some(state.days.finish(now)),
            frog: frog.map(|frog| Frog {
                eaten: frog.eaten || was_frog,
                ..frog
            }),
            ..Entry::default()
        })?;
        Ok(Finished {
            todo,
            was_frog,
            today: journal.state().today(now),
        })
    }

    /// Counts other work, finished `at` that time, towards its day and the streak. A `key` used
    /// lately counts nothing. Returns that day afterwards.
    pub fn count(&self, key: &str, at: &ZonedDateTime) -> Result<Today> {
        let mut journal = self.lock()?;
        if journal.state().keyed(key).is_none() {
            let finished = Some(journal.state().days.finish(at));
            journal.append(Entry {
                key: Some(key.to_owned()),
                finished,
                ..Entry::default()
            })?;
        }
        Ok(journal.state().today(at))
    }

    /// Changes an open to-do; its id and status stay.
    pub fn edit(&self, id: TodoId, change: impl FnOnce(&mut Todo)) -> Result<Todo> {
        self.put(id, |mut todo| {
            change(&mut todo);
            Todo {
                id,
                status: Status::Pending,
                ..todo
            }
        })
    }

    /// Closes a to-do without counting it.
    pub fn cancel(&self, id: TodoId) -> Result<Todo> {
        self.put(id, |todo| Todo {
            status: Status::Cancelled,
            ..todo
        })
    }

    /// Makes a to-do the day's frog, in place of any other.
    pub fn choose_frog(&self, id: TodoId, now: &ZonedDateTime) -> Result<Todo> {
        let mut journal = self.lock()?;
        let todo = self.find(journal.state(), id)?;
        journal.append(Entry {
            frog: Some(Frog {
                date: now.date(),
                id,
                eaten: false,
            }),
            ..Entry::default()
        })?;
        Ok(todo)
    }

    fn put(&self, id: TodoId, change: impl FnOnce(Todo) -> Todo) -> Result<Todo> {
        let mut journal = self.lock()?;
        let todo = change(self.find(journal.state(), id)?).checked()?;
        journal.append(Entry {
            todos: vec![todo.clone()],
            ..Entry::default()
        })?;
        Ok(todo)
    }

    fn find(&self, state: &State, id: TodoId) -> Result<Todo> {
        if let Some(todo) = state.get(id) {
            return Ok(todo.clone());
        }
        let closed = self.all()?.into_iter().find(|todo| todo.id == id);
        Err(closed.map_or(Error::Unknown(id), |todo| Error::Closed(id, todo.status)))
    }

    pub(crate) fn read(&self) -> Result<State> {
        Ok(self.journal("todos.json").read()?)
    }

    pub(crate) fn lock(&self) -> Result<JournalWriter<State>> {
        Ok(self.journal("todos.json").lock(Duration::from_secs(10))?)
    }

    fn journal<S: Fold>(&self, cache_name: &str) -> Journal<S> {
        let journal = Journal::new(self.path.clone());
        match &self.cache {
            Some(folder) => journal.cached_at(folder.join(cache_name)),
            None => journal,
        }
    }
}
