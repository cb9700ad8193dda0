//! Teams made from templates.

use serde_json::{Value, json};

use crate::support::Project;

const CLAWTEAM: &str = r#"
[template]
command = ["codex"]
model = "shared"
colour = "red"

[template.leader]
name = "captain"
type = "leader"
task = "Lead {team_name} to {goal}. Poll with clawteam task list. {unknown} stays."

[[template.agents]]
name = "scout"
command = ["/opt/bin/claude", "--verbose"]
model_tier = "cheap"
task = "You are {agent_name}."
intent = "Know the ground"
end_state = "A map"
constraints = ["Stay unseen"]
task_type = "parallel"

[[template.agents]]
name = "cook"
task = "Feed {team_name}"

[[template.tasks]]
subject = "Survey"
description = "Walk to {goal}"
owner = "scout"
bloked_by = ["cook"]

[[template.tasks]]
subject = "Write the log"
owner = "captain"
"#;

fn launch(project: &Project, template: &str, more: &[&str]) -> crate::support::Outcome {
    project.run(
        &[
            &[
                "launch",
                template,
                "--goal",
                "the {team_name} 'pole'",
                "--no-start",
            ],
            more,
        ]
        .concat(),
    )
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[key].clone())
        .collect()
}

#[test]
fn a_clawteam_template_becomes_a_team_with_its_tasks() {
    let project = Project::empty();
    project.write("../.clawteam/templates/trek.toml", CLAWTEAM);
    let launched = launch(&project, "trek", &[]);
    assert!(
        launched
            .stderr
            .contains("`bloked_by` is ignored: did you mean `blocked_by`?"),
        "{launched}"
    );
    assert!(
        launched.stderr.contains("`colour`") && !launched.stderr.contains("task_type"),
        "{launched}"
    );
    launched.ok();

    let agents = &project.json(&["status"])["agents"];
    assert_eq!(
        column(agents, "cli"),
        json!(["codex", "scout-cli", "codex"])
    );
    assert_eq!(
        column(agents, "model"),
        json!(["shared", "haiku", "shared"])
    );
    let tasks = project.json(&["tasks"]);
    assert_eq!(
        column(&tasks, "description"),
        json!(["Survey: Walk to the {team_name} 'pole'", "Feed trek"])
    );
    assert_eq!(column(&tasks, "assignee"), json!(["scout", "cook"]));
    assert!(
        project.json(&["show", "o1"])["text"]
            .as_str()
            .unwrap()
            .ends_with("before closing: Write the log")
    );

    let told = |agent| project.run(&["instructions", "--agent", agent]).ok();
    assert!(told("captain").contains("Lead trek to the {team_name} 'pole'. Poll with clawteam task list. {unknown} stays.\n\nThis was written for another tool."));
    assert!(told("scout").ends_with(
        "You are scout.\n\n- Why: Know the ground\n- Done means: A map\n- Limit: Stay unseen\n"
    ));
    assert!(told("scout").contains("Working as a flock"));
}

#[test]
fn a_second_team_gets_its_own_home_and_the_first_ones_settings_but_not_its_phone() {
    let project = Project::with("checks: [make test]\nntfy_topic: a-secret-topic-of-mine");
    launch(&project, "code-review", &["--model", "one"]).ok();
    launch(&project, "code-review", &[]).ok();

    let second = |args: &[&str]| project.json(&[&["--home", ".shogun-code-review"], args].concat());
    assert_eq!(
        (
            second(&["config", "get", "checks"]),
            second(&["config", "get", "ntfy_topic"])
        ),
        (json!(["make test"]), Value::Null)
    );
    assert_eq!(
        column(&second(&["status"])["agents"], "model"),
        json!(["one", "one", "one", "one"])
    );
    assert_eq!(project.json(&["orders"]), json!([]));

    let teams = || column(&project.json(&["teams"]), "open_orders");
    assert_eq!(teams(), json!([0, 1, 1]));
    std::fs::remove_dir_all(project.path().join(".shogun-code-review-2")).unwrap();
    assert_eq!(teams(), json!([0, 1]));
}

#[test]
fn a_template_that_cannot_work_is_refused_and_leaves_nothing() {
    let project = Project::empty();
    for (from, to, cause) in [
        ("name = \"cook\"", "name = cook", "bad.toml:23: "),
        ("name = \"cook\"", "name = \"scout\"", "defined twice"),
        (
            "owner = \"scout\"",
            "owner = \"scuot\"",
            "did you mean `scout`?",
        ),
        (
            "bloked_by = [\"cook\"]",
            "blocked_by = [\"Survey\"]",
            "Survey",
        ),
        ("\"cheap\"", "\"chaep\"", "did you mean `cheap`?"),
    ] {
        project.write("bad.toml", CLAWTEAM.replace(from, to));
        let error = launch(&project, "bad.toml", &[]).refused();
        assert!(error.contains(cause), "{error}");
        assert_eq!(std::fs::read_dir(project.path()).unwrap().count(), 1);
    }
    assert!(
        launch(&project, "code-reveiw", &[])
            .refused()
            .contains("did you mean `code-review`?")
    );
}

#[test]
fn the_built_in_templates_use_no_key_in_vain_and_make_valid_homes() {
    for name in shogun_team::Template::names(&[]) {
        let project = Project::empty();
        assert_eq!(launch(&project, &name, &[]).stderr, "", "{name}");
        assert_eq!(project.json(&["validate"])["problems"], json!([]), "{name}");
    }
}
