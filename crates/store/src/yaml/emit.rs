//! Writing YAML. serde_yaml's own writer leaves `yes`, `1:30` and dates bare, which YAML 1.1
//! readers take for booleans, numbers and times, and it has no option to quote them.

use std::fmt::Write;

use serde::Serialize;
use serde_yaml::with::singleton_map_recursive;
use serde_yaml::{Mapping, Number, Value};

use crate::{Error, Result};

/// Parsers refuse a key of over 1,024 bytes unless `?` introduces it.
const LONGEST_SIMPLE_KEY: usize = 1000;

/// Writes a value as block YAML that [`from_yaml`](crate::from_yaml) and PyYAML both read back
/// exactly, with fields in their order and a final line end.
///
/// Text of several lines is a literal block where that is exact, and is quoted otherwise. Control
/// characters are always escaped, so the result is safe to show on a terminal.
///
/// # Errors
/// [`Error::Encode`] if the value's `Serialize` fails.
pub fn to_yaml<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    singleton_map_recursive::serialize(&value, serde_yaml::value::Serializer)
        .map(|value| document(&value))
        .map_err(|error| Error::Encode(error.to_string()))
}

pub(super) fn document(value: &Value) -> String {
    let mut out = String::new();
    node(&mut out, value, 0);
    out
}

/// Writes `value` from the present place to the end of its last line. Later lines get `indent`.
fn node(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Tagged(tagged) => node(out, &tagged.value, indent),
        Value::Mapping(entries) if !entries.is_empty() => mapping(out, entries, indent),
        Value::Sequence(items) if !items.is_empty() => {
            for (position, item) in items.iter().enumerate() {
                pad(out, if position == 0 { 0 } else { indent });
                out.push_str("- ");
                node(out, item, indent + 2);
            }
        }
        Value::String(text) if fits_block(text) => block(out, text, indent.max(2)),
        _ => {
            inline(out, value);
            out.push('\n');
        }
    }
}

fn mapping(out: &mut String, entries: &Mapping, indent: usize) {
    for (position, (key, value)) in entries.iter().enumerate() {
        pad(out, if position == 0 { 0 } else { indent });
        let start = out.len();
        if !inline(out, key) || out.len() - start > LONGEST_SIMPLE_KEY {
            out.truncate(start);
            out.push_str("? ");
            node(out, key, indent + 2);
            pad(out, indent);
            out.push_str(": ");
            node(out, value, indent + 2);
            continue;
        }
        let own_line = match (value.as_mapping(), value.as_sequence()) {
            (Some(entries), _) if !entries.is_empty() => Some(indent + 2),
            (_, Some(items)) if !items.is_empty() => Some(indent),
            _ => None,
        };
        out.push_str(if own_line.is_some() { ":\n" } else { ": " });
        pad(out, own_line.unwrap_or(0));
        node(out, value, own_line.unwrap_or(indent + 2));
    }
}

/// Writes a scalar or an empty collection on one line, and says whether `value` was one.
fn inline(out: &mut String, value: &Value) -> bool {
    match value {
        Value::Null => out.push_str("null"),
        Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Value::Number(value) => number(out, value),
        Value::String(text) if fits_plain(text) => out.push_str(text),
        Value::String(text) => quoted(out, text),
        Value::Sequence(items) if items.is_empty() => out.push_str("[]"),
        Value::Mapping(entries) if entries.is_empty() => out.push_str("{}"),
        _ => return false,
    }
    true
}

fn number(out: &mut String, number: &Number) {
    let text = number.to_string();
    // YAML 1.1 takes `1e21` for a string: it wants a point, and a sign on the exponent.
    let _ = match text.split_once('e') {
        Some((digits, exponent)) => {
            let point = if digits.contains('.') { "" } else { ".0" };
            let sign = if exponent.starts_with(['-', '+']) {
                ""
            } else {
                "+"
            };
            write!(out, "{digits}{point}e{sign}{exponent}")
        }
        None => out.write_str(&text),
    };
}

/// Whether a character may stand for itself inside a line.
fn is_printable(c: char) -> bool {
    !c.is_control()
        && !matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// Every number, date and indicator starts with a digit or punctuation, so those are all quoted.
fn fits_plain(text: &str) -> bool {
    const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    text.starts_with(|c: char| c.is_alphabetic() || c == '/')
        && !text.ends_with([' ', ':'])
        && text.chars().all(is_printable)
        && !text.contains(": ")
        // An error inside braces, where an edit of the settings may put it.
        && !text.contains(":?")
        && !text.contains(" #")
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// A block finds its indentation from its first line. Spaces that end a line would be lost to an
/// editor that trims them.
fn fits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\t', '\n'])
        && text
            .chars()
            .all(|c| is_printable(c) || c == '\n' || c == '\t')
        && !text.split('\n').any(|line| line.ends_with([' ', '\t']))
        && !text.ends_with("\n\n")
}

fn block(out: &mut String, text: &str, indent: usize) {
    out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
    for line in text.split_terminator('\n') {
        pad(out, if line.is_empty() { 0 } else { indent });
        out.push_str(line);
        out.push('\n');
    }
}

fn quoted(out: &mut String, text: &str) {
    out.push('"');
    for c in text.chars() {
        match c {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            c if is_printable(c) => out.push(c),
            c => {
                let _ = write!(out, "\\u{:04x}", u32::from(c));
            }
        }
    }
    out.push('"');
}

fn pad(out: &mut String, width: usize) {
    out.extend(std::iter::repeat_n(' ', width));
}
