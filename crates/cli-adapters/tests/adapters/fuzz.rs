//! Properties of the readers. `PROPTEST_CASES` makes the runs longer.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use shogun_cli_adapters::{Adapter, Catalog, LaunchRequest, Reply, State, UsageCursor, reset_time};

use crate::captures::captures;
use crate::hooks::{hook, verdicts};
use crate::usage::{claude_line, read};

/// Each built-in CLI, with its smallest captures.
static CLIS: LazyLock<Vec<(Adapter, Vec<String>)>> = LazyLock::new(|| {
    let small = |cli| {
        captures(cli)
            .into_iter()
            .filter(|(name, _)| name.contains("47x12"))
            .map(|(_, text)| text)
            .collect()
    };
    Catalog::BUILT_IN
        .iter()
        .map(|cli| (Catalog::default().get(cli).unwrap(), small(cli)))
        .collect()
});

fn text_of(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![5 => select(pieces).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

fn payload() -> impl Strategy<Value = Value> {
    let keys = select(
        &[
            "tool_name",
            "tool_input",
            "command",
            "prompt",
            "agent_id",
            "session_id",
            "error",
            "rate_limits",
            "five_hour",
            "resets_at",
            "used_percentage",
        ][..],
    );
    let leaf = prop_oneof![
        Just(Value::Null),
        Just(json!("Bash")),
        any::<i64>().prop_map(Value::from),
        ".{0,8}".prop_map(Value::from)
    ];
    let object =
        move |inner| prop::collection::vec((keys.clone(), inner), 0..5).prop_map(Value::from_iter);
    object.clone()(leaf.prop_recursive(3, 20, 4, object).boxed())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_screen_gives_a_consistent_reading(
        cli: Index, capture: Index, from: Index, cut in 0..200usize,
        noise in text_of(&["\n", "❯ ", "› ", "────────", "│", "  1. Yes", "99. ", "\x1b[2m", "\x1b[7m", "\x1b[999C", "\x1b[", "\r", "\t", "漢", "\u{301}"]),
    ) {
        let (adapter, captures) = cli.get(&CLIS);
        let mut screen = if captures.is_empty() { String::new() } else { capture.get(captures).clone() };
        let from = screen.floor_char_boundary(from.index(screen.len() + 1));
        screen.replace_range(from..screen.floor_char_boundary(from + cut), &noise);
        let reading = adapter.read_screen(&screen);
        prop_assert_eq!(reading.dialog.is_some(), reading.state == State::Waiting);
        prop_assert_eq!(reading.limit.is_some(), reading.state == State::Limited);
        prop_assert!(!reading.can_type || reading.draft.is_none() && matches!(reading.state, State::Idle | State::Limited));
    }

    #[test]
    fn any_payload_gets_a_well_formed_reply(
        dialect in select(&["claude", "codex", "copilot", "kimi", "gemini", "opencode"][..]),
        event in select(&["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PermissionRequest", "Stop", "StopFailure", "StatusLine", "?"][..]),
        payload in payload(), text in ".{1,20}",
    ) {
        let hook = hook(&[dialect, event, "shogun"], &payload);
        for reply in [Reply::Nothing, Reply::Allow, Reply::Halt(text.clone())] {
            let stdout = hook.reply(&reply).stdout;
            prop_assert!(stdout.is_empty() || serde_json::from_str::<Value>(&stdout).is_ok());
        }
        let output = hook.reply(&Reply::Context(text.clone()));
        prop_assert_eq!(output.stdout.contains(&json!(text).to_string()) || output.stderr == text, hook.room() > 0);
    }

    /// A real shell is the judge: in a line that passes, it finds no other command to run.
    #[test]
    #[cfg(unix)]
    fn an_approved_line_runs_nothing_else(
        rest in text_of(&[" ", "'", "\"", "\\", ";", "\n", "&", "|", "$", "(", ")", "`", "#", "other", "shogun ", "<<'E'\n", "\nE", " 2>&1"]),
    ) {
        let line = format!("shogun {rest}");
        if verdicts(&line).0 && !line.contains('\0') {
            let script = format!("PATH=/none; shogun() {{ :; }}; command_not_found_handle() {{ echo \"ran $1\" >&3; }}; exec 3>&1\n{line}");
            let folder = tempfile::tempdir().unwrap();
            let output = std::process::Command::new("bash").args(["-c", &script]).current_dir(folder.path()).output().unwrap();
            prop_assert_eq!(String::from_utf8_lossy(&output.stdout), "");
        }
    }

    #[test]
    fn usage_adds_up_wherever_the_reads_fall(calls in prop::collection::vec((1..4u64, 1..50u64), 1..6), mut stops: [Index; 4]) {
        let blocks = |(id, (blocks, output)): (usize, &(u64, u64))| (1..=*blocks).map(|block| claude_line(&id.to_string(), 0, block * output)).collect::<String>();
        let log: String = calls.iter().enumerate().map(blocks).collect();
        let folder = tempfile::tempdir().unwrap();
        let mut cursor = UsageCursor::default();
        stops.sort_by_key(|stop| stop.index(log.len()));
        let ends = stops.iter().map(|stop| stop.index(log.len())).chain([log.len()]);
        let total: u64 = ends.map(|end| read(&folder.path().join("s.jsonl"), &log.as_bytes()[..end], &mut cursor).total()).sum();
        prop_assert_eq!(total, calls.iter().map(|(blocks, output)| 240 + blocks * output).sum::<u64>());
    }

    #[test]
    fn a_reset_time_is_never_past(notice in text_of(&["resets ", "try again ", "at ", "in ", "Feb ", "30", "9999", "12", ":", "am", "d", " ", "(UTC)"])) {
        let now: jiff::ZonedDateTime = "2027-03-01T10:00:00Z[UTC]".parse().unwrap();
        prop_assert!(reset_time(&notice, &now).is_none_or(|time| time > now.timestamp()));
    }

    #[test]
    fn instructions_reach_codex_unchanged(text in text_of(&["\"", "'", "'''", "\"\"\"", "\\", "\n", "\r", "{{ name }}", "{%", "$(x)"])) {
        let instructions = format!("{text}.");
        let plan = CLIS[1].0.plan(&LaunchRequest { instructions: instructions.clone(), ..LaunchRequest::new("a", "/w", "/s") }).unwrap();
        let setting: toml::Table = plan.argv.iter().find(|arg| arg.starts_with("developer_instructions=")).unwrap().parse().unwrap();
        prop_assert_eq!(setting["developer_instructions"].as_str(), Some(instructions.as_str()));
    }
}
