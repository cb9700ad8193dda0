//! Finding every mistake in a home, each with its place and its fix.

mod shape;

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shogun_roster::{Theme, Words};

use crate::text::suggest;
use crate::{Error, Home, PERSON, Result, Schema, Settings, Team, YamlText};

/// One mistake in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// Whether it stops the team from working, or only deserves a look.
    pub fatal: bool,
    /// The file.
    pub file: PathBuf,
    /// The line, from 1, where one is to blame.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// How to put it right.
    pub fix: Option<String>,
}

impl Problem {
    /// An error about `file`, with the place taken out of its message if it starts with one.
    pub(crate) fn of(file: &Path, error: impl Into<Error>) -> Self {
        let Error { message, hint, .. } = error.into();
        let rest = message
            .strip_prefix(&format!("{}:", file.display()))
            .unwrap_or(&message);
        let line = rest.split_once(':').and_then(|(line, _)| line.parse().ok());
        let cause = if line.is_some() {
            rest.split_once(' ').map_or(rest, |(_, cause)| cause)
        } else {
            rest.trim_start()
        };
        Self {
            fatal: true,
            file: file.to_owned(),
            line,
            message: cause.to_owned(),
            fix: hint,
        }
    }

    fn doubt(file: &Path, line: Option<usize>, message: String, fix: impl Into<String>) -> Self {
        Self {
            fatal: false,
            file: file.to_owned(),
            line,
            message,
            fix: Some(fix.into()),
        }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.file.display(), self.message)
    }
}

impl Home {
    /// Checks the settings, theme, instruction parts, inboxes and ledger, and changes none of them.
    ///
    /// # Errors
    /// There is no team here.
    pub fn validate(&self) -> Result<Vec<Problem>> {
        if !self.exists() {
            return Team::open(self.clone()).map(|_| Vec::new());
        }
        let mut problems = Vec::new();
        let theme = read::<Theme>(&self.theme(), "theme", &mut problems)?;
        if let Some((_, text)) = &theme {
            match Theme::from_yaml(text.as_str(), &self.theme()) {
                Ok(theme) => problems.extend(unknown_words(&theme, text, &self.theme())?),
                Err(error) => problems.push(blame(&self.theme(), text, error)),
            }
        }
        let settings = read::<Settings>(&self.settings(), "settings", &mut problems)?;
        let Some((_, text)) = settings.filter(|_| !problems.iter().any(|problem| problem.fatal))
        else {
            return Ok(problems);
        };
        match Team::open(self.clone()) {
            Ok(team) => {
                problems.extend(routing_doubts(&team, &text));
                problems.extend(cli_problems(&team, &text));
                problems.extend(instruction_problems(&team));
                problems.extend(queue_problems(&team));
            }
            Err(error) => problems.push(blame(&self.settings(), &text, error)),
        }
        Ok(problems)
    }
}

/// Reads a file as the program does. That stops at the first mistake, so if there is one, the
/// schema is asked for all of them.
fn read<T: DeserializeOwned>(
    path: &Path,
    schema: &str,
    problems: &mut Vec<Problem>,
) -> Result<Option<(T, YamlText)>> {
    let text = shogun_store::read_text(path)
        .map_err(Error::from)
        .and_then(|text| text.map(|text| YamlText::new(text, path)).transpose());
    let Some(text) = text.unwrap_or_else(|error| {
        problems.push(Problem::of(path, error));
        None
    }) else {
        return Ok(None);
    };
    match shogun_store::from_yaml(text.as_str(), path) {
        Ok(value) => return Ok(Some((value, text))),
        Err(error) => {
            let first = Problem::of(path, error);
            // Whatever the schema dislikes above that line is a spelling that the reader accepts.
            let mut later = shape::problems(Schema::named(schema)?, &text, path, |key| {
                serde_json::from_value::<T>(json!({ key: text.value()[key] })).is_ok()
            })?;
            later.retain(|problem| problem.line > first.line);
            problems.push(first);
            problems.extend(later);
        }
    }
    Ok(None)
}

/// Places an error of meaning on the last line that holds the first name that it quotes.
fn blame(file: &Path, text: &YamlText, error: impl Into<Error>) -> Problem {
    fn find(value: &Value, name: &str) -> Option<Vec<String>> {
        let under = |(step, value): (String, &Value)| match step == name {
            true => Some(vec![step]),
            false => Some([vec![step], find(value, name)?].concat()),
        };
        match value {
            Value::Object(keys) => keys
                .iter()
                .rev()
                .map(|(key, value)| (key.clone(), value))
                .find_map(under),
            Value::Array(items) => items
                .iter()
                .enumerate()
                .rev()
                .map(|(place, item)| (place.to_string(), item))
                .find_map(under),
            other => (other == name).then(Vec::new),
        }
    }
    let problem = Problem::of(file, error);
    let path = problem
        .message
        .split('`')
        .nth(1)
        .and_then(|name| find(text.value(), name));
    let line = path.map(|path| text.line_of(&path.iter().map(String::as_str).collect::<Vec<_>>()));
    Problem {
        line: problem.line.or(line),
        ..problem
    }
}

fn unknown_words(theme: &Theme, text: &YamlText, file: &Path) -> Result<Vec<Problem>> {
    let common = Words::new(
        &Theme {
            words: Default::default(),
            ..theme.clone()
        },
        "en",
    )?;
    let of_roles = theme
        .roles
        .iter()
        .flat_map(|role| ["role", "persona"].map(|kind| format!("{kind}.{}", role.name)));
    let known: Vec<_> = common
        .iter()
        .map(|(key, _)| key.to_owned())
        .chain(of_roles)
        .collect();
    let keys = theme
        .words
        .iter()
        .flat_map(|(locale, words)| words.keys().map(move |key| (locale, key)));
    let unknown = keys.filter(|(_, key)| !known.contains(key) && !key.starts_with("agent."));
    let doubts = unknown.map(|(locale, key)| {
        Problem::doubt(
            file,
            Some(text.line_of(&["words", locale, key])),
            format!("nothing shows the word `{key}`"),
            suggest(key, &known),
        )
    });
    Ok(doubts.collect())
}

fn routing_doubts(team: &Team, text: &YamlText) -> Vec<Problem> {
    let (policy, file) = (team.settings().policy(), team.home().settings());
    let doubt = |path: &[&str], message, fix: String| {
        Problem::doubt(&file, Some(text.line_of(path)), message, fix)
    };
    let (models, groups): (Vec<_>, Vec<_>) = policy
        .capability_tiers
        .iter()
        .map(|(model, tier)| (model.as_str(), tier.group()))
        .unzip();
    let listed =
        |known: &[&str], name: &str| known.iter().any(|known| known.eq_ignore_ascii_case(name));
    let nearest = |name, known: &[&str]| {
        if known.is_empty() {
            "`shogun models setup` writes the tiers".into()
        } else {
            suggest(name, known)
        }
    };

    let mut doubts = Vec::new();
    for model in policy
        .bloom_model_preference
        .iter()
        .flat_map(|(_, models)| models)
        .filter(|model| !listed(&models, model))
    {
        let message = format!(
            "the preferred model `{model}` is not in `capability_tiers`, so it is never chosen"
        );
        doubts.push(doubt(
            &["bloom_model_preference"],
            message,
            nearest(model, &models),
        ));
    }
    for group in policy
        .available_cost_groups
        .iter()
        .flatten()
        .filter(|group| !listed(&groups, group))
    {
        doubts.push(doubt(
            &["available_cost_groups"],
            format!("no model is in the cost group `{group}`"),
            nearest(group, &groups),
        ));
    }
    if let Some([lowest, ..]) = policy.uncovered().as_deref() {
        let fix = "add a stronger model, or accept that such tasks go to the best there is";
        doubts.push(doubt(
            &["capability_tiers"],
            format!("no paid model reaches {lowest} or above"),
            fix.into(),
        ));
    }
    doubts
}

fn cli_problems(team: &Team, text: &YamlText) -> Vec<Problem> {
    let clis = &team.settings().clis;
    let written = clis
        .names()
        .into_iter()
        .filter(|name| text.get(&["clis", name]).is_some());
    let broken = written.filter_map(|name| Some((name, clis.get(name).err()?)));
    let problems = broken.map(|(name, error)| Problem {
        line: Some(text.line_of(&["clis", name])),
        fix: error.hint(),
        ..Problem::of(&team.home().settings(), Error::failed(&error))
    });
    problems.collect()
}

fn instruction_problems(team: &Team) -> Vec<Problem> {
    let folder = team.home().instruction_parts();
    let compiled = team
        .roster()
        .agents()
        .iter()
        .try_for_each(|agent| team.instructions(agent, team.cli_of(agent)).map(drop));
    match compiled.and_then(|()| team.unused_instruction_parts()) {
        Ok(unused) => {
            let doubt = |name: String| {
                Problem::doubt(
                    &folder.join(name + ".md"),
                    None,
                    "no agent gets this part".into(),
                    "name it after one of the team's roles, agents or CLIs",
                )
            };
            unused.into_iter().map(doubt).collect()
        }
        Err(error) => vec![Problem::of(
            &named_file(&error, ".md").unwrap_or(folder),
            error,
        )],
    }
}

fn queue_problems(team: &Team) -> Vec<Problem> {
    let readers = team
        .roster()
        .agents()
        .iter()
        .map(|agent| agent.id.as_str())
        .chain([PERSON]);
    let inboxes = readers.map(|name| Ok(team.mailbox(name)?.peek().map(drop)?));
    let ledger = team
        .snapshot()
        .and_then(|ledger| Ok(ledger.all_orders().and(ledger.all_tasks()).map(drop)?));
    let errors = inboxes.chain([ledger]).filter_map(Result::err);
    errors
        .map(|error| {
            Problem::of(
                &named_file(&error, ".yaml").unwrap_or_else(|| team.home().queue()),
                error,
            )
        })
        .collect()
}

/// The file that an error starts with.
fn named_file(error: &Error, extension: &str) -> Option<PathBuf> {
    let (stem, _) = error.message.split_once(&format!("{extension}:"))?;
    Some(PathBuf::from(format!("{stem}{extension}"))).filter(|path| path.exists())
}
