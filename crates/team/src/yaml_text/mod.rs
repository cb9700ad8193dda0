//! Editing a person's YAML without disturbing its comments or layout.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value};
use yaml_edit::{Mapping, YamlFile, YamlNode};

use crate::{Error, Result};

/// The text of a YAML mapping, addressed by paths of keys. In a list, a step is an item's `id`
/// or its place from 0, so `["agents", "cook", "model"]` is the model of the agent `cook`.
///
/// Every edit is read back with the parser that the rest of the program uses, and is refused
/// unless it changed exactly the value that it was meant to.
#[derive(Clone, Debug)]
pub struct YamlText {
    text: String,
    origin: PathBuf,
    value: Value,
}

impl YamlText {
    /// Reads the text; `origin` names it in errors.
    ///
    /// # Errors
    /// It is not YAML.
    pub fn new(text: String, origin: &Path) -> Result<Self> {
        let value = shogun_store::from_yaml(&text, origin)?;
        Ok(Self {
            text,
            origin: origin.to_owned(),
            value,
        })
    }

    /// The text as it now stands.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// All that it holds.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The value at a path, if it is written there.
    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        lookup(&self.value, path)
    }

    /// Sets the value at a path, making the mappings that lead to it.
    ///
    /// # Errors
    /// The path leads through a scalar or a missing item, or to a value that an alias shares.
    pub fn set(&mut self, path: &[&str], value: impl Serialize) -> Result<()> {
        let mut expected = self.value.clone();
        *slot(&mut expected, path).ok_or_else(|| self.refusal(path))? =
            serde_json::to_value(value)?;
        self.rewrite(path, &expected, |old, root| {
            // The deepest collection that is written gets all that is new below it.
            let mut written = old.walk(root, path.split_last()?.1).into_iter().enumerate();
            let (depth, holder) = written
                .rfind(|(_, node)| node.as_mapping().is_some() || node.as_sequence().is_some())?;
            let (step, new) = (path[depth], node_of(lookup(&expected, &path[..=depth])?)?);
            if let YamlNode::Mapping(mapping) = holder {
                // The last of repeated keys counts, and `set` would change the first.
                (1..mapping.find_all_entries_by_key(step).count())
                    .for_each(|_| drop(mapping.remove(step)));
                mapping.set(step, new);
            } else {
                holder
                    .as_sequence()?
                    .set(old.place_in(&path[..depth], step)?, new);
            }
            Some(())
        })
    }

    /// Adds an item to the list at a path, unless it is there already.
    ///
    /// # Errors
    /// As for [`set`](Self::set).
    pub fn add(&mut self, path: &[&str], item: impl Serialize) -> Result<()> {
        let item = serde_json::to_value(item)?;
        let mut items = match self.get(path) {
            Some(Value::Array(items)) => items.clone(),
            Some(Value::Null) | None => Vec::new(),
            Some(only) => vec![only.clone()],
        };
        if items.contains(&item) {
            return Ok(());
        }
        items.push(item.clone());
        let mut expected = self.value.clone();
        *slot(&mut expected, path).ok_or_else(|| self.refusal(path))? = items.clone().into();
        // Appending keeps the comments between the items, which a new list would lose.
        let appended = self.rewrite(path, &expected, |old, root| {
            old.walk(root, path)
                .get(path.len())?
                .as_sequence()?
                .push(node_of(&item)?);
            Some(())
        });
        appended.or_else(|_| self.set(path, items))
    }

    /// Removes the key or the item at a path, and says whether it was there.
    ///
    /// # Errors
    /// As for [`set`](Self::set).
    pub fn remove(&mut self, path: &[&str]) -> Result<bool> {
        let (Some((step, parents)), Some(_)) = (path.split_last(), self.get(path)) else {
            return Ok(false);
        };
        let (mut expected, place) = (self.value.clone(), self.place_in(parents, step));
        match (slot(&mut expected, parents), place) {
            (Some(Value::Array(items)), Some(place)) => drop(items.remove(place)),
            (Some(Value::Object(keys)), _) => drop(keys.shift_remove(*step)),
            _ => return Err(self.refusal(path)),
        }
        self.rewrite(path, &expected, |old, root| {
            match old.walk(root, parents).get(parents.len())? {
                YamlNode::Mapping(mapping) => while mapping.remove(*step).is_some() {},
                list => drop(list.as_sequence()?.remove(place?)),
            }
            Some(())
        })?;
        Ok(true)
    }

    /// The line, from 1, of the key at a path, or of the nearest key above it that is written.
    pub fn line_of(&self, path: &[&str]) -> usize {
        let root = self
            .text
            .parse::<YamlFile>()
            .ok()
            .and_then(|file| file.document()?.as_mapping());
        let nodes = root.map(|root| self.walk(root, path)).unwrap_or_default();
        let starts = nodes
            .iter()
            .zip(path)
            .filter_map(|(holder, step)| match holder {
                YamlNode::Mapping(mapping) => {
                    mapping.find_all_entries_by_key(*step).last()?.key_node()
                }
                _ => None,
            });
        let items = nodes
            .windows(2)
            .filter(|pair| pair[0].as_sequence().is_some())
            .map(|pair| pair[1].clone());
        let offset = starts
            .chain(items)
            .map(|node| node.byte_range().start as usize)
            .max()
            .unwrap_or(0);
        self.text
            .bytes()
            .take(offset)
            .filter(|byte| *byte == b'\n')
            .count()
            + 1
    }

    /// The root and each node along a path, as far as it is written.
    fn walk(&self, root: Mapping, path: &[&str]) -> Vec<YamlNode> {
        let mut nodes = vec![YamlNode::Mapping(root)];
        for (depth, step) in path.iter().enumerate() {
            let next = match &nodes[depth] {
                YamlNode::Mapping(mapping) => mapping
                    .find_all_entries_by_key(*step)
                    .last()
                    .and_then(|entry| entry.value_node()),
                YamlNode::Sequence(list) => self
                    .place_in(&path[..depth], step)
                    .and_then(|place| list.get(place)),
                _ => None,
            };
            let Some(next) = next else { break };
            nodes.push(next);
        }
        nodes
    }

    fn place_in(&self, list: &[&str], step: &str) -> Option<usize> {
        place(self.get(list)?.as_array()?, step)
    }

    fn rewrite(
        &mut self,
        path: &[&str],
        expected: &Value,
        edit: impl FnOnce(&Self, Mapping) -> Option<()>,
    ) -> Result<()> {
        let mut lines = self.text.replace("\r\n", "\n");
        if !lines.is_empty() && !lines.ends_with('\n') {
            lines.push('\n');
        }
        let edited = if self.value.is_null() {
            // Nothing but comments, so there is no mapping to edit yet.
            Some(lines + &shogun_store::to_yaml(expected)?)
        } else {
            lines.parse::<YamlFile>().ok().and_then(|file| {
                edit(self, file.document()?.as_mapping()?)?;
                Some(file.to_string())
            })
        };
        let mut edited = edited.ok_or_else(|| self.refusal(path))?;
        if self.text.contains("\r\n") {
            edited = edited.replace('\n', "\r\n");
        }
        match Self::new(edited, &self.origin) {
            Ok(new) if same(&new.value, expected) => *self = new,
            _ => return Err(self.refusal(path)),
        }
        Ok(())
    }

    fn refusal(&self, path: &[&str]) -> Error {
        let (key, file) = (path.join("."), self.origin.display());
        Error::refused(format!(
            "cannot change `{key}` in {file} without disturbing the rest"
        ))
        .with_hint("edit the file by hand")
    }
}

pub(crate) fn lookup<'a>(root: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(root, |value, step| match value {
        Value::Array(items) => items.get(place(items, step)?),
        other => other.get(step),
    })
}

fn slot<'a>(root: &'a mut Value, path: &[&str]) -> Option<&'a mut Value> {
    path.iter().try_fold(root, |value, step| {
        if value.is_null() {
            *value = Map::new().into();
        }
        match value {
            Value::Array(items) => place(items, step).map(|place| &mut items[place]),
            other => Some(other.as_object_mut()?.entry(*step).or_insert(Value::Null)),
        }
    })
}

fn place(items: &[Value], step: &str) -> Option<usize> {
    let named = items.iter().position(|item| {
        item["id"]
            .as_str()
            .is_some_and(|id| id.eq_ignore_ascii_case(step))
    });
    named.or_else(|| step.parse().ok().filter(|place| *place < items.len()))
}

/// A value as a node, quoted as every other file of ours is.
fn node_of(value: &Value) -> Option<YamlNode> {
    let text = shogun_store::to_yaml(&serde_json::json!({ "new": value })).ok()?;
    text.parse::<YamlFile>().ok()?.document()?.get("new")
}

/// Equality in which a collection that lost its last entry may have become null.
fn same(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Null, Value::Object(keys)) => keys.is_empty(),
        (Value::Null, Value::Array(items)) => items.is_empty(),
        (Value::Object(actual), Value::Object(expected)) => {
            actual.len() == expected.len()
                && expected
                    .iter()
                    .all(|(key, value)| actual.get(key).is_some_and(|found| same(found, value)))
        }
        _ => actual == expected,
    }
}

#[cfg(test)]
mod tests;
