//! Facts about the running agents. They live under `run/`, and may all be deleted.

mod handed;
mod overview;

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shogun_cli_adapters::{Channel, UsageLog};
use shogun_store::Lock;

pub use overview::{Overview, Seen};

use crate::{Home, Result, Team};

/// Short, since a hook that waits holds up its CLI.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

/// What launches and hooks have told of one agent's CLI.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Presence {
    /// The CLI that was last launched for it.
    pub cli: Option<String>,
    /// Its conversation, by the id that resumes it.
    pub session: Option<String>,
    /// Where its CLI records this conversation's tokens.
    pub usage: Option<UsageLog>,
    /// The way to wake it without typing.
    pub channel: Option<Channel>,
    /// The latest hook that said what it is doing, and when.
    pub signal: Option<(Signal, Timestamp)>,
    /// Nothing has been said in its context, so a new task may start there.
    pub fresh: bool,
    /// Its context was reset or summarised, and it has not been told its role and task since.
    pub needs_brief: bool,
    /// The end of its last turn: its answer, or the error.
    pub last_words: Option<String>,
    /// The command that its CLI is asking permission for.
    pub request: Option<String>,
    /// It has been told that the team is shutting down.
    pub told_to_stop: bool,
    /// A budget has refused one of its tool calls, and it has not been told to go on.
    pub halted: bool,
}

/// The meaning of a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// A session began: at launch, on resume or after a reset.
    SessionStarted,
    /// A prompt was taken or a tool ran.
    Working,
    /// A dialog may be about to show.
    Asking,
    /// The model finished its turn.
    TurnEnded,
    /// The turn was interrupted, or failed.
    TurnAborted,
    /// The turn ended on a rate limit.
    Limited,
}

/// How a CLI is being started.
#[derive(Clone, Debug)]
pub struct Launched {
    /// Its name.
    pub cli: String,
    /// Whether it goes on with its last conversation.
    pub resumed: bool,
    /// The channel that its launch plan sets up.
    pub channel: Option<Channel>,
}

impl Presence {
    /// The conversation that a launch of `cli` can go on with. An empty one is never saved.
    pub fn resumable(&self, cli: &str) -> Option<&str> {
        self.session
            .as_deref()
            .filter(|_| !self.fresh && self.cli.as_deref().is_none_or(|own| own == cli))
    }
}

impl Home {
    /// The folder of the agents' [`Presence`] files. No sandbox is opened to it.
    pub fn presences(&self) -> PathBuf {
        self.run().join("agents")
    }

    /// The file that exists while `shogun down` waits for turns to end.
    pub fn stopping(&self) -> PathBuf {
        self.run().join("stopping")
    }
}

impl Team {
    /// What is known of an agent's CLI: nothing, if its file is missing or damaged.
    pub fn presence(&self, agent: &str) -> Presence {
        let bytes = std::fs::read(self.presence_file(agent)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Changes an agent's presence, and returns it as it now is.
    ///
    /// # Errors
    /// Its file can't be locked or written.
    pub fn edit_presence(&self, agent: &str, edit: impl FnOnce(&mut Presence)) -> Result<Presence> {
        let path = self.presence_file(agent);
        let _lock = Lock::acquire(&path.with_extension("lock"), LOCK_TIMEOUT)?;
        let before = self.presence(agent);
        let mut presence = before.clone();
        edit(&mut presence);
        if presence != before {
            shogun_store::replace_unsynced(&path, &serde_json::to_vec(&presence)?)?;
        }
        Ok(presence)
    }

    /// Notes that an agent's CLI is about to start, and makes unread again the mail of a turn that
    /// its last one never finished.
    ///
    /// # Errors
    /// Its presence or its inbox can't be written.
    pub fn note_launch(&self, agent: &str, launched: &Launched) -> Result<()> {
        self.edit_presence(agent, |presence| {
            let old = std::mem::take(presence);
            if launched.resumed {
                (presence.session, presence.usage) = (old.session, old.usage);
            }
            presence.last_words = old.last_words;
            presence.cli = Some(launched.cli.clone());
            presence.channel = launched.channel.clone();
            presence.fresh = !launched.resumed;
            presence.needs_brief = !launched.resumed || old.needs_brief;
        })?;
        self.redeliver(agent).map(drop)
    }

    fn presence_file(&self, agent: &str) -> PathBuf {
        self.home().presences().join(format!("{agent}.json"))
    }
}
