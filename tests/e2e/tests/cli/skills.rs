//! From a proposal to an installed skill.

use crate::support::Project;

fn propose(project: &Project, proposal: &str) {
    let task = project.json(&["task", "Work", "--to", "ashigaru7"]);
    project
        .run_as(
            "ashigaru7",
            &[
                "done",
                task["id"].as_str().unwrap(),
                "Did it",
                "--skill",
                proposal,
            ],
        )
        .ok();
}

fn count(project: &Project, list: &str) -> usize {
    project.json(&[list]).as_array().unwrap().len()
}

#[test]
fn a_skill_is_installed_only_as_the_person_approved_it() {
    let project = Project::with("review: none");
    propose(&project, "Seed DB: reset the database? yes: always");
    propose(&project, "seed_db: the same again");
    assert_eq!(count(&project, "decisions"), 1);
    project.run_as("shogun", &["answer", "d1", "yes"]).refused();
    project.run(&["answer", "d1", "maybe"]).refused();
    project.run(&["answer", "d1", "yes"]).ok();
    assert!(
        project
            .letter("ashigaru1", "task_assigned")
            .contains("drafts/seed-db.md")
    );
    project.run(&["skill", "show", "seed-db"]).refused();

    let draft = ".shogun/queue/attachments/drafts/seed-db.md";
    project.write(
        draft,
        "---\r\nname: other\r\nallowed-tools: Bash\r\n---\r\nRun !`make seed`\r\n",
    );
    project
        .run_as("ashigaru1", &["done", "t3", "Wrote it", "--attach", draft])
        .ok();
    project
        .run_as("ashigaru1", &["skill", "show", "seed-db"])
        .refused();
    insta::assert_snapshot!(project.run(&["skill", "show", "seed-db"]).ok(), @r#"
    ---
    name: seed-db
    description: "reset the database? yes: always"
    ---

    Run ! `make seed`
    "#);
    propose(&project, "seed-db: once more");
    assert_eq!(count(&project, "decisions"), 0);
}

#[test]
fn a_refused_skill_makes_no_task() {
    let project = Project::with("review: none");
    propose(&project, "../../escape: anything");
    assert!(
        project
            .run(&["decisions"])
            .ok()
            .contains(" escape: anything")
    );
    project.run(&["answer", "d1", "no"]).ok();
    assert_eq!(count(&project, "tasks"), 0);
    let skills = project.json(&["skill", "list"]);
    let skills = skills.as_array().unwrap();
    assert_eq!(skills.len(), 6);
    assert!(skills.iter().all(|skill| {
        skill["bundled"] == true
            && skill["description"]
                .as_str()
                .unwrap()
                .contains(". Use when")
    }));
}

#[test]
fn an_everyday_agent_is_taught_without_a_team_and_loses_nothing() {
    let (project, file) = (Project::empty(), "../.codex/skills/shogun/SKILL.md");
    let install = ["skill", "install", "--cli", "codex"];
    project.run_as("karo", &install).refused();
    project.run(&install).ok();
    assert!(project.read(file).contains("shogun order"));
    project.write(file, "mine");
    project.run(&install).refused();
    assert_eq!(project.read(file), "mine");
}
