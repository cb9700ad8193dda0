//! The long letters: all that an agent needs to plan, work, review or close on a fresh context.

use shogun_ledger::{Id, Merge, Order, OrderStatus, Priority, Records, Task, TaskId, TaskStatus};

use super::quoting::{Page, quote};
use crate::{Result, Team};

/// Below this, a report's confidence is pointed out to whoever reads it.
const LOW_CONFIDENCE: f64 = 0.6;

impl Team {
    /// What a task's assignee is told.
    ///
    /// # Errors
    /// The task's order or blockers can't be read.
    pub fn task_brief(&self, ledger: &impl Records, task: &Task) -> Result<String> {
        let id = task.id;
        let mut page = Page::new(id, format!("# Task {id}: {}", task.name));
        demands(self, &mut page, ledger, task)?;
        page.list("Files that are yours to change", &task.files);
        let subject = format!(
            "{}\n{}\n{}",
            task.name,
            task.files.join(" "),
            task.description
        );
        page.list("Notes from earlier work", &self.lessons_for(&subject));
        self.add_reports(
            &mut page,
            ledger,
            &task.blocked_by,
            "Finished before this: ",
        )?;
        if let Some(report) = &task.report {
            page.reports(
                self,
                &[(
                    id.into(),
                    format!("The earlier attempt, by {}", report.by),
                    Some(report),
                )],
            );
        }
        page.section("Why it came back", task.feedback.as_deref());
        if let Some(workdir) = &task.workdir {
            page.paragraph(format!("Work in {workdir}"));
            if let Some(note) = &task.workdir_note {
                page.paragraph(note);
            }
        }
        Ok(page.close(how_to_report(id)))
    }

    /// What a task's reviewer is told.
    ///
    /// # Errors
    /// The task's order can't be read.
    pub fn review_brief(&self, ledger: &impl Records, task: &Task) -> Result<String> {
        let id = task.id;
        let mut page = Page::new(id, format!("# Review {id}: {}", task.name));
        demands(self, &mut page, ledger, task)?;
        page.section("Why it came back last time", task.feedback.as_deref());
        page.reports(
            self,
            &[(
                id.into(),
                format!("Report{}", remarks(task)),
                task.report.as_ref(),
            )],
        );
        page.section(
            "What Shogun found",
            task.evidence.as_ref().map(|found| found.summary.as_str()),
        );
        let machine = |name: &Option<String>| self.machine_of(self.roster().find(name.as_ref()?)?);
        let on_the_hub = machine(&task.assignee)
            .or(machine(&task.reviewer))
            .is_none();
        if let Some(workdir) = task.workdir.as_ref().filter(|_| on_the_hub) {
            page.paragraph(format!("The work is in {workdir}"));
        }
        Ok(page.close(format!(
            "Give your verdict: `shogun review {id} pass 'what you verified'` or `shogun review {id} reject 'what to fix'`."
        )))
    }

    /// What an order's manager is told: to plan it, or, once it has tasks, to close it.
    ///
    /// # Errors
    /// The order's tasks can't be read.
    pub fn order_brief(&self, ledger: &impl Records, order: &Order) -> Result<String> {
        let id = order.id;
        let mut page = order_page(
            order,
            if order.tasks.is_empty() {
                "is yours to plan"
            } else {
                "has no open task left"
            },
        );
        if order.priority != Priority::default() {
            page.paragraph(format!("Priority: {}", order.priority.as_str()));
        }
        page.section(
            "The project",
            order
                .project
                .as_ref()
                .map(|id| self.project_brief(id))
                .as_deref(),
        );
        if order.tasks.is_empty() {
            page.list("Notes from earlier work", &self.lessons_for(&order.text));
            return Ok(page.close(format!("Plan it in one call: `shogun plan {id} 'PLAN'`.")));
        }
        self.add_reports(&mut page, ledger, &order.tasks, "")?;
        Ok(page.close(format!(
            "If the order is met, close it: `shogun done {id} 'the result, for the person'`. If not, plan what is missing."
        )))
    }

    /// What the commander is told of an order that has ended.
    pub(super) fn result_letter(&self, order: &Order) -> String {
        let id = order.id;
        let mut page = order_page(order, &format!("is {}", order.status.as_str()));
        if let Some(result) = &order.result {
            let title = if order.status == OrderStatus::Done {
                "Result"
            } else {
                "Reason"
            };
            page.reports(self, &[(id.into(), title.to_owned(), Some(result))]);
        }
        match &order.merge {
            Some(Merge::Merged { commit }) => page.paragraph(format!("It is merged, as {commit}.")),
            Some(Merge::Waiting { why }) => page.paragraph(format!(
                "It is not merged: {why}\nThe person can merge it with `shogun accept {id}`."
            )),
            _ => &mut page,
        };
        page.close(format!(
            "Tell the person. `shogun result {id}` prints it all."
        ))
    }

    fn add_reports(
        &self,
        page: &mut Page,
        ledger: &impl Records,
        ids: &[TaskId],
        prefix: &str,
    ) -> Result<()> {
        let tasks = ids
            .iter()
            .map(|&id| ledger.task(id))
            .collect::<Result<Vec<_>, _>>()?;
        let title = |task: &Task| {
            format!(
                "{prefix}{} {} is {}{}",
                task.id,
                task.name,
                task.status,
                remarks(task)
            )
        };
        let reports: Vec<_> = tasks
            .iter()
            .map(|task| (Id::from(task.id), title(task), task.report.as_ref()))
            .collect();
        page.reports(self, &reports);
        Ok(())
    }
}

pub(super) fn how_to_report(id: TaskId) -> String {
    format!(
        "When it is finished: `shogun done {id} 'what you did and how you checked it'`. \
         If it can't be done: `shogun fail {id} 'why'`."
    )
}

fn order_page(order: &Order, news: &str) -> Page {
    let mut page = Page::new(order.id, format!("# Order {} {news}", order.id));
    page.quote(&order.text)
        .list("Amended since", &order.amendments);
    page
}

/// What a task asks for, which its worker and its reviewer must both know.
fn demands(team: &Team, page: &mut Page, ledger: &impl Records, task: &Task) -> Result<()> {
    page.quote(&task.description)
        .section("Why it matters", task.intent.as_deref())
        .section("What done looks like", task.end_state.as_deref())
        .list("Acceptance criteria", &task.acceptance)
        .list("Constraints", &task.constraints)
        .list("Added since", &task.amendments);
    if let Some(id) = task.order {
        let order = ledger.order(id)?;
        page.paragraph(format!(
            "## It is one part of order {id}\n{}",
            quote(&order.text, id)
        ));
        page.list("The order was amended", &order.amendments);
        page.section(
            "The project",
            order
                .project
                .as_ref()
                .map(|id| team.project_brief(id))
                .as_deref(),
        );
    }
    Ok(())
}

/// Who reported, and what should make the reader careful.
fn remarks(task: &Task) -> String {
    let Some(report) = &task.report else {
        return String::new();
    };
    let mut remarks = vec![format!("by {}", report.by)];
    if task.unreviewed && task.status == TaskStatus::Done {
        remarks.push("unreviewed".into());
    }
    if let Some(confidence) = report
        .confidence
        .filter(|confidence| *confidence < LOW_CONFIDENCE)
    {
        remarks.push(format!("LOW CONFIDENCE {confidence}: look closely"));
    }
    format!(" ({})", remarks.join(", "))
}
