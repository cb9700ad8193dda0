//! What the team is waiting for from an agent.

use shogun_team::ledger::{DecisionKind, Id, OrderStatus, Records, Snapshot};

use crate::machine::Duty;

/// The first thing that an agent owes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Owed {
    /// Differs for each round of the same work.
    pub key: String,
    /// What is missing, such as "a report on task t1".
    pub what: String,
    /// The command that settles it.
    pub command: String,
    /// Who is told if it never comes; the person if nobody.
    pub manager: Option<String>,
    /// The task, if what is missing is its report.
    pub task: Option<Id>,
    waits: bool,
}

impl Owed {
    pub fn by(agent: &str, ledger: &Snapshot) -> Option<Self> {
        let waits = ledger
            .open_decisions()
            .map(|decision| &decision.asked)
            .any(|asked| {
                asked.from == agent
                    && matches!(asked.kind, DecisionKind::Question | DecisionKind::Plan)
            });
        let owed = |key, what, command, manager: Option<&String>| {
            let manager = manager.filter(|manager| *manager != agent).cloned();
            Some(Self {
                key,
                what,
                command,
                manager,
                task: None,
                waits,
            })
        };
        if let Some(task) = ledger
            .task_held_by(agent)
            .filter(|task| task.status.is_briefed())
        {
            let id = task.id;
            let command = format!("`shogun done {id} '…'`, or `shogun fail {id} 'why'`");
            let owed = owed(
                format!("{id}-{}", task.attempt),
                format!("a report on task {id}"),
                command,
                Some(&task.manager),
            );
            return owed.map(|owed| Self {
                task: Some(id.into()),
                ..owed
            });
        }
        if let Some(task) = ledger.open_tasks().find(|task| task.awaits(agent)) {
            let id = task.id;
            let command = format!(
                "`shogun review {id} pass '…'`, or `shogun review {id} reject 'what to fix'`"
            );
            return owed(
                format!("{id}-{}-review", task.attempt),
                format!("a verdict on task {id}"),
                command,
                Some(&task.manager),
            );
        }
        if let Some(decision) = ledger
            .open_decisions()
            .find(|decision| decision.asked.to.as_deref() == Some(agent))
        {
            let id = decision.id;
            let command = format!("`shogun answer {id} '…'`, or `shogun pass {id}`");
            return owed(id.to_string(), format!("an answer to {id}"), command, None);
        }
        let order = ledger.open_orders().find(|order| {
            // A failed task is already among the person's decisions.
            let failed = |id| {
                ledger
                    .open_decisions()
                    .any(|decision| decision.asked.about == Some(Id::Task(id)))
            };
            order.manager == agent
                && order.status != OrderStatus::Paused
                && !ledger.open_tasks().any(|task| task.order == Some(order.id))
                && !order.tasks.iter().copied().any(failed)
        })?;
        let (id, key) = (order.id, format!("{}-{}", order.id, order.tasks.len()));
        if order.tasks.is_empty() {
            owed(
                key,
                format!("a plan for order {id}"),
                format!("`shogun plan {id} 'PLAN'`"),
                None,
            )
        } else {
            owed(
                key,
                format!("the result of order {id}"),
                format!("`shogun done {id} 'the result'`"),
                None,
            )
        }
    }

    pub fn duty(&self) -> Duty {
        Duty {
            key: self.key.clone(),
            waits: self.waits,
        }
    }
}
