//! Tells the story of an order from its tasks' histories.

use std::collections::HashMap;

use crate::process::Task;

/// Remembers how much of each task's history has been told.
#[derive(Default)]
pub(crate) struct Progress {
    told: HashMap<String, usize>,
}

impl Progress {
    /// A line for each thing worth telling that has happened since the last call.
    pub(crate) fn news(&mut self, tasks: &[Task]) -> Vec<String> {
        let mut lines = Vec::new();
        if self.told.is_empty() && !tasks.is_empty() {
            lines.push(format!("the manager plans {} tasks", tasks.len()));
        }
        for task in tasks {
            let told = self
                .told
                .insert(task.id.clone(), task.history.len())
                .unwrap_or(0);
            let events = (told..task.history.len()).filter_map(|index| describe(task, index));
            lines.extend(events.map(|event| format!("{}: {event}", task.name)));
        }
        lines
    }
}

fn describe(task: &Task, index: usize) -> Option<String> {
    let change = &task.history[index];
    let agent = change.agent.as_deref().unwrap_or_default();
    let before = index
        .checked_sub(1)
        .map(|index| task.history[index].status.as_str());
    let review = |verdict: &str| {
        task.reviews
            .iter()
            .rfind(|review| review.verdict == verdict)
    };
    Some(match (before, change.status.as_str()) {
        (_, "blocked") => "waits for the others".into(),
        (Some("review"), "assigned") => {
            review("reject").map(|review| format!("rejected by {}: {}", review.by, review.text))?
        }
        (_, "assigned") => format!("goes to {agent}"),
        (_, "review") => "reported, and its checks pass".into(),
        (_, "done") => format!("passed by {}, and landed", review("pass")?.by),
        _ => return None,
    })
}
