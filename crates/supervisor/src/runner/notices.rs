//! What the supervisor tells agents, their managers and the person.

use shogun_team::{Deed, Matter};

use super::Runner;
use crate::machine::{Concern, Reminder};

impl Runner {
    pub(super) fn reminder(&self, agent: &str, reminder: Reminder) -> Deed {
        let opening = match reminder {
            Reminder::Report => "You ended your turn.",
            Reminder::Resume => {
                "A crash or a rate limit cut your last turn short. Go on where you were."
            }
        };
        Deed::Remind(match &self.seats[agent].owed {
            Some(owed) => format!(
                "{opening} The team still waits for {}: {}. `shogun brief` has the details.",
                owed.what, owed.command
            ),
            None => opening.to_owned(),
        })
    }

    pub(super) fn unconfirmed_report(&self, agent: &str) -> Option<Deed> {
        let seat = &self.seats[agent];
        let owed = seat.owed.as_ref()?;
        let mut text = format!(
            "{agent} was reminded, and has still not given {}.",
            owed.what
        );
        if let Some(words) = &seat.presence.last_words {
            text += &format!(" Its last answer, unconfirmed:\n\n{words}");
        }
        text += &format!("\n\nTell it what to do with `shogun send {agent} '…'`");
        text += &owed.task.map_or(".".into(), |id| {
            format!(", or `shogun reassign {id}`, or `shogun cancel {id}`.")
        });
        Some(Deed::Silent {
            key: owed.key.clone(),
            manager: owed.manager.clone(),
            text,
        })
    }

    pub(super) fn matter(&self, agent: &str, concern: Concern) -> Matter {
        let (sort, text) = match concern {
            Concern::Dialog(dialog) => return self.dialog_matter(agent, dialog),
            Concern::IgnoresMail => (
                "mail",
                format!(
                    "{agent} leaves its mail unread, however often it is woken. Look at its pane."
                ),
            ),
            Concern::Held(hold) => (
                "held",
                format!(
                    "Mail for {agent} has been held for a long time ({hold}). `shogun explain {agent}` says why."
                ),
            ),
            Concern::LongTurn => (
                "turn",
                format!(
                    "{agent} has been busy for a long time with no sign of progress. It has not been interrupted."
                ),
            ),
            Concern::CrashLoop => (
                "crash",
                format!(
                    "The CLI of {agent} keeps exiting. It gets no work until a later launch holds; its pane shows the last error."
                ),
            ),
        };
        Matter::Alert {
            sort: sort.to_owned(),
            text,
        }
    }
}
