//! Preferences, skills, MCP tools and projects, as real CLIs meet them.

use serde_json::json;

use crate::support::*;

const PREFERENCE: &str = "Sign every report with a heron";

/// A team in which one worker runs `cli`.
fn with_worker(cli: &str) -> Setup {
    Setup::stand_ins()
        .workers(1)
        .cli("ashigaru1", cli)
        .settings("review: none")
}

/// Gives the worker a task, and returns the first model request about it.
fn first_request_of_task(sandbox: &Sandbox, team: &Team<'_>, name: &str) -> Request {
    let task = team.json(&["task", "Write it", "--name", name, "--to", "ashigaru1"]);
    let id = task["id"].as_str().unwrap();
    let request = sandbox
        .model()
        .wait_for_input(&format!("# Task {id}: {name}"));
    team.wait_for_status(id, "done");
    team.wait_for_state("ashigaru1", "idle");
    request
}

fn preferences_and_skills_reach(
    sandbox: &Sandbox,
    cli: &str,
    listed_as: &str,
    load: fn() -> Reply,
) {
    Playbook::new("")
        .with(move |duty| match duty {
            Duty::Work { task, name, .. } if name == "third" => {
                Some(vec![load(), shogun_call(&["done", task, "Folded"])])
            }
            Duty::Work { task, name, .. } if name == "first" => Some(vec![shogun_call(&[
                "done",
                task,
                "Did it",
                "--skill",
                "fold-cranes: Fold paper cranes quickly",
            ])]),
            _ => None,
        })
        .play(sandbox);
    let team = with_worker(cli).up(sandbox);
    let first = first_request_of_task(sandbox, &team, "first");
    assert!(!first.contains(PREFERENCE));

    // In the very next request of a context that is already running.
    team.run(&["remember", PREFERENCE]);
    team.pane("ashigaru1").submit("How are you?");
    assert!(
        sandbox
            .model()
            .wait_for_input("How are you?")
            .new_input()
            .contains(PREFERENCE)
    );
    team.wait_for_state("ashigaru1", "idle");

    team.run(&["answer", "d1", "yes"]);
    sandbox
        .model()
        .wait_for_input("Write the team skill `fold-cranes`");
    team.wait_for_state("ashigaru1", "idle");
    team.run(&["done", "t2", "Crease twice, then fold."]);
    wait_until("the skill", || {
        team.home().join("skills/fold-cranes/SKILL.md").exists()
    });

    let after_reset = first_request_of_task(sandbox, &team, "second");
    assert!(!after_reset.contains("How are you?"), "the context is new");
    assert_eq!(after_reset.all_input().matches(PREFERENCE).count(), 1);
    assert!(after_reset.contains("- fold-cranes: Fold paper cranes quickly"));

    // At its next start the CLI lists the skill itself, beside Shogun's own mention.
    team.run(&["down", "--now"]);
    team.run(&["up"]);
    let after_start = first_request_of_task(sandbox, &team, "third");
    assert!(after_start.contains(PREFERENCE));
    // Claude, when woken through its socket, lists skills only after its first tool call.
    let turns = sandbox.model().turns();
    let last = &turns.last().unwrap().request;
    assert!(last.body.to_string().contains(listed_as) && last.contains("shogun-readme-sync"));
    assert!(last.all_input().contains("Crease twice, then fold."));
}

#[test]
fn claude_learns_preferences_and_skills() {
    live(&[Tool::Claude], |sandbox| {
        preferences_and_skills_reach(sandbox, "claude", "- team:fold-cranes: Fold", || {
            Reply::tool("Skill", json!({"skill": "team:fold-cranes"}))
        })
    });
}

#[test]
fn codex_learns_preferences_and_skills() {
    live(&[Tool::Codex], |sandbox| {
        preferences_and_skills_reach(sandbox, "codex", "shogun-team/fold-cranes/SKILL.md", || {
            Reply::shell("cat .codex/skills/shogun-team/fold-cranes/SKILL.md")
        })
    });
}

fn a_task_is_finished_by_mcp_alone(sandbox: &Sandbox, cli: &str) {
    Playbook::new("")
        .with(|duty| match duty {
            Duty::Work { task, .. } => Some(vec![
                Reply::mcp("shogun", "recall", json!({"query": "counting"})),
                Reply::mcp(
                    "shogun",
                    "done",
                    json!({"id": task, "text": "By tools alone"}),
                ),
            ]),
            _ => None,
        })
        .play(sandbox);
    let team = with_worker(cli)
        .settings("mcp_servers: {shogun: {command: shogun, args: [mcp]}}")
        .up(sandbox);
    let offered = first_request_of_task(sandbox, &team, "count")
        .body
        .to_string();
    assert!(
        !offered.contains("project_add"),
        "a worker is not offered the person's tools"
    );
    let report = &team.json(&["show", "t1"])["report"];
    assert_eq!(
        [&report["by"], &report["text"]],
        ["ashigaru1", "By tools alone"]
    );
}

#[test]
fn claude_finishes_a_task_by_mcp_alone() {
    live(&[Tool::Claude], |sandbox| {
        a_task_is_finished_by_mcp_alone(sandbox, "claude")
    });
}

#[test]
fn codex_finishes_a_task_by_mcp_alone() {
    live(&[Tool::Codex], |sandbox| {
        a_task_is_finished_by_mcp_alone(sandbox, "codex")
    });
}

#[test]
fn two_projects_run_at_once_without_mixing() {
    live(&[Tool::Claude, Tool::Codex], |sandbox| {
        Playbook::new("")
            .with(|duty| match duty {
                Duty::Plan { order } => {
                    let (name, worker) = if order == "o1" { ("shop", 1) } else { ("blog", 2) };
                    let plan = format!("tasks: [{{name: {name}, description: Write it, assignee: ashigaru{worker}}}]");
                    Some(vec![shogun_call(&["plan", order, &plan])])
                }
                _ => None,
            })
            .play(sandbox);
        let setup = Setup::stand_ins()
            .cli("karo", "claude")
            .cli("ashigaru1", "claude")
            .cli("ashigaru2", "codex");
        let team = setup
            .settings("review: none\nchecks: [\"false\"]")
            .init(sandbox);
        for name in ["shop", "blog"] {
            sandbox.sh(&format!(
                "git init -q ~/{name} && git -C ~/{name} commit -q --allow-empty -m Start"
            ));
            team.run(&[
                "project",
                "add",
                name,
                &format!("../{name}"),
                "--check",
                &format!("test -f {name}.txt"),
            ]);
        }
        team.run(&["up"]);
        team.run(&["order", "Build it", "--project", "shop"]);
        team.run(&["order", "Build it", "--project", "blog"]);
        for (order, name) in [("o1", "shop"), ("o2", "blog")] {
            team.wait_for_status(order, "done");
            assert_eq!(
                sandbox.sh(&format!("ls -A ~/{name}")),
                format!(".git\n{name}.txt\n")
            );
        }
        assert!(!sandbox.sh("ls").contains(".txt"));

        team.run(&["project", "add", "late", "."]);
        assert!(
            sandbox
                .sh("shogun order x --project late 2>&1 || true")
                .contains("started before `late` was added")
        );
    });
}

#[test]
fn everyday_agents_find_the_skill_that_drives_a_team() {
    live(
        &[Tool::Claude, Tool::Codex, Tool::OpenClaw, Tool::Hermes],
        |sandbox| {
            sandbox.model().script(|_| Reply::say("Hello."));
            for (cli, script, listed_as) in [
                ("claude", "claude -p hi", "- shogun: Start and drive"),
                (
                    "codex",
                    "codex exec --skip-git-repo-check hi",
                    "shogun/SKILL.md",
                ),
                ("openclaw", "openclaw skills info shogun", "Start and drive"),
                ("hermes", "hermes skills list", "shogun"),
            ] {
                sandbox.run("shogun", &["skill", "install", "--cli", cli]);
                let printed = sandbox.sh(script);
                let asked = sandbox
                    .model()
                    .turns()
                    .pop()
                    .unwrap()
                    .request
                    .body
                    .to_string();
                let seen = if script.contains(" skills ") {
                    printed
                } else {
                    asked
                };
                assert!(seen.contains(listed_as), "{cli}: {seen}");
            }
        },
    );
}
