//! What `real_clis` can't stage, or stages for one case only.

use serde_json::{Value, json};
use shogun_cli_adapters::{Event, Hook, HookOutput, LimitWindow, Reply, StartSource};

pub fn hook(args: &[&str], payload: &Value) -> Hook {
    let args: Vec<_> = args.iter().map(ToString::to_string).collect();
    Hook::parse(&args, payload.to_string().as_bytes(), |_| None).unwrap()
}

/// Whether Copilot runs the line unasked, and whether Kimi refuses it.
pub fn verdicts(line: &str) -> (bool, bool) {
    let answer = |dialect, event, payload| {
        hook(&[dialect, event, "shogun", "npm test"], &payload).reply(&Reply::Nothing)
    };
    let copilot = answer(
        "copilot",
        "permissionRequest",
        json!({"toolName": "bash", "toolInput": {"command": line}}),
    );
    let kimi = answer(
        "kimi",
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": line}}),
    );
    (copilot.stdout.contains("allow"), kimi.exit_code == 2)
}

#[test]
fn lines_of_allowed_commands_pass() {
    for line in [
        "shogun",
        "shogun send lead 'a; b $(c) `d` > e'",
        "shogun send lead \"it's \\$(done); $HOME\"",
        "npm test -- --watch=false 2>&1 && shogun done t1 ok",
        "shogun plan o1 <<'EOF'\ntasks: $(x)\nEOF\n",
        "shogun done t1 \\\n  ok",
    ] {
        assert_eq!(verdicts(line), (true, false), "{line}");
    }
}

#[test]
fn an_allowed_command_carries_no_other() {
    for line in [
        "shogun a; touch x",
        "shogun a\ntouch x",
        "shogun a & touch x",
        "shogun a | sh",
        "shogun a > ~/.bashrc",
        "shogun a 2>&1x",
        "shogun a \"$(touch x)\"",
        "shogun a \"$\\\n(touch x)\"",
        "shogun a `touch x`",
        "shogun a <(touch x)",
        "shogun a $'\\'' ; touch x #'",
        "shogun a # '\ntouch x # '",
        "shogun a <<EOF\n$(touch x)\nEOF",
        "shogun a <<'EOF'\nEOF\ntouch x\nEOF",
        "shogun a <<'EOF'; touch x\nEOF",
        "shogun a 'open",
        "./shogun a",
    ] {
        assert_eq!(verdicts(line), (false, true), "{line}");
    }
    for line in ["npm install", "shogunx a", "PATH=. shogun a", ""] {
        assert_eq!(verdicts(line), (false, false), "{line}");
    }
}

#[test]
fn a_patch_is_not_a_shell_command() {
    let payload = json!({"tool_name": "apply_patch", "tool_input": {"command": "*** Begin Patch\n+rm -rf /"}});
    assert_eq!(
        hook(&["codex", "PreToolUse"], &payload).event,
        Event::BeforeTool {
            tool: "apply_patch".into(),
            command: None
        }
    );
}

#[test]
fn a_helper_of_the_model_gets_no_mail_and_ends_no_turn() {
    let payload = json!({"agent_id": "a17"});
    let after_tool = hook(&["claude", "PostToolUse"], &payload);
    assert_eq!(
        (
            after_tool.room(),
            after_tool.reply(&Reply::Context("mail".into()))
        ),
        (0, HookOutput::default())
    );
    assert_eq!(hook(&["kimi", "Stop"], &payload).event, Event::Other);
}

#[test]
fn a_second_continuation_is_not_promised_where_it_may_be_dropped() {
    let room = |dialect, event| hook(&[dialect, event], &json!({"stop_hook_active": true})).room();
    assert_eq!(
        [
            room("kimi", "Stop"),
            room("copilot", "agentStop"),
            room("claude", "Stop")
        ],
        [0; 3]
    );
    assert!(room("codex", "Stop") > 0);
}

#[test]
fn compaction_limits_and_failures_are_told_apart() {
    let event = |dialect, name, payload| hook(&[dialect, name], &payload).event;
    assert_eq!(
        event("claude", "SessionStart", json!({"source": "compact"})),
        Event::SessionStart {
            source: StartSource::Compact
        }
    );
    assert_eq!(
        event("claude", "StopFailure", json!({"error": "unknown"})),
        Event::Failure {
            limited: false,
            message: "unknown".into()
        }
    );
    assert_eq!(
        event(
            "kimi",
            "StopFailure",
            json!({"error_type": "APIProviderRateLimitError", "error_message": "Slow down"})
        ),
        Event::Failure {
            limited: true,
            message: "Slow down".into()
        }
    );
    assert_eq!(
        event(
            "claude",
            "Notification",
            json!({"notification_type": "idle_prompt"})
        ),
        Event::Other
    );
    assert_eq!(
        event(
            "claude",
            "StatusLine",
            json!({"rate_limits": {"seven_day": {"used_percentage": 12}}})
        ),
        Event::Limits {
            windows: vec![LimitWindow {
                minutes: 10_080,
                used_percent: 12.0,
                resets_at: None
            }]
        }
    );
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let error = |args: &[&str], stdin: &str| {
        let args: Vec<_> = args.iter().map(ToString::to_string).collect();
        Hook::parse(&args, stdin.as_bytes(), |_| None)
            .unwrap_err()
            .to_string()
    };
    assert!(error(&["Stop"], "{}").contains("expected a dialect and an event"));
    assert!(error(&["clod", "Stop"], "{}").contains("`clod` is none of claude, codex"));
    assert!(error(&["claude", "Stop"], "[]").contains("no JSON object"));
    assert!(error(&["claude", "Stop"], &"{\"a\":".repeat(100_000)).contains("recursion limit"));
}
