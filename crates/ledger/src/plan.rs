//! Plans as people and models write them, and the checks that they must pass.

use std::collections::HashMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{Error, Priority, Result};

/// The most tasks that one plan may add.
pub const MAX_PLAN_TASKS: usize = 5_000;
/// The longest text of an order, a task, a report or a question.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

const NAME_CHARS: usize = 40;

/// Tasks to add to an order, all or none.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The tasks, in any order.
    pub tasks: Vec<NewTask>,
}

impl Plan {
    /// Reads YAML or JSON: a mapping with `tasks`, or the bare list.
    ///
    /// # Errors
    /// Text that is neither, with `origin` and the place.
    pub fn parse(text: &str, origin: &Path) -> Result<Self> {
        Ok(match shogun_store::from_yaml(text, origin)? {
            Value::Null => return Err(Error::Empty("the plan".into())),
            Value::Array(_) => Self {
                tasks: shogun_store::from_yaml(text, origin)?,
            },
            _ => shogun_store::from_yaml(text, origin)?,
        })
    }
}

/// A task as a plan gives it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewTask {
    /// A short label, by which other tasks may wait for it.
    #[serde(default)]
    pub name: Option<String>,
    /// What to do. It must stand alone: the assignee starts on a fresh context.
    pub description: String,
    /// From 1 (recall) to 6 (create); 3 if left out.
    #[serde(default, alias = "bloom_level", deserialize_with = "bloom")]
    #[schemars(range(min = 1, max = 6))]
    pub bloom: Option<u8>,
    /// Names or ids of the tasks that must be done first.
    #[serde(default, alias = "blockedBy", deserialize_with = "lines")]
    pub blocked_by: Vec<String>,
    /// The only agent that may take it.
    #[serde(default)]
    pub assignee: Option<String>,
    /// The order's priority if left out.
    #[serde(default)]
    pub priority: Option<Priority>,
    /// What must be true when it is done.
    #[serde(default, alias = "acceptance_criteria", deserialize_with = "lines")]
    pub acceptance: Vec<String>,
    /// The files and folders that it will change.
    #[serde(default, deserialize_with = "lines")]
    pub files: Vec<String>,
    /// Why it matters.
    #[serde(default)]
    pub intent: Option<String>,
    /// What done looks like.
    #[serde(default)]
    pub end_state: Option<String>,
    /// Limits on how it is done.
    #[serde(default, deserialize_with = "lines")]
    pub constraints: Vec<String>,
}

impl NewTask {
    /// A task with nothing but its description.
    pub fn new(description: impl Into<String>) -> Self {
        Self {
            description: description.into(),
            ..Self::default()
        }
    }

    /// Its name, or the start of its description.
    pub(crate) fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| {
            let line = self.description.trim().lines().next().unwrap_or_default();
            match line.char_indices().nth(NAME_CHARS) {
                Some((end, _)) => format!("{}…", line[..end].trim_end()),
                None => line.to_owned(),
            }
        })
    }
}

fn bloom<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u8>, D::Error> {
    let Some(written) = Option::<Value>::deserialize(deserializer)?.map(line) else {
        return Ok(None);
    };
    match written.trim().trim_start_matches(['L', 'l']).parse() {
        Ok(level @ 1..=6) => Ok(Some(level)),
        _ => Err(D::Error::custom(format!(
            "`{written}` is not a Bloom level; use 1 to 6"
        ))),
    }
}

/// A list, or the one item that people write in its place.
fn lines<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let items = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        item => vec![item],
    };
    Ok(items
        .into_iter()
        .filter(|item| !item.is_null())
        .map(line)
        .collect())
}

/// The text that was meant: YAML reads an unquoted `margin: 20mm` as a mapping.
fn line(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Object(pairs) => {
            let pairs = pairs.into_iter().map(|(key, value)| match value {
                Value::Null => key,
                value => format!("{key}: {}", line(value)),
            });
            pairs.collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

/// Refuses a text that is blank or over [`MAX_TEXT_BYTES`], calling it `what`.
pub fn check_text(what: &str, text: &str) -> Result<()> {
    if text.trim().is_empty() {
        Err(Error::Empty(what.to_owned()))
    } else if text.len() > MAX_TEXT_BYTES {
        Err(Error::TooLong {
            what: what.to_owned(),
            bytes: text.len(),
        })
    } else {
        Ok(())
    }
}

/// Checks all that needs no ledger, and gives each named task's place in the plan.
pub(crate) fn check_plan(tasks: &[NewTask]) -> Result<HashMap<&str, usize>> {
    if tasks.is_empty() {
        return Err(Error::Empty("the plan".into()));
    }
    if tasks.len() > MAX_PLAN_TASKS {
        return Err(Error::TooManyTasks(tasks.len()));
    }
    let mut places = HashMap::new();
    for (place, task) in tasks.iter().enumerate() {
        check_text(
            &format!("the description of task {}", place + 1),
            &task.description,
        )?;
        if let Some(name) = &task.name
            && places.insert(name.as_str(), place).is_some()
        {
            return Err(Error::DuplicateName(name.clone()));
        }
    }
    match find_cycle(tasks, &places) {
        Some(cycle) => Err(Error::Cycle(
            cycle.iter().map(|&place| tasks[place].label()).collect(),
        )),
        None => Ok(places),
    }
}

/// A depth-first search with its own stack, since a chain may be as long as the plan.
fn find_cycle(tasks: &[NewTask], places: &HashMap<&str, usize>) -> Option<Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        OnPath,
        Clear,
    }
    let mut marks = vec![Mark::New; tasks.len()];
    for start in 0..tasks.len() {
        let mut path = vec![(start, tasks[start].blocked_by.iter())];
        while let Some((place, blockers)) = path.last_mut() {
            marks[*place] = Mark::OnPath;
            let Some(&next) = blockers.find_map(|name| places.get(name.as_str())) else {
                marks[*place] = Mark::Clear;
                path.pop();
                continue;
            };
            match marks[next] {
                Mark::New => path.push((next, tasks[next].blocked_by.iter())),
                Mark::OnPath => {
                    let cycle = path
                        .iter()
                        .map(|step| step.0)
                        .skip_while(|&place| place != next);
                    return Some(cycle.chain([next]).collect());
                }
                Mark::Clear => {}
            }
        }
    }
    None
}
