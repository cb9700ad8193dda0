//! `dashboard.md`: what needs the person, what is under way and what is done.

use std::fmt::Write as _;

use shogun_ledger::{Decision, DecisionKind, Order, Records, Snapshot, Task};
use shogun_roster::Words;

use crate::text::{markdown, one_line};
use crate::{Result, Team};

/// The most lines in a section; `shogun tasks` has the rest.
const SHOWN: usize = 100;
const RECENT: usize = 20;

impl Team {
    /// The dashboard, as Markdown.
    ///
    /// # Errors
    /// The ledger or the theme can't be read.
    pub fn dashboard(&self, ledger: &Snapshot) -> Result<String> {
        let words = self.words()?;
        let waiting = || {
            ledger
                .open_decisions()
                .filter(|decision| decision.asked.to.is_none())
        };
        let is_skill = |decision: &&Decision| decision.asked.kind == DecisionKind::Skill;
        let (ended_orders, ended) = (ledger.ended_orders(RECENT)?, ledger.ended_tasks(RECENT)?);

        let mut page = format!("# 📊 {}\n", words.get("dashboard.title"));
        let mut section = |icon: &str, key: &str, lines: &mut dyn Iterator<Item = String>| {
            let mut lines: Vec<_> = lines.take(SHOWN + 1).collect();
            if let Some(last) = lines.get_mut(SHOWN) {
                *last = "- …".into();
            }
            let body = if lines.is_empty() {
                words.get("dashboard.none").to_owned()
            } else {
                lines.join("\n")
            };
            let _ = write!(page, "\n## {icon} {}\n\n{body}\n", words.get(key));
        };
        section(
            "🚨",
            "dashboard.needs_you",
            &mut waiting()
                .filter(|decision| !is_skill(decision))
                .map(decision_line),
        );
        let tasks_of = |order| ledger.open_tasks().filter(move |task| task.order == order);
        let orders = ledger.open_orders().flat_map(|order| {
            let tasks =
                tasks_of(Some(order.id)).map(|task| format!("  {}", task_line(words, task)));
            std::iter::once(order_line(words, order)).chain(tasks)
        });
        section(
            "🔄",
            "dashboard.in_progress",
            &mut orders.chain(tasks_of(None).map(|task| task_line(words, task))),
        );
        let orders = ended_orders.iter();
        let tasks = ended.iter().map(|task| task_line(words, task));
        section(
            "✅",
            "dashboard.done",
            &mut orders.map(|order| order_line(words, order)).chain(tasks),
        );
        section(
            "🎯",
            "dashboard.skills",
            &mut waiting().filter(is_skill).map(decision_line),
        );
        Ok(page)
    }

    /// Brings `dashboard.md` up to date.
    ///
    /// # Errors
    /// As for [`dashboard`](Self::dashboard), or the file can't be written.
    pub fn refresh_dashboard(&self) -> Result<()> {
        self.save_dashboard(&self.dashboard(&self.snapshot()?)?)
    }

    pub(crate) fn save_dashboard(&self, page: &str) -> Result<()> {
        Ok(shogun_store::replace_unsynced(
            &self.home().dashboard(),
            page.as_bytes(),
        )?)
    }
}

fn excerpt(text: &str) -> String {
    markdown(&one_line(text, 160))
}

fn decision_line(decision: &Decision) -> String {
    format!(
        "- **{}** {}: {}",
        decision.id,
        excerpt(&decision.asked.from),
        excerpt(&decision.asked.text)
    )
}

fn order_line(words: &Words, order: &Order) -> String {
    let result = order
        .result
        .as_ref()
        .map(|result| format!(" → {}", excerpt(&result.text)))
        .unwrap_or_default();
    format!(
        "- **{}** {} · {}{result}",
        order.id,
        excerpt(&order.text),
        words.status(order.status.as_str())
    )
}

fn task_line(words: &Words, task: &Task) -> String {
    let mut line = format!(
        "- {} {} · {}",
        task.id,
        excerpt(&task.name),
        words.status(task.status.as_str())
    );
    if let Some(assignee) = &task.assignee {
        let _ = write!(line, " · {}", excerpt(assignee));
    }
    if !task.waiting_for.is_empty() {
        let blockers: Vec<_> = task.waiting_for.iter().map(ToString::to_string).collect();
        let _ = write!(line, " ← {}", excerpt(&blockers.join(", ")));
    }
    if let Some(report) = task.report.as_ref().filter(|_| !task.status.is_open()) {
        let _ = write!(line, " → {}", excerpt(&report.text));
    }
    line
}
