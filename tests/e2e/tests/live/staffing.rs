//! Switching, adding and retiring agents while the team runs.

use crate::support::*;

const SETTINGS: &str = ".shogun/config/settings.yaml";

fn stalled_task(team: &Team, steps: &str) -> String {
    let task = team.json(&["task", steps, "--to", "ashigaru1"]);
    wait_until("the task to stall", || {
        !team.recorded("ashigaru1", "stall").is_empty()
    });
    task["id"].as_str().unwrap().into()
}

fn has_pane(sandbox: &Sandbox, agent: &str) -> bool {
    all_panes(sandbox, "#{@agent_id}").contains(&agent.to_owned())
}

#[test]
fn a_switch_waits_for_the_turn_and_keeps_the_task() {
    live(&[], |sandbox| {
        let settings = "  other: {extends: stand-in}\n# Keep me.\npatience: {missing_report: 1}";
        let team = Setup::stand_ins().settings(settings).up(sandbox);
        let task = stalled_task(&team, "/once /stall\n/once /forget");
        let pane = team.pane("ashigaru1");
        let pid = pane.format("#{pane_pid}");

        team.run(&[
            "--as",
            "shogun",
            "switch",
            "ashigaru1",
            "--cli",
            "other",
            "--model",
            "big",
            "--thinking",
            "off",
        ]);
        wait_until("the settings to change", || {
            sandbox.read(SETTINGS).contains("cli: other")
        });
        team.run(&["send", "ashigaru2", "a round trip through the supervisor"]);
        team.wait_for_state("ashigaru2", "idle");
        assert_eq!(pane.format("#{pane_pid}"), pid);

        team.cue("release");
        wait_until("the new CLI", || {
            pane.format("#{@agent_cli} #{@model_name}") == "other Big"
        });
        assert_eq!(team.wait_for_status(&task, "done")["assignee"], "ashigaru1");
        assert!(sandbox.read(SETTINGS).contains("# Keep me."));
        assert!(refusal(sandbox, "shogun switch ashigaru2 --cli codex").contains("@openai/codex"));
    });
}

#[test]
fn a_manager_spawns_within_its_limits_and_the_newcomer_takes_waiting_work() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins()
            .workers(1)
            .settings("max_agents: 5\nreview: none")
            .in_git()
            .up(sandbox);
        stalled_task(&team, "/stall");
        let waiting = team.json(&["task", "/write new.txt hello"]);
        assert_eq!(waiting["status"], "pending");

        assert!(refusal(sandbox, "shogun --as ashigaru1 spawn").contains("karo"));
        assert!(
            refusal(sandbox, "shogun --as karo spawn --cli codex").contains("no CLI named `codex`")
        );
        assert!(refusal(sandbox, "shogun --as karo spawn --role karo").contains("not under you"));
        assert!(
            refusal(sandbox, "shogun --as karo spawn --model=--yolo").contains("no model's name")
        );
        assert_eq!(team.json(&["--as", "karo", "spawn"])["id"], "ashigaru2");
        assert!(refusal(sandbox, "shogun --as karo spawn").contains("`max_agents` is 5"));

        assert_eq!(
            team.wait_for_status(waiting["id"].as_str().unwrap(), "done")["assignee"],
            "ashigaru2"
        );
        assert_eq!(team.pane("ashigaru2").format("#S:#W"), "multiagent:agents");
    });
}

#[test]
fn a_retiring_agent_finishes_its_task_and_gets_no_other() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().up(sandbox);
        let first = stalled_task(&team, "/stall");
        let second = team.json(&["task", "/say later", "--to", "ashigaru1"]);
        assert_eq!(team.json(&["retire", "ashigaru1"])["saved"], false);
        assert!(refusal(sandbox, "shogun retire karo").contains("can't work without"));

        team.cue("release");
        assert_eq!(
            team.wait_for_status(&first, "done")["assignee"],
            "ashigaru1"
        );
        assert_eq!(
            team.wait_for_status(second["id"].as_str().unwrap(), "done")["assignee"],
            "ashigaru2"
        );
        wait_until("its pane to close", || !has_pane(sandbox, "ashigaru1"));
        assert!(!sandbox.read(SETTINGS).contains("ashigaru1"));
    });
}

#[test]
fn retiring_now_moves_the_task_and_saves_what_was_done() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().in_git().up(sandbox);
        let task = stalled_task(
            &team,
            "/as ashigaru1 /write half.txt begun\n/as ashigaru1 /stall",
        );
        team.run(&["retire", "ashigaru1", "--now"]);
        assert_eq!(team.wait_for_status(&task, "done")["assignee"], "ashigaru2");
        assert!(
            sandbox
                .sh("git log --all --format= --name-only")
                .contains("half.txt")
        );
        team.cue("release");
        wait_until("its pane to close", || !has_pane(sandbox, "ashigaru1"));
    });
}

#[test]
fn an_agent_may_refuse_a_shutdown_request_or_agree_to_it() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().init(sandbox);
        team.run(&["up", "--setup-only"]);
        let ask = || {
            team.json(&[
                "--as",
                "karo",
                "retire",
                "ashigaru2",
                "--ask",
                "Little is left",
            ])["request"]
                .as_str()
                .unwrap()
                .to_owned()
        };
        let request = ask();
        assert!(
            team.run(&["--as", "ashigaru2", "inbox"])
                .contains("Little is left")
        );
        assert!(
            refusal(
                sandbox,
                &format!("shogun --as ashigaru1 answer {request} yes")
            )
            .contains("only the person")
        );
        team.run(&["--as", "ashigaru2", "answer", &request, "I am mid-thought"]);
        assert!(
            team.run(&["--as", "karo", "inbox"])
                .contains("I am mid-thought")
        );
        assert!(has_pane(sandbox, "ashigaru2"));

        team.run(&["--as", "ashigaru2", "answer", &ask(), "yes"]);
        wait_until("its pane to close", || !has_pane(sandbox, "ashigaru2"));
        assert_eq!(team.agents().len(), 4);
    });
}
