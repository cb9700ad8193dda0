//! The original's orders, tasks and reports, under the many names that models gave their fields.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::Value;
use shogun_bloom_router::Bloom;
use shogun_ledger::{NewTask, Priority};

use super::fields::{Fields, line};

const TIMES: [&str; 4] = ["timestamp", "assigned_at", "created_at", "date"];
const PARENTS: [&str; 3] = ["parent_cmd", "cmd_id", "cmd_ref"];

/// What a status word comes to. The word itself is kept beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Waiting,
    Blocked,
    Started,
    /// Put off, or a word that we can't read: open, but nothing is spent on it until it is resumed.
    Held,
    Done,
    Failed,
    Cancelled,
}

impl Standing {
    fn of(word: Option<&str>) -> Self {
        let word = word
            .unwrap_or("pending")
            .trim()
            .to_lowercase()
            .replace([' ', '-'], "_");
        match word.as_str() {
            "pending" | "new" | "queued" | "todo" | "open" | "ready" | "approved" => Self::Waiting,
            "blocked" | "pending_blocked" => Self::Blocked,
            "assigned" | "in_progress" | "dispatched" | "implementing" | "work" | "working"
            | "active" | "running" | "started" => Self::Started,
            "done" | "completed" | "complete" | "finished" | "closed" | "pass" | "passed"
            | "success" | "merged" | "resolved" => Self::Done,
            "failed" | "fail" | "error" => Self::Failed,
            "cancelled" | "canceled" | "obsolete" | "superseded" | "aborted" | "skipped" => {
                Self::Cancelled
            }
            other if other.starts_with("done_") || other.starts_with("completed_") => Self::Done,
            _ => Self::Held,
        }
    }

    pub fn is_running(self) -> bool {
        matches!(self, Self::Waiting | Self::Started)
    }

    pub fn is_open(self) -> bool {
        !matches!(self, Self::Done | Self::Failed | Self::Cancelled)
    }
}

/// What all three kinds have.
#[derive(Clone, Debug)]
pub(super) struct Common {
    pub id: Option<String>,
    pub standing: Standing,
    pub at: Option<Timestamp>,
    pub extra: BTreeMap<String, Value>,
}

impl Common {
    fn new(id: Option<String>, mut fields: Fields) -> Self {
        let (word, at) = (fields.text(&["status"]), fields.time(&TIMES));
        let standing = Standing::of(word.as_deref());
        let mut extra = fields.rest();
        for (key, value) in [("original_id", &id), ("original_status", &word)] {
            extra.extend(value.clone().map(|value| (key.to_owned(), value.into())));
        }
        Self {
            id,
            standing,
            at,
            extra,
        }
    }
}

pub(super) struct OldOrder {
    pub common: Common,
    pub text: String,
    pub priority: Priority,
    pub project: Option<String>,
}

impl OldOrder {
    pub fn read(mut fields: Fields) -> Option<Self> {
        let id = fields.text(&["id", "cmd_id"]);
        let mut parts: Vec<_> = ["title", "purpose", "command", "description", "details"]
            .iter()
            .filter_map(|key| fields.text(&[key]))
            .collect();
        parts.extend(
            fields
                .text(&["north_star"])
                .map(|why| format!("Why it matters: {why}")),
        );
        let criteria = fields.list(&["acceptance_criteria"]);
        if !criteria.is_empty() {
            parts.push(format!("Done when:\n- {}", criteria.join("\n- ")));
        }
        let text = Some(
            parts
                .iter()
                .map(|part| part.trim_end())
                .collect::<Vec<_>>()
                .join("\n\n"),
        )
        .filter(|text| !text.is_empty())
        .or(id.clone())?;
        let priority = priority(&mut fields).unwrap_or_default();
        let project = fields.0.get("project").map(line);
        Some(Self {
            common: Common::new(id, fields),
            text,
            priority,
            project,
        })
    }
}

pub(super) struct OldTask {
    pub common: Common,
    pub task: NewTask,
    pub parent: Option<String>,
    pub blocked_by: Vec<String>,
    pub report: Option<OldReport>,
}

impl OldTask {
    /// `None` for the placeholder of an idle worker. `owner` is the agent whose file it is in.
    pub fn read(mut fields: Fields, owner: Option<&str>) -> Option<Self> {
        let id = fields.text(&["task_id", "id"]);
        let idle = fields
            .0
            .get("status")
            .is_some_and(|status| status == "idle");
        let parts: Vec<_> = ["title", "description", "details"]
            .iter()
            .filter_map(|key| fields.text(&[key]))
            .collect();
        if id.is_none() && (idle || parts.is_empty()) {
            return None;
        }
        let task = NewTask {
            name: id.clone(),
            bloom: fields
                .take(&["bloom_level", "bloom"], |value| {
                    line(value).parse::<Bloom>().ok()
                })
                .map(u8::from),
            assignee: fields
                .text(&["assigned_to", "agent", "worker_id", "assignee"])
                .or(owner.map(str::to_owned)),
            priority: priority(&mut fields),
            acceptance: fields.list(&["acceptance_criteria"]),
            files: fields.list(&["target_path"]),
            ..NewTask::new(if parts.is_empty() {
                id.clone()?
            } else {
                parts.join("\n\n")
            })
        };
        let (parent, blocked_by) = (
            fields.text(&PARENTS),
            fields.list(&["blocked_by", "blockedBy"]),
        );
        Some(Self {
            common: Common::new(id, fields),
            task,
            parent,
            blocked_by,
            report: None,
        })
    }

    /// A stand-in for a task that only its report still speaks of, as each new task overwrote the last.
    pub fn behind(report: &OldReport) -> Self {
        let id = report.common.id.clone();
        let extra = id
            .iter()
            .map(|id| ("original_id".to_owned(), id.as_str().into()))
            .collect();
        let description = format!("Known only from the report of {}", report.by);
        Self {
            common: Common {
                extra,
                standing: Standing::Held,
                ..report.common.clone()
            },
            task: NewTask {
                name: id,
                assignee: Some(report.by.clone()),
                ..NewTask::new(description)
            },
            parent: report.parent.clone(),
            blocked_by: Vec::new(),
            report: None,
        }
    }
}

pub(super) struct OldReport {
    pub common: Common,
    pub by: String,
    pub text: String,
    pub parent: Option<String>,
}

impl OldReport {
    /// `None` for a placeholder.
    pub fn read(mut fields: Fields, owner: &str) -> Option<Self> {
        let id = fields.text(&["task_id", "id"]);
        let mut result = fields.inner("result");
        let text = result
            .text(&["summary"])
            .or_else(|| fields.text(&["summary", "result"]));
        if !result.0.is_empty() {
            fields.0.insert("result".into(), result.0.into());
        }
        if id.is_none() && text.is_none() {
            return None;
        }
        let by = fields
            .text(&["worker_id", "agent"])
            .unwrap_or_else(|| owner.to_owned());
        let parent = fields.text(&PARENTS);
        Some(Self {
            by,
            parent,
            text: text.unwrap_or_default(),
            common: Common::new(id, fields),
        })
    }
}

fn priority(fields: &mut Fields) -> Option<Priority> {
    fields.take(&["priority"], |value| value.as_str()?.parse().ok())
}
