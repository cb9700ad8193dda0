//! Whole orders on real agent CLIs, with default permissions and nobody at the keyboard.

use std::time::Duration;

use crate::support::*;

/// Passes if every text file holds its own name, and says which it has seen.
const PROJECT_TESTS: &str = r#"for file in *.txt; do
    [ -e "$file" ] || continue
    grep -qx "${file%.txt}" "$file" || exit 1
    echo "tested $file"
done
"#;

const THREE_TASKS: &str = r#"{"tasks":[{"name":"left","description":"Write left.txt"},{"name":"right","description":"Write right.txt"},{"name":"both","description":"Write both.txt","blocked_by":["left","right"]}]}"#;

/// Workers write their file, run the project's tests and report. None starts until `start` opens.
fn tested_work(plan: &str, start: &Gate) -> Playbook {
    let start = start.clone();
    Playbook::new(plan).with(move |duty| match duty {
        Duty::Work {
            task,
            name,
            workdir,
        } => Some(vec![
            Reply::write(workdir.join(format!("{name}.txt")), format!("{name}\n")).stall(&start),
            Reply::shell("sh test.sh"),
            shogun_call(&["done", task, &format!("Wrote and tested {name}.txt")]),
        ]),
        _ => None,
    })
}

/// Types an order to the commander, lets `parallel` workers start together, and waits for the result.
fn give_order(sandbox: &Sandbox, team: &Team, start: &Gate, parallel: usize) -> serde_json::Value {
    team.pane("shogun").submit("Please write the files");
    wait_until("the workers to be at work together", || {
        start.waiting() == parallel
    });
    start.open();
    let order = team.wait_for_status("o1", "done");
    sandbox.model().wait_for_input("# Order o1 is done");
    order
}

fn shogun_calls(sandbox: &Sandbox) -> Vec<String> {
    let turns = sandbox.model().turns();
    let commands = turns
        .iter()
        .flat_map(|turn| &turn.answer)
        .filter_map(|entry| match entry {
            Entry::Call { input, .. } => input.get("command").or(input.get("cmd"))?.as_str(),
            _ => None,
        });
    commands
        .filter(|command| command.starts_with("shogun "))
        .map(Into::into)
        .collect()
}

#[track_caller]
fn assert_idle_costs_nothing(sandbox: &Sandbox, team: &Team) {
    team.wait_until_idle();
    let before = sandbox.model().log().len();
    // That nothing happens can only be seen by watching for a while.
    std::thread::sleep(Duration::from_secs(5));
    assert_eq!(sandbox.model().log().len(), before);
}

#[test]
fn claude_and_codex_take_an_order_from_the_commanders_pane_to_the_users_branch() {
    live(&[Tool::Claude, Tool::Codex], |sandbox| {
        sandbox.write("test.sh", PROJECT_TESTS);
        sandbox.write("notes.md", "committed\n");
        let setup = Setup::on("claude")
            .cli("gunshi", "codex")
            .cli("ashigaru2", "codex");
        let team = setup
            .settings("checks: [sh test.sh]")
            .in_git()
            .init(sandbox);
        sandbox.write("notes.md", "committed\nand edited since\n");
        sandbox.write("draft.md", "never added\n");
        let start = Gate::new();
        tested_work(THREE_TASKS, &start).play(sandbox);
        team.run(&["up"]);
        assert_idle_costs_nothing(sandbox, &team);
        assert_eq!(
            sandbox.model().log().len(),
            0,
            "starting a team costs nothing"
        );

        give_order(sandbox, &team, &start, 2);
        assert_idle_costs_nothing(sandbox, &team);

        for (name, api) in [("left", Api::Messages), ("right", Api::Responses)] {
            assert_eq!(
                sandbox
                    .model()
                    .wait_for_input(&format!("tested {name}.txt"))
                    .api,
                api
            );
        }
        let last = sandbox.model().wait_for_input("tested both.txt");
        assert!(
            last.new_input().contains("tested left.txt")
                && last.new_input().contains("tested right.txt")
        );
        assert!(
            last.contains("Wrote and tested right.txt"),
            "its brief holds the earlier reports"
        );
        assert!(
            !last.contains("# Task t1:") && !last.contains("# Task t2:"),
            "it began on a fresh context"
        );
        assert!(
            team.tasks()
                .iter()
                .all(|task| task["reviews"][0]["by"] == "gunshi")
        );
        let calls = shogun_calls(sandbox);
        assert!(calls.len() <= 10, "{calls:#?}");
        assert_eq!(team.json(&["decisions"]), serde_json::json!([]));

        assert_eq!(
            sandbox.sh("git ls-tree -r --name-only main"),
            "both.txt\nleft.txt\nnotes.md\nright.txt\ntest.sh\n"
        );
        assert_eq!(
            sandbox.sh("git status --porcelain"),
            " M notes.md\n?? draft.md\n"
        );
        assert_eq!(sandbox.read("notes.md"), "committed\nand edited since\n");
        assert_eq!(sandbox.read("both.txt"), "both\n");
    });
}

#[test]
fn the_usual_team_of_ten_works_at_once_in_claudes_auto_mode_and_mends_a_rejection() {
    live(&[Tool::Claude, Tool::Codex], |sandbox| {
        sandbox.write("test.sh", PROJECT_TESTS);
        let task = |index| serde_json::json!({"name": format!("part{index}"), "description": "Write your part"});
        let plan = serde_json::json!({"tasks": (1..=7).map(task).collect::<Vec<_>>()});
        let start = Gate::new();
        let (playbook, project) = (tested_work(&plan.to_string(), &start), sandbox.project());
        let strict = Playbook::new("").with(|duty| match duty {
            Duty::Review {
                task,
                name,
                again: false,
            } if ["part1", "part2"].contains(&name.as_str()) => Some(vec![shogun_call(&[
                "review",
                task,
                "reject",
                "Run the tests again",
            ])]),
            _ => None,
        });
        sandbox.model().script(move |request| {
            if request.contains("You are `gunshi`") {
                &strict
            } else {
                &playbook
            }
            .reply(request, &project)
        });
        let mut setup = Setup::on("claude").workers(7);
        for worker in ["ashigaru2", "ashigaru4", "ashigaru6"] {
            setup = setup.cli(worker, "codex");
        }
        // Auto mode is the default for an account; the mock's address would turn it off.
        let auto = "  claude: {launch: {no_bypass: {args: [--permission-mode, auto]}}}";
        let team = setup
            .settings(auto)
            .settings("checks: [sh test.sh]")
            .in_git()
            .up(sandbox);
        team.pane("ashigaru1").wait_for_text("auto mode on");

        give_order(sandbox, &team, &start, 7);

        assert_eq!(sandbox.sh("git ls-files | wc -l").trim(), "8");
        for (id, name) in [("t1", "part1"), ("t2", "part2")] {
            assert_eq!(team.task(name)["rounds"], 1);
            let rework = sandbox
                .model()
                .wait_for_input(&format!("# Task {id} comes back"));
            assert!(
                rework.contains(&format!("tested {name}.txt")),
                "rework keeps the context"
            );
        }
    });
}

#[test]
fn five_agents_research_at_once_outside_git_and_a_long_report_comes_back() {
    live(&[Tool::Claude, Tool::Codex], |sandbox| {
        let topics = ["price", "speed", "safety", "support", "licence"];
        let mut tasks: Vec<_> = topics.iter().map(|name| serde_json::json!({"name": name, "description": format!("Look into {name}"), "bloom": 4})).collect();
        tasks.push(serde_json::json!({"name": "synthesis", "description": "Weigh the findings", "bloom": 5, "blocked_by": topics}));
        let report: String = (0..1000)
            .map(|line| format!("{line:04} {}\n", "finding ".repeat(5) + "stands"))
            .collect();
        assert!(report.len() > 50_000);

        let start = Gate::new();
        let (gate, long) = (start.clone(), report.clone());
        let playbook =
            Playbook::new(&serde_json::json!({"tasks": tasks}).to_string()).with(move |duty| {
                match duty {
                    Duty::Request { text } if text.starts_with("also") => {
                        Some(vec![shogun_call(&["amend", "o1", text])])
                    }
                    Duty::Work {
                        task,
                        name,
                        workdir,
                    } => Some(match name.as_str() {
                        "synthesis" => vec![
                            Reply::write(workdir.join("report.md"), &long),
                            shogun_call(&["done", task, "See the report", "--attach", "report.md"]),
                        ],
                        "price" => vec![shogun_call(&["ask", "In yen or in baht?"]).stall(&gate)],
                        _ => vec![
                            Reply::shell("ls").stall(&gate),
                            shogun_call(&["done", task, &format!("What we found on {name}")]),
                        ],
                    }),
                    Duty::Question { id } => Some(vec![shogun_call(&["answer", id, "In yen"])]),
                    Duty::Answered { task, name } => Some(vec![shogun_call(&[
                        "done",
                        task,
                        &format!("What we found on {name}"),
                    ])]),
                    _ => None,
                }
            });
        playbook.play(sandbox);
        let team = Setup::on("claude")
            .workers(4)
            .cli("karo", "codex")
            .cli("ashigaru2", "codex")
            .cli("ashigaru4", "codex")
            .up(sandbox);

        team.pane("shogun")
            .submit("Please compare the two databases");
        wait_until("five agents to be at work together", || {
            start.waiting() == 5
        });
        team.wait_for_state("shogun", "idle");
        team.pane("shogun")
            .submit("Please also consider the cost of moving");
        wait_until("the amendment", || {
            team.json(&["show", "o1"])["amendments"][0].is_string()
        });
        start.open();
        team.wait_for_status("o1", "done");

        let model = sandbox.model();
        for topic in topics {
            model.wait_for(&format!("the amendment to reach {topic}"), |request| {
                request.contains(&format!("Look into {topic}"))
                    && request.contains("# o1 is amended")
            });
        }
        assert!(
            model
                .wait_for_input("# Answer to")
                .contains("Look into price"),
            "the asker kept its context"
        );
        let brief = model.wait_for_input(": synthesis").new_input();
        assert!(
            topics
                .iter()
                .all(|topic| brief.contains(&format!("What we found on {topic}"))),
            "{brief}"
        );
        assert!(brief.contains("also consider the cost of moving"));
        assert!(team.run(&["result", "o1"]).contains(report.trim_end()));
    });
}

#[test]
fn claude_codex_copilot_and_kimi_finish_an_order_as_one_team() {
    let tools = [Tool::Claude, Tool::Codex, Tool::Copilot, Tool::Kimi];
    live(&tools, |sandbox| {
        sandbox.write("test.sh", PROJECT_TESTS);
        let mut setup = Setup::on("codex")
            .workers(4)
            .cli("karo", "copilot")
            .cli("gunshi", "kimi");
        for (index, tool) in tools.iter().enumerate() {
            setup = setup.cli(&format!("ashigaru{}", index + 1), tool.command());
        }
        // Two rounds, so that each CLI's context is also reset between tasks.
        let task = |index: usize| serde_json::json!({"name": format!("part{index}"), "description": "Write your part", "assignee": format!("ashigaru{}", index % 4 + 1)});
        let start = Gate::new();
        tested_work(
            &serde_json::json!({"tasks": (0..8).map(task).collect::<Vec<_>>()}).to_string(),
            &start,
        )
        .play(sandbox);
        let team = setup.settings("checks: [sh test.sh]").in_git().up(sandbox);

        give_order(sandbox, &team, &start, 4);

        for index in 0..8 {
            assert_eq!(
                sandbox.sh(&format!("git show main:part{index}.txt")),
                format!("part{index}\n")
            );
            let tested = sandbox.model().wait_for("a worker's test run", |request| {
                request.contains(&format!("# Task t{}:", index + 1))
                    && request
                        .new_input()
                        .contains(&format!("tested part{index}.txt"))
            });
            assert_eq!(
                tested.all_input().matches("# Task t").count(),
                1,
                "part{index} began on a fresh context"
            );
        }
        assert_eq!(
            sandbox.sh("git ls-files | wc -l").trim(),
            "9",
            "no CLI's own files were committed"
        );
        assert_eq!(sandbox.sh("git status --porcelain"), "");
    });
}
