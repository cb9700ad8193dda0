//! Reporting work, and judging it.

use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_ledger::{
    Action, DecisionKind, Id, OrderId, Records, Report, Task, TaskId, TaskStatus, Verdict,
};
use shogun_roster::Capability;

use super::tasks::PLANNERS;
use super::views::Subject;
use crate::{Access, Call, Change, Error, ErrorKind, Result, Run};

/// Report your task done, or as its manager close an order. Leave your files as they are.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DoneArgs {
    /// The task or the order
    pub id: Id,
    /// What you did and how you checked it, or - to read that from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// A file in your workdir to keep with the report; may be repeated
    #[arg(long, value_name = "FILE")]
    #[serde(default)]
    pub attach: Vec<PathBuf>,
    /// How sure you are, from 0 to 1
    #[arg(long, value_name = "N")]
    pub confidence: Option<f64>,
    /// What would have saved you time, for the briefs of later tasks; may be repeated
    #[arg(long, value_name = "TEXT")]
    #[serde(default)]
    pub lesson: Vec<String>,
    /// A procedure worth reusing, as `name: what it does`, for the person to approve
    #[arg(long, value_name = "TEXT")]
    pub skill: Option<String>,
}

impl DoneArgs {
    /// A report of text alone.
    pub fn new(id: impl Into<Id>, text: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            text: text.into(),
            attach: Vec::new(),
            confidence: None,
            lesson: Vec::new(),
            skill: None,
        }
    }
}

impl Run for DoneArgs {
    type Output = Subject;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Subject> {
        if self
            .confidence
            .is_some_and(|confidence| !(0.0..=1.0).contains(&confidence))
        {
            return Err(Error::new(
                ErrorKind::Usage,
                "--confidence takes a number from 0 to 1",
            ));
        }
        let report = Report {
            confidence: self.confidence,
            ..Report::new(call.name(), self.text)
        };
        let (mut change, report) = accept(call, self.id, report, &self.attach)?;
        match self.id {
            Id::Order(id) => change.close_order(id, report)?,
            Id::Task(id) => {
                let waits = |asked: &shogun_ledger::NewDecision| {
                    asked.kind == DecisionKind::Plan && asked.about == Some(self.id)
                };
                if let Some(plan) = change
                    .open_decisions()
                    .find(|decision| waits(&decision.asked))
                {
                    return Err(Error::refused(format!(
                        "your plan `{}` has not been approved yet",
                        plan.id
                    ))
                    .with_hint("end your turn; the answer comes by mail"));
                }
                change.report(id, call.attempt, report)?;
            }
        }
        if let Some(proposal) = &self.skill {
            change.propose_skill(proposal, self.id)?;
        }
        // Before the commit, so that the briefs which it writes have them. A retry adds none twice.
        for lesson in self
            .lesson
            .iter()
            .filter(|lesson| !lesson.trim().is_empty())
        {
            call.team
                .memory()?
                .remember(shogun_memory::Kind::Lesson, lesson)?;
        }
        change.finish(|ledger| Subject::find(ledger, self.id))
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

/// Report that your task can't be done, or as its manager give up on an order.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FailArgs {
    /// The task or the order
    pub id: Id,
    /// Why, or - to read that from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// A file in your workdir to keep with the report; may be repeated
    #[arg(long, value_name = "FILE")]
    #[serde(default)]
    pub attach: Vec<PathBuf>,
}

impl Run for FailArgs {
    type Output = Subject;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Subject> {
        let (mut change, report) = accept(
            call,
            self.id,
            Report::new(call.name(), self.text),
            &self.attach,
        )?;
        match self.id {
            Id::Order(id) => change.fail_order(id, report)?,
            Id::Task(id) => change.report_failure(id, call.attempt, report)?,
        }
        change.finish(|ledger| Subject::find(ledger, self.id))
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

/// Checks that the caller is the one to report, and keeps its attachments.
/// A report that comes too late is stored beside the task, and refused.
fn accept<'a>(
    call: &Call<'a>,
    id: Id,
    mut report: Report,
    attach: &[PathBuf],
) -> Result<(Change<'a>, Report)> {
    let mut change = call.begin()?;
    let task = match id {
        Id::Task(id) => change.task(id)?.into_owned(),
        Id::Order(order) => {
            require_manager(call, &change, order)?;
            let folder = call
                .team
                .folder_of(change.order(order)?.project.as_deref())?;
            report.attachments = call.keep_attachments(id, &folder, attach)?;
            return Ok((change, report));
        }
    };
    let name = call.name();
    let is_assignee = call.agent.is_none() || task.assignee.as_deref() == Some(name);
    if !is_assignee && !task.was_given_to(name) {
        let owner = task
            .assignee
            .as_ref()
            .map_or("nobody's yet".into(), |assignee| format!("`{assignee}`'s"));
        return Err(Error::refused(format!(
            "task `{id}` is {owner}, and only its assignee reports it"
        ))
        .with_hint(format!(
            "`shogun brief` gives your own task; about this one, write to `{}`",
            task.manager
        )));
    }
    let pipeline = call.team.pipeline(&*change, &task)?;
    // Agents can write the ledger, so its word on the workdir counts only for their own worktree.
    let worktrees = call.team.home().join("worktrees").canonicalize();
    let is_own = |workdir: &PathBuf| {
        let within = worktrees
            .as_ref()
            .ok()
            .and_then(|worktrees| workdir.strip_prefix(worktrees).ok());
        within
            .and_then(|within| {
                within
                    .iter()
                    .find(|part| !part.to_string_lossy().starts_with('@'))
            })
            .is_some_and(|owner| owner == name)
    };
    let workdir = task
        .workdir
        .as_ref()
        .and_then(|workdir| std::fs::canonicalize(workdir).ok());
    let workdir = workdir.filter(is_own).unwrap_or(pipeline.project);
    let attachments = call.keep_attachments(id, &workdir, attach);
    if !is_late(&task, name, call.attempt) {
        return Ok((
            change,
            Report {
                attachments: attachments?,
                ..report
            },
        ));
    }
    report.attachments = attachments.unwrap_or_default();
    let late_reports = &mut change.edit_task(task.id)?.late_reports;
    if !late_reports.contains(&report) {
        late_reports.push(report);
    }
    if pipeline.worktrees {
        change.intend(name, Action::SaveWork { task: task.id });
    }
    change.unkeyed().commit()?;
    let why = if task.status.is_open() && task.status != TaskStatus::Paused {
        "no longer yours"
    } else {
        task.status.as_str()
    };
    Err(Error::refused(format!(
        "task `{id}` is {why}, so your report does not count"
    ))
    .with_hint("your work and your report are kept; end your turn"))
}

/// Whether the task was taken from `agent` while it worked, as against reported twice.
fn is_late(task: &Task, agent: &str, attempt: Option<u32>) -> bool {
    let in_hand = task.assignee.as_deref() == Some(agent);
    let reported = task
        .report
        .as_ref()
        .is_some_and(|report| report.by == agent);
    task.was_given_to(agent)
        && match task.status {
            _ if !in_hand => true,
            TaskStatus::Assigned | TaskStatus::InProgress => {
                attempt.is_some_and(|attempt| attempt != task.attempt)
            }
            TaskStatus::Cancelled | TaskStatus::Paused | TaskStatus::Pending => true,
            TaskStatus::Failed => !reported,
            _ => false,
        }
}

fn require_manager(call: &Call<'_>, change: &Change<'_>, id: OrderId) -> Result<()> {
    call.require(PLANNERS)?;
    let roster = call.team.roster();
    match (call.agent, roster.find(&change.order(id)?.manager)) {
        (Some(caller), Some(manager)) if caller != manager && !roster.is_under(manager, caller) => {
            Err(
                Error::refused(format!("order `{id}` is for `{}` to close", manager.id))
                    .with_hint("end your turn"),
            )
        }
        _ => Ok(()),
    }
}

/// Give your verdict on a reported task. A rejected one goes back with your reason.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReviewArgs {
    /// The task
    pub id: TaskId,
    /// pass or reject
    pub verdict: Verdict,
    /// What you verified, or what to fix; - reads it from standard input
    #[arg(
        allow_hyphen_values = true,
        default_value = "",
        hide_default_value = true
    )]
    #[serde(default)]
    pub text: String,
}

impl Run for ReviewArgs {
    type Output = Task;
    const ACCESS: Access = Access::Any(&[Capability::Review]);

    fn run(self, call: &Call<'_>) -> Result<Task> {
        let mut change = call.begin()?;
        if change.task(self.id)?.assignee.as_deref() == Some(call.name()) {
            return Err(Error::refused(format!(
                "task `{}` is your own work, which you may not review",
                self.id
            ))
            .with_hint("another reviewer, or the manager, sees to it"));
        }
        let text = match self.verdict {
            Verdict::Reject if self.text.trim().is_empty() => "Rejected, with no reason given.",
            _ => &self.text,
        };
        change.review(self.id, self.verdict, text, call.team.settings().max_rounds)?;
        change.finish(|ledger| Ok(ledger.task(self.id)?.into_owned()))
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}
