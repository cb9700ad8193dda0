use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{Due, Error, Result};

const LONGEST_TITLE: usize = 1_000;

/// Something that the person means to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Todo {
    /// Its name in the list.
    pub id: TodoId,
    /// What to do.
    pub title: String,
    /// When it must be done.
    #[serde(default)]
    pub due: Option<Due>,
    /// Whether it is still open.
    #[serde(default)]
    pub status: Status,
    /// How much it matters.
    #[serde(default)]
    pub priority: Priority,
    /// A free word, such as `home`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// More about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// When it was added.
    #[serde(default)]
    pub created_at: Timestamp,
}

impl Todo {
    /// Sorts by priority, then the nearest due date, then age.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        let due = self.due.map_or((Date::MAX, jiff::civil::Time::MAX), |due| {
            (due.date, due.time.unwrap_or(jiff::civil::Time::MAX))
        });
        (self.priority, due, self.id)
    }

    pub(crate) fn checked(mut self) -> Result<Self> {
        self.title = self.title.split_whitespace().collect::<Vec<_>>().join(" ");
        if self.title.is_empty() || self.title.chars().count() > LONGEST_TITLE {
            return Err(Error::Title(LONGEST_TITLE));
        }
        Ok(self)
    }
}

/// A to-do that is yet to be added. Its fields are those of [`Todo`].
#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// What to do.
    pub title: String,
    /// When it must be done.
    pub due: Option<Due>,
    /// How much it matters.
    pub priority: Priority,
    /// A free word, such as `home`.
    pub category: Option<String>,
    /// More about it.
    pub description: Option<String>,
}

impl Draft {
    /// A draft of medium priority, with no date.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    pub(crate) fn into_todo(self, id: TodoId, created_at: Timestamp) -> Result<Todo> {
        let Self {
            title,
            due,
            priority,
            category,
            description,
        } = self;
        Todo {
            id,
            title,
            due,
            status: Status::Pending,
            priority,
            category,
            description,
            created_at,
        }
        .checked()
    }
}

/// Reads a type from YAML with its `FromStr`, so that a hand edit is as free as a command line.
macro_rules! from_string {
    ($($name:ty),*) => {$(
        impl TryFrom<String> for $name {
            type Error = Error;

            fn try_from(text: String) -> Result<Self> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> Self {
                value.to_string()
            }
        }
    )*};
}
from_string!(TodoId, Priority, Due);

/// A to-do's number, shown as `VF-012`. `vf12` and `12` also read as that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TodoId(pub(crate) u64);

impl FromStr for TodoId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits = text
            .trim()
            .trim_start_matches(['V', 'v', 'F', 'f', '-', '#']);
        digits
            .parse::<u32>()
            .map(|number| Self(number.into()))
            .map_err(|_| Error::Id(text.to_owned()))
    }
}

impl fmt::Display for TodoId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VF-{:03}", self.0)
    }
}

/// How much a to-do matters, the most first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Priority {
    /// The hardest kind: first in line to be a day's frog.
    Frog,
    /// Before the usual.
    High,
    /// The usual.
    #[default]
    Medium,
    /// After the usual.
    Low,
}

impl FromStr for Priority {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "frog" | "🐸" => Ok(Self::Frog),
            "high" | "highest" | "urgent" | "critical" | "高" | "สูง" => Ok(Self::High),
            "medium" | "normal" | "中" | "กลาง" => Ok(Self::Medium),
            "low" | "低" | "ต่ำ" => Ok(Self::Low),
            _ => Err(Error::Priority(text.to_owned())),
        }
    }
}

impl fmt::Display for Priority {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Frog => "frog",
            Self::High => "high",
            Self::Medium => "medium",
            Self::Low => "low",
        })
    }
}

/// Where a to-do stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Still open.
    #[default]
    #[serde(alias = "in_progress")]
    Pending,
    /// Finished.
    #[serde(alias = "completed", alias = "complete")]
    Done,
    /// Dropped.
    #[serde(alias = "canceled")]
    Cancelled,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pending => "pending",
            Self::Done => "done",
            Self::Cancelled => "cancelled",
        })
    }
}
