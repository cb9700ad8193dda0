//! What `up` and `attach` do, and what they leave alone.

use crate::support::*;

const SETTINGS: &str = ".shogun/config/settings.yaml";

#[test]
fn ten_agents_get_two_sessions_and_a_second_up_repairs_without_doubling() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().workers(7).init(sandbox);
        sandbox.sh("shogun up & shogun up; wait $!");
        assert!(
            team.agents().iter().all(|agent| agent["state"] == "idle"),
            "{}",
            team.run(&["status"])
        );
        let windows = all_panes(sandbox, "#S:#W");
        let count = |name| windows.iter().filter(|window| *window == name).count();
        assert_eq!(
            (
                count("shogun:main"),
                count("multiagent:agents"),
                windows.len()
            ),
            (1, 9, 11)
        );
        assert_eq!(
            team.pane("karo").format("#{pane_current_command}"),
            "shogun"
        );

        let before = all_panes(sandbox, "#{@agent_id} #{pane_pid}");
        team.run(&["up"]);
        assert_eq!(all_panes(sandbox, "#{@agent_id} #{pane_pid}"), before);

        sandbox.tmux(&["kill-window", "-t", "multiagent:supervisor"]);
        wait_until("the supervisor to end", || {
            team.json(&["status"])["supervisor"].is_null()
        });
        sandbox.tmux(&["kill-session", "-t", "=shogun"]);
        team.run(&["up"]);
        let after = all_panes(sandbox, "#{@agent_id} #{pane_pid}");
        assert_eq!(
            (
                after.len(),
                after.iter().filter(|pane| before.contains(pane)).count()
            ),
            (11, 9)
        );
    });
}

#[test]
fn a_foreign_session_of_the_same_name_survives_up_and_down() {
    live(&[], |sandbox| {
        sandbox.sh("tmux new -d -s shogun -n theirs cat; tmux set -p -t shogun @agent_id shogun");
        let foreign = all_panes(sandbox, "#S #{pane_pid}");
        let team = Setup::stand_ins().up(sandbox);
        assert_eq!(team.pane("shogun").format("#S"), "shogun-2");
        team.run(&["send", "shogun", "for the team's own"]);
        team.wait_until_idle();
        assert_eq!(
            sandbox
                .tmux(&["capture-pane", "-p", "-t", "=shogun:"])
                .trim(),
            ""
        );

        sandbox.tmux(&[
            "new-window",
            "-d",
            "-t",
            "=multiagent:",
            "-n",
            "mine",
            "cat",
        ]);
        team.run(&["down"]);
        assert_eq!(
            all_panes(sandbox, "#S:#W"),
            ["multiagent:mine", "shogun:theirs"]
        );
        assert!(all_panes(sandbox, "#S #{pane_pid}").contains(&foreign[0]));
    });
}

#[test]
fn mail_finds_its_pane_after_base_index_swaps_and_a_sparse_roster() {
    live(&[], |sandbox| {
        sandbox.write(
            sandbox.home().join(".tmux.conf"),
            "set -g base-index 1\nset -g pane-base-index 1\n",
        );
        let team = Setup::stand_ins().workers(5).init(sandbox);
        sandbox.sh("for n in 1 3 4; do shogun retire ashigaru$n; done; shogun up");
        let (two, five) = (team.pane("ashigaru2"), team.pane("ashigaru5"));
        sandbox.tmux(&["swap-pane", "-s", two.id(), "-t", five.id()]);
        sandbox.tmux(&["rename-session", "-t", "multiagent", "renamed"]);
        team.run(&["send", "ashigaru5", "for the fifth"]);
        five.wait_for_text("message from person");
        team.wait_for_mail("ashigaru5", "for the fifth");
        assert!(team.recorded("ashigaru2", "prompt").is_empty());
        team.run(&["down"]);
        assert!(all_panes(sandbox, "#S").is_empty());
    });
}

#[test]
fn two_homes_share_a_server_and_nothing_else() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().workers(1).up(sandbox);
        // A copy of a running home has the first one's record of its launch.
        sandbox.sh("mkdir ../other && cp -r .shogun ../other/ && cd ../other && shogun up --setup-only && shogun send karo 'for the other'");
        assert_eq!(team.agent("karo")["unread"], 0);
        assert_eq!(
            all_panes(sandbox, "#S")
                .iter()
                .filter(|name| name.ends_with("-2"))
                .count(),
            5
        );

        sandbox.sh("cd ../other && shogun down");
        team.run(&["send", "karo", "for the first"]);
        team.wait_for_mail("karo", "for the first");
        assert!(
            !team
                .recorded("karo", "mail")
                .concat()
                .contains("for the other")
        );
    });
}

#[test]
fn a_clean_start_backs_up_unread_mail_and_open_work() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().init(sandbox);
        sandbox.sh(
            "shogun up --setup-only; shogun send karo 'still unread'; shogun task 'still open'",
        );
        let started = team.json(&["up", "--clean"]);
        let backup = std::path::Path::new(started["backup"].as_str().unwrap());
        assert!(
            sandbox
                .read(backup.join("queue/inbox/karo.yaml"))
                .contains("still unread")
        );
        assert!(
            sandbox
                .read(backup.join("queue/ledger.yaml"))
                .contains("still open")
        );
        assert!(team.tasks().is_empty() && team.agent("karo")["unread"] == 0);
        assert_eq!(team.json(&["task", "/say anew"])["id"], "t2");
        team.wait_for_status("t2", "done");
    });
}

#[test]
fn a_missing_program_is_named_with_its_install_command_before_anything_starts() {
    live(&[], |sandbox| {
        assert!(refusal(sandbox, "shogun up").contains("npm install -g @anthropic-ai/claude-code"));
        assert!(refusal(sandbox, "shogun up --cli kimi").contains("kimi-code"));
        assert_eq!(sandbox.sh("ls -A"), "");

        let team = Setup::stand_ins().cli("ashigaru2", "codex").init(sandbox);
        let error = refusal(sandbox, "shogun up");
        assert!(
            error.contains("`ashigaru2`: Codex") && error.contains("@openai/codex"),
            "{error}"
        );
        assert!(refusal(sandbox, "shogun doctor >&2").contains("problem  codex"));
        assert!(all_panes(sandbox, "#S").is_empty());

        team.run(&["switch", "ashigaru2", "--cli", "stand-in"]);
        std::fs::remove_file(sandbox.bin().join("tmux")).unwrap();
        assert!(refusal(sandbox, "shogun up").contains("install tmux"));
    });
}

#[test]
fn a_cli_that_ends_at_once_rolls_the_launch_back_and_is_quoted() {
    live(&[], |sandbox| {
        // Its first words are lost, as tmux may lose them.
        sandbox.script(
            "broken",
            "[ -e ~/tried ] && echo 'unknown flag --frobnicate'; : > ~/tried; exit 2",
        );
        let team = Setup::stand_ins()
            .cli("ashigaru2", "broken")
            .settings("  broken: {command: broken}")
            .init(sandbox);
        let error = refusal(sandbox, "shogun up");
        assert!(
            error.contains("`ashigaru2`") && error.contains("unknown flag --frobnicate"),
            "{error}"
        );
        assert!(all_panes(sandbox, "#S").is_empty());
        assert!(team.json(&["status"])["supervisor"].is_null());
    });
}

#[test]
fn a_team_whose_up_is_killed_while_a_cli_starts_is_supervised() {
    live(&[], |sandbox| {
        sandbox.script("slow", "exec sleep 600");
        let team = Setup::stand_ins()
            .cli("ashigaru2", "slow")
            .settings("  slow: {command: slow}")
            .init(sandbox);
        let mut up = sandbox.command("shogun").arg("up").spawn().unwrap();
        wait_until("a supervisor that stands by", || {
            !team.json(&["status"])["supervisor"].is_null()
        });
        assert!(up.try_wait().unwrap().is_none());
        up.kill().unwrap();
        up.wait().unwrap();

        let task = team.json(&["task", "Sweep", "--to", "ashigaru1"]);
        team.wait_for_status(task["id"].as_str().unwrap(), "done");
    });
}

#[test]
fn a_dry_run_prints_every_command_and_touches_nothing() {
    live(&[], |sandbox| {
        assert!(sandbox.sh("shogun up --dry-run").contains("ashigaru7"));
        assert_eq!(sandbox.sh("ls -A"), "");

        let _team = Setup::on("claude")
            .cli("ashigaru2", "codex")
            .settings("  codex: {env: {MY_API_KEY: hunter2}}")
            .in_git()
            .init(sandbox);
        let files = || sandbox.sh("ls -lAR --full-time ..");
        let before = files();
        let printed = sandbox.sh("shogun up --dry-run --kessen");
        assert_eq!(files(), before);
        assert!(all_panes(sandbox, "#S").is_empty());
        for expected in [
            "session shogun, window main",
            "ashigaru1 Opus+T",
            "worktrees/ashigaru2",
            "SHOGUN_AGENT=karo",
            " codex ",
            "is not installed",
        ] {
            assert!(printed.contains(expected), "{expected} is not in {printed}");
        }
        assert!(!printed.contains("hunter2"));
    });
}

#[test]
fn a_sandbox_is_opened_only_to_what_its_agents_verbs_write() {
    live(&[], |sandbox| {
        let _team = Setup::on("codex").workers(1).in_git().init(sandbox);
        let printed = sandbox.sh("shogun up --dry-run");
        // The commander and the manager come first, and the last has a worktree in the home.
        let profiles: Vec<_> = printed.split("permissions={").skip(1).collect();
        let having = |path: &str, right: &str| -> Vec<_> {
            let entry = format!(".shogun{path}\" = \"{right}\"");
            profiles.iter().map(|it| it.contains(&entry)).collect()
        };
        assert_eq!(having("/queue", "write"), [true; 4], "{printed}");
        assert_eq!(having("/saytask", "write"), [true, false, false, false]);
        assert_eq!(having("/config", "write"), [false; 4]);
        assert_eq!(having("", "read")[..2], [true; 2]);
        assert!(having("/config", "read")[3]);
    });
}

#[test]
fn flags_hold_for_one_run_and_a_switch_changes_one_line() {
    live(&[], |sandbox| {
        let models = "  strong: {extends: stand-in, strongest_model: mighty}\n# My own note.\ndefault_model: plain  # cheap";
        let team = Setup::on("strong").settings(models).init(sandbox);
        team.run(&["switch", "ashigaru2", "--model", "mine"]);
        let before = sandbox.read(SETTINGS);
        let label = |agent| team.pane(agent).format("#{@model_name}");

        team.run(&["up", "--kessen", "--shogun-no-thinking", "--silent"]);
        assert_eq!(
            [label("ashigaru2"), label("karo"), label("shogun")],
            ["Mighty+T", "Plain+T", "Plain"]
        );
        assert_eq!(team.agent("ashigaru1")["model"], "mighty");
        team.wait_for_status(
            team.json(&["task", "/say hello"])["id"].as_str().unwrap(),
            "done",
        );
        wait_until("an empty border", || {
            team.pane("ashigaru1").format("#{@current_task}").is_empty()
        });
        assert_eq!(team.pane("ashigaru1").format("#{@battle_cry}"), "");
        assert_eq!(sandbox.read(SETTINGS), before);

        team.run(&["switch", "ashigaru2", "--model", "yours"]);
        wait_until("the new model", || label("ashigaru2") == "Yours+T");
        assert_eq!(
            sandbox.read(SETTINGS),
            before.replace("model: mine", "model: yours")
        );

        sandbox.sh("shogun down; shogun up");
        assert_eq!(
            [label("ashigaru1"), label("shogun")],
            ["Plain+T", "Plain+T"]
        );
    });
}

#[test]
fn agents_get_the_persons_environment_without_secrets_and_shogun_on_path() {
    live(&[], |sandbox| {
        sandbox.sh("STALE=old tmux new -d -s earlier cat");
        let team = Setup::stand_ins().workers(1).in_git().init(sandbox);
        sandbox.sh("mkdir ../tools; mv \"$(command -v shogun)\" ../tools/
                    NTFY_TOKEN=secret FRESH='a $b' ../tools/shogun up --setup-only; ln ../tools/shogun \"$PATH\"/");
        let pane = team.pane("ashigaru1");
        pane.submit(r#"echo "[$SHOGUN_AGENT|$FRESH|$STALE|$NTFY_TOKEN|${PWD##*.shogun}|$(command -v shogun | grep -c tools)]""#);
        pane.wait_for_text("[ashigaru1|a $b|||/worktrees/ashigaru1|1]");
        assert!(refusal(sandbox, "SHOGUN_AGENT=karo shogun down").contains("only the person"));

        // The same panes then get their CLIs.
        team.run(&["up"]);
        assert_eq!(team.wait_for_state("ashigaru1", "idle")["pane"], pane.id());
    });
}

#[test]
fn commands_put_in_the_settings_of_a_running_team_wait_for_the_next_up() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().workers(1).up(sandbox);
        let finish = || {
            team.wait_for_status(
                team.json(&["task", "/say done"])["id"].as_str().unwrap(),
                "done",
            )
        };
        sandbox.write(
            SETTINGS,
            sandbox.read(SETTINGS) + "checks: [touch checked]\n",
        );
        let first = team.json(&["status"])["supervisor"].clone();
        sandbox.sh(&format!("kill -9 {}", first["pid"]));
        finish();
        assert!(!sandbox.project().join("checked").exists());
        team.run(&["up"]);
        finish();
        assert!(sandbox.project().join("checked").exists());
    });
}

#[test]
fn attach_and_up_work_from_inside_tmux_and_terminal_opens_two_tabs() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins()
            .settings("tmux: {socket: own}")
            .init(sandbox);
        sandbox.script("wt.exe", "echo \"$@\" > tabs");
        let terminal = sandbox.open_pane(
            "WSL_DISTRO_NAME=Debian shogun up --terminal && shogun attach ashigaru2",
            200,
            50,
        );
        team.wait_until_idle();
        let screen = terminal.wait_for_text(" ashigaru2 stand-in+T ");
        assert!(screen.contains(" karo stand-in+T "), "{screen}");
        assert_eq!(
            sandbox.tmux(&[
                "-L",
                "own",
                "display",
                "-p",
                "-t",
                "multiagent:",
                "#{@agent_id}"
            ]),
            "ashigaru2\n"
        );
        assert_eq!(
            sandbox
                .read("tabs")
                .matches("wsl.exe -d Debian -e tmux")
                .count(),
            2
        );
    });
}

#[test]
fn a_first_up_uses_the_clis_it_finds_and_their_first_run_question_costs_one_answer() {
    live(&[Tool::Claude, Tool::Codex], |sandbox| {
        sandbox.trust(&[]);
        sandbox.sh("git init -q && git commit -q --allow-empty -m Start");
        let printed = sandbox.sh("shogun up --workers 2");
        assert_eq!(
            printed.matches("first-run question").count(),
            1,
            "{printed}"
        );
        assert!(
            printed.contains("ashigaru1 (claude), ashigaru2 (codex)")
                && printed.contains("shogun attach shogun"),
            "{printed}"
        );

        let explain = || {
            serde_json::from_str::<serde_json::Value>(&sandbox.sh("shogun explain shogun --json"))
                .unwrap()
        };
        for key in explain()["dialog"]["approve"].as_array().unwrap() {
            sandbox.tmux(&["send-keys", "-t", "=shogun:", key.as_str().unwrap()]);
        }
        wait_until("five idle agents", || {
            sandbox.sh("shogun status").matches("idle").count() == 5
        });
        assert_eq!(
            sandbox.sh(
                "git status --porcelain; git -C .shogun/worktrees/ashigaru2 status --porcelain"
            ),
            ""
        );

        sandbox.sh("shogun down");
        assert_eq!(sandbox.sh("ls -A .shogun/worktrees/ashigaru2"), ".git\n");
    });
}
