//! What the ledger refuses, and why.

use crate::{DecisionId, Id, MAX_PLAN_TASKS, MAX_TEXT_BYTES, OrderId, TaskId, TaskStatus};

/// The result of a ledger call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a ledger call failed. A refused change leaves the ledger as it was.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Store(#[from] shogun_store::Error),
    #[error("`{text}` is not the id of {expected}")]
    NotAnId {
        text: String,
        expected: &'static str,
    },
    #[error("there is no {kind} `{id}`")]
    NotFound { kind: &'static str, id: String },
    #[error("`{id}` is {status}, so it can't be {change}")]
    Illegal {
        id: Id,
        status: &'static str,
        change: &'static str,
    },
    #[error("task `{id}` is blocked by {}", list(blockers))]
    Blocked { id: TaskId, blockers: Vec<TaskId> },
    #[error("task `{id}` is on attempt {current}; this report is from attempt {given}")]
    StaleAttempt {
        id: TaskId,
        current: u32,
        given: u32,
    },
    #[error("order `{id}` still has open tasks: {}", list(open))]
    OpenTasks { id: OrderId, open: Vec<TaskId> },
    #[error("`{0}` has been answered or withdrawn already")]
    Settled(DecisionId),
    #[error("{0} is empty")]
    Empty(String),
    #[error("{what} is {bytes} bytes; the limit is {MAX_TEXT_BYTES}")]
    TooLong { what: String, bytes: usize },
    #[error("the plan has {0} tasks; the limit is {MAX_PLAN_TASKS}")]
    TooManyTasks(usize),
    #[error("two tasks of the plan are named `{0}`")]
    DuplicateName(String),
    #[error("task `{task}` is blocked by `{blocker}`, which is no task of this plan or order")]
    UnknownBlocker { task: String, blocker: String },
    #[error("task `{task}` would wait for ever: `{blocker}` is {status}")]
    DeadBlocker {
        task: String,
        blocker: TaskId,
        status: TaskStatus,
    },
    #[error("these tasks wait for each other: {}", .0.join(" → "))]
    Cycle(Vec<String>),
}

fn list(ids: &[TaskId]) -> String {
    const SHOWN: usize = 10;
    let shown: Vec<_> = ids.iter().take(SHOWN).map(|id| format!("`{id}`")).collect();
    match ids.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
