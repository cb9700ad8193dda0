//! Changing the settings file in place.

use std::time::Duration;

use serde_json::Value;
use shogun_store::Lock;

use crate::yaml_text::lookup;
use crate::{Error, Home, Result, Settings, Team, YamlText};

const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

impl Home {
    /// Edits the settings file, keeping its comments and layout, and opens the team as it then is.
    ///
    /// The file need not be valid before the edit, so that a mistake can be mended this way.
    ///
    /// # Errors
    /// `edit` failed or its result makes no team that can work. The file is then unchanged.
    pub fn edit_settings(&self, edit: impl FnOnce(&mut YamlText) -> Result<()>) -> Result<Team> {
        let path = self.settings();
        let missing = || {
            Error::refused(format!("no team in {}", self.root().display()))
                .with_hint("`shogun init` makes one")
        };
        if !self.exists() {
            return Err(missing());
        }
        let _lock = Lock::acquire(&self.run().join("settings.lock"), LOCK_TIMEOUT)?;
        let mut text = YamlText::new(shogun_store::read_text(&path)?.ok_or_else(missing)?, &path)?;
        edit(&mut text)?;
        let settings = shogun_store::from_yaml(text.as_str(), &path).map_err(|error| match error {
            // The line belongs to a text that was never saved.
            shogun_store::Error::Invalid { message, .. } => Error::refused(message).spelt_out(),
            other => other.into(),
        });
        let team = settings.and_then(|settings| Team::with_settings(self.clone(), settings))?;
        // People link their settings into a folder of dotfiles.
        let path = path.canonicalize().map_err(Error::at("find", &path))?;
        shogun_store::replace(&path, text.as_str().as_bytes())?;
        Ok(team)
    }

    /// Sets one setting, or with `None` puts it back to its default.
    ///
    /// `key` is dotted, as in `agents.cook1.model`. `value` is read as YAML where the setting is
    /// not text, so `[a, b]` is a list and `7` a number.
    ///
    /// # Errors
    /// As for [`edit_settings`](Self::edit_settings).
    pub fn set_setting(&self, key: &str, value: Option<&str>) -> Result<Team> {
        self.edit_settings(|text| {
            let path = split_key(key, text.value());
            let path: Vec<_> = path.iter().map(String::as_str).collect();
            if let ["agents", id, ..] = path[..] {
                self.list_agents(text)?;
                if text.get(&["agents", id]).is_none() {
                    Team::open(self.clone())?.roster().get(id)?;
                }
            }
            let Some(value) = value else {
                if !text.remove(&path)? {
                    // Not written is fine; not a setting at all is a slip.
                    Team::open(self.clone())?.setting(Some(key))?;
                }
                return Ok(());
            };
            // The first reading that the settings take wins. Text goes first, to keep `a: b # c` whole.
            let typed = shogun_store::from_yaml::<Value>(value, "the value".as_ref()).ok();
            let structured = typed.clone().filter(|_| value.starts_with(['[', '{']));
            for reading in [
                structured,
                Some(value.into()),
                typed.clone(),
                Some(vec![value].into()),
            ]
            .into_iter()
            .flatten()
            {
                let mut attempt = text.clone();
                attempt.set(&path, reading)?;
                if let Ok(read) =
                    shogun_store::from_yaml::<Settings>(attempt.as_str(), &self.settings())
                {
                    // `no` is written back as `false`, which is what the schema and editors know.
                    let meant = lookup(&serde_json::to_value(read)?, &path)
                        .filter(|meant| {
                            meant.is_boolean()
                                || meant.is_number()
                                || meant.as_array().is_some_and(|items| *items == [value])
                        })
                        .cloned();
                    *text = attempt;
                    return meant.map_or(Ok(()), |meant| text.set(&path, meant));
                }
            }
            text.set(&path, typed.unwrap_or_else(|| value.into()))
        })
    }

    /// Writes out the theme's usual agents if the file lists none, so that one can be changed.
    ///
    /// # Errors
    /// The team can't be opened, or the text can't be edited.
    pub fn list_agents(&self, text: &mut YamlText) -> Result<()> {
        if text.get(&["agents", "0"]).is_some() {
            return Ok(());
        }
        let team = Team::open(self.clone())?;
        let agents = team
            .roster()
            .agents()
            .iter()
            .map(|agent| serde_json::json!({ "id": agent.id, "role": agent.role }));
        text.set(&["agents"], agents.collect::<Value>())
    }
}

impl Team {
    /// The value in force for a dotted key, or for none all the settings, defaults included.
    ///
    /// # Errors
    /// There is no such setting.
    pub fn setting(&self, key: Option<&str>) -> Result<Value> {
        let mut all = serde_json::to_value(self.settings())?;
        for (place, agent) in self.roster().agents().iter().enumerate() {
            let entry = &mut all["agents"][place];
            (entry["role"], entry["cli"], entry["model"]) = (
                agent.role.as_str().into(),
                self.cli_of(agent).into(),
                self.model_of(agent).into(),
            );
        }
        let Some(key) = key else { return Ok(all) };
        let mut value = &all;
        for step in split_key(key, &all) {
            value = lookup(value, &[&step]).ok_or_else(|| {
                let known: Vec<_> = match value {
                    Value::Array(items) => items
                        .iter()
                        .filter_map(|item| item["id"].as_str())
                        .collect(),
                    other => other
                        .as_object()
                        .into_iter()
                        .flat_map(|keys| keys.keys().map(String::as_str))
                        .collect(),
                };
                Error {
                    hint: (!known.is_empty()).then(|| crate::text::suggest(&step, &known)),
                    ..Error::refused(format!("no setting named `{key}`"))
                }
            })?;
        }
        Ok(value.clone())
    }
}

/// The steps of a dotted key. Model names hold dots themselves, so a key that exists is matched
/// whole, and a new one may be put in double quotes.
fn split_key(key: &str, root: &Value) -> Vec<String> {
    let (mut steps, mut rest, mut value) = (Vec::new(), key, Some(root));
    while !rest.is_empty() {
        let known = value
            .and_then(Value::as_object)
            .into_iter()
            .flat_map(|keys| keys.keys());
        let whole =
            known.filter_map(|name| Some((name.as_str(), rest.strip_prefix(name.as_str())?)));
        let existing = whole
            .filter(|(name, after)| {
                !name.is_empty() && (after.is_empty() || after.starts_with('.'))
            })
            .max_by_key(|(name, _)| name.len());
        let quoted = rest
            .strip_prefix('"')
            .and_then(|inner| inner.split_once('"'));
        let (step, after) = quoted
            .or(existing)
            .or(rest.split_once('.'))
            .unwrap_or((rest, ""));
        value = value.and_then(|value| lookup(value, &[step]));
        steps.push(step.to_owned());
        rest = after.strip_prefix('.').unwrap_or(after);
    }
    steps
}
