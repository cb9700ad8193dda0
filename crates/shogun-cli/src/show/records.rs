//! One order or task, in a line or in full.

use shogun_team::ledger::{Merge, Order, Report, Task, Verdict};
use shogun_team::roster::Words;
use shogun_team::text::one_line;
use shogun_team::verbs::orders::{Outcome, ResultArgs};
use shogun_team::verbs::views::{Subject, TasksArgs};
use shogun_team::{Caller, Result, Team};

pub fn task_line(words: &Words, task: &Task) -> String {
    let assignee = task
        .assignee
        .as_ref()
        .map(|assignee| format!(" ({assignee})"))
        .unwrap_or_default();
    let status = words.status(task.status.as_str());
    format!(
        "{} {}: {status}{assignee}{}",
        task.id,
        one_line(&task.name, 60),
        waiting_for(task)
    )
}

pub fn waiting_for(task: &Task) -> String {
    let blockers: Vec<_> = task.waiting_for.iter().map(ToString::to_string).collect();
    if blockers.is_empty() {
        String::new()
    } else {
        format!(" ← {}", one_line(&blockers.join(", "), 60))
    }
}

fn order_line(words: &Words, order: &Order) -> String {
    let merge = match &order.merge {
        None => String::new(),
        Some(Merge::Queued | Merge::Accepted) => ", closed and being merged".into(),
        Some(Merge::Undone { commit }) => format!(", undone by {commit:.10}"),
        Some(Merge::Merged { commit }) => format!(", merged as {commit:.10}"),
        Some(Merge::Waiting { why }) => {
            format!(", not merged: {why} (`shogun accept {}`)", order.id)
        }
    };
    format!(
        "{} {}: {}{merge}",
        order.id,
        one_line(&order.text, 60),
        words.status(order.status.as_str())
    )
}

pub fn subject_line(words: &Words, subject: &Subject) -> String {
    match subject {
        Subject::Order(order) => order_line(words, order),
        Subject::Task(task) => task_line(words, task),
    }
}

/// What came of something that was waited for.
pub fn ending(team: &Team, subject: &Subject) -> Result<String> {
    let words = team.words()?;
    Ok(match subject {
        Subject::Order(order) => outcome(
            words,
            &team.call(&Caller::Person, ResultArgs { order: order.id })?,
        ),
        Subject::Task(task) => {
            let mut page = Page(vec![task_line(words, task)]);
            page.text(task.report.as_ref().map(|report| report.text.as_str()));
            page.0.join("\n\n")
        }
    })
}

pub fn outcome(words: &Words, outcome: &Outcome) -> String {
    let mut page = Page(vec![order_line(words, &outcome.order)]);
    page.text(
        outcome
            .order
            .result
            .as_ref()
            .map(|result| result.text.as_str()),
    );
    for task in &outcome.reports {
        let report = task
            .report
            .as_ref()
            .map_or("", |report| report.text.trim_end());
        page.0
            .push(format!("── {} ──\n{report}", task_line(words, task)));
    }
    for attachment in &outcome.attachments {
        let text = attachment.text.as_deref().unwrap_or_default();
        page.0.push(format!(
            "── {} ({} bytes) ──\n{text}",
            attachment.path.display(),
            attachment.bytes
        ));
    }
    page.0.join("\n\n")
}

pub fn in_full(team: &Team, subject: &Subject) -> Result<String> {
    let words = team.words()?;
    let mut page = Page(vec![subject_line(words, subject)]);
    match subject {
        Subject::Order(order) => {
            let tasks = team.call(
                &Caller::Person,
                TasksArgs {
                    all: true,
                    order: Some(order.id),
                },
            )?;
            let tasks = tasks.iter().map(|task| task_line(words, task));
            page.text(Some(&order.text));
            page.list("Amendments", &order.amendments);
            page.list("Tasks", tasks);
            page.reports(team, "Result", &order.result);
        }
        Subject::Task(task) => {
            page.text(Some(&task.description));
            let facts = [
                task.order.map(|order| format!("order {order}")),
                Some(format!(
                    "L{}, {} priority, attempt {}",
                    task.bloom,
                    task.priority.as_str(),
                    task.attempt
                )),
                task.workdir.as_ref().map(|workdir| format!("in {workdir}")),
                task.unreviewed.then(|| "unreviewed".to_owned()),
            ];
            page.0
                .push(facts.into_iter().flatten().collect::<Vec<_>>().join(", "));
            page.list("Why it matters", &task.intent);
            page.list("What done looks like", &task.end_state);
            page.list("Acceptance criteria", &task.acceptance);
            page.list("Constraints", &task.constraints);
            page.list("Files", &task.files);
            page.list("Amendments", &task.amendments);
            page.reports(team, "Report", &task.report);
            page.reports(team, "Late report", &task.late_reports);
            page.list(
                "What Shogun found",
                task.evidence.iter().map(|found| &found.summary),
            );
            let reviews = task.reviews.iter().map(|review| {
                format!(
                    "{} {}: {}",
                    review.by,
                    if review.verdict == Verdict::Pass {
                        "passed it"
                    } else {
                        "rejected it"
                    },
                    review.text
                )
            });
            page.list("Reviews", reviews);
            page.list("Why it came back", &task.feedback);
            let zone = jiff::tz::TimeZone::system();
            let steps = task.history.iter().map(|step| {
                let (at, agent) = (
                    step.at.to_zoned_datetime(zone.clone()),
                    step.agent.as_deref().unwrap_or_default(),
                );
                format!(
                    "{} {} {agent}",
                    at.strftime("%F %T"),
                    words.status(step.status.as_str())
                )
            });
            page.list("History", steps);
        }
    }
    Ok(page.0.join("\n\n"))
}

/// Paragraphs; those with nothing to say are left out.
struct Page(Vec<String>);

impl Page {
    fn text(&mut self, text: Option<&str>) {
        self.0.extend(text.map(|text| text.trim_end().to_owned()));
    }

    fn list(&mut self, heading: &str, items: impl IntoIterator<Item = impl AsRef<str>>) {
        let lines: String = items
            .into_iter()
            .map(|item| format!("\n- {}", item.as_ref().trim_end()))
            .collect();
        self.0
            .extend((!lines.is_empty()).then(|| format!("{heading}:{lines}")));
    }

    fn reports<'a>(
        &mut self,
        team: &Team,
        heading: &str,
        reports: impl IntoIterator<Item = &'a Report>,
    ) {
        for report in reports {
            let confidence = report
                .confidence
                .map(|level| format!(", confidence {level}"))
                .unwrap_or_default();
            self.0.push(format!(
                "{heading} by {}{confidence}:\n{}",
                report.by,
                report.text.trim_end()
            ));
            self.list(
                "Attached",
                report
                    .attachments
                    .iter()
                    .map(|kept| team.home().join(kept).display().to_string()),
            );
        }
    }
}
