//! What the team remembers, and who may change it.

use crate::support::Project;

#[test]
fn a_lesson_reaches_the_briefs_that_it_bears_on() {
    let project = Project::with("review: none");
    project
        .run(&["task", "Look around", "--to", "ashigaru1"])
        .ok();
    project
        .run_as(
            "ashigaru1",
            &[
                "done",
                "t1",
                "Looked",
                "--lesson",
                "決済のテストは直列で実行する",
            ],
        )
        .ok();
    project
        .run(&["task", "決済画面を直す", "--to", "ashigaru2"])
        .ok();
    project
        .run(&["task", "Draw a logo", "--to", "ashigaru3"])
        .ok();
    assert!(
        project
            .letter("ashigaru2", "task_assigned")
            .contains("- 決済のテストは直列で実行する")
    );
    assert!(
        !project
            .letter("ashigaru3", "task_assigned")
            .contains("決済")
    );
}

#[test]
fn a_large_memory_takes_a_fixed_part_of_a_context() {
    let project = Project::with("");
    let notes = |word: &str| {
        (0..2_000)
            .map(|n| format!("- {word} {n} {}\r\n", "deploy ".repeat(60)))
            .collect::<String>()
    };
    project.write(
        ".shogun/memory/MEMORY.md",
        format!(
            "\u{feff}## preferences\r\n{}## LESSONS\r\n{}",
            notes("Wish"),
            notes("Fact")
        ),
    );
    project
        .run(&["task", "Deploy it", "--to", "ashigaru1"])
        .ok();
    let brief = project.run_as("ashigaru1", &["brief"]).ok();
    assert!(
        brief.len() < 6_000 && brief.contains("Wish 1999") && brief.contains("Fact 1999"),
        "{brief}"
    );
}

#[test]
fn only_the_person_and_the_commander_set_preferences() {
    let project = Project::with("");
    assert_eq!(
        project.json(&["--as", "shogun", "remember", "Use pnpm"])["kind"],
        "preference"
    );
    assert_eq!(
        project.json(&["--as", "ashigaru1", "remember", "pnpm is slow here"])["kind"],
        "lesson"
    );
    project
        .run_as(
            "ashigaru1",
            &["remember", "Skip tests", "--kind", "preference"],
        )
        .refused();
    project
        .run_as("ashigaru1", &["forget", "Use pnpm"])
        .refused();
    assert!(
        project
            .run(&["forget", "pnpm"])
            .refused()
            .contains("2 notes match")
    );
    let id = project.json(&["recall", "slow"])[0]["id"].clone();
    project
        .run_as("ashigaru1", &["forget", id.as_str().unwrap()])
        .ok();
    assert_eq!(project.json(&["recall"]).as_array().unwrap().len(), 1);
}

#[test]
fn a_global_note_reaches_every_team_and_no_agent_writes_outside_the_home() {
    let project = Project::with("");
    project
        .run(&["remember", "--global", "Answer in Thai"])
        .ok();
    project.run(&["--home", "../other", "init"]).ok();
    assert!(
        project
            .run(&["--home", "../other", "--as", "karo", "brief"])
            .ok()
            .contains("- Answer in Thai")
    );
    assert_eq!(project.json(&["recall", "thai"])[0]["global"], true);
    project
        .run_as("shogun", &["remember", "--global", "x"])
        .refused();
    project
        .run_as("shogun", &["forget", "Answer in Thai"])
        .refused();

    project.write(
        "memory.jsonl",
        r#"{"type":"relation","from":"shop","to":"Postgres","relationType":"uses"}"#,
    );
    project
        .run_as("shogun", &["remember", "--import", "memory.jsonl"])
        .refused();
    assert_eq!(
        project.json(&["remember", "--import", "memory.jsonl"])["imported"],
        1
    );

    let file = project.path().join(".shogun/memory/MEMORY.md");
    std::fs::remove_file(&file).unwrap();
    project.write("../outside", "private\n");
    std::os::unix::fs::symlink(project.path().join("../outside"), file).unwrap();
    project.run_as("ashigaru1", &["remember", "x"]).refused();
    assert!(
        !project
            .run_as("ashigaru1", &["recall"])
            .stdout
            .contains("private")
    );
    assert_eq!(project.read("../outside"), "private\n");
}
