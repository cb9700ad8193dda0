//! The mail that an agent has been handed in the turn that is running.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use shogun_ledger::Records;
use shogun_mailbox::Message;

use crate::{Error, Result, Team, kind};

impl Team {
    /// Makes the mail of an unfinished turn unread again, marked as a repeat, and says how much.
    /// The brief of a task that the agent no longer has stays read.
    ///
    /// # Errors
    /// The inbox or the ledger can't be read or written; the next call tries again.
    pub fn redeliver(&self, agent: &str) -> Result<usize> {
        let Some(text) = shogun_store::read_text(&self.handed_file(agent))? else {
            return Ok(0);
        };
        let has_task = self
            .snapshot()?
            .task_held_by(agent)
            .is_some_and(|task| task.status.is_briefed());
        let handed: Vec<(String, bool)> = text.lines().flat_map(serde_json::from_str).collect();
        let last_brief = handed
            .iter()
            .rposition(|(_, is_brief)| *is_brief)
            .filter(|_| has_task);
        let wanted = handed
            .iter()
            .enumerate()
            .filter(|(place, (_, is_brief))| !is_brief || Some(*place) == last_brief);
        let ids: Vec<_> = wanted.map(|(_, (id, _))| id).collect();
        let count = self.mailbox(agent)?.mark_unread(&ids)?;
        self.note_turn_over(agent);
        Ok(count)
    }

    /// Notes that an agent's turn has ended, so that the mail it was handed is dealt with.
    pub fn note_turn_over(&self, agent: &str) {
        // If this fails, the worst that follows is a message marked as a repeat.
        let _ = fs::remove_file(self.handed_file(agent));
    }

    /// Only a launched agent has turns: a script that reads in its name gets no repeats.
    pub(crate) fn note_handed(&self, agent: &str, messages: &[&Message]) -> Result<()> {
        if !self.presence_file(agent).exists() {
            return Ok(());
        }
        let mut lines = String::new();
        for message in messages {
            lines += &serde_json::to_string(&(&message.id, kind::is_brief(&message.kind)))?;
            lines.push('\n');
        }
        let path = self.handed_file(agent);
        let file = File::options().create(true).append(true).open(&path);
        file.and_then(|mut file| file.write_all(lines.as_bytes()))
            .map_err(Error::at("write", &path))
    }

    /// Among the caches, since `shogun inbox` writes it from inside a sandbox.
    fn handed_file(&self, agent: &str) -> PathBuf {
        self.home().cache().join(format!("{agent}.handed"))
    }
}
