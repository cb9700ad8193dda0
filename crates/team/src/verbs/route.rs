//! Explaining where a task would go.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_bloom_router::{Bloom, Candidate, Job};

use crate::{Access, Call, Error, Result, Run};

/// Show the role and the model that a task of some level would get in a free team, and why.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RouteArgs {
    /// The task's Bloom level, from 1 (recall) to 6 (create)
    #[arg(long, value_name = "N")]
    pub bloom: Bloom,
    /// How often it has been sent back
    #[arg(long, value_name = "N", default_value_t)]
    #[serde(default)]
    pub rejections: u32,
}

/// Where a task would go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// The role that would take it.
    pub role: String,
    /// The model that the tiers give for the level; with routing off, the agent's own.
    pub model: Option<String>,
    /// The agent that would take it.
    pub agent: String,
    /// The model that this agent would use, which differs if it can't be switched to `model`.
    pub agent_model: Option<String>,
    /// The reason.
    pub why: String,
    /// What the owner may want to change.
    pub warnings: Vec<String>,
}

impl Run for RouteArgs {
    type Output = Route;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Route> {
        let (team, policy) = (call.team, call.team.settings().policy());
        let job = Job {
            bloom: self.bloom,
            rejections: self.rejections,
        };
        let candidates: Vec<Candidate<'_>> = team
            .roster()
            .agents()
            .iter()
            .map(|agent| team.candidate(agent, None, true))
            .collect();
        let choice = policy
            .assign(&job, &candidates)
            .ok_or_else(|| Error::refused("no agent takes such a task"))?;
        let agent = team.roster().get(&choice.agent)?;
        let agent_model = choice
            .switch_to
            .or_else(|| team.model_of(agent).map(str::to_owned));

        let pick = policy.model_for(policy.need(&job));
        let (mut why, mut warnings) = (choice.why, Vec::new());
        match pick {
            Some(pick) => {
                let reason = if pick.preferred {
                    "the first usable preference"
                } else {
                    "the best fit among the paid tiers"
                };
                why += &format!("; {} is {reason}", pick.model);
                warnings.extend(
                    pick.warning
                        .map(|warning| format!("{}: {warning}", pick.model)),
                );
                if agent_model.as_deref() != Some(pick.model) {
                    warnings.push(format!("`{}` is not switched to {}: routing is manual, or its CLI does not run that model", agent.id, pick.model));
                }
            }
            None if policy.uncovered().is_some() => {
                warnings.push("no model of `capability_tiers` is in `available_cost_groups`".into())
            }
            None => why += "; model routing is off, so it keeps its own model",
        }
        let model = pick
            .map(|pick| pick.model.to_owned())
            .or_else(|| agent_model.clone());
        Ok(Route {
            role: agent.role.clone(),
            model,
            agent: choice.agent,
            agent_model,
            why,
            warnings,
        })
    }
}
