//! What follows from every change to the ledger: tasks move on, agents get work, mail goes out.

mod assignment;
mod brief;
mod letters;
mod quoting;
mod stages;

use std::ops::{Deref, DerefMut};

use jiff::Timestamp;
use serde::Serialize;
use shogun_ledger::Transaction;

pub use letters::kind;
pub use stages::Pipeline;

use crate::{Error, ErrorKind, Result, SUPERVISOR, Team};

/// A ledger [`Transaction`] that, when it ends, also unblocks, assigns and mails.
pub struct Change<'a> {
    team: &'a Team,
    transaction: Transaction,
    key: Option<String>,
}

impl Team {
    /// Starts a change in the name of `actor`, and holds off other writers until it ends.
    ///
    /// # Errors
    /// The ledger can't be locked or read.
    pub fn begin(&self, actor: &str) -> Result<Change<'_>> {
        self.require_hub()?;
        Ok(Change {
            team: self,
            transaction: self.ledger().begin(actor, Timestamp::now())?,
            key: None,
        })
    }

    /// Does what is due with no new change: delivers what a crash left, and hands out work after
    /// the roster or settings changed.
    ///
    /// # Errors
    /// The ledger can't be locked, read or written.
    pub fn settle(&self) -> Result<()> {
        if self.member().is_some() {
            Ok(())
        } else {
            self.begin(SUPERVISOR)?.commit()
        }
    }
}

impl<'a> Change<'a> {
    /// The team that is changed.
    pub fn team(&self) -> &'a Team {
        self.team
    }

    /// Commits the change with all that follows from it.
    ///
    /// # Errors
    /// The commit could not be written, and nothing changed.
    pub fn commit(self) -> Result<()> {
        self.finish(|_| Ok(()))
    }

    /// As [`commit`](Self::commit), and returns `reply`, which sees the ledger as it will be.
    ///
    /// # Errors
    /// `reply` failed or the commit could not be written, and nothing changed.
    pub fn finish<T: Serialize>(
        mut self,
        reply: impl FnOnce(&Transaction) -> Result<T>,
    ) -> Result<T> {
        self.advance_stages()?;
        self.assign_ready()?;
        self.write_letters()?;
        let reply = reply(&self.transaction)?;
        if let Some(key) = self.key {
            self.transaction
                .keep_reply(key, serde_json::to_string(&reply)?);
        }
        let committed = self.transaction.commit()?;
        let delivered = self.team.deliver(committed.outbox());
        // The change is safe, so the verb has succeeded; the next writer tidies what is left.
        let _ = committed.tidy(delivered);
        Ok(reply)
    }

    /// Adds mail from the actor to the commit.
    pub fn mail(&mut self, to: &str, kind: &str, content: String) {
        let from = if self.actor() == to {
            SUPERVISOR
        } else {
            self.actor()
        }
        .to_owned();
        self.post(to, &from, kind, content);
    }

    /// For a change that is committed although its verb is refused, so that a repeat is refused too.
    pub(crate) fn unkeyed(self) -> Self {
        Self { key: None, ..self }
    }

    pub(crate) fn keyed(self, key: Option<String>) -> Result<Self> {
        if let Some(key) = &key
            && let Some(reply) = self.reply_to(key)?
        {
            self.commit()?;
            return Err(Error::new(ErrorKind::Repeated, reply));
        }
        Ok(Self { key, ..self })
    }
}

impl Deref for Change<'_> {
    type Target = Transaction;

    fn deref(&self) -> &Transaction {
        &self.transaction
    }
}

impl DerefMut for Change<'_> {
    fn deref_mut(&mut self) -> &mut Transaction {
        &mut self.transaction
    }
}
