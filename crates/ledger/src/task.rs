//! One agent's piece of an order.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Merge, OrderId, Priority, TaskId};

/// A piece of work for one agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Task {
    /// Its id.
    pub id: TaskId,
    /// The order that it belongs to.
    pub order: Option<OrderId>,
    /// A short label.
    pub name: String,
    /// What to do.
    pub description: String,
    /// Where it stands.
    pub status: TaskStatus,
    /// Who has it, or who the plan named for it.
    pub assignee: Option<String>,
    /// Every task that it depends on.
    #[serde(default)]
    pub blocked_by: Vec<TaskId>,
    /// Its Bloom level, from 1 to 6.
    pub bloom: u8,
    /// Where its assignee works.
    pub workdir: Option<String>,
    /// What its assignee should know about that place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workdir_note: Option<String>,
    /// Which ready task goes first.
    #[serde(default)]
    pub priority: Priority,
    /// Who decides when it goes wrong.
    pub manager: String,
    /// The part of `blocked_by` that is not done yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waiting_for: Vec<TaskId>,
    /// What must be true when it is done.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub acceptance: Vec<String>,
    /// The files and folders that it will change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Why it matters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intent: Option<String>,
    /// What done looks like.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_state: Option<String>,
    /// Limits on how it is done.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constraints: Vec<String>,
    /// Later changes of mind, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub amendments: Vec<String>,
    /// Whether the plan named its assignee, so that nobody else gets it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub named: bool,
    /// Whether its assignee's context is still given over to it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reserved: bool,
    /// How often it has been handed out, rework included.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attempt: u32,
    /// How often it was sent back since it was planned or retried.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rounds: u32,
    /// The model of its latest attempt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The latest report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
    /// Reports that came after it was taken from their author.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub late_reports: Vec<Report>,
    /// What code found out about the latest report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// Who was asked to review the latest report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reviewer: Option<String>,
    /// Every verdict, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reviews: Vec<Review>,
    /// Whether it went on with nobody to review it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unreviewed: bool,
    /// Why it last came back, failed or moved: what the next attempt must know.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
    /// The status that a pause interrupted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paused_from: Option<TaskStatus>,
    /// For a task with no order, how far its changes are on their way to the person's branch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merge: Option<Merge>,
    /// Each status that it has had, oldest first.
    #[serde(default)]
    pub history: Vec<Step>,
    /// Fields that came from another tool, kept as they were.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extra: BTreeMap<String, serde_json::Value>,
}

impl Task {
    /// Whether `agent` has it in hand right now.
    pub fn occupies(&self, agent: &str) -> bool {
        self.status.is_active() && self.assignee.as_deref() == Some(agent)
    }

    /// Whether it waits for the verdict of `reviewer`.
    pub fn awaits(&self, reviewer: &str) -> bool {
        self.status == TaskStatus::Review && self.reviewer.as_deref() == Some(reviewer)
    }

    /// Whether `agent` works on it, or keeps its context in case it comes back.
    pub fn is_held_by(&self, agent: &str) -> bool {
        self.reserved && self.assignee.as_deref() == Some(agent)
    }

    /// Whether it has ever been in the hands of `agent`.
    pub fn was_given_to(&self, agent: &str) -> bool {
        self.history
            .iter()
            .any(|step| step.status.is_active() && step.agent.as_deref() == Some(agent))
    }

    /// When its status last changed.
    pub fn updated(&self) -> Timestamp {
        self.history
            .last()
            .map_or(Timestamp::UNIX_EPOCH, |step| step.at)
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Where a task stands.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum TaskStatus {
    /// It waits for other tasks.
    Blocked,
    /// It waits for a free agent.
    #[default]
    Pending,
    /// It has an agent, and waits for a place to work in.
    Preparing,
    /// Its brief is on the way.
    Assigned,
    /// Its brief has been read.
    InProgress,
    /// It was reported, and waits for the checks.
    Checking,
    /// It waits for a verdict.
    Review,
    /// It passed, and waits to be merged.
    Landing,
    /// On hold.
    Paused,
    /// Accepted.
    Done,
    /// Given up, until someone retries it.
    Failed,
    /// Taken back.
    Cancelled,
}

impl TaskStatus {
    /// Whether it has not ended.
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Done | Self::Failed | Self::Cancelled)
    }

    /// Whether an agent has it in hand.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Preparing | Self::Assigned | Self::InProgress)
    }

    /// Whether its assignee has been told of it and owes a report.
    pub fn is_briefed(self) -> bool {
        matches!(self, Self::Assigned | Self::InProgress)
    }

    /// Whether it was reported and is not yet accepted.
    pub fn is_reported(self) -> bool {
        matches!(self, Self::Checking | Self::Review | Self::Landing)
    }

    /// The word that files use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Blocked => "blocked",
            Self::Pending => "pending",
            Self::Preparing => "preparing",
            Self::Assigned => "assigned",
            Self::InProgress => "in_progress",
            Self::Checking => "checking",
            Self::Review => "review",
            Self::Landing => "landing",
            Self::Paused => "paused",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }
}

impl fmt::Display for TaskStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// One entry of a task's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// When the status began.
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// The status.
    pub status: TaskStatus,
    /// The assignee at that time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
}

/// What an agent says about its work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// Its author.
    pub by: String,
    /// Its text.
    pub text: String,
    /// Where the files that came with it are kept.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<String>,
    /// How sure its author is, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
}

impl Report {
    /// A report of text alone.
    pub fn new(by: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            by: by.into(),
            text: text.into(),
            ..Self::default()
        }
    }
}

/// What code found out about a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    /// Whether there is a change to merge.
    pub changed: bool,
    /// The change and the result of the checks, written for the reviewer.
    pub summary: String,
    /// The commit that was checked. It is what gets reviewed and landed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

/// A reviewer's judgement of one attempt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    /// The reviewer.
    pub by: String,
    /// The judgement.
    pub verdict: Verdict,
    /// The reasons.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The model whose work was judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

/// Whether work is accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It goes on.
    Pass,
    /// It goes back.
    Reject,
}

impl std::str::FromStr for Verdict {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "pass" => Ok(Self::Pass),
            "reject" => Ok(Self::Reject),
            _ => Err("a verdict is `pass` or `reject`"),
        }
    }
}
