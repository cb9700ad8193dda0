use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use jiff::ZonedDateTime;
use serde_json::json;
use shogun_cli_adapters::{
    Catalog, Channel, Hook, LaunchRequest, Reply, State, Tokens, UsageCursor, UsageFormat,
    UsageLog, allow_entries, is_allowed, reset_time,
};

use crate::{Size, Table, time};

const SCREEN: &str =
    include_str!("../../../../crates/cli-adapters/tests/screens/claude/busy-tool-200x50.ansi");
const LINE: &str = "cargo build && cargo test 2>&1 | tail";

pub fn run(table: &mut Table, size: &Size, folder: &Path) -> Result<()> {
    let catalog = Catalog::default();
    let claude = catalog.get("claude")?;
    let request = LaunchRequest::new("worker", folder, folder.join("state"));
    let (plan, error) = (claude.plan(&request)?, catalog.get("clod").unwrap_err());
    let args = ["claude", "PreToolUse"].map(String::from);
    let payload = json!({"tool_name": "Bash", "tool_input": {"command": LINE}}).to_string();
    let hook = Hook::parse(&args, payload.as_bytes(), |_| None)?;
    let allowed = ["cargo", "tail"].map(String::from);
    let (channel, now) = (Channel::Spool(folder.into()), ZonedDateTime::now());
    table.time_after(
        "claude.read_screen(SCREEN), the first time",
        || Ok(catalog.get("claude")?),
        |new| Ok(new.read_screen(SCREEN)),
    )?;
    time! {
        table;
        Catalog::from_yaml("claude: {strongest_model: mine}")?;
        catalog.is_empty();
        catalog.names();
        catalog.contains("claude");
        catalog.get("claude")?;
        catalog.recognise("node", SCREEN);
        (claude.name(), claude.family(), claude.title(), claude.program());
        (claude.install(), claude.tested(), claude.strongest_model());
        (claude.has_hooks(), claude.has_headless(), claude.can_resume());
        (claude.takes_instructions(), claude.reset_is_reported());
        (claude.reset(), claude.exit(), claude.interrupt());
        claude.switch_model("opus", None);
        claude.read_screen(SCREEN);
        LaunchRequest::new("worker", folder, folder);
        claude.plan(&request)?;
        plan.write()?;
        plan.workdir_files();
        Hook::parse(&args, payload.as_bytes(), |_| None)?;
        (hook.room(), hook.is_from_subagent());
        hook.reply(&Reply::Deny("Not there".into()));
        is_allowed(LINE, &allowed);
        allow_entries(LINE);
        channel.send("You have mail")?;
        reset_time("Your limit resets 3pm", &now);
        State::Idle.as_str();
        Tokens::default().total();
        error.hint();
    }

    let log = UsageLog {
        format: UsageFormat::Claude,
        path: folder.join("transcript.jsonl"),
    };
    let call = |n| {
        let usage = json!({"input_tokens": 1000, "output_tokens": 100});
        let message = json!({"id": format!("m{n}"), "model": "sonnet", "usage": usage});
        let line =
            json!({"type": "assistant", "timestamp": "2026-03-01T09:15:00Z", "message": message});
        format!("{line}\n")
    };
    fs::write(&log.path, (0..size.unread).map(call).collect::<String>())?;
    table.time("log.read(&mut cursor)", || {
        ensure!(log.read(&mut UsageCursor::default())?.calls.len() == size.unread);
        Ok(())
    })
}
