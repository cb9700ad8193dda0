//! What a transaction did that somebody should hear of.

use crate::{DecisionId, Id, OrderId, TaskId};

/// Something that happened in a [`Transaction`](crate::Transaction).
///
/// Events are not stored: the caller turns them into letters before it commits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// An order waits for its plan.
    Ordered(OrderId),
    /// An order has no open task left.
    OrderReady(OrderId),
    /// An order is done, failed or cancelled.
    OrderEnded(OrderId),
    /// A task's assignee is to start on it, afresh.
    Briefed(TaskId),
    /// A task goes back to the assignee who still has its context.
    Returned(TaskId),
    /// A paused task goes on, with the assignee who still has its context.
    Resumed(TaskId),
    /// An agent is to stop working on a task.
    Stopped {
        /// The task.
        task: TaskId,
        /// Who had it.
        agent: String,
    },
    /// A task was taken from an agent, whose unfinished work needs saving.
    Released {
        /// The task.
        task: TaskId,
        /// Who had it.
        agent: String,
    },
    /// A task's reviewer is to judge it.
    ReviewRequested(TaskId),
    /// A task is done, failed or cancelled.
    TaskEnded(TaskId),
    /// An order or a task has a new amendment.
    Amended(Id),
    /// A decision waits for an answer, from someone who has not yet been told.
    Raised(DecisionId),
}
