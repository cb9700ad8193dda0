use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};

use crate::bloom::parse_scalar;
use crate::{Bloom, Catalogue, Error, Levels, Ordered};

/// Among equally capable models these plans go first, as their allowances are the largest.
const ROOMIEST_PLANS: [&str; 2] = ["chatgpt_pro", "claude_max"];

/// Which models may be used, and for what. The default routes by role alone and switches no model.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Policy {
    /// How far each model can be trusted. Setting this turns model routing on.
    #[serde(skip_serializing_if = "Ordered::is_empty")]
    pub capability_tiers: Ordered<String, Tier>,
    /// The cost groups that are paid for. Unset or empty means all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub available_cost_groups: Option<Vec<String>>,
    /// For a level (`L3`) or a range (`L1-L2`), the models to try first, in order.
    #[serde(skip_serializing_if = "Ordered::is_empty")]
    pub bloom_model_preference: Ordered<Levels, Vec<String>>,
    /// `auto` switches agents to the model that a task needs, `manual` only chooses among the
    /// models that they are on, and `off` ignores the tiers.
    pub bloom_routing: Mode,
}

/// What one model is good for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tier {
    /// The highest level that it can be trusted with.
    pub max_bloom: Bloom,
    /// The subscription that pays for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_group: Option<String>,
    /// The CLI that runs it, where the built-in catalogue cannot tell from the model or the group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cli: Option<String>,
    /// A note for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

impl Default for Tier {
    fn default() -> Self {
        Self {
            max_bloom: Bloom::MAX,
            cost_group: None,
            cli: None,
            description: None,
        }
    }
}

impl Tier {
    /// The cost group, which is `unknown` if none is set.
    pub fn group(&self) -> &str {
        self.cost_group.as_deref().unwrap_or("unknown")
    }
}

/// How far routing goes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Agents are switched to the model that a task needs.
    #[default]
    Auto,
    /// Tasks go to agents whose model suffices, but only a person switches models.
    Manual,
    /// The tiers are ignored.
    Off,
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word.to_ascii_lowercase().as_str() {
            "auto" | "on" | "true" | "yes" => Ok(Self::Auto),
            "manual" => Ok(Self::Manual),
            "off" | "false" | "no" => Ok(Self::Off),
            _ => Err(format!(
                "`{word}` is not a routing mode: use auto, manual or off"
            )),
        }
    }
}

impl<'de> Deserialize<'de> for Mode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_scalar(deserializer, "auto, manual or off")
    }
}

impl JsonSchema for Mode {
    fn schema_name() -> Cow<'static, str> {
        "RoutingMode".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "enum": ["auto", "manual", "off", true, false] })
    }
}

/// The model for a level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pick<'a> {
    /// Its name.
    pub model: &'a str,
    /// Its entry in the policy.
    pub tier: &'a Tier,
    /// Whether `bloom_model_preference` chose it.
    pub preferred: bool,
    /// What the owner of the policy may want to change.
    pub warning: Option<Warning>,
}

/// A doubt about a [`Pick`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Warning {
    /// The cheapest model that suffices has two or more levels to spare.
    Over,
    /// No model suffices; this is the most capable.
    Short,
    /// None of the preferred models for the level is listed, paid for and sufficient.
    Fallback,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Over => "it has two or more levels to spare; a cheaper tier would save quota",
            Self::Short => "no listed model reaches this level",
            Self::Fallback => "none of the preferred models for this level can be used",
        })
    }
}

impl Policy {
    /// Reads a policy from YAML, ignoring other top-level keys. `origin` names the text in errors.
    ///
    /// # Errors
    ///
    /// [`Error::Yaml`], with line, column and field.
    pub fn from_yaml(text: &str, origin: &Path) -> Result<Self, Error> {
        Ok(shogun_store::from_yaml(text, origin)?)
    }

    /// The cheapest paid model that suffices for a level, unless a preference says otherwise.
    /// `None` if routing is off or no listed model is paid for.
    pub fn model_for(&self, bloom: Bloom) -> Option<Pick<'_>> {
        self.pick(bloom, None)
    }

    /// The highest level that a model is trusted with. An unlisted model counts as 6.
    pub fn max_bloom(&self, model: &str) -> Bloom {
        let listed = self
            .tiers()
            .find(|(name, _)| name.eq_ignore_ascii_case(model));
        listed.map_or(Bloom::MAX, |(_, tier)| tier.max_bloom)
    }

    /// The levels that no paid model reaches, or `None` if there are no tiers to judge by.
    pub fn uncovered(&self) -> Option<Vec<Bloom>> {
        self.tiers().next()?;
        let best = self.usable(None).map(|(_, tier)| tier.max_bloom).max();
        Some(
            Bloom::ALL
                .into_iter()
                .filter(|bloom| Some(*bloom) > best)
                .collect(),
        )
    }

    /// Like [`Self::model_for`], among the models that one CLI can run.
    pub(crate) fn pick(&self, bloom: Bloom, cli: Option<&str>) -> Option<Pick<'_>> {
        let usable: Vec<_> = self.usable(cli).collect();
        let sufficient = || usable.iter().filter(|(_, tier)| tier.max_bloom >= bloom);
        let wishes = self
            .bloom_model_preference
            .iter()
            .find(|(levels, _)| levels.contains(bloom));

        let mut wished = wishes.into_iter().flat_map(|(_, models)| models);
        let granted = wished
            .find_map(|wish| sufficient().find(|(model, _)| model.eq_ignore_ascii_case(wish)));
        if let Some(&(model, tier)) = granted {
            return Some(Pick {
                model,
                tier,
                preferred: true,
                warning: None,
            });
        }

        let plan_rank = |tier: &Tier| {
            ROOMIEST_PLANS
                .iter()
                .take_while(|plan| **plan != tier.group())
                .count()
        };
        let cheapest = sufficient().min_by_key(|(_, tier)| (tier.max_bloom, plan_rank(tier)));
        let strongest = || {
            usable
                .iter()
                .min_by_key(|(_, tier)| std::cmp::Reverse(tier.max_bloom))
        };
        let &(model, tier) = cheapest.or_else(strongest)?;
        let warning = if tier.max_bloom < bloom {
            Some(Warning::Short)
        } else if wishes.is_some() {
            Some(Warning::Fallback)
        } else {
            (tier.max_bloom.get() - bloom.get() >= 2).then_some(Warning::Over)
        };
        Some(Pick {
            model,
            tier,
            preferred: false,
            warning,
        })
    }

    fn tiers(&self) -> impl Iterator<Item = (&str, &Tier)> {
        let tiers = self
            .capability_tiers
            .iter()
            .filter(|_| self.bloom_routing != Mode::Off);
        tiers.map(|(model, tier)| (model.as_str(), tier))
    }

    pub(crate) fn usable(&self, cli: Option<&str>) -> impl Iterator<Item = (&str, &Tier)> {
        let paid = self.available_cost_groups.as_deref().unwrap_or_default();
        self.tiers()
            .filter(move |(_, tier)| {
                paid.is_empty()
                    || paid
                        .iter()
                        .any(|group| group.eq_ignore_ascii_case(tier.group()))
            })
            .filter(move |(model, tier)| cli.is_none_or(|cli| runs_on(model, tier, cli)))
    }
}

/// A model that nothing ties to a CLI is taken to run on any.
fn runs_on(model: &str, tier: &Tier, cli: &str) -> bool {
    let home = tier
        .cli
        .as_deref()
        .or_else(|| Catalogue::builtin().cli_of(model, tier.group()));
    home.is_none_or(|home| home.eq_ignore_ascii_case(cli))
}
