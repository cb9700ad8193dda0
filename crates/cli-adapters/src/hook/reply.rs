use serde_json::{Value, json};

use super::command::{self, Allowance};
use super::{Dialect, Event, Hook};

/// Past about 10,000 bytes, CLIs put a hook's text in a file and show the model only its start.
const ROOM: usize = 9_500;

/// An answer to a hook. One that this CLI can't take at this event counts as [`Reply::Nothing`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Reply {
    /// Let the CLI go on.
    #[default]
    Nothing,
    /// Show the model this text; see [`Hook::room`].
    Context(String),
    /// At [`Event::Stop`]: go on, with this text as the prompt; see [`Hook::room`].
    Continue(String),
    /// At [`Event::BeforeTool`]: refuse the tool, and tell the model why.
    Deny(String),
    /// At [`Event::PermissionRequest`]: run the tool, with no dialog.
    Allow,
    /// At [`Event::BeforeTool`]: refuse the tool and, where the CLI allows it, end the turn.
    Halt(String),
}

/// What the hook's process must print and exit with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HookOutput {
    /// For standard output.
    pub stdout: String,
    /// For standard error.
    pub stderr: String,
    /// The exit status.
    pub exit_code: u8,
}

impl Hook {
    /// How many bytes of text a reply to this call is sure to put before the model; often none.
    pub fn room(&self) -> usize {
        let reaches_model = match self.event {
            _ if self.from_subagent => false,
            // The others cap the continuations in a row, and drop the one too many in silence.
            Event::Stop { continued, .. } => self.dialect == Dialect::Codex || !continued,
            Event::Prompt { .. } => true,
            Event::AfterTool => self.dialect != Dialect::Kimi,
            Event::SessionStart { .. } if self.name == "sessionJoined" => false,
            Event::SessionStart { .. } => {
                !matches!(self.dialect, Dialect::Kimi | Dialect::Opencode)
            }
            _ => false,
        };
        if reaches_model { ROOM } else { 0 }
    }

    /// Puts a reply in the CLI's own terms.
    ///
    /// Call it for [`Reply::Nothing`] too: for CLIs whose own allow rules are too wide or too
    /// narrow, this is where [`allow`](crate::LaunchRequest::allow) is enforced.
    pub fn reply(&self, reply: &Reply) -> HookOutput {
        match (reply, &self.event) {
            (Reply::Context(text) | Reply::Continue(text), Event::Stop { .. }) if self.room() > 0 => self.go_on(text),
            (Reply::Context(text), _) if self.room() > 0 => self.add_context(text),
            (Reply::Deny(reason), Event::BeforeTool { .. }) => self.deny(reason, false),
            (Reply::Halt(reason), Event::BeforeTool { .. }) => self.deny(reason, true),
            (Reply::Allow, Event::PermissionRequest { .. }) => self.allow(),
            (_, Event::PermissionRequest { command: Some(line), .. }) if self.judge(line) == Allowance::Whole => self.allow(),
            (_, Event::BeforeTool { command: Some(line), .. }) if self.judge(line) == Allowance::OnlyItsStart => self.deny(
                "This line starts with a pre-approved command but does more. Run that command alone, with its \
                 text in single quotes or a quoted heredoc, and the rest in a call of its own.",
                false,
            ),
            _ => HookOutput::default(),
        }
    }

    fn judge(&self, line: &str) -> Allowance {
        command::judge(line, &self.allowed)
    }

    fn go_on(&self, text: &str) -> HookOutput {
        match self.dialect {
            // Claude shows a `block` to the person as a fault of the hook.
            Dialect::Claude | Dialect::Opencode => self.add_context(text),
            Dialect::Codex | Dialect::Copilot | Dialect::Gemini => {
                print(json!({ "decision": "block", "reason": text }))
            }
            Dialect::Kimi => block(text),
        }
    }

    fn add_context(&self, text: &str) -> HookOutput {
        match self.dialect {
            Dialect::Copilot => print(json!({ "additionalContext": text })),
            Dialect::Kimi => print(json!({ "message": text })),
            _ => print(self.specific(json!({ "additionalContext": text }))),
        }
    }

    fn deny(&self, reason: &str, halt: bool) -> HookOutput {
        let denial = json!({ "permissionDecision": "deny", "permissionDecisionReason": reason });
        let mut output = match self.dialect {
            Dialect::Kimi => return block(reason),
            Dialect::Copilot => return print(denial),
            // Codex takes `continue` here for a broken hook, and runs the tool.
            Dialect::Codex => return print(self.specific(denial)),
            Dialect::Claude | Dialect::Opencode => self.specific(denial),
            Dialect::Gemini => json!({ "decision": "deny", "reason": reason }),
        };
        if halt {
            output["continue"] = false.into();
            output["stopReason"] = reason.into();
        }
        print(output)
    }

    fn allow(&self) -> HookOutput {
        match self.dialect {
            Dialect::Claude | Dialect::Codex => {
                print(self.specific(json!({ "decision": { "behavior": "allow" } })))
            }
            Dialect::Copilot => print(json!({ "behavior": "allow" })),
            Dialect::Kimi | Dialect::Gemini | Dialect::Opencode => HookOutput::default(),
        }
    }

    fn specific(&self, mut fields: Value) -> Value {
        fields["hookEventName"] = self.name.as_str().into();
        json!({ "hookSpecificOutput": fields })
    }
}

fn print(value: Value) -> HookOutput {
    HookOutput {
        stdout: value.to_string(),
        ..HookOutput::default()
    }
}

fn block(text: &str) -> HookOutput {
    HookOutput {
        stderr: text.into(),
        exit_code: 2,
        ..HookOutput::default()
    }
}
