//! Work in a git project, from a task's worktree to the person's branch.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::Project;

pub const TWO_TASKS: &str = "tasks: [{name: left, description: a}, {name: right, description: b}]";

#[track_caller]
pub fn sh(dir: &Path, script: &str) -> String {
    let mut command = Command::new("sh");
    command
        .args(["-ec", script])
        .current_dir(dir)
        .env_clear()
        .env("PATH", "/usr/bin:/bin")
        .env("GIT_CONFIG_NOSYSTEM", "1");
    command.envs(
        [
            "GIT_AUTHOR_NAME",
            "GIT_AUTHOR_EMAIL",
            "GIT_COMMITTER_NAME",
            "GIT_COMMITTER_EMAIL",
        ]
        .map(|name| (name, "test")),
    );
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{script}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout)
        .trim_end()
        .to_owned()
}

impl Project {
    /// A team in a repository that has the files `a` and `b`, and no git identity.
    pub fn in_git(settings: &str) -> Self {
        let project = Self::with(settings);
        project
            .sh("git init -qb main; echo one > a; echo one > b; git add .; git commit -qm first");
        project
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        sh(self.path(), script)
    }

    #[track_caller]
    pub fn land(&self) -> String {
        self.run(&["land"]).ok()
    }

    fn field(&self, id: &str, name: &str) -> String {
        self.json(&["show", id])[name].as_str().unwrap().to_owned()
    }

    fn workdir(&self, task: &str) -> PathBuf {
        self.field(task, "workdir").into()
    }

    /// Has a task's assignee read its mail, run `script` in its workdir and report.
    #[track_caller]
    pub fn work(&self, task: &str, script: &str) {
        let agent = self.field(task, "assignee");
        self.mail(&agent);
        sh(&self.workdir(task), script);
        self.run_as(&agent, &["done", task, "Done."]).ok();
    }

    fn pass(&self, task: &str) {
        self.run_as("gunshi", &["review", task, "pass"]).ok();
    }

    /// An order whose one task runs `script` and lands, with no review, and which is then closed.
    fn closed_order(settings: &str, script: &str) -> Self {
        let project = Self::in_git(&format!("review: none\n{settings}"));
        project.plan("tasks: [{name: one, description: a}]");
        project.land();
        project.work("t1", script);
        project.land();
        project.run_as("karo", &["done", "o1", "Built."]).ok();
        project
    }

    fn decisions(&self) -> Vec<String> {
        let decisions = self.json(&["decisions"]);
        decisions
            .as_array()
            .unwrap()
            .iter()
            .map(|decision| decision["text"].as_str().unwrap().to_owned())
            .collect()
    }
}

#[test]
fn an_order_lands_on_the_persons_branch_beside_their_uncommitted_edits() {
    let project = Project::in_git("checks: [test -f b]");
    project.write("b", "mine\n");
    project.plan(
        "tasks: [{name: api, description: a}, {name: client, description: b, blocked_by: [api]}]",
    );
    assert_eq!(project.status("t1"), "preparing");
    assert!(
        project
            .land()
            .contains("will not see the uncommitted changes in b.")
    );

    project.work("t1", "echo two > a");
    project.land();
    let review = project.letter("gunshi", "review_request");
    assert!(
        review.contains("The checks passed: `test -f b`") && review.contains("-one\n+two"),
        "{review}"
    );
    assert!(
        project
            .run_as("gunshi", &["diff", "t1"])
            .ok()
            .contains("+two")
    );
    sh(&project.workdir("t1"), "echo unreviewed > late");
    project.pass("t1");
    project.land();

    project.work("t2", "cp a c");
    project.land();
    project.pass("t2");
    project.land();
    project.run_as("karo", &["done", "o1", "Built."]).ok();
    project.land();
    assert_eq!(project.status("o1"), "done");
    assert!(project.letter("shogun", "result").contains("It is merged"));
    assert_eq!(
        project.sh("cat a b c; git status --porcelain; ls"),
        "two\nmine\ntwo\n M b\na\nb\nc"
    );
    assert_eq!(
        project.json(&["diff", "o1"])["files"],
        serde_json::json!(["a", "c"])
    );

    project.run(&["cleanup"]).ok();
    assert_eq!(
        project.sh("git branch --format='%(refname)'; git worktree list | wc -l | tr -d ' '"),
        "refs/heads/main\n1"
    );
    project.run(&["undo", "t2"]).ok();
    project.run(&["undo", "o1"]).ok();
    assert_eq!(project.sh("cat a b; ls"), "one\nmine\na\nb");
    for id in ["o1", "t1"] {
        let error = project.run(&["undo", id]).refused();
        assert!(error.contains("o1 was undone already"), "{error}");
    }
}

/// Both tasks pass review; the second must come back with `told`, and land after `fix`.
fn check_second_task_goes_back(scripts: [&str; 2], told: &str, fix: &str) {
    let check = "test $(cat a b | grep -c used) -le 1 || { echo both use it; exit 1; }";
    let project = Project::in_git(&format!("checks: ['{check}']"));
    project.plan(TWO_TASKS);
    project.land();
    project.work("t1", scripts[0]);
    project.work("t2", scripts[1]);
    project.land();
    project.pass("t1");
    project.pass("t2");
    project.land();
    assert_eq!(
        [project.status("t1"), project.status("t2")],
        ["done", "assigned"]
    );
    let rework = project.letter(&project.field("t2", "assignee"), "task_rework");
    assert!(rework.contains(told), "{rework}");

    // Reporting it unmended costs no review.
    project.mail("gunshi");
    project.work("t2", "true");
    project.land();
    assert_eq!(
        (project.status("t2").as_str(), project.mail("gunshi").len()),
        ("assigned", 0)
    );

    project.work("t2", fix);
    project.land();
    project.pass("t2");
    project.land();
    assert_eq!(project.status("t2"), "done");
    let every_tip_is_green = format!(
        "tips=$(git log -g --format=%H $(git branch --list 'shogun/*/o1')); test $(echo $tips | wc -w) = 3
        for tip in $tips; do git checkout -q $tip; {check}; if grep '<<<' a; then exit 1; fi; done"
    );
    project.sh(&every_tip_is_green);
}

#[test]
fn of_two_tasks_that_fail_only_together_one_lands_and_one_goes_back() {
    check_second_task_goes_back(
        ["echo used > a", "echo used > b"],
        "both use it",
        "grep used a; echo free > b",
    );
}

#[test]
fn of_two_tasks_that_edit_one_line_one_lands_and_one_gets_both_sides() {
    check_second_task_goes_back(
        ["echo left > a", "echo right > a"],
        "landed since, in a.",
        "grep left a; grep right a; echo both > a",
    );
}

#[test]
fn a_task_that_changed_nothing_lands_as_a_report_and_needs_no_merge() {
    let project = Project::in_git("checks: ['false']");
    project.plan("tasks: [{name: look, description: a}]");
    project.land();
    project.work("t1", "true");
    project.land();
    assert!(
        project
            .letter("gunshi", "review_request")
            .contains("It changed no file")
    );
    project.pass("t1");
    project.land();
    project.run_as("karo", &["done", "o1", "Looked."]).ok();
    assert_eq!(
        (project.status("o1").as_str(), project.decisions().len()),
        ("done", 0)
    );
}

#[test]
fn an_order_waits_among_the_decisions_until_it_is_accepted() {
    let cases = [
        ("", "no `checks` are set"),
        ("checks: ['true']\nlanding: branch", "`landing: branch`"),
        ("checks: ['true']", "uncommitted changes in a"),
    ];
    for (settings, why) in cases {
        let project = Project::closed_order(settings, "echo two > a");
        project.write("a", "mine\n");
        project.land();
        assert!(
            project.decisions()[0].contains(why),
            "{:?}",
            project.decisions()
        );
        assert!(
            project
                .run(&["accept", "o1"])
                .refused()
                .contains("uncommitted changes in a")
        );
        project.run_as("karo", &["accept", "o1"]).refused();
        project.run(&["cleanup"]).ok();
        assert_eq!(project.sh("cat a; git checkout -q a"), "mine");

        if settings.is_empty() {
            project.run(&["answer", "d1", "accept"]).ok();
            project.land();
        } else {
            project.run(&["accept", "o1"]).ok();
        }
        assert_eq!(
            (project.read("a").as_str(), project.decisions().len()),
            ("two\n", 0)
        );
    }
}

#[test]
fn an_order_is_checked_again_if_the_branch_has_moved() {
    let project = Project::closed_order("checks: ['! test -f c -a -f d']", "echo c > c");
    project.sh("echo d > d; git add d; git commit -qm d");
    project.land();
    assert!(project.decisions()[0].contains("on the resulting tree"));
    project.run(&["accept", "o1"]).refused();
    project.run(&["accept", "o1", "--no-checks"]).ok();
    assert_eq!(project.read("c"), "c\n");
}

#[test]
fn a_task_of_no_order_is_merged_by_itself_and_the_next_sees_it_before_that() {
    let project = Project::in_git("review: none");
    project.run(&["task", "First"]).ok();
    project.run(&["task", "Second", "--after", "t1"]).ok();
    project.land();
    project.work("t1", "echo two > a");
    project.land();
    project.work("t2", "cp a c");
    project.add_settings("checks: ['true']");
    project.run(&["accept", "t1"]).ok();
    project.land();
    assert_eq!(
        (project.sh("cat a c").as_str(), project.decisions().len()),
        ("two\ntwo", 0)
    );
}

#[test]
fn cancelled_reassigned_and_cleaned_up_work_is_saved() {
    let project = Project::in_git("");
    project.plan(TWO_TASKS);
    project.land();
    sh(&project.workdir("t1"), "echo first > draft");
    sh(&project.workdir("t2"), "echo second > draft");
    assert!(project.run(&["diff", "t2"]).ok().contains("+second"));
    project.run(&["cancel", "t1"]).ok();
    project.run(&["reassign", "t2", "ashigaru5"]).ok();
    let cleanup = project.run(&["cleanup"]).ok();
    assert!(cleanup.contains("`shogun restore t1-"), "{cleanup}");
    project.land();

    assert_eq!(
        sh(&project.workdir("t2"), "cat draft; basename \"$PWD\""),
        "second\nashigaru5"
    );
    assert!(project.run(&["saved"]).ok().contains("t1-"));
    assert_eq!(
        sh(
            project.run(&["restore", "t1"]).ok().trim_end().as_ref(),
            "cat draft"
        ),
        "first"
    );
}

#[test]
fn listed_files_are_brought_and_a_failed_set_up_is_shown() {
    let project = Project::in_git("bring: [.env]\nsetup: cat .env; exit 9");
    project.write(".env", "KEY=1\n");
    project.run(&["task", "Build"]).ok();
    project.land();
    let shown = "failed (exit status: 9). The end of its output:\nKEY=1";
    assert!(project.decisions()[0].contains(shown));
    assert!(project.letter("ashigaru1", "task_assigned").contains(shown));
}

#[test]
fn checks_run_outside_git_too_and_have_a_time_limit() {
    let project =
        Project::with("review: none\ncheck_timeout: 2\nchecks: [test -f ready || sleep 600]");
    project.run(&["task", "Build"]).ok();
    project.work("t1", "true");
    assert!(project.land().contains("timed out after 2s"));
    project.work("t1", "touch ready");
    project.land();
    assert_eq!(project.status("t1"), "done");
    assert_eq!(project.land(), "Nothing waits.\n");
}

#[test]
fn a_step_that_git_fails_is_reported_and_tried_again() {
    let project = Project::in_git("");
    project.run(&["task", "Build"]).ok();
    project.sh("cp .git/config config; echo broken >> .git/config; echo '[' >> .git/config");
    assert!(
        project
            .run(&["land"])
            .refused()
            .contains("cannot prepare t1")
    );
    assert_eq!(project.decisions().len(), 1);
    project.sh("mv config .git/config");
    project.land();
    assert_eq!(
        (project.status("t1").as_str(), project.decisions().len()),
        ("assigned", 0)
    );
}

#[test]
fn the_guard_knows_the_project_the_home_and_the_callers_worktree() {
    let project = Project::in_git("");
    project.run(&["task", "Build"]).ok();
    project.land();
    let judge = |dir: &Path, line: &str| {
        project
            .finish(
                project
                    .command(&["guard", line])
                    .env("SHOGUN_AGENT", "ashigaru1")
                    .current_dir(dir),
                "",
            )
            .ok()
    };
    assert_eq!(
        judge(&project.workdir("t1"), "git reset --hard; rm -rf target"),
        "allow\n"
    );
    assert!(judge(project.path(), "git reset --hard").starts_with("deny: "));
    for line in ["rm -rf .shogun", "rm -rf ~", "rm -rf .git"] {
        assert_eq!(project.json(&["guard", line])["verdict"], "deny");
    }
    assert_eq!(
        Project::empty().json(&["guard", "rm -rf target"]),
        serde_json::json!({ "verdict": "allow", "reason": null })
    );
}

#[test]
fn init_suggests_checks_and_leaves_them_unset() {
    let project = Project::empty();
    project.write("go.mod", "");
    assert!(
        project
            .run(&["init"])
            .ok()
            .contains("checks: [go test ./...]")
    );
    assert!(
        project
            .read(".shogun/config/settings.yaml")
            .contains("# checks:\n#   - go test ./...\n")
    );
}

#[test]
fn an_order_names_the_uncommitted_files_that_workers_will_not_see() {
    let project = Project::in_git("");
    assert_eq!(project.run(&["order", "Build"]).stderr, "");
    project.write("notes", "mine");
    assert!(
        project
            .run(&["order", "Build"])
            .stderr
            .contains("uncommitted changes in notes.")
    );
}

/// The order `o1`, whose task `t1` has changed `a` and waits for its review.
fn task_in_review() -> Project {
    let project = Project::in_git("");
    project.plan("tasks: [{name: one, description: a}]");
    project.land();
    project.work("t1", "echo two > a");
    project.land();
    project
}

#[test]
fn turning_worktrees_off_does_not_make_unmerged_work_done() {
    let project = task_in_review();
    project.add_settings("worktrees: false");
    project.pass("t1");
    assert!(
        project
            .run(&["land"])
            .refused()
            .contains("`worktrees: true`")
    );
    assert_eq!(project.status("t1"), "landing");
}

#[test]
fn a_task_cancelled_after_a_crash_that_hid_its_landing_is_pointed_out() {
    let project = task_in_review();
    project.pass("t1");
    project.sh("cp -R .shogun/queue ../before");
    project.land();
    project.sh("rm -r .shogun/queue .shogun/run; mv ../before .shogun/queue");
    project.run(&["cancel", "t1"]).ok();
    project.land();
    assert!(project.decisions()[0].contains("`shogun undo t1`"));
    project.run(&["undo", "t1"]).ok();
    assert_eq!(project.json(&["diff", "o1"])["patch"], "");
}
