//! The thin driver: it turns files and panes into the machine's events, and its actions into deeds.

mod actions;
mod chores;
mod dialogs;
mod duties;
mod facts;
mod log;
mod notices;
mod pane;
mod personal;
mod post;
mod seat;
mod spending;

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use shogun_cli_adapters::State;
use shogun_store::Lock;
use shogun_team::presence::{Overview, Seen};
use shogun_team::{Deed, Error, Result, Team};

pub use chores::{Chore, ChoreResult, chores};

use crate::machine::{Event, Health, Machine};
use crate::{Backend, BackendEvent};
use chores::Crew;
use log::Log;
use post::{Post, Stale};
use seat::Seat;

const LONGEST_STAND_BY: Duration = Duration::from_secs(120);
/// A look, and a paste unless the CLI has a channel.
const CALLS_TO_WAKE: usize = 2;

/// Supervises a team until the process is told to end, or the team's home is removed.
///
/// Each deed is appended to the home's log and passed to `echo`. An error on the way is logged,
/// and the work goes on.
///
/// # Errors
/// Another supervisor runs for this home, or the home can't be watched.
pub fn run(
    team: Team,
    mut backend: Box<dyn Backend>,
    chores: Vec<Box<dyn Chore>>,
    echo: impl FnMut(&str) + 'static,
) -> Result<()> {
    let (sender, receiver) = channel();
    let post = Post::take(team.home(), sender.clone())?;
    stand_by(&team)?;
    end_on_signals(sender.clone())?;
    let events = sender.clone();
    backend
        .subscribe(std::sync::Arc::new(move |event| {
            drop(events.send(News::Backend(event)))
        }))
        .map_err(failed)?;
    let mut runner = Runner {
        log: Log::new(team.home().supervisor_log(), Box::new(echo)),
        crew: Crew::start(chores, &team, &sender)?,
        machine: Machine::default(),
        seats: BTreeMap::new(),
        stale: Stale::everything(),
        overview: Overview::default(),
        borders: BTreeMap::new(),
        unrecorded: Vec::new(),
        lively_until: None,
        team,
        backend,
        post,
    };
    runner.log.write("supervisor", "started");
    runner.serve(&receiver);
    runner.log.write("supervisor", "stopped");
    Ok(())
}

/// Leaves a new team's CLIs to `up` until they are ready, or both would start a failed one again.
fn stand_by(team: &Team) -> Result<()> {
    let home = team.home();
    if Lock::is_held(&home.starting_lock())? {
        Overview::new(team, std::process::id(), BTreeMap::new()).write(home)?;
        // An `up` that is suspended must not keep the team without a supervisor for good.
        drop(Lock::acquire(&home.starting_lock(), LONGEST_STAND_BY));
    }
    Ok(())
}

/// What the other threads tell the main one.
enum News {
    File(std::path::PathBuf),
    Backend(BackendEvent),
    /// A line for the log, from the chore of this name.
    Remark(&'static str, String),
    End,
}

struct Runner {
    team: Team,
    backend: Box<dyn Backend>,
    machine: Machine,
    seats: BTreeMap<String, Seat>,
    post: Post,
    stale: Stale,
    crew: Crew,
    log: Log,
    /// What `status` was last given.
    overview: Overview,
    /// Changes to the panes' borders, which wait until mail is on its way.
    borders: BTreeMap<String, seat::Border>,
    /// Changes that could not be written to the ledger, oldest first.
    unrecorded: Vec<(String, Deed)>,
    /// Mail comes from agents at work, so until then the backend is kept ready to wake one.
    lively_until: Option<Instant>,
}

impl Runner {
    fn serve(&mut self, receiver: &Receiver<News>) {
        loop {
            if !self.keep_post() {
                return;
            }
            match (self.lively_until, self.calls_for_mail()) {
                // The sender still needs the processor, so the paste is prepared once it is done.
                (None, Some(calls)) => {
                    self.backend.expect_calls(1);
                    self.refresh();
                    self.backend.expect_calls(calls);
                }
                _ => self.refresh(),
            }
            self.machine.handle_timeout(Instant::now());
            while let Some((agent, action)) = self.machine.poll_action() {
                if let Err(error) = self.perform(&agent, action) {
                    self.log.error(&agent, &error);
                }
            }
            self.publish();
            self.lively_until.take_if(|at| *at <= Instant::now());
            let calls = self.lively_until.map_or(0, |_| CALLS_TO_WAKE);
            self.backend.expect_calls(calls);

            let first = match self
                .machine
                .poll_timeout()
                .into_iter()
                .chain(self.post.deadline())
                .chain(self.lively_until)
                .min()
            {
                Some(at) => receiver
                    .recv_timeout(at.saturating_duration_since(Instant::now()))
                    .ok(),
                None => receiver.recv().ok(),
            };
            for news in first.into_iter().chain(receiver.try_iter()) {
                match news {
                    News::File(path) => self.on_file(&path),
                    News::Backend(BackendEvent::Changed) => self.stale.panes = true,
                    News::Backend(BackendEvent::TurnEnded { agent, outcome }) => {
                        self.on_turn_ended(&agent, outcome)
                    }
                    News::Remark(chore, text) => self.log.write(chore, &text),
                    News::End => return,
                }
            }
        }
    }

    /// What waking an idle agent will take, if its inbox is being written.
    fn calls_for_mail(&self) -> Option<usize> {
        let calls = |agent: &String| {
            self.machine
                .status(agent)
                .filter(|status| status.state == State::Idle)?;
            // One that has mail is woken already, and its CLI needs the processor.
            let seat = self.seats.get(agent).filter(|seat| !seat.has_mail)?;
            Some(CALLS_TO_WAKE - usize::from(seat.presence.channel.is_some()))
        };
        self.stale.inboxes.iter().find_map(calls)
    }

    fn tell(&mut self, agent: &str, event: Event) {
        self.machine.handle_event(Instant::now(), agent, event);
    }

    /// Brings `status` and the borders up to date.
    fn publish(&mut self) {
        let seen = |(id, seat): (&String, &Seat)| {
            let status = self.machine.status(id)?;
            let held = status.held.map(|hold| hold.to_string());
            let breaker = (status.health != Health::Healthy).then(|| status.health.to_string());
            Some((
                id.clone(),
                Seen {
                    state: status.state,
                    model: self
                        .team
                        .roster()
                        .find(id)
                        .and_then(|agent| self.team.model_of(agent))
                        .map(str::to_owned),
                    pane: seat.pane.clone(),
                    held,
                    breaker,
                },
            ))
        };
        let agents = self.seats.iter().filter_map(seen).collect();
        let overview = Overview::new(&self.team, std::process::id(), agents);
        if overview != self.overview {
            for (id, seen) in &overview.agents {
                let held = seen.held.as_ref();
                let before = self
                    .overview
                    .agents
                    .get(id)
                    .and_then(|seen| seen.held.as_ref());
                if let Some(why) = held.filter(|why| Some(*why) != before && *why != "busy") {
                    self.log.write(id, &format!("mail held: {why}"));
                }
            }
            if let Err(error) = overview.write(self.team.home()) {
                self.log.error("supervisor", &error);
            }
            self.overview = overview;
        }
        for (agent, border) in std::mem::take(&mut self.borders) {
            // A pane that is gone gets its label again when it is launched.
            let _ = self.backend.label(&agent, &border.task);
            let _ = border.cry.map(|cry| self.backend.cry(&agent, &cry));
        }
    }
}

fn failed(error: impl std::error::Error) -> Error {
    Error::failed(&error)
}

#[cfg(unix)]
fn end_on_signals(sender: Sender<News>) -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let mut signals =
        signal_hook::iterator::Signals::new([SIGTERM, SIGHUP, SIGINT]).map_err(failed)?;
    let wait = move || {
        signals
            .forever()
            .next()
            .map(|_| sender.send(News::End).is_ok())
    };
    std::thread::Builder::new()
        .spawn(wait)
        .map(drop)
        .map_err(failed)
}

/// Elsewhere the process simply ends, which loses nothing.
#[cfg(not(unix))]
fn end_on_signals(_: Sender<News>) -> Result<()> {
    Ok(())
}
