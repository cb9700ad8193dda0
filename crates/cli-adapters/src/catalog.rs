use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::spec::Spec;
use crate::{Adapter, Error, Result};

macro_rules! built_in {
    ($($name:literal),*) => {
        const NAMES: &[&str] = &[$($name),*];
        const DESCRIPTIONS: &[&str] = &[$(include_str!(concat!("../clis/", $name, ".yaml"))),*];
    };
}
built_in!(
    "claude",
    "codex",
    "copilot",
    "kimi",
    "opencode",
    "gemini",
    "openclaw",
    "hermes",
    "nanobot",
    "cursor",
    "antigravity"
);

/// What every description starts from.
const COMMON: &str = include_str!("../clis/common.yaml");

/// The built-in CLIs, with any that are added or patched.
///
/// It serialises as a mapping from name to description and holds only what was given, so it can
/// sit in a program's settings at no cost. In a patch, mappings merge, `null` removes, and
/// anything else replaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Catalog {
    patches: Map<String, Value>,
}

impl Catalog {
    /// The names of the built-in CLIs, best supported first.
    pub const BUILT_IN: &[&str] = NAMES;

    /// Reads a mapping from name to description.
    ///
    /// # Errors
    /// [`Error::Store`] if the text is no YAML mapping. Descriptions are checked by [`Self::get`].
    pub fn from_yaml(text: &str) -> Result<Self> {
        Ok(shogun_store::from_yaml(text, Path::new("clis"))?)
    }

    /// Whether nothing is added or patched.
    pub fn is_empty(&self) -> bool {
        self.patches.is_empty()
    }

    /// Every name: the built-in ones, then the added ones.
    pub fn names(&self) -> Vec<&str> {
        let added = self
            .patches
            .keys()
            .map(String::as_str)
            .filter(|name| !NAMES.contains(name));
        NAMES.iter().copied().chain(added).collect()
    }

    /// Whether a CLI has this name. Nothing is parsed.
    pub fn contains(&self, name: &str) -> bool {
        NAMES.contains(&name) || self.patches.contains_key(name)
    }

    /// Builds the adapter for a CLI. This compiles its patterns, so keep the result.
    ///
    /// # Errors
    /// [`Error::UnknownCli`], or [`Error::Description`] naming the wrong field.
    pub fn get(&self, name: &str) -> Result<Adapter> {
        let lineage = self.lineage(name)?;
        let mut description = parse_built_in(COMMON)?;
        for ancestor in lineage.iter().rev() {
            if let Some(index) = NAMES.iter().position(|built_in| built_in == ancestor) {
                patch(&mut description, &parse_built_in(DESCRIPTIONS[index])?);
            }
            if let Some(own) = self.patches.get(*ancestor).filter(|own| !own.is_null()) {
                patch(&mut description, own);
            }
        }
        let spec: Spec = serde_path_to_error::deserialize(description)
            .map_err(|error| Error::description(name, error.path(), error.inner()))?;
        Adapter::new(name, lineage[lineage.len() - 1], spec)
    }

    /// Finds the CLI that a pane runs, from its foreground command or else from its screen.
    pub fn recognise(&self, command: &str, capture: &str) -> Option<Adapter> {
        let adapters: Vec<_> = self
            .names()
            .into_iter()
            .filter_map(|name| self.get(name).ok())
            .collect();
        let runs = |adapter: &&Adapter| {
            Path::new(adapter.program())
                .file_name()
                .is_some_and(|file| file == command)
        };
        let shows = |adapter: &&Adapter| adapter.is_shown_in(capture);
        adapters
            .iter()
            .find(runs)
            .or_else(|| adapters.iter().find(shows))
            .cloned()
    }

    /// `name`, then what it extends, and so on.
    fn lineage<'a>(&'a self, name: &'a str) -> Result<Vec<&'a str>> {
        let mut lineage = Vec::new();
        let mut next = Some(name);
        while let Some(current) = next {
            if !self.contains(current) {
                let known = self.names().into_iter().map(String::from).collect();
                return Err(Error::UnknownCli {
                    name: current.into(),
                    known,
                });
            }
            if lineage.contains(&current) {
                return Err(Error::description(
                    name,
                    "extends",
                    format!("`{current}` extends itself"),
                ));
            }
            lineage.push(current);
            next = self
                .patches
                .get(current)
                .and_then(|own| own["extends"].as_str());
        }
        Ok(lineage)
    }
}

impl JsonSchema for Catalog {
    fn schema_name() -> Cow<'static, str> {
        "Clis".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        BTreeMap::<String, Option<Spec>>::json_schema(generator)
    }
}

fn parse_built_in(text: &str) -> Result<Value> {
    Ok(shogun_store::from_yaml(
        text,
        Path::new("a built-in description"),
    )?)
}

/// RFC 7386, keeping the order of keys.
fn patch(target: &mut Value, changes: &Value) {
    let Value::Object(changes) = changes else {
        *target = changes.clone();
        return;
    };
    if !target.is_object() {
        *target = Map::new().into();
    }
    let fields = target.as_object_mut().expect("made an object above");
    for (key, change) in changes {
        if change.is_null() {
            fields.shift_remove(key);
        } else {
            patch(fields.entry(key).or_insert(Value::Null), change);
        }
    }
}
