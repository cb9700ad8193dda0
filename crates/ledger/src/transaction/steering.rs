//! Changes of mind about a task.

use crate::TaskStatus::{self, *};
use crate::plan::check_text;
use crate::{Error, Event, Id, OrderStatus, Records, Result, TaskId, Transaction};

impl Transaction {
    /// Adds to what an open order or task asks for.
    pub fn amend(&mut self, id: Id, text: &str) -> Result<()> {
        check_text("the amendment", text)?;
        let amendments = match id {
            Id::Order(id) => &mut self.unclosed_order(id, "amended")?.amendments,
            // A failed task may be reworded before it is retried.
            Id::Task(id) => {
                &mut self
                    .expect(id, "amended", |status| !matches!(status, Done | Cancelled))?
                    .amendments
            }
        };
        amendments.push(text.to_owned());
        self.events.push(Event::Amended(id));
        Ok(())
    }

    /// Puts a task on hold. Its assignee stays reserved for it.
    pub fn pause_task(&mut self, id: TaskId) -> Result<()> {
        let task = self.expect(id, "paused", |status| status.is_open() && status != Paused)?;
        task.paused_from = Some(task.status);
        self.stop_assignee(id)?;
        self.set_status(id, Paused)
    }

    /// Lets a paused task go on, or a blocked one go on without its failed and cancelled blockers.
    pub fn resume_task(&mut self, id: TaskId) -> Result<()> {
        if self.task(id)?.status == Blocked {
            return self.drop_dead_blockers(id);
        }
        self.expect_running_order(id, "resumed task by task")?;
        let task = self.expect(id, "resumed", |status| status == Paused)?;
        match task.paused_from.take() {
            Some(status) if status.is_reported() => {
                task.reviewer = None;
                self.set_status(id, status)
            }
            Some(Preparing) if task.reserved => self.set_status(id, Preparing),
            Some(Assigned | InProgress) if task.reserved => {
                self.events.push(Event::Resumed(id));
                self.set_status(id, Assigned)
            }
            _ => self.requeue(id),
        }
    }

    /// Takes a task back, or gives up on a failed one.
    pub fn cancel_task(&mut self, id: TaskId) -> Result<()> {
        self.expect(id, "cancelled", |status| {
            status.is_open() || status == Failed
        })?;
        self.stop_assignee(id)?;
        self.end(id, Cancelled)
    }

    /// Fails an open task from outside, for a reason that its assignee can't mend.
    pub fn fail_task(&mut self, id: TaskId, why: &str) -> Result<()> {
        self.expect(id, "failed", TaskStatus::is_open)?.feedback = Some(why.to_owned());
        self.stop_assignee(id)?;
        self.end(id, Failed)
    }

    /// Queues a failed or cancelled task again, for `assignee` alone if one is given.
    pub fn retry_task(&mut self, id: TaskId, assignee: Option<&str>) -> Result<()> {
        self.expect(id, "retried", |status| matches!(status, Failed | Cancelled))?
            .rounds = 0;
        self.expect_running_order(id, "retried task by task")?;
        // Blockers that ended while it was not open never struck themselves off.
        let mut waiting_for = Vec::new();
        for &blocker in &self.task(id)?.waiting_for {
            waiting_for.extend((self.task(blocker)?.status != Done).then_some(blocker));
        }
        let task = self.edit_task(id)?;
        task.waiting_for = waiting_for;
        if let Some(assignee) = assignee {
            (task.assignee, task.named) = (Some(assignee.to_owned()), true);
        }
        self.withdraw_about(id.into())?;
        self.requeue(id)
    }

    /// Takes an unreported task from its assignee, for `assignee` or for whoever is free.
    /// The next attempt is told `note`.
    pub fn reassign(
        &mut self,
        id: TaskId,
        assignee: Option<&str>,
        note: Option<&str>,
    ) -> Result<()> {
        self.expect(id, "reassigned", |status| {
            status.is_active() || matches!(status, Pending | Blocked)
        })?;
        self.stop_assignee(id)?;
        self.release(id)?;
        self.withdraw_about(id.into())?;
        let task = self.edit_task(id)?;
        (task.assignee, task.named) = (assignee.map(str::to_owned), assignee.is_some());
        if let Some(note) = note {
            task.feedback = Some(match task.feedback.take() {
                Some(earlier) if !earlier.contains(note) => format!("{earlier}\n\n{note}"),
                earlier => earlier.unwrap_or_else(|| note.to_owned()),
            });
        }
        self.requeue(id)
    }

    /// The failed and cancelled tasks that this one waits for.
    pub fn dead_blockers(&self, id: TaskId) -> Result<Vec<TaskId>> {
        let mut dead = Vec::new();
        for &blocker in &self.task(id)?.waiting_for {
            dead.extend((!self.task(blocker)?.status.is_open()).then_some(blocker));
        }
        Ok(dead)
    }

    fn drop_dead_blockers(&mut self, id: TaskId) -> Result<()> {
        let dead = self.dead_blockers(id)?;
        // An imported task may be blocked by one that did not come with it.
        let waits_for_nothing = self.task(id)?.waiting_for.is_empty();
        let task = self.expect(id, "resumed", |_| !dead.is_empty() || waits_for_nothing)?;
        task.waiting_for.retain(|blocker| !dead.contains(blocker));
        self.requeue(id)
    }

    fn stop_assignee(&mut self, id: TaskId) -> Result<()> {
        let task = self.task(id)?;
        if let Some(agent) = task.assignee.clone().filter(|_| task.status.is_briefed()) {
            self.events.push(Event::Stopped { task: id, agent });
        }
        Ok(())
    }

    fn expect_running_order(&mut self, id: TaskId, change: &'static str) -> Result<()> {
        let Some(order) = self.task(id)?.order else {
            return Ok(());
        };
        match self.unclosed_order(order, change)?.status {
            OrderStatus::Paused => Err(Error::Illegal {
                id: order.into(),
                status: "paused",
                change,
            }),
            _ => Ok(()),
        }
    }
}
