//! Agents, orders, tasks and decisions, one to a row.

use shogun_team::ledger::{Decision, Order, Task};
use shogun_team::roster::Words;
use shogun_team::text::one_line;
use shogun_team::verbs::status::Status;

use super::table::table;

pub fn status(words: &Words, status: &Status) -> String {
    let header = [
        "column.agent",
        "column.cli",
        "column.model",
        "column.state",
        "column.unread",
        "column.task",
    ];
    let rows = status.agents.iter().map(|agent| {
        let task = agent.task.zip(agent.task_name.as_ref());
        [
            agent.machine.as_ref().map_or_else(
                || agent.id.clone(),
                |machine| format!("{}@{machine}", agent.id),
            ),
            agent.cli.clone(),
            one_line(agent.model.as_deref().unwrap_or("-"), 30),
            words.status(&agent.state.to_string()).to_owned(),
            agent.unread.map_or("?".into(), |unread| unread.to_string()),
            task.map(|(id, name)| format!("{id} {}", one_line(name, 40)))
                .unwrap_or_default(),
        ]
    });
    let mut lines = vec![table(header.map(|key| words.get(key)), rows, "")];
    for agent in &status.agents {
        lines.extend(
            agent
                .held
                .iter()
                .map(|why| format!("{}: mail is held: {why}", agent.id)),
        );
        lines.extend(
            agent
                .away
                .iter()
                .map(|why| format!("{}: gets no new work: {why}", agent.id)),
        );
    }
    if status.decisions > 0 {
        lines.push(format!(
            "{}: {} (`shogun decisions`)",
            words.get("dashboard.needs_you"),
            status.decisions
        ));
    }
    if status.supervisor.is_none() {
        lines.push("The team is not running; `shogun up` starts it.".into());
    }
    lines.join("\n")
}

pub fn orders(words: &Words, orders: &[Order]) -> String {
    let rows = orders.iter().map(|order| {
        let status = words.status(order.status.as_str()).to_owned();
        [
            order.id.to_string(),
            status,
            order.tasks.len().to_string(),
            order.from.clone(),
            one_line(&order.text, 80),
        ]
    });
    let header = [
        words.get("column.order"),
        words.get("column.state"),
        words.get("column.task"),
        "",
        "",
    ];
    table(header, rows, words.get("dashboard.none"))
}

pub fn tasks(words: &Words, tasks: &[Task]) -> String {
    let rows = tasks.iter().map(|task| {
        [
            task.id.to_string(),
            task.order
                .map(|order| order.to_string())
                .unwrap_or_default(),
            words.status(task.status.as_str()).to_owned(),
            task.assignee.clone().unwrap_or_default(),
            format!(
                "{}{}",
                one_line(&task.name, 60),
                super::records::waiting_for(task)
            ),
        ]
    });
    let [task, order, state, agent] = [
        "column.task",
        "column.order",
        "column.state",
        "column.agent",
    ]
    .map(|key| words.get(key));
    table(
        [task, order, state, agent, ""],
        rows,
        words.get("dashboard.none"),
    )
}

pub fn decisions(words: &Words, decisions: &[Decision]) -> String {
    let shown = decisions.iter().map(|Decision { id, asked, .. }| {
        let to = asked
            .to
            .as_ref()
            .map(|to| format!(" to {to}"))
            .unwrap_or_default();
        let answers = if asked.options.is_empty() {
            "TEXT".to_owned()
        } else {
            asked.options.join(" | ")
        };
        format!(
            "{id} from {}{to}\n{}\n→ shogun answer {id} {answers}\n",
            asked.from,
            asked.text.trim_end()
        )
    });
    if decisions.is_empty() {
        words.get("dashboard.none").to_owned()
    } else {
        shown.collect::<Vec<_>>().join("\n")
    }
}
