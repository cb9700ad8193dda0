//! Performing the machine's actions.

use shogun_team::ledger::Records;
use shogun_team::presence::Presence;
use shogun_team::{Error, Result, SUPERVISOR, kind};

use super::facts::{RETIRE, START};
use super::{Runner, failed};
use crate::machine::{Action, Away, Event};

impl Runner {
    pub(super) fn perform(&mut self, agent: &str, action: Action) -> Result<()> {
        if !self.seats.contains_key(agent) {
            return Ok(());
        }
        let deed = match action {
            Action::Look => {
                let sight = self.look(agent);
                // A hook that fired before the screen was read must be heard before the screen is.
                let heard = self.read_agent(agent, sight.screen.is_prompt());
                self.tell(agent, Event::Seen(sight));
                return heard;
            }
            Action::WakeByChannel => self
                .send(agent, Self::wake_by_channel)
                .map(|()| "woken through its CLI's channel")?,
            Action::WakeByPaste => self
                .send(agent, Self::wake_by_paste)
                .map(|()| "woken by a nudge")?,
            Action::Reset => self.send(agent, Self::reset).map(|()| "context reset")?,
            Action::Submit => self
                .send(agent, |runner, agent| runner.press(agent, &["Enter"]))
                .map(|()| "Enter pressed again")?,
            Action::Answer(errand) => self
                .answer_dialog(agent, &errand)
                .map(|()| "dialog answered")?,
            Action::MarkFresh => {
                return self.edit_presence(agent, |presence| presence.fresh = true);
            }
            Action::MarkTurnOver => {
                self.team.note_turn_over(agent);
                return self.edit_presence(agent, |presence| presence.fresh = false);
            }
            Action::Redeliver => match self.team.redeliver(agent)? {
                0 => "its CLI is not running",
                _ => "its CLI is not running; the mail of its last turn will come again",
            },
            Action::Remind(reminder) => self.remind(agent, reminder).map(|()| "reminded")?,
            Action::ReportUnconfirmed => self
                .report_unconfirmed(agent)
                .map(|()| "reported as silent")?,
            Action::Launch { resume } => {
                self.route_by_mail(agent)?;
                self.launch(agent, resume).map(|()| "launched")?
            }
            Action::Remove => self
                .backend
                .stop(agent)
                .map_err(failed)
                .map(|()| "retired")?,
            Action::Finish {
                errand,
                carried_out,
            } => {
                self.finish(agent, &errand)?;
                if carried_out {
                    return Ok(());
                }
                "a request no longer applied, and was dropped"
            }
            Action::Raise(concern) => return self.raise(agent, concern),
            Action::SetAway(away) => return self.set_away(agent, away),
            Action::HandOver(why) => return self.hand_over(agent, why),
        };
        self.log.write(agent, deed);
        Ok(())
    }

    fn send(
        &mut self,
        agent: &str,
        send: impl FnOnce(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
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
    fn route_by_mail(&mut self, agent: &str) -> Result<()> {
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
        let Some(model) = model.filter(|model| !model.starts_with('-')) else {
            return Ok(());
        };
        let mut change = self.team.begin(SUPERVISOR)?;
        change.set_routed_model(agent, Some(model));
        change.commit()?;
        self.read_ledger()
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
            let mut change = self.team.begin(SUPERVISOR)?;
            change.fulfil(intent.id);
            change.commit()?;
        } else {
            self.team.mailbox(agent)?.mark_read(&[errand])?;
        }
        Ok(())
    }

    fn set_away(&mut self, agent: &str, away: Option<Away>) -> Result<()> {
        let why = away.map(|away| away.to_string());
        if self.team.snapshot()?.away().get(agent) == why.as_ref() {
            return Ok(());
        }
        let mut change = self.team.begin(SUPERVISOR)?;
        change.set_away(agent, why.as_deref());
        change.commit()?;
        self.log.write(
            agent,
            &why.map_or("takes work again".into(), |why| {
                format!("takes no work: {why}")
            }),
        );
        Ok(())
    }

    /// Moves the task only if another agent takes it in the same commit; otherwise it stays where
    /// its context is.
    fn hand_over(&mut self, agent: &str, why: Away) -> Result<()> {
        let mut change = self.team.begin(SUPERVISOR)?;
        let Some(id) = change
            .task_held_by(agent)
            .filter(|task| task.status.is_active())
            .map(|task| task.id)
        else {
            return Ok(());
        };
        let note = format!(
            "{agent} had this task, and could not go on ({why}). Look at what it left before you start."
        );
        change.reassign(id, None, Some(&note))?;
        let mut stays = false;
        let moved = change.finish(|ledger| {
            let heir = ledger.task(id)?.assignee.clone();
            stays = heir.is_none();
            heir.ok_or_else(|| Error::refused("nobody can take the task"))
        });
        if stays {
            return Ok(());
        }
        self.log
            .write(agent, &format!("task {id} handed over to {}", moved?));
        let mailbox = self.team.mailbox(agent)?;
        let briefs = mailbox
            .peek()?
            .into_iter()
            .filter(|message| kind::is_brief(&message.kind));
        mailbox.mark_read(&briefs.map(|message| message.id).collect::<Vec<_>>())?;
        Ok(())
    }
}
