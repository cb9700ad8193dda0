//! What the supervisor does about agents that go quiet, crash or meet a limit.

use crate::support::*;

const WORKER: &str = "ashigaru1";
const HASTY: &str = "patience: {unread_mail: 1, missing_report: 1}";

fn give_task(team: &Team, steps: &str) -> String {
    team.json(&["task", steps])["id"].as_str().unwrap().into()
}

#[test]
fn a_worker_that_never_reports_is_reminded_and_its_manager_hears_once() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().workers(1).settings(HASTY).up(sandbox);
        give_task(&team, "/say The fence is painted\n/forget");
        team.wait_for_mail("karo", "unconfirmed:\n\nThe fence is painted");
        assert_eq!(
            team.recorded(WORKER, "mail")
                .concat()
                .matches("The team still waits")
                .count(),
            1
        );

        // A new supervisor knows nothing of what the last one did.
        team.kill_supervisor();
        wait_until("the silence to be noticed again", || {
            team.run(&["log", WORKER])
                .matches("reported as silent")
                .count()
                == 2
        });
        team.wait_until_idle();
        assert_eq!(
            team.recorded("karo", "mail")
                .concat()
                .matches("The fence is painted")
                .count(),
            1
        );
    });
}

#[test]
fn an_agent_that_ignores_mail_is_nudged_again_and_then_reset() {
    live(&[], |sandbox| {
        let team = Setup::on("stand-in-without-hooks")
            .workers(1)
            .settings(HASTY)
            .up(sandbox);
        for agent in [WORKER, "shogun"] {
            team.take_step(agent, "/deaf");
            team.run(&["send", agent, "are you there"]);
        }
        team.wait_for_mail(WORKER, "are you there");
        assert_eq!(
            (
                team.recorded(WORKER, "prompt").len(),
                team.recorded(WORKER, "clear").len()
            ),
            (4, 1)
        );
        team.wait_for_decision("shogun leaves its mail unread");
        assert!(team.recorded("shogun", "clear").is_empty());
    });
}

#[test]
fn role_and_task_come_back_after_the_person_clears_a_context() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().up(sandbox);
        give_task(&team, "Paint the fence\n/forget");
        team.wait_for_mail(WORKER, "Paint the fence");
        team.wait_until_idle();
        sandbox.tmux(&["select-pane", "-t", team.pane("ashigaru2").id()]);
        team.take_step(WORKER, "/clear");
        team.run(&["send", WORKER, "carry on"]);
        team.wait_for_mail(WORKER, "carry on");
        let heard = team.recorded(WORKER, "mail").pop().unwrap();
        assert!(
            heard.starts_with("You are ashigaru1, in the role ashigaru")
                && heard.contains("Paint the fence"),
            "{heard}"
        );
    });
}

#[test]
fn a_cli_that_dies_in_a_task_is_resumed_and_gets_its_mail_again() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().up(sandbox);
        let task = team.wait_for_status(&give_task(&team, "/once /crash"), "done");
        assert_eq!(task["assignee"], WORKER);
        assert_eq!(
            team.recorded(WORKER, "resume"),
            team.recorded(WORKER, "startup")
        );
        assert!(team.recorded(WORKER, "mail")[1].contains("task_assigned from karo, repeated"));
        assert!(team.recorded(WORKER, "clear").is_empty());
    });
}

#[test]
fn a_crash_loop_opens_the_breaker_and_moves_the_task() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().up(sandbox);
        let task = team.wait_for_status(&give_task(&team, "/as ashigaru1 /crash"), "done");
        assert_eq!(task["assignee"], "ashigaru2");
        assert_eq!(team.recorded(WORKER, "crash").len(), 3);
        team.wait_for_decision("The CLI of ashigaru1 keeps exiting");
        assert_eq!(team.wait_for_state(WORKER, "exited")["breaker"], "open");
    });
}

#[test]
fn a_limit_is_waited_out_with_the_task_in_hand() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().up(sandbox);
        let task = give_task(&team, "/once /limit 3");
        team.wait_for_state("ashigaru2", "limited");
        let task = team.wait_for_status(&task, "done");
        assert_eq!(
            (task["assignee"].as_str(), task["attempt"].as_u64()),
            (Some(WORKER), Some(1))
        );
        assert_eq!(
            (
                team.recorded(WORKER, "startup").len(),
                team.recorded(WORKER, "resume").len()
            ),
            (1, 0)
        );
    });
}

#[test]
fn a_long_limit_moves_the_task_to_another_cost_group() {
    live(&[], |sandbox| {
        let setup = Setup::stand_ins()
            .workers(3)
            .cli("ashigaru3", "stand-in-without-hooks");
        let team = setup.settings("review: none").up(sandbox);
        let task = team.wait_for_status(&give_task(&team, "/as ashigaru1 /limit"), "done");
        assert_eq!(task["assignee"], "ashigaru3");
        team.wait_for_mail(
            "ashigaru3",
            "ashigaru1 had this task, and could not go on (rate limit)",
        );
        assert!(team.recorded("ashigaru2", "prompt").is_empty());
    });
}

#[test]
fn a_cancel_stops_a_busy_agent_at_its_next_tool_call() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().up(sandbox);
        let task = give_task(&team, "/stall\n/write late.txt too late");
        wait_until("the work to begin", || {
            team.recorded(WORKER, "stall").len() == 1
        });
        team.run(&["cancel", &task]);
        team.cue("release");
        wait_until("the refusal", || {
            team.recorded(WORKER, "error")
                .concat()
                .contains("is cancelled")
        });
        assert!(!sandbox.project().join("late.txt").exists());
    });
}
