//! Orders, tasks, reviews and decisions in a crash-safe YAML journal.
//!
//! A [`Ledger`] holds [`Order`]s, the [`Task`]s that they are split into and
//! the [`Decision`]s that wait for an answer. Every change is made in a
//! [`Transaction`], which refuses illegal transitions, unblocks dependants and
//! commits with one synced append. Outgoing [`Letter`]s are part of that same
//! append, so a change and the notice of it survive a crash together.
//!
//! The ledger knows nothing of who may do what, or of who should get a task.
//!
//! ```
//! use shogun_ledger::{Ledger, NewTask, Records, Report, TaskStatus};
//!
//! # let folder = tempfile::tempdir()?;
//! let ledger = Ledger::new(folder.path());
//! let mut change = ledger.begin("lead", jiff::Timestamp::now())?;
//! let ids = change.add_tasks(None, "lead", vec![
//!     NewTask { name: Some("api".into()), ..NewTask::new("Add the route") },
//!     NewTask { blocked_by: vec!["api".into()], ..NewTask::new("Call it") },
//! ])?;
//! change.assign(ids[0], "worker", None)?;
//! change.brief(ids[0], None)?;
//! change.report(ids[0], None, Report::new("worker", "Added"))?;
//! change.checked(ids[0], None)?;
//! change.skip_review(ids[0])?;
//! change.landed(ids[0])?;
//! change.commit()?;
//!
//! assert_eq!(ledger.read()?.task(ids[1])?.status, TaskStatus::Pending);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod decision;
mod error;
mod event;
mod excerpt;
mod id;
mod intent;
mod ledger;
mod order;
mod plan;
mod records;
mod state;
mod task;
mod transaction;

pub use decision::{Decision, DecisionKind, NewDecision};
pub use error::{Error, Result};
pub use event::Event;
pub use excerpt::Excerpt;
pub use id::{DecisionId, Id, IntentId, OrderId, TaskId};
pub use intent::{Action, Intent};
pub use ledger::{Committed, Ledger, Snapshot};
pub use order::{Merge, NewOrder, Order, OrderStatus, Priority};
pub use plan::{MAX_PLAN_TASKS, MAX_TEXT_BYTES, NewTask, Plan, check_text};
pub use records::Records;
pub use state::Letter;
pub use task::{Evidence, Report, Review, Step, Task, TaskStatus, Verdict};
pub use transaction::Transaction;
