//! Raising and settling decisions.

use crate::plan::check_text;
use crate::{
    Decision, DecisionId, DecisionKind, Error, Event, Id, NewDecision, Records, Result, Transaction,
};

impl Transaction {
    /// Raises a decision, unless one of the same kind and key waits already.
    pub fn raise(&mut self, asked: NewDecision) -> Result<DecisionId> {
        check_text("the question", &asked.text)?;
        let same = |open: &&Decision| {
            asked.key.is_some() && (open.asked.kind, &open.asked.key) == (asked.kind, &asked.key)
        };
        if let Some(open) = self.open_decisions().find(same) {
            return Ok(open.id);
        }
        self.touched.last.decision.0 += 1;
        let id = self.touched.last.decision;
        self.touched.decisions.insert(
            id,
            Decision {
                id,
                asked,
                created: self.now,
                answer: None,
                settled: None,
            },
        );
        self.events.push(Event::Raised(id));
        Ok(id)
    }

    /// Hands a decision from an agent up to the person.
    pub fn pass_up(&mut self, id: DecisionId) -> Result<()> {
        if self.unsettled(id)?.asked.to.take().is_some() {
            self.events.push(Event::Raised(id));
        }
        Ok(())
    }

    /// Settles a decision with an answer. Acting on it is the caller's part.
    pub fn answer(&mut self, id: DecisionId, answer: &str) -> Result<Decision> {
        check_text("the answer", answer)?;
        let now = self.now;
        let decision = self.unsettled(id)?;
        (decision.answer, decision.settled) = (Some(answer.to_owned()), Some(now));
        Ok(decision.clone())
    }

    /// Settles, unanswered, the waiting decisions that no longer matter.
    pub fn withdraw(&mut self, moot: impl Fn(&Decision) -> bool) -> Result<()> {
        let ids: Vec<_> = self
            .open_decisions()
            .filter(|open| moot(open))
            .map(|open| open.id)
            .collect();
        for id in ids {
            self.unsettled(id)?.settled = Some(self.now);
        }
        Ok(())
    }

    /// A merge and a skill outlive the work that they came from; all else ends with it.
    pub(super) fn withdraw_about(&mut self, id: Id) -> Result<()> {
        self.withdraw(|open| {
            open.asked.about == Some(id)
                && !matches!(open.asked.kind, DecisionKind::Merge | DecisionKind::Skill)
        })
    }

    fn unsettled(&mut self, id: DecisionId) -> Result<&mut Decision> {
        if self.decision(id)?.is_open() {
            self.edit(id)
        } else {
            Err(Error::Settled(id))
        }
    }
}
