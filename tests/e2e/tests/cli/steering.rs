//! Changes of mind.

use crate::support::Project;

#[test]
fn an_amendment_reaches_the_agents_at_work_and_later_briefs() {
    let project = Project::with("");
    project
        .plan("[{name: a, description: A}, {description: B, blocked_by: a, assignee: ashigaru4}]");
    project.mail("ashigaru1");
    project
        .run_as("shogun", &["amend", "o1", "Make it blue"])
        .ok();
    for agent in ["ashigaru1", "karo"] {
        assert!(project.letter(agent, "amendment").contains("Make it blue"));
    }
    project.complete("t1", "Did A");
    assert!(
        project
            .letter("ashigaru4", "task_assigned")
            .contains("Make it blue")
    );
}

#[test]
fn a_paused_order_stops_its_agents_and_goes_on_where_it_was() {
    let project = Project::with("");
    project.plan("[{description: A}, {description: B}]");
    project.mail("ashigaru1");
    project.run_as("ashigaru2", &["done", "t2", "Did B"]).ok();
    project.run(&["pause", "o1"]).ok();
    project.letter("ashigaru1", "stop");
    assert_eq!(
        project.json(&["task", "C", "--order", "o1"])["status"],
        "paused"
    );

    project.run(&["resume", "o1"]).ok();
    assert_eq!(
        ["t1", "t2", "t3"].map(|id| project.status(id)),
        ["assigned", "review", "assigned"]
    );
    project.letter("ashigaru1", "task_rework");
}

#[test]
fn a_late_report_is_refused_and_kept() {
    let project = Project::with("");
    project.plan("[{description: A}]");
    project.run(&["cancel", "o1"]).ok();
    assert!(
        project
            .run_as("ashigaru1", &["done", "t1", "Half of A"])
            .refused()
            .contains("cancelled")
    );
    assert_eq!(project.status("t1"), "cancelled");
    assert!(project.run(&["show", "t1"]).ok().contains("Half of A"));
    assert_eq!(project.run(&["wait", "o1"]).status, 1);

    project.run(&["retry", "o1"]).ok();
    assert_eq!(project.status("t1"), "assigned");
    assert_eq!(project.run(&["wait", "o1", "--timeout", "0"]).status, 124);
}

#[test]
fn what_waits_for_a_cancelled_task_is_reported_and_can_go_on_without_it() {
    let project = Project::with("");
    project.plan("[{name: a, description: A}, {name: b, description: B, blocked_by: a}]");
    project.run(&["resume", "t2"]).refused();
    project.run(&["cancel", "t1"]).ok();
    assert!(project.letter("karo", "task_failed").contains("- t2 b"));
    assert!(
        project
            .run(&["task", "C", "--after", "t1"])
            .refused()
            .contains("would wait for ever")
    );
    assert_eq!(project.json(&["resume", "t2"])["status"], "assigned");
}

#[test]
fn the_task_of_an_agent_that_left_the_team_moves() {
    let project = Project::with("");
    project.run(&["task", "A", "--to", "ashigaru7"]).ok();
    let file = ".shogun/config/settings.yaml";
    project.write(file, project.read(file).replace("ashigaru7", "ashigaru8"));
    project.run(&["order", "Any verb notices"]).ok();
    assert_eq!(project.json(&["show", "t1"])["assignee"], "ashigaru1");
}
