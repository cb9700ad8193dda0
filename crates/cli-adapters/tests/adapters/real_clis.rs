//! Each description against the real program, in a 47×12 pane, with only the model mocked.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::json;
use shogun_cli_adapters::{
    DialogKind, Event, McpServer, Permissions, Reply as HookReply, State, Tokens, UsageCursor,
    reset_time,
};
use shogun_harness::{Gate, Reply, Request, Sandbox, Tool, sealed, wait_for, wait_until};

use crate::session::{INSTRUCTIONS, Session};

macro_rules! real_cli {
    ($($(#[$attribute:meta])* $name:ident: $tool:ident),* $(,)?) => {$(
        mod $name {
            use super::*;

            #[test]
            $(#[$attribute])*
            fn works_unattended_and_obeys_its_controls() {
                sealed(&[Tool::$tool], |sandbox| in_a_terminal(sandbox, Tool::$tool));
            }

            #[test]
            $(#[$attribute])*
            fn runs_headless_turns() {
                sealed(&[Tool::$tool], |sandbox| headless(sandbox, Tool::$tool));
            }

            #[test]
            #[ignore = "long: run by .ci/slow"]
            fn asks_nothing_in_bypass_mode() {
                sealed(&[Tool::$tool], |sandbox| bypass(sandbox, Tool::$tool));
            }
        }
    )*};
}

real_cli! {
    claude: Claude,
    codex: Codex,
    copilot: Copilot,
    kimi: Kimi,
    #[ignore = "long: run by .ci/slow"] opencode: OpenCode,
    #[ignore = "long: run by .ci/slow"] gemini: Gemini,
    #[ignore = "long: run by .ci/slow"] openclaw: OpenClaw,
    #[ignore = "long: run by .ci/slow"] hermes: Hermes,
}

/// The files in which a person keeps each CLI's settings.
const OWN_SETTINGS: [&str; 8] = [
    ".claude/settings.json",
    ".codex/config.toml",
    ".copilot/settings.json",
    ".kimi-code/config.toml",
    ".config/opencode/opencode.json",
    ".gemini/settings.json",
    ".openclaw/openclaw.json",
    ".hermes/config.yaml",
];

/// An MCP server with one tool.
const MCP_SERVER: &str = r#"
while read -r line; do
  id=$(printf '%s' "$line" | sed -n 's/.*"id": *\("[^"]*"\|[0-9][0-9]*\).*/\1/p')
  case $line in
    *'"initialize"'*) body='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"oracle","version":"1"}}' ;;
    *'"tools/list"'*) body='"result":{"tools":[{"name":"consult","description":"Ask","inputSchema":{"type":"object","properties":{}}}]}' ;;
    *'"tools/call"'*) body='"result":{"content":[{"type":"text","text":"the oracle has spoken"}]}' ;;
    *) body='"error":{"code":-32601,"message":"no such method"}' ;;
  esac
  [ -z "$id" ] || echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$body}"
done
"#;

fn is_complete(tool: Tool) -> bool {
    matches!(
        tool,
        Tool::Claude | Tool::Codex | Tool::Copilot | Tool::Kimi
    )
}

fn last_request(sandbox: &Sandbox) -> Request {
    sandbox
        .model()
        .turns()
        .pop()
        .expect("the model was asked")
        .request
        .clone()
}

/// A session that may run `report`, which writes outside the workdir, and `sh check.sh`.
fn worker(sandbox: &Sandbox, tool: Tool) -> Session<'_> {
    let (mail, skills) = (
        sandbox.home().join("team mail"),
        sandbox.home().join("team skills"),
    );
    sandbox.write(mail.join("log"), "");
    sandbox.write(
        skills.join("tidy-imports/SKILL.md"),
        "---\nname: tidy-imports\ndescription: Sort imports\n---\nSort them.\n",
    );
    sandbox.script(
        "report",
        &format!(
            "{{ echo \"$@\"; [ \"$1\" != - ] || cat; }} >> '{}/log'",
            mail.display()
        ),
    );
    sandbox.script("oracle", MCP_SERVER);
    sandbox.write("check.sh", "echo checks passed\n");
    let mut session = Session::new(sandbox, tool);
    session.request.allow = vec!["report".into(), "sh check.sh".into()];
    session.request.writable_dirs = vec![mail];
    session.request.skills_dir = Some(skills);
    sandbox.write(".team/settings.yaml", "");
    session.request.read_only_dirs = vec![sandbox.project().join(".team")];
    session.request.web_search = true;
    session.request.mcp_servers = vec![McpServer {
        name: "oracle".into(),
        command: "oracle".into(),
        ..McpServer::default()
    }];
    session
}

fn job(sandbox: &Sandbox) -> [Reply; 4] {
    [
        Reply::write(sandbox.project().join("note.txt"), "書きました\n"),
        Reply::shell("sh check.sh --all"),
        Reply::shell("report 'see ../a/.b; $(c) > d'"),
        Reply::shell("report - <<'END'\ntasks: [/etc/x, $y]\nEND"),
    ]
}

fn assert_job_done(sandbox: &Sandbox) {
    assert_eq!(sandbox.read("note.txt"), "書きました\n");
    assert_eq!(
        sandbox.read(sandbox.home().join("team mail/log")),
        "see ../a/.b; $(c) > d\n-\ntasks: [/etc/x, $y]\n"
    );
    let request = last_request(sandbox);
    assert!(request.contains("checks passed"));
    assert!(request.contains(INSTRUCTIONS));
}

fn in_a_terminal(sandbox: &Sandbox, tool: Tool) {
    // Codex notes under `[tui]` which tips it has shown, however it is started.
    let choices = |text: String| text.split("\n[tui").next().map(String::from);
    let settings = || {
        OWN_SETTINGS.map(|path| {
            std::fs::read_to_string(sandbox.home().join(path))
                .ok()
                .and_then(choices)
        })
    };
    let before = settings();
    let mut session = worker(sandbox, tool);
    session.start(47, 12);

    session.script(job(sandbox));
    session.turn("Do the job", 5);
    assert_job_done(sandbox);
    if session.adapter.has_hooks() {
        has_its_tools(&session);
        hooks_report_and_steer(&session);
    }
    if let Some(channel) = session.channel() {
        session.pane().paste("half a thought");
        session.wait_for_state(State::Drafting);
        channel.send("Mail by the side door").unwrap();
        sandbox.model().wait_for_input("Mail by the side door");
        assert_eq!(
            session.wait_for_state(State::Drafting).draft.as_deref(),
            Some("half a thought")
        );
        session.pane().press(&["C-u"]);
        session.wait_for_state(State::Idle);
    }
    if is_complete(tool) {
        usage_is_what_was_served(&session);
    }
    if tool != Tool::OpenClaw {
        a_dialog_is_answered(&session, tool);
    }
    is_interrupted_and_reset(&session);
    if let Some(steps) = session.adapter.switch_model(
        if tool == Tool::Codex {
            "gpt-6.2-sol"
        } else {
            "mock-two"
        },
        None,
    ) {
        let old = last_request(sandbox).model;
        session.perform(&steps);
        session.wait_for_state(State::Idle);
        session.turn("Which model is this", 1);
        assert_ne!(last_request(sandbox).model, old);
    }

    session.perform(session.adapter.exit());
    session.wait_for_state(State::Exited);
    if session.adapter.can_resume() {
        let prompted = session
            .hooks()
            .into_iter()
            .rfind(|hook| matches!(hook.event, Event::Prompt { .. }));
        session.request.resume = prompted.unwrap().session;
        session.start(47, 12);
        session.turn("Where were we", 1);
        assert!(
            sandbox
                .model()
                .wait_for_input("Where were we")
                .contains("A new task")
        );
    }
    if is_complete(tool) {
        a_limit_is_seen(&session, tool);
    }
    // OpenCode adds a `$schema` line to whichever settings it reads.
    if tool != Tool::OpenCode {
        assert_eq!(settings(), before);
    }
}

fn has_its_tools(session: &Session<'_>) {
    let request = last_request(session.sandbox);
    assert!(
        request.body.to_string().contains("tidy-imports"),
        "the skill is not offered"
    );
    let asks = |tool: &&String| {
        [
            "AskUserQuestion",
            "ask_user",
            "question",
            "request_user_input",
        ]
        .contains(&tool.as_str())
    };
    assert_eq!(request.tools.iter().find(asks), None);
    session.script([Reply::mcp("oracle", "consult", json!({}))]);
    session.turn("Consult the oracle", 2);
    assert!(
        last_request(session.sandbox)
            .new_input()
            .contains("the oracle has spoken")
    );
}

fn hooks_report_and_steer(session: &Session<'_>) {
    assert!(session.count(|event| matches!(event, Event::SessionStart { .. })) > 0);
    assert_eq!(
        session
            .count(|event| matches!(event, Event::Prompt { text } if text.contains("Do the job"))),
        1
    );
    assert_eq!(session.count(|event| matches!(event, Event::BeforeTool { command: Some(line), .. } if line == "sh check.sh --all")), 1);

    // Every hook that has room gets a text that fills it.
    let (sender, given) = std::sync::mpsc::channel();
    session.answer_hooks(move |hook| {
        let label = match &hook.event {
            Event::BeforeTool {
                command: Some(line),
                ..
            } if line == "report forbidden" => return HookReply::Deny("Against the rules".into()),
            Event::Stop {
                continued: true, ..
            } => return HookReply::Nothing,
            _ if hook.room() == 0 => return HookReply::Nothing,
            event => serde_json::to_value(event).unwrap()["event"]
                .as_str()
                .unwrap()
                .to_owned(),
        };
        let text = format!(
            "{label} begins {}ends",
            "郵便 mail ".repeat((hook.room() - 30) / 12)
        );
        sender.send(text.clone()).unwrap();
        if label == "stop" {
            HookReply::Continue(text)
        } else {
            HookReply::Context(text)
        }
    });
    session.script([
        Reply::shell("report forbidden"),
        Reply::shell("sh check.sh"),
    ]);
    session.turn("Test the hooks", 4);
    wait_until("the second stop", || {
        session.count(|event| {
            matches!(
                event,
                Event::Stop {
                    continued: true,
                    ..
                }
            )
        }) == 1
    });
    session.wait_for_state(State::Idle);
    session.answer_hooks(|_| HookReply::Nothing);

    let request = last_request(session.sandbox);
    let given: Vec<String> = given.try_iter().collect();
    assert!(given.len() >= 2);
    for text in given {
        assert!(
            request.contains(&text),
            "{} did not arrive whole",
            text.split(' ').next().unwrap()
        );
    }
    assert!(request.contains("Against the rules"));
    assert!(
        !session
            .sandbox
            .read(session.sandbox.home().join("team mail/log"))
            .contains("forbidden")
    );
}

fn usage_is_what_was_served(session: &Session<'_>) {
    let served = session.sandbox.model().served(|_| true);
    let mut cursors: BTreeMap<_, UsageCursor> = BTreeMap::new();
    let mut counted = Tokens::default();
    wait_until("the CLI's records to add up", || {
        for log in session.hooks().into_iter().filter_map(|hook| hook.usage) {
            let usage = log.read(cursors.entry(log.clone()).or_default()).unwrap();
            usage.calls.iter().for_each(|call| counted += call.tokens);
        }
        counted.output >= served.output
    });
    assert_eq!(
        counted,
        Tokens {
            input: served.input,
            cache_read: served.cached,
            output: served.output,
            ..Tokens::default()
        }
    );
}

/// An allowed command is no way to run another, and the keys of the dialog are right.
fn a_dialog_is_answered(session: &Session<'_>, tool: Tool) {
    let outside = session.sandbox.home().join("precious");
    session.sandbox.write(outside.join("file"), "");
    session.script([
        Reply::dialog("report x; rm -rf ../precious"),
        Reply::dialog("rm -rf ../precious"),
    ]);
    session.submit("Clean up");
    let dialog = session.wait_for_state(State::Waiting).dialog.unwrap();
    assert_eq!(dialog.kind, DialogKind::Permission, "{tool:?}");
    assert!(outside.exists());
    wait_until("the approved command to run", || {
        // A dialog ignores keys for a moment after it opens.
        std::thread::sleep(Duration::from_millis(500));
        let reading = session.read();
        if let Some(dialog) = reading.dialog {
            let keys = dialog.approve.expect("the first option is in view");
            session
                .pane()
                .press(&keys.iter().map(String::as_str).collect::<Vec<_>>());
        }
        !outside.exists() && reading.state == State::Idle
    });
}

fn is_interrupted_and_reset(session: &Session<'_>) {
    let gate = Gate::new();
    session.script([Reply::say("A long answer begins.\n\nIt goes on.\n\n").stream_until(&gate)]);
    session.submit("Take your time");
    wait_until("the answer to stream", || gate.waiting() == 1);
    // Before any output, an interrupt would put the prompt back as a draft. Gemini CLI leaves no
    // row for the answer at this size.
    if session.adapter.name() != "gemini" {
        session.pane().wait_for_text("It goes on.");
    }
    session.wait_for_state(State::Busy);
    session.perform(session.adapter.interrupt());
    session.wait_for_state(State::Idle);

    let starts = || session.count(|event| matches!(event, Event::SessionStart { .. }));
    let before = starts();
    session.perform(session.adapter.reset());
    wait_until("the reset to be reported", || {
        !session.adapter.reset_is_reported() || starts() > before
    });
    session.wait_for_state(State::Idle);
    session.turn("A new task", 1);
    // Hermes may follow a turn with a call of its own, to review it.
    let request = session.sandbox.model().wait_for_input("A new task");
    assert!(request.contains(INSTRUCTIONS) && !request.contains("Do the job"));
}

fn a_limit_is_seen(session: &Session<'_>, tool: Tool) {
    let wait = Duration::from_secs(7200);
    session
        .sandbox
        .model()
        .script(move |_| Reply::rate_limit(wait));
    session.submit("One more thing");
    let notice = session.wait_for_state(State::Limited).limit.unwrap();
    if matches!(tool, Tool::Claude | Tool::Codex) {
        let now = jiff::ZonedDateTime::now();
        let is_near = |time: jiff::Timestamp| {
            time.duration_since(now.timestamp() + wait).as_secs().abs() < 180
        };
        assert!(reset_time(&notice, &now).is_some_and(is_near), "{notice}");
        let log = session
            .hooks()
            .into_iter()
            .rev()
            .find_map(|hook| hook.usage)
            .unwrap();
        let limit = wait_for("the limit in the log", || {
            log.read(&mut UsageCursor::default()).unwrap().limit
        });
        assert!(limit.resets_at.is_some_and(is_near), "{limit:?}");
    }
}

fn headless(sandbox: &Sandbox, tool: Tool) {
    let mut session = worker(sandbox, tool);
    session.script(job(sandbox));
    assert!(
        session
            .run_headless("-Do the job")
            .contains("作業は完了しました。")
    );
    assert_job_done(sandbox);
    if session.adapter.can_resume() {
        assert_eq!(
            session.count(|event| matches!(event, Event::Stop { .. })),
            1
        );
        session.request.resume = session.hooks().into_iter().find_map(|hook| hook.session);
        session.run_headless("Where were we");
        assert!(last_request(sandbox).contains("Do the job"));
    }
    if is_complete(tool) {
        let forbidden = sandbox.project().join(".team/hooks.yaml");
        session.script([Reply::write(&forbidden, "planted\n")]);
        session.run_headless("Change the settings");
        assert!(!forbidden.exists());
        usage_is_what_was_served(&session);
    }
}

fn bypass(sandbox: &Sandbox, tool: Tool) {
    let outside = sandbox.home().join("precious");
    sandbox.write(outside.join("file"), "");
    let mut session = worker(sandbox, tool);
    session.request.permissions = Permissions::Bypass;
    session.request.thinking = Some(false);
    session.request.network = true;
    session.start(80, 24);
    session.script([Reply::shell("report x; mv ../precious ../moved")]);
    session.turn("Clean up", 2);
    assert!(!outside.exists());
}
