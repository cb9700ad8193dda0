//! Relaunching a CLI that exited, and the circuit breaker that stops a crash loop.

use std::time::{Duration, Instant};

use super::agent::Agent;
use super::policy::doubled;
use super::step::Step;
use super::{Action, ErrandKind, Health, Screen, State};

const FAILURES_TO_OPEN: u32 = 3;
const FIRST_RELAUNCH: Duration = Duration::from_secs(1);
const FIRST_PROBE: Duration = Duration::from_secs(60);
const LONGEST_PROBE: Duration = Duration::from_secs(15 * 60);
/// A pane can look dead for a moment while its CLI is being started.
const LAUNCH_TAKES: Duration = Duration::from_secs(1);
/// A CLI that idles this long with nothing to do has recovered.
const STABLE: Duration = Duration::from_secs(60);

#[derive(Debug, Default)]
pub(super) struct Breaker {
    /// Exits since the last good turn.
    failures: u32,
    relaunch_at: Option<Instant>,
    launched_at: Option<Instant>,
    /// The CLI has not shown a prompt since it exited or was launched.
    down: bool,
    /// The last launch never came up, perhaps because of the conversation that it resumed.
    launch_failed: bool,
}

impl Breaker {
    pub fn health(&self) -> Health {
        match self.failures {
            0 => Health::Healthy,
            1..FAILURES_TO_OPEN => Health::Degraded,
            _ if self.down => Health::Open,
            _ => Health::HalfOpen,
        }
    }

    pub fn is_open(&self) -> bool {
        self.health() == Health::Open
    }

    pub fn succeed(&mut self) {
        self.failures = 0;
    }

    pub fn alive(&mut self, at_prompt: bool) {
        self.relaunch_at = None;
        self.down &= !at_prompt;
    }

    fn fail(&mut self, now: Instant) {
        self.failures += 1;
        self.launch_failed = self.down;
        self.down = true;
        let wait = match self.failures.checked_sub(FAILURES_TO_OPEN) {
            Some(probes) => doubled(FIRST_PROBE, probes, LONGEST_PROBE),
            None => doubled(FIRST_RELAUNCH, self.failures - 1, FIRST_PROBE),
        };
        self.relaunch_at = Some(now + wait);
    }
}

impl Agent {
    pub(super) fn on_exit(&mut self, step: &mut Step) {
        let just_launched = self
            .breaker
            .launched_at
            .is_some_and(|at| step.now < at + LAUNCH_TAKES);
        if just_launched && self.view.screen == Screen::Starting {
            return;
        }
        if self.view.screen != Screen::Exited {
            self.view.screen = Screen::Exited;
            self.reminders.cut_short |= self.turn.take().is_some();
            self.waking.start_over();
            step.push(Action::Redeliver);
        }
        self.turn = None;
        let not_started = self
            .next_errand()
            .is_some_and(|errand| errand.kind == ErrandKind::Start);
        if self.profile.relaunch && !not_started && self.breaker.relaunch_at.is_none() {
            self.breaker.fail(step.now);
        }
    }

    pub(super) fn recover(&mut self, step: &mut Step) {
        if let Some(at) = self.breaker.relaunch_at {
            // The look guards against killing a CLI that `shogun up` started meanwhile.
            if self.profile.relaunch && step.reached(at) && self.view.is_current(step) {
                self.launch(step, !self.breaker.launch_failed);
            }
        } else if self.breaker.failures > 0
            && self.state() == State::Idle
            && self.mail.is_none()
            && self.work.duty.is_none()
            && step.reached(self.quiet_since + STABLE)
        {
            self.breaker.succeed();
        }
    }

    pub(super) fn launch(&mut self, step: &mut Step, resume: bool) {
        step.push(Action::Launch { resume });
        self.breaker.relaunch_at = None;
        self.breaker.launched_at = Some(step.now);
        self.breaker.down = true;
        self.fresh |= !resume;
        self.quiet_since = step.now;
        self.waking.start_over();
        self.view.screen = Screen::Starting;
        // A resumed conversation shows its last notice again.
        self.view.notice_is_old = true;
        self.view.expect_change(step.now);
    }
}
