//! Getting an agent to read its mail, without harming anything.

use std::time::{Duration, Instant};

use super::agent::Agent;
use super::policy::doubled;
use super::step::Step;
use super::{Action, Hold, Input, ResetStyle, Screen, State, Typing, Unread};

/// How long a CLI has to act on Enter before it is pressed again.
const ENTER_AGAIN: Duration = Duration::from_millis(300);
const MOST_ENTERS: u32 = 4;
/// How long a wake-up may go without any sign that it arrived.
const CONFIRM: Duration = Duration::from_secs(3);
/// A CLI that does not announce a reset is given this long to make it.
const SILENT_RESET: Duration = Duration::from_millis(130);
const LONGEST_RESET: Duration = Duration::from_secs(10);
/// Mail that arrives this soon after a wake-up is covered by it.
const BURST: Duration = Duration::from_secs(2);
/// Wake-ups that an agent may ignore before it is reset.
const NUDGES_BEFORE_RESET: u32 = 2;

#[derive(Debug, Default)]
pub(super) struct Waking {
    pub has_channel: bool,
    /// A hook of this CLI has reported a turn.
    pub has_hooks: bool,
    channel_broken: bool,
    pending: Option<Pending>,
    woken: Option<Woken>,
    /// When the oldest and the newest unread message arrived.
    arrivals: Option<(Instant, Instant)>,
    /// The task mail that already has its fresh context.
    cleared_for: Option<String>,
}

/// Something sent to the CLI, and not yet seen to arrive.
#[derive(Debug)]
struct Pending {
    what: Sent,
    /// When the last key went out.
    at: Instant,
    enters: u32,
    /// A hook has reported a new session since.
    announced: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Sent {
    Channel,
    Paste,
    /// With the errand that asked for it, if one did.
    Reset(Option<String>),
}

/// The wake-ups made for mail that is still unread.
#[derive(Debug)]
struct Woken {
    at: Instant,
    nudges: u32,
    /// A reset came since, so the next wake-up is due at once.
    was_reset: bool,
    gave_up: bool,
}

impl Waking {
    pub fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    pub fn is_resetting(&self) -> bool {
        matches!(
            self.pending,
            Some(Pending {
                what: Sent::Reset(_),
                ..
            })
        )
    }

    pub fn gave_up(&self) -> bool {
        self.woken.as_ref().is_some_and(|woken| woken.gave_up)
    }

    pub fn turn_began(&mut self) {
        if !self.is_resetting() {
            self.pending = None;
        }
    }

    fn channel_failed(&mut self) {
        self.channel_broken = true;
        if self
            .pending
            .take_if(|pending| pending.what == Sent::Channel)
            .is_some()
        {
            self.forget_nudges();
        }
    }

    /// The wake-ups so far had no fair chance, so they don't count against the agent.
    pub fn forget_nudges(&mut self) {
        self.woken = None;
    }

    /// The CLI is gone, and with it all that was sent to it.
    pub fn start_over(&mut self) {
        *self = Self {
            arrivals: self.arrivals,
            ..Self::default()
        };
    }
}

impl Agent {
    pub(super) fn on_mail(&mut self, step: &mut Step, mail: Option<Unread>) {
        let (old, new) = (self.mail.as_ref(), mail.as_ref());
        if old.map(|mail| &mail.oldest) != new.map(|mail| &mail.oldest) {
            self.waking.arrivals = Some((step.now, step.now));
            self.waking.woken = None;
            self.quiet_since = step.now;
            // Only a running turn reads mail, even if neither hook nor look showed one.
            let seems_idle = self.turn.is_none() && self.view.input().is_some();
            if old.is_some() && seems_idle && !self.waking.is_resetting() {
                self.begin_turn(step.now);
                self.view.expect_change(step.now);
            }
        } else if old != new
            && let Some((_, newest)) = &mut self.waking.arrivals
        {
            *newest = step.now;
        }
        self.mail = mail;
    }

    pub(super) fn on_send_failed(&mut self, step: &mut Step) {
        if self
            .waking
            .pending
            .as_ref()
            .is_some_and(|pending| pending.what == Sent::Channel)
        {
            return self.waking.channel_failed();
        }
        self.waking.pending = None;
        self.waking.forget_nudges();
        self.view.distrust(step.now);
    }

    pub(super) fn session_started(&mut self, step: &mut Step) {
        // Only the screen can end the reset: a late hook of an earlier session looks just the same.
        if self.fresh && self.waking.is_resetting() {
            self.waking
                .pending
                .iter_mut()
                .for_each(|pending| pending.announced = true);
            self.view.is_current(step);
        }
    }

    /// Follows up on what was last sent: presses a swallowed Enter again, but
    /// never pastes twice.
    pub(super) fn confirm(&mut self, step: &mut Step) {
        let input = self.view.input();
        let Some(pending) = &mut self.waking.pending else {
            return;
        };
        if !step.just_looked {
            return;
        }
        let waited = step.now - pending.at;
        let own_text = match pending.what {
            Sent::Channel => None,
            Sent::Paste => Some(Input::Nudge),
            Sent::Reset(_) => Some(Input::ResetCommand),
        };
        if own_text.is_some() && input == own_text && pending.enters < MOST_ENTERS {
            if waited >= doubled(ENTER_AGAIN, pending.enters - 1, CONFIRM) {
                if self.view.copy_mode || self.turn.is_some() {
                    self.waking.pending = None;
                    return self.waking.forget_nudges();
                }
                (pending.at, pending.enters) = (step.now, pending.enters + 1);
                step.push(Action::Submit);
                self.view.expect_change(step.now);
            }
            return;
        }
        match pending.what {
            Sent::Reset(_) => {
                let settle = match self.profile.reset {
                    ResetStyle::Announced => CONFIRM,
                    _ => SILENT_RESET,
                };
                let taken = input.is_some() && input != own_text;
                if (taken && pending.announced) || (input == Some(Input::Empty) && waited >= settle)
                {
                    self.reset_done(step);
                } else if waited >= LONGEST_RESET {
                    self.waking.pending = None;
                }
            }
            _ if matches!(self.view.screen, Screen::Dialog(_)) => self.waking.pending = None,
            _ if waited < CONFIRM => {}
            Sent::Channel => self.waking.channel_failed(),
            Sent::Paste if input == Some(Input::Empty) => {
                // The text left the box, so a turn too short to see has come and gone.
                self.end_turn(step.now);
                self.view.expect_change(step.now);
            }
            Sent::Paste => self.waking.pending = None,
        }
    }

    fn reset_done(&mut self, step: &mut Step) {
        if let Some(Pending {
            what: Sent::Reset(Some(errand)),
            ..
        }) = self.waking.pending.take()
        {
            self.finish(step, errand, true);
        }
        self.fresh = true;
        self.waking.cleared_for = self.mail.as_ref().and_then(|mail| mail.new_task.clone());
        self.waking.channel_broken = false;
        self.quiet_since = step.now;
        step.push(Action::MarkFresh);
        if let Some(woken) = &mut self.waking.woken {
            woken.was_reset = true;
        }
    }

    /// Wakes the agent if its mail calls for that, and escalates if it doesn't read.
    pub(super) fn deliver(&mut self, step: &mut Step) -> Result<(), Hold> {
        let Some(mail) = self.mail.clone() else {
            return Ok(());
        };
        if self.work.stopped {
            return Err(Hold::Stopped);
        }
        if self.limited {
            return Err(Hold::Limit);
        }
        self.between_turns()?;

        let may_reset =
            !self.profile.keeps_context && self.profile.reset != ResetStyle::Unsupported;
        let new_task = mail.new_task.is_some() && mail.new_task != self.waking.cleared_for;
        // A supervisor that died may have left the command typed, and a fresh context loses nothing by it.
        let left_typed = self.fresh && self.view.input() == Some(Input::ResetCommand);
        if may_reset && ((new_task && !self.fresh) || left_typed) {
            return self.reset(step, None);
        }
        let (first_arrival, last_arrival) = self.waking.arrivals.unwrap_or((step.now, step.now));
        let mut counts = true;
        if let Some(woken) = &mut self.waking.woken {
            if woken.was_reset {
                counts = woken.nudges == NUDGES_BEFORE_RESET;
            } else if new_task || last_arrival > woken.at + BURST {
                counts = false;
            } else if woken.gave_up
                || !step.reached(woken.at.max(self.quiet_since) + step.policy.nudge_again)
            {
                return Ok(());
            } else if woken.nudges == NUDGES_BEFORE_RESET && may_reset {
                return self.reset(step, None);
            } else if woken.nudges >= NUDGES_BEFORE_RESET {
                woken.gave_up = true;
                return Ok(());
            }
        }
        if !self.view.is_current(step) {
            return self.held.map_or(Ok(()), |(hold, _)| Err(hold));
        }
        let (what, action) = self.route(step, first_arrival)?;
        if mail.new_task.is_some() {
            // This context is as fresh as it will get, whatever its hooks last saw.
            step.push(Action::MarkFresh);
        }
        self.send(step, what, action);
        self.waking.cleared_for = mail.new_task;
        self.fresh = false;
        let first = Woken {
            at: step.now,
            nudges: 0,
            was_reset: false,
            gave_up: false,
        };
        let woken = self.waking.woken.get_or_insert(first);
        (woken.at, woken.was_reset) = (step.now, false);
        woken.nudges += u32::from(counts);
        Ok(())
    }

    /// The best route that is open.
    fn route(&self, step: &mut Step, mail_since: Instant) -> Result<(Sent, Action), Hold> {
        let input = self.view.input();
        let typed = self.may_type(Input::Nudge);
        let channel = self.waking.has_channel && !self.waking.channel_broken;
        let type_anyway = input == Some(Input::Nudge) || step.policy.typing == Typing::First;
        if channel && !(typed.is_ok() && type_anyway) {
            return Ok((Sent::Channel, Action::WakeByChannel));
        }
        let action = typed?.unwrap_or(Action::WakeByPaste);
        if step.policy.typing == Typing::LastResort
            && !step.reached(mail_since + step.policy.nudge_again)
        {
            return Err(Hold::Patience);
        }
        Ok((Sent::Paste, action))
    }

    pub(super) fn reset(&mut self, step: &mut Step, errand: Option<String>) -> Result<(), Hold> {
        if !self.view.is_current(step) {
            return self.held.map_or(Ok(()), |(hold, _)| Err(hold));
        }
        if self.may_type(Input::Nudge) == Ok(Some(Action::Submit)) {
            // Our own nudge is in the way, and submitting is the one safe way to move it.
            self.send(step, Sent::Paste, Action::Submit);
            return Ok(());
        }
        let action = self.may_type(Input::ResetCommand)?.unwrap_or(Action::Reset);
        self.send(step, Sent::Reset(errand), action);
        Ok(())
    }

    fn send(&mut self, step: &mut Step, what: Sent, action: Action) {
        match what {
            Sent::Channel | Sent::Paste if self.waking.has_hooks => self.view.expect_hook(step.now),
            _ => self.view.expect_change(step.now),
        }
        self.waking.pending = Some(Pending {
            what,
            at: step.now,
            enters: 1,
            announced: false,
        });
        step.push(action);
    }

    /// Whether the CLI is running and has no turn or dialog open.
    pub(super) fn between_turns(&self) -> Result<(), Hold> {
        match self.state() {
            State::Starting => Err(Hold::Starting),
            State::Busy => Err(Hold::Busy),
            State::Waiting => Err(Hold::Dialog),
            State::Exited => Err(Hold::Exited),
            State::Unknown => Err(Hold::Unknown),
            _ if self.turn.is_some() => Err(Hold::Draft),
            State::Idle | State::Drafting | State::Limited => Ok(()),
        }
    }

    /// Whether `text` may be typed. If it is already in the box, the action that submits it.
    fn may_type(&self, text: Input) -> Result<Option<Action>, Hold> {
        match self.view.input() {
            _ if self.view.copy_mode => Err(Hold::CopyMode),
            Some(Input::Empty) => Ok(None),
            Some(input) if input == text => Ok(Some(Action::Submit)),
            _ => Err(Hold::Draft),
        }
    }
}
