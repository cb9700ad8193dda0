//! What a JSON Schema finds wrong with a file, in words that say how to mend it.

use std::path::Path;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

use super::Problem;
use crate::text::suggest;
use crate::{Error, Result, Schema, YamlText};

/// It leaves out each top-level key that `reads_alone`, since the reader takes more spellings than the schema.
pub(super) fn problems(
    schema: Schema,
    text: &YamlText,
    file: &Path,
    reads_alone: impl Fn(&str) -> bool,
) -> Result<Vec<Problem>> {
    let schema = schema.json();
    let validator = jsonschema::validator_for(&schema).map_err(|error| Error::failed(&error))?;
    let found = validator
        .iter_errors(text.value())
        .flat_map(|error| explain(&error, &schema))
        .filter(|(pointer, ..)| !pointer.split('/').nth(1).is_some_and(&reads_alone));
    let mut problems: Vec<_> = found
        .map(|(pointer, message, fix)| {
            let steps: Vec<_> = pointer
                .split('/')
                .skip(1)
                .map(|step| step.replace("~1", "/").replace("~0", "~"))
                .collect();
            let line = text.line_of(&steps.iter().map(String::as_str).collect::<Vec<_>>());
            Problem {
                fatal: true,
                file: file.to_owned(),
                line: Some(line),
                message: format!("{}: {message}", steps.join(".")),
                fix,
            }
        })
        .collect();
    problems.sort_by_key(|problem| problem.line);
    Ok(problems)
}

/// The JSON Pointer, the message and the fix of each mistake behind one error.
fn explain(error: &ValidationError<'_>, schema: &Value) -> Vec<(String, String, Option<String>)> {
    let (at, value) = (error.instance_path().as_str(), error.instance().as_ref());
    let choices = choices(error);
    match error.kind() {
        Kind::AdditionalProperties { unexpected } => {
            let known = schema.pointer(
                &error
                    .schema_path()
                    .as_str()
                    .replace("/additionalProperties", "/properties"),
            );
            let known: Vec<_> = known
                .and_then(Value::as_object)
                .into_iter()
                .flat_map(|keys| keys.keys())
                .collect();
            let unknown = |key: &String| {
                (
                    format!("{at}/{key}"),
                    "unknown key".into(),
                    (!known.is_empty()).then(|| suggest(key, &known)),
                )
            };
            unexpected.iter().map(unknown).collect()
        }
        _ if !choices.is_empty() => {
            let word = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            vec![(
                at.to_owned(),
                format!("`{word}` is not one of its values"),
                Some(suggest(&word, &choices)),
            )]
        }
        // An optional value's other branch says only that it is not null.
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => context
            .iter()
            .take(1)
            .flatten()
            .flat_map(|error| explain(error, schema))
            .collect(),
        Kind::Type { .. } if is_another_spelling(error, schema) => Vec::new(),
        _ => vec![(at.to_owned(), error.to_string(), None)],
    }
}

/// The words that the schema would have taken in place of this value.
fn choices(error: &ValidationError<'_>) -> Vec<String> {
    match error.kind() {
        Kind::Constant { expected_value } => expected_value
            .as_str()
            .map(str::to_owned)
            .into_iter()
            .collect(),
        Kind::Enum { options } => options
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect(),
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => context
            .iter()
            .flatten()
            .filter(|inner| inner.instance_path() == error.instance_path())
            .flat_map(choices)
            .collect(),
        _ => Vec::new(),
    }
}

/// YAML lets people leave a value empty, write text that looks like a number, and say `no` for false.
fn is_another_spelling(error: &ValidationError<'_>, schema: &Value) -> bool {
    let wanted = schema
        .pointer(error.schema_path().as_str())
        .map(Value::to_string)
        .unwrap_or_default();
    match error.instance().as_ref() {
        Value::Null => true,
        Value::Array(_) | Value::Object(_) => false,
        scalar => {
            wanted.contains("string")
                || wanted.contains("boolean")
                    && shogun_store::lenient_bool::<_, bool>(scalar).is_ok()
        }
    }
}
