//! One agent's state, and the order in which its concerns are weighed.

use std::time::{Duration, Instant};

use super::first_run::FirstRun;
use super::observe::{Turn, View};
use super::recovery::Breaker;
use super::reminders::Reminders;
use super::step::Step;
use super::wake::Waking;
use super::{
    Action, Away, Concern, Event, Hold, Input, Profile, Screen, State, Status, Unread, Work,
};

/// A limit that ends sooner than this is waited out, task in hand.
const SHORT_LIMIT: Duration = Duration::from_secs(30);
/// Time for the rest of the cost group to be marked away, and for the screen to tell how long a limit lasts.
const HAND_OVER_AFTER: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(super) struct Agent {
    pub profile: Profile,
    pub mail: Option<Unread>,
    pub work: Work,
    pub view: View,
    pub turn: Option<Turn>,
    /// When the last turn ended, or the agent was last disturbed.
    pub quiet_since: Instant,
    /// Nothing has been said in the current context.
    pub fresh: bool,
    /// Its cost group is rate limited.
    pub limited: bool,
    pub waking: Waking,
    pub reminders: Reminders,
    pub breaker: Breaker,
    /// Errands that are done but still listed in `work`.
    pub finished: Vec<String>,
    /// When a dialog was last answered.
    pub answered_at: Option<Instant>,
    /// How far it is through its CLI's first-run dialogs.
    pub first_run: FirstRun,
    /// Why mail or an errand waits, and since when.
    pub held: Option<(Hold, Instant)>,
    /// Its task was offered to the agents that were free at the time.
    pub offered_task: bool,
    /// What the driver was last told. The outer `None` is "nothing yet": a
    /// supervisor that died may have left either standing.
    pub raised: Option<Option<Concern>>,
    away: Option<Option<Away>>,
    away_since: Instant,
    pub deadline: Option<Instant>,
}

impl Agent {
    pub fn new(now: Instant, profile: Profile) -> Self {
        Self {
            profile,
            mail: None,
            work: Work::default(),
            view: View::new(now),
            turn: None,
            quiet_since: now,
            fresh: false,
            limited: false,
            waking: Waking::default(),
            reminders: Reminders::default(),
            breaker: Breaker::default(),
            finished: Vec::new(),
            answered_at: None,
            first_run: FirstRun::Past,
            held: None,
            offered_task: false,
            raised: None,
            away: None,
            away_since: now,
            deadline: None,
        }
    }

    pub fn advance(&mut self, step: &mut Step, event: Option<Event>) {
        if let Some(event) = event {
            self.take_in(step, event);
        }
        self.follow_limit(step);
        if self.view.has_looked() {
            self.confirm(step);
            let hold = self.act(step).err();
            let since = self
                .held
                .filter(|(old, _)| Some(*old) == hold)
                .map(|(_, since)| since);
            self.held = hold.map(|hold| (hold, since.unwrap_or(step.now)));
            self.follow_first_run(step);
            self.recover(step);
            self.remind(step);
            self.publish_away(step);
            self.publish_concern(step);
        }
        self.keep_watching(step);
    }

    fn take_in(&mut self, step: &mut Step, event: Event) {
        match event {
            Event::Joined(profile) => self.profile = profile,
            Event::Left => {}
            Event::Mail(mail) => self.on_mail(step, mail),
            Event::Work(work) => {
                if work.duty != self.work.duty {
                    self.reminders.duty_changed(self.work.duty.is_some());
                    self.quiet_since = step.now;
                    self.offered_task = false;
                }
                self.finished
                    .retain(|id| work.errands.iter().any(|errand| errand.id == *id));
                self.work = work;
            }
            Event::Hook(report) => self.on_hook(step, report),
            Event::Seen(sight) => self.on_sight(step, sight),
            Event::Stirred => self.view.stir(),
            Event::SendFailed => self.on_send_failed(step),
        }
    }

    /// Does the most pressing thing that the pane allows. Errands go first: a
    /// task may depend on the model that one of them switches to.
    fn act(&mut self, step: &mut Step) -> Result<(), Hold> {
        if self.answer_dialog(step) || self.waking.is_pending() {
            return Ok(());
        }
        match self.next_errand() {
            Some(errand) => self.run_errand(step, &errand),
            None => self.deliver(step),
        }
    }

    fn follow_limit(&mut self, step: &mut Step) {
        if step.limit.until().is_some_and(|until| step.reached(until)) {
            step.limit.end(step.now);
        }
        let limited = step.limit.until().is_some();
        if self.limited && !limited {
            self.view.notice_is_old = true;
            self.quiet_since = step.now;
        }
        self.limited = limited;
    }

    fn publish_away(&mut self, step: &mut Step) {
        let away = if self.breaker.is_open() {
            Some(Away::Crashing)
        } else {
            self.limited.then_some(Away::Limited)
        };
        if self.away.replace(away) != Some(away) {
            (self.offered_task, self.away_since) = (false, step.now);
            step.push(Action::SetAway(away));
        }
        let soon_over = step
            .limit
            .until()
            .is_some_and(|until| until < step.now + SHORT_LIMIT);
        if let Some(away) = away
            && (away == Away::Crashing || !soon_over)
            && self.work.duty.is_some()
            && self.turn.is_none()
            && !self.offered_task
            && step.reached(self.away_since + HAND_OVER_AFTER)
        {
            self.offered_task = true;
            step.push(Action::HandOver(away));
        }
    }

    fn publish_concern(&mut self, step: &mut Step) {
        // A dialog that was just answered takes a moment to leave the screen.
        if self.answered_at.is_some() {
            return;
        }
        let concern = self.concern(step);
        if self.raised.as_ref() != Some(&concern) {
            self.raised = Some(concern.clone());
            step.push(Action::Raise(concern));
        }
    }

    fn concern(&self, step: &mut Step) -> Option<Concern> {
        if let Screen::Dialog(dialog) = &self.view.screen {
            let answered = self.first_run == FirstRun::AnsweredElsewhere;
            let asked = dialog.first_run && (step.first_run_asked || answered);
            let early = self
                .turn
                .as_ref()
                .is_some_and(|turn| turn.awaits_dialog_hook(step));
            return (!asked && !early).then(|| Concern::Dialog(dialog.clone()));
        }
        if self.breaker.is_open() {
            return Some(Concern::CrashLoop);
        }
        if let Some(turn) = &self.turn
            && self.state() != State::Drafting
        {
            return step
                .reached(turn.heard_at + step.policy.long_turn)
                .then_some(Concern::LongTurn);
        }
        match self.held {
            // These end by themselves, or are put to the person elsewhere.
            Some((Hold::Limit | Hold::Stopped | Hold::Patience, _)) => None,
            Some((hold, since)) if step.reached(since + step.policy.long_hold) => {
                Some(Concern::Held(hold))
            }
            _ => self.waking.gave_up().then_some(Concern::IgnoresMail),
        }
    }

    /// Whether it could take over another agent's task.
    pub fn is_free(&self) -> bool {
        self.away == Some(None) && self.work.duty.is_none()
    }

    pub fn state(&self) -> State {
        match &self.view.screen {
            Screen::Exited => State::Exited,
            Screen::Dialog(_) => State::Waiting,
            _ if self.turn.as_ref().is_some_and(|turn| !turn.doubted) => State::Busy,
            Screen::Busy => State::Busy,
            Screen::Starting => State::Starting,
            Screen::Unknown => State::Unknown,
            _ if self.limited => State::Limited,
            Screen::Prompt(input) | Screen::Limited { input, .. } => match input {
                Input::Empty | Input::Nudge => State::Idle,
                Input::ResetCommand if self.waking.is_pending() => State::Idle,
                Input::ResetCommand | Input::Draft => State::Drafting,
            },
        }
    }

    pub fn status(&self) -> Status {
        Status {
            state: self.state(),
            held: self.mail.as_ref().and(self.held).map(|(hold, _)| hold),
            health: self.breaker.health(),
        }
    }
}
