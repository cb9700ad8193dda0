//! Which agent and model a task gets.

use serde_json::json;

use crate::support::Project;

const TIERS: &str =
    "capability_tiers: {haiku: {max_bloom: 2}, sonnet: {max_bloom: 4}, opus: {max_bloom: 6}}";

fn route(project: &Project, args: &[&str]) -> String {
    let route = project.json(&[&["route", "--bloom"], args].concat());
    format!(
        "{} {}",
        route["role"].as_str().unwrap(),
        route["model"].as_str().unwrap()
    )
}

#[test]
fn route_names_the_role_and_the_cheapest_model_that_suffices() {
    let plain = Project::with("");
    assert_eq!(
        [route(&plain, &["1"]), route(&plain, &["L4"])],
        ["ashigaru sonnet", "gunshi opus"]
    );

    let routed = Project::with(TIERS);
    let routes =
        [&["2"][..], &["4"], &["5"], &["2", "--rejections", "2"]].map(|args| route(&routed, args));
    assert_eq!(
        routes,
        [
            "ashigaru haiku",
            "gunshi sonnet",
            "gunshi opus",
            "ashigaru sonnet"
        ]
    );
    assert_eq!(routed.run(&["route", "--bloom", "7"]).status, 2);
    insta::assert_snapshot!(routed.run(&["route", "--bloom", "1"]), @r"
    exit: 0
    ashigaru on haiku
    L1 is routine work, and ashigaru1 is a free worker; it switches to haiku (up to L2); haiku is the best fit among the paid tiers.
    ");
}

#[test]
fn setup_asks_for_the_plans_and_writes_their_tiers() {
    let project = Project::with(
        "catalogue:\n  plans: {zz_home: {title: My GPU, cli: claude}}\n  models: [{model: local, cli: claude, max_bloom: 3, plans: [zz_home]}]",
    );
    assert!(project.run(&["models"]).ok().contains("local"));
    project
        .finish(&mut project.command(&["models", "setup"]), "")
        .refused();
    assert!(
        project
            .run(&["models", "setup", "--plans", "claude_maxx"])
            .refused()
            .contains("claude_max,")
    );

    let asked = project.finish(
        &mut project.command(&["models", "setup"]),
        "claude_max, 7\n",
    );
    assert!(asked.stderr.contains("7  My GPU"), "{asked}");
    assert_eq!(
        [route(&project, &["3"]), route(&project, &["6"])],
        ["ashigaru local", "gunshi opus"]
    );
}

#[test]
fn an_agents_own_model_and_tier_come_before_the_default_and_its_roles_tier() {
    let project = Project::with("default_model: usual\nmodel_tiers: {cheap: tiny}");
    for (key, value) in [
        ("karo.model", "mine"),
        ("gunshi.model_tier", "cheap"),
        ("ashigaru1.cli", "codex"),
    ] {
        project
            .run(&["config", "set", &format!("agents.{key}"), value])
            .ok();
    }
    let status = project.json(&["status"]);
    let models: Vec<_> = (0..4)
        .map(|place| status["agents"][place]["model"].as_str().unwrap())
        .collect();
    assert_eq!(models, ["usual", "mine", "tiny", "gpt-6.2-sol"]);
}

#[test]
fn stats_credit_each_verdict_to_the_model_that_earned_it() {
    let project = Project::with(TIERS);
    project.plan("tasks: [{description: Look it up, bloom: 1}]");
    for _ in 0..2 {
        project.run_as("ashigaru1", &["done", "t1", "Found"]).ok();
        project
            .run_as("gunshi", &["review", "t1", "reject", "Wrong"])
            .ok();
    }
    project.complete("t1", "Found at last");
    project
        .run(&["task", "Impossible", "--bloom", "3", "--to", "ashigaru2"])
        .ok();
    project.run_as("ashigaru2", &["fail", "t2", "No"]).ok();
    assert_eq!(
        project.json(&["models", "stats"]),
        json!([
            {"model": "haiku", "bloom": 1, "passed": 0, "rejected": 2, "failed": 0, "pass_rate": 0.0},
            {"model": "sonnet", "bloom": 1, "passed": 1, "rejected": 0, "failed": 0, "pass_rate": 1.0},
            {"model": "sonnet", "bloom": 3, "passed": 0, "rejected": 0, "failed": 1, "pass_rate": 0.0},
        ])
    );
}
