//! Personal to-dos with a daily frog, digests and streaks.
//!
//! A [`TodoList`] keeps [`Todo`]s in one YAML file. [`Due::read`] understands dates as people
//! type them. The *frog* is the day's hardest to-do; [`Today`] has it, with the day's progress and
//! the streak. [`TodoList::announce`] gives the digest and reminders that a [`Schedule`] calls
//! for, each once.
//!
//! ```
//! use shogun_saytask::{Draft, Due, TodoList};
//!
//! # let dir = tempfile::tempdir()?;
//! let now: jiff::ZonedDateTime = "2027-03-01T09:00+09:00[+09:00]".parse()?;
//! let list = TodoList::new(dir.path().join("todos.yaml"));
//! let due = Some(Due::read("金曜", &now)?);
//! let added = list.add(vec![Draft { due, ..Draft::new("Send the invoice") }], None, &now)?;
//! assert_eq!(added[0].due.unwrap().to_string(), "2027-03-05");
//!
//! let finished = list.done(added[0].id, &now)?;
//! assert!(finished.was_frog);
//! assert_eq!(finished.today.streak, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate reads no clock and no time zone: each call is given the time, as a [`jiff::ZonedDateTime`].
//! Each change is one synced append.

mod due;
mod error;
mod import;
mod list;
mod schedule;
mod state;
mod streak;
mod todo;

pub use due::Due;
pub use error::{Error, Result};
pub use list::{Finished, TodoList};
pub use schedule::{Notice, Schedule};
pub use state::Today;
pub use todo::{Draft, Priority, Status, Todo, TodoId};
