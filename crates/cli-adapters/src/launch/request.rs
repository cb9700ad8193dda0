use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::spec::Spec;

/// What a launch should be, in terms that hold for every CLI. A CLI ignores what it has no way
/// to do. Paths should be absolute.
#[derive(Clone, Debug, Default)]
pub struct LaunchRequest {
    /// A name for the session.
    pub name: String,
    /// Where the CLI will run.
    pub workdir: PathBuf,
    /// A folder for this agent alone, kept between launches. It holds the agent's hooks and
    /// permissions, so it must not be in one of [`Self::writable_dirs`].
    pub state_dir: PathBuf,
    /// The model; `None` leaves the choice to the CLI.
    pub model: Option<String>,
    /// Whether the model thinks; `None` leaves the choice to the CLI.
    pub thinking: Option<bool>,
    /// The reasoning effort, in the CLI's own words.
    pub effort: Option<String>,
    /// Text to add to the system prompt.
    pub instructions: String,
    /// The program and arguments that hooks call; see [`Hook::parse`](crate::Hook::parse).
    pub hook_command: Vec<String>,
    /// How much the CLI may do unasked.
    pub permissions: Permissions,
    /// Commands that run unasked, with any further arguments: `cargo test`, `git`.
    pub allow: Vec<String>,
    /// Whether commands and tools may reach the network unasked.
    pub network: bool,
    /// Whether the model may search the web unasked.
    pub web_search: bool,
    /// Folders that it may write to, beside the workdir.
    pub writable_dirs: Vec<PathBuf>,
    /// Folders that it may not write to, even inside the workdir. A sandbox stays open to those
    /// of [`Self::writable_dirs`] that are inside them; the CLI's own edit tools may not.
    pub read_only_dirs: Vec<PathBuf>,
    /// Folders to trust for this launch, beside the workdir, where a CLI has a way to say so.
    pub trusted_dirs: Vec<PathBuf>,
    /// MCP servers to add. Their tools run unasked.
    pub mcp_servers: Vec<McpServer>,
    /// A folder of skills, each at `NAME/SKILL.md`.
    pub skills_dir: Option<PathBuf>,
    /// Whether the CLI may open its own question dialog.
    pub questions: bool,
    /// A session to go on with, by the id that a hook reported.
    pub resume: Option<String>,
    /// The first prompt.
    pub prompt: Option<String>,
    /// Run one turn on [`Self::prompt`] with no terminal, print the answer and exit. Close stdin.
    pub headless: bool,
    /// More arguments.
    pub args: Vec<String>,
    /// More environment variables.
    pub env: BTreeMap<String, String>,
    /// The environment that the CLI will inherit, to find the person's own settings for it.
    pub user_env: BTreeMap<String, String>,
}

/// How much a CLI may do without asking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Permissions {
    /// Edit the working directory and run allowed commands; the CLI judges the rest, or asks.
    #[default]
    Default,
    /// Anything, with no sandbox and no questions.
    Bypass,
}

/// An MCP server that speaks on stdio.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct McpServer {
    /// The name that its tools are listed under.
    pub name: String,
    /// The program.
    pub command: String,
    /// Its arguments.
    #[serde(default)]
    pub args: Vec<String>,
    /// Its environment variables.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
}

impl LaunchRequest {
    /// A request with default permissions and nothing added.
    pub fn new(
        name: impl Into<String>,
        workdir: impl Into<PathBuf>,
        state_dir: impl Into<PathBuf>,
    ) -> Self {
        Self {
            name: name.into(),
            workdir: workdir.into(),
            state_dir: state_dir.into(),
            ..Self::default()
        }
    }

    pub(super) fn instructions_file(&self) -> PathBuf {
        self.state_dir.join("instructions.md")
    }

    /// What a description's templates can name.
    pub(super) fn variables(&self, spec: &Spec) -> Value {
        let hooks = spec
            .hooks
            .as_ref()
            .filter(|_| !self.hook_command.is_empty());
        let hook = hooks.map(|hooks| {
            shell_line(
                self.hook_command
                    .iter()
                    .map(String::as_str)
                    .chain([hooks.dialect.name()]),
            )
        });
        let commands = allowed_commands(&self.allow);
        let lines: Vec<_> = commands
            .iter()
            .map(|words| shell_line(words.iter().map(String::as_str)))
            .collect();
        let allow: Vec<_> = commands
            .iter()
            .zip(&lines)
            .map(|(words, line)| json!({ "words": words, "line": line }))
            .collect();
        let instructions = Some(&self.instructions).filter(|text| !text.is_empty());
        let paths = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| path.display().to_string())
                .collect::<Vec<_>>()
        };
        let mut env = self.user_env.clone();
        env.extend(
            spec.env
                .iter()
                .map(|(name, value)| (name.clone(), value.to_string())),
        );
        env.extend(self.env.clone());
        json!({
            "name": self.name,
            "workdir": self.workdir.to_string_lossy(),
            "state_dir": self.state_dir.to_string_lossy(),
            "model": self.model,
            "thinking": self.thinking == Some(true),
            "no_thinking": self.thinking == Some(false),
            "effort": self.effort,
            "instructions": instructions,
            "instructions_file": self.instructions_file().to_string_lossy(),
            "hook": hook,
            "hook_events": hooks.map(|hooks| &hooks.events),
            "bypass": self.permissions == Permissions::Bypass,
            "no_bypass": self.permissions != Permissions::Bypass,
            "allow": allow,
            "allow_args": shell_line(lines.iter().map(String::as_str)),
            "network": self.network,
            "web_search": self.web_search,
            "writable_dirs": paths(&self.writable_dirs),
            "read_only_dirs": paths(&self.read_only_dirs),
            "trusted_dirs": paths(&[std::slice::from_ref(&self.workdir), &self.trusted_dirs].concat()),
            "mcp_servers": self.mcp_servers,
            "skills_dir": self.skills_dir.as_ref().map(|path| path.to_string_lossy()),
            "no_questions": !self.questions,
            "resume": self.resume,
            "prompt": self.prompt,
            "headless": self.headless,
            "interactive": !self.headless,
            "env": env,
        })
    }
}

fn shell_line<'a>(words: impl Iterator<Item = &'a str>) -> String {
    shlex::Quoter::new()
        .allow_nul(true)
        .join(words)
        .expect("NUL is the only thing that can't be quoted")
}

/// CLIs judge each command of a line by itself, so `make && make test` allows two.
fn allowed_commands(allow: &[String]) -> Vec<Vec<String>> {
    let mut commands = Vec::new();
    for entry in allow {
        let entry = entry.trim().trim_end_matches(":*").trim_end_matches(" *");
        for words in crate::hook::commands_in(entry) {
            if !commands.contains(&words) {
                commands.push(words);
            }
        }
    }
    commands
}
