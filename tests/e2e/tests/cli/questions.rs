//! Questions, approvals and their answers.

use serde_json::json;

use crate::support::Project;

#[test]
fn a_question_goes_up_the_chain_and_the_answer_comes_straight_back() {
    let project = Project::with("");
    project.plan("[{description: A}]");
    project.mail("ashigaru1");
    project
        .run_as("ashigaru1", &["ask", "Tabs or spaces?"])
        .ok();
    assert!(
        project
            .letter("karo", "question")
            .contains("Tabs or spaces?")
    );
    assert_eq!(project.json(&["decisions"]), json!([]));

    project.run_as("karo", &["pass", "d1"]).ok();
    assert_eq!(project.json(&["decisions"])[0]["text"], "Tabs or spaces?");
    project.letter("shogun", "question");
    project
        .run_as("karo", &["answer", "d1", "I decide"])
        .refused();
    project.run_as("shogun", &["answer", "d1", "Tabs"]).ok();
    assert!(project.letter("ashigaru1", "answer").ends_with("Tabs"));
    assert!(
        project
            .run_as("ashigaru1", &["brief"])
            .ok()
            .contains("Answered: Tabs")
    );
    project.run(&["answer", "d1", "Spaces"]).refused();
}

#[test]
fn a_plan_waits_for_the_persons_yes() {
    let project = Project::with("plan_approval: yes");
    project.plan("[{description: A}]");
    assert_eq!(project.status("t1"), "paused");
    project.run_as("karo", &["resume", "t1"]).refused();
    project.run_as("shogun", &["answer", "d1", "yes"]).refused();
    project.run(&["answer", "d1", "Too large"]).ok();
    assert_eq!(project.status("t1"), "cancelled");
    assert!(
        project
            .letter("karo", "answer")
            .contains("Not approved: Too large")
    );

    project
        .run_as("karo", &["plan", "o1", "[{description: Less}]"])
        .ok();
    project.run(&["answer", "d2", "Yes"]).ok();
    assert_eq!(project.status("t2"), "assigned");
}

#[test]
fn a_worker_whose_plan_waits_cannot_report() {
    let project = Project::with("");
    project.plan("[{description: A}]");
    project
        .run_as("ashigaru1", &["propose", "Rewrite it all"])
        .ok();
    project
        .run_as("ashigaru1", &["done", "t1", "Rewrote it"])
        .refused();
    project.run_as("karo", &["answer", "d1", "yes"]).ok();
    project
        .run_as("ashigaru1", &["done", "t1", "Rewrote it"])
        .ok();
}

#[test]
fn the_person_can_retry_a_failed_task_from_the_decisions() {
    let project = Project::with("");
    project.plan("[{description: A}]");
    project.run_as("ashigaru1", &["fail", "t1", "No key"]).ok();
    assert_eq!(
        project.json(&["decisions"])[0]["options"],
        json!(["retry", "cancel"])
    );
    project.mail("ashigaru1");
    project.run(&["answer", "d1", "no, drop it"]).refused();
    project
        .run(&["answer", "d1", "Retry: The key is in .env"])
        .ok();
    assert!(
        project
            .letter("ashigaru1", "task_assigned")
            .contains("The key is in .env")
    );
}
