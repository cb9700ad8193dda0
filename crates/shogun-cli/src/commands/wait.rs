//! `shogun wait` and `shogun order --wait`: progress on standard error, then the outcome.

use std::collections::HashMap;
use std::process::ExitCode;
use std::time::Duration;

use shogun_team::ledger::{Id, Records, Snapshot};
use shogun_team::text::one_line;
use shogun_team::{Result, Team};

use crate::context::Context;
use crate::output::note;
use crate::show;

pub fn run(team: &Team, id: Id, timeout: Option<Duration>, context: &Context) -> Result<ExitCode> {
    let subject = team.wait_for(id, timeout, progress(team, id)?)?;
    context
        .out
        .print(&subject, || show::ending(team, &subject))?;
    Ok(if subject.is_done() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Notes each task of `id` whenever its status changes, and each decision that needs the person.
pub fn progress(team: &Team, id: Id) -> Result<impl FnMut(&Snapshot)> {
    let words = team.words()?;
    let mut shown = HashMap::new();
    Ok(move |ledger: &Snapshot| {
        let mut show = |key: String, line: String| {
            if shown.get(&key) != Some(&line) {
                note(&line);
                shown.insert(key, line);
            }
        };
        for task in ledger
            .live_tasks()
            .filter(|task| Id::from(task.id) == id || task.order.map(Id::from) == Some(id))
        {
            show(
                task.id.to_string(),
                format!("  {}", show::task_line(words, task)),
            );
        }
        for decision in ledger
            .open_decisions()
            .filter(|decision| decision.asked.to.is_none())
        {
            let (id, text) = (decision.id, one_line(&decision.asked.text, 200));
            show(
                id.to_string(),
                format!(
                    "  {}: {text} (`shogun answer {id} …`)",
                    words.get("dashboard.needs_you")
                ),
            );
        }
    })
}
