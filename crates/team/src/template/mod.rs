//! Team templates: a team, its missions and its first tasks in one TOML file.

mod launch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_bloom_router::Bloom;
use shogun_ledger::Priority;
use shogun_roster::{AgentId, ModelTier};

pub use launch::Launch;

use crate::text::suggest;
use crate::{Error, Result};

const BUILT_IN: [(&str, &str); 5] = [
    (
        "code-review",
        include_str!("../../templates/code-review.toml"),
    ),
    (
        "full-stack",
        include_str!("../../templates/full-stack.toml"),
    ),
    (
        "hedge-fund",
        include_str!("../../templates/hedge-fund.toml"),
    ),
    (
        "research-paper",
        include_str!("../../templates/research-paper.toml"),
    ),
    (
        "strategy-room",
        include_str!("../../templates/strategy-room.toml"),
    ),
];
const MAX_BYTES: usize = 1 << 20;

/// A team and its first tasks, in ClawTeam's TOML format with a few more keys.
///
/// In every text, `{goal}`, `{team_name}` and `{agent_name}` are filled in at launch.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Template {
    template: Outline,
    #[serde(skip)]
    source: String,
    #[serde(skip)]
    ignored: Vec<String>,
}

/// The team.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
struct Outline {
    /// Its name; the file's if left out.
    #[serde(default)]
    name: String,
    /// One line about it.
    #[serde(default)]
    description: String,
    /// The CLI that agents run, with further arguments; your usual one if left out.
    #[serde(default)]
    command: Vec<String>,
    /// `tmux` or `subprocess`.
    backend: Option<String>,
    /// The model of agents that get none otherwise.
    model: Option<String>,
    /// Whether agents get a model by their type.
    model_strategy: Option<Strategy>,
    /// The team size above which adding an agent draws a warning.
    max_agents: Option<u32>,
    /// The agent that talks with you, plans, reviews and closes the order.
    leader: Member,
    /// The agents that take tasks.
    #[serde(default)]
    agents: Vec<Member>,
    /// The first tasks.
    #[serde(default)]
    tasks: Vec<Job>,
}

/// How agents get a model that names none.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    /// Strong for leaders, reviewers, architects and managers, and balanced for the rest
    #[serde(alias = "Auto", alias = "AUTO")]
    Auto,
    /// The template's model, or your default
    #[serde(alias = "None", alias = "NONE")]
    None,
}

/// One agent.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
struct Member {
    /// Its id.
    name: AgentId,
    /// What kind of agent it is, in words.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Its mission. If it owns no task, this is its first one.
    task: Option<String>,
    /// Its own CLI, with further arguments.
    #[serde(default)]
    command: Vec<String>,
    /// Its own model.
    model: Option<String>,
    /// The class of its model.
    model_tier: Option<ModelTier>,
    /// Why its work matters.
    intent: Option<String>,
    /// What done looks like.
    end_state: Option<String>,
    /// Limits on how it works.
    #[serde(default)]
    constraints: Vec<String>,
}

/// One task.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
struct Job {
    /// A short label, by which other tasks may wait for it.
    subject: String,
    /// What to do.
    description: Option<String>,
    /// Who does it; whoever is free if left out. The leader does its own when it closes the order.
    owner: Option<String>,
    /// Subjects of the tasks that must be done first.
    #[serde(default)]
    blocked_by: Vec<String>,
    /// Its Bloom level.
    bloom: Option<Bloom>,
    /// Which ready task goes first.
    priority: Option<Priority>,
    /// What must be true when it is done.
    #[serde(default)]
    acceptance: Vec<String>,
    /// The files and folders that it will change.
    #[serde(default)]
    files: Vec<String>,
    /// Why it matters.
    intent: Option<String>,
    /// What done looks like.
    end_state: Option<String>,
    /// Limits on how it is done.
    #[serde(default)]
    constraints: Vec<String>,
}

impl Template {
    /// Finds a template: a path to a `.toml` file, else `NAME.toml` in the first of `folders`
    /// that has it, else a built-in one.
    ///
    /// # Errors
    /// There is none of that name, or it is malformed.
    pub fn find(name: &str, folders: &[PathBuf]) -> Result<Self> {
        let paths = match name.ends_with(".toml") || name.contains(std::path::is_separator) {
            true => vec![PathBuf::from(name)],
            false => folders
                .iter()
                .map(|folder| folder.join(format!("{name}.toml")))
                .collect(),
        };
        for path in paths {
            if let Some(text) = shogun_store::read_text(&path)? {
                return Self::parse(&text, &path);
            }
        }
        match BUILT_IN.iter().find(|(known, _)| *known == name) {
            Some((_, text)) => Self::parse(text, name.as_ref()),
            None => Err(Error::refused(format!("no template named `{name}`"))
                .with_hint(suggest(name, &Self::names(folders)))),
        }
    }

    /// The names of the built-in templates and of those in `folders`.
    pub fn names(folders: &[PathBuf]) -> Vec<String> {
        let files = folders
            .iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten();
        let own = files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()));
        own.chain(BUILT_IN.map(|(name, _)| name.to_owned()))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// Reads a template; `origin` names it in errors.
    ///
    /// # Errors
    /// It is malformed, with the line.
    pub fn parse(text: &str, origin: &Path) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err(Error::refused(format!(
                "{} is over {} MB",
                origin.display(),
                MAX_BYTES >> 20
            )));
        }
        let source = text.replace("\r\n", "\n").replace('\r', "\n");
        let located = |error: toml::de::Error| {
            let line = source
                .bytes()
                .take(error.span().map_or(0, |span| span.start))
                .filter(|byte| *byte == b'\n')
                .count()
                + 1;
            Error::refused(format!("{}:{line}: {}", origin.display(), error.message()))
                .with_hint(format!("correct line {line}, then try again"))
                .spelt_out()
        };
        let mut template: Self = toml::from_str(&source).map_err(located)?;
        let written = toml::from_str(&source).map_err(located)?;
        template.ignored = ignored_keys(&written, &serde_json::to_value(&template)?);
        if template.template.name.is_empty() {
            template.template.name = origin
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
        }
        Ok(Self { source, ..template })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.template.name
    }

    /// One line about it.
    pub fn description(&self) -> &str {
        &self.template.description
    }

    /// Its agents' ids, the leader's first.
    pub fn agents(&self) -> impl Iterator<Item = &str> {
        self.members().map(|member| member.name.as_str())
    }

    /// Its TOML text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// A remark on each key that has no effect. ClawTeam ignores such keys, so they are no error.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    fn members(&self) -> impl Iterator<Item = &Member> {
        std::iter::once(&self.template.leader).chain(&self.template.agents)
    }
}

fn ignored_keys(written: &toml::Value, read: &serde_json::Value) -> Vec<String> {
    let remarks: BTreeSet<_> = match (written, read) {
        (toml::Value::Array(written), serde_json::Value::Array(read)) => written
            .iter()
            .zip(read)
            .flat_map(|(written, read)| ignored_keys(written, read))
            .collect(),
        (toml::Value::Table(written), serde_json::Value::Object(read)) => {
            let remarks =
                written
                    .iter()
                    .flat_map(|(key, value)| match (key.as_str(), read.get(key)) {
                        (_, Some(read)) => ignored_keys(value, read),
                        ("task_type", None) => Vec::new(),
                        ("retry", None) => vec![
                            "`retry` is ignored: every agent that exits is restarted, with backoff"
                                .into(),
                        ],
                        (_, None) => vec![format!(
                            "`{key}` is ignored: {}",
                            suggest(key, &read.keys().collect::<Vec<_>>())
                        )],
                    });
            remarks.collect()
        }
        _ => BTreeSet::new(),
    };
    remarks.into_iter().collect()
}
