//! What the person asked for.

use std::collections::BTreeMap;
use std::str::FromStr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{OrderId, Report, TaskId};

/// One request from the person, and the tasks that it was split into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    /// Its id.
    pub id: OrderId,
    /// The person's own words.
    pub text: String,
    /// Where it stands.
    pub status: OrderStatus,
    /// Its tasks, oldest first.
    #[serde(default)]
    pub tasks: Vec<TaskId>,
    /// The priority that its tasks inherit.
    #[serde(default)]
    pub priority: Priority,
    /// Who gave it.
    pub from: String,
    /// Who plans and closes it.
    pub manager: String,
    /// The registered project that it works in, if not the team's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// Later changes of mind, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub amendments: Vec<String>,
    /// What the manager said on closing it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Report>,
    /// How far its changes are on their way to the person's branch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merge: Option<Merge>,
    /// When it was given.
    #[schemars(with = "String")]
    pub created: Timestamp,
    /// When it ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub finished: Option<Timestamp>,
    /// Fields that came from another tool, kept as they were.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extra: BTreeMap<String, serde_json::Value>,
}

/// What it takes to give an order.
#[derive(Clone, Debug, Default)]
pub struct NewOrder {
    /// The person's own words.
    pub text: String,
    /// Who is to plan it.
    pub manager: String,
    /// The priority that its tasks inherit.
    pub priority: Priority,
    /// The registered project that it works in.
    pub project: Option<String>,
}

/// Where an order stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OrderStatus {
    /// Not planned yet.
    Pending,
    /// It has tasks.
    InProgress,
    /// On hold, with its tasks.
    Paused,
    /// Closed with a result.
    Done,
    /// Closed without one.
    Failed,
    /// Taken back.
    Cancelled,
}

impl OrderStatus {
    /// Whether work on it may still happen.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::InProgress | Self::Paused)
    }

    /// The word that files use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::InProgress => "in_progress",
            Self::Paused => "paused",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }
}

/// How far finished work is on its way to the person's branch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Merge {
    /// To be merged, if that is safe.
    Queued,
    /// Left on its branch until the person accepts it.
    Waiting {
        /// The reason, for the person.
        why: String,
    },
    /// Accepted by the person, and to be merged.
    Accepted,
    /// Taken back.
    Undone {
        /// The commit that reverted it.
        commit: String,
    },
    /// On the person's branch.
    Merged {
        /// The commit that brought it there.
        commit: String,
    },
}

impl Merge {
    /// Whether something is still to be done about it.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Queued | Self::Accepted | Self::Waiting { .. })
    }
}

/// Which ready task goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    /// After everything else.
    Low,
    /// The usual.
    #[default]
    Medium,
    /// Before the usual.
    High,
    /// Before everything else.
    Urgent,
}

impl Priority {
    /// The word that files use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Urgent => "urgent",
        }
    }
}

impl FromStr for Priority {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_ascii_lowercase().as_str() {
            "low" => Ok(Self::Low),
            "medium" | "normal" => Ok(Self::Medium),
            "high" => Ok(Self::High),
            "urgent" | "critical" | "highest" => Ok(Self::Urgent),
            _ => Err(format!(
                "`{text}` is not a priority; use low, medium, high or urgent"
            )),
        }
    }
}

impl<'de> Deserialize<'de> for Priority {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}
