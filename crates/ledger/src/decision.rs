//! Things that wait for an answer.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DecisionId, Id};

/// A question, an approval or an alert.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    /// Its id.
    pub id: DecisionId,
    /// What it asks.
    #[serde(flatten)]
    pub asked: NewDecision,
    /// When it was raised.
    #[schemars(with = "String")]
    pub created: Timestamp,
    /// The answer, once there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// When it was answered, or stopped mattering.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub settled: Option<Timestamp>,
}

impl Decision {
    /// Whether it still waits.
    pub fn is_open(&self) -> bool {
        self.settled.is_none()
    }
}

/// What a decision asks, and of whom.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewDecision {
    /// What sort of answer it needs.
    pub kind: DecisionKind,
    /// Who raised it.
    pub from: String,
    /// The agent that is to answer; none means the person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The question.
    pub text: String,
    /// Answers to offer as buttons.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// The order or task that it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<Id>,
    /// Tells it from others of its kind; raising the same key again changes nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

/// What sort of answer a decision needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecisionKind {
    /// An agent asks something in its own words.
    #[default]
    Question,
    /// A dialog is on an agent's screen.
    Permission,
    /// A plan waits for a yes.
    Plan,
    /// An agent is asked to leave the team.
    Shutdown,
    /// A task has failed.
    Failure,
    /// Finished work waits on its branch.
    Merge,
    /// A report proposes a skill.
    Skill,
    /// Spending has been stopped.
    Budget,
    /// Something went wrong that code could not mend.
    Alert,
}
