//! The subprocess backend: the same team with no tmux.

use crate::support::*;

fn start(setup: Setup, sandbox: &Sandbox) -> Team<'_> {
    std::fs::remove_file(sandbox.bin().join("tmux")).unwrap();
    let team = setup.init(sandbox);
    team.run(&["up", "--backend", "subprocess"]);
    team
}

/// The command lines of all `shogun` processes in the sandbox.
fn processes(sandbox: &Sandbox) -> String {
    sandbox.sh("for p in /proc/[0-9]*; do tr '\\0' ' ' < $p/cmdline || true; echo; done 2>&1 | grep '^[^ ]*/bin/shogun ' || true")
}

#[test]
fn real_claude_and_codex_carry_an_order_to_its_end() {
    live(&[Tool::Claude, Tool::Codex], |sandbox| {
        let plan = r#"{"tasks": [{"name": "left", "description": "Write it", "assignee": "ashigaru1"}, {"name": "right", "description": "Write it", "assignee": "ashigaru2"}]}"#;
        Playbook::new(plan).play(sandbox);
        let setup = Setup::on("claude")
            .cli("ashigaru2", "codex")
            .cli("gunshi", "codex");
        let team = start(setup.settings("checks: [ls]").in_git(), sandbox);
        assert!(
            team.run(&["order", "Write both", "--wait", "--timeout", "200"])
                .contains("Every task is done")
        );
        assert_eq!(
            sandbox.read("left.txt") + &sandbox.read("right.txt"),
            "left\nright\n"
        );
        let resumed = sandbox.model().wait_for_input("has no");
        assert!(
            resumed.contains("is yours"),
            "the manager's second turn goes on with its first"
        );
        wait_until("a log", || {
            sandbox
                .read(".shogun/logs/agents/ashigaru2.out")
                .contains("That is all for now.")
        });
    });
}

#[test]
fn order_wait_exits_with_the_outcome_and_down_leaves_nothing() {
    live(&[], |sandbox| {
        let team = start(Setup::stand_ins(), sandbox);
        team.run(&["order", "/say fine", "--wait"]);
        let before = team.json(&["status"])["supervisor"].clone();
        assert_eq!(team.json(&["up"])["supervisor"], before["pid"]);
        assert_eq!(team.json(&["explain", "karo"])["rule"], "no-screen");
        assert!(refusal(sandbox, "shogun attach").contains("logs/agents"));
        refusal(sandbox, "shogun order '/fail no way' --wait >&2");

        team.run(&["task", "/stall"]);
        wait_until("the task to stall", || {
            !team.recorded("ashigaru1", "stall").is_empty()
        });
        assert!(processes(sandbox).contains("stand-in"));
        team.run(&["down", "--now"]);
        assert_eq!(processes(sandbox), "");
    });
}

#[test]
fn a_killed_supervisor_is_replaced_and_its_orphaned_turn_is_run_again_once() {
    live(&[], |sandbox| {
        let team = start(Setup::stand_ins(), sandbox);
        let task = team.json(&["task", "/stall\n/once /crash"]);
        wait_until("the task to stall", || {
            team.recorded("ashigaru1", "stall").len() == 1
        });
        sandbox.sh(&format!(
            "kill -9 {}",
            team.json(&["status"])["supervisor"]["pid"]
        ));
        wait_until("a second turn", || {
            team.recorded("ashigaru1", "stall").len() == 2
        });
        assert_eq!(processes(sandbox).matches("stand-in").count(), 1);
        team.cue("release");
        team.wait_for_status(task["id"].as_str().unwrap(), "done");
    });
}
