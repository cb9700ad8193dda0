use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::{Agent, Error, Theme};

/// The texts that every theme starts from. English comes first and has every key.
const COMMON: [(&str, &str); 3] = [
    ("en", include_str!("../locales/en.yaml")),
    ("ja", include_str!("../locales/ja.yaml")),
    ("th", include_str!("../locales/th.yaml")),
];

/// Everything that people read about a team, in one language.
///
/// A key is looked up in the theme's words for the locale, then in the common words for the
/// locale, then in the same two for the theme's own locale, and last in English.
///
/// ```
/// let words = shogun_roster::Words::builtin("thai", "th")?;
/// assert_eq!(words.role_name("manager"), "ผู้จัดการ");
/// assert_eq!(words.status("done"), "เสร็จแล้ว");
/// # Ok::<(), shogun_roster::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Words {
    locale: String,
    texts: BTreeMap<String, String>,
}

impl Words {
    /// The words of a theme in a locale, which may be written `ja`, `JA` or `ja_JP.UTF-8`.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if neither the theme nor the common words have the locale.
    pub fn new(theme: &Theme, locale: &str) -> Result<Self, Error> {
        let locale = Self::match_locale(theme, locale)?;
        let mut layers = vec!["en", theme.locale.as_str(), locale.as_str()];
        layers.dedup();
        let mut texts = BTreeMap::new();
        for layer in layers {
            if let Some((name, source)) = COMMON.iter().find(|(name, _)| *name == layer) {
                texts.append(&mut shogun_store::from_yaml(source, Path::new(name))?);
            }
            texts.extend(theme.words.get(layer).cloned().unwrap_or_default());
        }
        Ok(Self { locale, texts })
    }

    /// The words of a built-in theme.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] for the theme or the locale.
    pub fn builtin(theme: &str, locale: &str) -> Result<Self, Error> {
        Self::new(&Theme::builtin(theme)?, locale)
    }

    /// The theme's own spelling of a locale. Unlike [`Words::new`], this parses nothing.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if neither the theme nor the common words have the locale.
    pub fn match_locale(theme: &Theme, locale: &str) -> Result<String, Error> {
        let common = COMMON.iter().map(|(name, _)| *name);
        let known: BTreeSet<_> = common
            .chain(theme.words.keys().map(String::as_str))
            .collect();
        let language = locale.split(['_', '-', '.']).next().unwrap_or(locale);
        [locale, language]
            .iter()
            .find_map(|wanted| known.iter().find(|name| name.eq_ignore_ascii_case(wanted)))
            .map(|name| (*name).to_owned())
            .ok_or_else(|| Error::unknown("locale", locale, &known))
    }

    /// The locale that these words are in.
    pub fn locale(&self) -> &str {
        &self.locale
    }

    /// The text for a key, if there is one.
    pub fn find(&self, key: &str) -> Option<&str> {
        self.texts.get(key).map(String::as_str)
    }

    /// The text for a key, or else the key itself, so that a gap shows but breaks nothing.
    pub fn get<'a>(&'a self, key: &'a str) -> &'a str {
        self.find(key).unwrap_or(key)
    }

    /// The text for a key with each `{name}` filled in. Values are inserted as they are, and
    /// never searched for further names.
    pub fn fill(&self, key: &str, values: &[(&str, &str)]) -> String {
        Self::fill_text(self.get(key), values)
    }

    /// Any text with each `{name}` filled in, as by [`Words::fill`]. Other braces stay as they are.
    pub fn fill_text(text: &str, values: &[(&str, &str)]) -> String {
        let mut pieces = text.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let filled = piece.split_once('}').and_then(|(name, rest)| {
                let (_, value) = values.iter().find(|(known, _)| *known == name)?;
                Some([*value, rest])
            });
            text.extend(filled.unwrap_or(["{", piece]));
        }
        text
    }

    /// Every key with its text, for a front end that does its own look-ups.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts
            .iter()
            .map(|(key, text)| (key.as_str(), text.as_str()))
    }

    /// The word for the status of an order, a task or an agent, such as `in_progress`.
    pub fn status<'a>(&'a self, status: &'a str) -> &'a str {
        self.find(&format!("status.{status}")).unwrap_or(status)
    }

    /// A role's display name.
    pub fn role_name<'a>(&'a self, role: &'a str) -> &'a str {
        self.find(&format!("role.{role}")).unwrap_or(role)
    }

    /// An agent's display name: the key `agent.ID`, or its role's name with its number, or its id.
    pub fn agent_name(&self, agent: &Agent) -> String {
        let id = agent.id.as_str();
        if let Some(name) = self.find(&format!("agent.{id}")) {
            return name.to_owned();
        }
        match (
            self.find(&format!("role.{}", agent.role)),
            id.strip_prefix(&agent.role),
        ) {
            (Some(role), Some("")) => role.to_owned(),
            (Some(role), Some(number)) if number.bytes().all(|byte| byte.is_ascii_digit()) => {
                self.fill("agent_name", &[("role", role), ("number", number)])
            }
            _ => id.to_owned(),
        }
    }

    /// How an agent in this role should think of itself and speak; empty if the theme is silent.
    pub fn persona(&self, role: &str) -> &str {
        self.find(&format!("persona.{role}")).unwrap_or_default()
    }

    /// One of the cries for a finished task, which are the lines of the key `cries`. The same
    /// `seed`, a task's number for instance, always picks the same one.
    pub fn battle_cry(&self, seed: usize) -> &str {
        let cries: Vec<_> = self.get("cries").lines().collect();
        cries
            .get(seed % cries.len().max(1))
            .copied()
            .unwrap_or_default()
    }
}
