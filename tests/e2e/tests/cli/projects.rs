//! Registered projects, and screenshots.

use std::time::{Duration, SystemTime};

use crate::support::Project;

#[test]
fn a_projects_context_reaches_its_briefs_and_no_others() {
    let project = Project::with("");
    for id in ["shop", "blog"] {
        project.write(&format!("../{id}/README"), "");
        project
            .run(&[
                "project",
                "add",
                id,
                &format!("../{id}"),
                "--north-star",
                &format!("A fine {id}: #1"),
            ])
            .ok();
    }
    let context = project.read(".shogun/context/shop.md");
    assert_eq!(context.matches("\n## ").count(), 7);
    project.write(
        ".shogun/context/shop.md",
        context.replace("## Constraints\n", "## Constraints\nNo cookies\n"),
    );
    project
        .run_as("shogun", &["order", "Add a cart", "--project", "shop"])
        .ok();
    assert!(
        project
            .letter("karo", "order")
            .contains("North star: A fine shop: #1")
    );
    project
        .run_as("shogun", &["order", "Add a feed", "--project", "blog"])
        .ok();

    let task = project.json(&["task", "Do it", "--order", "o1", "--to", "ashigaru1"]);
    assert_eq!(
        task["workdir"],
        project.json(&["project", "show", "shop"])["path"]
    );
    let brief = project.letter("ashigaru1", "task_assigned");
    assert!(
        brief.contains("### Constraints\nNo cookies")
            && !brief.contains("Current State")
            && !brief.contains("blog"),
        "{brief}"
    );
}

#[test]
fn only_the_person_registers_a_folder() {
    let project = Project::with("");
    project
        .run_as("shogun", &["project", "add", "here", "."])
        .refused();
    project.run(&["project", "add", "../up", "."]).refused();
    project
        .run(&["project", "add", "gone", "missing"])
        .refused();
    project.run(&["project", "add", "here", "."]).ok();
    assert!(
        project
            .run_as("shogun", &["order", "x", "--project", "her"])
            .refused()
            .contains("did you mean `here`")
    );
    project
        .run_as("shogun", &["project", "archive", "here"])
        .refused();
    project.run(&["project", "archive", "here"]).ok();
    assert!(
        project
            .run(&["order", "x", "--project", "here"])
            .refused()
            .contains("archived")
    );
    assert_eq!(project.json(&["project", "list"]), serde_json::json!([]));
}

#[test]
fn an_agent_gets_copies_of_the_newest_screenshots() {
    let project = Project::with("screenshot: {path: ~/shots}");
    for (age, name) in [
        (1, "notes.txt"),
        (2, "b.PNG"),
        (3, "画面 1.jpg"),
        (4, "c.png"),
    ] {
        project.write(&format!("../shots/{name}"), name);
        let file = std::fs::File::open(project.path().join("../shots").join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age * 60))
            .unwrap();
    }
    std::os::unix::fs::symlink("notes.txt", project.path().join("../shots/link.png")).unwrap();
    assert!(
        project
            .run(&["screenshot"])
            .ok()
            .ends_with("/shots/b.PNG\n")
    );
    let copies = project.run_as("shogun", &["screenshot", "-n", "2"]).ok();
    assert!(copies.lines().all(|path| path.contains("/.shogun/")));
    assert_eq!(
        copies
            .lines()
            .map(|path| project.read(path))
            .collect::<Vec<_>>(),
        ["b.PNG", "画面 1.jpg"]
    );
}
