//! What the supervisor tells agents, their managers and the person.

use shogun_team::ledger::{Decision, DecisionKind, NewDecision, Records};
use shogun_team::mailbox::Draft;
use shogun_team::text::one_line;
use shogun_team::{Result, SUPERVISOR, kind};

use super::Runner;
use crate::machine::{Concern, Reminder};

impl Runner {
    pub(super) fn remind(&mut self, agent: &str, reminder: Reminder) -> Result<()> {
        let mut text = match reminder {
            Reminder::Report => "You ended your turn.",
            Reminder::Resume => {
                "A crash or a rate limit cut your last turn short. Go on where you were."
            }
        }
        .to_owned();
        if let Some(owed) = &self.seats[agent].owed {
            let (what, command) = (&owed.what, &owed.command);
            text += &format!(
                " The team still waits for {what}: {command}. `shogun brief` has the details."
            );
        }
        self.team
            .mailbox(agent)?
            .send(Draft::new(SUPERVISOR, text).kind(kind::REMINDER))?;
        Ok(())
    }

    pub(super) fn report_unconfirmed(&mut self, agent: &str) -> Result<()> {
        let seat = &self.seats[agent];
        let Some(owed) = &seat.owed else {
            return Ok(());
        };
        let mut text = format!(
            "{agent} was reminded, and has still not given {}.",
            owed.what
        );
        if let Some(words) = &seat.presence.last_words {
            text += &format!(" Its last answer, unconfirmed:\n\n{words}");
        }
        let key = format!("{SILENT}{agent}:{}", owed.key);
        match owed
            .manager
            .as_ref()
            .filter(|manager| self.team.roster().find(manager).is_some())
        {
            Some(manager) => {
                text += &format!("\n\nTell it what to do with `shogun send {agent} \"…\"`");
                text += &owed.task.map_or(".".into(), |id| {
                    format!(", or `shogun reassign {id}`, or `shogun cancel {id}`.")
                });
                self.team.mailbox(manager)?.send(
                    Draft::new(SUPERVISOR, text)
                        .kind(kind::UNCONFIRMED_REPORT)
                        .key(key),
                )?;
            }
            None => {
                let mut change = self.team.begin(SUPERVISOR)?;
                change.raise(alert(agent, key, text))?;
                change.commit()?;
            }
        }
        Ok(())
    }

    /// Makes `concern` the one thing that the person is asked about an agent.
    pub(super) fn raise(&mut self, agent: &str, concern: Option<Concern>) -> Result<()> {
        let notice =
            |key: &str, text: String| Some(alert(agent, format!("{WATCH}{agent}:{key}"), text));
        let asked = match concern {
            None => None,
            Some(Concern::Dialog(dialog)) => Some(self.dialog_decision(agent, dialog)),
            Some(Concern::IgnoresMail) => notice(
                "mail",
                format!(
                    "{agent} leaves its mail unread, however often it is woken. Look at its pane."
                ),
            ),
            Some(Concern::Held(hold)) => notice(
                "held",
                format!(
                    "Mail for {agent} has been held for a long time ({hold}). `shogun explain {agent}` says why."
                ),
            ),
            Some(Concern::LongTurn) => notice(
                "turn",
                format!(
                    "{agent} has been busy for a long time with no sign of progress. It has not been interrupted."
                ),
            ),
            Some(Concern::CrashLoop) => notice(
                "crash",
                format!(
                    "The CLI of {agent} keeps exiting. It gets no work until a later launch holds; its pane shows the last error."
                ),
            ),
        };
        let key = asked.as_ref().and_then(|asked| asked.key.clone());
        let outdated = |decision: &Decision| {
            let asked = &decision.asked;
            let ours = asked.kind == DecisionKind::Permission
                || asked.key.as_ref().is_some_and(|key| key.starts_with(WATCH));
            ours && asked.from == agent && asked.key != key
        };
        if asked.is_none() && !self.team.snapshot()?.open_decisions().any(outdated) {
            return Ok(());
        }
        let mut change = self.team.begin(SUPERVISOR)?;
        change.withdraw(outdated)?;
        if let Some(asked) = asked {
            let text = one_line(&asked.text, 200);
            let id = change.raise(asked)?;
            self.log.write(agent, &format!("needs you ({id}): {text}"));
        }
        change.commit()
    }

    /// Withdraws the alerts about silent agents that have since done what they owed.
    pub(super) fn withdraw_settled(&self, ledger: &impl Records) -> Result<()> {
        let settled = |decision: &Decision| {
            let asked = &decision.asked;
            let owed = self
                .seats
                .get(&asked.from)
                .and_then(|seat| seat.owed.as_ref());
            let standing = owed.map(|owed| format!("{SILENT}{}:{}", asked.from, owed.key));
            asked
                .key
                .as_ref()
                .is_some_and(|key| key.starts_with(SILENT))
                && asked.key != standing
        };
        if ledger.open_decisions().any(settled) {
            let mut change = self.team.begin(SUPERVISOR)?;
            change.withdraw(settled)?;
            change.commit()?;
        }
        Ok(())
    }
}

/// How the keys of the supervisor's own alerts begin.
const WATCH: &str = "watch:";
const SILENT: &str = "silent:";

fn alert(agent: &str, key: String, text: String) -> NewDecision {
    let (from, options) = (agent.to_owned(), vec!["ok".to_owned()]);
    NewDecision {
        kind: DecisionKind::Alert,
        from,
        text,
        options,
        key: Some(key),
        ..NewDecision::default()
    }
}
