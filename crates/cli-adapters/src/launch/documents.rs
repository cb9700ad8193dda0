//! Settings files of other programs, as data: merged, then written in the format of their name.

use std::path::Path;

use serde_json::Value;

use crate::{Error, Result};

/// Adds `more` to `target`: mappings merge, lists gain the items that they lack, the rest replaces.
pub(super) fn merge(target: &mut Value, more: Value) {
    match (target, more) {
        (_, Value::Null) => {}
        (Value::Object(fields), Value::Object(more)) => {
            for (key, value) in more {
                merge(fields.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(items), Value::Array(more)) => {
            for item in more {
                if !items.contains(&item) {
                    items.push(item);
                }
            }
        }
        (target, more) => *target = more,
    }
}

/// The person's file at `base`, if there is one, with `content` added.
pub(super) fn on_top_of(base: &Path, path: &Path, content: Value) -> Result<Value> {
    let Some(text) = shogun_store::read_text(base)?.filter(|text| !text.trim().is_empty()) else {
        return Ok(content);
    };
    let invalid = |cause: String| Error::Settings {
        path: base.into(),
        cause,
    };
    let mut document = match extension(path) {
        // Gemini CLI, OpenCode and OpenClaw all allow comments.
        "json" => json5::from_str(&text).map_err(|error| invalid(error.to_string()))?,
        "toml" => toml::from_str(&text).map_err(|error| invalid(error.to_string()))?,
        "yaml" => shogun_store::from_yaml(&text, base)?,
        _ => {
            return Ok(format!(
                "{}\n\n{}",
                text.trim_end(),
                content.as_str().unwrap_or_default()
            )
            .into());
        }
    };
    merge(&mut document, content);
    Ok(document)
}

pub(super) fn write(path: &Path, content: Value) -> Result<String, String> {
    match (extension(path), content) {
        (_, Value::String(text)) => Ok(text),
        ("json", Value::Null) => Ok("{}\n".into()),
        (_, Value::Null) => Ok(String::new()),
        ("json", data) => Ok(format!("{data:#}\n")),
        ("toml", data) => toml::to_string(&data).map_err(|error| error.to_string()),
        ("yaml", data) => shogun_store::to_yaml(&data).map_err(|error| error.to_string()),
        _ => Err(format!(
            "{} must be text, or be named .json, .toml or .yaml",
            path.display()
        )),
    }
}

pub(super) fn inline_toml(value: &Value) -> Result<String, String> {
    toml::Value::try_from(value)
        .map(|value| value.to_string())
        .map_err(|error| error.to_string())
}

fn extension(path: &Path) -> &str {
    path.extension()
        .and_then(|extension| extension.to_str())
        .unwrap_or_default()
}
