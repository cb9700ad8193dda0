//! Adding tasks.

use std::collections::HashMap;

use crate::plan::check_plan;
use crate::{
    Error, NewTask, OrderId, OrderStatus, Priority, Records, Result, Step, Task, TaskId,
    TaskStatus, Transaction,
};

const DEFAULT_BLOOM: u8 = 3;

impl Transaction {
    /// Adds tasks for `manager` to decide on, to an order or standing alone.
    ///
    /// A blocker is a name in this plan, a name in the order, or any task's id, in that order.
    ///
    /// # Errors
    /// A cycle, a blocker that is unknown or will never be done, a repeated name, a text that is
    /// empty or too long, or an order that has ended.
    pub fn add_tasks(
        &mut self,
        order: Option<OrderId>,
        manager: &str,
        plan: Vec<NewTask>,
    ) -> Result<Vec<TaskId>> {
        let first = self.touched.last.task.0 + 1;
        let ids: Vec<_> = (first..).take(plan.len()).map(TaskId).collect();
        let in_plan: HashMap<_, _> = check_plan(&plan)?
            .into_iter()
            .map(|(name, place)| (name.to_owned(), ids[place]))
            .collect();
        let (priority, earlier) = match order {
            Some(id) => {
                let order = self.unclosed_order(id, "planned")?;
                (order.priority, order.tasks.clone())
            }
            None => (Priority::default(), Vec::new()),
        };

        let mut outside = HashMap::new();
        let mut tasks = Vec::new();
        for (&id, new) in ids.iter().zip(plan) {
            let (mut blocked_by, mut waiting_for) = (Vec::new(), Vec::new());
            for name in &new.blocked_by {
                let (blocker, done) = match (in_plan.get(name), outside.get(name)) {
                    (Some(&blocker), _) => (blocker, false),
                    (None, Some(&known)) => known,
                    (None, None) => *outside
                        .entry(name.clone())
                        .or_insert(self.blocker(&new, name, &earlier)?),
                };
                if !blocked_by.contains(&blocker) {
                    blocked_by.push(blocker);
                    waiting_for.extend((!done).then_some(blocker));
                }
            }
            let status = if waiting_for.is_empty() {
                TaskStatus::Pending
            } else {
                TaskStatus::Blocked
            };
            tasks.push(Task {
                id,
                order,
                name: new.label(),
                description: new.description,
                status,
                named: new.assignee.is_some(),
                assignee: new.assignee,
                blocked_by,
                waiting_for,
                bloom: new.bloom.unwrap_or(DEFAULT_BLOOM),
                priority: new.priority.unwrap_or(priority),
                manager: manager.to_owned(),
                acceptance: new.acceptance,
                files: new.files,
                intent: new.intent,
                end_state: new.end_state,
                constraints: new.constraints,
                history: vec![Step {
                    at: self.now,
                    status,
                    agent: None,
                }],
                ..Task::default()
            });
        }

        self.touched.last.task.0 += ids.len() as u64;
        self.touched
            .tasks
            .extend(tasks.into_iter().map(|task| (task.id, task)));
        if let Some(order) = order {
            let order = self.edit_order(order)?;
            order.tasks.extend(&ids);
            if order.status == OrderStatus::Paused {
                ids.iter().try_for_each(|&id| self.pause_task(id))?;
            } else {
                order.status = OrderStatus::InProgress;
            }
        }
        Ok(ids)
    }

    /// Finds a blocker outside the plan, and says whether it is done already.
    fn blocker(&self, waiting: &NewTask, name: &str, earlier: &[TaskId]) -> Result<(TaskId, bool)> {
        let unknown = || Error::UnknownBlocker {
            task: waiting.label(),
            blocker: name.to_owned(),
        };
        let mut named = None;
        for &id in earlier.iter().rev() {
            if self.task(id)?.name == name {
                named = Some(id);
                break;
            }
        }
        let id = named
            .or_else(|| name.parse().ok())
            .filter(|id| *id <= self.touched.last.task)
            .ok_or_else(unknown)?;
        match self.task(id)?.status {
            status @ (TaskStatus::Failed | TaskStatus::Cancelled) => Err(Error::DeadBlocker {
                task: waiting.label(),
                blocker: id,
                status,
            }),
            status => Ok((id, status == TaskStatus::Done)),
        }
    }
}
