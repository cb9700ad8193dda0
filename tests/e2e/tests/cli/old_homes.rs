//! Homes that releases wrote, which every later release must open whole. Never regenerate one.

use std::path::Path;
use std::process::Command;

use crate::support::Project;

#[test]
fn a_home_of_format_1_opens_whole_and_its_order_goes_on() {
    let project = Project::empty();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("homes/format-1");
    assert!(
        Command::new("cp")
            .arg("-R")
            .arg(fixture)
            .arg(project.path().join(".shogun"))
            .status()
            .unwrap()
            .success()
    );

    let count = |args: &[&str]| project.json(args).as_array().unwrap().len();
    assert_eq!(
        [
            count(&["orders", "--all"]),
            count(&["tasks", "--all"]),
            count(&["tasks"])
        ],
        [3, 35, 4]
    );
    assert!(
        project
            .run(&["result", "o1"])
            .ok()
            .contains("見積りは仮のまま")
    );
    assert_eq!(
        project.json(&["order", "Price the menu", "--key", "first"])["id"],
        "o1"
    );
    assert_eq!(project.json(&["decisions"])[0]["text"], "Tabs or spaces?");
    assert_eq!(project.json(&["todo", "list"])[0]["title"], "Buy rice");
    assert!(
        project
            .run(&["recall", "commits"])
            .ok()
            .contains("Keep commits small")
    );
    assert_eq!(project.json(&["cost"])["total"]["tokens"], 1_500);
    assert!(
        project
            .mail("ashigaru2")
            .iter()
            .any(|(_, text)| text == "yes: 1:30 'quoted'\n🏯")
    );

    assert_eq!(
        ["t32", "t33", "t34", "t35"].map(|id| project.status(id)),
        ["review", "in_progress", "blocked", "paused"]
    );
    project.run_as("gunshi", &["review", "t32", "pass"]).ok();
    assert_eq!(project.status("t34"), "assigned");
    assert_eq!(project.json(&["task", "The next id"])["id"], "t36");
}
