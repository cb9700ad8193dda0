//! Waking agents through the real supervisor and tmux, with stand-ins that stage each mishap.

use std::time::Duration;

use crate::support::*;

const HOOKED: &str = "ashigaru1";
const BARE: &str = "ashigaru2";
const BOTH: [&str; 2] = [HOOKED, BARE];

/// One worker whose hooks report, and one known only by its screen.
fn mixed() -> Setup {
    Setup::stand_ins().cli(BARE, "stand-in-without-hooks")
}

fn nudges(team: &Team, agent: &str) -> usize {
    team.recorded(agent, "prompt")
        .iter()
        .filter(|prompt| prompt.contains("shogun inbox"))
        .count()
}

fn wait_for_hold(team: &Team, agent: &str, why: &str) {
    wait_until(&format!("{agent}'s mail to be held: {why}"), || {
        team.agent(agent)["held"] == why
    });
}

#[test]
fn a_draft_and_copy_mode_hold_mail_and_are_left_as_they_were() {
    live(&[], |sandbox| {
        let team = mixed().up(sandbox);
        for agent in BOTH {
            let pane = team.pane(agent);
            pane.paste("half a thought");
            team.wait_for_state(agent, "drafting");
            team.run(&["send", agent, "during a draft"]);
            wait_for_hold(&team, agent, "draft");
            assert!(pane.screen().contains("❯ half a thought"));

            pane.press(&["C-u"]);
            team.wait_for_mail(agent, "during a draft");
            team.wait_until_idle();

            sandbox.tmux(&["copy-mode", "-t", pane.id()]);
            team.run(&["send", agent, "while scrolling"]);
            wait_for_hold(&team, agent, "copy mode");
            assert_eq!(pane.format("#{pane_in_mode}"), "1");
            pane.press(&["q"]);
            team.wait_for_mail(agent, "while scrolling");
            assert_eq!(
                (nudges(&team, agent), team.recorded(agent, "prompt").len()),
                (2, 2)
            );
        }
    });
}

#[test]
fn a_turn_past_every_timer_is_reported_gets_no_key_and_then_one_wake_up() {
    live(&[], |sandbox| {
        let patience =
            "patience: {unread_mail: 1, missing_report: 1, silent_turn: 3, held_mail: 1}";
        let team = mixed().settings(patience).up(sandbox);
        for agent in BOTH {
            team.pane(agent).submit("/stall");
            team.wait_for_state(agent, "busy");
            (1..=50).for_each(|n| drop(team.run(&["send", agent, &format!("letter {n}.")])));
        }
        for agent in BOTH {
            team.wait_for_decision(&format!("{agent} has been busy for a long time"));
            assert_eq!(team.agent(agent)["unread"], 50);
        }
        team.cue("release");
        for agent in BOTH {
            team.wait_for_mail(agent, "letter 50.");
            assert!(team.recorded(agent, "clear").is_empty());
        }
        team.wait_until_idle();
        // The hook at the turn's end needs no nudge at all.
        assert_eq!((nudges(&team, HOOKED), nudges(&team, BARE)), (0, 1));
        wait_until("the alerts to be withdrawn", || {
            team.json(&["decisions"]) == serde_json::json!([])
        });
    });
}

#[test]
fn a_shell_gets_no_nudge() {
    live(&[], |sandbox| {
        let team = mixed().init(sandbox);
        team.run(&["up", "--setup-only"]);
        team.run(&["send", HOOKED, "touch ran"]);
        wait_for_hold(&team, HOOKED, "exited");
        let pane = team.pane(HOOKED);
        pane.submit("echo still$((1 + 1))");
        assert!(!pane.wait_for_text("still2").contains("mail"));
        assert_eq!(team.agent(HOOKED)["unread"], 1);
    });
}

#[test]
fn a_dialog_holds_mail_until_the_person_answers_it() {
    live(&[], |sandbox| {
        let team = mixed().up(sandbox);
        for (agent, answer, outcome) in [(BARE, "Yes", "allowed"), (HOOKED, "no", "denied")] {
            team.pane(agent).submit("/dialog");
            team.wait_for_state(agent, "waiting");
            team.run(&["send", agent, "during a dialog"]);
            wait_for_hold(&team, agent, "dialog");
            let decision = team.wait_for_decision("make deploy");
            assert!(team.recorded(agent, "dialog").is_empty());

            let refused = sandbox
                .command("shogun")
                .args(["answer", &decision, "perhaps"])
                .output()
                .unwrap();
            assert!(String::from_utf8_lossy(&refused.stderr).contains("answer one of `yes`"));
            team.run(&["answer", &decision, answer]);
            team.wait_for_mail(agent, "during a dialog");
            assert_eq!(team.recorded(agent, "dialog"), [outcome]);
        }

        team.pane(HOOKED).submit("/dialog");
        team.wait_for_decision("make deploy");
        team.pane(HOOKED).press(&["Escape"]);
        wait_until("the dialog to be withdrawn", || {
            team.json(&["decisions"]) == serde_json::json!([])
        });
    });
}

#[test]
fn a_swallowed_enter_ends_in_exactly_one_submission() {
    live(&[], |sandbox| {
        let team = mixed().up(sandbox);
        for agent in BOTH {
            team.take_step(agent, "/swallow");
            team.wait_until_idle();
            team.run(&["send", agent, "once only"]);
            team.wait_for_mail(agent, "once only");
            assert_eq!(
                team.recorded(agent, "prompt")[1..],
                ["You have mail. If it is not shown, run: shogun inbox"]
            );
            wait_until("the log", || {
                team.run(&["log", agent]).contains("Enter pressed again")
            });
        }
    });
}

#[test]
fn mail_at_a_hundred_offsets_around_the_end_of_a_turn_all_arrives_once() {
    live(&[], |sandbox| {
        // No second nudge may come to the rescue.
        let team = mixed()
            .settings("patience: {unread_mail: 3600}")
            .up(sandbox);
        for offset in 0..100 {
            // Each message sets off the turn whose end the next one races.
            std::thread::sleep(Duration::from_micros(offset * 600));
            let text = format!("race {offset}.");
            BOTH.iter()
                .for_each(|agent| drop(team.run(&["send", agent, &text])));
            BOTH.iter()
                .for_each(|agent| team.wait_for_mail(agent, &text));
        }
        for agent in BOTH {
            assert_eq!(
                team.recorded(agent, "mail")
                    .concat()
                    .matches("race ")
                    .count(),
                100
            );
        }
    });
}

#[test]
fn a_hook_that_said_busy_and_old_spinner_text_do_not_hold_mail_for_ever() {
    live(&[], |sandbox| {
        let team = mixed().up(sandbox);
        team.pane(HOOKED)
            .submit("/say ─ stand-in · working (esc to interrupt)");
        team.pane(HOOKED).wait_for_text("● ─ stand-in");
        team.wait_until_idle();
        sandbox.sh("echo '{}' | SHOGUN_AGENT=ashigaru1 shogun hook claude PostToolUse");
        team.run(&["send", HOOKED, "after a lost hook"]);
        team.wait_for_mail(HOOKED, "after a lost hook");
    });
}

#[test]
fn a_reset_asked_for_during_a_turn_happens_once_afterwards() {
    live(&[], |sandbox| {
        let team = mixed().up(sandbox);
        for agent in BOTH {
            team.pane(agent).submit("/stall");
            team.wait_for_state(agent, "busy");
            team.run(&["send", agent, "start afresh", "--type", "clear_command"]);
            team.run(&["inbox", "--as", agent]);
            team.run(&["send", agent, "after the reset"]);
            wait_for_hold(&team, agent, "busy");
            assert_eq!(team.agent(agent)["unread"], 2);
        }
        team.run(&["send", "shogun", "start afresh", "--type", "clear_command"]);
        team.cue("release");
        for agent in BOTH {
            team.wait_for_mail(agent, "after the reset");
            team.wait_until_idle();
            assert_eq!(team.recorded(agent, "clear").len(), 1);
        }
        assert!(team.recorded("shogun", "clear").is_empty());
    });
}

#[test]
fn mail_can_switch_a_model_and_restart_a_cli() {
    live(&[], |sandbox| {
        let team = mixed().up(sandbox);
        team.run(&["send", HOOKED, "first words"]);
        team.wait_for_mail(HOOKED, "first words");
        team.run(&["send", HOOKED, "/model large", "--type", "model_switch"]);
        wait_until("a relaunch", || team.recorded(HOOKED, "resume").len() == 1);
        team.run(&["send", HOOKED, "again", "--type", "cli_restart"]);
        wait_until("another", || team.recorded(HOOKED, "resume").len() == 2);
        team.wait_until_idle();
        assert_eq!(team.agent(HOOKED)["model"], "large");
        assert_eq!(
            team.recorded(HOOKED, "resume")[1],
            team.recorded(HOOKED, "startup")[0]
        );
    });
}

#[test]
fn one_supervisor_outlasts_a_second_start_a_closed_pane_and_the_loss_of_its_files() {
    live(&[], |sandbox| {
        let team = mixed().up(sandbox);
        let supervisor = team.json(&["status"])["supervisor"].clone();
        team.run(&["up"]);
        sandbox.tmux(&["kill-pane", "-t", team.pane("gunshi").id()]);
        wait_until("run/ to be gone", || {
            std::fs::remove_dir_all(team.home().join("run")).is_ok()
        });
        sandbox.write(".shogun/queue/inbox/karo.yaml", "messages: [ {");

        for agent in [HOOKED, BARE, "gunshi"] {
            team.run(&["send", agent, "still here"]);
            team.wait_for_mail(agent, "still here");
            team.wait_for_state(agent, "idle");
            assert_eq!(nudges(&team, agent), 1, "{agent}");
        }
        assert_eq!(team.json(&["status"])["supervisor"], supervisor);
        assert!(team.run(&["log", "karo"]).contains("karo.yaml"));
    });
}

#[test]
fn each_task_has_a_fresh_context_and_shows_on_the_border_and_the_dashboard() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().workers(1).up(sandbox);
        let order = team.order(
            "tasks: [{name: first, description: /stall}, {name: second, description: Go on}]",
        );
        let pane = team.pane(HOOKED);
        wait_until("the border", || pane.format("#{@current_task}") == "first");
        wait_until("the dashboard", || {
            std::fs::read_to_string(team.home().join("dashboard.md"))
                .is_ok_and(|page| page.contains("first"))
        });
        team.cue("release");
        team.wait_for_status(&order, "done");
        wait_until("a battle cry", || {
            pane.format("#{@current_task}").is_empty() && !pane.format("#{@battle_cry}").is_empty()
        });
        // The first task found a context that was still fresh.
        assert_eq!(team.recorded(HOOKED, "clear").len(), 1);
    });
}

#[cfg(target_os = "linux")]
#[test]
fn an_idle_supervisor_never_wakes() {
    live(&[], |sandbox| {
        let team = mixed().up(sandbox);
        team.wait_for_status(&team.order("Say hello"), "done");
        team.wait_until_idle();
        let pid = team.json(&["status"])["supervisor"]["pid"].clone();
        let switches = || {
            sandbox.sh(&format!(
                "cat /proc/{pid}/task/*/status | grep ctxt_switches"
            ))
        };
        wait_until("three seconds without a wake-up", || {
            let before = switches();
            std::thread::sleep(Duration::from_secs(3));
            switches() == before
        });
    });
}

#[test]
fn spare_tmux_clients_wait_while_an_agent_works_and_end_when_the_team_is_idle() {
    live(&[], |sandbox| {
        let team = mixed().up(sandbox);
        let supervisor = &team.json(&["status"])["supervisor"]["pid"];
        let children = || sandbox.sh(&format!("pgrep -P {supervisor} | wc -l"));
        team.pane(HOOKED).submit("/stall");
        team.wait_for_state(HOOKED, "busy");
        wait_until("two spare clients", || children().trim() == "2");

        team.run(&["send", BARE, "Hello"]);
        team.wait_for_mail(BARE, "Hello");
        team.cue("release");
        team.wait_until_idle();
        wait_until("a supervisor alone", || children().trim() == "0");
    });
}
