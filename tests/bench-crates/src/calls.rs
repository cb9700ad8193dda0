//! What is timed of each crate: every call that does more than return a field.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use shogun_bloom_router::{Bloom, Candidate, Catalogue, Job, Policy};
use shogun_cli_adapters::{Catalog, Hook, LaunchRequest, UsageCursor, UsageFormat, UsageLog};
use shogun_instructions::{Compiler, Profile};
use shogun_mailbox::{Draft, Mailbox};
use shogun_roster::{Roster, Theme, Words};
use shogun_tmux_driver::{Grid, Owner, PaneSpec, Program, Tmux};

use crate::{Size, Table};

const TEXT: &str = "The login route is in. A bad password gives 401, and the tests pass.";
const SCREEN: &str =
    include_str!("../../../crates/cli-adapters/tests/screens/claude/busy-tool-200x50.ansi");

pub fn mailbox(table: &mut Table, size: &Size, folder: &Path) -> Result<()> {
    let mailbox = Mailbox::open(folder, "worker")?;
    let fill = |batch: usize, count: usize| {
        let message =
            |n| json!({"id": format!("msg_{batch}_{n}"), "from": "manager", "content": TEXT});
        let inbox = json!({"messages": (0..count).map(message).collect::<Value>()});
        fs::write(mailbox.path(), inbox.to_string())
    };
    for batch in 1..=size.archived / 5000 {
        fill(batch, 5000)?;
        mailbox.read()?;
    }
    let send = || Ok(mailbox.send(Draft::new("manager", TEXT))?.id);
    table.time_after("Mailbox::read", send, |_| Ok(mailbox.read()?))?;

    fill(0, size.unread)?;
    table.time_after("Mailbox::mark_read", send, |id| {
        Ok(mailbox.mark_read(&[id])?)
    })?;
    let read = || send().and_then(|id| Ok((mailbox.mark_read(&[&id])?, id).1));
    table.time_after("Mailbox::mark_unread", read, |id| {
        Ok(mailbox.mark_unread(&[id])?)
    })?;
    table.time("Mailbox::unread_count", || Ok(mailbox.unread_count()?))?;
    table.time("Mailbox::wait", || Ok(mailbox.wait(None)?))?;
    table.time("Mailbox::peek", || Ok(mailbox.peek()?))?;
    table.time("Mailbox::history", || Ok(mailbox.history()?))?;
    table.time("Mailbox::send", send)?;

    let open = |number| Mailbox::open(folder, &format!("agent{number}"));
    let all = (0..size.agents).map(open).collect::<Result<Vec<_>, _>>()?;
    table.time("mailbox::broadcast", || {
        let outcomes = shogun_mailbox::broadcast(&all, &Draft::new("manager", TEXT));
        ensure!(outcomes.iter().all(|(_, outcome)| outcome.is_ok()));
        Ok(())
    })
}

pub fn roster(table: &mut Table, size: &Size) -> Result<()> {
    let theme = Theme::builtin("samurai")?;
    let new = || Ok(Roster::new(&theme, theme.default_members(size.agents - 3))?);
    let (roster, words) = (new()?, Words::new(&theme, "ja")?);
    let (manager, last) = (roster.top_planner(), &roster.agents()[size.agents - 1]);
    table.time("Theme::builtin", || Ok(Theme::builtin("samurai")?))?;
    table.time("Roster::new", new)?;
    table.time("Roster::get", || Ok(roster.get(&last.id)?))?;
    table.time("Roster::check_mail", || {
        Ok(roster.check_mail(manager, last)?)
    })?;
    table.time("Roster::contacts", || Ok(roster.contacts(manager).count()))?;
    table.time("Words::new", || Ok(Words::new(&theme, "ja")?))?;
    table.time("Words::agent_name", || Ok(words.agent_name(last)))
}

pub fn bloom_router(table: &mut Table, size: &Size) -> Result<()> {
    let tiers = || Ok(Catalogue::builtin().tiers_for(&["claude_max", "chatgpt_plus"])?);
    let policy = Policy {
        capability_tiers: tiers()?,
        ..Policy::default()
    };
    let names: Vec<_> = (0..size.agents).map(|n| format!("agent{n}")).collect();
    let candidates: Vec<_> = names
        .iter()
        .map(|id| Candidate {
            id,
            cli: Some("claude"),
            model: Some("sonnet"),
            works: true,
            analyses: false,
            free: true,
        })
        .collect();
    let job = Job {
        bloom: Bloom::new(3)?,
        rejections: 0,
    };
    table.time("Catalogue::tiers_for", tiers)?;
    table.time("Policy::assign", || Ok(policy.assign(&job, &candidates)))?;
    table.time("Policy::switch_for", || {
        Ok(policy.switch_for(&job, &candidates[0]))
    })
}

pub fn instructions(table: &mut Table) -> Result<()> {
    let profile = Profile::new("worker", ["work"], "claude");
    table.time("Compiler::compile", || {
        Ok(Compiler::new().compile(&profile)?)
    })
}

pub fn cli_adapters(table: &mut Table, size: &Size, folder: &Path) -> Result<()> {
    let get = || Ok(Catalog::default().get("claude")?);
    let (claude, request) = (
        get()?,
        LaunchRequest::new("worker", folder, folder.join("state")),
    );
    table.time("Catalog::get", get)?;
    table.time("Adapter::plan", || Ok(claude.plan(&request)?))?;
    table.time_after("Adapter::read_screen, first", get, |new| {
        Ok(new.read_screen(SCREEN))
    })?;
    table.time("Adapter::read_screen", || Ok(claude.read_screen(SCREEN)))?;

    let args = ["claude", "PreToolUse"].map(String::from);
    let payload = json!({"tool_name": "Bash", "tool_input": {"command": "cargo test"}}).to_string();
    table.time("Hook::parse", || {
        Ok(Hook::parse(&args, payload.as_bytes(), |_| None)?)
    })?;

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
    table.time("UsageLog::read", || {
        ensure!(log.read(&mut UsageCursor::default())?.calls.len() == size.unread);
        Ok(())
    })
}

pub fn tmux_driver(table: &mut Table, size: &Size, folder: &Path) -> Result<()> {
    let tmux = Tmux::new()
        .socket_path(folder.join("tmux"))
        .config("/dev/null");
    let owner = tmux.owner("bench");
    let outcome = panes(table, size, folder, &owner);
    // The private server ends with its last pane.
    owner.close_all()?;
    outcome
}

fn panes(table: &mut Table, size: &Size, folder: &Path, owner: &Owner) -> Result<()> {
    let spec = |n| PaneSpec::new(&format!("agent{n}"), Program::new(["cat"], folder));
    let specs: Vec<_> = (0..size.agents).map(spec).collect();
    let open = || Ok(owner.open(&Grid::new("bench", "agents"), &specs)?);
    table.time_after("Owner::close_all", open, |_| Ok(owner.close_all()?))?;
    table.time_after("Owner::open", || Ok(owner.close_all()?), |()| open())?;

    let (tmux, panes) = (owner.tmux(), open()?);
    table.time("Owner::panes", || Ok(owner.panes(&[])?))?;
    table.time("Tmux::capture", || Ok(tmux.capture(&panes[0])?))?;
    table.time("Tmux::capture_all", || Ok(tmux.capture_all(&panes, &[])?))?;
    table.time("Tmux::paste", || Ok(tmux.paste(&panes[0], "text\n")?))?;
    table.time("Tmux::press", || Ok(tmux.press(&panes[0], &["Enter"])?))
}
