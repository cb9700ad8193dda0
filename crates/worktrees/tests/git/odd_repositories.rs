//! Repositories that are not the usual kind.

use shogun_worktrees::{Basis, Checks, Delivery, Obstacle, Options, Repository};

use crate::fixture::{Project, sh};

#[test]
fn a_repository_with_no_commit_and_no_identity() {
    let project = Project::with(
        "git init -qb trunk; git config user.useConfigOnly true; git config user.name ''; echo mine > notes",
        |_| {},
    );
    assert_eq!(project.repository.uncommitted().unwrap().len(), 1);
    project.work_and_land("t1", "echo new > a");
    project.deliver();
    assert_eq!(
        project.sh("git show trunk:a; cat a notes; git status --porcelain"),
        "new\nnew\nmine\n?? notes"
    );
}

#[test]
fn a_detached_head_waits_to_be_accepted() {
    let project = Project::new();
    project.sh("git checkout -q --detach");
    project.work_and_land("t1", "echo two > a");
    assert_eq!(project.merge(), Delivery::Blocked(Obstacle::NoBranch));
    project
        .repository
        .accept("o1", "o1", &Checks::none())
        .unwrap();
    assert_eq!(project.sh("cat a; git show main:a"), "two\none");
}

#[test]
fn a_branch_is_not_moved_under_a_rebase() {
    let project = Project::new();
    project.work_and_land("t1", "touch c");
    project.sh("git rebase -q --root --exec false 2>/dev/null || true");
    assert!(matches!(
        project.merge(),
        Delivery::Blocked(Obstacle::Refused(_))
    ));
}

#[test]
fn failing_commit_hooks_and_signing_stop_nothing() {
    let project = Project::new();
    project.sh("git config commit.gpgSign true; git config gpg.program false; git config merge.verifySignatures true
        for hook in pre-commit commit-msg pre-merge-commit reference-transaction; do printf '#!/bin/sh\\nexit 1' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done");
    project.work_and_land("t1", "touch c");
    project.deliver();
}

#[test]
fn submodules_are_filled_offline_and_their_edits_land() {
    let script = "git init -q ../lib; (cd ../lib; echo one > f; git add .; git commit -qm f)
        git init -qb main; git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm first; rm -rf ../lib";
    let project = Project::with(script, |_| {});
    sh(
        &project.start("w", "t1"),
        "grep one lib/f; echo two > lib/f",
    );
    assert_eq!(
        sh(
            &project.start("w", "t2"),
            "cat lib/f; git status --porcelain"
        ),
        "one"
    );
    project.land(&[project.submit("t1")], &Checks::new(["grep two lib/f"]));
    assert_eq!(project.repository.remove_worktree("w").unwrap().left, None);
    project.deliver();
    assert_eq!(project.sh("git submodule -q update; cat lib/f"), "two");
}

#[test]
fn a_project_may_be_a_folder_of_a_larger_repository() {
    let project = Project::with(
        "git init -qb main; mkdir app tmp; echo tmp > .gitignore; touch app/a; git add .; git commit -qm first",
        |_| {},
    );
    let open = |dir: &std::path::Path| {
        Repository::open(
            dir,
            Options::new("inner", project.scratch.path().join("inner")),
        )
        .unwrap()
    };
    let repository = open(&project.dir.join("app")).unwrap();
    assert_eq!(
        sh(
            &repository
                .start("w", "t1", Some(&Basis::new("o1")))
                .unwrap()
                .workdir,
            "ls"
        ),
        "a"
    );
    assert_eq!(
        repository
            .check("main", &Checks::new(["test -f a"]))
            .unwrap(),
        None
    );
    assert!(open(&project.dir.join("tmp")).is_none());
}

#[test]
fn two_teams_share_a_repository_with_the_same_names() {
    let project = Project::new();
    let other = Repository::open(
        &project.dir,
        Options::new("team/red", project.scratch.path().join("red")),
    )
    .unwrap()
    .unwrap();
    sh(
        &other
            .start("for-t1", "t1", Some(&Basis::new("o1")))
            .unwrap()
            .workdir,
        "touch red",
    );
    project.work_and_land("t1", "touch blue");
    project.repository.remove_worktree("for-t1").unwrap();
    other.submit("t1", "red").unwrap();
    assert_eq!(other.diff("o1", Some("t1"), 999).unwrap().files, ["red"]);
    assert_eq!(
        project.repository.diff("o1", None, 999).unwrap().files,
        ["blue"]
    );
}

#[test]
fn a_project_that_was_moved_goes_on() {
    let project = Project::new();
    sh(&project.start("w", "t1"), "touch c");
    project.sh("cd ..; mv worktrees elsewhere; mv 'my project' moved");
    let scratch = project.scratch.path();
    let moved = Repository::open(
        &scratch.join("moved"),
        Options::new("team/blue", scratch.join("elsewhere")),
    )
    .unwrap()
    .unwrap();
    assert_eq!(
        sh(&moved.worktree("w").unwrap(), "git status --porcelain"),
        "?? c"
    );
}

/// Git before 2.45 has no reftable, and makes an ordinary repository here.
#[test]
fn refs_may_be_kept_in_a_reftable() {
    let project = Project::with(
        "GIT_DEFAULT_REF_FORMAT=reftable git init -qb main; touch a; git add .; git commit -qm first",
        |_| {},
    );
    project.work_and_land("t1", "touch c; git status");
    project.deliver();
}
