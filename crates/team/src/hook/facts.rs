//! What a hook call says about its CLI.

use jiff::{SignedDuration, Timestamp};
use shogun_cli_adapters::{Event, Hook, StartSource};

use crate::presence::{Presence, Signal};

/// "Still working" is written no more often than this, so that most tool hooks write nothing.
const HEARTBEAT: SignedDuration = SignedDuration::from_secs(2);
/// How much of an answer is kept, for the manager of an agent that never reports.
const LAST_WORDS_BYTES: usize = 8_000;

pub(super) fn note(presence: &mut Presence, hook: &Hook) {
    if begins_context(presence, hook) {
        (presence.fresh, presence.needs_brief) = (true, true);
    }
    if matches!(
        hook.event,
        Event::SessionStart { .. } | Event::Prompt { .. }
    ) || presence.session.is_none()
    {
        presence.session = hook.session.clone().or(presence.session.take());
    }
    if !hook.is_from_subagent() && hook.event != Event::SessionEnd {
        presence.usage = hook.usage.clone().or(presence.usage.take());
        presence.channel = hook.channel.clone().or(presence.channel.take());
    }
    match &hook.event {
        Event::SessionStart {
            source: StartSource::Compact,
        }
        | Event::Compacted => presence.needs_brief = true,
        Event::SessionStart { .. } => signal(presence, Signal::SessionStarted),
        Event::Prompt { .. } => {
            (presence.request, presence.last_words) = (None, None);
            signal(presence, Signal::Working);
        }
        // A helper can outlive the turn that started it, so its tools prove no turn.
        Event::BeforeTool { .. } | Event::AfterTool
            if hook.is_from_subagent() && !is_in_turn(presence) => {}
        Event::BeforeTool { .. } | Event::AfterTool | Event::Stop { .. } => {
            presence.fresh = false;
            let recent = |at| Timestamp::now().duration_since(at).abs() < HEARTBEAT;
            if !matches!(presence.signal, Some((Signal::Working, at)) if recent(at)) {
                signal(presence, Signal::Working);
            }
        }
        Event::PermissionRequest { command, .. } => {
            presence.request = command.clone();
            signal(presence, Signal::Asking);
        }
        Event::Dialog { .. } => signal(presence, Signal::Asking),
        Event::Failure { limited, message } => {
            presence.fresh = false;
            presence.last_words = Some(clip(message));
            signal(
                presence,
                if *limited {
                    Signal::Limited
                } else {
                    Signal::TurnAborted
                },
            );
        }
        Event::Interrupted | Event::SessionEnd | Event::Limits { .. } | Event::Other => {}
    }
}

/// The turn is over: no mail made it go on.
pub(super) fn note_end(presence: &mut Presence, hook: &Hook) {
    (presence.fresh, presence.told_to_stop) = (false, false);
    match &hook.event {
        Event::Stop { answer, .. } => {
            presence.last_words = answer.as_deref().map(clip);
            signal(presence, Signal::TurnEnded);
        }
        _ => signal(presence, Signal::TurnAborted),
    }
}

/// Some CLIs report a context's first prompt before its start, so a new session id counts too,
/// and the late start of a known session does not.
fn begins_context(presence: &Presence, hook: &Hook) -> bool {
    let known = hook.session.is_some() && hook.session == presence.session;
    match hook.event {
        Event::SessionStart {
            source: StartSource::Clear,
        } => true,
        Event::SessionStart {
            source: StartSource::Startup,
        } => !known,
        Event::Prompt { .. } => !known && hook.session.is_some() && presence.session.is_some(),
        _ => false,
    }
}

fn is_in_turn(presence: &Presence) -> bool {
    matches!(presence.signal, Some((Signal::Working | Signal::Asking, _)))
}

fn signal(presence: &mut Presence, signal: Signal) {
    presence.signal = Some((signal, Timestamp::now()));
}

fn clip(text: &str) -> String {
    text[..text.floor_char_boundary(LAST_WORDS_BYTES)].to_owned()
}
