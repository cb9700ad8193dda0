//! Asking, and answering.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_ledger::{
    Action, Decision, DecisionId, DecisionKind, Id, NewDecision, OrderStatus, Records, TaskStatus,
};
use shogun_roster::Capability;

use super::Made;
use super::tasks::{PLANNERS, held_by};
use crate::text::one_line;
use crate::{Access, Call, Change, Result, Run, kind};

/// Ask what you can't find out. Then end your turn: the answer comes by mail.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AskArgs {
    /// The question, or - to read it from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// An answer to offer as a button; may be repeated
    #[arg(long = "option", value_name = "TEXT")]
    #[serde(default)]
    pub options: Vec<String>,
}

impl Run for AskArgs {
    type Output = Made;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Made> {
        raise(
            call,
            NewDecision {
                text: self.text,
                options: self.options,
                ..NewDecision::default()
            },
        )
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

/// Put your plan to your manager, or as a manager to the person. Your task can't be reported until they answer.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposeArgs {
    /// What you mean to do, or - to read it from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
}

impl Run for ProposeArgs {
    type Output = Made;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Made> {
        let options = vec!["yes".into(), "no".into()];
        raise(
            call,
            NewDecision {
                kind: DecisionKind::Plan,
                text: self.text,
                options,
                ..NewDecision::default()
            },
        )
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

fn raise(call: &Call<'_>, asked: NewDecision) -> Result<Made> {
    let mut change = call.begin()?;
    let task = change
        .task_held_by(call.name())
        .filter(|task| task.status.is_briefed());
    let manager = call
        .agent
        .and_then(|agent| call.team.roster().manager(agent));
    let asked = NewDecision {
        from: call.name().to_owned(),
        to: manager.map(|manager| manager.id.to_string()),
        about: task.map(|task| task.id.into()),
        ..asked
    };
    let id = change.raise(asked)?;
    change.finish(|_| Ok(Made { id: id.to_string() }))
}

/// Pass a question that was put to you up to the person. Their answer goes straight to whoever asked.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PassArgs {
    /// The question
    pub id: DecisionId,
}

impl Run for PassArgs {
    type Output = Decision;
    const ACCESS: Access = PLANNERS;

    fn run(self, call: &Call<'_>) -> Result<Decision> {
        let mut change = call.begin()?;
        change.pass_up(self.id)?;
        change.finish(|ledger| Ok(ledger.decision(self.id)?.into_owned()))
    }
}

/// List what waits for the person, and for you.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DecisionsArgs {
    /// Add the questions that wait for other agents
    #[arg(long)]
    #[serde(default)]
    pub all: bool,
}

impl Run for DecisionsArgs {
    type Output = Vec<Decision>;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Vec<Decision>> {
        let shown = |decision: &&Decision| {
            self.all
                || decision
                    .asked
                    .to
                    .as_ref()
                    .is_none_or(|to| to == call.name())
        };
        Ok(call
            .team
            .snapshot()?
            .open_decisions()
            .filter(shown)
            .cloned()
            .collect())
    }
}

/// Answer a decision, with one of its options or in your own words.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnswerArgs {
    /// The decision
    pub id: DecisionId,
    /// The answer, or - to read it from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
}

impl Run for AnswerArgs {
    type Output = Decision;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Decision> {
        let mut change = call.begin()?;
        let decision = change.answer(self.id, &self.text)?;
        let asked = &decision.asked;
        match (&asked.to, asked.kind) {
            (Some(to), _) if to == call.name() => {}
            (_, DecisionKind::Question) => call.require(Access::Any(&[Capability::Command]))?,
            (_, DecisionKind::Failure) => {
                call.require(Access::Any(&[Capability::Plan, Capability::Command]))?
            }
            _ => call.require(Access::Person)?,
        }
        match asked.kind {
            DecisionKind::Question => tell_asker(&mut change, &decision, &self.text)?,
            DecisionKind::Plan => settle_plan(&mut change, &decision, &self.text)?,
            DecisionKind::Failure => settle_failure(&mut change, asked, &self.text)?,
            DecisionKind::Shutdown => {
                if let Some(leaver) = asked
                    .to
                    .as_ref()
                    .filter(|_| yes_or_no(&self.text) == Some(true))
                {
                    change.intend(leaver, Action::Retire { now: false });
                }
                tell_asker(&mut change, &decision, &self.text)?;
            }
            DecisionKind::Permission => {
                let dialog = asked.key.clone().unwrap_or_default();
                change.intend(
                    &asked.from,
                    Action::AnswerDialog {
                        dialog,
                        answer: chosen_option(&decision, &self.text)?,
                    },
                );
            }
            DecisionKind::Merge => crate::landing::settle_merge(&mut change, asked, &self.text)?,
            DecisionKind::Skill => change.settle_skill(asked, &self.text)?,
            DecisionKind::Budget => crate::cost::settle(&mut change, asked, &self.text)?,
            DecisionKind::Alert => {}
        }
        change.finish(|_| Ok(decision))
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

/// Whether an answer is a plain yes or a plain no, in any of the team languages.
pub fn yes_or_no(answer: &str) -> Option<bool> {
    match answer
        .trim()
        .trim_end_matches(['.', '!', '。'])
        .to_lowercase()
        .as_str()
    {
        "y" | "yes" | "ok" | "approve" | "approved" | "accept" | "allow" | "はい" | "承認"
        | "ใช่" | "ตกลง" => Some(true),
        "n" | "no" | "reject" | "deny" | "いいえ" | "却下" | "ไม่" => Some(false),
        _ => None,
    }
}

/// The option that an answer means. A dialog takes keys, so other words have nowhere to go.
fn chosen_option(decision: &Decision, answer: &str) -> Result<String> {
    let options = &decision.asked.options;
    let named = |word: &str| {
        options
            .iter()
            .find(|option| option.to_lowercase() == word.trim().to_lowercase())
    };
    let plain = || named(if yes_or_no(answer)? { "yes" } else { "no" });
    named(answer).or_else(plain).cloned().ok_or_else(|| {
        let hint = match options.join("`, `") {
            list if list.is_empty() => "answer it in the agent's pane".to_owned(),
            list => format!("answer one of `{list}`, or use the agent's pane"),
        };
        crate::Error::refused(format!(
            "{} is a dialog, and has no such answer",
            decision.id
        ))
        .with_hint(hint)
    })
}

fn tell_asker(change: &mut Change<'_>, decision: &Decision, answer: &str) -> Result<()> {
    let question = one_line(&decision.asked.text, 300);
    if let Some(Id::Task(task)) = decision.asked.about {
        // Kept with the task, so that its reviewer and any later attempt know it too.
        change
            .edit_task(task)?
            .amendments
            .push(format!("Asked: {question}\n  Answered: {answer}"));
    }
    let answer = &answer[..answer.floor_char_boundary(900_000)];
    change.mail(
        &decision.asked.from,
        kind::ANSWER,
        format!("# Answer to {}: {question}\n\n{answer}", decision.id),
    );
    Ok(())
}

fn settle_plan(change: &mut Change<'_>, decision: &Decision, answer: &str) -> Result<()> {
    let approved = yes_or_no(answer) == Some(true);
    let held = held_by(&decision.asked);
    for &id in &held {
        let task = change.task(id)?;
        let order_is_paused = task
            .order
            .map(|order| change.order(order))
            .transpose()?
            .is_some_and(|order| order.status == OrderStatus::Paused);
        match task.status {
            TaskStatus::Paused if !approved => change.cancel_task(id)?,
            TaskStatus::Paused if !order_is_paused => change.resume_task(id)?,
            _ => {}
        }
    }
    if !approved {
        // The refusal says all that the manager needs; it is not to close the order instead.
        change.take_events();
        tell_asker(
            change,
            decision,
            &format!("Not approved: {answer}\nPut up a new plan."),
        )
    } else if held.is_empty() {
        tell_asker(change, decision, "Approved. Go ahead.")
    } else {
        Ok(())
    }
}

fn settle_failure(change: &mut Change<'_>, asked: &NewDecision, answer: &str) -> Result<()> {
    let Some(Id::Task(id)) = asked.about else {
        return Ok(());
    };
    let (first, rest) = answer
        .trim()
        .split_once(char::is_whitespace)
        .unwrap_or((answer.trim(), ""));
    match (
        first
            .trim_end_matches([':', ',', '.', '!'])
            .to_lowercase()
            .as_str(),
        yes_or_no(answer),
    ) {
        ("cancel", _) | (_, Some(false)) => change.cancel_task(id)?,
        ("retry", _) | (_, Some(true)) => {
            change.retry_task(id, None)?;
            if !rest.is_empty() {
                change.amend(id.into(), rest)?;
            }
        }
        _ => {
            return Err(crate::Error::refused(format!(
                "that does not say whether to retry `{id}`"
            ))
            .with_hint("answer `cancel`, `retry`, or `retry: what to do differently`"));
        }
    }
    Ok(())
}
