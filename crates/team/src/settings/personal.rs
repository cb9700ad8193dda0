//! Settings for the person's projects, to-dos, screenshots and MCP servers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::civil::Time;
use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use shogun_saytask::{Due, Schedule};
use shogun_store::lenient_bool;

/// A folder that orders can be sent to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectSettings {
    /// Its working directory, from the folder that holds the home.
    #[serde(alias = "working_directory")]
    pub path: PathBuf,
    /// A longer name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What all its work is for. Every brief carries it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub north_star: Option<String>,
    /// Its own checks; the team's if unset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checks: Option<Vec<String>>,
    /// Untracked files to copy into its worktrees. The team's `bring` is for the team's own folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bring: Vec<String>,
    /// The command that readies its worktrees. The team's `setup` is for the team's own folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<String>,
    /// Whether it takes no more orders.
    #[serde(
        default,
        deserialize_with = "lenient_bool",
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub archived: bool,
}

/// An MCP server for the agents, which speaks on standard input and output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct McpServerSettings {
    /// The program.
    pub command: String,
    /// Its arguments.
    #[serde(default)]
    pub args: Vec<String>,
    /// Its environment variables.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
}

/// Where the person's screenshots are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScreenshotSettings {
    /// The folder that they are saved in. Every agent may look at the images in it.
    pub path: Option<PathBuf>,
}

/// When to-dos speak up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SayTaskSettings {
    /// The local time of the daily digest, or `off`.
    #[serde(deserialize_with = "time_or_off")]
    #[schemars(with = "Option<String>")]
    pub digest: Option<Time>,
    /// When to remind of what is due that day at no set time, or `off`.
    #[serde(deserialize_with = "time_or_off")]
    #[schemars(with = "Option<String>")]
    pub last_call: Option<Time>,
    /// How many minutes before a set time to remind of it.
    pub lead_minutes: u16,
    /// A time zone such as `Asia/Tokyo`; the system's if unset.
    pub timezone: Option<String>,
}

impl SayTaskSettings {
    pub(crate) fn schedule(&self) -> Schedule {
        let lead = jiff::SignedDuration::from_mins(self.lead_minutes.into());
        Schedule {
            digest: self.digest,
            last_call: self.last_call,
            lead,
        }
    }
}

impl Default for SayTaskSettings {
    fn default() -> Self {
        let Schedule {
            digest,
            last_call,
            lead,
        } = Schedule::default();
        Self {
            digest,
            last_call,
            lead_minutes: lead.as_mins() as u16,
            timezone: None,
        }
    }
}

/// A time of day, written as freely as in a due date.
fn time_or_off<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Time>, D::Error> {
    let is_off =
        |text: &String| ["off", "false", "no", "none", ""].contains(&text.to_lowercase().as_str());
    let Some(text) = Option::<String>::deserialize(deserializer)?.filter(|text| !is_off(text))
    else {
        return Ok(None);
    };
    let due = Due::read(&text, &jiff::ZonedDateTime::default()).map_err(D::Error::custom)?;
    due.time.map(Some).ok_or_else(|| {
        D::Error::custom(format!(
            "`{text}` is no time of day, such as 08:00, nor `off`"
        ))
    })
}
