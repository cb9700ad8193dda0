//! Which model each agent starts on, and how models have fared.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shogun_bloom_router::{Candidate, Catalogue, ModelSources, Resolved};
use shogun_ledger::{TaskStatus, Verdict};
use shogun_roster::{Agent, Capability};

use crate::settings::AgentSettings;
use crate::{Error, Home, Result, Settings, Team};

/// How one model has done at one Bloom level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelStats {
    /// The model; `default` where its CLI chose.
    pub model: String,
    /// The level.
    pub bloom: u8,
    /// Attempts that a reviewer passed.
    pub passed: u32,
    /// Attempts that a reviewer sent back.
    pub rejected: u32,
    /// Tasks that failed in its hands for another reason than a rejection.
    pub failed: u32,
    /// `passed` as a share of all three.
    pub pass_rate: f64,
}

impl Settings {
    /// The built-in catalogue of models with the owner's additions.
    ///
    /// # Errors
    /// An added model names a plan that does not exist.
    pub fn models(&self) -> Result<Catalogue> {
        Ok(Catalogue::builtin().extended(self.catalogue.clone())?)
    }

    /// Settles an agent's model. `default_model` and `model_tiers` name models of the team's CLI,
    /// so an agent on another one goes by the catalogue alone.
    pub(crate) fn resolve_model(
        &self,
        sources: ModelSources<'_>,
        cli: &str,
        catalogue: &Catalogue,
    ) -> Resolved {
        if cli == self.cli {
            ModelSources {
                default: self.default_model.as_deref(),
                ..sources
            }
            .resolve(cli, &self.model_tiers, catalogue)
        } else {
            sources.resolve(cli, &BTreeMap::new(), catalogue)
        }
    }

    /// The model that an agent starts on. Its role's tier counts only if the owner named nothing.
    pub(crate) fn starting_model(
        &self,
        agent: &Agent,
        own: &AgentSettings,
        catalogue: &Catalogue,
    ) -> Option<String> {
        let cli = own.cli.as_ref().unwrap_or(&self.cli);
        [own.model_tier, agent.model_tier]
            .into_iter()
            .find_map(|tier| {
                let sources = ModelSources {
                    agent: own.model.as_deref(),
                    tier: tier.map(|tier| tier.as_str()),
                    ..ModelSources::default()
                };
                self.resolve_model(sources, cli, catalogue).model
            })
    }
}

impl Home {
    /// Writes `capability_tiers` and `available_cost_groups` for someone who has these plans.
    ///
    /// # Errors
    /// There are no plans or one is unknown, or the settings can't be edited.
    pub fn set_plans(&self, plans: &[String]) -> Result<Team> {
        let tiers = Team::open(self.clone())?
            .settings()
            .models()?
            .tiers_for(plans)?;
        if tiers.is_empty() {
            return Err(Error::refused("those plans include no model")
                .with_hint("`shogun models` lists the plans"));
        }
        self.edit_settings(|text| {
            text.set(&["capability_tiers"], tiers)?;
            text.set(&["available_cost_groups"], plans)
        })
    }
}

impl Team {
    /// An agent as the router sees it. `routed` is the model that routing last moved it to.
    pub(crate) fn candidate<'a>(
        &'a self,
        agent: &'a Agent,
        routed: Option<&'a str>,
        free: bool,
    ) -> Candidate<'a> {
        Candidate {
            id: agent.id.as_str(),
            cli: Some(self.cli_of(agent)),
            model: routed.or(self.model_of(agent)),
            works: agent.can(Capability::Work),
            analyses: agent.can(Capability::Analyse),
            free,
        }
    }

    /// Pass rates by model and level, over every task that the team has had judged.
    ///
    /// # Errors
    /// The ledger or its archive is damaged.
    pub fn model_stats(&self) -> Result<Vec<ModelStats>> {
        let mut rows = BTreeMap::<_, [u32; 3]>::new();
        for task in self.snapshot()?.all_tasks()? {
            let mut count = |model: &Option<String>, column: usize| {
                rows.entry((
                    model.clone().unwrap_or_else(|| "default".into()),
                    task.bloom,
                ))
                .or_default()[column] += 1;
            };
            for review in &task.reviews {
                count(
                    &review.model,
                    usize::from(review.verdict == Verdict::Reject),
                );
            }
            let gave_up = |steps: &[shogun_ledger::Step]| {
                steps[0].status.is_briefed() && steps[1].status == TaskStatus::Failed
            };
            task.history
                .windows(2)
                .filter(|steps| gave_up(steps))
                .for_each(|_| count(&task.model, 2));
        }
        let stats = rows
            .into_iter()
            .map(|((model, bloom), [passed, rejected, failed])| {
                let pass_rate = f64::from(passed) / f64::from(passed + rejected + failed);
                ModelStats {
                    model,
                    bloom,
                    passed,
                    rejected,
                    failed,
                    pass_rate,
                }
            });
        Ok(stats.collect())
    }
}
