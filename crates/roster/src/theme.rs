use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::check_name;
use crate::{AgentId, Capability, Error, Member, Roster};

const BUILTIN: [(&str, &str); 2] = [
    ("samurai", include_str!("../themes/samurai.yaml")),
    ("thai", include_str!("../themes/thai.yaml")),
];

/// The shape of a team: its roles, what each may do, and the words that it is shown in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    /// The theme's name.
    pub name: String,
    /// One line about it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// The locale used when none is chosen, and for words that the chosen one lacks.
    #[serde(default = "english")]
    pub locale: String,
    /// The names of the team's tmux sessions.
    #[serde(default)]
    pub sessions: Sessions,
    /// The roles, in the order in which their agents are listed.
    pub roles: Vec<Role>,
    /// For each locale, texts by key: `role.NAME`, `persona.NAME`, `status.done` and so on.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub words: BTreeMap<String, BTreeMap<String, String>>,
}

fn english() -> String {
    "en".to_owned()
}

/// A kind of agent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Role {
    /// The role's name, which is also its agent's id unless `count` is set.
    pub name: String,
    /// What agents in this role may do.
    #[serde(alias = "capabilities")]
    pub can: Vec<Capability>,
    /// The role of their superior. With several agents in that role, they are shared out evenly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reports_to: Option<String>,
    /// Roles that they may exchange mail with, beside the chain of command.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub talks_to: Vec<String>,
    /// How many agents a new team gets. They are numbered: `NAME1`, `NAME2` and so on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// How strong a model they get unless one is named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model_tier: Option<ModelTier>,
}

/// The names of a team's two tmux sessions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sessions {
    /// The session of the agent that the person talks to.
    pub commander: String,
    /// The session with everybody else.
    pub team: String,
}

impl Default for Sessions {
    fn default() -> Self {
        Self {
            commander: "command".to_owned(),
            team: "team".to_owned(),
        }
    }
}

/// A class of model, which each CLI fills with one of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ModelTier {
    /// The most capable.
    Strong,
    /// Good at most work, for less.
    Balanced,
    /// The fastest and cheapest.
    Cheap,
}

impl ModelTier {
    /// The name that theme files use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Strong => "strong",
            Self::Balanced => "balanced",
            Self::Cheap => "cheap",
        }
    }
}

impl Theme {
    /// The names of the built-in themes.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILTIN.iter().map(|(name, _)| *name)
    }

    /// A built-in theme.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if there is none of this name.
    pub fn builtin(name: &str) -> Result<Self, Error> {
        Ok(shogun_store::from_yaml(
            Self::builtin_source(name)?,
            Path::new(name),
        )?)
    }

    /// A built-in theme's YAML with its comments, as a starting point for another.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if there is none of this name.
    pub fn builtin_source(name: &str) -> Result<&'static str, Error> {
        let found = BUILTIN
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        found
            .map(|(_, source)| *source)
            .ok_or_else(|| Error::unknown("theme", name, Self::builtin_names()))
    }

    /// Reads a theme. `origin` names the text in errors.
    ///
    /// # Errors
    ///
    /// [`Error::Yaml`] with line and column; [`Error::BadName`]; [`Error::Unknown`] for a
    /// reference to a role that is not there; [`Error::Unworkable`] for a repeated role.
    pub fn from_yaml(text: &str, origin: &Path) -> Result<Self, Error> {
        let theme: Self = shogun_store::from_yaml(text, origin)?;
        theme.check()?;
        Ok(theme)
    }

    /// The role of this name.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`], with a suggestion.
    pub fn role(&self, name: &str) -> Result<&Role, Error> {
        let found = self
            .roles
            .iter()
            .find(|role| role.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::unknown("role", name, self.roles.iter().map(|role| &role.name)))
    }

    /// The role that an agent's id implies: `cook` for `cook`, `cook12` and `cook-12`.
    pub fn role_for(&self, id: &str) -> Option<&Role> {
        let stem = id
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end_matches(['-', '_']);
        self.role(id).or_else(|_| self.role(stem)).ok()
    }

    /// The role that grows with the team: the first that works and has a `count`, or else the
    /// first that works without planning.
    pub fn worker_role(&self) -> Option<&Role> {
        let workers = || {
            self.roles
                .iter()
                .filter(|role| role.can.contains(&Capability::Work))
        };
        workers()
            .find(|role| role.count.is_some())
            .or_else(|| workers().find(|role| !role.can.contains(&Capability::Plan)))
    }

    /// The agents of a new team. `workers` replaces the `count` of the [worker
    /// role](Self::worker_role).
    pub fn default_members(&self, workers: impl Into<Option<usize>>) -> Vec<Member> {
        let workers = workers.into();
        let mut members = Vec::new();
        for role in &self.roles {
            let count = workers
                .filter(|_| self.worker_role() == Some(role))
                .or(role.count);
            let ids = match count {
                // One over the limit is enough for the roster to refuse it.
                Some(count) => (1..=count.min(Roster::MAX_AGENTS + 1))
                    .map(|number| format!("{}{number}", role.name))
                    .collect(),
                None => vec![role.name.clone()],
            };
            // A role whose name makes no id is reported by `Roster::new`.
            members.extend(ids.into_iter().flat_map(AgentId::new).map(|id| Member {
                id,
                role: role.name.clone(),
                reports_to: None,
            }));
        }
        members
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_name("a tmux session", &self.sessions.commander)?;
        check_name("a tmux session", &self.sessions.team)?;
        if self.sessions.commander == self.sessions.team {
            return Err(Error::unworkable(
                format!("both sessions are named `{}`", self.sessions.team),
                "give `sessions.commander` and `sessions.team` different names",
            ));
        }
        for role in &self.roles {
            check_name("a role", &role.name)?;
            if let Some(count) = role.count {
                check_name("an agent", &format!("{}{count}", role.name))?;
            }
            if !std::ptr::eq(self.role(&role.name)?, role) {
                return Err(Error::unworkable(
                    format!("the role `{}` is defined twice", role.name),
                    "rename one, or use `count` for several agents in one role",
                ));
            }
            for other in role.reports_to.iter().chain(&role.talks_to) {
                self.role(other)?;
            }
        }
        Ok(())
    }
}
