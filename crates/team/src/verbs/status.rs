//! Who is doing what.

use std::collections::HashMap;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_cli_adapters::State;
use shogun_ledger::{Records, Task, TaskId, TaskStatus};
use shogun_roster::Agent;

use crate::presence::Overview;
use crate::{Access, Call, Error, Result, Run, Team};

/// How a brief ends when it lists no duty.
pub(crate) const NOTHING_TO_DO: &str = "You have nothing to do now. Work comes by mail.";

/// Show each agent's state, task and unread mail, and why any mail is held back.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StatusArgs {
    /// Read the screens of any tmux session instead; it needs no team
    #[arg(long, value_name = "NAME")]
    #[serde(skip)]
    pub session: Option<String>,
    /// The language for --session: en, ja or th
    #[arg(long, requires = "session")]
    #[serde(skip)]
    pub lang: Option<String>,
}

/// The whole team at a glance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Every agent, in the roster's order.
    pub agents: Vec<AgentStatus>,
    /// The supervisor, if one runs.
    pub supervisor: Option<Process>,
    /// How many decisions wait for the person.
    pub decisions: usize,
}

/// A running process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Process {
    /// Its id.
    pub pid: u32,
}

/// One agent at a glance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentStatus {
    /// Its name.
    pub id: String,
    /// Its role.
    pub role: String,
    /// The member machine that runs it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<String>,
    /// Its CLI.
    pub cli: String,
    /// Its model; none if its CLI chooses.
    pub model: Option<String>,
    /// What it is doing.
    pub state: State,
    /// Its tmux pane id.
    pub pane: Option<String>,
    /// The task that it works on or is reserved for.
    pub task: Option<TaskId>,
    /// That task's name.
    pub task_name: Option<String>,
    /// How much mail it has not read; none if its inbox is damaged.
    pub unread: Option<usize>,
    /// Why its mail is held back.
    pub held: Option<String>,
    /// Why it gets no new work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub away: Option<String>,
    /// Its circuit breaker, unless that is healthy: `degraded`, `open` or `half-open`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breaker: Option<String>,
    /// What is wrong with its inbox.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Run for StatusArgs {
    type Output = Status;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Status> {
        let team = call.team;
        let (ledger, overview) = (team.snapshot()?, Overview::read(team.home()));
        if overview.is_some() {
            Overview::ask_for_look(team.home());
        }
        let held = ledger.open_tasks().filter(|task| task.reserved);
        let tasks: HashMap<_, _> = held
            .filter_map(|task| Some((task.assignee.as_deref()?, task)))
            .collect();
        let sightings = team.sightings();
        let status_of = |agent: &Agent| {
            let name = agent.id.as_str();
            let remote = sightings.get(name);
            let seen = remote
                .map(|remote| &remote.seen)
                .or_else(|| overview.as_ref()?.agents.get(name));
            let unread = team
                .mailbox(name)
                .and_then(|mailbox| Ok(mailbox.unread_count()?));
            let error = unread.as_ref().err().map(ToString::to_string);
            AgentStatus {
                id: name.to_owned(),
                role: agent.role.clone(),
                machine: team.machine_of(agent).map(str::to_owned),
                cli: remote
                    .map_or(team.cli_of(agent), |remote| &remote.cli)
                    .to_owned(),
                model: ledger
                    .routed_model(name)
                    .or(seen.and_then(|seen| seen.model.as_deref()))
                    .or(team.model_of(agent).filter(|_| remote.is_none()))
                    .map(str::to_owned),
                state: seen.map_or(State::Unknown, |seen| seen.state),
                pane: seen.and_then(|seen| seen.pane.clone()),
                task: tasks.get(name).map(|task| task.id),
                task_name: tasks.get(name).map(|task| task.name.clone()),
                unread: unread
                    .ok()
                    .map(|here| here + remote.map_or(0, |remote| remote.unread)),
                held: error.clone().or_else(|| seen?.held.clone()),
                away: ledger.away().get(name).cloned(),
                breaker: seen.and_then(|seen| seen.breaker.clone()),
                error,
            }
        };
        Ok(Status {
            agents: team.roster().agents().iter().map(status_of).collect(),
            supervisor: overview
                .as_ref()
                .map(|overview| Process { pid: overview.pid }),
            decisions: ledger
                .open_decisions()
                .filter(|decision| decision.asked.to.is_none())
                .count(),
        })
    }
}

/// Print who you are and all that you have to do: what an agent needs after a reset.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BriefArgs {}

/// Who an agent is, and what it has to do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Brief {
    /// Its name.
    pub id: String,
    /// Its role.
    pub role: String,
    /// The task that it owes a report on.
    pub task: Option<Task>,
    /// All of that and its other duties, written for it.
    pub text: String,
}

impl Run for BriefArgs {
    type Output = Brief;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Brief> {
        let agent = call.agent.ok_or_else(|| {
            Error::refused("you are the person, and only agents have a brief")
                .with_hint("add --as AGENT to see one")
        })?;
        let brief = call.team.brief_of(agent)?;
        let text = [brief.text, call.team.standing_notes()].join("\n\n");
        Ok(Brief {
            text: text.trim_end().to_owned(),
            ..brief
        })
    }
}

impl Team {
    /// Who an agent is, and all that it has to do now.
    ///
    /// # Errors
    /// The ledger can't be read.
    pub fn brief_of(&self, agent: &Agent) -> Result<Brief> {
        let (ledger, name) = (self.snapshot()?, agent.id.as_str());
        let superior = agent
            .reports_to
            .as_ref()
            .map_or("the person", |boss| boss.as_str());
        let mut parts = vec![format!(
            "You are {name}, in the role {}. You report to {superior}.",
            agent.role
        )];
        for task in ledger
            .open_tasks()
            .filter(|task| task.status == TaskStatus::Review)
        {
            if task.reviewer.as_deref() == Some(name) {
                parts.push(self.review_brief(&ledger, task)?);
            }
        }
        let held = ledger.task_held_by(name);
        match held {
            Some(task) if task.status.is_briefed() => parts.push(self.task_brief(&ledger, task)?),
            Some(task) => parts.push(format!(
                "Your task {} is {}; you get mail if it needs you.",
                task.id, task.status
            )),
            None => {}
        }
        for order in ledger
            .open_orders()
            .filter(|order| order.manager == name && order.merge.is_none())
        {
            parts.push(
                match ledger
                    .open_tasks()
                    .filter(|task| task.order == Some(order.id))
                    .count()
                {
                    0 => self.order_brief(&ledger, order)?,
                    open => format!(
                        "Order {} has {open} open tasks; you get mail when it needs you.",
                        order.id
                    ),
                },
            );
        }
        for decision in ledger.open_decisions() {
            let (id, asked) = (decision.id, &decision.asked);
            if asked.to.as_deref() == Some(name) {
                parts.push(format!(
                    "{} waits for your `shogun answer {id}`:\n{}",
                    asked.from, asked.text
                ));
            } else if asked.from == name
                && asked
                    .about
                    .is_some_and(|about| Some(about) == held.map(|task| task.id.into()))
            {
                parts.push(format!("You have asked {id}; the answer comes by mail."));
            }
        }
        if parts.len() == 1 {
            parts.push(NOTHING_TO_DO.into());
        }

        let task = held.filter(|task| task.status.is_briefed()).cloned();
        Ok(Brief {
            id: name.to_owned(),
            role: agent.role.clone(),
            task,
            text: parts.join("\n\n"),
        })
    }
}
