use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Bloom, Error, Ordered, Tier};

/// Known models: which CLI runs each, which subscriptions include it and what it is good for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Catalogue {
    /// Subscriptions by name. A plan's name is also its cost group.
    pub plans: BTreeMap<String, Plan>,
    /// The models. For a tier, a CLI's first model that has it is used.
    pub models: Vec<Model>,
}

/// A subscription.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// Its name for people.
    pub title: String,
    /// The CLI that it pays for.
    pub cli: String,
}

/// One model on one CLI.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// The name that the CLI takes.
    pub model: String,
    /// The CLI.
    pub cli: String,
    /// The highest level that it can be trusted with.
    pub max_bloom: Bloom,
    /// The plans that include it.
    #[serde(default)]
    pub plans: Vec<String>,
    /// The tiers that it fills on its CLI: `strong`, `balanced` or `cheap`.
    #[serde(default)]
    pub tiers: Vec<String>,
}

impl Catalogue {
    /// The catalogue that ships with this crate, parsed on first use.
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<Catalogue> = LazyLock::new(|| {
            shogun_store::from_yaml(
                include_str!("../catalogue.yaml"),
                Path::new("catalogue.yaml"),
            )
            .expect("a test reads the built-in catalogue")
        });
        &BUILTIN
    }

    /// This catalogue with another laid over it. A model of the same name and CLI is replaced,
    /// and new entries win a tier.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPlan`] if a model names a plan that neither has.
    pub fn extended(&self, more: Self) -> Result<Self, Error> {
        let Self { plans, mut models } = more;
        let replaced = |old: &Model| {
            models
                .iter()
                .any(|new| (&new.cli, &new.model) == (&old.cli, &old.model))
        };
        let kept: Vec<_> = self
            .models
            .iter()
            .filter(|old| !replaced(old))
            .cloned()
            .collect();
        models.extend(kept);
        let merged = Self {
            plans: self.plans.clone().into_iter().chain(plans).collect(),
            models,
        };
        for plan in merged.models.iter().flat_map(|model| &model.plans) {
            merged.plan(plan)?;
        }
        Ok(merged)
    }

    /// The plan of this name.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPlan`].
    pub fn plan(&self, name: &str) -> Result<&Plan, Error> {
        self.plans.get(name).ok_or_else(|| Error::UnknownPlan {
            name: name.to_owned(),
            known: self.plans.keys().cloned().collect(),
        })
    }

    /// The model that fills a tier on a CLI.
    pub fn model_of_tier(&self, cli: &str, tier: &str) -> Option<&str> {
        let fills =
            |model: &&Model| model.cli == cli && model.tiers.iter().any(|filled| filled == tier);
        self.models
            .iter()
            .find(fills)
            .map(|model| model.model.as_str())
    }

    /// The `capability_tiers` for someone who has these plans, least capable model first.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPlan`].
    pub fn tiers_for(&self, plans: &[impl AsRef<str>]) -> Result<Ordered<String, Tier>, Error> {
        let mut tiers = Vec::new();
        for plan in plans.iter().map(AsRef::as_ref) {
            self.plan(plan)?;
            let included = self
                .models
                .iter()
                .filter(|model| model.plans.iter().any(|name| name == plan));
            tiers.extend(included.map(|model| {
                let tier = Tier {
                    max_bloom: model.max_bloom,
                    cost_group: Some(plan.to_owned()),
                    cli: Some(model.cli.clone()),
                    description: None,
                };
                (model.model.clone(), tier)
            }));
        }
        tiers.sort_by_key(|(_, tier)| tier.max_bloom);
        Ok(tiers.into_iter().collect())
    }

    /// The CLI behind a cost group, or else the first one that lists the model.
    pub fn cli_of(&self, model: &str, group: &str) -> Option<&str> {
        let by_name = || {
            self.models
                .iter()
                .find(|known| known.model == model)
                .map(|known| &known.cli)
        };
        self.plans
            .get(group)
            .map(|plan| &plan.cli)
            .or_else(by_name)
            .map(String::as_str)
    }
}
