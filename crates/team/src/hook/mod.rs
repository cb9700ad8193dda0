//! What Shogun does when an agent's CLI calls a hook: it notes the facts, guards the shell, and
//! hands over mail so that no model call is spent on fetching it.

mod facts;
mod handing;
#[cfg(test)]
mod tests;

use std::path::Path;

use shogun_cli_adapters::{Event, Hook, Reply, StartSource, is_allowed};
use shogun_roster::Agent;

use crate::presence::Presence;
use crate::{Result, Team, kind};

const SHUTDOWN: &str =
    "The team is shutting down. Save what you have, and end your turn now. Your task stays yours.";

impl Team {
    /// Takes one hook call of an agent's CLI, and gives the reply.
    ///
    /// It never fails, since a CLI must go on whatever state the home is in: mail that can't be
    /// handed over stays unread, and the supervisor reads the screen where facts are missing.
    /// `user_home` is the person's home folder, which the guard protects.
    pub fn on_hook(&self, agent: &Agent, hook: &Hook, user_home: Option<&Path>) -> Reply {
        let name = agent.id.as_str();
        let _ = self.note_spending(agent, hook);
        if matches!(hook.event, Event::Limits { .. } | Event::Other) {
            return Reply::Nothing;
        }
        if let Event::BeforeTool {
            command: Some(command),
            ..
        } = &hook.event
            && let Some(reason) = self.refusal(name, hook, command, user_home)
        {
            return Reply::Deny(reason);
        }
        // Noted before any mail is marked read, so that the supervisor sees a busy agent take it.
        let Ok(presence) = self.edit_presence(name, |presence| facts::note(presence, hook)) else {
            return Reply::Nothing;
        };
        let reply = self.answer_hook(agent, hook, &presence).unwrap_or_default();
        if matches!(hook.event, Event::Stop { .. } | Event::Interrupted) && reply == Reply::Nothing
        {
            self.note_turn_over(name);
            let _ = self.edit_presence(name, |presence| facts::note_end(presence, hook));
        }
        reply
    }

    fn refusal(
        &self,
        agent: &str,
        hook: &Hook,
        command: &str,
        user_home: Option<&Path>,
    ) -> Option<String> {
        let project = self.project();
        let mut guard = self.guard(Some(agent), hook.cwd.as_deref().unwrap_or(&project));
        if let Some(user_home) = user_home {
            guard = guard.user_home(user_home);
        }
        guard.judge(command).reason().map(str::to_owned)
    }

    fn answer_hook(&self, agent: &Agent, hook: &Hook, presence: &Presence) -> Result<Reply> {
        let name = agent.id.as_str();
        self.home().refuse_links()?;
        if self.home().stopping().exists() {
            return self.tell_to_stop(name, hook, presence);
        }
        if let Some(reply) = self.halt(name, hook, presence)? {
            return Ok(reply);
        }
        Ok(match &hook.event {
            // The CLI's own rules are as old as its launch; `allow` may have grown since.
            Event::PermissionRequest {
                command: Some(command),
                ..
            } if is_allowed(command, &self.settings().allow) => Reply::Allow,
            // The model chose this call before the change of mind, so it must not run as it is.
            Event::BeforeTool { .. } if !hook.is_from_subagent() => {
                let urgent = |kind: &str| matches!(kind, kind::STOP | kind::AMENDMENT);
                self.hand_over_urgent(name, presence, urgent)?.map_or(Reply::Nothing, |mail| {
                    Reply::Deny(format!("This call was not run, because mail came first. Make it again if it still fits.\n\n{mail}"))
                })
            }
            _ if hook.room() == 0 => Reply::Nothing,
            // Any other start is followed by a prompt, whose hook brings the brief with the mail.
            Event::SessionStart { source } if *source != StartSource::Compact => Reply::Nothing,
            Event::Stop { .. } => self
                .hand_over(agent, hook, presence)?
                .map_or(Reply::Nothing, Reply::Continue),
            _ => self
                .hand_over(agent, hook, presence)?
                .map_or(Reply::Nothing, Reply::Context),
        })
    }

    fn tell_to_stop(&self, name: &str, hook: &Hook, presence: &Presence) -> Result<Reply> {
        if presence.told_to_stop
            || hook.is_from_subagent()
            || !matches!(hook.event, Event::BeforeTool { .. })
        {
            return Ok(Reply::Nothing);
        }
        self.edit_presence(name, |presence| presence.told_to_stop = true)?;
        Ok(Reply::Deny(format!("This call was not run. {SHUTDOWN}")))
    }
}
