use std::time::Instant;

use serde_json::Value;

/// The wire protocol that a CLI speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// Anthropic Messages: Claude Code.
    Messages,
    /// OpenAI Responses: Codex.
    Responses,
    /// OpenAI Chat Completions: Copilot, Kimi, OpenCode, OpenClaw and Hermes.
    Chat,
    /// Gemini's `generateContent`: Gemini CLI.
    Gemini,
}

/// One step of a conversation.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// Text for the model: a prompt, or context that a hook or the CLI added.
    User(String),
    /// What the model said.
    Assistant(String),
    /// A tool that the model called.
    Call {
        /// The tool's name in this CLI.
        name: String,
        /// Its arguments.
        input: Value,
    },
    /// What a tool gave back.
    ToolResult(String),
}

/// A model request, in terms that are the same for every CLI.
#[derive(Clone, Debug)]
pub struct Request {
    /// The protocol that it came in.
    pub api: Api,
    /// The model that it asks for.
    pub model: String,
    /// The system prompt and developer instructions.
    pub system: String,
    /// The conversation, oldest first.
    pub history: Vec<Entry>,
    /// The names of the tools on offer.
    pub tools: Vec<String>,
    /// Whether this is the CLI's own housekeeping (a title, a suggestion), which no script sees.
    pub side: bool,
    /// When it began to arrive.
    pub arrived: Instant,
    /// The body as it was sent, for what the fields above leave out.
    pub body: Value,
}

impl Request {
    pub(super) fn new(api: Api, body: &Value, arrived: Instant) -> Request {
        Request {
            api,
            model: text(&body["model"]),
            system: String::new(),
            history: Vec::new(),
            tools: Vec::new(),
            side: false,
            arrived,
            body: body.clone(),
        }
    }

    /// Adds a message. System text that comes once the conversation has begun is a hook's context.
    pub(super) fn push_text(&mut self, role: &str, text: String) {
        match role {
            _ if text.is_empty() => {}
            "assistant" | "model" => self.history.push(Entry::Assistant(text)),
            "system" | "developer" if self.history.is_empty() => {
                self.system.push_str(&text);
                self.system.push('\n');
            }
            _ => self.history.push(Entry::User(text)),
        }
    }

    /// Adds a tool call, whose arguments some protocols wrap in a JSON string.
    pub(super) fn push_call(&mut self, name: &Value, input: &Value) {
        let unwrapped = input
            .as_str()
            .and_then(|json| serde_json::from_str(json).ok());
        self.history.push(Entry::Call {
            name: text(name),
            input: unwrapped.unwrap_or_else(|| input.clone()),
        });
    }

    /// What has come since the model last spoke or called a tool.
    pub fn news(&self) -> &[Entry] {
        let last = self
            .history
            .iter()
            .rposition(|entry| matches!(entry, Entry::Assistant(_) | Entry::Call { .. }));
        &self.history[last.map_or(0, |index| index + 1)..]
    }

    /// The new prompts and hook context. CLIs add text of their own, so match on substrings.
    pub fn new_text(&self) -> String {
        let prompts = self
            .news()
            .iter()
            .filter(|entry| matches!(entry, Entry::User(_)));
        heard(prompts)
    }

    /// The results of the tools that the model has just called.
    pub fn tool_results(&self) -> Vec<&str> {
        self.news()
            .iter()
            .filter_map(|entry| match entry {
                Entry::ToolResult(text) => Some(text.as_str()),
                _ => None,
            })
            .collect()
    }

    /// The new prompts, hook context and tool results together.
    pub fn new_input(&self) -> String {
        heard(self.news())
    }

    /// Every prompt, hook context and tool result in the conversation.
    pub fn all_input(&self) -> String {
        heard(&self.history)
    }

    /// Whether `needle` stands in the system text or in any input.
    pub fn contains(&self, needle: &str) -> bool {
        self.system.contains(needle) || self.all_input().contains(needle)
    }
}

fn heard<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> String {
    let texts = entries.into_iter().filter_map(|entry| match entry {
        Entry::User(text) | Entry::ToolResult(text) => Some(text.as_str()),
        _ => None,
    });
    texts.collect::<Vec<_>>().join("\n")
}

/// The text of a string, of a block with a `text` field, or of a list of those.
pub(super) fn text(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => blocks.iter().map(text).collect::<Vec<_>>().join("\n"),
        Value::Object(_) => text(&content["text"]),
        _ => String::new(),
    }
}

/// The items of a list that may be absent.
pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
