//! Chasing an agent that has gone quiet while the team waits for it.

use super::agent::Agent;
use super::step::Step;
use super::{Action, Reminder, State};

#[derive(Debug, Default)]
pub(super) struct Reminders {
    stage: Stage,
    /// A crash or a limit ended the last turn, so the agent has yet to finish it.
    pub cut_short: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    Trusted,
    Reminded,
    Reported,
}

impl Reminders {
    pub fn duty_changed(&mut self, had_one: bool) {
        self.stage = Stage::Trusted;
        // What the turn was for is finished, cancelled or with someone else.
        self.cut_short &= !had_one;
    }
}

impl Agent {
    /// Reminders are mail, so they reach the agent as safely as any other.
    pub(super) fn remind(&mut self, step: &mut Step) {
        let state = self.state();
        let at_rest = matches!(state, State::Idle | State::Drafting | State::Unknown)
            && (self.turn.is_none() || state == State::Drafting)
            && !self.waking.is_pending();
        if !at_rest || self.limited || self.work.stopped || self.mail.is_some() {
            return;
        }
        if self.work.duty.as_ref().is_some_and(|duty| duty.waits) {
            return;
        }
        if self.reminders.cut_short {
            self.reminders.cut_short = false;
            self.quiet_since = step.now;
            return step.push(Action::Remind(Reminder::Resume));
        }
        let (action, next) = match self.reminders.stage {
            _ if self.work.duty.is_none() => return,
            Stage::Trusted => (Action::Remind(Reminder::Report), Stage::Reminded),
            Stage::Reminded => (Action::ReportUnconfirmed, Stage::Reported),
            Stage::Reported => return,
        };
        // A CLI with no hooks may be at work, or dead, with nobody having looked.
        if step.reached(self.quiet_since + step.policy.remind_after) && self.view.is_current(step) {
            self.reminders.stage = next;
            self.quiet_since = step.now;
            step.push(action);
            self.view.expect_change(step.now);
        }
    }
}
