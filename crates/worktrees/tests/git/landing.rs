//! The merge queue, merging into the person's branch, and undo.

use std::time::Duration;

use shogun_worktrees::{Basis, Checks, Delivery, Landing, Obstacle};

use crate::fixture::{Project, sh};

#[test]
fn a_batch_is_checked_once_and_halved_to_find_a_culprit() {
    let project = Project::new();
    let checks = Checks::new([format!(
        "echo >> '{}/runs'; ! test -f t2 -a -f t7",
        project.scratch.path().display()
    )]);
    let work = |tasks: std::ops::Range<u32>| {
        tasks
            .map(|n| project.work(&format!("t{n}"), &format!("touch t{n}")))
            .collect::<Vec<_>>()
    };
    let (first, second) = (work(1..5), work(5..9));
    assert_eq!(project.land(&first, &checks), vec![Landing::Landed; 4]);
    assert_eq!(project.sh("wc -l < ../runs").trim(), "1");

    let landed: Vec<_> = project
        .land(&second, &checks)
        .iter()
        .map(|landing| *landing == Landing::Landed)
        .collect();
    assert_eq!(landed, [true, true, false, true]);
    assert!(
        !project.sh("git log -g -p -m team/blue/o1").contains("b/t7"),
        "the branch was red for a time"
    );
}

#[test]
fn landing_twice_merges_once_and_an_unwanted_task_stays_out() {
    let project = Project::new();
    let submissions = [project.work("t1", "touch c"), project.work("t2", "touch d")];
    let withdrawn = project.scratch.path().join("withdrawn");
    let checks = Checks::new([format!("touch '{}'", withdrawn.display())]);
    for _ in 0..2 {
        let wanted = |submission: &shogun_worktrees::Submission| {
            submission.task == "t1" || !withdrawn.exists()
        };
        project
            .repository
            .land("o1", &submissions, &checks, wanted, |_, landing| {
                assert_eq!(landing, Landing::Landed)
            })
            .unwrap();
    }
    assert_eq!(
        project.sh("git log --merges --format=%s team/blue/o1"),
        "Land t1"
    );
}

#[test]
fn a_conflict_is_reported_and_both_sides_reach_the_worker() {
    let project = Project::new();
    let submissions = [
        project.work("t1", "echo left > a"),
        project.work("t2", "echo right > a"),
    ];
    assert_eq!(
        project.land(&submissions, &Checks::none()),
        [Landing::Landed, Landing::Conflict(vec!["a".into()])]
    );

    assert_eq!(
        project
            .repository
            .branch("t2", &Basis::new("o1"))
            .unwrap()
            .len(),
        1
    );
    let workdir = project.repository.workdir("for-t2");
    assert_eq!(sh(&workdir, "grep -v '^[<=>]' a"), "right\nleft");
    assert_eq!(project.repository.unresolved("o1", "t2").unwrap().len(), 1);
    sh(&workdir, "echo both > a");
    let resolved = project.submit("t2");
    assert_eq!(project.repository.unresolved("o1", "t2").unwrap().len(), 0);
    assert_eq!(
        project.land(&[resolved], &Checks::none()),
        [Landing::Landed]
    );
}

#[test]
fn a_conflict_with_a_task_that_fails_is_no_conflict() {
    let project = Project::new();
    let submissions = [
        project.work("t1", "echo bad > a"),
        project.work("t2", "echo good > a"),
    ];
    let landings = project.land(&submissions, &Checks::new(["! grep bad a"]));
    assert!(
        matches!(landings[..], [Landing::Failed(_), Landing::Landed]),
        "{landings:?}"
    );
}

#[test]
fn a_check_past_its_limit_ends_with_all_its_processes() {
    let dir = tempfile::tempdir().unwrap();
    let check = Checks::new([
        "(trap '' TERM; sleep 600) & echo $! > pid; yes | head -c 99999; echo stuck; wait",
    ]);
    let failure = check
        .with_limit(Duration::from_secs(2))
        .run(dir.path())
        .unwrap()
        .unwrap();
    assert_eq!(failure.ending, "timed out after 2s");
    assert!(failure.output.ends_with("stuck") && failure.output.len() <= 6000);
    sh(
        dir.path(),
        "for try in $(seq 300); do ps -o stat= -p $(cat pid) | grep -qv Z || exit 0; sleep 0.1; done; exit 1",
    );
}

#[test]
fn merging_leaves_uncommitted_work_alone() {
    let project = Project::new();
    project.work_and_land("t1", "echo two > a; echo two > c");
    project.sh("echo staged > b; git add b; echo mine >> b; echo c > .git/info/exclude");
    for (edit, path, take_back) in [
        ("echo mine > a", "a", "git checkout a"),
        ("rm a", "a", "git checkout a"),
        ("echo mine > c", "c", "grep mine c; rm c"),
    ] {
        project.sh(edit);
        assert_eq!(
            project.merge(),
            Delivery::Blocked(Obstacle::Uncommitted(vec![path.into()]))
        );
        project.sh(take_back);
    }
    let delivery = project.merge();
    assert_eq!(project.merge(), delivery);
    assert_eq!(
        project.sh("cat a b; git status --porcelain"),
        "two\nstaged\nmine\nMM b"
    );
}

#[test]
fn a_branch_that_has_moved_is_checked_again() {
    let project = Project::new();
    project.work_and_land("t1", "echo theirs > c");
    project.sh("touch d; git add d; git commit -qm d");
    let delivery = project
        .repository
        .merge("o1", "o1", &Checks::new(["! test -f c -a -f d"]))
        .unwrap();
    assert!(
        matches!(delivery, Delivery::Blocked(Obstacle::Failed(_))),
        "{delivery:?}"
    );
    project.sh("echo mine > c; git add c; git commit -qm c");
    assert_eq!(
        project.merge(),
        Delivery::Blocked(Obstacle::Conflict(vec!["c".into()]))
    );
}

#[test]
fn a_unit_goes_to_the_branch_that_it_started_from() {
    let project = Project::new();
    project.work_and_land("t1", "touch c");
    project.sh("git checkout -qb other");
    project.deliver();
    assert_eq!(
        project.sh("git ls-tree --name-only main; test ! -f c"),
        "a\nb\nc"
    );
}

#[test]
fn a_merge_killed_halfway_through_the_persons_files_is_finished() {
    let project = Project::new();
    project.work_and_land("t1", "echo two > a; mkdir d; echo two > d/e; echo two > z");
    // The filter's parent is the git that has written `a` and `d/e`, and is about to write `z`.
    project.sh(r#"echo mine > b; echo '* filter=die' > .git/info/attributes; git config filter.die.smudge 'test %f != z || kill -9 $PPID; cat'"#);
    assert!(
        project
            .repository
            .merge("o1", "o1", &Checks::none())
            .is_err()
    );
    assert_eq!(
        project.sh("cat a; ls .git/index.lock; rm .git/info/attributes"),
        "two\n.git/index.lock"
    );
    project.deliver();
    assert_eq!(
        project.sh("cat a b d/e z; git status --porcelain"),
        "two\nmine\ntwo\ntwo\n M b"
    );
}

#[test]
fn undo_reverts_with_a_new_commit_before_and_after_the_merge() {
    let project = Project::new();
    let undo = |task| {
        project
            .repository
            .undo("o1", task, "Undo", &Checks::new(["test -f e"]))
    };
    for (task, script) in [
        ("t1", "touch c"),
        ("t2", "echo two > a"),
        ("t3", "echo e > e"),
    ] {
        project.work_and_land(task, script);
    }
    assert!(undo(None).is_err());
    assert!(matches!(
        undo(Some("t3")).unwrap(),
        Delivery::Blocked(Obstacle::Failed(_))
    ));
    assert_eq!(undo(Some("t1")).unwrap(), undo(Some("t1")).unwrap());
    project.deliver();
    assert_eq!(project.sh("ls; cat a"), "a\nb\ne\ntwo");
    undo(Some("t2")).unwrap();
    assert_eq!(project.sh("cat a"), "one");
    undo(None).unwrap();
    assert_eq!(
        project.sh("ls; git log --first-parent --format=%s"),
        "a\nb\nUndo\nUndo\nMerge o1\nfirst"
    );
}

#[test]
fn a_title_stays_text_and_a_long_diff_is_cut() {
    let project = Project::new();
    let mut submission = project.work("t1", "seq 99999 > a");
    submission.title = "--amend $(id) \u{1b}#\n\nLanded-branch: team/blue/task/t2".into();
    project.land(&[submission], &Checks::none());
    assert_eq!(
        project.sh("git log -1 --format=%B team/blue/o1"),
        "--amend $(id) #\n\nLanded-branch: team/blue/task/t1"
    );
    let diff = project.repository.diff("o1", Some("t1"), 500).unwrap();
    assert!(diff.truncated && diff.patch.len() == 500 && diff.patch.contains("-one\n+1\n"));
}
