use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::Value;
use tokio::sync::watch;

/// What the model does next. The mock translates it into the tools of the CLI that asked.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub(super) text: String,
    pub(super) actions: Vec<Action>,
    pub(super) failure: Option<Failure>,
    pub(super) usage: Usage,
    pub(super) quota: Option<Quota>,
    pub(super) stall: Option<Gate>,
    pub(super) stream: Option<Gate>,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Shell {
        command: String,
        escalate: bool,
    },
    Write {
        path: String,
        content: String,
    },
    Mcp {
        server: String,
        tool: String,
        arguments: Value,
    },
    Native {
        name: String,
        arguments: Value,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Failure {
    Limit { resets_at: u64 },
    Status(u16),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Quota {
    pub used_percent: u8,
    pub resets_at: u64,
}

impl Reply {
    /// Says `text` and ends the turn.
    pub fn say(text: impl Into<String>) -> Reply {
        Reply {
            text: text.into(),
            ..Reply::default()
        }
    }

    /// Runs a command line with the CLI's shell tool.
    pub fn shell(command: impl Into<String>) -> Reply {
        Action::Shell {
            command: command.into(),
            escalate: false,
        }
        .into()
    }

    /// Runs a command line that asks to leave Codex's sandbox, which brings up its permission
    /// dialog. The other CLIs ask by themselves about a command that is not pre-approved, such as
    /// `touch approved`; Claude Code does so in any mode but `auto` and bypass.
    pub fn dialog(command: impl Into<String>) -> Reply {
        Action::Shell {
            command: command.into(),
            escalate: true,
        }
        .into()
    }

    /// Creates a file with the CLI's own editing tool. Some CLIs insist on an absolute path.
    pub fn write(path: impl AsRef<Path>, content: impl Into<String>) -> Reply {
        Action::Write {
            path: path.as_ref().display().to_string(),
            content: content.into(),
        }
        .into()
    }

    /// Calls a tool of an MCP server.
    pub fn mcp(server: &str, tool: &str, arguments: Value) -> Reply {
        Action::Mcp {
            server: server.into(),
            tool: tool.into(),
            arguments,
        }
        .into()
    }

    /// Calls a tool by the name that this one CLI gives it.
    pub fn tool(name: &str, arguments: Value) -> Reply {
        Action::Native {
            name: name.into(),
            arguments,
        }
        .into()
    }

    /// Refuses the request: the plan's usage limit is reached, and resets after `resets_in`.
    pub fn rate_limit(resets_in: Duration) -> Reply {
        Reply {
            failure: Some(Failure::Limit {
                resets_at: epoch_after(resets_in),
            }),
            ..Reply::default()
        }
    }

    /// Adds the text and tool calls of `other` to this response.
    pub fn and(mut self, other: Reply) -> Reply {
        self.text.push_str(&other.text);
        self.actions.extend(other.actions);
        self
    }

    /// Sends nothing until `gate` opens, like a model that thinks.
    pub fn stall(self, gate: &Gate) -> Reply {
        Reply {
            stall: Some(gate.clone()),
            ..self
        }
    }

    /// Streams the text, and keeps the response open until `gate` opens.
    pub fn stream_until(self, gate: &Gate) -> Reply {
        Reply {
            stream: Some(gate.clone()),
            ..self
        }
    }

    /// Reports these token counts in place of the default ones.
    pub fn usage(self, usage: Usage) -> Reply {
        Reply { usage, ..self }
    }

    /// Reports how much of the plan's five-hour window is used (Claude Code and Codex).
    pub fn quota(self, used_percent: u8, resets_in: Duration) -> Reply {
        Reply {
            quota: Some(Quota {
                used_percent,
                resets_at: epoch_after(resets_in),
            }),
            ..self
        }
    }
}

impl From<Action> for Reply {
    fn from(action: Action) -> Reply {
        Reply {
            actions: vec![action],
            ..Reply::default()
        }
    }
}

fn epoch_after(wait: Duration) -> u64 {
    (SystemTime::now() + wait)
        .duration_since(UNIX_EPOCH)
        .expect("it is after 1970")
        .as_secs()
}

/// The token counts of one response.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// Input tokens that were not read from the cache.
    pub input: u64,
    /// Input tokens read from the cache.
    pub cached: u64,
    /// Output tokens.
    pub output: u64,
}

impl Usage {
    pub(super) const NONE: Usage = Usage {
        input: 0,
        cached: 0,
        output: 0,
    };

    /// Input as OpenAI and Google count it, with the cached part.
    pub(super) fn prompt(self) -> u64 {
        self.input + self.cached
    }

    /// All tokens.
    pub fn total(self) -> u64 {
        self.prompt() + self.output
    }
}

impl Default for Usage {
    /// Three different counts, so that a reader that mixes them up gets a wrong sum.
    fn default() -> Usage {
        Usage {
            input: 1000,
            cached: 300,
            output: 70,
        }
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Usage>>(counts: I) -> Usage {
        counts.fold(Usage::NONE, |a, b| Usage {
            input: a.input + b.input,
            cached: a.cached + b.cached,
            output: a.output + b.output,
        })
    }
}

/// Holds replies back until the test opens it. Clones share one gate.
#[derive(Clone, Debug, Default)]
pub struct Gate(Arc<watch::Sender<bool>>);

impl Gate {
    /// A closed gate.
    pub fn new() -> Gate {
        Gate::default()
    }

    /// Releases every reply that waits here, and lets later ones pass.
    pub fn open(&self) {
        self.0.send_replace(true);
    }

    /// How many requests are held here now.
    pub fn waiting(&self) -> usize {
        self.0.receiver_count()
    }

    pub(super) async fn pass(gate: Option<Gate>) {
        if let Some(gate) = gate {
            gate.0
                .subscribe()
                .wait_for(|open| *open)
                .await
                .expect("the gate holds its sender");
        }
    }
}
