//! All that the supervisor and the hooks write to the ledger about an agent.

use serde::{Deserialize, Serialize};
use shogun_ledger::{Decision, DecisionKind, IntentId, NewDecision, Records, TaskStatus};
use shogun_mailbox::Draft;

use crate::text::one_line;
use crate::{Change, Error, Result, SUPERVISOR, Team, kind};

/// How the keys of the alerts that are raised here begin.
const WATCH: &str = "watch:";
const SILENT: &str = "silent:";

/// A change about one agent. It is plain data, so that it can be made again or sent to another machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    /// It has read its task's brief.
    Started,
    /// It gets no work for this reason, or with none gets work again.
    Away(Option<String>),
    /// Its task moves for this reason, but only if another agent takes it at once.
    HandOver(String),
    /// This intent has been carried out.
    Fulfilled(IntentId),
    /// It is to run this model, whatever the settings say.
    Routed(String),
    /// It is sent this reminder.
    Remind(String),
    /// This is now the one thing that the person is asked about it.
    Ask(Option<Matter>),
    /// It has not given what it owes, although it was reminded. Each `key` is told once.
    Silent {
        /// Names what it owes.
        key: String,
        /// Who is told; the person if nobody.
        manager: Option<String>,
        /// What they are told.
        text: String,
    },
    /// It no longer owes what the person was told of.
    Spoke,
    /// On a member, its CLI has made these model calls.
    Spent {
        /// That CLI.
        cli: String,
        /// The calls.
        calls: Vec<shogun_cli_adapters::Call>,
    },
}

/// Something about an agent that needs the person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matter {
    /// A dialog on its screen.
    Dialog {
        /// Comes back with the answer.
        key: String,
        /// The question.
        text: String,
        /// The answers that can be pressed.
        options: Vec<String>,
    },
    /// Trouble that the supervisor can't mend.
    Alert {
        /// A word for the sort of trouble.
        sort: String,
        /// What it is.
        text: String,
    },
}

impl Deed {
    /// The `key` of the [`Deed::Silent`] about `agent` that waits among the person's decisions.
    pub fn silence_of<'a>(agent: &str, ledger: &'a impl Records) -> Option<&'a str> {
        ledger
            .open_decisions()
            .find_map(|decision| key_after(SILENT, agent, decision))
    }
}

impl Team {
    /// Makes a change about an agent, and describes it if there is anything to tell.
    ///
    /// # Errors
    /// The ledger or an inbox can't be written, and nothing changed.
    pub fn record(&self, agent: &str, deed: Deed) -> Result<Option<String>> {
        match self.member() {
            Some(_) => self.forward_deed(agent, deed).map(|()| None),
            None => self.record_once(agent, deed, None),
        }
    }

    pub(crate) fn record_once(
        &self,
        agent: &str,
        deed: Deed,
        key: Option<String>,
    ) -> Result<Option<String>> {
        let mut change = self
            .begin(if deed == Deed::Started {
                agent
            } else {
                SUPERVISOR
            })?
            .keyed(key)?;
        let mut remark = None;
        match deed {
            Deed::Started => {
                let task = change
                    .task_held_by(agent)
                    .filter(|task| task.status == TaskStatus::Assigned);
                if let Some(id) = task.map(|task| task.id) {
                    change.start(id)?;
                }
            }
            Deed::Away(why) if change.away(agent) == why.as_deref() => return Ok(None),
            Deed::Away(why) => {
                change.set_away(agent, why.as_deref());
                remark = Some(why.map_or("takes work again".into(), |why| {
                    format!("takes no work: {why}")
                }));
            }
            Deed::HandOver(why) => return hand_over(change, agent, &why),
            Deed::Fulfilled(intent) => change.fulfil(intent),
            Deed::Routed(model) => change.set_routed_model(agent, Some(&model)),
            Deed::Remind(text) => change.mail(agent, kind::REMINDER, text),
            Deed::Ask(matter) => remark = ask(&mut change, agent, matter)?,
            Deed::Silent {
                key,
                manager: Some(manager),
                text,
            } if self.roster().find(&manager).is_some() => {
                // Not through the ledger, since only an inbox remembers a key for good.
                let draft = Draft::new(SUPERVISOR, text).kind(kind::UNCONFIRMED_REPORT);
                self.mailbox(&manager)?
                    .send(draft.key(format!("{agent}:{key}")))?;
            }
            Deed::Silent { key, text, .. } => drop(change.raise(alert(SILENT, agent, &key, text))?),
            Deed::Spent { cli, calls } => {
                drop(change);
                return self.count_remote_calls(agent, &cli, calls).map(|()| None);
            }
            Deed::Spoke => {
                change.withdraw(|decision| key_after(SILENT, agent, decision).is_some())?
            }
        }
        change.commit().map(|()| remark)
    }
}

/// With nobody to take it, the task stays where its context is.
fn hand_over(mut change: Change<'_>, agent: &str, why: &str) -> Result<Option<String>> {
    let team = change.team();
    let Some(id) = change
        .task_held_by(agent)
        .filter(|task| task.status.is_active())
        .map(|task| task.id)
    else {
        return Ok(None);
    };
    let note = format!(
        "{agent} had this task, and could not go on ({why}). Look at what it left before you start."
    );
    change.reassign(id, None, Some(&note))?;
    let mut stays = false;
    let heir = change.finish(|ledger| {
        let heir = ledger.task(id)?.assignee.clone();
        stays = heir.is_none();
        heir.ok_or_else(|| Error::refused("nobody can take the task"))
    });
    if stays {
        return Ok(None);
    }
    let remark = format!("task {id} handed over to {}", heir?);
    let mailbox = team.mailbox(agent)?;
    let briefs = mailbox
        .peek()?
        .into_iter()
        .filter(|message| kind::is_brief(&message.kind));
    mailbox.mark_read(&briefs.map(|message| message.id).collect::<Vec<_>>())?;
    Ok(Some(remark))
}

fn ask(change: &mut Change<'_>, agent: &str, matter: Option<Matter>) -> Result<Option<String>> {
    let asked = matter.map(|matter| match matter {
        Matter::Alert { sort, text } => alert(WATCH, agent, &sort, text),
        Matter::Dialog { key, text, options } => {
            let (kind, from) = (DecisionKind::Permission, agent.to_owned());
            NewDecision {
                kind,
                from,
                text,
                options,
                key: Some(key),
                ..NewDecision::default()
            }
        }
    });
    // A dialog gains answers once its command is known.
    let is_same = |open: &NewDecision| {
        asked
            .as_ref()
            .is_some_and(|asked| (&asked.key, &asked.options) == (&open.key, &open.options))
    };
    change.withdraw(|decision| {
        let dialog =
            decision.asked.kind == DecisionKind::Permission && decision.asked.from == agent;
        (dialog || key_after(WATCH, agent, decision).is_some()) && !is_same(&decision.asked)
    })?;
    let Some(asked) = asked else { return Ok(None) };
    let text = one_line(&asked.text, 200);
    Ok(Some(format!(
        "needs you ({}): {text}",
        change.raise(asked)?
    )))
}

fn alert(prefix: &str, agent: &str, key: &str, text: String) -> NewDecision {
    let (from, options, key) = (
        agent.to_owned(),
        vec!["ok".to_owned()],
        Some(format!("{prefix}{agent}:{key}")),
    );
    NewDecision {
        kind: DecisionKind::Alert,
        from,
        text,
        options,
        key,
        ..NewDecision::default()
    }
}

fn key_after<'a>(prefix: &str, agent: &str, decision: &'a Decision) -> Option<&'a str> {
    decision
        .asked
        .key
        .as_deref()?
        .strip_prefix(prefix)?
        .strip_prefix(agent)?
        .strip_prefix(':')
}
