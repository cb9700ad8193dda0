//! Changes of mind.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_ledger::{Id, Records, Task, TaskId};
use shogun_roster::Capability;

use super::tasks::{PLANNERS, held_by, taker};
use super::views::Subject;
use crate::{Access, Call, Change, Error, ErrorKind, Result, Run};

pub(super) const LEADERS: Access = Access::Any(&[Capability::Plan, Capability::Command]);

fn steer(
    call: &Call<'_>,
    id: Id,
    step: impl FnOnce(&mut Change<'_>) -> Result<()>,
) -> Result<Subject> {
    let mut change = call.begin()?;
    step(&mut change)?;
    change.finish(|ledger| Subject::find(ledger, id))
}

/// Add to what an order or a task asks for. Agents at work hear of it at their next tool call.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AmendArgs {
    /// The order or the task
    pub id: Id,
    /// What is different now, or - to read that from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
}

impl Run for AmendArgs {
    type Output = Subject;
    const ACCESS: Access = LEADERS;

    fn run(self, call: &Call<'_>) -> Result<Subject> {
        steer(call, self.id, |change| {
            Ok(change.amend(self.id, &self.text)?)
        })
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

/// Put an order or a task on hold. Its agents stop, and keep their work.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PauseArgs {
    /// The order or the task
    pub id: Id,
}

impl Run for PauseArgs {
    type Output = Subject;
    const ACCESS: Access = LEADERS;

    fn run(self, call: &Call<'_>) -> Result<Subject> {
        steer(call, self.id, |change| match self.id {
            Id::Order(id) => Ok(change.pause_order(id)?),
            Id::Task(id) => Ok(change.pause_task(id)?),
        })
    }
}

/// Let a paused order or task go on, or start a task without its failed and cancelled blockers.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResumeArgs {
    /// The order or the task
    pub id: Id,
}

impl Run for ResumeArgs {
    type Output = Subject;
    const ACCESS: Access = LEADERS;

    fn run(self, call: &Call<'_>) -> Result<Subject> {
        steer(call, self.id, |change| {
            let unapproved: Vec<_> = change
                .open_decisions()
                .flat_map(|decision| held_by(&decision.asked))
                .collect();
            match self.id {
                Id::Order(id) => Ok(change.resume_order(id, &unapproved)?),
                Id::Task(id) if unapproved.contains(&id) => Err(Error::refused(format!(
                    "task `{id}` waits for its plan's approval"
                ))
                .with_hint("the person finds it in `shogun decisions`")),
                Id::Task(id) => Ok(change.resume_task(id)?),
            }
        })
    }
}

/// Take back an order or a task. Its agents stop, and their work is kept.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CancelArgs {
    /// The order or the task
    pub id: Id,
}

impl Run for CancelArgs {
    type Output = Subject;
    const ACCESS: Access = LEADERS;

    fn run(self, call: &Call<'_>) -> Result<Subject> {
        steer(call, self.id, |change| match self.id {
            Id::Order(id) => Ok(change.cancel_order(id)?),
            Id::Task(id) => Ok(change.cancel_task(id)?),
        })
    }
}

/// Try a failed or cancelled order or task again.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RetryArgs {
    /// The order or the task
    pub id: Id,
    /// What to do differently, or - to read that from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: Option<String>,
    /// The only agent that may take the task
    #[arg(long, value_name = "AGENT")]
    pub to: Option<String>,
}

impl Run for RetryArgs {
    type Output = Subject;
    const ACCESS: Access = LEADERS;

    fn run(self, call: &Call<'_>) -> Result<Subject> {
        let to = self
            .to
            .as_ref()
            .map(|name| taker(call.team, name))
            .transpose()?;
        steer(call, self.id, |change| {
            match self.id {
                Id::Order(_) if to.is_some() => {
                    return Err(Error::new(
                        ErrorKind::Usage,
                        "--to is for a task, not an order",
                    ));
                }
                Id::Order(id) => change.retry_order(id)?,
                Id::Task(id) => change.retry_task(id, to)?,
            }
            Ok(self
                .text
                .iter()
                .try_for_each(|text| change.amend(self.id, text))?)
        })
    }

    fn text(&mut self) -> Option<&mut String> {
        self.text.as_mut()
    }
}

/// Take a task from its agent and give it to another. The work so far goes with it.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReassignArgs {
    /// The task
    pub id: TaskId,
    /// The agent that is to take it
    pub to: String,
}

impl Run for ReassignArgs {
    type Output = Task;
    const ACCESS: Access = PLANNERS;

    fn run(self, call: &Call<'_>) -> Result<Task> {
        let to = taker(call.team, &self.to)?;
        let mut change = call.begin()?;
        change.reassign(self.id, Some(to), None)?;
        change.finish(|ledger| Ok(ledger.task(self.id)?.into_owned()))
    }
}
