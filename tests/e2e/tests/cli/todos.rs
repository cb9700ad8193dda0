//! The person's to-dos.

use serde_json::{Value, json};

use crate::support::Project;

fn titles(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|todo| todo["title"].as_str().unwrap())
        .collect()
}

#[test]
fn the_commander_files_several_in_one_call() {
    let project = Project::with("");
    let batch = "[{title: Buy milk, category: Home}, {title: Invoice, due: 25 March 2099, priority: High}, {title: Late, due: yesterday}]";
    project.run_as("shogun", &["todo", "batch", batch]).ok();
    let list = project.json(&["todo", "list"]);
    assert_eq!(titles(&list), ["Invoice", "Late", "Buy milk"]);
    assert_eq!(
        [&list[0]["id"], &list[0]["due"], &list[0]["status"]],
        ["VF-002", "2099-03-25", "pending"]
    );
    assert_eq!(
        titles(&project.json(&["todo", "list", "--overdue"])),
        ["Late"]
    );
    assert_eq!(
        titles(&project.json(&["todo", "list", "--category", "home"])),
        ["Buy milk"]
    );
    assert_eq!(
        project.json(&["todo", "edit", "2", "--due", "none"])["due"],
        json!(null)
    );
    assert_eq!(project.json(&["todo", "drop", "1"])["status"], "cancelled");
    project.run_as("ashigaru1", &["todo", "list"]).refused();
}

#[test]
fn one_ambiguous_date_refuses_the_whole_batch() {
    let project = Project::with("");
    insta::assert_snapshot!(project.run(&["todo", "batch", "[{title: a}, {title: b, due: 4/5/2099}]"]), @r"
    exit: 1
    error: `4/5/2099` could mean 2099-04-05 or 2099-05-04

    hint: give the one that you mean
    ");
    assert_eq!(project.json(&["todo", "list"]), json!([]));
}

#[test]
fn orders_and_to_dos_count_alike() {
    // Where it is about noon, so that the test cannot span two days.
    let hour = jiff::Timestamp::now().as_second() / 3600 % 24;
    let project = Project::with(&format!(
        "saytask: {{timezone: Etc/GMT{:+}, digest: off, last_call: 6pm}}",
        hour - 12
    ));
    project.run(&["todo", "add", "Taxes"]).ok();
    project.run(&["order", "Tidy up"]).ok();
    project
        .run_as("karo", &["done", "o1", "Nothing to tidy"])
        .ok();
    let finished = project.json(&["todo", "done", "vf-1"]);
    assert!(
        finished["cheer"].as_str().unwrap().starts_with('🐸'),
        "{finished}"
    );
    let today = project.json(&["todo", "today"]);
    assert_eq!(
        [&today["completed"], &today["total"], &today["streak"]],
        [2, 2, 1]
    );
}

#[test]
fn a_time_that_could_be_either_half_of_the_day_is_named() {
    let refusal = Project::with("saytask: {digest: '6:30'}")
        .run(&["todo", "list"])
        .refused();
    assert!(
        refusal.contains("settings.yaml:") && refusal.contains("06:30 or 18:30"),
        "{refusal}"
    );
}
