//! An order's way through its tasks.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::Project;

const PLAN: &str = "
tasks:
  - {name: api, description: Add the /login route, acceptance: [A bad password gives 401, margin: 20mm]}
  - {name: style, description: Style the form}
  - {name: client, description: Call it from the form, blocked_by: [api, style]}
";

#[test]
fn an_order_goes_from_the_person_to_the_commander_with_one_wake_a_step() {
    let project = Project::with("");
    project
        .run_as("shogun", &["order", "Add a login page"])
        .ok();
    assert!(project.letter("karo", "order").contains("Add a login page"));
    assert_snapshot!(project.finish(
        project.command(&["plan", "o1"]).env("SHOGUN_AGENT", "karo"),
        PLAN
    ));

    assert!(
        project
            .letter("ashigaru1", "task_assigned")
            .contains("- margin: 20mm")
    );
    assert_eq!(project.status("t1"), "in_progress");
    project
        .run_as("ashigaru1", &["done", "t1", "The route is in api.rs"])
        .ok();
    assert!(
        project
            .letter("gunshi", "review_request")
            .contains("The route is in api.rs")
    );
    project.run_as("gunshi", &["review", "t1", "pass"]).ok();
    assert_eq!(project.status("t3"), "blocked");
    project.complete("t2", "Styled");

    let brief = project.letter("ashigaru1", "task_assigned");
    assert_snapshot!(brief.replace(project.path().to_str().unwrap(), "[PROJECT]"));
    assert_eq!(project.mail("karo"), []);
    assert!(
        project
            .run_as("karo", &["done", "o1", "Early"])
            .refused()
            .contains("open tasks: `t3`")
    );
    project.complete("t3", "Wired");
    assert!(project.letter("karo", "order_ready").contains("Wired"));

    project
        .run_as("karo", &["done", "o1", "People can log in"])
        .ok();
    assert!(
        project
            .letter("shogun", "result")
            .contains("People can log in")
    );
    assert_snapshot!(project.run(&["dashboard"]));
    assert_eq!(project.run(&["wait", "o1"]).status, 0);
    assert_eq!(project.json(&["tasks"]), json!([]));
}

#[test]
fn a_bad_plan_is_refused_whole() {
    let project = Project::with("");
    project.run(&["order", "Build it"]).ok();
    let plans = [
        "[{name: a, description: A, blocked_by: b}, {name: b, description: B, blocked_by: a}, {description: C}]",
        "[{name: a, description: A, blocked_by: [a]}]",
        "[{description: A}, {description: B, blocked_by: [t1]}]",
        "[{name: a, description: A}, {name: a, description: B}]",
        "[{description: A}, {description: B, assignee: karo}]",
        "tasks:\n  - description: A\n    bloom: 7",
        "tasks:\n  - description: A\n    blocked: [x]",
        "tasks: []",
    ];
    assert_snapshot!(
        plans
            .map(|plan| project.run(&["plan", "o1", plan]).refused())
            .join("\n")
    );
    assert_eq!(project.json(&["tasks", "--all"]), json!([]));
    assert_eq!(project.status("o1"), "pending");
}

#[test]
fn an_agent_has_one_task_at_a_time_and_the_urgent_goes_first() {
    let project = Project::with("review: none");
    for (text, priority) in [("First", "low"), ("Second", "low"), ("Third", "urgent")] {
        project
            .run(&["task", text, "--to", "ashigaru3", "--priority", priority])
            .ok();
    }
    assert_eq!(
        ["t1", "t2", "t3"].map(|id| project.status(id)),
        ["assigned", "pending", "pending"]
    );
    project.complete("t1", "Did it");
    assert_eq!(
        ["t1", "t2", "t3"].map(|id| project.status(id)),
        ["done", "pending", "assigned"]
    );
}

#[test]
fn a_task_is_reported_once_and_its_manager_hears_once() {
    let project = Project::with("review: none");
    project.run(&["task", "Sweep"]).ok();
    project.run_as("ashigaru1", &["done", "t1", "Swept"]).ok();
    project
        .run_as("ashigaru1", &["done", "t1", "Swept"])
        .refused();
    assert!(project.letter("karo", "task_done").contains("Swept"));
}

#[test]
fn research_runs_in_parallel_and_its_findings_reach_the_synthesis() {
    let project = Project::with("");
    let mut tasks: Vec<_> = (1..=5)
        .map(|n| json!({"name": format!("r{n}"), "description": "Look", "bloom": "L4"}))
        .collect();
    tasks.push(
        json!({"description": "Sum up", "bloom": 6, "blocked_by": ["r1", "r2", "r3", "r4", "r5"]}),
    );
    project.plan(&json!({ "tasks": tasks }).to_string());
    let ids = ["t1", "t2", "t3", "t4", "t5"];
    assert_eq!(ids.map(|id| project.status(id)), ["assigned"; 5]);
    ids.iter()
        .for_each(|id| project.complete(id, &format!("Finding of {id}")));

    let (_, brief) = project.mail("gunshi").pop().unwrap();
    assert!(
        ids.iter()
            .all(|id| brief.contains(&format!("Finding of {id}"))),
        "{brief}"
    );
    let report = "A line of the report.\n".repeat(2_500);
    project.write("report.md", &report);
    project
        .run_as(
            "gunshi",
            &["done", "t6", "See the report", "--attach", "report.md"],
        )
        .ok();
    project.write("report.md", "changed since");
    project.run_as("karo", &["done", "o1", "Researched"]).ok();
    assert!(project.run(&["result", "o1"]).ok().contains(&report));
}

#[test]
fn rejected_work_goes_back_with_the_reason_until_the_manager_must_decide() {
    let project = Project::with("max_rounds: 2");
    project.plan("[{name: a, description: A}, {name: b, description: B, blocked_by: a}]");
    project.mail("ashigaru1");
    project
        .run_as(
            "ashigaru1",
            &["done", "t1", "Try one", "--confidence", "0.3"],
        )
        .ok();
    assert!(
        project
            .letter("gunshi", "review_request")
            .contains("LOW CONFIDENCE")
    );
    project
        .run_as("gunshi", &["review", "t1", "reject", "No tests"])
        .ok();
    assert!(
        project
            .letter("ashigaru1", "task_rework")
            .contains("No tests")
    );
    assert!(
        project
            .run_as("ashigaru1", &["done", "t1", "Old", "--attempt", "1"])
            .refused()
            .contains("does not count")
    );

    project.run_as("ashigaru1", &["done", "t1", "Try two"]).ok();
    project
        .run_as("gunshi", &["review", "t1", "reject", "Still none"])
        .ok();
    assert_eq!(project.status("t1"), "failed");
    let letter = project.letter("karo", "task_failed");
    assert!(
        letter.contains("Still none") && letter.contains("- t2 b"),
        "{letter}"
    );

    project
        .run_as(
            "karo",
            &["retry", "t1", "Write the test first", "--to", "ashigaru5"],
        )
        .ok();
    let brief = project.letter("ashigaru5", "task_assigned");
    assert!(
        ["Write the test first", "Try two", "Still none"]
            .iter()
            .all(|text| brief.contains(text)),
        "{brief}"
    );
    assert_eq!(project.json(&["decisions"]), json!([]));
}

#[test]
fn a_worker_stays_reserved_unless_ready_work_has_nobody_else() {
    let project = Project::empty();
    project.run(&["init", "--workers", "2"]).ok();
    project.plan("[{description: A}]");
    project.run_as("ashigaru1", &["done", "t1", "Did A"]).ok();
    assert_eq!(project.json(&["task", "B"])["assignee"], "ashigaru2");
    assert_eq!(project.json(&["task", "C"])["assignee"], "ashigaru1");

    project
        .run_as("gunshi", &["review", "t1", "reject", "Wrong"])
        .ok();
    assert_eq!(project.status("t1"), "pending");
    project.mail("ashigaru2");
    project.complete("t2", "Did B");
    let brief = project.letter("ashigaru2", "task_assigned");
    assert!(
        brief.contains("Did A") && brief.contains("Wrong"),
        "{brief}"
    );
}

#[test]
fn tasks_that_declare_one_file_never_run_together_in_a_shared_folder() {
    let project = Project::with("");
    project.plan("[{description: A, files: [src/]}, {description: B, files: [./src/api.rs]}, {description: C, files: srcs}]");
    assert_eq!(
        ["t1", "t2", "t3"].map(|id| project.status(id)),
        ["assigned", "pending", "assigned"]
    );
    project.complete("t1", "Did A");
    assert_eq!(project.status("t2"), "assigned");
}

#[test]
fn a_repeated_key_gets_the_first_reply_and_changes_nothing() {
    let project = Project::with("");
    let order = || project.json(&["order", "Once", "--key", "k"]);
    assert_eq!(order(), order());
    assert_eq!(project.json(&["orders"]).as_array().unwrap().len(), 1);
    project.letter("karo", "order");
}

#[test]
fn a_typo_in_settings_is_named() {
    for (settings, named) in [
        ("cli: codx", "did you mean `codex`?"),
        ("chekcs: [make]", "`chekcs`"),
    ] {
        let refusal = Project::with(settings).run(&["status"]).refused();
        assert!(
            refusal.contains("settings.yaml") && refusal.contains(named),
            "{refusal}"
        );
    }
}

#[test]
fn attachments_outlive_rework_until_they_are_replaced() {
    let project = Project::with("");
    project.plan("[{description: A}]");
    project.write("a.md", "Old a");
    project.write("b.md", "Only b");
    project
        .run_as(
            "ashigaru1",
            &["done", "t1", "One", "--attach", "a.md", "--attach", "b.md"],
        )
        .ok();
    project
        .run_as("gunshi", &["review", "t1", "reject", "Mend a"])
        .ok();
    project.write("a.md", "New a");
    project
        .run_as("ashigaru1", &["done", "t1", "Two", "--attach", "a.md"])
        .ok();
    let result = project.run(&["result", "o1"]).ok();
    assert!(
        result.contains("New a") && result.contains("Only b") && !result.contains("Old a"),
        "{result}"
    );
}

#[test]
fn a_mistyped_flag_is_not_taken_for_the_text() {
    let project = Project::with("");
    assert_eq!(project.run(&["order", "--wiat"]).status, 2);
    assert_eq!(project.json(&["order", "--", "--wiat"])["id"], "o1");
}

#[test]
fn settings_may_give_a_flag_for_review_and_one_item_for_a_list() {
    for (written, review) in [
        ("false", "none"),
        ("No", "none"),
        ("None", "none"),
        ("true", "all"),
        ("", "all"),
    ] {
        let settings = Project::with(&format!("review: {written}\nchecks: make test"))
            .json(&["config", "get"]);
        assert_eq!(
            (&settings["review"], &settings["checks"]),
            (&json!(review), &json!(["make test"]))
        );
    }
}
