//! A task's way from ready to done.

use std::cmp::Reverse;

use crate::TaskStatus::{self, *};
use crate::plan::check_text;
use crate::{
    Error, Event, Evidence, Records, Report, Result, Review, Step, Task, TaskId, Transaction,
    Verdict,
};

impl Transaction {
    /// The tasks that wait only for an agent, most urgent first; started work goes before new.
    pub fn ready(&self) -> Vec<&Task> {
        let mut ready: Vec<_> = self
            .open_tasks()
            .filter(|task| task.status == Pending)
            .collect();
        ready.sort_by_key(|task| (Reverse(task.priority), task.attempt == 0, task.id));
        ready
    }

    /// Gives a ready task to an agent that has none in hand, which lets go of any that it was reserved for.
    pub fn assign(&mut self, id: TaskId, agent: &str, model: Option<&str>) -> Result<()> {
        self.expect(id, "assigned", |status| status == Pending)?;
        let held = self.task_held_by(agent).map(|task| (task.id, task.status));
        if let Some((held, status)) = held {
            if status.is_active() {
                return Err(Error::Illegal {
                    id: held.into(),
                    status: status.as_str(),
                    change: "set aside",
                });
            }
            self.release(held)?;
        }
        let task = self.edit_task(id)?;
        task.assignee = Some(agent.to_owned());
        task.model = model.map(str::to_owned);
        task.reserved = true;
        task.attempt += 1;
        self.set_status(id, Preparing)
    }

    /// Notes that a task's place to work is ready, so that its brief goes out.
    pub fn brief(&mut self, id: TaskId, workdir: Option<String>) -> Result<()> {
        self.expect(id, "briefed", |status| status == Preparing)?
            .workdir = workdir;
        self.events.push(Event::Briefed(id));
        self.set_status(id, Assigned)
    }

    /// Notes that the assignee has read its brief.
    pub fn start(&mut self, id: TaskId) -> Result<()> {
        self.expect(id, "started", TaskStatus::is_briefed)?;
        self.set_status(id, InProgress)
    }

    /// Takes the assignee's claim that a task is done. With `attempt`, only that attempt's claim counts.
    pub fn report(&mut self, id: TaskId, attempt: Option<u32>, report: Report) -> Result<()> {
        let task = self.take_report(id, attempt, report)?;
        (task.evidence, task.reviewer, task.unreviewed) = (None, None, false);
        self.withdraw_about(id.into())?;
        self.set_status(id, Checking)
    }

    /// Takes the assignee's word that it can't do a task.
    pub fn report_failure(
        &mut self,
        id: TaskId,
        attempt: Option<u32>,
        report: Report,
    ) -> Result<()> {
        let why = report.text.clone();
        self.take_report(id, attempt, report)?.feedback = Some(why);
        self.end(id, Failed)
    }

    /// Notes that a reported task passed its checks, so that it waits for a reviewer.
    pub fn checked(&mut self, id: TaskId, evidence: Option<Evidence>) -> Result<()> {
        self.expect(id, "checked", |status| status == Checking)?
            .evidence = evidence;
        self.set_status(id, TaskStatus::Review)
    }

    /// Asks `reviewer` for a verdict.
    pub fn request_review(&mut self, id: TaskId, reviewer: &str) -> Result<()> {
        self.in_review(id)?.reviewer = Some(reviewer.to_owned());
        self.events.push(Event::ReviewRequested(id));
        Ok(())
    }

    /// Lets a task go on with no verdict, marked as unreviewed.
    pub fn skip_review(&mut self, id: TaskId) -> Result<()> {
        self.in_review(id)?.unreviewed = true;
        self.set_status(id, Landing)
    }

    /// Takes the actor's verdict. A rejection needs a reason, and acts as [`send_back`](Self::send_back).
    pub fn review(
        &mut self,
        id: TaskId,
        verdict: Verdict,
        text: &str,
        max_rounds: u32,
    ) -> Result<()> {
        if verdict == Verdict::Reject || !text.trim().is_empty() {
            check_text("the reason", text)?;
        }
        let by = self.actor.clone();
        let task = self.in_review(id)?;
        task.reviews.push(Review {
            by,
            verdict,
            text: text.to_owned(),
            model: task.model.clone(),
        });
        match verdict {
            Verdict::Pass => self.set_status(id, Landing),
            Verdict::Reject => self.send_back(id, text, max_rounds),
        }
    }

    /// Returns reported work for another attempt, or fails it if that has happened `max_rounds` times.
    pub fn send_back(&mut self, id: TaskId, why: &str, max_rounds: u32) -> Result<()> {
        let task = self.expect(id, "sent back", TaskStatus::is_reported)?;
        task.feedback = Some(why.to_owned());
        task.rounds += 1;
        if task.rounds >= max_rounds {
            self.end(id, Failed)
        } else if task.reserved {
            task.attempt += 1;
            self.events.push(Event::Returned(id));
            self.set_status(id, Assigned)
        } else {
            self.requeue(id)
        }
    }

    /// Notes that accepted work is in place, and unblocks what waited for it.
    pub fn landed(&mut self, id: TaskId) -> Result<()> {
        self.expect(id, "landed", |status| status == Landing)?
            .reserved = false;
        for dependant in self.dependants(id) {
            let task = self.edit_task(dependant)?;
            task.waiting_for.retain(|blocker| *blocker != id);
            if task.waiting_for.is_empty() && task.status == Blocked {
                self.set_status(dependant, Pending)?;
            }
        }
        self.end(id, Done)
    }

    /// The open tasks that still wait for this one.
    pub fn dependants(&self, id: TaskId) -> Vec<TaskId> {
        self.open_tasks()
            .filter(|task| task.waiting_for.contains(&id))
            .map(|task| task.id)
            .collect()
    }

    fn take_report(
        &mut self,
        id: TaskId,
        attempt: Option<u32>,
        report: Report,
    ) -> Result<&mut Task> {
        check_text("the report", &report.text)?;
        let task = self.expect(id, "reported", TaskStatus::is_briefed)?;
        if let Some(given) = attempt.filter(|given| *given != task.attempt) {
            return Err(Error::StaleAttempt {
                id,
                current: task.attempt,
                given,
            });
        }
        // A reworked report often only answers the review, and its files still belong to the task.
        let name = |path: &String| path.rsplit('/').next().map(str::to_owned);
        let mut attachments = task
            .report
            .take()
            .map(|earlier| earlier.attachments)
            .unwrap_or_default();
        attachments.retain(|kept| report.attachments.iter().all(|new| name(new) != name(kept)));
        attachments.extend(report.attachments);
        task.report = Some(Report {
            attachments,
            ..report
        });
        Ok(task)
    }

    fn in_review(&mut self, id: TaskId) -> Result<&mut Task> {
        self.expect(id, "reviewed", |status| status == TaskStatus::Review)
    }

    /// The task, if its status allows `change`.
    pub(super) fn expect(
        &mut self,
        id: TaskId,
        change: &'static str,
        allowed: impl Fn(TaskStatus) -> bool,
    ) -> Result<&mut Task> {
        let task = self.task(id)?;
        match task.status {
            status if allowed(status) => self.edit_task(id),
            Blocked => Err(Error::Blocked {
                id,
                blockers: task.waiting_for.clone(),
            }),
            status => Err(Error::Illegal {
                id: id.into(),
                status: status.as_str(),
                change,
            }),
        }
    }

    pub(super) fn set_status(&mut self, id: TaskId, status: TaskStatus) -> Result<()> {
        let at = self.now;
        let task = self.edit_task(id)?;
        if task.status != status {
            // A status that began and ended in one commit was never seen by anyone.
            task.history.pop_if(|step| step.at == at);
            task.history.push(Step {
                at,
                status,
                agent: task.assignee.clone(),
            });
            task.status = status;
        }
        Ok(())
    }

    /// Frees the assignee's context and place to work for something else.
    pub(super) fn release(&mut self, id: TaskId) -> Result<()> {
        let task = self.edit_task(id)?;
        if let (true, Some(agent)) = (std::mem::take(&mut task.reserved), task.assignee.clone()) {
            self.events.push(Event::Released { task: id, agent });
        }
        Ok(())
    }

    /// Puts a task back among those that wait for an agent.
    pub(super) fn requeue(&mut self, id: TaskId) -> Result<()> {
        self.release(id)?;
        let task = self.edit_task(id)?;
        task.assignee = task.assignee.take().filter(|_| task.named);
        task.workdir = None;
        let status = if task.waiting_for.is_empty() {
            Pending
        } else {
            Blocked
        };
        self.set_status(id, status)
    }

    pub(super) fn end(&mut self, id: TaskId, status: TaskStatus) -> Result<()> {
        self.release(id)?;
        self.set_status(id, status)?;
        self.withdraw_about(id.into())?;
        self.events.push(Event::TaskEnded(id));
        let task = self.edit_task(id)?;
        task.paused_from = None;
        // After a failure the manager has a decision to make, not an order to close.
        if let Some(order) = task.order.filter(|_| status != Failed)
            && self.order(order)?.status.is_open()
            && self.open_tasks_of(order).is_empty()
        {
            self.events.push(Event::OrderReady(order));
        }
        Ok(())
    }
}
