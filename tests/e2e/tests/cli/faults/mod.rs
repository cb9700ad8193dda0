//! What a team knows survives crashes, bad disks, lost caches, a wrong clock and huge input.

#![cfg(target_os = "linux")]

mod disks;
mod writes;

use std::fs;
use std::process::Command;

use shogun_team::cost::CostArgs;
use shogun_team::ledger::Records;
use shogun_team::{Caller, Home, Team};

use crate::support::Project;

/// Every verb that writes, in an order that takes an order from start to end.
#[rustfmt::skip]
const LIFE: &[&[&str]] = &[
    &["order", "Build the shop"],
    &["--as", "karo", "plan", "o1", "[{name: a, description: A}, {description: B, blocked_by: a}]"],
    &["--as", "karo", "send", "ashigaru1", "Mind the step"],
    &["--as", "ashigaru1", "ask", "Which colour?"],
    &["--as", "karo", "pass", "d1"],
    &["answer", "d1", "Blue"],
    &["--as", "ashigaru1", "propose", "Paint it"],
    &["--as", "karo", "answer", "d2", "yes"],
    &["--as", "ashigaru1", "usage", "--input", "1000", "--output", "100"],
    &["amend", "o1", "And quickly"],
    &["--as", "ashigaru1", "done", "t1", "Did A", "--attach", "notes.md"],
    &["--as", "gunshi", "review", "t1", "pass"],
    &["pause", "t2"],
    &["resume", "t2"],
    &["--as", "ashigaru1", "fail", "t2", "No way"],
    &["retry", "t2"],
    &["spawn", "ashigaru2"],
    &["switch", "ashigaru2", "--model", "opus"],
    &["reassign", "t2", "ashigaru2"],
    &["cancel", "t2"],
    &["retire", "ashigaru2"],
    &["--as", "karo", "done", "o1", "Built"],
    &["--as", "karo", "task", "Sweep up"],
    &["todo", "add", "Buy rice"],
    &["todo", "batch", "[{title: Buy tea}, {title: Buy salt}]"],
    &["remember", "Tabs, not spaces"],
];

fn project() -> Project {
    let project = Project::empty();
    project.run(&["init", "--workers", "1"]).ok();
    project.write("notes.md", "Notes");
    project
}

fn shell(project: &Project, script: &str) {
    let status = Command::new("sh")
        .args(["-ec", script])
        .current_dir(project.path())
        .status()
        .unwrap();
    assert!(status.success(), "{script}");
}

/// All that the team knows, without times and random ids.
fn knowledge(project: &Project) -> String {
    // What the supervisor does after a crash.
    let team = Team::open(Home::within(project.path())).unwrap();
    team.save_staffing().unwrap();
    let team = team.reopen().unwrap();
    team.settle().unwrap();
    let ledger = team.snapshot().unwrap();
    let mut lines: Vec<_> = ledger
        .all_orders()
        .unwrap()
        .iter()
        .map(|order| format!("{:?}", (order.status, &order.amendments)))
        .collect();
    lines.extend(ledger.all_tasks().unwrap().iter().map(|task| {
        format!(
            "{:?}",
            (
                task.status,
                task.attempt,
                &task.assignee,
                task.reviews.len()
            )
        )
    }));
    lines.extend(
        ledger
            .open_decisions()
            .map(|decision| format!("{} {:?}", decision.asked.text, decision.asked.to)),
    );
    for agent in team.roster().agents() {
        let mail = team.mailbox(agent.id.as_str()).unwrap().peek().unwrap();
        lines.extend(mail.iter().map(|message| {
            format!(
                "{} {} {}",
                agent.id,
                message.kind,
                message.content.lines().next().unwrap()
            )
        }));
    }
    let now = team.local_time().unwrap();
    let todos = team.todos();
    let frog = todos.today(&now).unwrap().frog.map(|frog| frog.id);
    lines.extend(todos.all().unwrap().iter().map(|todo| {
        format!(
            "{:?}",
            (
                &todo.title,
                todo.status,
                todo.priority,
                Some(todo.id) == frog
            )
        )
    }));
    let cost = team.call(&Caller::Person, CostArgs::default()).unwrap();
    lines.push(serde_json::to_string(&cost.total).unwrap());
    for file in ["memory/MEMORY.md", "config/settings.yaml"] {
        lines.push(fs::read_to_string(team.home().join(file)).unwrap_or_default());
    }
    lines.join("\n")
}

#[test]
fn deleting_every_cache_between_any_two_verbs_changes_nothing() {
    let (kept, wiped) = (project(), project());
    for (step, verb) in LIFE.iter().enumerate() {
        let key = step.to_string();
        let args = [&["--key", &key], *verb].concat();
        kept.run(&args).ok();
        for _ in 0..2 {
            shell(&wiped, "rm -rf .shogun/run");
            wiped.run(&args).ok();
        }
        assert_eq!(knowledge(&wiped), knowledge(&kept), "{verb:?}");
    }
}

#[test]
fn a_clock_that_goes_back_changes_nothing() {
    let (steady, behind) = (project(), project());
    for verb in LIFE {
        // Moving all that is stored a year on is, to the next verb, the clock going back a year.
        shell(
            &behind,
            r"find .shogun/queue -name '*.yaml' -exec perl -pi -e 's/\b(2\d{3})(?=-\d\d-\d\dT)/$1 + 1/ge' {} +",
        );
        steady.run(verb).ok();
        behind.run(verb).ok();
        assert_eq!(knowledge(&behind), knowledge(&steady), "{verb:?}");
    }
}

#[test]
fn input_past_a_limit_is_refused_within_a_cap_on_memory_and_time() {
    let project = project();
    project.run(&["order", "Build it"]).ok();
    let aliases: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
        .collect();
    let inputs = [
        ("plan o1", "[".repeat(1_000_000)),
        ("plan o1", format!("a0: &a0 [x]\n{aliases}")),
        ("plan o1", "- description: x\n".repeat(5_001)),
        ("order -", "x".repeat((1 << 20) + 1)),
        ("send karo -", "x".repeat(40 << 20)),
    ];
    for (words, input) in inputs {
        let mut capped = Command::new("sh");
        capped.args([
            "-c",
            &format!("ulimit -v 1000000; ulimit -t 20; exec \"$0\" {words}"),
            env!("CARGO_BIN_EXE_shogun-e2e"),
        ]);
        assert!(
            project
                .finish(capped.current_dir(project.path()).env_clear(), input)
                .refused()
                .contains("hint:"),
            "{words}"
        );
    }
}
