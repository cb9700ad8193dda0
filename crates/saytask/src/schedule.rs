use jiff::civil::{Date, Time, time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use crate::state::{Entry, State};
use crate::{Error, Result, Today, Todo, TodoList};

/// When to speak up, in local time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// The time of the daily digest, if one is wanted. The default is 08:00.
    pub digest: Option<Time>,
    /// When to remind of what is due that day at no set time, if at all. The default is 17:00.
    pub last_call: Option<Time>,
    /// How long before a set time to remind of it. The default is 30 minutes.
    pub lead: SignedDuration,
}

/// Something to tell the person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// The day's list.
    Digest(Today),
    /// The to-dos that are about to be due, the most important first.
    Reminder(Vec<Todo>),
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            digest: Some(time(8, 0, 0, 0)),
            last_call: Some(time(17, 0, 0, 0)),
            lead: SignedDuration::from_mins(30),
        }
    }
}

impl Notice {
    /// The same for the same notice, and for no other.
    pub fn key(&self) -> String {
        match self {
            Self::Digest(today) => format!("digest {}", today.date),
            Self::Reminder(todos) => {
                let first = todos
                    .first()
                    .and_then(|todo| Some(format!("{} {}", todo.id, todo.due?)));
                format!("reminder {} of {}", first.unwrap_or_default(), todos.len())
            }
        }
    }
}

impl TodoList {
    /// Hands `tell` each notice whose time has come, and returns when to call again if the list
    /// does not change meanwhile.
    ///
    /// A notice missed in sleep is given late, but only on its own day. An empty list has no
    /// digest. Notices are recorded after `tell` returns, so a crash between the two repeats them,
    /// with the same [`Notice::key`].
    ///
    /// # Errors
    /// If `tell` fails, or the file cannot be read or written.
    pub fn announce<E: From<Error>>(
        &self,
        schedule: &Schedule,
        now: &ZonedDateTime,
        mut tell: impl FnMut(&Notice) -> Result<(), E>,
    ) -> Result<Option<Timestamp>, E> {
        let mut journal = self.lock()?;
        let state = journal.state();
        let has_come =
            |moment: Option<Timestamp>| moment.is_some_and(|moment| moment <= now.timestamp());
        let mut entry = Entry::default();
        if has_come(schedule.next_digest(state, now)) {
            tell(&Notice::Digest(state.today(now)))?;
            entry.digest = Some(now.date());
            entry.frog = state.frog_on(now.date());
        }
        let mut due: Vec<Todo> = state
            .open
            .iter()
            .filter(|todo| has_come(schedule.reminder(state, todo, now)))
            .cloned()
            .collect();
        if !due.is_empty() {
            due.sort_by_key(Todo::rank);
            entry.reminded = due
                .iter()
                .filter_map(|todo| Some((todo.id, todo.due?)))
                .collect();
            tell(&Notice::Reminder(due))?;
        }
        if entry.digest.is_some() || !entry.reminded.is_empty() {
            journal.append(entry).map_err(Error::from)?;
        }
        let state = journal.state();
        let reminders = state
            .open
            .iter()
            .filter_map(|todo| schedule.reminder(state, todo, now));
        Ok(reminders.chain(schedule.next_digest(state, now)).min())
    }
}

impl Schedule {
    fn next_digest(&self, state: &State, now: &ZonedDateTime) -> Option<Timestamp> {
        let oldest = state.open.iter().map(|todo| todo.created_at).min()?;
        let date = match state.last_digest {
            // Also when it lies ahead, after a flight west. Further ahead, the clock was wrong.
            Some(last) if (0..=1).contains(&(last - now.date()).get_days()) => {
                last.tomorrow().ok()?
            }
            _ => now.date(),
        };
        let moment = instant(date, self.digest?, now.time_zone())?;
        // A list begun this afternoon has missed no digest.
        if moment < oldest {
            instant(date.tomorrow().ok()?, self.digest?, now.time_zone())
        } else {
            Some(moment)
        }
    }

    fn reminder(&self, state: &State, todo: &Todo, now: &ZonedDateTime) -> Option<Timestamp> {
        let due = todo
            .due
            .filter(|due| due.date >= now.date() && state.reminded.get(&todo.id) != Some(due))?;
        let deadline = instant(due.date, due.time.or(self.last_call)?, now.time_zone())?;
        let early = due.time.and_then(|_| deadline.checked_sub(self.lead).ok());
        early
            .into_iter()
            .chain([deadline])
            .find(|moment| *moment > todo.created_at)
    }
}

/// A time that a clock change skips comes just after the gap; one that it repeats, the first time.
fn instant(date: Date, time: Time, zone: &TimeZone) -> Option<Timestamp> {
    zone.to_timestamp(date.to_datetime(time)).ok()
}
