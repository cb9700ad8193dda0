//! The owner's choices, as `config/settings.yaml` holds them.

mod budget;
mod edit;
mod landing;
mod patience;
mod personal;
mod relay;
mod running;

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_bloom_router::{Catalogue, Levels, Mode, Ordered, Policy, Tier};
use shogun_cli_adapters::Catalog;
use shogun_roster::{AgentId, ModelTier};
use shogun_store::lenient_bool;

pub use budget::{Budget, Dollars, Limit, Price};
pub use landing::LandingMode;
pub use patience::Patience;
pub use personal::{McpServerSettings, ProjectSettings, SayTaskSettings, ScreenshotSettings};
pub use relay::RelaySettings;
pub use running::{BackendKind, TmuxSettings};

/// The version of the home's layout and files that this release writes.
pub const FORMAT: u32 = 1;

/// A team's settings. Every key may be left out.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The version of this home's layout and files.
    pub format: u32,
    /// A built-in theme. `config/theme.yaml` takes its place if it exists.
    pub theme: String,
    /// The language of personas, status words, the dashboard and notifications; the theme's own if unset.
    pub locale: Option<String>,
    /// The folder that the team works in, from the folder that holds the home; that folder if unset.
    pub project: Option<PathBuf>,
    /// The CLI of every agent that names none.
    pub cli: String,
    /// The team; the theme's usual one if empty.
    pub agents: Vec<AgentSettings>,
    /// Further CLIs, and changes to the built-in ones.
    pub clis: Catalog,
    /// Where the agents run, unless `up --backend` says otherwise.
    pub backend: BackendKind,
    /// Which tmux server the team uses.
    pub tmux: TmuxSettings,
    /// How large `spawn` may make the team.
    pub max_agents: u32,
    /// Shell commands that must pass before work counts as done.
    #[serde(deserialize_with = "one_or_many")]
    pub checks: Vec<String>,
    /// Whether reported work is reviewed.
    #[serde(deserialize_with = "review_mode")]
    pub review: ReviewMode,
    /// How often a task may be sent back before it fails and the manager decides.
    pub max_rounds: u32,
    /// Whether a manager's plan waits for the person's yes.
    #[serde(deserialize_with = "lenient_bool")]
    pub plan_approval: bool,
    /// Whether each agent of a git project works in a worktree of its own.
    #[serde(deserialize_with = "lenient_bool")]
    pub worktrees: bool,
    /// Untracked files and folders to copy into each worktree, such as `.env`. They are never committed.
    #[serde(deserialize_with = "one_or_many")]
    pub bring: Vec<String>,
    /// A shell command that readies a worktree, such as `npm ci`. It runs again when a dependency file changes.
    pub setup: Option<String>,
    /// The seconds that each check, and the set-up command, may take.
    pub check_timeout: NonZeroU64,
    /// What happens to an order's branch when the order is closed.
    pub landing: LandingMode,
    /// Further folders that orders can be sent to, by id.
    pub projects: BTreeMap<String, ProjectSettings>,
    /// MCP servers for every agent, by name.
    pub mcp_servers: BTreeMap<String, McpServerSettings>,
    /// The ntfy topic that links the team to your phone. It is a password; `shogun phone setup` makes one.
    pub ntfy_topic: Option<String>,
    /// The ntfy server; `https://ntfy.sh` if unset and there are no credentials.
    pub ntfy_server: Option<String>,
    /// When to-dos speak up.
    pub saytask: SayTaskSettings,
    /// Where your screenshots are.
    pub screenshot: ScreenshotSettings,
    /// How freely agents may act.
    pub permissions: Permissions,
    /// Beginnings of commands that every agent may run unasked.
    #[serde(deserialize_with = "one_or_many")]
    pub allow: Vec<String>,
    /// Whether agents' commands may use the network.
    #[serde(deserialize_with = "lenient_bool")]
    pub network: bool,
    /// How readily Shogun types into a pane, from 1 (most) to 3 (least).
    #[schemars(range(min = 1, max = 3))]
    pub asw_phase: u8,
    /// How long the supervisor waits before it steps in.
    pub patience: Patience,
    /// What the team may spend.
    pub budget: Budget,
    /// Prices of models, which win over the built-in ones.
    pub prices: Vec<Price>,
    /// CLIs that you pay for by subscription and that don't say so; their costs are labelled API-equivalent.
    pub subscriptions: Vec<String>,
    /// How far each model can be trusted. Setting this turns model routing on.
    pub capability_tiers: Ordered<String, Tier>,
    /// The cost groups that are paid for; all of them if unset.
    pub available_cost_groups: Option<Vec<String>>,
    /// For a level (`L3`) or a range (`L1-L2`), the models to try first, in order.
    pub bloom_model_preference: Ordered<Levels, Vec<String>>,
    /// `auto` switches agents to the model that a task needs, `manual` only chooses among the
    /// models that they are on, and `off` ignores the tiers.
    pub bloom_routing: Mode,
    /// The model of agents on the team's CLI that name neither a model nor a tier.
    pub default_model: Option<String>,
    /// Your own models for the tiers `strong`, `balanced` and `cheap` on the team's CLI.
    pub model_tiers: BTreeMap<String, String>,
    /// Plans and models to add to those that `shogun models` lists.
    pub catalogue: Catalogue,
    /// Optional parts of every agent's instructions: `flocking`, or one of your own.
    pub instruction_parts: Vec<String>,
    /// The broker that joins this machine to others.
    pub relay: RelaySettings,
    /// Anything else that you want to keep here. Shogun does not read it.
    pub extra: BTreeMap<String, serde_json::Value>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT,
            theme: "samurai".into(),
            locale: None,
            project: None,
            cli: "claude".into(),
            agents: Vec::new(),
            clis: Catalog::default(),
            backend: BackendKind::default(),
            tmux: TmuxSettings::default(),
            max_agents: 20,
            checks: Vec::new(),
            review: ReviewMode::default(),
            max_rounds: 3,
            plan_approval: false,
            worktrees: true,
            bring: Vec::new(),
            setup: None,
            check_timeout: const { NonZeroU64::new(900).unwrap() },
            landing: LandingMode::default(),
            projects: BTreeMap::new(),
            mcp_servers: BTreeMap::new(),
            ntfy_topic: None,
            ntfy_server: None,
            saytask: SayTaskSettings::default(),
            screenshot: ScreenshotSettings::default(),
            permissions: Permissions::default(),
            allow: Vec::new(),
            network: false,
            asw_phase: 2,
            patience: Patience::default(),
            budget: Budget::default(),
            prices: Vec::new(),
            subscriptions: vec!["copilot".into(), "kimi".into()],
            capability_tiers: Ordered::default(),
            available_cost_groups: None,
            bloom_model_preference: Ordered::default(),
            bloom_routing: Mode::default(),
            default_model: None,
            model_tiers: BTreeMap::new(),
            catalogue: Catalogue::default(),
            instruction_parts: Vec::new(),
            relay: RelaySettings::default(),
            extra: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The keys that steer routing.
    pub fn policy(&self) -> Policy {
        Policy {
            capability_tiers: self.capability_tiers.clone(),
            available_cost_groups: self.available_cost_groups.clone(),
            bloom_model_preference: self.bloom_model_preference.clone(),
            bloom_routing: self.bloom_routing,
        }
    }
}

/// One agent of the team.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AgentSettings {
    /// Its name.
    pub id: AgentId,
    /// One of the theme's roles; if unset, the role that its id begins with.
    pub role: Option<String>,
    /// What this agent in particular is for. It ends its instructions.
    pub mission: Option<String>,
    /// Why its work matters.
    pub intent: Option<String>,
    /// What done looks like for it.
    pub end_state: Option<String>,
    /// Limits on how it works.
    #[serde(default)]
    pub constraints: Vec<String>,
    /// Its superior, where the theme's roles leave a choice.
    pub reports_to: Option<AgentId>,
    /// The member machine that runs it; the one with the ledger if unset.
    pub machine: Option<AgentId>,
    /// Its CLI; the team's if unset.
    pub cli: Option<String>,
    /// Its model; the usual one for its role and CLI if unset.
    pub model: Option<String>,
    /// The class of its model, if `model` is unset.
    pub model_tier: Option<ModelTier>,
    /// Whether its model thinks before it answers; on if unset.
    #[serde(default = "on", deserialize_with = "lenient_bool")]
    pub thinking: bool,
    /// How hard its model thinks, in its CLI's own words, such as `high`.
    pub effort: Option<String>,
}

impl AgentSettings {
    /// An agent with nothing set but its name and role.
    pub fn new(id: AgentId, role: String) -> Self {
        Self {
            id,
            role: Some(role),
            mission: None,
            intent: None,
            end_state: None,
            constraints: Vec::new(),
            reports_to: None,
            machine: None,
            cli: None,
            model: None,
            model_tier: None,
            thinking: true,
            effort: None,
        }
    }
}

/// A list, or the one item that people write in its place.
fn one_or_many<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    struct Items;
    impl<'de> serde::de::Visitor<'de> for Items {
        type Value = Vec<String>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a list")
        }
        fn visit_unit<E>(self) -> Result<Vec<String>, E> {
            Ok(Vec::new())
        }
        fn visit_str<E>(self, item: &str) -> Result<Vec<String>, E> {
            Ok(vec![item.to_owned()])
        }
        fn visit_seq<A: serde::de::SeqAccess<'de>>(
            self,
            items: A,
        ) -> Result<Vec<String>, A::Error> {
            Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(items))
        }
    }
    deserializer.deserialize_any(Items)
}

fn review_mode<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<ReviewMode, D::Error> {
    let written = serde_json::Value::deserialize(deserializer)?;
    match (
        written.as_str().map(str::to_lowercase).as_deref(),
        lenient_bool::<_, Option<bool>>(&written),
    ) {
        (Some("all"), _) | (_, Ok(None | Some(true))) => Ok(ReviewMode::All),
        (Some("none"), _) | (_, Ok(Some(false))) => Ok(ReviewMode::None),
        _ => Err(serde::de::Error::custom(format!(
            "unknown variant `{}`, expected `all` or `none`",
            written.as_str().unwrap_or_default()
        ))),
    }
}

fn on() -> bool {
    true
}

/// Whether reported work is reviewed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReviewMode {
    /// Every task that somebody other than its author can review.
    #[default]
    All,
    /// None; tasks go on, marked as unreviewed.
    None,
}

/// How freely agents may act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Permissions {
    /// Each CLI's own mode for unattended work, with `shogun`, `checks` and `allow` approved.
    #[default]
    Default,
    /// No sandbox and no questions.
    Bypass,
}
