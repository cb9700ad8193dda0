//! Compiling, through the public API.

use std::fs;

use shogun_instructions::{Compiler, Profile};

fn headings(can: &[&str]) -> Vec<String> {
    let text = Compiler::new()
        .compile(&Profile::new("any", can, "claude"))
        .unwrap();
    text.lines()
        .filter_map(|line| line.strip_prefix("## "))
        .map(str::to_owned)
        .collect()
}

fn with_files(
    files: &[(&str, &str)],
    profile: &Profile,
) -> Result<String, shogun_instructions::Error> {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut compiler = Compiler::new();
    compiler.read_dir(dir.path())?;
    compiler.compile(profile)
}

#[test]
fn duties_follow_capabilities() {
    let common = "How the team works";
    assert_eq!(headings(&["command"]), ["Commanding", common]);
    assert_eq!(
        headings(&["review", "plan"]),
        ["Planning", "Reviewing", common]
    );
    assert_eq!(headings(&["work"]), ["Doing a task", common]);
    assert_eq!(
        headings(&["analyse", "work"]),
        ["Doing a task", "Analysis", common]
    );
}

#[test]
fn a_commander_that_plans_is_not_told_to_leave_planning_to_others() {
    let compile = |can: &[&str]| {
        Compiler::new()
            .compile(&Profile::new("boss", can, "codex"))
            .unwrap()
    };
    assert!(compile(&["command"]).contains("Do not do, research or plan"));
    assert!(!compile(&["command", "plan"]).contains("Do not do, research or plan"));
}

#[test]
fn each_cli_gets_its_own_notes() {
    let compile = |cli| {
        Compiler::new()
            .compile(&Profile::new("hand", ["work"], cli))
            .unwrap()
    };
    assert!(compile("claude").contains("the Bash tool"));
    assert!(compile("codex").contains("inside the sandbox"));
    assert!(compile("homemade").contains("your shell tool"));
}

#[test]
fn files_replace_remove_and_add_parts() {
    let profile = Profile {
        agent: "hand2".into(),
        optional: vec!["tdd".into()],
        mission: "Find {{ it }}.".into(),
        ..Profile::new("hand", ["work"], "mine")
    };
    let files = [
        ("identity.md", "\u{feff}I am {{ agent }}.\r\nTruly.\r\n"),
        ("task.md", ""),
        ("common.md", ""),
        ("cli/mine.md", "My CLI."),
        ("optional/tdd.md", "Tests first."),
        ("optional/unused.md", "No."),
        ("all.md", "Vue uses {{ braces }}."),
        ("roles/hand.md", "For hands."),
        ("roles/head.md", "No."),
        ("agents/hand2.md", "For me."),
        (".#all.md", "An editor's lock."),
    ];
    assert_eq!(
        with_files(&files, &profile).unwrap(),
        "I am hand2.\nTruly.\n\nMy CLI.\n\nTests first.\n\nVue uses {{ braces }}.\n\nFor hands.\n\n\
         For me.\n\n## Your mission\n\nFind {{ it }}.\n"
    );
}

#[test]
fn a_mistake_in_a_part_is_named_with_its_place() {
    let profile = Profile::new("hand", ["work"], "claude");
    let error =
        |files: &[(&str, &str)], profile| with_files(files, profile).unwrap_err().to_string();
    assert!(
        error(&[("comon.md", "x")], &profile)
            .ends_with("comon.md: no instruction part is named `comon`")
    );
    assert!(
        error(&[("task.md", "ok\n{{ rolle }}")], &profile).contains("task.md:2: undefined value")
    );
    let wishful = Profile {
        optional: vec!["flock".into()],
        ..profile.clone()
    };
    assert_eq!(
        error(&[], &wishful),
        "no optional instruction part named `flock`"
    );
}
