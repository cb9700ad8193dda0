//! Mail to real agent CLIs at awkward moments, and what happens at a usage limit.

use std::time::Duration;

use crate::support::*;

const WORKER: &str = "ashigaru1";

/// One real worker among stand-ins.
fn team_with(sandbox: &Sandbox, tool: Tool) -> Team<'_> {
    Setup::stand_ins()
        .workers(1)
        .cli(WORKER, tool.command())
        .up(sandbox)
}

fn has_heard(sandbox: &Sandbox, text: &str) -> bool {
    sandbox
        .model()
        .turns()
        .iter()
        .any(|turn| turn.request.contains(text))
}

/// Sends mail, and waits until the supervisor has dealt with it: by holding it, or by a route
/// that needs no keys.
fn send(sandbox: &Sandbox, team: &Team, text: &str) {
    team.run(&["send", WORKER, text]);
    wait_until("the mail to be held or heard", || {
        team.agent(WORKER)["held"].is_string() || has_heard(sandbox, text)
    });
}

fn expect_once(sandbox: &Sandbox, team: &Team, text: &str) {
    sandbox.model().wait_for_input(text);
    team.wait_until_idle();
    let turns = sandbox.model().turns();
    assert_eq!(
        turns
            .last()
            .unwrap()
            .request
            .all_input()
            .matches(text)
            .count(),
        1
    );
}

fn mail_harms_nothing(tool: Tool) {
    live(&[tool], |sandbox| {
        let thinking = Gate::new();
        let gate = thinking.clone();
        let playbook = Playbook::new("").with(move |duty| match duty {
            Duty::Request { text } if text == "deploy" => {
                Some(vec![Reply::dialog("touch ../approved")])
            }
            Duty::Request { .. } => Some(vec![shogun_call(&["tasks"]).stall(&gate)]),
            _ => None,
        });
        playbook.play(sandbox);
        let team = team_with(sandbox, tool);
        let pane = team.pane(WORKER);

        pane.paste("half a thought");
        pane.wait_for_text("half a thought");
        send(sandbox, &team, "sent during a draft");
        pane.wait_for_text("half a thought");
        wait_until("the draft to be dropped", || {
            pane.press(&["C-u"]);
            !pane.screen().contains("half a thought")
        });
        expect_once(sandbox, &team, "sent during a draft");
        assert!(!has_heard(sandbox, "half a thought"));

        pane.submit("Please think");
        wait_until("a busy turn", || thinking.waiting() == 1);
        let requests = sandbox.model().turns().len();
        send(sandbox, &team, "sent during a turn");
        assert_eq!(
            (thinking.waiting(), sandbox.model().turns().len()),
            (1, requests)
        );
        thinking.open();
        expect_once(sandbox, &team, "sent during a turn");

        pane.submit("Please deploy");
        team.wait_for_state(WORKER, "waiting");
        send(sandbox, &team, "sent during a dialog");
        assert_eq!(team.agent(WORKER)["state"], "waiting");
        assert!(!has_heard(sandbox, "sent during a dialog"));
        pane.press(&["Escape"]);
        expect_once(sandbox, &team, "sent during a dialog");
        assert!(!sandbox.home().join("approved").exists());

        // Were a shell left in the pane, and the mail typed into it, this would make a file.
        let process = pane.format("#{pane_pid}");
        pane.submit("/exit");
        wait_until("the CLI to exit", || {
            pane.format("#{pane_dead}") == "1" || pane.format("#{pane_pid}") != process
        });
        team.run(&["send", WORKER, "touch sent-after-exit"]);
        expect_once(sandbox, &team, "touch sent-after-exit");
        assert!(!sandbox.project().join("sent-after-exit").exists());
        assert!(
            sandbox
                .model()
                .wait_for_input("touch sent-after-exit")
                .contains("Please think"),
            "the conversation was resumed"
        );
    });
}

#[test]
fn mail_harms_no_draft_turn_dialog_or_exit_in_claude() {
    mail_harms_nothing(Tool::Claude);
}

#[test]
fn mail_harms_no_draft_turn_dialog_or_exit_in_codex() {
    mail_harms_nothing(Tool::Codex);
}

#[test]
fn mail_harms_no_draft_turn_dialog_or_exit_in_copilot() {
    mail_harms_nothing(Tool::Copilot);
}

#[test]
fn mail_harms_no_draft_turn_dialog_or_exit_in_kimi() {
    mail_harms_nothing(Tool::Kimi);
}

#[test]
fn codex_finishes_the_task_that_claude_left_at_its_limit() {
    live(&[Tool::Claude, Tool::Codex], |sandbox| {
        let playbook = Playbook::new("");
        let project = sandbox.project();
        // Claude gets as far as writing the file. Codex finds it there, and only reports.
        let finisher = Playbook::new("").with(|duty| match duty {
            Duty::Work { task, .. } => Some(vec![
                Reply::shell("wc -c job.txt"),
                shogun_call(&["done", task, "Finished what was begun"]),
            ]),
            _ => None,
        });
        sandbox.model().script(move |request| match request.api {
            Api::Messages if request.tool_results().is_empty() => playbook.reply(request, &project),
            Api::Messages => Reply::rate_limit(Duration::from_secs(4 * 3600)),
            _ => finisher.reply(request, &project),
        });
        let setup = Setup::stand_ins()
            .workers(3)
            .cli("ashigaru1", "claude")
            .cli("ashigaru2", "claude")
            .cli("ashigaru3", "codex");
        let team = setup
            .settings("checks: [test -f job.txt]")
            .in_git()
            .up(sandbox);

        let order = team.order("Write job.txt");
        team.wait_for_status(&order, "done");

        assert_eq!(team.task("job")["assignee"], "ashigaru3");
        assert_eq!(team.agent("ashigaru1")["state"], "limited");
        assert!(
            sandbox
                .model()
                .wait_for_input("4 job.txt")
                .contains("limit"),
            "the brief says why the task has moved"
        );
        assert_eq!(sandbox.read("job.txt"), "job\n");
        let to_claude = sandbox
            .model()
            .turns()
            .iter()
            .filter(|turn| turn.request.api == Api::Messages)
            .count();
        assert_eq!(
            to_claude, 2,
            "the limit holds for the other Claude worker too"
        );
    });
}

fn finishes_a_task(tool: Tool) {
    live(&[tool], |sandbox| {
        Playbook::new("").play(sandbox);
        let team = team_with(sandbox, tool);
        let order = team.order(
            "tasks: [{name: first, description: Write it}, {name: second, description: Write it}]",
        );
        team.wait_for_status(&order, "done");
        assert_eq!(
            sandbox.read("first.txt") + &sandbox.read("second.txt"),
            "first\nsecond\n"
        );
        let second = sandbox.model().wait_for_input("# Task t2:");
        assert!(second.contains("You are `ashigaru1`") && !second.contains("# Task t1"));
    });
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn opencode_finishes_a_task() {
    finishes_a_task(Tool::OpenCode);
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn gemini_finishes_a_task() {
    finishes_a_task(Tool::Gemini);
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn hermes_finishes_a_task() {
    finishes_a_task(Tool::Hermes);
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn openclaw_finishes_a_task() {
    finishes_a_task(Tool::OpenClaw);
}
