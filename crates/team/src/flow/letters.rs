//! Who hears of each event. Every letter costs its reader a turn, so few are written.

use std::collections::BTreeMap;

use shogun_ledger::{
    Action, DecisionId, DecisionKind, Event, Id, NewDecision, OrderId, OrderStatus, Records,
    TaskId, TaskStatus,
};

use super::brief::how_to_report;
use super::quoting::{Page, quote};
use crate::{Change, PERSON, Result, SUPERVISOR};

/// The types of the mail that Shogun writes.
pub mod kind {
    /// An order to plan.
    pub const ORDER: &str = "order";
    /// An order to close.
    pub const ORDER_READY: &str = "order_ready";
    /// The outcome of an order.
    pub const RESULT: &str = "result";
    /// A task's brief. It alone asks for a fresh context.
    pub const TASK_ASSIGNED: &str = "task_assigned";
    /// A task that comes back, or goes on after a pause.
    pub const TASK_REWORK: &str = "task_rework";
    /// A task of no order is done.
    pub const TASK_DONE: &str = "task_done";
    /// A task has failed, or tasks wait for one that will never be done.
    pub const TASK_FAILED: &str = "task_failed";
    /// Work to judge.
    pub const REVIEW_REQUEST: &str = "review_request";
    /// Stop what you are doing.
    pub const STOP: &str = "stop";
    /// A change to what was asked.
    pub const AMENDMENT: &str = "amendment";
    /// A question or a plan that waits for the reader.
    pub const QUESTION: &str = "question";
    /// A message from the person's phone.
    pub const PHONE: &str = "ntfy_received";
    /// The digest or a reminder, for a person with no phone.
    pub const TODO: &str = "todo";
    /// The answer to a question.
    pub const ANSWER: &str = "answer";
    /// The supervisor's word to an agent that has gone quiet.
    pub const REMINDER: &str = "reminder";
    /// The last answer of an agent that never reported.
    pub const UNCONFIRMED_REPORT: &str = "unconfirmed_report";
    /// Asks the supervisor to reset the recipient's context.
    pub const CLEAR_COMMAND: &str = "clear_command";
    /// Asks the supervisor to put the recipient on the model that the text names.
    pub const MODEL_SWITCH: &str = "model_switch";
    /// Asks the supervisor to launch the recipient's CLI again.
    pub const CLI_RESTART: &str = "cli_restart";

    /// Whether mail of this type is carried out by the supervisor, and not read by its recipient.
    pub fn is_command(kind: &str) -> bool {
        matches!(kind, CLEAR_COMMAND | MODEL_SWITCH | CLI_RESTART)
    }

    /// Whether mail of this type sets its reader to work on a task.
    pub fn is_brief(kind: &str) -> bool {
        matches!(kind, TASK_ASSIGNED | TASK_REWORK)
    }

    /// Whether a message is to be read in a fresh context. A repeat goes back to the one it had.
    pub fn wants_fresh_context(message: &shogun_mailbox::Message) -> bool {
        message.kind == TASK_ASSIGNED && !message.repeat
    }
}

impl Change<'_> {
    pub(super) fn write_letters(&mut self) -> Result<()> {
        let mut events = self.take_events();
        while !events.is_empty() {
            events
                .into_iter()
                .try_for_each(|event| self.announce(event))?;
            events = self.take_events();
        }
        Ok(())
    }

    fn announce(&mut self, event: Event) -> Result<()> {
        let team = self.team;
        match event {
            Event::Ordered(id) | Event::OrderReady(id) => {
                let order = self.order(id)?;
                if order.status.is_open() && self.open_tasks_of(id).is_empty() {
                    let kind = if order.tasks.is_empty() {
                        kind::ORDER
                    } else {
                        kind::ORDER_READY
                    };
                    let (manager, brief) = (
                        self.manager(&order.manager),
                        team.order_brief(&**self, &order)?,
                    );
                    self.mail(&manager, kind, brief);
                }
            }
            Event::OrderEnded(id) => self.announce_result(id)?,
            Event::Briefed(id) => {
                let task = self.task(id)?;
                let brief = team.task_brief(&**self, &task)?;
                if let Some(assignee) = task.assignee.clone() {
                    let from = if task.manager == assignee {
                        SUPERVISOR.into()
                    } else {
                        task.manager.clone()
                    };
                    self.post(&assignee, &from, kind::TASK_ASSIGNED, brief);
                }
            }
            Event::Returned(id) => {
                self.reroute(id)?;
                let task = self.task(id)?;
                let mut page = Page::new(id, format!("# Task {id} comes back: {}", task.name));
                page.section("What to fix", task.feedback.as_deref())
                    .list("Added since", &task.amendments);
                self.mail_assignee(id, kind::TASK_REWORK, page.close(how_to_report(id)))?;
            }
            Event::Resumed(id) => {
                let brief = team.task_brief(&**self, &*self.task(id)?)?;
                self.mail_assignee(
                    id,
                    kind::TASK_REWORK,
                    format!("The pause is over; go on where you were.\n\n{brief}"),
                )?;
            }
            Event::Stopped { task, agent } if team.roster().find(&agent).is_some() => {
                let why = match self.task(task)?.status {
                    status @ (TaskStatus::Paused | TaskStatus::Cancelled | TaskStatus::Failed) => {
                        status.as_str()
                    }
                    _ => "taken back",
                };
                let text = format!(
                    "Task {task} is {why}. Stop working on it, leave its files as they are, and end your turn."
                );
                self.mail(&agent, kind::STOP, text);
            }
            Event::Stopped { .. } => {}
            Event::Released { task, agent } => {
                if self.pipeline_of(task)?.worktrees {
                    self.intend(&agent, Action::SaveWork { task });
                }
            }
            Event::ReviewRequested(id) => {
                let task = self.task(id)?;
                if let Some(reviewer) = task.reviewer.clone() {
                    let brief = team.review_brief(&**self, &task)?;
                    self.mail(&reviewer, kind::REVIEW_REQUEST, brief);
                }
            }
            Event::TaskEnded(id) => self.announce_end(id)?,
            Event::Amended(id) => self.announce_amendment(id)?,
            Event::Raised(id) => self.announce_question(id)?,
        }
        Ok(())
    }

    fn announce_result(&mut self, id: OrderId) -> Result<()> {
        let order = self.order(id)?.into_owned();
        self.mail(crate::phone::ENDED_ORDERS, kind::RESULT, id.to_string());
        let manager = self.manager(&order.manager);
        if order.status == OrderStatus::Cancelled
            && order.tasks.is_empty()
            && manager != self.actor()
        {
            self.mail(
                &manager,
                kind::STOP,
                format!("Order {id} is cancelled. Do not plan it."),
            );
        }
        let reader = self
            .team
            .roster()
            .commander()
            .map_or(PERSON, |commander| commander.id.as_str());
        if reader != self.actor() {
            self.mail(reader, kind::RESULT, self.team.result_letter(&order));
        }
        Ok(())
    }

    fn announce_end(&mut self, id: TaskId) -> Result<()> {
        let task = self.task(id)?.into_owned();
        let manager = self.manager(&task.manager);
        let title = format!("Task {id} ({}) is {}", task.name, task.status);
        if task.status == TaskStatus::Done {
            if !self.finish_skill(id)? && task.order.is_none() && manager != self.actor() {
                let mut page = Page::new(
                    id,
                    format!(
                        "# {title}{}",
                        if task.unreviewed { ", unreviewed" } else { "" }
                    ),
                );
                page.reports(
                    self.team,
                    &[(id.into(), "Report".into(), task.report.as_ref())],
                );
                self.mail(
                    &manager,
                    kind::TASK_DONE,
                    page.close("It belongs to no order, so there is nothing to close."),
                );
            }
            return Ok(());
        }

        let mut stranded = BTreeMap::<_, Vec<_>>::new();
        for dependant in self.dependants(id) {
            let dependant = self.task(dependant)?;
            stranded
                .entry(self.manager(&dependant.manager))
                .or_default()
                .push(format!("{} {}", dependant.id, dependant.name));
        }
        let why = task
            .feedback
            .as_deref()
            .filter(|_| task.status == TaskStatus::Failed);
        if let Some(why) = why {
            stranded.entry(manager).or_default();
            self.raise(NewDecision {
                kind: DecisionKind::Failure,
                from: task.assignee.clone().unwrap_or_else(|| SUPERVISOR.into()),
                text: format!("{title}: {}", quote(why, id)),
                options: vec!["retry".into(), "cancel".into()],
                about: Some(id.into()),
                ..NewDecision::default()
            })?;
        }
        for (reader, waiting) in stranded {
            let mut page = Page::new(id, format!("# {title}"));
            page.section("Why", why).list(
                "These wait for it, and will not start by themselves",
                &waiting,
            );
            let next_step = format!(
                "Decide: `shogun retry {id} 'what to do differently'`, or plan another way and \
                 `shogun cancel` what is not needed. `shogun resume ID` starts a waiting task without it.{}",
                task.order.map(|order| format!(" To end the order: `shogun done {order} 'result'` or `shogun fail {order} 'why'`.")).unwrap_or_default()
            );
            self.mail(&reader, kind::TASK_FAILED, page.close(next_step));
        }
        Ok(())
    }

    fn announce_amendment(&mut self, id: Id) -> Result<()> {
        let (text, manager) = match id {
            Id::Order(id) => {
                let order = self.order(id)?;
                (
                    order.amendments.last().cloned(),
                    Some(self.manager(&order.manager)),
                )
            }
            Id::Task(id) => (self.task(id)?.amendments.last().cloned(), None),
        };
        let text = format!(
            "# {id} is amended\n\n{}",
            quote(&text.unwrap_or_default(), id)
        );
        // A brief that this same change writes has the amendment in it already.
        let concerned = self
            .open_tasks()
            .filter(|task| task.updated() != self.now());
        let at_work = concerned
            .filter(|task| Id::from(task.id) == id || task.order.map(Id::from) == Some(id));
        let mut readers: Vec<_> = at_work
            .filter_map(|task| match &task.reviewer {
                Some(reviewer) if task.awaits(reviewer) => Some(reviewer.clone()),
                _ => task.assignee.clone().filter(|_| task.status.is_briefed()),
            })
            .collect();
        readers.sort();
        readers.dedup();
        for reader in readers {
            self.mail(
                &reader,
                kind::AMENDMENT,
                format!("{text}\n\nTake it into account, and go on."),
            );
        }
        if let Some(manager) = manager.filter(|manager| manager != self.actor()) {
            let next_step =
                "Its workers have been told. Add or cancel tasks only if the plan no longer fits.";
            self.mail(&manager, kind::AMENDMENT, format!("{text}\n\n{next_step}"));
        }
        Ok(())
    }

    fn announce_question(&mut self, id: DecisionId) -> Result<()> {
        let asked = self.decision(id)?.into_owned().asked;
        let about = asked
            .about
            .map(|about| format!(", about {about}"))
            .unwrap_or_default();
        let text = &asked.text[..asked.text.floor_char_boundary(900_000)];
        let commander = self
            .team
            .roster()
            .commander()
            .map(|commander| commander.id.to_string());
        let (reader, next_step) = match (asked.to, asked.kind) {
            (Some(reader), DecisionKind::Plan) => (
                reader,
                format!(
                    "Approve it with `shogun answer {id} yes`, or `shogun answer {id} 'what to change'`."
                ),
            ),
            (Some(reader), DecisionKind::Shutdown) => (
                reader,
                format!("`shogun answer {id} yes`, or `shogun answer {id} 'why you should stay'`."),
            ),
            (Some(reader), _) => (
                reader,
                format!(
                    "`shogun answer {id} 'your answer'`, or `shogun pass {id}` if only the person can tell."
                ),
            ),
            (None, DecisionKind::Question) => {
                match commander.filter(|commander| *commander != asked.from) {
                    Some(reader) => (
                        reader,
                        format!(
                            "Put it to the person, and pass on their words: `shogun answer {id} '…'`."
                        ),
                    ),
                    None => return Ok(()),
                }
            }
            (None, _) => return Ok(()),
        };
        self.mail(
            &reader,
            kind::QUESTION,
            format!(
                "# Question {id} from {}{about}\n\n{text}\n\n{next_step}",
                asked.from
            ),
        );
        Ok(())
    }

    fn mail_assignee(&mut self, id: TaskId, kind: &str, content: String) -> Result<()> {
        if let Some(assignee) = self.task(id)?.assignee.clone() {
            self.mail(&assignee, kind, content);
        }
        Ok(())
    }

    /// A record's manager, or the top one if that agent has left the team.
    fn manager(&self, name: &str) -> String {
        let roster = self.team.roster();
        roster
            .find(name)
            .unwrap_or_else(|| roster.top_planner())
            .id
            .to_string()
    }
}
