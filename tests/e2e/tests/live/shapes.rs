//! Teams of other shapes and languages finish an order in tmux.

use serde_json::Value;
use shogun_demo::StandIn;
use shogun_harness::Sandbox;

use crate::support::*;

const OBSERVATORY: &str = include_str!("../../../../examples/themes/observatory.yaml");
const PLAN: &str = "tasks: [{name: a, description: First}, {name: b, description: Second}, {name: c, description: Both, bloom: 5, blocked_by: [a, b]}]";

/// Makes a home with these arguments to `init`, whose agents are stand-ins.
fn init<'a>(sandbox: &'a Sandbox, arguments: &[&str]) -> Team<'a> {
    let team = Team::of(sandbox);
    team.run(&[&["init"], arguments].concat());
    let settings = team.home().join("config/settings.yaml");
    sandbox.write(team.stage().join("made"), "");
    sandbox.write(
        &settings,
        sandbox.read(&settings) + &StandIn::settings(&sandbox.bin().join("shogun"), &team.stage()),
    );
    team.run(&["config", "set", "cli", "stand-in"]);
    team
}

fn finish_an_order(team: &Team<'_>) -> Vec<Value> {
    team.run(&["up"]);
    team.wait_for_status(&team.order(PLAN), "done");
    let tasks = team.tasks();
    assert_eq!(tasks.len(), 3);
    assert!(
        tasks.iter().all(|task| task["status"] == "done"),
        "{tasks:#?}"
    );
    tasks
}

fn sessions(sandbox: &Sandbox) -> String {
    sandbox
        .tmux(&["list-sessions", "-F", "#S"])
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_thai_team_finishes_an_order_in_thai() {
    live(&[], |sandbox| {
        let team = init(sandbox, &["--theme", "thai", "--locale", "th"]);
        assert_eq!(finish_an_order(&team)[0]["reviews"][0]["by"], "advisor");
        assert_eq!(sessions(sandbox), "ceo office");
        let dashboard = team.run(&["dashboard"]);
        assert!(
            dashboard.contains("รายงานบริษัท") && dashboard.contains("เสร็จแล้ว"),
            "{dashboard}"
        );
    });
}

#[test]
fn a_three_level_team_known_only_from_its_yaml_finishes_an_order() {
    live(&[], |sandbox| {
        sandbox.write("theme.yaml", OBSERVATORY);
        let team = init(sandbox, &["--theme", "theme.yaml"]);
        for task in finish_an_order(&team) {
            assert!(
                task["assignee"].as_str().unwrap().starts_with("stargazer"),
                "{task}"
            );
            assert!(
                task["reviews"][0]["by"]
                    .as_str()
                    .unwrap()
                    .starts_with("warden"),
                "{task}"
            );
        }
        assert_eq!(sessions(sandbox), "dome station");
    });
}

#[test]
fn every_built_in_template_is_launched_and_finishes_its_order() {
    live(&[], |sandbox| {
        let team = init(sandbox, &[]);
        for template in team.json(&["templates"]).as_array().unwrap() {
            let name = template["name"].as_str().unwrap();
            let launched = team.json(&["launch", name, "--goal", "A tea shop"]);
            let launched = |arguments: &[&str]| {
                team.json(&[&["--home", launched["home"].as_str().unwrap()], arguments].concat())
            };
            assert_eq!(
                launched(&["wait", "o1", "--timeout", "120"])["status"],
                "done",
                "{name}"
            );
            let tasks = launched(&["tasks", "--all"]);
            let tasks = tasks.as_array().unwrap();
            assert!(
                tasks.len() >= 3 && tasks.iter().all(|task| task["status"] == "done"),
                "{tasks:#?}"
            );
            assert_eq!(
                team.json(&["teams"])
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|row| row["running"] == true)
                    .count(),
                1
            );
            launched(&["down", "--now"]);
        }
    });
}
