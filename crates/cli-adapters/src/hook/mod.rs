//! A CLI's hook calls, in terms that hold for every CLI.

mod command;
mod payload;
mod reply;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use command::commands_in;
pub use command::{allow_entries, is_allowed};
pub use reply::{HookOutput, Reply};

use crate::{Channel, Error, LimitWindow, Result, UsageLog};

/// One call of a hook.
///
/// ```
/// use shogun_cli_adapters::{Event, Hook, Reply};
///
/// let args = ["codex".to_string(), "Stop".to_string()];
/// let hook = Hook::parse(&args, br#"{"last_assistant_message": "Done."}"#, |_| None)?;
/// assert_eq!(hook.event, Event::Stop { answer: Some("Done.".into()), continued: false });
///
/// let output = hook.reply(&Reply::Continue("Now the tests.".into()));
/// assert_eq!(output.stdout, r#"{"decision":"block","reason":"Now the tests."}"#);
/// # Ok::<(), shogun_cli_adapters::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hook {
    /// What happened.
    pub event: Event,
    /// The session, by the id that resumes it.
    pub session: Option<String>,
    /// Where the CLI is working.
    pub cwd: Option<PathBuf>,
    /// Where the CLI records this session's tokens.
    pub usage: Option<UsageLog>,
    /// The way into this session, for a CLI that tells only its hooks.
    pub channel: Option<Channel>,
    dialect: Dialect,
    /// The event as the CLI spells it.
    name: String,
    /// Whether a helper that the model started made the call. Text for the agent is not for it.
    from_subagent: bool,
    allowed: Vec<String>,
}

/// What a hook reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// A context began. Most CLIs say so only with its first prompt.
    SessionStart {
        /// Why it began.
        source: StartSource,
    },
    /// A prompt was taken.
    Prompt {
        /// Its text.
        text: String,
    },
    /// A tool is about to run.
    BeforeTool {
        /// The CLI's name for the tool.
        tool: String,
        /// The command line, if the tool is the shell.
        command: Option<String>,
    },
    /// A tool has run.
    AfterTool,
    /// A tool needs permission. Unless the reply is [`Reply::Allow`], a dialog may follow.
    PermissionRequest {
        /// The CLI's name for the tool.
        tool: String,
        /// The command line, if the tool is the shell.
        command: Option<String>,
    },
    /// A dialog needs a person.
    Dialog {
        /// What the CLI says about it.
        message: String,
    },
    /// The turn is ending.
    Stop {
        /// The model's last words.
        answer: Option<String>,
        /// Whether a hook already made this turn go on.
        continued: bool,
    },
    /// A person ended the turn.
    Interrupted,
    /// The turn ended in an error.
    Failure {
        /// Whether that was a rate or usage limit.
        limited: bool,
        /// The error; see [`reset_time`](crate::reset_time).
        message: String,
    },
    /// The context was summarised.
    Compacted,
    /// The session ended: the CLI exits, or its context is cleared.
    SessionEnd,
    /// How much of a subscription is used. This says nothing about the CLI's state.
    Limits {
        /// The plan's windows.
        windows: Vec<LimitWindow>,
    },
    /// Something with no bearing on the CLI's state.
    Other,
}

/// Why a context began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StartSource {
    /// The CLI started. Some say this after a reset too.
    Startup,
    /// An earlier session goes on.
    Resume,
    /// The context was reset.
    Clear,
    /// The context was summarised.
    Compact,
}

/// Whose payloads and replies a CLI's hooks use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dialect {
    Claude,
    Codex,
    Copilot,
    Kimi,
    Gemini,
    Opencode,
}

impl Dialect {
    const ALL: [Self; 6] = [
        Self::Claude,
        Self::Codex,
        Self::Copilot,
        Self::Kimi,
        Self::Gemini,
        Self::Opencode,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["claude", "codex", "copilot", "kimi", "gemini", "opencode"][self as usize]
    }
}

impl Hook {
    /// The largest payload read, in bytes. A tool's whole output can be in it.
    pub const MAX_PAYLOAD: usize = 64 << 20;

    /// Whether a helper that the model started made the call. Text for the agent is not for it.
    pub fn is_from_subagent(&self) -> bool {
        self.from_subagent
    }

    /// Reads a call from the arguments that follow
    /// [`hook_command`](crate::LaunchRequest::hook_command), from stdin and from the environment.
    ///
    /// # Errors
    /// [`Error::Hook`] if the arguments are not a plan's, or the payload is no JSON object.
    pub fn parse(
        args: &[String],
        stdin: &[u8],
        env: impl Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let [dialect, name, allowed @ ..] = args else {
            return Err(Error::Hook(
                "expected a dialect and an event, such as `claude Stop`".into(),
            ));
        };
        let dialect = Dialect::ALL
            .into_iter()
            .find(|known| known.name() == dialect)
            .ok_or_else(|| {
                Error::Hook(format!(
                    "`{dialect}` is none of {}",
                    Dialect::ALL.map(Dialect::name).join(", ")
                ))
            })?;
        if stdin.len() > Self::MAX_PAYLOAD {
            return Err(Error::Hook(format!(
                "the payload is over {} MiB",
                Self::MAX_PAYLOAD >> 20
            )));
        }
        let fields = serde_json::from_str(&String::from_utf8_lossy(stdin))
            .map_err(|error| Error::Hook(format!("the payload is no JSON object: {error}")))?;
        let payload = payload::Payload {
            dialect,
            fields: Value::Object(fields),
        };
        let from_subagent = payload.is_from_subagent();
        let socket = env("CLAUDE_CODE_MESSAGING_SOCKET")
            .filter(|path| dialect == Dialect::Claude && !path.is_empty());
        Ok(Self {
            event: payload.event(name, from_subagent),
            session: payload.session(),
            cwd: payload.text(&["/cwd"]).map(PathBuf::from),
            usage: payload.usage_log(&env),
            channel: socket.map(|path| Channel::ClaudeSocket(path.into())),
            dialect,
            name: name.clone(),
            from_subagent,
            allowed: allowed.to_vec(),
        })
    }
}
