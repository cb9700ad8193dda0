use std::fmt::Display;

use crate::{AgentId, Capability};

/// Why a theme, a roster or an action was refused. [`Error::hint`] gives the next step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The theme is not YAML of the right shape.
    #[error(transparent)]
    Yaml(#[from] shogun_store::Error),
    /// A name holds characters that are unsafe in a file name.
    #[error("`{name}` cannot name {what}: use 1 to 64 ASCII letters, digits, `-` and `_`")]
    BadName {
        /// What was being named.
        what: &'static str,
        /// The name given.
        name: String,
    },
    /// There is no agent, role, theme or locale of this name.
    #[error("no {what} named `{name}`")]
    Unknown {
        /// What was looked for.
        what: &'static str,
        /// The name given.
        name: String,
        /// The names that exist.
        known: Vec<String>,
    },
    /// The roles or agents do not make a team that can finish an order.
    #[error("this team cannot work: {reason}")]
    Unworkable {
        /// What is wrong.
        reason: String,
        /// How to put it right.
        fix: String,
    },
    /// An agent wrote to itself.
    #[error("`{0}` cannot write to itself")]
    SelfMail(AgentId),
    /// The mail would bypass the chain of command.
    #[error("`{from}` may not write to `{to}`: that is outside the chain of command")]
    OutsideChain {
        /// The sender.
        from: AgentId,
        /// The recipient that it named.
        to: AgentId,
        /// The first step of the right route.
        via: Option<AgentId>,
    },
    /// The agent's role lacks a capability.
    #[error("`{agent}` may not {}", capability.activity())]
    NotCapable {
        /// Who tried.
        agent: AgentId,
        /// What it lacks.
        capability: Capability,
        /// Who has the capability.
        holders: Vec<AgentId>,
        /// Whom the agent should write to instead.
        via: Option<AgentId>,
    },
}

impl Error {
    /// What to do next, in a sentence.
    pub fn hint(&self) -> Option<String> {
        match self {
            Self::Yaml(error) => error.hint(),
            Self::BadName { .. } | Self::SelfMail(_) => None,
            Self::Unknown { what, name, known } => Some(match shogun_store::closest(name, known) {
                Some(near) => format!("did you mean `{near}`? The {what}s are {}", list(known)),
                None => format!("the {what}s are {}", list(known)),
            }),
            Self::Unworkable { fix, .. } => Some(fix.clone()),
            Self::OutsideChain { via, .. } => via
                .as_ref()
                .map(|via| format!("write to `{via}`, who can pass it on")),
            Self::NotCapable { holders, via, .. } => Some(match via {
                _ if holders.is_empty() => "no agent of this team may; the person can".to_owned(),
                Some(via) => format!("that is for {}; write to `{via}`", list(holders)),
                None => format!("that is for {}", list(holders)),
            }),
        }
    }

    pub(crate) fn unknown(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let known = known.into_iter().map(|known| known.to_string()).collect();
        Self::Unknown {
            what,
            name: name.to_owned(),
            known,
        }
    }

    pub(crate) fn unworkable(reason: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Unworkable {
            reason: reason.into(),
            fix: fix.into(),
        }
    }
}

fn list(names: &[impl Display]) -> String {
    names
        .iter()
        .map(|name| format!("`{name}`"))
        .collect::<Vec<_>>()
        .join(", ")
}
