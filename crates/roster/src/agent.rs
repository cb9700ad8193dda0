use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, ModelTier};

/// One member of a [`Roster`](crate::Roster), with all that its role gives it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    /// The agent's unique name.
    pub id: AgentId,
    /// The name of its role in the theme.
    pub role: String,
    /// Its direct superior; `None` at the top.
    pub reports_to: Option<AgentId>,
    /// How strong a model its role wants by default.
    pub model_tier: Option<ModelTier>,
    pub(crate) capabilities: Vec<Capability>,
    pub(crate) talks_to: Vec<String>,
}

impl Agent {
    /// Whether the agent's role has this capability.
    pub fn can(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    /// Everything the agent's role may do.
    pub fn capabilities(&self) -> &[Capability] {
        &self.capabilities
    }

    /// Whether tasks of any level may be assigned to it.
    pub fn takes_tasks(&self) -> bool {
        self.can(Capability::Work) || self.can(Capability::Analyse)
    }
}

/// A wish for one agent, which [`Roster::new`](crate::Roster::new) checks and completes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Member {
    /// The agent's unique name.
    pub id: AgentId,
    /// The name of its role in the theme.
    pub role: String,
    /// Its superior. By default, one of the agents in the role that its own role reports to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reports_to: Option<AgentId>,
}

/// Something that a role may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    /// Talks with the person and gives orders in their name. Implies `keep_context`.
    Command,
    /// Splits orders into tasks, answers questions and closes orders.
    Plan,
    /// Takes routine tasks (Bloom levels 1 to 3), and harder ones when no analyst is free.
    Work,
    /// Takes tasks that need analysis, judgement or design (Bloom levels 4 to 6).
    #[serde(alias = "analyze")]
    Analyse,
    /// Passes or rejects finished tasks.
    Review,
    /// Adds agents to the team and retires them.
    Spawn,
    /// Never has its context reset for a new task.
    KeepContext,
}

impl Capability {
    /// The name that theme files use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Plan => "plan",
            Self::Work => "work",
            Self::Analyse => "analyse",
            Self::Review => "review",
            Self::Spawn => "spawn",
            Self::KeepContext => "keep_context",
        }
    }

    pub(crate) fn activity(self) -> &'static str {
        match self {
            Self::Command => "act for the person",
            Self::Plan => "plan or manage tasks",
            Self::Work => "take routine tasks",
            Self::Analyse => "take analysis tasks",
            Self::Review => "review tasks",
            Self::Spawn => "add or retire agents",
            Self::KeepContext => "keep its context between tasks",
        }
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// An agent's name: up to 64 ASCII letters, digits, `-` and `_`, starting with a letter or digit.
///
/// Names in other scripts belong in the theme's words, as display names.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String")]
#[schemars(extend("pattern" = "^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"))]
#[schemars(description = "An agent's name: ASCII letters, digits, `-` and `_`.")]
pub struct AgentId(String);

impl AgentId {
    /// Checks a name.
    ///
    /// # Errors
    ///
    /// [`Error::BadName`] if it is empty, too long or holds any other character.
    pub fn new(name: impl Into<String>) -> Result<Self, Error> {
        let name = name.into();
        check_name("an agent", &name)?;
        Ok(Self(name))
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub(crate) fn check_name(what: &'static str, name: &str) -> Result<(), Error> {
    let fits = name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if fits {
        Ok(())
    } else {
        Err(Error::BadName {
            what,
            name: name.to_owned(),
        })
    }
}

impl TryFrom<String> for AgentId {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        Self::new(name)
    }
}

impl FromStr for AgentId {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::new(name)
    }
}

impl AsRef<str> for AgentId {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for AgentId {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl PartialEq<&str> for AgentId {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
