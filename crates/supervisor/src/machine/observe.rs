//! Weighing hooks against the screen, and deciding when to look.

use std::time::{Duration, Instant};

use super::agent::Agent;
use super::step::Step;
use super::{Action, Hold, HookReport, Input, Screen, Sight, Signal};

/// How long a prompt must stay on screen to outweigh a hook that said "busy".
/// An interrupt fires no hook in some CLIs, and any hook can be lost.
const SETTLE: Duration = Duration::from_secs(3);
/// A draft can hide a turn that no hook told of, so one is watched for a while.
const DRAFT_WATCH: Duration = Duration::from_secs(60);
const QUICK_POLL: Duration = Duration::from_millis(20);
/// About what a CLI takes from a prompt to its hook, during which a look would only slow it.
const HOOK_DELAY: Duration = Duration::from_millis(150);
const SLOW_POLL: Duration = Duration::from_secs(1);

/// The last look at a pane.
#[derive(Debug)]
pub(super) struct View {
    pub screen: Screen,
    pub copy_mode: bool,
    /// A limit notice on screen tells of a limit that has since ended.
    pub notice_is_old: bool,
    /// A turn ended under our eyes, so a notice's "resets at 3pm" means the
    /// coming 3pm. One that was already there may mean one long past.
    saw_a_turn: bool,
    looked_at: Option<Instant>,
    looking: bool,
    /// The screen may differ from the last look.
    stale: bool,
    /// Starts short after anything happens, and doubles while nothing does.
    poll_every: Duration,
    poll_from: Instant,
}

/// A turn that is believed to be running.
#[derive(Debug)]
pub(super) struct Turn {
    began: Instant,
    /// The last sign of progress.
    pub heard_at: Instant,
    /// A hook announced it, and so one should end it.
    hooked: bool,
    /// Since when the screen has shown a prompt instead.
    prompt_since: Option<Instant>,
    /// The screen has long shown a draft, which can hide a running turn.
    pub doubted: bool,
    /// Its last hook announced a dialog.
    asking: bool,
    /// Since when a dialog has been on screen.
    dialog_since: Option<Instant>,
}

impl View {
    pub fn new(now: Instant) -> Self {
        Self {
            screen: Screen::Unknown,
            copy_mode: false,
            notice_is_old: false,
            saw_a_turn: false,
            looked_at: None,
            looking: false,
            stale: true,
            poll_every: Duration::ZERO,
            poll_from: now,
        }
    }

    pub fn has_looked(&self) -> bool {
        self.looked_at.is_some()
    }

    pub fn input(&self) -> Option<Input> {
        match self.screen {
            Screen::Prompt(input) | Screen::Limited { input, .. } => Some(input),
            _ => None,
        }
    }

    pub fn stir(&mut self) {
        self.stale = true;
        self.poll_every = self.poll_every.min(QUICK_POLL);
    }

    /// The pane took no keys although it looked ready: waits a while before trusting it again.
    pub fn distrust(&mut self, now: Instant) {
        self.screen = Screen::Unknown;
        (self.stale, self.poll_every, self.poll_from) = (true, SLOW_POLL, now);
    }

    /// Looks again soon, and often at first.
    pub fn expect_change(&mut self, now: Instant) {
        self.stale = true;
        self.poll_every = QUICK_POLL;
        self.poll_from = now;
    }

    /// Looks again once a hook has had time to say that a turn began.
    pub fn expect_hook(&mut self, now: Instant) {
        self.expect_change(now + HOOK_DELAY);
    }

    /// Whether the screen was read in this very step. If not, asks for a look,
    /// whose answer brings the caller here again.
    pub fn is_current(&mut self, step: &mut Step) -> bool {
        if !step.just_looked && !self.looking {
            self.looking = true;
            step.push(Action::Look);
        }
        step.just_looked
    }
}

impl Agent {
    pub(super) fn on_hook(&mut self, step: &mut Step, report: HookReport) {
        self.fresh = report.fresh;
        self.waking.has_channel = report.channel;
        let Some(signal) = report.signal else { return };
        self.waking.has_hooks |= signal == Signal::Working;
        match signal {
            Signal::SessionStarted => self.session_started(step),
            Signal::Working | Signal::Asking => {
                let turn = self.begin_turn(step.now);
                *turn = Turn {
                    began: turn.began,
                    hooked: true,
                    asking: signal == Signal::Asking,
                    ..Turn::new(step.now)
                };
            }
            Signal::TurnEnded => {
                if let Some(turn) = &self.turn {
                    step.limit.turn_succeeded(turn.began);
                }
                self.breaker.succeed();
                self.end_turn(step.now);
            }
            Signal::TurnAborted => self.end_turn(step.now),
            Signal::Limited => {
                self.end_turn(step.now);
                self.reminders.cut_short = true;
                self.hit_limit(step, None);
            }
        }
        // A working agent is polled slowly: a look for each tool call would be wasted.
        if signal != Signal::Working || matches!(self.view.screen, Screen::Dialog(_)) {
            self.view.expect_change(step.now);
        }
    }

    pub(super) fn on_sight(&mut self, step: &mut Step, sight: Sight) {
        step.just_looked = true;
        let view = &mut self.view;
        view.looking = false;
        view.stale = false;
        view.looked_at = Some(step.now);
        view.poll_from = step.now;
        view.poll_every = (view.poll_every * 2).clamp(QUICK_POLL, SLOW_POLL);
        view.copy_mode = sight.copy_mode;
        if sight.screen == Screen::Exited {
            return self.on_exit(step);
        }
        self.view.screen = sight.screen;
        self.breaker.alive(self.view.input().is_some());
        match self.view.screen {
            Screen::Busy if !self.waking.is_resetting() => {
                let turn = self.begin_turn(step.now);
                (turn.prompt_since, turn.doubted) = (None, false);
            }
            Screen::Dialog(_) => {
                // Time spent waiting for the person is not the agent's silence.
                if let Some(turn) = &mut self.turn {
                    (turn.heard_at, turn.prompt_since) = (step.now, None);
                    turn.dialog_since.get_or_insert(step.now);
                }
            }
            Screen::Prompt(input) | Screen::Limited { input, .. } => self.on_prompt(step, input),
            _ => {}
        }
    }

    fn on_prompt(&mut self, step: &mut Step, input: Input) {
        let limit = match self.view.screen {
            Screen::Limited { resets_in, .. } => Some(resets_in),
            _ => None,
        };
        if let Some(turn) = &mut self.turn {
            let since = *turn.prompt_since.get_or_insert(step.now);
            let may_hide_turn = input == Input::Draft && limit.is_none();
            if (turn.hooked || may_hide_turn) && step.now < since + SETTLE {
                return;
            }
            if may_hide_turn {
                turn.doubted = true;
                return;
            }
            if limit.is_none() {
                self.breaker.succeed();
                step.push(Action::MarkTurnOver);
            }
            self.reminders.cut_short = limit.is_some();
            self.end_turn(step.now);
        }
        if let Some(resets_in) = limit
            && !self.view.notice_is_old
        {
            self.hit_limit(step, resets_in.filter(|_| self.view.saw_a_turn));
        }
    }

    fn hit_limit(&mut self, step: &mut Step, resets_in: Option<Duration>) {
        step.limit.hit(step.now, resets_in);
        self.waking.forget_nudges();
        // The turn that met the limit may have been too short to see.
        self.reminders.cut_short |= !self.limited;
    }

    pub(super) fn begin_turn(&mut self, now: Instant) -> &mut Turn {
        if self.turn.is_none() {
            self.waking.turn_began();
            self.reminders.cut_short = false;
            self.fresh = false;
        }
        self.turn.get_or_insert_with(|| Turn::new(now))
    }

    pub(super) fn end_turn(&mut self, now: Instant) {
        self.turn = None;
        self.quiet_since = now;
        self.waking.turn_began();
        self.view.notice_is_old = false;
        self.view.saw_a_turn = true;
    }

    /// Polls the pane only while something is expected of it that no event would tell.
    pub(super) fn keep_watching(&mut self, step: &mut Step) {
        let new_draft =
            self.view.input() == Some(Input::Draft) && step.now < self.quiet_since + DRAFT_WATCH;
        let in_motion = self.turn.is_some()
            || new_draft
            || self.waking.is_pending()
            || self.answered_at.is_some()
            || matches!(
                self.view.screen,
                Screen::Starting | Screen::Busy | Screen::Dialog(_)
            );
        let mail_waits = match self.held {
            Some((Hold::Limit | Hold::Stopped | Hold::Patience, _)) => false,
            Some((Hold::Exited, _)) => !self.profile.relaunch,
            Some(_) => true,
            None => false,
        };
        let view = &mut self.view;
        if (view.stale || in_motion || mail_waits)
            && !view.looking
            && step.reached(view.poll_from + view.poll_every)
        {
            view.is_current(step);
        }
    }
}

impl Turn {
    /// Whether the hook that names a dialog's command may still be on its way.
    pub fn awaits_dialog_hook(&self, step: &mut Step) -> bool {
        self.hooked
            && !self.asking
            && self
                .dialog_since
                .is_some_and(|at| !step.reached(at + SETTLE))
    }

    fn new(now: Instant) -> Self {
        Self {
            began: now,
            heard_at: now,
            hooked: false,
            prompt_since: None,
            doubted: false,
            asking: false,
            dialog_since: None,
        }
    }
}
