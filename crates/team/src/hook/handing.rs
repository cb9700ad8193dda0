//! Choosing the mail that rides along with a hook's reply.

use shogun_cli_adapters::{Event, Hook};
use shogun_mailbox::Message;
use shogun_roster::Agent;

use crate::memory::STANDING_NOTES_BYTES;
use crate::presence::Presence;
use crate::verbs::status::NOTHING_TO_DO;
use crate::{Result, Team, kind, text};

const MORE_MAIL: &str = "More mail waits: run `shogun inbox` now.";
const LONG_BRIEF: &str = "Your context is new. Run `shogun brief` to see your role and your task.";
/// Left free in a reply, for the two notes above.
const NOTES_BYTES: usize = 200;
/// What a refusal of a tool call may carry.
const REFUSAL_BYTES: usize = 8_000;

impl Team {
    /// The brief, if the context has lost it, and the mail that this context may have.
    pub(super) fn hand_over(
        &self,
        agent: &Agent,
        hook: &Hook,
        presence: &Presence,
    ) -> Result<Option<String>> {
        let name = agent.id.as_str();
        let mut room = hook.room().saturating_sub(NOTES_BYTES);
        // A brief alone is no reason to make a turn go on.
        let briefs = presence.needs_brief && !matches!(hook.event, Event::Stop { .. });
        let mut brief = briefs
            .then(|| self.brief_of(agent))
            .transpose()?
            .map(|brief| brief.text);
        let tells = room >= STANDING_NOTES_BYTES && !matches!(hook.event, Event::Stop { .. });
        let notes = tells.then(|| self.untold_notes(name, briefs)).flatten();
        room = room.saturating_sub(notes.as_ref().map_or(0, String::len));
        let mut parts = Vec::new();
        if self.mailbox(name)?.unread_count()? > 0 {
            self.take_mail(name, |messages| {
                if let Some(brief) = &mut brief {
                    // Letters that Shogun wrote are pieces of the brief, which need not say them twice.
                    let letters = messages
                        .iter()
                        .filter(|message| message.content.starts_with("# "));
                    letters.for_each(|letter| *brief = brief.replace(&letter.content, ""));
                }
                keep_for_this_context(messages, presence);
                parts = pack(messages, &mut room);
                Ok(())
            })?;
        }
        if let Some(brief) = &brief {
            let brief = brief.trim_end_matches(NOTHING_TO_DO).trim_end();
            parts.insert(
                0,
                if brief.len() <= room {
                    brief
                } else {
                    LONG_BRIEF
                }
                .to_owned(),
            );
        }
        parts.splice(..0, notes);
        let prompted = matches!(hook.event, Event::Prompt { .. });
        if briefs || (prompted && presence.fresh) {
            // The mail is marked read by now, so nothing may keep the reply from going out.
            let _ = self.edit_presence(name, |presence| {
                presence.needs_brief &= !briefs;
                presence.fresh &= !prompted;
            });
        }
        Ok((!parts.is_empty()).then(|| parts.join("\n\n")))
    }

    /// The mail that this context may have, but only if some of it is `urgent`.
    pub(super) fn hand_over_urgent(
        &self,
        name: &str,
        presence: &Presence,
        urgent: impl Fn(&str) -> bool,
    ) -> Result<Option<String>> {
        let mut parts = Vec::new();
        if self.mailbox(name)?.unread_count()? > 0 {
            self.take_mail(name, |messages| {
                keep_for_this_context(messages, presence);
                messages.retain(|message| urgent(&message.kind));
                // One that is too long is left to the next hook: refusing for it would refuse
                // the very call that reads it.
                let notes = pack(messages, &mut { REFUSAL_BYTES });
                parts = if messages.is_empty() {
                    Vec::new()
                } else {
                    notes
                };
                Ok(())
            })?;
        }
        Ok((!parts.is_empty()).then(|| parts.join("\n\n")))
    }
}

/// Leaves out what must wait for a reset or a restart, and everything after it.
fn keep_for_this_context(messages: &mut Vec<Message>, presence: &Presence) {
    let waits = |message: &Message| {
        kind::is_command(&message.kind) || (kind::wants_fresh_context(message) && !presence.fresh)
    };
    messages.truncate(messages.iter().position(waits).unwrap_or(messages.len()));
}

/// Keeps the messages that fit in `room`, and gives their text, with a note if more wait.
fn pack(messages: &mut Vec<Message>, room: &mut usize) -> Vec<String> {
    let mut parts = Vec::new();
    for message in messages.iter() {
        let shown = text::mail(std::slice::from_ref(message))
            .trim_end()
            .to_owned();
        let Some(left) = room.checked_sub(shown.len() + 2) else {
            break;
        };
        *room = left;
        parts.push(shown);
    }
    if parts.len() < messages.len() {
        messages.truncate(parts.len());
        parts.push(MORE_MAIL.to_owned());
    }
    parts
}
