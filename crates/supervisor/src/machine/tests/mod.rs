//! The machine on a virtual clock.

mod cli;
mod delivery;
mod escalation;
mod recovery;
mod simulation;
mod world;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::*;

const IDLE: Screen = Screen::Prompt(Input::Empty);
const DRAFT: Screen = Screen::Prompt(Input::Draft);
const HOUR: f64 = 3600.0;

fn profile() -> Profile {
    Profile {
        cli: "one".into(),
        cost_group: "plan".into(),
        keeps_context: false,
        reset: ResetStyle::Silent,
        relaunch: true,
    }
}

fn dialog(key: &str) -> Dialog {
    Dialog {
        key: key.into(),
        text: format!("Run {key}?"),
        command: None,
        first_run: false,
    }
}

fn mail(oldest: &str, newest: &str) -> Event {
    Event::Mail(Some(Unread {
        oldest: oldest.into(),
        newest: newest.into(),
        new_task: None,
    }))
}

fn task_mail(id: &str) -> Event {
    Event::Mail(Some(Unread {
        oldest: id.into(),
        newest: id.into(),
        new_task: Some(id.into()),
    }))
}

fn hook(signal: Signal) -> Event {
    let fresh = signal == Signal::SessionStarted;
    Event::Hook(HookReport {
        signal: Some(signal),
        fresh,
        channel: false,
    })
}

fn duty(waits: bool) -> Event {
    Event::Work(Work {
        duty: Some(Duty {
            key: "t1".into(),
            waits,
        }),
        ..Work::default()
    })
}

fn errand(kind: ErrandKind) -> Event {
    Event::Work(Work {
        errands: vec![Errand {
            id: "e1".into(),
            kind,
        }],
        ..Work::default()
    })
}

fn finish(carried_out: bool) -> Action {
    Action::Finish {
        errand: "e1".into(),
        carried_out,
    }
}

/// A machine whose panes show what the test last put there. Methods without an
/// agent's name are about the agent `a`.
struct Rig {
    machine: Machine,
    now: Instant,
    panes: BTreeMap<String, Sight>,
    actions: Vec<(String, Action)>,
    looks: usize,
}

impl Rig {
    fn new() -> Self {
        Self::with(Policy::default(), profile())
    }

    fn with(policy: Policy, profile: Profile) -> Self {
        let (machine, now) = (Machine::new(policy), Instant::now());
        let mut rig = Self {
            machine,
            now,
            panes: BTreeMap::new(),
            actions: Vec::new(),
            looks: 0,
        };
        rig.join("a", profile);
        rig
    }

    fn join(&mut self, agent: &str, profile: Profile) {
        self.panes.insert(
            agent.into(),
            Sight {
                screen: IDLE,
                copy_mode: false,
            },
        );
        self.tell_about(agent, Event::Joined(profile));
        self.actions.clear();
    }

    fn tell_about(&mut self, agent: &str, event: Event) -> &mut Self {
        self.machine.handle_event(self.now, agent, event);
        self.drain();
        self
    }

    fn tell(&mut self, event: Event) -> &mut Self {
        self.tell_about("a", event)
    }

    fn pane(&mut self, agent: &str) -> &mut Sight {
        self.panes.get_mut(agent).unwrap()
    }

    fn show(&mut self, screen: Screen) -> &mut Self {
        self.pane("a").screen = screen;
        self
    }

    fn drain(&mut self) {
        while let Some((agent, action)) = self.machine.poll_action() {
            if action == Action::Look {
                self.looks += 1;
                self.machine.handle_event(
                    self.now,
                    &agent,
                    Event::Seen(self.panes[&agent].clone()),
                );
            } else {
                self.actions.push((agent, action));
            }
        }
    }

    fn wait(&mut self, seconds: f64) -> &mut Self {
        let end = self.now + Duration::from_secs_f64(seconds);
        while let Some(at) = self.machine.poll_timeout().filter(|at| *at <= end) {
            assert!(at > self.now, "the machine never settles");
            self.now = at;
            self.machine.handle_timeout(at);
            self.drain();
        }
        self.now = end;
        self
    }

    /// The actions for one agent since the last call, less the notes that only the driver needs.
    #[track_caller]
    fn did_for(&mut self, agent: &str, expected: &[Action]) -> &mut Self {
        let taken = self
            .actions
            .extract_if(.., |(id, _)| id == agent)
            .map(|(_, action)| action);
        let actions: Vec<_> = taken
            .filter(|action| !matches!(action, Action::MarkFresh | Action::MarkTurnOver))
            .collect();
        assert_eq!(actions, expected);
        self
    }

    #[track_caller]
    fn did(&mut self, expected: &[Action]) -> &mut Self {
        self.did_for("a", expected)
    }

    #[track_caller]
    fn is(&mut self, state: State, held: Option<Hold>) -> &mut Self {
        let status = self.machine.status("a").unwrap();
        assert_eq!((status.state, status.held), (state, held));
        self
    }

    /// The agent reads its mail in a turn that hooks report.
    fn take_turn(&mut self) -> &mut Self {
        self.tell(hook(Signal::Working))
            .tell(Event::Mail(None))
            .tell(hook(Signal::TurnEnded))
    }
}
