//! A made-up team that knows the truth, and misbehaves as its seed says.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::cli::{Cli, Phase};
use super::*;

pub type Tally = BTreeMap<&'static str, u32>;

const NAMES: [&str; 3] = ["a", "b", "c"];
/// Milliseconds during which faults strike. After that, only the machine can end what is left.
const STORM: u64 = 12_000;

pub struct World<'a> {
    seed: u64,
    rng: fastrand::Rng,
    tally: &'a mut Tally,
    machine: Machine,
    start: Instant,
    now: u64,
    agenda: BTreeMap<(u64, u32), (usize, Happening)>,
    serial: u32,
    clis: Vec<Cli>,
    unassigned: u32,
    /// When each cost group's limit ends.
    limits: [u64; 2],
}

#[derive(Debug)]
enum Happening {
    Fault,
    /// The phase with this serial number ends.
    PhaseEnds(u32),
    Hook(Signal),
    DraftCleared,
    ScrollingEnds,
    PersonAnswers(String),
}

impl<'a> World<'a> {
    pub fn new(seed: u64, tally: &'a mut Tally) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let clis = (0..NAMES.len())
            .map(|index| Cli::new(index, &mut rng))
            .collect();
        Self {
            seed,
            rng,
            tally,
            machine: Machine::default(),
            start: Instant::now(),
            now: 0,
            agenda: BTreeMap::new(),
            serial: 0,
            clis,
            unassigned: 4,
            limits: [0; 2],
        }
    }

    pub fn run(mut self) {
        for _ in 0..self.rng.usize(..14) {
            let who = self.rng.usize(..NAMES.len());
            self.plan(0..STORM, who, Happening::Fault);
        }
        self.start_supervisor();
        for _ in 0..20_000 {
            self.assign();
            while let Some((name, action)) = self.machine.poll_action() {
                self.perform(
                    NAMES.iter().position(|known| *known == name).unwrap(),
                    action,
                );
                self.assign();
            }
            let timer = self
                .machine
                .poll_timeout()
                .map(|at| (at - self.start).as_millis() as u64);
            match (self.agenda.first_key_value(), timer) {
                (None, None) => return self.check_the_end(),
                (Some((&(at, _), _)), _) if timer.is_none_or(|timer| at < timer) => {
                    let (_, (who, happening)) = self.agenda.pop_first().unwrap();
                    self.now = at;
                    self.happen(who, happening);
                }
                _ => {
                    self.now = timer.unwrap();
                    self.machine.handle_timeout(self.instant());
                }
            }
        }
        panic!(
            "seed {}: never settles: {:#?} {:#?}",
            self.seed, self.clis, self.machine
        );
    }

    fn check_the_end(&self) {
        for (who, cli) in self.clis.iter().enumerate() {
            let told = cli.raised.is_some();
            self.check(
                who,
                cli.task.is_none() || cli.reported || told,
                "a task was forgotten",
            );
            self.check(who, cli.inbox.is_empty() || told, "mail was stranded");
            self.check(who, cli.errands.is_empty(), "an errand was forgotten");
            self.check(
                who,
                cli.phase == Phase::Idle && !cli.away,
                "an agent stayed down",
            );
        }
    }

    #[track_caller]
    fn check(&self, who: usize, holds: bool, fault: &str) {
        let (seed, now) = (self.seed, self.now);
        assert!(
            holds,
            "seed {seed}, {now} ms: {fault}: {:#?} {:#?}",
            self.clis[who], self.machine
        );
    }

    fn count(&mut self, event: &'static str) {
        *self.tally.entry(event).or_default() += 1;
    }

    fn instant(&self) -> Instant {
        self.start + Duration::from_millis(self.now)
    }

    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    fn unlucky(&mut self, one_in: u32) -> bool {
        self.now < STORM && self.rng.u32(..one_in) == 0
    }

    fn plan(&mut self, delay: std::ops::Range<u64>, who: usize, happening: Happening) {
        let key = (self.now + self.rng.u64(delay), self.next_serial());
        self.agenda.insert(key, (who, happening));
    }

    fn tell(&mut self, who: usize, event: Event) {
        self.machine.handle_event(self.instant(), NAMES[who], event);
    }

    fn start_supervisor(&mut self) {
        self.machine = Machine::default();
        for who in 0..NAMES.len() {
            self.tell(who, Event::Joined(self.clis[who].profile.clone()));
            self.tell(who, self.clis[who].hook_report(None));
            self.tell_files(who);
        }
    }

    fn tell_files(&mut self, who: usize) {
        self.tell(who, Event::Work(self.clis[who].work()));
        self.tell(who, Event::Mail(self.clis[who].unread()));
    }

    fn mail(&mut self, who: usize, new_task: bool) {
        let id = self.next_serial();
        self.clis[who].inbox.push((id, new_task));
        self.tell_files(who);
    }

    fn free_agent(&self) -> Option<usize> {
        self.clis
            .iter()
            .position(|cli| cli.task.is_none() && !cli.away)
    }

    fn assign(&mut self) {
        while let Some(who) = self.free_agent().filter(|_| self.unassigned > 0) {
            self.unassigned -= 1;
            self.clis[who].task = Some(self.next_serial());
            self.clis[who].reported = false;
            self.mail(who, true);
        }
    }

    fn fire(&mut self, who: usize, signal: Signal) {
        if !self.clis[who].hooks || self.unlucky(8) {
        } else if self.unlucky(8) {
            self.plan(1..3000, who, Happening::Hook(signal));
        } else {
            self.happen(who, Happening::Hook(signal));
        }
    }

    fn enter(&mut self, who: usize, phase: Phase) {
        let serial = self.next_serial();
        if matches!(phase, Phase::Starting | Phase::Busy) {
            self.plan(10..1500, who, Happening::PhaseEnds(serial));
        }
        (self.clis[who].phase, self.clis[who].phase_serial) = (phase, serial);
    }

    fn begin_turn(&mut self, who: usize) {
        self.enter(who, Phase::Busy);
        let cli = &mut self.clis[who];
        (cli.fresh, cli.notice) = (false, false);
        if !cli.deaf {
            cli.handed.append(&mut cli.inbox);
        }
        self.fire(who, Signal::Working);
        self.tell_files(who);
    }

    fn end_turn(&mut self, who: usize) {
        if self.unlucky(6) {
            let key = self.next_serial().to_string();
            self.enter(who, Phase::Dialog(key));
            return self.fire(who, Signal::Asking);
        }
        self.enter(who, Phase::Idle);
        if self.now < self.limits[who % 2] {
            self.count("limit");
            self.clis[who].notice = true;
            return self.fire(who, Signal::Limited);
        }
        let cli = &mut self.clis[who];
        cli.handed.clear();
        let unread_task = cli.inbox.iter().any(|(_, new_task)| *new_task);
        if !cli.mute && !unread_task && cli.task.take().is_some() {
            self.count("done");
            self.tell_files(who);
        }
        self.fire(who, Signal::TurnEnded);
    }

    fn happen(&mut self, who: usize, happening: Happening) {
        let cli = &mut self.clis[who];
        match happening {
            Happening::Fault => self.strike(who),
            Happening::PhaseEnds(serial) if serial != cli.phase_serial => {}
            Happening::PhaseEnds(_) if cli.phase == Phase::Busy => self.end_turn(who),
            Happening::PhaseEnds(_) => {
                if self.unlucky(2) {
                    return self.crash(who);
                }
                self.enter(who, Phase::Idle);
                self.fire(who, Signal::SessionStarted);
            }
            Happening::Hook(signal) => self.tell(who, self.clis[who].hook_report(Some(signal))),
            Happening::DraftCleared if cli.input == Input::Draft => cli.input = Input::Empty,
            Happening::DraftCleared => {}
            Happening::ScrollingEnds => cli.copy_mode = false,
            Happening::PersonAnswers(dialog) => self.ask_for(who, ErrandKind::Answer { dialog }),
        }
    }

    fn strike(&mut self, who: usize) {
        let cli = &mut self.clis[who];
        match self.rng.u32(..10) {
            0 => {
                cli.input = Input::Draft;
                self.plan(1..6000, who, Happening::DraftCleared);
            }
            1 => {
                cli.copy_mode = true;
                self.plan(1..4000, who, Happening::ScrollingEnds);
            }
            2 | 3 => self.crash(who),
            4 => self.limits[who % 2] = self.now + self.rng.u64(..200_000),
            5 => {
                self.count("supervisor died");
                self.start_supervisor();
            }
            6 if !cli.profile.keeps_context => self.ask_for(who, ErrandKind::Reset),
            7 => self.ask_for(who, ErrandKind::Restart),
            // Esc, which fires no hook.
            8 if matches!(cli.phase, Phase::Busy | Phase::Dialog(_)) => {
                self.enter(who, Phase::Idle)
            }
            _ => self.mail(who, false),
        }
    }

    fn crash(&mut self, who: usize) {
        self.enter(who, Phase::Dead);
        self.tell(who, Event::Stirred);
    }

    fn ask_for(&mut self, who: usize, kind: ErrandKind) {
        let id = self.next_serial().to_string();
        self.clis[who].errands.push(Errand { id, kind });
        self.tell_files(who);
    }

    fn press_enter(&mut self, who: usize) {
        if self.unlucky(5) {
            return;
        }
        let cli = &mut self.clis[who];
        if std::mem::replace(&mut cli.input, Input::Empty) == Input::Nudge {
            return self.begin_turn(who);
        }
        (cli.fresh, cli.notice) = (true, false);
        self.check(
            who,
            !self.clis[who].profile.keeps_context,
            "a kept context was reset",
        );
        self.fire(who, Signal::SessionStarted);
    }

    fn perform(&mut self, who: usize, action: Action) {
        let cli = &self.clis[who];
        let takes_keys = cli.phase == Phase::Idle && !cli.copy_mode;
        match action {
            Action::Look => {
                let resets_in =
                    Duration::from_millis(self.limits[who % 2].saturating_sub(self.now));
                self.tell(who, Event::Seen(cli.sight(resets_in)));
            }
            Action::WakeByPaste | Action::Reset => {
                self.check(
                    who,
                    takes_keys && cli.input == Input::Empty,
                    "pasted where it harms",
                );
                let reset = action == Action::Reset;
                self.count(if reset { "reset" } else { "paste" });
                self.clis[who].input = if reset {
                    Input::ResetCommand
                } else {
                    Input::Nudge
                };
                self.press_enter(who);
            }
            Action::Submit => {
                let ours = matches!(cli.input, Input::Nudge | Input::ResetCommand);
                self.check(who, takes_keys && ours, "pressed Enter where it harms");
                self.count("submit");
                self.press_enter(who);
            }
            Action::Answer(id) => {
                let errand = cli
                    .errands
                    .iter()
                    .find(|errand| errand.id == id)
                    .map(|e| &e.kind);
                let same = matches!((errand, &cli.phase),
                    (Some(ErrandKind::Answer { dialog }), Phase::Dialog(shown)) if dialog == shown);
                self.check(who, same && !cli.copy_mode, "answered the wrong dialog");
                self.count("answer");
                self.enter(who, Phase::Busy);
            }
            Action::WakeByChannel => {
                let idle = cli.phase == Phase::Idle;
                self.count("channel");
                if self.unlucky(8) {
                    self.tell(who, Event::SendFailed);
                } else if idle && !self.unlucky(8) {
                    self.begin_turn(who);
                }
            }
            Action::Launch { resume } => {
                let dead = cli.phase == Phase::Dead;
                let at_rest = cli.phase == Phase::Idle && cli.input != Input::Draft;
                self.check(who, dead || at_rest, "ended a turn or a draft");
                self.count(if dead { "relaunch" } else { "restart" });
                let cli = &mut self.clis[who];
                (cli.input, cli.notice, cli.fresh) = (Input::Empty, false, cli.fresh || !resume);
                self.enter(who, Phase::Starting);
            }
            Action::Redeliver => {
                let cli = &mut self.clis[who];
                if !cli.handed.is_empty() {
                    cli.inbox.splice(..0, cli.handed.drain(..));
                    self.count("redeliver");
                    self.tell_files(who);
                }
            }
            Action::Remind(_) => self.mail(who, false),
            Action::ReportUnconfirmed => {
                self.count("unconfirmed");
                self.clis[who].reported = true;
            }
            Action::Finish { errand, .. } => {
                let open = cli.errands.iter().any(|open| open.id == errand);
                self.check(who, open, "an errand was finished twice");
                self.clis[who].errands.retain(|open| open.id != errand);
                self.tell_files(who);
            }
            Action::Raise(concern) => {
                match &concern {
                    Some(Concern::Dialog(dialog)) => {
                        self.plan(1..3000, who, Happening::PersonAnswers(dialog.key.clone()));
                    }
                    Some(Concern::IgnoresMail) => self.count("ignored"),
                    _ => {}
                }
                self.clis[who].raised = concern;
            }
            Action::SetAway(away) => self.clis[who].away = away.is_some(),
            Action::HandOver(why) => {
                let in_group = self.free_agent().is_some_and(|heir| heir % 2 == who % 2);
                self.check(
                    who,
                    why != Away::Limited || !in_group,
                    "moved a task within a limited group",
                );
                if self.free_agent().is_some() && self.clis[who].task.take().is_some() {
                    self.count("hand over");
                    self.unassigned += 1;
                    self.tell_files(who);
                }
            }
            Action::MarkTurnOver => self.clis[who].handed.clear(),
            Action::MarkFresh | Action::Remove => {}
        }
    }
}
