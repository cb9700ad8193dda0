//! Taking values out of a loosely written mapping, so that what is left can be kept.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::{Map, Value};

/// Keys whose presence shows that a mapping is a record itself, and no wrapper around others.
const IDS: [&str; 3] = ["id", "cmd_id", "task_id"];

/// The fields of one record that have not been taken yet.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields(pub Map<String, Value>);

impl Fields {
    /// The records in a value, in the order of `wrappers` where a mapping has several.
    pub fn all_in(value: Value, wrappers: &[&str]) -> Vec<Self> {
        match value {
            Value::Array(items) => items
                .into_iter()
                .flat_map(|item| Self::all_in(item, wrappers))
                .collect(),
            Value::Object(mut keys) => {
                let wraps = |key: &&&str| keys.get(**key).is_some_and(|inner| !inner.is_string());
                let found: Vec<_> = wrappers.iter().filter(wraps).collect();
                if found.is_empty() || IDS.iter().any(|id| keys.contains_key(*id)) {
                    return vec![Self(keys)];
                }
                found
                    .into_iter()
                    .filter_map(|key| keys.shift_remove(*key))
                    .flat_map(|inner| Self::all_in(inner, wrappers))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Takes the first of these keys that has a value that `read` understands.
    pub fn take<T>(&mut self, keys: &[&str], read: impl Fn(&Value) -> Option<T>) -> Option<T> {
        let (key, value) = keys
            .iter()
            .find_map(|key| Some((key, read(self.0.get(*key)?)?)))?;
        self.0.shift_remove(*key);
        Some(value)
    }

    /// Takes a value as text, unless it is empty.
    pub fn text(&mut self, keys: &[&str]) -> Option<String> {
        self.take(keys, |value| {
            Some(line(value)).filter(|text| !text.trim().is_empty())
        })
    }

    /// Takes a list, or the one item written in its place.
    pub fn list(&mut self, keys: &[&str]) -> Vec<String> {
        let items = self.take(keys, |value| {
            Some(value.as_array().map_or_else(
                || vec![line(value)],
                |items| items.iter().map(line).collect(),
            ))
        });
        items
            .into_iter()
            .flatten()
            .filter(|item| !item.is_empty())
            .collect()
    }

    /// Takes a mapping.
    pub fn inner(&mut self, key: &str) -> Self {
        Self(
            self.take(&[key], |value| value.as_object().cloned())
                .unwrap_or_default(),
        )
    }

    /// Takes a time. One without a zone is local, as the original's scripts write it.
    pub fn time(&mut self, keys: &[&str]) -> Option<Timestamp> {
        self.take(keys, |value| {
            let text = value.as_str()?.trim();
            text.parse().ok().or_else(|| {
                jiff::tz::TimeZone::system()
                    .to_timestamp(text.parse().ok()?)
                    .ok()
            })
        })
    }

    /// All that was not taken.
    pub fn rest(self) -> BTreeMap<String, Value> {
        self.0
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .collect()
    }
}

/// The text that was meant: YAML reads an unquoted `margin: 20mm` as a mapping.
pub(super) fn line(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(line).collect::<Vec<_>>().join("\n"),
        Value::Object(pairs) => pairs
            .iter()
            .map(|(key, value)| format!("{key}: {}", line(value)))
            .collect::<Vec<_>>()
            .join("\n"),
        other => other.to_string(),
    }
}
