//! What the team tells the phone unasked. The tags are those that the original's app sorts by.

use std::collections::BTreeSet;

use shogun_ledger::{Decision, DecisionKind, Merge, OrderId, OrderStatus, Records};
use shogun_ntfy::{Button, Push};

use crate::{Result, Team};

/// The recipient of a letter that holds the id of an order that has ended. As a letter, the news
/// is part of the order's own commit, and outlives a crash. No agent can have this name.
pub(crate) const ENDED_ORDERS: &str = "(ended orders)";

/// What a push quotes of a result or a question.
const QUOTED_BYTES: usize = 3_000;

impl Team {
    /// Pushes each decision that waits for the person, and each agent that is away, unless it is in
    /// `told`. The caller keeps `told` between calls; a restart repeats nothing recent.
    ///
    /// # Errors
    /// The ledger can't be read, or the outbox written.
    pub fn push_news(&self, told: &mut BTreeSet<String>) -> Result<()> {
        let (ledger, mut current) = (self.snapshot()?, BTreeSet::new());
        for decision in ledger
            .open_decisions()
            .filter(|decision| decision.asked.to.is_none())
        {
            let key = format!("{} {}", decision.id, decision.created);
            if !told.contains(&key) {
                self.push(&key, &self.decision_push(decision)?)?;
            }
            current.insert(key);
        }
        for (agent, why) in ledger.away() {
            let key = format!("{agent} {why}");
            if !told.contains(&key) {
                let text = self
                    .words()?
                    .fill("notify.away", &[("id", agent), ("text", why)]);
                let hour = jiff::Timestamp::now().strftime("%F %H");
                self.push(&format!("{key} {hour}"), &Push::new(text).tag("agent"))?;
            }
            current.insert(key);
        }
        *told = current;
        Ok(())
    }

    /// Counts an order towards the streak, and pushes its outcome. A repeat does nothing.
    pub(crate) fn note_ended_order(&self, id: OrderId, key: &str) -> Result<()> {
        let ledger = self.snapshot()?;
        let order = ledger.order(id)?;
        let (word, tag, streak) = match (order.status, order.finished) {
            (OrderStatus::Done, Some(at)) => {
                let today = self
                    .todos()
                    .count(key, &at.to_zoned_datetime(self.zone()?))?;
                ("notify.order_done", "cmd_complete", Some(today))
            }
            (OrderStatus::Failed, _) => ("notify.order_failed", "failure", None),
            _ => return Ok(()),
        };
        if self.topic().is_none() {
            return Ok(());
        }
        let result = order
            .result
            .as_ref()
            .map_or(&order.text, |result| &result.text);
        let mut lines = vec![
            self.words()?
                .fill(word, &[("id", &id.to_string()), ("text", &quoted(result))]),
        ];
        if let Some(Merge::Waiting { why }) = &order.merge {
            lines.push(quoted(why));
        }
        lines.extend(streak.map(|today| self.progress_line(&today)).transpose()?);
        self.push(key, &Push::new(lines.join("\n")).tag(tag))
    }

    fn decision_push(&self, decision: &Decision) -> Result<Push> {
        let (id, asked, words) = (decision.id.to_string(), &decision.asked, self.words()?);
        let question = words.fill(
            "notify.decision",
            &[("id", &id), ("text", &quoted(&asked.text))],
        );
        let answers = if asked.options.is_empty() {
            "…".to_owned()
        } else {
            asked.options.join(" | ")
        };
        let how = words.fill("notify.how_to_answer", &[("id", &id), ("text", &answers)]);
        // A longer answer would not fit on a button, nor three of them in a request.
        let options = asked.options.iter().filter(|option| option.len() <= 200);
        let buttons = options
            .map(|option| Button {
                label: option.clone(),
                reply: format!("{id} {option}"),
            })
            .collect();
        let tag = if asked.kind == DecisionKind::Failure {
            "failure"
        } else {
            "action_required"
        };
        let urgent = asked.kind != DecisionKind::Skill;
        Ok(Push {
            buttons,
            urgent,
            ..Push::new(format!("{question}\n{how}")).tag(tag)
        })
    }
}

fn quoted(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(QUOTED_BYTES)];
    format!(
        "{}{}",
        start.trim_end(),
        if start.len() < text.len() { "…" } else { "" }
    )
}
