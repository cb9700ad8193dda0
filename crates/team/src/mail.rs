//! The team's inboxes.

use std::collections::HashSet;
use std::time::Duration;

use shogun_ledger::Letter;
use shogun_mailbox::{Draft, Mailbox, Message};
use shogun_store::Lock;

use crate::presence::Overview;
use crate::{Deed, PERSON, Result, Team, kind};

const READER_TIMEOUT: Duration = Duration::from_secs(10);

impl Team {
    /// The inbox of an agent, or of the person.
    ///
    /// # Errors
    /// Nobody has that name; no inbox is made.
    pub fn mailbox(&self, name: &str) -> Result<Mailbox> {
        let name = if name == PERSON {
            name
        } else {
            self.roster().get(name)?.id.as_str()
        };
        let home = self.home();
        let mailbox = Mailbox::open(&home.inboxes(), name)?;
        Ok(mailbox
            .archive_in(home.queue().join("archive/mail"))
            .cache_in(home.cache().join("mail")))
    }

    /// Shows unread mail to `hand_over`, and marks it read only once that has succeeded.
    ///
    /// `hand_over` may leave in the list just the messages that it took. Readers of one inbox take
    /// turns, so none gets what another got, and senders never wait for them.
    ///
    /// # Errors
    /// The inbox can't be read or written, or `hand_over` failed and the mail stays unread.
    pub fn take_mail(
        &self,
        name: &str,
        hand_over: impl FnOnce(&mut Vec<Message>) -> Result<()>,
    ) -> Result<Vec<Message>> {
        let mailbox = self.mailbox(name)?;
        let _turn = Lock::acquire(
            &self.home().cache().join(format!("{name}.reader")),
            READER_TIMEOUT,
        )?;
        let mut messages = mailbox.peek()?;
        hand_over(&mut messages)?;
        // A request to the supervisor stays unread until it is carried out, whoever has seen it.
        let stands = |message: &&Message| {
            kind::is_command(&message.kind) && Overview::read(self.home()).is_some()
        };
        let taken: Vec<_> = messages.iter().filter(|message| !stands(message)).collect();
        if !taken.is_empty() {
            self.note_handed(name, &taken)?;
            mailbox.mark_read(&taken.iter().map(|message| &message.id).collect::<Vec<_>>())?;
        }
        if taken.iter().any(|message| kind::is_brief(&message.kind)) {
            // The mail has been handed over; a status that lags is no reason to say otherwise.
            let _ = self.record(name, Deed::Started);
        }
        Ok(messages)
    }

    /// Puts letters in inboxes and returns the keys of those that are dealt with.
    ///
    /// An inbox that fails keeps its letters in the ledger, in order, and holds up no other.
    pub(crate) fn deliver(&self, letters: &[Letter]) -> Vec<String> {
        let mut failed = HashSet::new();
        let mut delivered = Vec::new();
        for letter in letters {
            if letter.to == crate::phone::ENDED_ORDERS {
                let noted = letter
                    .content
                    .parse()
                    .map(|id| self.note_ended_order(id, &letter.key));
                delivered.extend((!matches!(noted, Ok(Err(_)))).then(|| letter.key.clone()));
                continue;
            }
            // Mail for an agent that has left goes to the person rather than nowhere.
            let to = if self.roster().find(&letter.to).is_some() {
                letter.to.as_str()
            } else {
                PERSON
            };
            let from = if letter.from == to {
                crate::SUPERVISOR
            } else {
                &letter.from
            };
            let send = || -> Result<_> {
                Ok(self.mailbox(to)?.send(
                    Draft::new(from, &letter.content)
                        .kind(&letter.kind)
                        .key(&letter.key),
                )?)
            };
            if !failed.contains(to) && send().is_ok() {
                delivered.push(letter.key.clone());
            } else {
                failed.insert(to);
            }
        }
        delivered
    }
}
