//! The CLIs' payloads. They share most names, so one reader tries each spelling.

use std::path::PathBuf;

use serde_json::Value;

use super::{Dialect, Event, StartSource};
use crate::usage::window;
use crate::{UsageFormat, UsageLog};

pub(super) struct Payload {
    pub dialect: Dialect,
    pub fields: Value,
}

impl Payload {
    pub(super) fn event(&self, name: &str, from_subagent: bool) -> Event {
        let message = |pointers| self.text(pointers).unwrap_or_default();
        match name {
            "PreToolUse" | "preToolUse" | "BeforeTool" => Event::BeforeTool {
                tool: self.tool(),
                command: self.command(),
            },
            "PostToolUse" | "PostToolUseFailure" | "postToolUse" | "AfterTool" => Event::AfterTool,
            "PermissionRequest" | "permissionRequest" => Event::PermissionRequest {
                tool: self.tool(),
                command: self.command(),
            },
            "Notification" | "notification" => match message(&["/notification_type"]).as_str() {
                "permission_prompt" | "elicitation_dialog" | "ToolPermission" => Event::Dialog {
                    message: message(&["/message"]),
                },
                _ => Event::Other,
            },
            // A helper's turn begins and ends inside the agent's own.
            _ if from_subagent => Event::Other,
            "SessionStart" | "sessionStart" | "sessionJoined" => Event::SessionStart {
                source: match message(&["/source"]).as_str() {
                    "resume" => StartSource::Resume,
                    "clear" => StartSource::Clear,
                    "compact" => StartSource::Compact,
                    _ => StartSource::Startup,
                },
            },
            "UserPromptSubmit" | "userPromptSubmitted" | "BeforeAgent" => Event::Prompt {
                text: message(&["/prompt", "/prompt/0/text"]),
            },
            "Stop" | "agentStop" | "AfterAgent" => Event::Stop {
                answer: self.text(&[
                    "/last_assistant_message",
                    "/response_text",
                    "/prompt_response",
                ]),
                continued: self.fields["stop_hook_active"] == true,
            },
            "StopFailure" => {
                let kind = message(&["/error", "/error_type"]);
                Event::Failure {
                    limited: kind == "rate_limit"
                        || kind.contains("RateLimit")
                        || kind.contains("Quota"),
                    message: self
                        .text(&["/last_assistant_message", "/error_message"])
                        .unwrap_or(kind),
                }
            }
            "Interrupt" => Event::Interrupted,
            // Copilot has no hook for afterwards.
            "PostCompact" | "preCompact" => Event::Compacted,
            "SessionEnd" | "sessionEnd" => Event::SessionEnd,
            "StatusLine" => {
                let read = |(key, minutes)| {
                    let limit = &self.fields["rate_limits"][key];
                    window(minutes, &limit["used_percentage"], &limit["resets_at"])
                };
                Event::Limits {
                    windows: [("five_hour", 300), ("seven_day", 10_080)]
                        .into_iter()
                        .filter_map(read)
                        .collect(),
                }
            }
            _ => Event::Other,
        }
    }

    pub(super) fn session(&self) -> Option<String> {
        // It ends up on a command line, where it must not pass for a flag.
        self.text(&["/session_id", "/sessionId"])
            .filter(|id| id.starts_with(char::is_alphanumeric))
    }

    pub(super) fn is_from_subagent(&self) -> bool {
        self.text(&["/agent_id"])
            .is_some_and(|agent| agent != "main")
    }

    /// Copilot and Kimi name their log only when a turn ends, which a looping agent's never does.
    pub(super) fn usage_log(&self, env: &impl Fn(&str) -> Option<String>) -> Option<UsageLog> {
        let named = || self.text(&["/transcript_path"]).map(PathBuf::from);
        let home = |variable, folder| {
            env(variable)
                .map(PathBuf::from)
                .or_else(|| Some(PathBuf::from(env("HOME")?).join(folder)))
        };
        let (format, path) = match self.dialect {
            Dialect::Claude => (UsageFormat::Claude, named()?),
            Dialect::Codex => (UsageFormat::Codex, named()?),
            Dialect::Copilot => {
                let sessions = home("COPILOT_HOME", ".copilot")?.join("session-state");
                (
                    UsageFormat::Copilot,
                    sessions.join(self.session()?).join("events.jsonl"),
                )
            }
            Dialect::Kimi => {
                let session = self.session()?;
                let projects =
                    std::fs::read_dir(home("KIMI_CODE_HOME", ".kimi-code")?.join("sessions"))
                        .ok()?;
                (
                    UsageFormat::Kimi,
                    projects
                        .flatten()
                        .map(|project| project.path().join(&session))
                        .find(|path| path.is_dir())?,
                )
            }
            Dialect::Gemini | Dialect::Opencode => return None,
        };
        Some(UsageLog { format, path })
    }

    /// The first of these fields that holds text.
    pub(super) fn text(&self, pointers: &[&str]) -> Option<String> {
        let mut texts = pointers
            .iter()
            .filter_map(|pointer| self.fields.pointer(pointer)?.as_str());
        texts.find(|text| !text.is_empty()).map(String::from)
    }

    fn tool(&self) -> String {
        self.text(&["/tool_name", "/toolName"]).unwrap_or_default()
    }

    /// Other tools have a `command` too: Codex puts a whole patch there.
    fn command(&self) -> Option<String> {
        let is_shell = matches!(self.tool().as_str(), "Bash" | "bash" | "run_shell_command");
        self.text(&[
            "/tool_input/command",
            "/toolArgs/command",
            "/toolInput/command",
        ])
        .filter(|_| is_shell)
    }
}
