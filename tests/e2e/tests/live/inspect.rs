//! `explain`, `status --session` and `doctor`.

use crate::support::*;

#[test]
fn explain_and_status_read_screens_with_or_without_a_home() {
    live(&[Tool::Claude], |sandbox| {
        let pane = sandbox.open_pane("claude", 100, 30);
        sandbox.sh("tmux rename-session old; tmux new-window -d sh");
        let status = || sandbox.sh("shogun status --session old");
        wait_until("an idle Claude", || status().contains("idle"));
        assert!(
            status().contains("claude") && status().contains("exited"),
            "{}",
            status()
        );
        assert!(
            sandbox
                .sh("LANG=ja_JP.UTF-8 LC_ALL= shogun status --session old")
                .contains("待機中")
        );
        assert!(refusal(sandbox, "shogun status --session odl").contains("did you mean `old`"));

        pane.paste("half a thought");
        sandbox.write("screen", {
            pane.wait_for_text("half a thought");
            pane.ansi()
        });
        let explained = sandbox.sh("shogun explain --cli Claude --screen screen");
        assert!(
            explained.contains("drafting") && explained.contains("half a thought"),
            "{explained}"
        );

        let team = Setup::stand_ins().up(sandbox);
        team.pane("karo").submit("/dialog");
        team.wait_for_state("karo", "waiting");
        assert_eq!(team.json(&["explain", "karo"])["rule"], "permission");
    });
}

#[test]
fn doctor_names_faults_and_fix_mends_them() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().up(sandbox);
        team.run(&["doctor"]);
        sandbox.sh(
            "chmod 755 .shogun; rm .shogun/.gitignore; tmux kill-window -t multiagent:supervisor",
        );
        wait_until("the supervisor to end", || {
            team.json(&["status"])["supervisor"].is_null()
        });
        assert_eq!(
            refusal(sandbox, "shogun doctor >&2")
                .matches("problem")
                .count(),
            3
        );
        assert_eq!(team.run(&["doctor", "--fix"]).matches("fixed").count(), 3);
        team.run(&["doctor"]);

        sandbox.write(".shogun/config/settings.yaml", "cli: [");
        assert!(refusal(sandbox, "shogun doctor >&2").contains("settings.yaml"));
        team.run(&["down"]);
        assert!(all_panes(sandbox, "#S").is_empty());
    });
}
