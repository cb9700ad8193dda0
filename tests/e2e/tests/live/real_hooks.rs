//! What hooks and dialogs do in real agent CLIs.

use crate::support::*;

const WORKER: &str = "ashigaru1";

fn team_with(sandbox: &Sandbox, tool: Tool) -> Team<'_> {
    Setup::stand_ins()
        .workers(1)
        .cli(WORKER, tool.command())
        .up(sandbox)
}

fn always_answers_a_dialog_for_good(tool: Tool) {
    live(&[tool], |sandbox| {
        sandbox.model().script(
            |request| match request.new_text().contains("Please deploy") {
                true => Reply::dialog("deploy now"),
                false => Reply::say("That is all."),
            },
        );
        let team = team_with(sandbox, tool);
        let approved = sandbox.project().join("deployed");
        sandbox.script("deploy", "touch deployed");

        team.pane(WORKER).submit("Please deploy");
        let decision = team.wait_for_decision("deploy now");
        assert!(!approved.exists());
        team.run(&["answer", &decision, "always"]);
        wait_until("the command to run", || approved.exists());
        wait_until("the allow list", || {
            sandbox
                .read(".shogun/config/settings.yaml")
                .contains("deploy now")
        });

        team.wait_until_idle();
        std::fs::remove_file(&approved).unwrap();
        team.pane(WORKER).submit("Please deploy again");
        wait_until("the command to run unasked", || approved.exists());
    });
}

#[test]
fn always_answers_a_claude_dialog_for_good() {
    always_answers_a_dialog_for_good(Tool::Claude);
}

#[test]
fn always_answers_a_codex_dialog_for_good() {
    always_answers_a_dialog_for_good(Tool::Codex);
}

#[test]
fn always_answers_a_copilot_dialog_for_good() {
    always_answers_a_dialog_for_good(Tool::Copilot);
}

#[test]
fn always_answers_a_kimi_dialog_for_good() {
    always_answers_a_dialog_for_good(Tool::Kimi);
}

/// The model never calls `shogun inbox`: all that it learns rides with a hook.
fn tasks_ride_with_the_wake_up(tool: Tool) {
    live(&[tool], |sandbox| {
        let thinking = Gate::new();
        let gate = thinking.clone();
        sandbox.model().script(move |request| {
            let news = request.new_text();
            if news.contains("Paint the fence") && !news.contains("Please") {
                shogun_call(&["done", "t1", "Painted"]).stall(&gate)
            } else {
                Reply::say("That is all.")
            }
        });
        let team = team_with(sandbox, tool);
        team.run(&["task", "Paint the fence"]);
        wait_until("the first request", || thinking.waiting() == 1);

        team.run(&["amend", "t1", "Make it green"]);
        thinking.open();
        assert!(
            sandbox
                .model()
                .wait_for_input("Make it green")
                .new_input()
                .contains("This call was not run")
        );
        team.wait_until_idle();

        team.pane(WORKER).submit("/compact");
        team.wait_for_state(WORKER, "idle");
        wait_until("the summary", || {
            sandbox.model().log().iter().any(|exchange| {
                exchange
                    .request
                    .new_text()
                    .to_lowercase()
                    .contains("summar")
            })
        });
        team.run(&["send", WORKER, "Please go on"]);
        let request = sandbox.model().wait_for_input("Please go on");
        assert!(
            request
                .new_text()
                .contains("You are ashigaru1, in the role")
                && request.new_text().contains("# Task t1")
        );

        team.run(&["done", "t1", "Painted", "--as", WORKER]);
        team.run(&["task", "Mow the lawn"]);
        let request = sandbox.model().wait_for_input("Mow the lawn");
        assert!(
            !request.contains("Paint the"),
            "the second task has a fresh context"
        );
        assert_eq!(request.all_input().matches("# Task t2").count(), 1);
    });
}

#[test]
fn claude_gets_tasks_amendments_and_its_brief_through_hooks() {
    tasks_ride_with_the_wake_up(Tool::Claude);
}

#[test]
fn codex_gets_tasks_amendments_and_its_brief_through_hooks() {
    tasks_ride_with_the_wake_up(Tool::Codex);
}

#[test]
fn copilot_gets_tasks_amendments_and_its_brief_through_hooks() {
    tasks_ride_with_the_wake_up(Tool::Copilot);
}

#[test]
fn kimi_gets_tasks_amendments_and_its_brief_through_hooks() {
    tasks_ride_with_the_wake_up(Tool::Kimi);
}
