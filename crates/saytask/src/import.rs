//! Reads the `tasks.yaml` and `streaks.yaml` of multi-agent-shogun.

use std::path::Path;

use jiff::ZonedDateTime;
use serde::Deserialize;

use crate::state::Entry;
use crate::streak::Carried;
use crate::{Draft, Due, Error, Result, Status, Todo, TodoId, TodoList};

#[derive(Deserialize)]
struct TasksFile {
    tasks: Option<Vec<Task>>,
}

#[derive(Deserialize)]
struct Task {
    id: Option<String>,
    title: String,
    description: Option<String>,
    category: Option<String>,
    due: Option<String>,
    priority: Option<String>,
    status: Option<Status>,
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct StreaksFile {
    streak: Option<Streak>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Streak {
    current: u16,
    last_date: Option<String>,
    longest: u32,
}

impl TodoList {
    /// Adds the to-dos and the streak in multi-agent-shogun's `saytask` folder, and returns how many
    /// to-dos were new. Each keeps its id if no later one is in use.
    ///
    /// # Errors
    /// If either file is malformed. Nothing is added then.
    pub fn import(&self, folder: &Path, now: &ZonedDateTime) -> Result<usize> {
        let path = folder.join("tasks.yaml");
        let tasks = shogun_store::read_yaml::<TasksFile>(&path)?
            .and_then(|file| file.tasks)
            .unwrap_or_default();
        let streak = shogun_store::read_yaml::<StreaksFile>(&folder.join("streaks.yaml"))?
            .and_then(|file| file.streak)
            .unwrap_or_default();
        let last_date = date(streak.last_date, now)?.map(|due| due.date);

        let mut journal = self.lock()?;
        let known: std::collections::HashSet<_> = self
            .all()?
            .into_iter()
            .map(|todo| (todo.title, todo.due))
            .collect();
        let mut last_id = journal.state().last_id;
        let mut todos = Vec::new();
        for (task, number) in tasks.into_iter().zip(1..) {
            let todo = task
                .into_todo(last_id + 1, now)
                .map_err(|error| Error::Import {
                    path: path.clone(),
                    number,
                    cause: error.to_string(),
                })?;
            if !known.contains(&(todo.title.clone(), todo.due)) {
                last_id = todo.id.0;
                todos.push(todo);
            }
        }
        let added = todos.len();
        let streak = Some(Carried {
            current: streak.current,
            last_date,
            longest: streak.longest,
        });
        journal.append(Entry {
            todos,
            streak,
            ..Entry::default()
        })?;
        Ok(added)
    }
}

impl Task {
    fn into_todo(self, first_free: u64, now: &ZonedDateTime) -> Result<Todo> {
        let own = self
            .id
            .and_then(|id| id.parse::<TodoId>().ok())
            .map_or(0, |id| id.0);
        let created = date(self.created_at, now)?.and_then(|created| {
            now.time_zone()
                .to_timestamp(created.date.to_datetime(created.time.unwrap_or_default()))
                .ok()
        });
        let draft = Draft {
            title: self.title,
            due: date(self.due, now)?,
            priority: self
                .priority
                .map(|word| word.parse())
                .transpose()?
                .unwrap_or_default(),
            category: self.category,
            description: self.description,
        };
        let todo = draft.into_todo(
            TodoId(own.max(first_free)),
            created.unwrap_or(now.timestamp()),
        )?;
        Ok(Todo {
            status: self.status.unwrap_or_default(),
            ..todo
        })
    }
}

fn date(text: Option<String>, now: &ZonedDateTime) -> Result<Option<Due>> {
    text.filter(|text| !text.trim().is_empty())
        .map(|text| Due::read(&text, now))
        .transpose()
}
