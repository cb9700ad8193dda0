//! Stopping two agents that keep answering each other while nothing gets done.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use shogun_ledger::{DecisionId, DecisionKind, NewDecision, Records, Task};
use shogun_roster::{Agent, Capability};

use crate::verbs::decisions::yes_or_no;
use crate::{Error, Result, SUPERVISOR, Team};

/// An answer after this long starts a new conversation.
const LULL: SignedDuration = SignedDuration::from_mins(30);

/// The mail between two agents. Losing it only starts the count again.
#[derive(Serialize, Deserialize)]
struct Talk {
    last_sender: String,
    last_at: Timestamp,
    since: Timestamp,
    answers: u32,
    question: Option<DecisionId>,
}

impl Team {
    /// Counts a message that answers the other's, and refuses the one too many. Mail that goes one
    /// way costs one small read, and the ledger is looked at only when the count is full.
    pub(crate) fn check_mail_loop(&self, from: &Agent, to: &Agent) -> Result<()> {
        let (most, now) = (self.settings().budget.mail_loop, Timestamp::now());
        let mut pair = [from.id.as_str(), to.id.as_str()];
        pair.sort_unstable();
        let path = self
            .home()
            .cache()
            .join(format!("talk/{}+{}", pair[0], pair[1]));
        let fresh = Talk {
            last_sender: from.id.to_string(),
            last_at: now,
            since: now,
            answers: 0,
            question: None,
        };
        let known = shogun_store::read_cache(&path)
            .and_then(|bytes| serde_json::from_slice::<Talk>(&bytes).ok());
        let talk = match known {
            _ if most == 0 => return Ok(()),
            Some(talk) if talk.last_sender == fresh.last_sender => return Ok(()),
            Some(talk) if talk.question.is_none() && now.duration_since(talk.last_at) > LULL => {
                fresh
            }
            Some(talk) if talk.answers < most => Talk {
                since: talk.since,
                answers: talk.answers + 1,
                ..fresh
            },
            Some(talk) => self.stop_or_release([from, to], talk)?.unwrap_or(fresh),
            None => fresh,
        };
        shogun_store::write_cache(&path, serde_json::to_vec(&talk)?);
        match talk.question {
            None => Ok(()),
            Some(id) => Err(Error::refused(format!(
                "not sent: you and `{}` have answered each other {most} times while no task moved ({id})",
                to.id
            ))
            .with_hint("get on with your task, or end your turn; the person has been asked")),
        }
    }

    /// The talk with its question to the person, or none if it may start afresh.
    fn stop_or_release(&self, pair: [&Agent; 2], talk: Talk) -> Result<Option<Talk>> {
        let mut change = self.begin(SUPERVISOR)?;
        let is_theirs = |name: &Option<String>| {
            pair.iter()
                .any(|agent| Some(agent.id.as_str()) == name.as_deref())
        };
        // With the commander, all work is the subject.
        let oversees = pair.iter().any(|agent| agent.can(Capability::Command));
        let moved = |task: &Task| {
            task.updated() > talk.since
                && (oversees || is_theirs(&task.assignee) || is_theirs(&task.reviewer))
        };
        let ended = self.snapshot()?.ended_tasks(20)?;
        let answer = talk
            .question
            .and_then(|id| change.decision(id).ok()?.answer.clone());
        let goes_on = change.open_tasks().chain(&ended).any(moved)
            || answer.is_some_and(|answer| yes_or_no(&answer) == Some(true));

        let [first, second] = pair.map(|agent| &agent.id);
        let question = match talk.question {
            question if goes_on => change.withdraw(|open| Some(open.id) == question).map(|()| None)?,
            Some(question) => Some(question),
            None => Some(change.raise(NewDecision {
                kind: DecisionKind::Budget,
                from: SUPERVISOR.into(),
                text: format!(
                    "{first} and {second} have answered each other {} times while none of their tasks moved, so their mail is stopped. Let them go on?",
                    talk.answers
                ),
                options: vec!["yes".into(), "no".into()],
                key: Some(format!("mail from {first} to {second}")),
                ..NewDecision::default()
            })?),
        };
        change.commit()?;
        Ok(question.map(|_| Talk { question, ..talk }))
    }
}
