//! What goes from the hub to a member: mail, the records that it needs, and code.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use shogun_ledger::{Excerpt, Records, TaskId};
use shogun_mailbox::{Draft, Message};

use super::Carrier;
use crate::{Result, Team, kind};

/// About the most mail in one parcel, in bytes; the rest goes in the next.
const MAIL_BYTES: usize = 400_000;

/// All that the hub has for one member now. A newer parcel makes an older one needless.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parcel {
    records: Excerpt,
    mail: BTreeMap<String, Vec<Message>>,
    trees: Vec<Tree>,
    /// The agents that a budget holds, and why.
    holds: BTreeMap<String, String>,
}

/// A task's branch, for an agent to work on or to review.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tree {
    agent: String,
    task: TaskId,
    /// The attempt to start on; none for a reviewer, who only reads it.
    attempt: Option<u32>,
    bundle: String,
}

/// What a member has stored of a parcel.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Receipt {
    /// The ids of the messages that are on its disk, by agent.
    stored: BTreeMap<String, Vec<String>>,
    /// Commits that it has, whose history need not be sent again. Emptied when a bundle did not fit.
    pub has: Vec<String>,
    /// Why some of it could not be stored. That part comes again.
    pub errors: Vec<crate::Error>,
}

impl Parcel {
    /// Whether it has anything for a member that has stored `earlier`.
    pub fn adds_to(&self, earlier: &Self) -> bool {
        !self.mail.is_empty() || self.records != earlier.records || self.holds != earlier.holds
    }
}

impl Team {
    /// On the hub, gathers what waits for a member that `has` these commits. Mail stays unread until its receipt.
    ///
    /// # Errors
    /// The ledger can't be read, or git or the carrier failed.
    pub fn pack(&self, member: &str, has: &[String], carrier: &dyn Carrier) -> Result<Parcel> {
        let agents: BTreeSet<_> = self
            .hosted_by(member)
            .map(|agent| agent.id.as_str())
            .collect();
        let (mut mail, mut room) = (BTreeMap::new(), MAIL_BYTES);
        for &agent in &agents {
            let mailbox = self.mailbox(agent)?;
            // A damaged inbox shows in `status`, and holds up no other.
            if mailbox.unread_count().unwrap_or(0) > 0 {
                let mut unread = mailbox.peek().unwrap_or_default();
                let fitting = unread.iter().take_while(|message| {
                    let fits = room > 0;
                    room = room.saturating_sub(message.content.len() + 200);
                    fits
                });
                unread.truncate(fitting.count().max(1));
                mail.insert(agent.to_owned(), unread);
            }
        }
        // Read after the mail, so that the records are at least as new as any letter about them.
        let ledger = self.snapshot()?;
        let mut trees = Vec::new();
        for (agent, messages) in &mail {
            let any = |kinds: &[&str]| {
                messages
                    .iter()
                    .any(|message| kinds.contains(&message.kind.as_str()))
            };
            let own = ledger.task_held_by(agent).filter(|task| {
                task.status.is_briefed() && any(&[kind::TASK_ASSIGNED, kind::TASK_REWORK])
            });
            let judged = ledger
                .open_tasks()
                .filter(|task| task.awaits(agent) && any(&[kind::REVIEW_REQUEST]));
            for (task, attempt) in own
                .map(|task| (task, Some(task.attempt)))
                .into_iter()
                .chain(judged.map(|task| (task, None)))
            {
                let transit = self.transit()?;
                let file = transit.path().join("bundle");
                if self.bundle_task(&ledger, task.id, has, &file)? {
                    trees.push(Tree {
                        agent: agent.clone(),
                        task: task.id,
                        attempt,
                        bundle: carrier.put(&file)?,
                    });
                }
            }
        }
        Ok(Parcel {
            records: ledger.excerpt(&agents)?,
            holds: self.holds(agents),
            mail,
            trees,
        })
    }

    /// On the hub, marks as read the mail that a member has stored.
    ///
    /// # Errors
    /// An inbox can't be written.
    pub fn take_receipt(&self, member: &str, receipt: &Receipt) -> Result<()> {
        for agent in self.hosted_by(member).map(|agent| agent.id.as_str()) {
            if let Some(ids) = receipt.stored.get(agent) {
                self.mailbox(agent)?.mark_read(ids)?;
            }
        }
        Ok(())
    }

    /// On a member, stores a parcel: code first and mail last, since the mail is what wakes an agent.
    ///
    /// # Errors
    /// The mirror can't be written. A failure that concerns one agent is in the receipt.
    pub fn unpack(&self, parcel: Parcel, carrier: &dyn Carrier) -> Result<Receipt> {
        let Parcel {
            mut records,
            mut mail,
            trees,
            holds,
        } = parcel;
        let mut receipt = Receipt::default();
        mail.retain(|agent, _| self.hosted().any(|hosted| hosted.id == agent.as_str()));
        for tree in trees
            .iter()
            .filter(|tree| mail.contains_key(&tree.agent))
            .collect::<Vec<_>>()
        {
            let transit = self.transit()?;
            let file = transit.path().join("bundle");
            if let Err(error) = carrier
                .get(&tree.bundle, &file)
                .and_then(|()| self.plant(&tree.agent, tree.task, tree.attempt, &file))
            {
                mail.remove(&tree.agent);
                receipt.errors.push(error);
            }
        }
        if receipt.errors.is_empty() {
            receipt.has = self.planted_commits()?;
        }
        for task in &mut records.tasks {
            // Briefs were written for the hub's copy of the workdir.
            if let (Some(there), Some(here), Some(agent)) =
                (self.move_workdir_here(task), &task.workdir, &task.assignee)
            {
                let briefs = mail.get_mut(agent).into_iter().flatten();
                for brief in briefs.filter(|message| {
                    [kind::TASK_ASSIGNED, kind::TASK_REWORK].contains(&message.kind.as_str())
                }) {
                    brief.content = brief.content.replace(&there, here);
                }
            }
        }
        self.ledger().mirror(records)?;
        self.obey_holds(holds)?;
        for (agent, messages) in mail {
            let (mailbox, stored) = (
                self.mailbox(&agent)?,
                receipt.stored.entry(agent).or_default(),
            );
            for Message {
                id,
                from,
                kind,
                content,
                ..
            } in messages
            {
                match mailbox.send(Draft::new(from, content).kind(kind).key(&id)) {
                    Ok(_) => stored.push(id),
                    Err(error) => {
                        receipt.errors.push(error.into());
                        break;
                    }
                }
            }
        }
        Ok(receipt)
    }
}
