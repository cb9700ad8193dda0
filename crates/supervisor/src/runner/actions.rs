//! Performing the machine's actions.

use std::time::{Duration, Instant};

use shogun_team::presence::Presence;
use shogun_team::{Deed, ErrorKind, Result, kind};

use super::facts::{RETIRE, START};
use super::{Runner, failed};
use crate::machine::{Action, Event};

/// Longer than the pause between two looks at an agent that is in a turn.
const LIVELY: Duration = Duration::from_secs(2);

impl Runner {
    pub(super) fn perform(&mut self, agent: &str, action: Action) -> Result<()> {
        if !self.seats.contains_key(agent) {
            return Ok(());
        }
        let remark = remark(&action);
        match action {
            Action::Look => {
                let sight = self.look(agent);
                self.lively_until = Some(Instant::now() + LIVELY);
                // A hook that fired before the screen was read must be heard before the screen is.
                let heard = self.read_agent(agent, sight.screen.is_prompt());
                self.tell(agent, Event::Seen(sight));
                heard?;
            }
            Action::WakeByChannel => self.send(agent, Self::wake_by_channel)?,
            Action::WakeByPaste => self.send(agent, Self::wake_by_paste)?,
            Action::Reset => self.send(agent, Self::reset)?,
            Action::Submit => self.send(agent, |runner, agent| runner.press(agent, &["Enter"]))?,
            Action::Answer(errand) => self.answer_dialog(agent, &errand)?,
            Action::MarkFresh => self.edit_presence(agent, |presence| presence.fresh = true)?,
            Action::MarkTurnOver => {
                self.team.note_turn_over(agent);
                self.edit_presence(agent, |presence| presence.fresh = false)?;
            }
            Action::Redeliver => drop(self.team.redeliver(agent)?),
            Action::Launch { resume } => {
                self.route_by_mail(agent);
                self.launch(agent, resume)?;
            }
            Action::Remove => self.backend.stop(agent).map_err(failed)?,
            Action::Finish { errand, .. } => self.finish(agent, &errand)?,
            Action::Remind(reminder) => self.record(agent, self.reminder(agent, reminder)),
            Action::ReportUnconfirmed => self
                .unconfirmed_report(agent)
                .into_iter()
                .for_each(|deed| self.record(agent, deed)),
            Action::Raise(concern) => self.record(
                agent,
                Deed::Ask(concern.map(|concern| self.matter(agent, concern))),
            ),
            Action::SetAway(away) => {
                self.record(agent, Deed::Away(away.map(|away| away.to_string())))
            }
            Action::HandOver(why) => self.record(agent, Deed::HandOver(why.to_string())),
        }
        if let Some(remark) = remark {
            self.log.write(agent, remark);
        }
        Ok(())
    }

    /// The machine says each thing once, so what can't be written now is kept for later.
    pub(super) fn record(&mut self, agent: &str, deed: Deed) {
        if !self.unrecorded.iter().any(|(waiting, _)| waiting == agent) {
            match self.team.record(agent, deed.clone()) {
                Ok(remark) => {
                    return remark
                        .iter()
                        .for_each(|remark| self.log.write(agent, remark));
                }
                Err(error) if error.kind == ErrorKind::Refused => {
                    return self.log.error(agent, &error);
                }
                Err(error) => self.log.error(agent, &error),
            }
        }
        self.unrecorded.push((agent.to_owned(), deed));
        self.post.retry_later();
    }

    fn send(
        &mut self,
        agent: &str,
        send: impl FnOnce(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        // The CLI needs the processor now.
        self.lively_until = None;
        send(self, agent).inspect_err(|_| self.tell(agent, Event::SendFailed))
    }

    /// Writes the runner's copy too, so that its own write is not taken for a hook's.
    pub(super) fn edit_presence(
        &mut self,
        agent: &str,
        edit: impl FnOnce(&mut Presence),
    ) -> Result<()> {
        let Some(seat) = self.seats.get_mut(agent) else {
            return Ok(());
        };
        let mut unheard = false;
        let presence = self.team.edit_presence(agent, |presence| {
            if *presence == Presence::default() {
                *presence = seat.presence.clone();
            }
            unheard = presence.signal != seat.presence.signal;
            edit(presence);
        })?;
        if !unheard {
            seat.presence = presence;
        }
        Ok(())
    }

    /// Takes the model out of `model_switch` mail, which reads `/model NAME` or just `NAME`.
    fn route_by_mail(&mut self, agent: &str) {
        let switch = self.seats[agent]
            .commands
            .first()
            .filter(|message| message.kind == kind::MODEL_SWITCH);
        let model = switch.and_then(|message| {
            message
                .content
                .split_whitespace()
                .find(|word| *word != "/model")
        });
        if let Some(model) = model
            .filter(|model| !model.starts_with('-'))
            .map(str::to_owned)
        {
            self.record(agent, Deed::Routed(model.clone()));
            self.seats
                .entry(agent.to_owned())
                .and_modify(|seat| seat.routed_model = Some(model));
        }
    }

    fn finish(&mut self, agent: &str, errand: &str) -> Result<()> {
        let Some(seat) = self.seats.get_mut(agent) else {
            return Ok(());
        };
        if errand == RETIRE {
            self.seats.remove(agent);
            self.tell(agent, Event::Left);
        } else if errand == START {
            seat.new = false;
        } else if let Some(intent) = seat
            .intents
            .iter()
            .find(|intent| intent.id.to_string() == errand)
        {
            let deed = Deed::Fulfilled(intent.id);
            self.record(agent, deed);
        } else if seat.commands.iter().any(|message| message.id == errand) {
            self.team.mailbox(agent)?.mark_read(&[errand])?;
        }
        Ok(())
    }
}

/// The log's line for an action, unless it is too frequent or the ledger has its own.
fn remark(action: &Action) -> Option<&'static str> {
    Some(match action {
        Action::WakeByChannel => "woken through its CLI's channel",
        Action::WakeByPaste => "woken by a nudge",
        Action::Reset => "context reset",
        Action::Submit => "Enter pressed again",
        Action::Answer(_) => "dialog answered",
        Action::Redeliver => "its CLI is not running",
        Action::Remind(_) => "reminded",
        Action::ReportUnconfirmed => "reported as silent",
        Action::Launch { .. } => "launched",
        Action::Remove => "retired",
        Action::Finish {
            carried_out: false, ..
        } => "a request no longer applied, and was dropped",
        _ => return None,
    })
}
