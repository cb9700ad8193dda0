//! Worktrees, checkpoints and clean-up.

use shogun_worktrees::{Basis, Checks, Options, Repository, suggest_checks};

use crate::fixture::{Project, sh};

#[test]
fn whatever_was_left_lands_committed_or_not() {
    let project = Project::new();
    project.work_and_land("t1", "echo two > a; git commit -qam mine; rm b; mkdir b; echo new > 'b/ - 日本'; ln -s a link; echo x > run; chmod +x run");
    project.deliver();
    assert_eq!(
        project.sh("cat a b/* link; test -x run; git status --porcelain"),
        "two\nnew\ntwo"
    );
}

#[test]
fn a_worktree_keeps_its_path_and_sees_what_has_landed() {
    let project = Project::new();
    let first = project.start("w", "t1");
    sh(&first, "echo unfinished > draft");
    project.work_and_land("t2", "echo two > a");
    assert_eq!(project.start("w", "t3"), first);
    assert_eq!(
        sh(
            &first,
            "cat a; ls; git branch --show-current; git status --porcelain"
        ),
        "two\na\nb\nteam/blue/task/t3"
    );
    assert_eq!(
        sh(&project.start("other", "t1"), "cat draft a"),
        "unfinished\ntwo"
    );
}

#[test]
fn a_task_sees_work_that_it_needs_from_another_unit() {
    let project = Project::new();
    let basis = Basis {
        unit: "o2".into(),
        needs: vec![project.work("t1", "echo two > a").commit],
    };
    assert_eq!(
        sh(
            &project
                .repository
                .start("w", "t2", Some(&basis))
                .unwrap()
                .workdir,
            "cat a"
        ),
        "two"
    );
}

#[test]
fn cleaning_a_dirty_worktree_saves_it_and_the_files_can_be_restored() {
    let project = Project::new();
    let workdir = project.start("w", "t1");
    sh(&workdir, "echo two > a; echo new > c");
    let removal = project.repository.remove_worktree("w").unwrap();
    assert!(project.repository.retire_task("t1").unwrap());
    assert!(!workdir.exists() && removal.left.is_none());
    assert_eq!(
        project
            .sh("git gc -q --prune=now; git worktree list | wc -l; git branch --list '*t1'")
            .trim(),
        "1"
    );

    let saved = removal.saved.unwrap();
    assert_eq!(project.repository.saved().unwrap()[0].0, saved);
    let folder = project.scratch.path().join("restored");
    project.repository.restore(&saved.name, &folder).unwrap();
    assert_eq!(sh(&folder, "cat a b c"), "two\none\nnew");
    assert!(
        project
            .repository
            .restore(&saved.name, &project.dir)
            .is_err()
    );
    assert_eq!(sh(&project.start("w", "t1"), "cat c"), "new");
}

#[test]
fn clean_up_keeps_unmerged_units_and_ignored_files() {
    let project = Project::new();
    project.work_and_land("t1", "printf 'notes\\nnode_modules\\n' > .gitignore; echo mine > notes; mkdir node_modules; touch node_modules/x");
    let left = project
        .repository
        .remove_worktree("for-t1")
        .unwrap()
        .left
        .unwrap();
    assert_eq!(sh(&left, "ls -A; cat notes"), "notes\nmine");
    assert!(!project.repository.retire_unit("o1").unwrap());
    project.deliver();
    assert!(project.repository.retire_unit("o1").unwrap());
    assert_eq!(
        project
            .repository
            .diff("o1", Some("t1"), 999)
            .unwrap()
            .files,
        [".gitignore"]
    );
}

#[test]
fn one_tasks_ignored_files_do_not_leak_into_the_next() {
    let project = Project::new();
    sh(
        &project.start("w", "t1"),
        "echo out > .gitignore; echo built > out",
    );
    project.start("w", "t2");
    project.submit("t2");
    assert_eq!(
        project
            .repository
            .diff("o1", Some("t2"), 999)
            .unwrap()
            .files,
        [""; 0]
    );
    assert!(project.sh("git log --all -p").contains("+built"));
}

#[test]
fn brought_files_and_set_up_output_are_there_and_never_committed() {
    let script = "git init -qb main; mkdir conf; touch conf/a; git add .; git commit -qm first; echo SECRET > .env; mkdir certs; echo SECRET > certs/k; echo SECRET > conf/x.local";
    let project = Project::with(script, |options| {
        options.bring = [".env*", "certs/", "conf/*.local", "absent"]
            .map(String::from)
            .to_vec();
        options.setup = Some("echo ran >> installed".into());
    });
    project.sh("touch own.json");
    project.repository.exclude(&["own.json"]).unwrap();
    assert_eq!(project.repository.uncommitted().unwrap().len(), 0);
    project
        .repository
        .keep_out("for-t1", &["cli.json"])
        .unwrap();
    let submissions = [
        project.work("t1", "cat .env certs/k conf/x.local installed; touch cli.json one; git add .env"),
        project.work("t2", "touch two; git add -A; git commit -qm all; git rm -q --cached .env; git commit -qm oops"),
    ];
    project.land(&submissions, &Checks::new(["test -f .env -a -f installed"]));
    assert_eq!(
        project.repository.diff("o1", None, 999).unwrap().files,
        ["one", "two"]
    );
    assert!(!project.sh("git log --all -p").contains("SECRET"));

    let workdir = project.start("for-t1", "t3");
    assert_eq!(
        sh(&workdir, "cat .env installed; echo {} > package.json"),
        "SECRET\nran"
    );
    assert_eq!(
        sh(&project.start("for-t1", "t3"), "cat installed"),
        "ran\nran"
    );
}

#[test]
fn a_failed_set_up_is_shown() {
    let project = Project::with("git init -q", |options| {
        options.setup = Some("echo no network >&2; exit 3".into())
    });
    let failure = project
        .repository
        .start("w", "t1", Some(&Basis::new("o1")))
        .unwrap()
        .setup_failure
        .unwrap();
    assert_eq!(
        (failure.ending.as_str(), failure.output.as_str()),
        ("exit status: 3", "no network")
    );
}

#[test]
fn a_worker_that_strays_from_its_branch_still_delivers() {
    let project = Project::new();
    project.work_and_land(
        "t1",
        "touch c; git add c; git commit -qm c; git checkout -qb mine; touch d",
    );
    project.work_and_land("t2", "git checkout -q --detach; touch e");
    project.work_and_land("t3", "rm .git; git init -q; touch f");
    project.work_and_land(
        "t4",
        "git init -q lib; echo out > lib/.gitignore; touch lib/g lib/out",
    );
    assert_eq!(
        project.repository.diff("o1", None, 999).unwrap().files,
        ["c", "d", "e", "f", "lib/.gitignore", "lib/g"]
    );
}

#[test]
fn a_deleted_worktree_is_made_again_and_deletes_nothing() {
    let project = Project::new();
    std::fs::remove_dir_all(project.start("w", "t1")).unwrap();
    project.submit("t1");
    assert_eq!(
        project
            .repository
            .diff("o1", Some("t1"), 999)
            .unwrap()
            .files,
        [""; 0]
    );
}

#[test]
fn stale_git_locks_of_ours_are_cleared() {
    let project = Project::new();
    sh(
        &project.start("w", "t1"),
        "touch c; touch -t 200001010000 \"$(git rev-parse --git-dir)/index.lock\"",
    );
    project.sh("cd .git/refs/heads/team/blue; touch -t 200001010000 o1.lock task/t1.lock");
    project.land(&[project.submit("t1")], &Checks::none());
    assert_eq!(
        project.repository.diff("o1", None, 999).unwrap().files,
        ["c"]
    );
}

/// Each trap would create the file `ran` in the test's own folder.
#[test]
fn git_runs_no_command_that_a_worker_wrote() {
    let script = "git init -qb main; echo cat > tidy.sh; echo '*.txt filter=tidy' > .gitattributes; git add .; git commit -qm first
        git config core.hooksPath hooks; git config filter.tidy.clean 'sh tidy.sh'";
    let project = Project::with(script, |_| {});
    let ran = project.scratch.path().join("ran");
    let traps = format!(
        r#"git init -q inner; (cd inner; echo 1 > f; echo '* filter=x' > .gitattributes; git add .; git commit -qm f); git add inner 2>/dev/null
        git init -q other; touch other/f
        for repository in inner other; do git -C $repository config core.fsmonitor 'touch {ran}'; git -C $repository config filter.x.clean 'touch {ran}'; done
        echo 2 > inner/f; echo "gitdir: $PWD/other/.git" > .git; mkdir hooks
        for hook in reference-transaction post-index-change post-checkout post-merge pre-commit; do printf '#!/bin/sh\ntouch {ran}' > hooks/$hook; chmod +x hooks/$hook; done
        echo 'touch {ran}; cat' > tidy.sh; echo text > a.txt"#,
        ran = ran.display()
    );
    project.work_and_land("t1", &traps);
    project.start("for-t1", "t2");
    project.repository.remove_worktree("for-t1").unwrap();
    assert!(!ran.exists());
    assert_eq!(project.sh("git show team/blue/o1:a.txt"), "text");
}

#[test]
fn a_branch_travels_in_bundles_and_back() {
    let (hub, member) = (
        Project::new(),
        Project::with("git init -q", |options| options.prefix = "far".into()),
    );
    let bundle = hub.scratch.path().join("bundle");
    hub.repository.branch("t1", &Basis::new("o1")).unwrap();
    let base = hub.repository.export("t1", &[], &bundle).unwrap();
    member
        .repository
        .adopt("t1", &member.repository.import("t1", &bundle).unwrap())
        .unwrap();
    sh(
        &member.repository.start("w", "t1", None).unwrap().workdir,
        "echo far >> a",
    );
    let tip = member.submit("t1").commit;

    for has in [base, tip] {
        member.repository.export("t1", &[has], &bundle).unwrap();
        hub.repository
            .adopt("t1", &hub.repository.import("t1", &bundle).unwrap())
            .unwrap();
    }
    hub.land(&[hub.submit("t1")], &Checks::none());
    hub.deliver();
    assert_eq!(hub.sh("cat a"), "one\nfar");
}

#[test]
fn names_cannot_leave_their_folder() {
    let project = Project::new();
    for name in ["../x", "", "-f", "a b", "a/b", "_checks"] {
        assert!(project.repository.worktree(name).is_err(), "{name}");
    }
    assert!(Repository::open(&project.dir, Options::new("a/../b", "x")).is_err());
}

#[test]
fn checks_are_suggested_from_the_projects_files() {
    let check = |script: &str, wanted: &[&str]| {
        let dir = tempfile::tempdir().unwrap();
        sh(dir.path(), script);
        assert_eq!(suggest_checks(dir.path()), wanted);
    };
    check(
        "touch Cargo.toml go.mod; echo test: > Makefile",
        &["cargo test", "go test ./..."],
    );
    check(
        r#"echo '{"scripts": {"test": "jest"}}' > package.json; touch yarn.lock"#,
        &["yarn test"],
    );
    check(
        r#"echo '{"scripts": {"test": "echo no test specified"}}' > package.json"#,
        &[],
    );
    check("mkdir tests; touch tests/test_a.py", &["pytest"]);
    check("echo 'check: all' > Makefile", &["make check"]);
}

#[test]
fn saved_work_is_listed_newest_first() {
    let project = Project::new();
    let workdir = project.start("w", "t1");
    let save = |n| {
        sh(&workdir, &format!("echo {n} > a"));
        project.repository.checkpoint("w", "Save").unwrap().unwrap()
    };
    let made: Vec<_> = (0..5).map(save).collect();
    assert_eq!(project.repository.checkpoint("w", "Save").unwrap(), None);
    let listed = project.repository.saved().unwrap().into_iter().rev();
    assert_eq!(listed.map(|(saved, _)| saved).collect::<Vec<_>>(), made);
}
