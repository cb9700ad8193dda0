//! A team that is stopped, or loses its supervisor or its tmux server, goes on where it was.

use crate::support::*;

const PLAN: &str = r#"tasks: [{name: slow, description: "/write half.txt begun\n/stall"}, {name: next, description: /say after, blocked_by: [slow]}]"#;

/// Gives an order, and returns once its first task is stuck half-way.
fn begin_order(team: &Team) -> String {
    let order = team.order(PLAN);
    wait_until("the task to stall", || {
        !team.recorded("ashigaru1", "stall").is_empty()
    });
    team.wait_for_state("ashigaru1", "busy");
    order
}

#[test]
fn after_the_server_is_killed_up_resumes_conversations_and_the_order_ends() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().up(sandbox);
        let order = begin_order(&team);
        sandbox.tmux(&["kill-server"]);
        team.run(&["up"]);
        assert_eq!(
            team.recorded("karo", "resume"),
            team.recorded("karo", "startup")
        );
        assert_eq!(team.recorded("ashigaru1", "resume").len(), 1);
        team.cue("release");
        team.wait_for_status(&order, "done");
    });
}

#[test]
fn a_conversation_that_cannot_be_resumed_is_started_afresh() {
    live(&[], |sandbox| {
        sandbox.script(
            "forgetful",
            r#"case "$*" in *--resume*) exit 1;; esac; exec shogun stand-in "$@""#,
        );
        let team = Setup::on("forgetful")
            .settings("  forgetful: {extends: stand-in, command: forgetful}")
            .up(sandbox);
        let order = begin_order(&team);
        assert_eq!(team.json(&["down", "--now"])["interrupted"][0], "ashigaru1");
        team.cue("release");
        team.run(&["up"]);
        team.wait_for_status(&order, "done");
    });
}

#[test]
fn a_supervisor_that_is_killed_comes_back_by_itself() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().up(sandbox);
        let order = begin_order(&team);
        let mut pid = team.json(&["status"])["supervisor"]["pid"].clone();
        for signal in ["KILL", "TERM", "KILL"] {
            sandbox.sh(&format!("kill -{signal} {pid}"));
            pid = wait_for("a new supervisor", || {
                Some(team.json(&["status"])["supervisor"]["pid"].clone())
                    .filter(|new| new.is_u64() && *new != pid)
            });
        }
        team.cue("release");
        team.wait_for_status(&order, "done");
        assert_eq!(team.recorded("ashigaru1", "startup").len(), 1);
    });
}

#[test]
fn down_waits_for_a_busy_turn_and_checkpoints_its_work() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().in_git().up(sandbox);
        let order = begin_order(&team);
        let pid = team.pane("ashigaru1").format("#{pane_pid}");
        let mut down = sandbox
            .command("sh")
            .args(["-c", "shogun down > said 2>&1"])
            .spawn()
            .unwrap();
        wait_until("down to wait", || {
            sandbox
                .sh("cat said || true")
                .contains("for ashigaru1 to save")
        });
        assert!(down.try_wait().unwrap().is_none());

        team.cue("release");
        assert!(down.wait().unwrap().success());
        assert!(!sandbox.read("said").contains("mid-turn"));
        assert!(all_panes(sandbox, "#S").is_empty());
        assert_eq!(
            sandbox.sh(&format!(
                "grep -s '^State:.[RS]' /proc/{pid}/status || true"
            )),
            ""
        );
        assert!(
            sandbox
                .sh("git log --all --format= --name-only")
                .contains("half.txt")
        );
        assert_eq!(team.run(&["down"]), "The team was not running.\n");

        team.run(&["up"]);
        team.wait_for_status(&order, "done");
    });
}

#[test]
fn real_claude_and_codex_remember_their_conversations_after_the_server_is_killed() {
    live(&[Tool::Claude, Tool::Codex], |sandbox| {
        let team = Setup::on("claude")
            .workers(1)
            .cli("ashigaru1", "codex")
            .up(sandbox);
        let tell = |agent: &str, word: &str| {
            let text = format!("{word} for {agent}");
            team.run(&["send", agent, &text]);
            let request = sandbox.model().wait_for_input(&text);
            team.wait_until_idle();
            request
        };
        let agents = ["karo", "ashigaru1"];
        for agent in agents {
            tell(agent, "walrus");
        }
        sandbox.tmux(&["kill-server"]);
        assert!(team.run(&["up"]).contains("Conversations resumed: 2"));
        assert!(!team.pane("ashigaru1").screen().contains("Resuming session"));
        for agent in agents {
            assert!(tell(agent, "narwhal").contains(&format!("walrus for {agent}")));
        }
    });
}
