use std::collections::BTreeMap;
use std::fmt;

use crate::Catalogue;

/// Kinds of agent that the automatic strategy gives a strong model.
const SENIOR_KINDS: [&str; 4] = ["leader", "reviewer", "architect", "manager"];

/// Every place that may name an agent's model, in the order in which they count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ModelSources<'a> {
    /// 1. A flag on the command line.
    pub flag: Option<&'a str>,
    /// 2. The agent's own model.
    pub agent: Option<&'a str>,
    /// 3. The agent's tier: `strong`, `balanced` or `cheap`.
    pub tier: Option<&'a str>,
    /// 4. Under the automatic strategy, the agent's kind. One that contains `leader`, `reviewer`,
    ///    `architect` or `manager` gets the strong tier, any other the balanced.
    pub auto_kind: Option<&'a str>,
    /// 5. The model of the whole template.
    pub template: Option<&'a str>,
    /// 6. The user's default. Failing that, 7, the CLI chooses.
    pub default: Option<&'a str>,
}

/// An agent's model, and where it came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Resolved {
    /// The model; `None` leaves it to the CLI.
    pub model: Option<String>,
    /// The level that named it.
    pub source: Source,
}

/// The seven levels of [`ModelSources`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The command line.
    Flag,
    /// The agent's own model.
    Agent,
    /// The agent's tier.
    Tier,
    /// The automatic strategy.
    Strategy,
    /// The template.
    Template,
    /// The user's default.
    Default,
    /// Nothing named one.
    Cli,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Flag => "the command line",
            Self::Agent => "the agent's model",
            Self::Tier => "the agent's tier",
            Self::Strategy => "the automatic strategy",
            Self::Template => "the template",
            Self::Default => "the default model",
            Self::Cli => "the CLI's own choice",
        })
    }
}

impl ModelSources<'_> {
    /// The first model named. A tier is looked up in `overrides`, then in the catalogue for this
    /// CLI; one that neither fills is passed over.
    pub fn resolve(
        &self,
        cli: &str,
        overrides: &BTreeMap<String, String>,
        catalogue: &Catalogue,
    ) -> Resolved {
        let of_tier = |tier: &str| {
            overrides
                .get(tier)
                .map(String::as_str)
                .or_else(|| catalogue.model_of_tier(cli, tier))
        };
        let auto_tier = self.auto_kind.map(str::to_lowercase).map(|kind| {
            if SENIOR_KINDS.iter().any(|senior| kind.contains(senior)) {
                "strong"
            } else {
                "balanced"
            }
        });
        let levels = [
            (Source::Flag, self.flag),
            (Source::Agent, self.agent),
            (Source::Tier, self.tier.and_then(of_tier)),
            (Source::Strategy, auto_tier.and_then(of_tier)),
            (Source::Template, self.template),
            (Source::Default, self.default),
        ];
        let first = levels
            .into_iter()
            .find(|(_, model)| model.is_some_and(|model| !model.is_empty()));
        let (source, model) = first.unwrap_or((Source::Cli, None));
        Resolved {
            model: model.map(str::to_owned),
            source,
        }
    }
}
