//! Landing under the supervisor, with stand-ins at work.

use crate::support::*;

const PLAN: &str = r#"tasks: [{name: left, description: "/write left.txt red"}, {name: right, description: "/write right.txt blue"}, {name: last, description: "/write last.txt green", blocked_by: [left, right]}]"#;

#[test]
fn a_supervisor_killed_during_a_landing_is_followed_by_one_that_finishes_it() {
    live(&[], |sandbox| {
        sandbox.write("notes.txt", "committed\n");
        // It stalls on the first tree that has both tasks merged in.
        let check =
            "test ! -f left.txt -o ! -f right.txt -o -f ~/go || { touch ~/stalled; sleep 600; }";
        let team = Setup::stand_ins()
            .workers(2)
            .settings(&format!("checks: ['{check}']"))
            .in_git()
            .up(sandbox);
        sandbox.write("notes.txt", "uncommitted\n");
        let order = team.order(PLAN);
        sandbox.sh("until test -f ~/stalled; do sleep 0.05; done");

        let supervisor = &team.json(&["status"])["supervisor"]["pid"];
        sandbox.sh(&format!("kill -9 {supervisor}; touch ~/go"));
        team.run(&["up"]);
        team.wait_for_status(&order, "done");

        assert_eq!(
            sandbox
                .sh("cat left.txt right.txt last.txt notes.txt")
                .trim_end(),
            "red\nblue\ngreen\nuncommitted"
        );
        let landings = sandbox.sh("git log --format=%s --grep '^Land ' | sort");
        assert_eq!(
            landings.trim_end(),
            "Land last (t3)\nLand left (t1)\nLand right (t2)"
        );
    });
}
