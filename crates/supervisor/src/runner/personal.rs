//! The chores that serve the person: the phone both ways, to-dos and skills.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use shogun_store::Watcher;
use shogun_team::ntfy::{self, Heard, Subscription};
use shogun_team::{Error, ErrorKind, Result, Team};

use super::chores::{Chore, ChoreResult};

/// For a chore that does its own waiting, and comes back only to be given the current team.
const AT_ONCE: ChoreResult = Ok(Some(Duration::ZERO));
const LONGEST_RECONNECT: Duration = Duration::from_secs(30);
/// A burst settles at the rate at which ntfy refills its allowance.
const LONGEST_GAP: Duration = Duration::from_secs(5);
/// A timer stands still while the machine sleeps, so the wall clock is looked at this often.
const LONGEST_NAP: Duration = Duration::from_secs(300);

/// Hands the phone's messages to the team.
#[derive(Default)]
pub(super) struct Listen {
    /// Kept across reconnects, so that a first start is dated from when the team came up.
    subscription: Option<Subscription>,
    pause: Pause,
    refused: bool,
}

/// Why listening stopped.
enum Stop {
    Server(ntfy::Error),
    Team(Error),
}

impl From<ntfy::Error> for Stop {
    fn from(error: ntfy::Error) -> Self {
        Self::Server(error)
    }
}

impl Chore for Listen {
    fn name(&self) -> &'static str {
        "phone"
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        if self.refused {
            return Ok(None);
        }
        let outcome = self.listen(team);
        if let Err(error) = &outcome {
            team.note_listening(Some(error))?;
        }
        Ok(outcome?)
    }
}

impl Listen {
    fn listen(&mut self, team: &Team) -> Result<Option<Duration>> {
        if self.subscription.is_none() {
            // A refusal follows from the settings, which hold until the next start: say it once.
            self.subscription = team
                .subscribe()
                .inspect_err(|error| self.refused = error.kind == ErrorKind::Refused)?;
        }
        let Some(subscription) = &mut self.subscription else {
            return Ok(None);
        };
        let stop = subscription.listen(|heard| match heard {
            Heard::Connected => {
                self.pause = Pause::default();
                team.note_listening(None).map_err(Stop::Team)
            }
            Heard::Message(message) => team.receive(&message).map_err(Stop::Team),
        });
        match stop {
            Stop::Server(error) if error.is_temporary() => {
                team.note_listening(Some(&error.into()))?;
                self.pause.take(LONGEST_RECONNECT);
                Ok(Some(Duration::ZERO))
            }
            Stop::Server(error) => {
                // The next try reads the credentials again.
                self.subscription = None;
                Err(error.into())
            }
            Stop::Team(error) => Err(error),
        }
    }
}

/// Sends what is queued for the phone, and what in the ledger needs the person.
#[derive(Default)]
pub(super) struct Push {
    changes: Changes,
    told: BTreeSet<String>,
    gap: Pause,
    retry: Pause,
}

impl Chore for Push {
    fn name(&self) -> &'static str {
        "push"
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        let Some(client) = team.phone()? else {
            return Ok(None);
        };
        self.changes
            .watch(&[team.outbox_file(), team.ledger().path()])?;
        // A full outbox refuses news, and only flushing can make room.
        let queued = team.push_news(&mut self.told);
        match team.outbox().flush(&client) {
            Err(error) if error.is_temporary() => self.retry.take(LONGEST_RECONNECT),
            Err(error) => return Err(error.into()),
            Ok(0) => {
                queued?;
                let quiet = Instant::now();
                self.changes.wait(None);
                if quiet.elapsed() > LONGEST_GAP {
                    self.gap = Pause::default();
                }
            }
            // What is queued meanwhile goes as one message.
            Ok(_) => {
                self.retry = Pause::default();
                self.gap.take(LONGEST_GAP);
            }
        }
        AT_ONCE
    }
}

/// Gives the digest and the reminders at their times.
#[derive(Default)]
pub(super) struct Remind {
    changes: Changes,
}

impl Chore for Remind {
    fn name(&self) -> &'static str {
        "todo"
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        self.changes.watch(&[team.todos_file()])?;
        let next = if team.todos_file().exists() {
            team.announce_todos(&team.local_time()?)?
        } else {
            None
        };
        let left = next.map(|next| {
            next.duration_since(Timestamp::now())
                .try_into()
                .unwrap_or(Duration::ZERO)
        });
        self.changes.wait(left.map(|left| left.min(LONGEST_NAP)));
        AT_ONCE
    }
}

pub(super) struct InstallSkills;

impl Chore for InstallSkills {
    fn name(&self) -> &'static str {
        "skills"
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        team.install_skills()?;
        Ok(None)
    }
}

/// Changes in the folders of some files.
#[derive(Default)]
struct Changes(Option<Watcher>);

impl Changes {
    /// Call it before reading the files, or a change in between would wake nobody.
    fn watch(&mut self, files: &[PathBuf]) -> Result<()> {
        if self.0.is_none() {
            let folders: BTreeSet<_> = files.iter().filter_map(|file| file.parent()).collect();
            self.0 = Some(Watcher::new(&Vec::from_iter(folders))?);
        }
        Ok(())
    }

    fn wait(&self, timeout: Option<Duration>) {
        self.0.as_ref().expect("`watch` comes first").wait(timeout);
    }
}

/// A wait that starts at half a second, and doubles each time that it is taken.
#[derive(Default)]
struct Pause(Duration);

impl Pause {
    fn take(&mut self, longest: Duration) {
        self.0 = (self.0 * 2).clamp(Duration::from_millis(500), longest);
        thread::sleep(self.0);
    }
}
