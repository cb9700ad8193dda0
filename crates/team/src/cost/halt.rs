//! What hooks do about cost.

use std::time::{Duration, Instant};

use shogun_cli_adapters::{Event, Hook, Reply};
use shogun_roster::Agent;

use crate::presence::Presence;
use crate::{Result, Team};

/// Less than the ten minutes that a launch gives each hook.
const LONGEST_PARK: Duration = Duration::from_secs(540);

impl Team {
    /// Keeps what a hook says about limits, and about a session that `presence` does not know yet.
    pub(crate) fn note_spending(&self, agent: &Agent, hook: &Hook) -> Result<()> {
        let presence = self.presence(agent.id.as_str());
        let cli = presence.cli.as_deref().unwrap_or(self.cli_of(agent));
        match (&hook.event, &hook.usage) {
            (Event::Limits { windows }, _) => self.note_limits(cli, windows),
            (Event::Other | Event::SessionEnd, _) => Ok(()),
            // The end of each turn checks again, so a note that was lost is made good.
            (event, Some(log))
                if presence.usage.as_ref() != Some(log) || matches!(event, Event::Stop { .. }) =>
            {
                self.follow_usage(agent.id.as_str(), cli, log)
            }
            _ => Ok(()),
        }
    }

    /// The reply to an agent that a budget holds: no mail, and no tool.
    pub(crate) fn halt(
        &self,
        agent: &str,
        hook: &Hook,
        presence: &Presence,
    ) -> Result<Option<Reply>> {
        let Some(reason) = self.hold(agent) else {
            return Ok(None);
        };
        if !matches!(hook.event, Event::BeforeTool { .. }) {
            return Ok(Some(Reply::Nothing));
        }
        // Not every CLI lets a hook end the turn, and a looping model answers a refusal with
        // another call. While this hook waits, its CLI asks the model nothing.
        let parked = Instant::now();
        while presence.halted && parked.elapsed() < LONGEST_PARK && !self.home().stopping().exists()
        {
            if self.hold(agent).is_none() {
                return Ok(None);
            }
            std::thread::sleep(Duration::from_millis(500));
        }
        self.edit_presence(agent, |presence| presence.halted = true)?;
        Ok(Some(Reply::Halt(format!(
            "{reason} This call was not run. End your turn now; you will be told when to go on."
        ))))
    }
}
