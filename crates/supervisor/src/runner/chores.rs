//! Slow work, which runs beside delivery and never holds it up.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use shogun_team::{Result, Team};

use super::{News, failed, personal};

const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(300);

/// How a [`Chore`] went: at the latest, how soon it wants to run again.
pub type ChoreResult = Result<Option<Duration>, Box<dyn std::error::Error + Send + Sync>>;

/// Work that the supervisor does on a thread of its own.
pub trait Chore: Send {
    /// Its name in the log.
    fn name(&self) -> &'static str;

    /// Whether it is also due whenever an agent's hook has reported something.
    fn follows_agents(&self) -> bool {
        false
    }

    /// Whether it is also done where the ledger is only a mirror of a hub's.
    fn runs_on_members(&self) -> bool {
        false
    }

    /// Does what is due. It is called at the start, after the ledger or the settings have changed
    /// (once for any number of changes), and when the time that it returned has passed. It may
    /// block for good.
    ///
    /// # Errors
    /// An error is logged, and the call is made again after a growing wait.
    fn run(&mut self, team: &Team) -> ChoreResult;

    /// Lines for the log about the last run.
    fn take_remarks(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// The chores of a whole team.
pub fn chores() -> Vec<Box<dyn Chore>> {
    vec![
        Box::new(Settle),
        Box::new(super::spending::Spending),
        Box::new(Staffing),
        Box::new(Dashboard),
        Box::new(personal::Listen::default()),
        Box::new(personal::Push::default()),
        Box::new(personal::Remind::default()),
        Box::new(personal::InstallSkills),
    ]
}

/// Delivers the mail that a crash or a damaged inbox left in the ledger.
struct Settle;

impl Chore for Settle {
    fn name(&self) -> &'static str {
        "mail"
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        team.settle()?;
        Ok((!team.snapshot()?.outbox().is_empty()).then_some(Duration::from_secs(5)))
    }
}

/// Saves the switches, new agents and retirements that agents have asked for.
struct Staffing;

impl Chore for Staffing {
    fn name(&self) -> &'static str {
        "staffing"
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        team.save_staffing()?;
        Ok(None)
    }
}

struct Dashboard;

impl Chore for Dashboard {
    fn name(&self) -> &'static str {
        "dashboard"
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        // Nobody reads it this fast, and the mail of the same change gets the processor first.
        thread::sleep(Duration::from_millis(100));
        team.refresh_dashboard()?;
        Ok(None)
    }
}

/// The chores' threads. Dropping it ends each one when it next comes to rest.
pub(super) struct Crew {
    team: Arc<Mutex<Arc<Team>>>,
    bells: Vec<SyncSender<()>>,
    followers: Vec<SyncSender<()>>,
}

impl Crew {
    pub fn start(chores: Vec<Box<dyn Chore>>, team: &Team, news: &Sender<News>) -> Result<Self> {
        let mut crew = Self {
            team: Arc::new(Mutex::new(Arc::new(team.clone()))),
            bells: Vec::new(),
            followers: Vec::new(),
        };
        for chore in chores {
            let (bell, rung) = sync_channel(1);
            crew.followers
                .extend(chore.follows_agents().then(|| bell.clone()));
            let (team, news) = (crew.team.clone(), news.clone());
            let thread = thread::Builder::new().name(chore.name().into());
            thread
                .spawn(move || work(chore, &team, &rung, &news))
                .map_err(failed)?;
            crew.bells.push(bell);
        }
        Ok(crew)
    }

    pub fn nudge_followers(&self) {
        for bell in &self.followers {
            let _ = bell.try_send(());
        }
    }

    pub fn nudge(&self, team: &Team) {
        *self.team.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(team.clone());
        for bell in &self.bells {
            // A bell that is already rung needs no second ring.
            let _ = bell.try_send(());
        }
    }
}

fn work(
    mut chore: Box<dyn Chore>,
    team: &Mutex<Arc<Team>>,
    rung: &Receiver<()>,
    news: &Sender<News>,
) {
    let mut retry = FIRST_RETRY;
    loop {
        let current = team.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let wait = match chore.run(&current) {
            Ok(wait) => {
                retry = FIRST_RETRY;
                wait.unwrap_or(Duration::MAX)
            }
            Err(error) => {
                let _ = news.send(News::Remark(
                    chore.name(),
                    format!("error: {}", shogun_team::Error::failed(&*error)),
                ));
                // A chore that changes the ledger as it fails would otherwise ring its own bell.
                thread::sleep(FIRST_RETRY);
                retry = (retry * 2).min(LONGEST_RETRY);
                retry
            }
        };
        for remark in chore.take_remarks() {
            let _ = news.send(News::Remark(chore.name(), remark));
        }
        if rung.recv_timeout(wait) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
    }
}
