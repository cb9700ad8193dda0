//! Looking at an agent and typing to it, or standing in for both where it has no screen.

use std::time::Duration;

use jiff::{Timestamp, ZonedDateTime};
use shogun_cli_adapters::{DialogKind, Reading, State, Step, reset_time};
use shogun_team::Result;
use shogun_team::presence::Signal;

use super::seat::Seat;
use super::{Runner, failed};
use crate::machine::{Dialog, Event, HookReport, Input, Screen, Sight};
use crate::{BackendError, Life, Start, TurnOutcome};

/// The words that wake an agent. A shell would run nothing in them.
const NUDGE: &str = "You have mail. If it is not shown, run: shogun inbox";
/// For a CLI that can't be given its instructions at launch, and so has none after a reset either.
const NUDGE_WITH_ROLE: &str =
    "You have mail. If you do not know your role, run: shogun instructions. Then run: shogun inbox";
/// A pause among a CLI's reset steps holds up every agent, so it is kept short.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Where an agent with no screen stands.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Headless {
    Idle,
    Running,
    /// Its last turn ended with this error, which tells of a rate limit.
    Limited(String),
    /// Its last turn ended with another error, which counts as an exit.
    Failed,
}

impl Runner {
    pub(super) fn look(&mut self, agent: &str) -> Sight {
        let mut sight = Sight {
            screen: Screen::Unknown,
            copy_mode: false,
        };
        let Some(seat) = self.seats.get_mut(agent) else {
            return sight;
        };
        if self.backend.is_headless() {
            sight.screen = match &seat.headless {
                Headless::Idle => Screen::Prompt(Input::Empty),
                Headless::Running => Screen::Busy,
                Headless::Limited(error) => Screen::Limited {
                    input: Input::Empty,
                    resets_in: resets_in(error),
                },
                Headless::Failed => Screen::Exited,
            };
            return sight;
        }
        seat.dialog = None;
        match self.backend.capture(agent) {
            Ok(snapshot) if matches!(snapshot.life, Life::Running { .. }) => {
                seat.vacant = false;
                let reading = seat.adapter.read_screen(&snapshot.ansi);
                sight = Sight {
                    screen: screen(agent, seat, &reading),
                    copy_mode: snapshot.copy_mode,
                };
                seat.dialog = reading.dialog;
            }
            Ok(_) | Err(BackendError::Absent(_)) => sight.screen = Screen::Exited,
            Err(error) => self.log.error(agent, &failed(error)),
        }
        sight
    }

    pub(super) fn wake_by_channel(&mut self, agent: &str) -> Result<()> {
        let channel = self.seats[agent].presence.channel.as_ref();
        let channel =
            channel.ok_or_else(|| shogun_team::Error::refused("its CLI has no channel"))?;
        // A channel may drop a text that it has had before.
        channel
            .send(&format!(
                "{} (#{})",
                nudge(&self.seats[agent]),
                Timestamp::now().as_millisecond() % 1_000_000
            ))
            .map_err(failed)
    }

    pub(super) fn wake_by_paste(&mut self, agent: &str) -> Result<()> {
        let nudge = nudge(&self.seats[agent]);
        if !self.backend.is_headless() {
            return self.type_steps(agent, &[Step::Submit(nudge.into())]);
        }
        let started = self
            .backend
            .run_turn(agent, nudge, &self.start(agent, true))
            .map_err(failed);
        self.set_headless(
            agent,
            if started.is_ok() {
                Headless::Running
            } else {
                Headless::Failed
            },
        );
        started
    }

    pub(super) fn reset(&mut self, agent: &str) -> Result<()> {
        if self.backend.is_headless() {
            return self.edit_presence(agent, |presence| presence.session = None);
        }
        let steps = self.seats[agent].adapter.reset().to_vec();
        self.type_steps(agent, &steps)
    }

    pub(super) fn press(&mut self, agent: &str, keys: &[impl AsRef<str>]) -> Result<()> {
        self.backend
            .press(agent, &keys.iter().map(AsRef::as_ref).collect::<Vec<_>>())
            .map_err(failed)
    }

    fn type_steps(&mut self, agent: &str, steps: &[Step]) -> Result<()> {
        for step in steps {
            match step {
                Step::Submit(text) => self.backend.submit(agent, text).map_err(failed)?,
                Step::Key(key) => self.press(agent, &[key])?,
                Step::Pause(millis) => {
                    std::thread::sleep(Duration::from_millis(*millis).min(LONGEST_PAUSE))
                }
            }
        }
        Ok(())
    }

    pub(super) fn launch(&mut self, agent: &str, resume: bool) -> Result<()> {
        self.set_headless(agent, Headless::Idle);
        let place = self
            .backend
            .launch(agent, &self.start(agent, resume))
            .map_err(failed)?;
        if let Some(seat) = self.seats.get_mut(agent) {
            (seat.pane, seat.label) = (place.pane, None);
        }
        self.read_ledger()
    }

    fn start(&self, agent: &str, resume: bool) -> Start {
        let seat = &self.seats[agent];
        let cli = self
            .team
            .roster()
            .find(agent)
            .map_or(seat.adapter.name(), |agent| self.team.cli_of(agent));
        let session = seat
            .presence
            .resumable(cli)
            .filter(|_| resume && seat.adapter.can_resume());
        Start {
            resume: session.map(str::to_owned),
            model: seat.routed_model.clone(),
        }
    }

    fn set_headless(&mut self, agent: &str, state: Headless) {
        self.seats
            .entry(agent.to_owned())
            .and_modify(|seat| seat.headless = state);
    }

    pub(super) fn on_turn_ended(&mut self, agent: &str, outcome: TurnOutcome) {
        // The turn's hooks come first.
        self.stale.presences.insert(agent.to_owned());
        self.refresh();
        let Some(seat) = self.seats.get(agent) else {
            return;
        };
        let hook_said_limit = matches!(seat.presence.signal, Some((Signal::Limited, _)));
        let (state, signal) = match &outcome.error {
            None => (Headless::Idle, Some(Signal::TurnEnded)),
            Some(error) if hook_said_limit || tells_of_limit(error) => {
                (Headless::Limited(error.clone()), Some(Signal::Limited))
            }
            Some(_) => (Headless::Failed, None),
        };
        if let Some(error) = &outcome.error {
            self.log.write(agent, &format!("its turn failed: {error}"));
        }
        if state != Headless::Failed {
            self.team.note_turn_over(agent);
        }
        self.set_headless(agent, state);
        let noted = self.edit_presence(agent, |presence| {
            presence.fresh = false;
            presence.last_words = outcome.answer.or(outcome.error);
        });
        if let Err(error) = noted {
            self.log.error(agent, &error);
        }
        self.tell(
            agent,
            Event::Hook(HookReport {
                signal,
                fresh: false,
                channel: false,
            }),
        );
        self.tell(agent, Event::Stirred);
    }
}

fn nudge(seat: &Seat) -> &'static str {
    if seat.adapter.takes_instructions() {
        NUDGE
    } else {
        NUDGE_WITH_ROLE
    }
}

fn screen(agent: &str, seat: &Seat, reading: &Reading) -> Screen {
    let input = input(seat, reading);
    match (reading.state, &reading.dialog) {
        (State::Exited, _) => Screen::Exited,
        (State::Starting, _) => Screen::Starting,
        (State::Busy, _) => Screen::Busy,
        (State::Idle | State::Drafting, _) => Screen::Prompt(input),
        // With no input box in sight, the CLI is still retrying by itself.
        (State::Limited, _) if !reading.can_type && reading.draft.is_none() => Screen::Busy,
        (State::Limited, _) => Screen::Limited {
            input,
            resets_in: reading.limit.as_deref().and_then(resets_in),
        },
        (State::Waiting, Some(dialog)) => Screen::Dialog(Dialog {
            key: dialog_key(agent, dialog),
            text: dialog.text.clone(),
            command: seat.presence.request.clone(),
            first_run: dialog.kind == DialogKind::Setup,
        }),
        (State::Waiting | State::Unknown, _) => Screen::Unknown,
    }
}

fn input(seat: &Seat, reading: &Reading) -> Input {
    // A narrow pane wraps the text anywhere.
    let holds = |text: &str| {
        reading
            .draft
            .as_deref()
            .is_some_and(|draft| squeezed(draft) == squeezed(text))
    };
    match seat.adapter.reset().first() {
        _ if reading.can_type => Input::Empty,
        _ if holds(nudge(seat)) => Input::Nudge,
        Some(Step::Submit(command)) if holds(command) => Input::ResetCommand,
        _ => Input::Draft,
    }
}

/// Decisions are told apart by their keys, and two agents may be asked the same thing.
pub(super) fn dialog_key(agent: &str, dialog: &shogun_cli_adapters::Dialog) -> String {
    format!("{agent}:{}", dialog.fingerprint)
}

pub(super) fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn resets_in(notice: &str) -> Option<Duration> {
    let now = ZonedDateTime::now();
    reset_time(notice, &now)?
        .duration_since(now.timestamp())
        .try_into()
        .ok()
}

fn tells_of_limit(error: &str) -> bool {
    let error = error.to_lowercase().replace('_', " ");
    ["rate limit", "usage limit", "too many requests"]
        .iter()
        .any(|words| error.contains(words))
}
