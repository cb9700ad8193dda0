//! Changing who is on the team, and what they run, while it works.
//!
//! An agent's sandbox can't write the settings, so each verb records an intent. The person's is
//! carried out at once, and an agent's by the supervisor.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_ledger::{Action, DecisionKind, NewDecision};
use shogun_roster::{Agent, AgentId, Capability};

use crate::settings::AgentSettings;
use crate::text::suggest;
use crate::{Access, Call, Change, Error, ErrorKind, Result, Run, Settings, Team};

const SPAWNERS: Access = Access::Any(&[Capability::Spawn]);

/// What became of a change to the team.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Staffed {
    /// The agent that it concerns.
    pub id: String,
    /// Whether the settings hold it already.
    pub saved: bool,
    /// The request that the agent must agree to first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
}

/// Put an agent on another CLI or model. It finishes its turn first, and keeps its task.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SwitchArgs {
    /// The agent
    pub agent: String,
    /// Its new CLI, which starts on its usual model unless --model names one
    #[arg(long)]
    pub cli: Option<String>,
    /// Its new model
    #[arg(long)]
    pub model: Option<String>,
    /// Whether its model thinks
    #[arg(long, value_name = "on|off", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    pub thinking: Option<bool>,
}

impl Run for SwitchArgs {
    type Output = Staffed;
    const ACCESS: Access = Access::Any(&[Capability::Command]);

    fn run(self, call: &Call<'_>) -> Result<Staffed> {
        let agent = call.team.roster().get(&self.agent)?;
        if self.cli.is_none() && self.model.is_none() && self.thinking.is_none() {
            return Err(
                Error::new(ErrorKind::Usage, "there is nothing to switch to")
                    .with_hint("give --cli, --model or --thinking"),
            );
        }
        let (cli, model) = (allowed_cli(call, self.cli)?, checked_model(self.model)?);
        let mut change = call.begin()?;
        change.intend(
            agent.id.as_str(),
            Action::Switch {
                cli,
                model,
                thinking: self.thinking,
                keep: true,
            },
        );
        conclude(call, change, agent.id.as_str(), None)
    }
}

/// Add an agent to the team.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpawnArgs {
    /// Its name [default: its role and the next number]
    pub name: Option<String>,
    /// Its role [default: the one that its name begins with, or the workers']
    #[arg(long)]
    pub role: Option<String>,
    /// Its CLI [default: the team's]
    #[arg(long)]
    pub cli: Option<String>,
    /// Its model [default: the usual one for its role]
    #[arg(long)]
    pub model: Option<String>,
}

impl Run for SpawnArgs {
    type Output = Staffed;
    const ACCESS: Access = SPAWNERS;

    fn run(self, call: &Call<'_>) -> Result<Staffed> {
        let (team, theme) = (call.team, call.team.theme()?);
        let role = match &self.role {
            Some(role) => Some(theme.role(role)?),
            None => self
                .name
                .as_deref()
                .and_then(|name| theme.role_for(name))
                .or(theme.worker_role()),
        };
        let role = role.ok_or_else(|| {
            Error::refused("this theme has no workers").with_hint("name a role with --role")
        })?;
        let (cli, model) = (allowed_cli(call, self.cli)?, checked_model(self.model)?);

        let mut change = call.begin()?;
        // Those still to be saved are read first, so that none is missed while it moves to the settings.
        let coming = change
            .intents()
            .filter(|intent| matches!(intent.action, Action::Spawn { .. }));
        let mut taken: Vec<String> = coming.map(|intent| intent.agent.to_lowercase()).collect();
        taken.extend(
            team.reopen()?
                .roster()
                .agents()
                .iter()
                .map(|agent| agent.id.as_str().to_lowercase()),
        );
        taken.sort();
        taken.dedup();
        let most = team.settings().max_agents;
        if taken.len() >= most as usize {
            return Err(Error::refused(format!(
                "the team has {} agents, and `max_agents` is {most}",
                taken.len()
            ))
            .with_hint("retire one first, or have the person raise `max_agents` in the settings"));
        }
        let is_free = |name: &String| !taken.contains(&name.to_lowercase());
        let name = self.name.or_else(|| {
            (1..)
                .map(|number| format!("{}{number}", role.name))
                .find(is_free)
        });
        let id = AgentId::new(name.expect("the numbers are endless"))?;
        if !is_free(&id.to_string()) {
            return Err(
                Error::refused(format!("the team has an agent named `{id}`"))
                    .with_hint("leave the name out"),
            );
        }

        let boss = call
            .agent
            .filter(|boss| role.reports_to.as_ref() == Some(&boss.role));
        let reports_to = boss.map(|boss| boss.id.clone());
        let mut settings = team.settings().clone();
        settings.agents.push(AgentSettings {
            reports_to: reports_to.clone(),
            ..AgentSettings::new(id.clone(), role.name.clone())
        });
        let grown = Team::with_settings(team.home().clone(), settings)?;
        require_subordinate(call, &grown, grown.roster().get(&id)?)?;

        let reports_to = reports_to.map(|boss| boss.to_string());
        change.intend(
            id.as_str(),
            Action::Spawn {
                role: role.name.clone(),
                reports_to,
                cli,
                model,
            },
        );
        conclude(call, change, id.as_str(), None)
    }
}

/// Take an agent off the team. It gets no new work, and leaves when it has finished what it has.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RetireArgs {
    /// The agent
    pub agent: String,
    /// Give its task to another agent instead of waiting for it
    #[arg(long, conflicts_with = "ask")]
    #[serde(default)]
    pub now: bool,
    /// Ask the agent first, with this reason; it may refuse, with its own
    #[arg(long, value_name = "REASON")]
    pub ask: Option<String>,
}

impl Run for RetireArgs {
    type Output = Staffed;
    const ACCESS: Access = SPAWNERS;

    fn run(self, call: &Call<'_>) -> Result<Staffed> {
        let team = call.team;
        let agent = team.roster().get(&self.agent)?;
        let name = agent.id.as_str();
        require_subordinate(call, team, agent)?;

        let mut change = call.begin()?;
        let stays =
            |other: &AgentSettings| other.id != agent.id && !change.is_retiring(other.id.as_str());
        let agents = team
            .settings()
            .agents
            .iter()
            .filter(|other| stays(other))
            .cloned()
            .collect();
        let rest = Team::with_settings(
            team.home().clone(),
            Settings {
                agents,
                ..team.settings().clone()
            },
        );
        let has_hands = |rest: Team| rest.roster().agents().iter().any(Agent::takes_tasks);
        if team.roster().agents().len() == 1 || !rest.is_ok_and(has_hands) {
            return Err(
                Error::refused(format!("the team can't work without `{name}`"))
                    .with_hint("`shogun spawn` one to take its place first"),
            );
        }

        let request = match self.ask {
            Some(reason) => Some(change.raise(NewDecision {
                kind: DecisionKind::Shutdown,
                from: call.name().to_owned(),
                to: Some(name.to_owned()),
                text: format!("Will {name} leave the team? {reason}"),
                options: vec!["yes".into()],
                key: Some(name.to_owned()),
                ..NewDecision::default()
            })?),
            None => {
                change.intend(name, Action::Retire { now: self.now });
                None
            }
        };
        conclude(call, change, name, request.map(|id| id.to_string()))
    }
}

fn conclude(
    call: &Call<'_>,
    change: Change<'_>,
    id: &str,
    request: Option<String>,
) -> Result<Staffed> {
    let mut staffed = change.finish(|_| {
        Ok(Staffed {
            id: id.to_owned(),
            saved: false,
            request,
        })
    })?;
    if call.agent.is_none() && staffed.request.is_none() {
        let waiting = call.team.save_staffing()?;
        staffed.saved = !waiting.contains(&staffed.id);
    }
    Ok(staffed)
}

fn require_subordinate(call: &Call<'_>, team: &Team, agent: &Agent) -> Result<()> {
    match call.agent {
        Some(boss) if !team.roster().is_under(agent, boss) => {
            Err(Error::refused(format!("`{}` is not under you", agent.id))
                .with_hint("if it is needed, say so with `shogun ask`"))
        }
        _ => Ok(()),
    }
}

/// Any known CLI for the person. For an agent, only one that the owner has put in the settings:
/// another might spend a plan that was never meant for this team.
fn allowed_cli(call: &Call<'_>, cli: Option<String>) -> Result<Option<String>> {
    let Some(cli) = cli else { return Ok(None) };
    let (team, settings) = (call.team, call.team.settings());
    let mut names = settings.clis.names();
    let is_configured = |name: &&str| {
        *name == settings.cli
            || team
                .roster()
                .agents()
                .iter()
                .any(|agent| team.cli_of(agent) == *name)
            || !shogun_cli_adapters::Catalog::BUILT_IN.contains(name)
    };
    names.retain(|name| call.agent.is_none() || is_configured(name));
    match names.iter().find(|name| name.eq_ignore_ascii_case(&cli)) {
        Some(name) => Ok(Some((*name).to_owned())),
        None => Err(
            Error::refused(format!("this team has no CLI named `{cli}`"))
                .with_hint(suggest(&cli, &names)),
        ),
    }
}

/// A model's name becomes an argument of its CLI, where it must not pass for a flag.
pub(crate) fn checked_model(model: Option<String>) -> Result<Option<String>> {
    let is_name = |name: &str| {
        name.len() <= 200
            && name.starts_with(char::is_alphanumeric)
            && name
                .chars()
                .all(|letter| letter.is_alphanumeric() || "-_.:/@+[]".contains(letter))
    };
    match model {
        Some(name) if !is_name(&name) => {
            Err(Error::refused(format!("{name:?} is no model's name"))
                .with_hint("`shogun models` lists some"))
        }
        model => Ok(model),
    }
}
