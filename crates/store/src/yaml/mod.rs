//! Reading and writing YAML.

mod emit;
mod slips;
mod survey;

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use serde::de::{self, DeserializeOwned};
use serde_yaml::with::singleton_map_recursive;

pub use emit::to_yaml;
use survey::Survey;

use crate::{Error, Result, read_text};

/// The most text that [`from_yaml`] and [`read_yaml`] take: 16 MiB.
pub const MAX_YAML_BYTES: usize = 16 << 20;
const MENDING_BYTES: usize = 4 << 20;

/// Reads a YAML file as [`from_yaml`] does, or `None` if there is none.
///
/// # Errors
/// Those of [`read_text`] and [`from_yaml`].
pub fn read_yaml<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let size = std::fs::metadata(path).map_or(0, |file| file.len());
    check_size(size, path, MAX_YAML_BYTES)?;
    read_text(path)?
        .map(|text| from_yaml(&text, path))
        .transpose()
}

/// Parses one YAML document. `origin` names the text in errors.
///
/// Of repeated keys the last wins, `<<` merges, and an enum's variant with data is a mapping with
/// one key. A `String` takes any scalar as it was typed, so `1.10` stays `1.10`. A number may be
/// quoted, and a lower-case variant may be written in any case.
///
/// # Errors
/// [`Error::Invalid`], with line, column and field. That includes nesting deeper than 128, and
/// aliases that add more than about 1 MiB or 16,000 values. [`Error::TooLarge`] past
/// [`MAX_YAML_BYTES`].
pub fn from_yaml<T: DeserializeOwned>(text: &str, origin: &Path) -> Result<T> {
    from_yaml_within(text, origin, MAX_YAML_BYTES)
}

/// [`from_yaml`] with another limit on the size in bytes.
///
/// # Errors
/// Those of [`from_yaml`].
pub fn from_yaml_within<T: DeserializeOwned>(text: &str, origin: &Path, limit: usize) -> Result<T> {
    check_size(text.len() as u64, origin, limit)?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let located = |error| locate(&error, text, origin);

    survey::check_brackets(text).map_err(located)?;
    // Most text needs no survey, and is parsed once.
    if !survey::may_have_aliases(text) {
        match parse(text) {
            Err(error) if error.to_string().contains("duplicate ") => {}
            outcome => return outcome.map_err(located),
        }
    }
    parse(&simplify(text).map_err(located)?).map_err(located)
}

fn parse<T: DeserializeOwned>(text: &str) -> serde_yaml::Result<T> {
    let mut text = Cow::Borrowed(text);
    // Each slip costs another pass, so a long text is allowed fewer.
    let mut passes = (MENDING_BYTES / (text.len() + 1)).min(100);
    loop {
        let error =
            match singleton_map_recursive::deserialize(serde_yaml::Deserializer::from_str(&text)) {
                Err(error) if passes > 0 => error,
                outcome => return outcome,
            };
        (text, passes) = (slips::mend(&text, &error).ok_or(error)?.into(), passes - 1);
    }
}

/// The same document without repeated keys and merges.
fn simplify(text: &str) -> serde_yaml::Result<Cow<'_, str>> {
    let survey = Survey::of(text)?;
    let text = survey.without_superseded_keys();
    if !survey.has_merges() {
        return Ok(text);
    }
    let mut value: serde_yaml::Value = serde_yaml::from_str(&text)?;
    value.apply_merge()?;
    Ok(emit::document(&value).into())
}

fn check_size(size: u64, origin: &Path, limit: usize) -> Result<()> {
    if size > limit as u64 {
        let path = origin.to_owned();
        return Err(Error::TooLarge { path, limit });
    }
    Ok(())
}

fn locate(error: &serde_yaml::Error, text: &str, origin: &Path) -> Error {
    let message = error.to_string();
    // The parser places a forbidden character by its byte offset alone.
    if let Some((cause, offset)) = message.rsplit_once(" at position ")
        && let Some(before) = offset.parse().ok().and_then(|offset| text.get(..offset))
    {
        return Error::invalid_after(origin, before, cause);
    }
    let (line, column) = error
        .location()
        .map_or((1, 1), |at| (at.line(), at.column()));
    let unseen = slips::unseen_cause(text, line).map(|cause| format!(" ({cause})"));
    Error::Invalid {
        path: origin.to_owned(),
        line,
        column,
        message: (message + &unseen.unwrap_or_default())
            .replacen(&format!(" at line {line} column {column}"), "", 1)
            .replace(
                "recursion limit exceeded",
                "nested more than 128 levels deep",
            ),
    }
}

/// Reads a boolean as people and YAML 1.1 spell it: `true`, `yes`, `on`, `y`, `1` and their
/// opposites, in any case, quoted or not.
///
/// Use it as `#[serde(default, deserialize_with = "lenient_bool")]` on a `bool` or an
/// `Option<bool>`. An empty value gives `false` or `None`.
///
/// # Errors
/// The format's own error for any other value.
pub fn lenient_bool<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: de::Deserializer<'de>,
    T: From<bool> + Default,
{
    let flag = deserializer.deserialize_any(Flag)?;
    Ok(flag.map(T::from).unwrap_or_default())
}

struct Flag;

impl de::Visitor<'_> for Flag {
    type Value = Option<bool>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("true or false")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Some(flag))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Self::Value, E> {
        match word.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "y" | "1" => Ok(Some(true)),
            "false" | "no" | "off" | "n" | "0" => Ok(Some(false)),
            _ => Err(E::invalid_value(de::Unexpected::Str(word), &self)),
        }
    }
}
