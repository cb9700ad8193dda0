//! The person's to-dos, and the words for them.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use shogun_mailbox::Draft;
use shogun_ntfy::Push;
use shogun_saytask::{Notice, Today, Todo, TodoList};

use crate::{Error, PERSON, Result, SUPERVISOR, Team, kind};

/// How many to-dos a digest or a reminder names.
const LISTED: usize = 15;

impl Team {
    /// The person's to-dos.
    pub fn todos(&self) -> TodoList {
        TodoList::new(self.todos_file()).cache_in(&self.home().cache())
    }

    /// The file that changes with them.
    pub fn todos_file(&self) -> std::path::PathBuf {
        self.home().todos().join("todos.yaml")
    }

    /// The time where the person is.
    ///
    /// # Errors
    /// Settings name a time zone that does not exist.
    pub fn local_time(&self) -> Result<ZonedDateTime> {
        Ok(Timestamp::now().to_zoned_datetime(self.zone()?))
    }

    /// Sends the digest and reminders that are due at `now` to the phone, or with none to the
    /// person's inbox. No agent is woken. Returns when the next is due.
    ///
    /// # Errors
    /// The to-dos can't be read, or a notice can't be stored.
    pub fn announce_todos(&self, now: &ZonedDateTime) -> Result<Option<Timestamp>> {
        self.todos()
            .announce(&self.settings().saytask.schedule(), now, |notice| {
                let text = match notice {
                    Notice::Digest(today) => self.digest(today)?,
                    Notice::Reminder(todos) => {
                        let words = self.words()?;
                        self.listed(todos, |todo| {
                            words.fill("todo.reminder", &[("text", &line(todo))])
                        })?
                        .join("\n")
                    }
                };
                if self.topic().is_some() {
                    return self.push(&notice.key(), &Push::new(text).tag("saytask"));
                }
                Ok(self
                    .mailbox(PERSON)?
                    .send(
                        Draft::new(SUPERVISOR, text)
                            .kind(kind::TODO)
                            .key(notice.key()),
                    )
                    .map(drop)?)
            })
    }

    /// The day's list, frog first, with the progress and the streak.
    ///
    /// # Errors
    /// The team's words can't be read.
    pub fn digest(&self, today: &Today) -> Result<String> {
        let words = self.words()?;
        let mut lines = vec![words.fill("todo.digest", &[("date", &today.date.to_string())])];
        let mark = |todo: &Todo| {
            if today.frog.as_ref() == Some(todo) {
                "🐸"
            } else {
                "•"
            }
        };
        lines.extend(self.listed(&today.todos, |todo| {
            format!("{} {}", mark(todo), line(todo))
        })?);
        lines.push(self.progress_line(today)?);
        Ok(lines.join("\n"))
    }

    /// The streak, and how much of the day's work is finished.
    ///
    /// # Errors
    /// The team's words can't be read.
    pub fn progress_line(&self, today: &Today) -> Result<String> {
        let [streak, done, total] =
            [today.streak, today.completed, today.total].map(|number| number.to_string());
        Ok(self.words()?.fill(
            "todo.progress",
            &[("streak", &streak), ("done", &done), ("total", &total)],
        ))
    }

    /// A line for each of the first few, and one for the rest.
    fn listed(&self, todos: &[Todo], line: impl Fn(&Todo) -> String) -> Result<Vec<String>> {
        let mut lines: Vec<_> = todos.iter().take(LISTED).map(line).collect();
        if todos.len() > LISTED {
            lines.push(self.words()?.fill(
                "todo.more",
                &[("count", &(todos.len() - LISTED).to_string())],
            ));
        }
        Ok(lines)
    }

    pub(crate) fn zone(&self) -> Result<TimeZone> {
        let Some(name) = &self.settings().saytask.timezone else {
            return Ok(TimeZone::system());
        };
        TimeZone::get(name).map_err(|_| {
            Error::refused(format!(
                "{}: `saytask.timezone`: no time zone is named `{name}`",
                self.home().settings().display()
            ))
            .with_hint("write it like `Asia/Tokyo`")
        })
    }
}

fn line(todo: &Todo) -> String {
    let due = todo
        .due
        .map(|due| format!(" ({})", due.to_string().replace('T', " ")))
        .unwrap_or_default();
    format!(
        "{} {}{due}",
        todo.id,
        crate::text::one_line(&todo.title, 100)
    )
}
