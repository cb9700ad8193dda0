//! Runs a three-level team through the team crate, with a CLI of its own and no tmux.
//!
//! `cargo run -p shogun-examples --example custom_team`
//!
//! The CLI is a line of shell that shouts its prompt back. This program stands in for the
//! supervisor and for the managers' judgement; the team crate routes, unblocks and mails.

use std::error::Error;
use std::process::Command;

use serde_json::{Value, json};
use shogun_cli_adapters::LaunchRequest;
use shogun_team::ledger::{Records, Task, TaskStatus};
use shogun_team::{Caller, Home, Init, Request, Team, Verb};

const THEME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/themes/observatory.yaml");
const PLAN: &str = "
tasks:
  - {name: north, description: Chart the northern sky}
  - {name: south, description: Chart the southern sky}
  - {name: atlas, description: Bind both charts, blocked_by: [north, south]}
";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let project = tempfile::tempdir()?;
    let init = Init {
        theme: Some(THEME.into()),
        ..Init::default()
    };
    let team = Team::init(Home::within(project.path()), &init)?;
    let team = team.home().edit_settings(|settings| {
        let script = "printf '%s' \"$0\" | tail -n 1 | tr a-z A-Z";
        let shout =
            json!({ "command": "sh", "launch": { "headless": ["-c", script, "{{ prompt }}"] } });
        settings.set(&["clis", "shout"], shout)?;
        settings.set(&["cli"], "shout")
    })?;

    act(
        &team,
        "provost",
        json!({ "order": { "text": "Make a star atlas" } }),
    )?;
    act(
        &team,
        "astronomer",
        json!({ "plan": { "order": "o1", "text": PLAN } }),
    )?;
    let is_due = |task: &Task| matches!(task.status, TaskStatus::Assigned | TaskStatus::Review);
    while let Some(task) = team.snapshot()?.open_tasks().find(|task| is_due(task)) {
        match (&task.reviewer, &task.assignee) {
            (Some(reviewer), _) => act(
                &team,
                reviewer,
                json!({ "review": { "id": task.id, "verdict": "pass" } }),
            )?,
            (None, Some(worker)) => act(
                &team,
                worker,
                json!({ "done": { "id": task.id, "text": work(&team, worker, task)? } }),
            )?,
            (None, None) => unreachable!("a task that is due has an assignee"),
        }
    }
    act(
        &team,
        "astronomer",
        json!({ "done": { "id": "o1", "text": "The atlas is bound" } }),
    )?;
    println!(
        "\nThe provost reads:\n{}",
        team.mailbox("provost")?.read()?[0].content
    );
    Ok(())
}

/// Submits a verb in the JSON form that the web app and MCP use too.
fn act(team: &Team, agent: &str, verb: Value) -> Result<()> {
    println!("{agent:>10}  {verb}");
    let verb: Verb = serde_json::from_value(verb)?;
    team.submit(Request::new(Caller::Agent(agent.into()), verb))?;
    Ok(())
}

/// Runs one turn of an agent's CLI, and returns what it printed.
fn work(team: &Team, name: &str, task: &Task) -> Result<String> {
    let agent = team.roster().get(name)?;
    let cli = team.cli_of(agent);
    let plan = team.settings().clis.get(cli)?.plan(&LaunchRequest {
        instructions: team.instructions(agent, cli)?,
        prompt: Some(task.description.clone()),
        headless: true,
        ..LaunchRequest::new(name, team.project(), team.home().run().join(name))
    })?;
    plan.write()?;
    let output = Command::new(&plan.argv[0])
        .args(&plan.argv[1..])
        .envs(&plan.env)
        .output()?;
    Ok(String::from_utf8(output.stdout)?)
}
