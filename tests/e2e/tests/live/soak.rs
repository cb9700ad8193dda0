//! A night in a few minutes: many tasks, while everything that can die does.

use std::time::Duration;

use serde_json::json;

use crate::support::*;

const TASKS: usize = 200;

#[test]
#[ignore = "long: run by .ci/slow"]
fn two_hundred_tasks_survive_the_deaths_of_agents_the_supervisor_and_tmux() {
    live(&[], |sandbox| {
        sandbox.allow(Duration::from_secs(3600));
        let setup = Setup::stand_ins()
            .workers(5)
            .cli("ashigaru5", "stand-in-without-hooks");
        let team = setup.in_git().up(sandbox);
        let tasks = (0..TASKS).map(|n| {
            let after = if n % 5 == 4 { vec![format!("job{}", n - 1)] } else { Vec::new() };
            json!({"name": format!("job{n}"), "description": format!("/pause 400\n/write job{n}.txt {n}"), "blocked_by": after})
        });
        let plan = json!(tasks.collect::<Vec<_>>());
        let order = team.order(&format!("tasks: {plan}"));

        let mut random = fastrand::Rng::with_seed(1);
        let mut deaths = [0; 3];
        let mut strike_at = 0;
        wait_within(Duration::from_secs(3000), "the order to end", || {
            // Deaths are paced by progress, so that a slow machine sees as many as a fast one.
            let done = team
                .tasks()
                .iter()
                .filter(|task| task["status"] == "done")
                .count();
            if done >= strike_at && done < TASKS {
                strike_at = done + random.usize(1..5);
                let victim = [0, 0, 0, 1, 0, 1, 2][random.usize(..7)];
                deaths[victim] += 1;
                match victim {
                    0 => {
                        let agents = team.agents();
                        let pane = agents[random.usize(..agents.len())]["pane"]
                            .as_str()
                            .map(Pane::new);
                        if let Some(pane) = pane.filter(|pane| pane.format("#{pane_dead}") == "0") {
                            sandbox.sh(&format!("kill -9 {} || true", pane.format("#{pane_pid}")));
                        }
                    }
                    1 => team.kill_supervisor(),
                    _ => {
                        sandbox.tmux(&["kill-server"]);
                        wait_until("the supervisor to go with it", || {
                            team.json(&["status"])["supervisor"].is_null()
                        });
                        team.run(&["up"]);
                    }
                }
            }
            (team.json(&["show", &order])["status"] != "in_progress" && done > 0).then_some(())
        });

        team.wait_for_status(&order, "done");
        assert!(deaths.iter().all(|count| *count >= 2), "{deaths:?}");
        let tasks = team.tasks();
        assert_eq!(tasks.len(), TASKS);
        for task in tasks {
            let accepted = task["history"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|step| step["status"] == "done");
            assert_eq!(
                (accepted.count(), task["reviews"].as_array().unwrap().len()),
                (1, 1),
                "{task:#}"
            );
        }
        team.run(&["accept", &order]);
        for n in 0..TASKS {
            let file = sandbox.project().join(format!("job{n}.txt"));
            wait_until("the merged work", || {
                std::fs::read_to_string(&file).is_ok_and(|text| text == format!("{n}\n"))
            });
        }
        println!("deaths of agents, the supervisor and tmux: {deaths:?}");
    });
}
