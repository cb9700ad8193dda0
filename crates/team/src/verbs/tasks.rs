//! Adding tasks.

use std::path::Path;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_ledger::{
    DecisionKind, NewDecision, NewTask, OrderId, Plan, Priority, Records, Task, TaskId,
};
use shogun_roster::Capability;

use crate::text::one_line;
use crate::{Access, Call, Change, Error, Result, Run, Team};

pub(super) const PLANNERS: Access = Access::Any(&[Capability::Plan]);

/// Add tasks to an order in one call. They are assigned as agents come free.
///
/// A plan is YAML or JSON: `tasks: [{name: api, description: Add /login, bloom: 3, acceptance:
/// [A bad password gives 401], files: [src/api.rs]}, {name: form, description: Call it, blocked_by: [api]}]`
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlanArgs {
    /// The order
    pub order: OrderId,
    /// The plan; read from standard input if left out
    #[arg(
        allow_hyphen_values = true,
        default_value = "-",
        hide_default_value = true
    )]
    pub text: String,
}

impl Run for PlanArgs {
    type Output = Vec<Task>;
    const ACCESS: Access = PLANNERS;

    fn run(self, call: &Call<'_>) -> Result<Vec<Task>> {
        let plan = Plan::parse(&self.text, Path::new("the plan"))?;
        let (change, ids) = add(call, Some(self.order), plan.tasks)?;
        change.finish(|ledger| {
            ids.iter()
                .map(|&id| Ok(ledger.task(id)?.into_owned()))
                .collect()
        })
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

/// Add one task, to an order or standing alone.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TaskArgs {
    /// What to do, or - to read it from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// The order that it belongs to
    #[arg(long, value_name = "ID")]
    pub order: Option<OrderId>,
    /// The only agent that may take it
    #[arg(long, value_name = "AGENT")]
    pub to: Option<String>,
    /// A task that must be done first; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    #[serde(default)]
    pub after: Vec<String>,
    /// Its Bloom level, from 1 (recall) to 6 (create)
    #[arg(long, value_name = "N")]
    pub bloom: Option<shogun_bloom_router::Bloom>,
    /// A short label
    #[arg(long)]
    pub name: Option<String>,
    /// low, medium, high or urgent
    #[arg(long)]
    pub priority: Option<Priority>,
    /// What must be true when it is done; may be repeated
    #[arg(long, value_name = "TEXT")]
    #[serde(default)]
    pub acceptance: Vec<String>,
    /// A file or folder that it will change; may be repeated
    #[arg(long = "file", value_name = "PATH")]
    #[serde(default)]
    pub files: Vec<String>,
}

impl Run for TaskArgs {
    type Output = Task;
    const ACCESS: Access = PLANNERS;

    fn run(self, call: &Call<'_>) -> Result<Task> {
        let task = NewTask {
            name: self.name,
            bloom: self.bloom.map(u8::from),
            blocked_by: self.after,
            assignee: self.to,
            priority: self.priority,
            acceptance: self.acceptance,
            files: self.files,
            ..NewTask::new(self.text)
        };
        let (change, ids) = add(call, self.order, vec![task])?;
        change.finish(|ledger| Ok(ledger.task(ids[0])?.into_owned()))
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

fn add<'a>(
    call: &Call<'a>,
    order: Option<OrderId>,
    mut tasks: Vec<NewTask>,
) -> Result<(Change<'a>, Vec<TaskId>)> {
    for assignee in tasks.iter_mut().filter_map(|task| task.assignee.as_mut()) {
        *assignee = taker(call.team, assignee)?.to_owned();
    }
    let mut change = call.begin()?;
    let manager = match (call.agent, order) {
        (Some(planner), _) => planner.id.to_string(),
        (None, Some(order)) => change.order(order)?.manager.clone(),
        (None, None) => call.team.roster().top_planner().id.to_string(),
    };
    let ids = change.add_tasks(order, &manager, tasks)?;
    if call.agent.is_some() && call.team.settings().plan_approval {
        hold_for_approval(&mut change, order, &ids)?;
    }
    Ok((change, ids))
}

/// The roster's spelling of an agent that takes tasks.
pub(crate) fn taker<'a>(team: &'a Team, name: &str) -> Result<&'a str> {
    let agent = team.roster().get(name)?;
    if agent.takes_tasks() {
        return Ok(agent.id.as_str());
    }
    let takers: Vec<_> = team
        .roster()
        .agents()
        .iter()
        .filter(|agent| agent.takes_tasks())
        .map(|agent| agent.id.as_str())
        .collect();
    Err(Error::refused(format!("`{}` takes no tasks", agent.id))
        .with_hint(format!("name nobody, or one of {}", takers.join(", "))))
}

/// Pauses new tasks behind a decision, whose key lists them.
fn hold_for_approval(
    change: &mut Change<'_>,
    order: Option<OrderId>,
    ids: &[TaskId],
) -> Result<()> {
    let mut text = String::from("Approve this plan?");
    for &id in ids {
        let task = change.task(id)?;
        text += &format!(
            "\n{id} {}: {}",
            one_line(&task.name, 40),
            one_line(&task.description, 120)
        );
        if task.paused_from.is_none() {
            change.pause_task(id)?;
        }
    }
    let asked = NewDecision {
        kind: DecisionKind::Plan,
        from: change.actor().to_owned(),
        text,
        options: vec!["yes".into(), "no".into()],
        about: order.map(Into::into),
        key: Some(
            ids.iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(" "),
        ),
        to: None,
    };
    change.raise(asked)?;
    Ok(())
}

/// The tasks that a decision holds back until their plan is approved.
pub(super) fn held_by(asked: &NewDecision) -> Vec<TaskId> {
    let key = asked
        .key
        .as_deref()
        .filter(|_| asked.kind == DecisionKind::Plan)
        .unwrap_or_default();
    key.split(' ').filter_map(|id| id.parse().ok()).collect()
}
