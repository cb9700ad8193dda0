//! `cost` and `usage`.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::Project;

fn report(project: &Project, agent: &str, line: &str) -> crate::support::Outcome {
    project.run_as(agent, &line.split(' ').collect::<Vec<_>>())
}

#[test]
fn reports_add_up_under_their_task_and_an_unknown_price_shows_as_unknown() {
    let project = Project::with("budget: {order: {tokens: 4000000}}");
    assert_eq!(
        project.run(&["cost"]).ok(),
        "No tokens have been counted.\n"
    );
    project.plan("tasks: [{name: cart, description: Add a cart}]");
    project.mail("ashigaru1");
    for _ in 0..2 {
        report(
            &project,
            "ashigaru1",
            "--key turn-1 usage --model claude-haiku-4-5 --input 1000000 --output 2000",
        )
        .ok();
    }
    report(
        &project,
        "ashigaru1",
        "usage --model local --cache-read 500",
    )
    .ok();
    report(&project, "karo", "usage --model big --input 7 --usd 0.25").ok();

    assert_snapshot!(project.run(&["cost"]), @r"
    exit: 0
    AGENT      INPUT      CACHE READ  CACHE WRITE  OUTPUT  COST
    ashigaru1  1,000,000  500         0            2,000   $1.01 + unknown
    karo       7          0           0            0       $0.25
    total      1,000,007  500         0            2,000   $1.26 + unknown

    Costs are at list prices of 2027-01-02.
    No price is known for local; add one under `prices` in the settings.

    LIMIT      USED
    budget o1  █████░░░░░░░░░░░░░░░ 25%  1,002,507 of 4,000,000 tokens
    ");
    let costs = project.json(&["cost", "--order", "o1"]);
    let task = &costs["by_task"][1];
    assert_eq!(
        [&task["name"], &task["tokens"], &task["usd"]],
        [&json!("t1"), &json!(1_002_500), &json!(null)]
    );
    assert_eq!(
        project.json(&["cost", "--since", "2999-01-01"])["total"]["tokens"],
        0
    );
}

#[test]
fn a_wrong_report_or_budget_is_refused() {
    let project = Project::with("");
    assert!(
        project
            .run(&["usage", "--input", "5"])
            .refused()
            .contains("--as AGENT")
    );
    assert!(
        report(&project, "karo", "usage")
            .refused()
            .contains("--input")
    );
    assert!(
        report(&project, "karo", "usage --usd=-3")
            .refused()
            .contains("no amount of dollars")
    );
    assert!(
        report(&project, "karo", "usage --input 5 --task t9")
            .refused()
            .contains("t9")
    );
    assert_eq!(project.json(&["cost"])["total"]["tokens"], 0);

    project.add_settings("budget: {day: 20}");
    assert!(
        project
            .run(&["cost"])
            .refused()
            .contains("a limit such as `{usd: 20}`")
    );
}
