//! Moving in from a multi-agent-shogun folder, as irregular as models leave it.

use serde_json::{Value, json};

use crate::support::Project;

fn old_folder(files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    for (name, text) in files {
        project.write(&format!("../old/{name}"), text);
    }
    project
}

fn import(files: &[(&str, &str)]) -> (Project, Value) {
    let project = old_folder(files);
    let report = project.json(&["import", "../old"]);
    for (name, text) in files {
        assert_eq!(project.read(&format!("../old/{name}")), *text);
    }
    assert_eq!(project.json(&["validate"])["valid"], true);
    (project, report)
}

fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let cell = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| {
            keys.iter()
                .map(|key| cell(&item[key]))
                .collect::<Vec<_>>()
                .join(" ")
        })
        .collect()
}

#[test]
fn settings_come_over_in_every_spelling_and_the_rest_is_kept() {
    let settings = "\
language: EN
# ntfy_topic: \"the-retired-topic\"
ntfy_topic: 'the-live-topic-1234'
bloom_routing: sometimes
capability_tiers: {sonnet: {max_bloom: 5, cost_group: claude_max, price: low}}
agents: {karo: {nickname: じい}}
cli:
  default: Claude
  agents:
    shogun:
    karo: {thinking: off, effort: high}
    ashigaru12: agy
    ashigaru3: Codex
    ashigaru2: {cli_type: codex, model: gpt-x, colour: red}
    ninja: claude
models: {ashigaru3: gpt-y, ashigaru2: loses}
";
    let (project, report) = import(&[("config/settings.yaml", settings)]);
    assert_eq!(
        rows(
            &project.json(&["config", "get", "agents"]),
            &["id", "cli", "model", "thinking"]
        ),
        [
            "shogun claude opus true",
            "karo claude sonnet false",
            "gunshi claude opus true",
            "ashigaru2 codex gpt-x true",
            "ashigaru3 codex gpt-y true",
            "ashigaru12 antigravity auto true"
        ]
    );
    let all = project.json(&["config", "get"]);
    assert_eq!(
        [&all["locale"], &all["ntfy_topic"], &all["bloom_routing"]],
        ["en", "the-live-topic-1234", "off"]
    );
    assert_eq!(all["capability_tiers"]["sonnet"]["max_bloom"], 5);
    assert_eq!(all["extra"]["capability_tiers"]["sonnet"]["price"], "low");
    assert_eq!(all["extra"]["agents"]["karo"]["nickname"], "じい");
    assert_eq!(
        all["extra"]["cli"],
        json!({"agents": {"ashigaru2": {"colour": "red"}, "ninja": "claude"}})
    );
    assert!(report["notes"].to_string().contains("`ninja`"));
}

#[test]
fn orders_keep_their_words_under_any_wrapper() {
    let orders = "\
- {id: cmd_1, purpose: Print labels, acceptance_criteria: [{width: 62mm}], priority: highest, status: Complete}
- {cmd_id: cmd_2b, title: Scan, details: By camera, status: implementing, note: first, note: last}
- {id: cmd_3, command: Sort, status: deferred}
- {id: cmd_3, command: Count}
- {command: No id, status: obsolete, timestamp: '2026-05-01T09:00:00+09:00'}
";
    for wrapper in ["", "commands:\n", "queue:\n"] {
        let (project, report) =
            import(&[("queue/shogun_to_karo.yaml", &format!("{wrapper}{orders}"))]);
        let orders = project.json(&["orders", "--all"]);
        assert_eq!(
            rows(&orders, &["status", "text"]),
            [
                "done Print labels\n\nDone when:\n- width: 62mm",
                "in_progress Scan\n\nBy camera",
                "paused Sort",
                "pending Count",
                "cancelled No id"
            ]
        );
        assert_eq!(
            orders[1]["extra"],
            json!({"note": "last", "original_id": "cmd_2b", "original_status": "implementing"})
        );
        assert_eq!(
            [&orders[0]["priority"], &orders[4]["created"]],
            ["urgent", "2026-05-01T00:00:00Z"]
        );
        assert!(
            report["notes"]
                .to_string()
                .contains("two orders have the id cmd_3")
        );

        // Open orders are not left to wait in silence once the team acts.
        project.run(&["task", "Anything"]).ok();
        assert!(project.letter("karo", "order").contains("o2, o4"));
    }
}

#[test]
fn tasks_meet_their_reports_and_open_ones_go_on() {
    let (project, _) = import(&[
        (
            "queue/shogun_to_karo.yaml",
            "- {id: c1, command: Go, status: in_progress}\n- {id: c0, command: Gone, status: done}",
        ),
        (
            "queue/tasks/ashigaru1.yaml",
            "tasks:\n- {task_id: a, cmd_id: c1, description: First, status: assigned}\n- {task_id: b, parent_cmd: c1, description: Second, bloom_level: L2, blocked_by: [a], status: blocked}",
        ),
        (
            "queue/tasks/ashigaru2.yaml",
            "task_id: c\ncmd_ref: c1\nblockedBy: [b]\nstatus: blocked\nsteps: [{status: done}]",
        ),
        (
            "queue/tasks/ashigaru3.yaml",
            "task: {task_id: d, blocked_by: [lost], status: blocked}",
        ),
        (
            "queue/tasks/ashigaru4.yaml",
            "task: {task_id: null, status: idle}",
        ),
        (
            "queue/tasks/ashigaru5.yaml",
            "task: {task_id: stale, parent_cmd: c0, status: assigned}",
        ),
        ("queue/tasks/pending.yaml", "pending_tasks: []"),
        (
            "queue/reports/ashigaru1_report.yaml",
            "report:\r\n  task_id: a\r\n  status: completed\r\n  summary: |\r\n    一行目\r\n    two\r\n",
        ),
        (
            "queue/reports/ashigaru4_report.yaml",
            "worker_id: ashigaru4\ntask_id: null\nstatus: idle\nresult: null",
        ),
        (
            "queue/reports/ashigaru6_report.yaml",
            "task_id: e\nstatus: failed\nresult: Broke\n---\ntask_id: f\nstatus: done\nresult: {summary: Mended, notes: n}\n---\n",
        ),
    ]);
    let tasks = project.json(&["tasks", "--all"]);
    assert_eq!(
        rows(&tasks, &["name", "order", "status", "assignee"]),
        [
            "a o1 done ashigaru1",
            "b o1 assigned ashigaru1",
            "c o1 blocked ashigaru2",
            "d null blocked ashigaru3",
            "stale null paused ashigaru5",
            "e null failed ashigaru6",
            "f null done ashigaru6"
        ]
    );
    assert_eq!(tasks[6]["extra"]["report"]["result"], json!({"notes": "n"}));
    assert!(
        project
            .letter("ashigaru1", "task_assigned")
            .contains("一行目")
    );

    project.complete("t2", "Done");
    project.run(&["resume", "t4"]).ok();
    assert_eq!(
        [project.status("t3"), project.status("t4")],
        ["assigned", "assigned"]
    );
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_kept_and_the_rest_comes_over() {
    let (bad_inbox, bad_report) = (
        "messages:\n- content: \"\\w+\"\n",
        "task_id: a\nstatus: done\n---\ntask_id: b\nsummary: ran (cases: 3)\n",
    );
    let (project, report) = import(&[
        ("queue/inbox/shogun.yaml", bad_inbox),
        (
            "queue/inbox/karo.yaml",
            "messages:\n    - {from: cron, content: 'read: true'}\n    - {from: shogun, content: old, read: True}\n",
        ),
        (
            "queue/inbox/ashigaru9.yaml",
            "messages: [{content: Anyone there?}]",
        ),
        ("queue/reports/ashigaru1_report.yaml", bad_report),
    ]);
    assert_eq!(rows(&report["unreadable"], &["line"]), ["2", "5"]);
    assert_eq!(
        project.read(".shogun/imported/queue/inbox/shogun.yaml"),
        bad_inbox
    );
    assert_eq!(
        project.read(".shogun/imported/queue/reports/ashigaru1_report.yaml"),
        bad_report
    );
    assert!(
        project
            .read(".shogun/imported/queue/inbox/ashigaru9.yaml")
            .contains("Anyone there?")
    );
    assert_eq!(project.letter("karo", "message"), "read: true");
    assert_eq!(project.json(&["tasks", "--all"]), json!([]));
}

#[test]
fn projects_todos_memory_and_skills_come_over() {
    let (project, report) = import(&[
        (
            "config/projects.yaml",
            "projects:\n- {id: shop, name: Shop, path: ../shop}\ncurrent_project: shop",
        ),
        (
            "projects/shop.yaml",
            "north_star: Sell more tea\nnotes: private",
        ),
        ("context/shop.md", "# What\nA tea shop"),
        (
            "queue/shogun_to_karo.yaml",
            "- {id: c1, command: Go, project: shop, status: done}",
        ),
        (
            "saytask/tasks.yaml",
            "tasks:\n- {id: VF-004, title: Buy tea, status: pending}",
        ),
        ("memory/MEMORY.md", "- The Lord likes oolong\n"),
        (
            "skills/brew/SKILL.md",
            "---\nname: brew\ndescription: Brew tea\n---\nBoil water.",
        ),
        ("skills/shogun-model-switch/SKILL.md", "Run the old script."),
    ]);
    assert_eq!(
        report["counts"],
        json!({"agents": 10, "context files": 1, "memory notes": 1, "orders": 1, "projects": 1, "skills": 1, "to-dos": 1})
    );
    assert_eq!(
        project.json(&["config", "get", "projects.shop.north_star"]),
        "Sell more tea"
    );
    assert_eq!(project.json(&["show", "o1"])["project"], "shop");
    assert_eq!(
        rows(&project.json(&["todo", "list"]), &["title"]),
        ["Buy tea"]
    );
    assert!(
        project
            .run(&["recall", "oolong"])
            .ok()
            .contains("likes oolong")
    );
    assert!(
        !project
            .run(&["skill", "show", "shogun-model-switch"])
            .ok()
            .contains("old script")
    );
}

#[test]
fn import_writes_neither_into_the_old_folder_nor_over_a_team() {
    let project = old_folder(&[("config/settings.yaml", "")]);
    assert!(
        project
            .run(&["import", "../old", "--home", "../old/new"])
            .refused()
            .contains("must stay untouched")
    );
    assert!(
        project
            .run(&["import", "."])
            .refused()
            .contains("no `config` or `queue`")
    );
    project.run(&["init"]).ok();
    assert!(
        project
            .run(&["import", "../old"])
            .refused()
            .contains("already")
    );
}
