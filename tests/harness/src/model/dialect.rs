//! Turns a neutral action into a call of a tool that the asking CLI has.

use serde_json::{Value, json};

use super::reply::Action;
use super::request::{Api, Request};

/// A tool call, ready for the wire.
pub(super) struct Call {
    pub id: String,
    pub name: String,
    /// The group that Codex files an MCP server's tools under.
    pub namespace: Option<String>,
    /// An object, or a string for Codex's free-form tools.
    pub input: Value,
}

pub(super) fn call(request: &Request, action: &Action, id: String) -> Call {
    let mut namespace = None;
    let (name, input) = match (action, request.api) {
        (Action::Shell { command, escalate }, Api::Responses) => {
            // Without a long yield, a slow command would return early, as a session to poll.
            let mut input = json!({"cmd": command, "yield_time_ms": 30_000});
            if *escalate {
                input["sandbox_permissions"] = "require_escalated".into();
                input["justification"] = "May I run this outside the sandbox?".into();
            }
            ("exec_command".into(), input)
        }
        (Action::Shell { command, .. }, _) => {
            let name = offered(
                request,
                &["Bash", "bash", "run_shell_command", "exec", "terminal"],
            );
            let mut input = json!({"command": command});
            if name == "bash" {
                input["description"] = "Run a command".into();
            }
            (name, input)
        }
        (Action::Write { path, content }, Api::Responses) => {
            let lines: String = content.lines().map(|line| format!("+{line}\n")).collect();
            (
                "apply_patch".into(),
                format!("*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n").into(),
            )
        }
        (Action::Write { path, content }, _) => {
            let name = offered(request, &["Write", "create", "write_file", "write"]);
            let schema = request.body["tools"].to_string();
            let input = match (name.as_str(), request.api) {
                ("create", _) => json!({"path": path, "file_text": content}),
                (_, Api::Messages | Api::Gemini) => json!({"file_path": path, "content": content}),
                _ if schema.contains("\"filePath\"") => {
                    json!({"filePath": path, "content": content})
                }
                _ => json!({"path": path, "content": content}),
            };
            (name, input)
        }
        (
            Action::Mcp {
                server,
                tool,
                arguments,
            },
            Api::Responses,
        ) => {
            namespace = Some(format!("mcp__{server}"));
            (tool.clone(), arguments.clone())
        }
        (
            Action::Mcp {
                server,
                tool,
                arguments,
            },
            _,
        ) => {
            let listed = request
                .tools
                .iter()
                .find(|name| name.contains(server.as_str()) && name.ends_with(tool.as_str()));
            (
                listed
                    .cloned()
                    .unwrap_or_else(|| format!("mcp__{server}__{tool}")),
                arguments.clone(),
            )
        }
        (Action::Native { name, arguments }, _) => (name.clone(), arguments.clone()),
    };
    Call {
        id,
        name,
        namespace,
        input,
    }
}

fn offered(request: &Request, names: &[&str]) -> String {
    let found = names
        .iter()
        .find(|name| request.tools.iter().any(|tool| tool == *name));
    found
        .unwrap_or_else(|| panic!("the CLI offers none of {names:?}, only {:?}", request.tools))
        .to_string()
}
