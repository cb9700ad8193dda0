//! Landing while processes die, and while a check takes its time.

use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::landing::TWO_TASKS;
use crate::support::Project;

/// Stands in for git. It counts calls, and at the one named in `../kill-at` it kills the `shogun`
/// that made it: before git runs for an even number, and after for an odd one.
const FATAL_GIT: &str = r#"#!/bin/sh
here=$(dirname "$0")
echo >> "$here/calls"
at=$(( $(cat "$here/kill-at") - 2 * $(wc -l < "$here/calls") ))
[ $at = 0 ] && kill -9 $PPID && exit 1
PATH=/usr/bin:/bin git "$@"
status=$?
[ $at = 1 ] && kill -9 $PPID
exit $status
"#;

impl Project {
    /// Runs `land`, killed at a point. Returns whether it got that far.
    fn land_killed_at(&self, point: usize) -> bool {
        self.write("../bin/git", FATAL_GIT);
        self.write("../bin/kill-at", (point + 2).to_string());
        self.sh("chmod +x ../bin/git; : > ../bin/calls");
        let path = format!("{}:/usr/bin:/bin", self.path().join("../bin").display());
        let outcome = self.finish(self.command(&["land"]).env("PATH", path), "");
        assert!(outcome.status <= 0, "{outcome}");
        outcome.status != 0
    }

    fn wait_until(&self, condition: impl Fn() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !condition() {
            assert!(
                Instant::now() < deadline,
                "waited in vain in {}",
                self.path().display()
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

/// Takes an order through its three runs of `land`, with `disturb` before each.
fn check_lands_once(case: &str, mut disturb: impl FnMut(&Project)) {
    let project = Project::in_git("review: none\nchecks: [test -f a]");
    let mut land = || {
        disturb(&project);
        project.land();
    };
    project.plan(TWO_TASKS);
    project.write("b", "mine\n");
    land();
    project.work("t1", "echo left >> a");
    project.work("t2", "echo right > c");
    land();
    project.run_as("karo", &["done", "o1", "Built."]).ok();
    project.sh("git commit -q --allow-empty -m moved");
    land();

    let found = project.sh("git fsck --no-dangling; git log --merges --format=%s | sort; cat a b c; git status --porcelain; find .git -name '*.lock'");
    let wanted =
        "Land left (t1)\nLand right (t2)\nMerge Build the shop (o1)\none\nleft\nmine\nright\n M b";
    assert_eq!(found, wanted, "{case}");
    assert_eq!(
        (project.status("o1").as_str(), project.mail("shogun").len()),
        ("done", 1)
    );
}

/// Returns whether any run got as far as `point`.
fn survives_kill_at(point: usize) -> bool {
    let mut killed = false;
    check_lands_once(&format!("killed at point {point}"), |project| {
        killed |= project.land_killed_at(point)
    });
    killed
}

/// Kills `land` together with its git, a little later each time, until it gets through.
fn kill_ever_later(step: Duration) {
    check_lands_once(&format!("killed every {step:?}"), |project| {
        for round in 1.. {
            let mut lander = project
                .command(&["land"])
                .stdout(Stdio::null())
                .process_group(0)
                .spawn()
                .unwrap();
            std::thread::sleep(step * round);
            project.sh(&format!(
                "kill -s KILL -- -{} 2>/dev/null || true",
                lander.id()
            ));
            if let Some(code) = lander.wait().unwrap().code() {
                return assert_eq!(code, 0);
            }
        }
    });
}

#[test]
fn a_landing_killed_again_and_again_with_its_git_lands_once() {
    kill_ever_later(Duration::from_millis(15));
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn a_landing_killed_with_its_git_at_many_moments_lands_once() {
    (1..=30).for_each(|n| kill_ever_later(Duration::from_micros(1500 + 370 * n)));
}

fn kill_at_points(stride: usize) {
    let points = (0..)
        .step_by(stride)
        .take_while(|point| survives_kill_at(*point))
        .count();
    assert!(points * stride > 80, "only {points} points were reached");
}

#[test]
fn a_landing_killed_at_sample_steps_lands_once() {
    kill_at_points(13);
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn a_landing_killed_before_and_after_every_git_call_lands_once() {
    kill_at_points(1);
}

#[test]
fn a_running_check_holds_up_no_other_task_and_dies_with_its_lander() {
    let project = Project::in_git(
        "review: none\nchecks: ['test -f ~/quick || { echo $$ > ~/pid; sleep 600; }']",
    );
    project.run(&["task", "First"]).ok();
    project.land();
    project.work("t1", "echo two > a");
    let mut lander = project
        .command(&["land"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    project.wait_until(|| !project.sh("cat ../pid 2>/dev/null || true").is_empty());

    project.run(&["task", "Second"]).ok();
    project.wait_until(|| project.status("t2") == "assigned");
    lander.kill().unwrap();
    lander.wait().unwrap();
    project.wait_until(|| {
        project
            .sh("ps -o stat= -p $(cat ../pid) | grep -v Z || true")
            .is_empty()
    });

    project.write("../quick", "");
    project.land();
    assert_eq!(project.read("a"), "two\n");
}
