//! Tokens and budgets, on real CLIs.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

const CLIS: [(&str, Tool); 4] = [
    ("ashigaru1", Tool::Claude),
    ("ashigaru2", Tool::Codex),
    ("ashigaru3", Tool::Copilot),
    ("ashigaru4", Tool::Kimi),
];

/// A different amount for each worker, so that tokens counted under the wrong one show.
fn usage_of(worker: usize) -> Usage {
    let scale = worker as u64 + 1;
    Usage {
        input: 1001 * scale,
        cached: 303 * scale,
        output: 17 * scale,
    }
}

/// Goes by the brief's heading, since some CLIs also list the files that the others wrote.
fn is_from(request: &Request, worker: usize) -> bool {
    request.contains(&format!(": job-of-{worker}"))
}

fn open_stop(team: &Team<'_>) -> Option<Value> {
    let decisions = team.json(&["decisions"]);
    decisions
        .as_array()?
        .iter()
        .find(|decision| decision["kind"] == "budget")
        .cloned()
}

#[test]
fn cost_is_what_the_model_served_to_four_clis_across_resets_and_a_restart() {
    live(&CLIS.map(|(_, tool)| tool), |sandbox| {
        let playbook = Playbook::new("{}");
        let project = sandbox.project();
        sandbox.model().script(move |request| {
            let worker = (0..4)
                .find(|&worker| is_from(request, worker))
                .expect("a task was given");
            playbook
                .reply(request, &project)
                .usage(usage_of(worker))
                .quota(42, Duration::from_secs(3600))
        });
        let setup = CLIS
            .iter()
            .fold(Setup::stand_ins().workers(4), |setup, (agent, tool)| {
                setup.cli(agent, tool.command())
            });
        let team = setup.settings("review: none").up(sandbox);
        for round in 0..3 {
            if round == 2 {
                team.run(&["down"]);
                team.run(&["up"]);
            }
            let give = |worker: usize| {
                team.json(&["task", &format!("job-of-{worker}"), "--to", CLIS[worker].0])
            };
            for task in [0, 1, 2, 3].map(give) {
                team.wait_for_status(task["id"].as_str().unwrap(), "done");
            }
            wait_until("each worker's last words", || {
                sandbox.model().turns().len() >= (round + 1) * 12
            });
            team.wait_until_idle();
        }

        let all = sandbox.model().served(|_| true);
        let costs = wait_for("the last calls to be recorded", || {
            Some(team.json(&["cost"]))
                .filter(|costs| costs["total"]["output"].as_u64() >= Some(all.output))
        });
        for (worker, (agent, _)) in CLIS.iter().enumerate() {
            let served = sandbox.model().served(|request| is_from(request, worker));
            let row = &costs["by_agent"][worker];
            assert_eq!(
                json!([row["name"], row["input"], row["cache_read"], row["output"]]),
                json!([agent, served.input, served.cached, served.output])
            );
        }
        let tasks: Vec<_> = costs["by_task"]
            .as_array()
            .unwrap()
            .iter()
            .map(|task| &task["name"])
            .collect();
        assert!(
            tasks.len() == 12 && !tasks.contains(&&Value::Null),
            "{tasks:?}"
        );
        assert_eq!(costs["api_equivalent"], true);
        for cli in ["claude", "codex"] {
            let is_shown = |limit: &Value| {
                limit["cli"] == cli && limit["minutes"] == 300 && limit["used_percent"] == 42.0
            };
            assert!(
                costs["limits"].as_array().unwrap().iter().any(is_shown),
                "{cli}: {}",
                costs["limits"]
            );
        }
    });
}

fn a_budget_stops_a_loop(tool: Tool) {
    live(&[tool], |sandbox| {
        // Each call differs, since some CLIs break off a loop of equal ones by themselves.
        let mut calls = 0;
        sandbox.model().script(move |_| {
            calls += 1;
            Reply::shell(format!("shogun route --bloom 1 --key {calls}"))
        });
        let team = Setup::stand_ins()
            .cli("ashigaru1", tool.command())
            .settings("review: none\nbudget: {day: {tokens: 10000}}")
            .up(sandbox);
        team.run(&["task", "loop", "--to", "ashigaru1"]);
        let stop = wait_for("the question to the person", || open_stop(&team));

        team.run(&["send", "ashigaru2", "Are you there?"]);
        wait_until("mail to be held", || {
            team.agent("ashigaru2")["held"].is_string()
        });
        // Stopped means that nothing happens, which takes some time to see.
        let calls = || sandbox.model().turns().len();
        let stopped_at = wait_for("the calls to stop", || {
            let before = calls();
            std::thread::sleep(Duration::from_secs(5));
            (calls() == before).then_some(before)
        });
        assert_eq!(team.agent("ashigaru2")["unread"], 1);

        let mut report = Some(shogun_call(&["done", "t1", "Out of the loop"]));
        sandbox
            .model()
            .script(move |_| report.take().unwrap_or_else(|| Reply::say("Done.")));
        team.run(&["answer", stop["id"].as_str().unwrap(), "yes"]);
        team.wait_for_status("t1", "done");
        assert!(calls() > stopped_at);
        wait_until("the held mail to arrive", || {
            team.agent("ashigaru2")["unread"] == 0
        });
    });
}

#[test]
fn a_budget_ends_the_turn_of_a_looping_claude() {
    a_budget_stops_a_loop(Tool::Claude);
}

#[test]
fn a_budget_parks_a_looping_codex() {
    a_budget_stops_a_loop(Tool::Codex);
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn a_budget_parks_a_looping_copilot_and_kimi() {
    a_budget_stops_a_loop(Tool::Copilot);
    a_budget_stops_a_loop(Tool::Kimi);
}
