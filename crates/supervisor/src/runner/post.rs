//! The supervisor's hold on a home: its lock, and its watch on the files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use shogun_store::{Lock, Watcher};
use shogun_team::presence::{Overview, Presence};
use shogun_team::{Error, Home, Result};

use super::{News, Runner};

/// Long enough for an `rm -r` to finish before its folders are made again.
const REPAIR_AFTER: Duration = Duration::from_millis(200);
const RETRY_AFTER: Duration = Duration::from_secs(5);

pub(super) struct Post {
    _lock: Lock,
    _watcher: Watcher,
    sender: Sender<News>,
    repair_at: Option<Instant>,
}

/// What must be read again.
#[derive(Default)]
pub(super) struct Stale {
    pub settings: bool,
    pub panes: bool,
    pub ledger: bool,
    pub presences: BTreeSet<String>,
    pub inboxes: BTreeSet<String>,
}

impl Stale {
    /// Reading the settings again reads all that depends on them.
    pub fn everything() -> Self {
        Self {
            settings: true,
            ..Self::default()
        }
    }
}

impl Post {
    pub fn take(home: &Home, sender: Sender<News>) -> Result<Self> {
        let lock = Lock::try_acquire(&home.supervisor_lock())?.ok_or_else(|| {
            Error::refused("a supervisor already runs for this team")
                .with_hint("`shogun status` shows it")
        })?;
        Ok(Self {
            _lock: lock,
            _watcher: watch(home, &sender)?,
            sender,
            repair_at: None,
        })
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.repair_at
    }

    /// Reads everything again in a while, after a file could not be read or written.
    pub fn retry_later(&mut self) {
        self.repair_at.get_or_insert(Instant::now() + RETRY_AFTER);
    }
}

fn folders(home: &Home) -> [PathBuf; 5] {
    [
        home.run(),
        home.presences(),
        home.queue(),
        home.inboxes(),
        home.join("config"),
    ]
}

fn watch(home: &Home, sender: &Sender<News>) -> Result<Watcher> {
    let sender = sender.clone();
    Ok(Watcher::with_callback(&folders(home), move |path| {
        drop(sender.send(News::File(path)))
    })?)
}

impl Runner {
    /// Goes by names alone, since some systems report paths with their links resolved.
    pub(super) fn on_file(&mut self, path: &Path) {
        let home = self.team.home();
        let is = |known: &PathBuf| known.file_name() == path.file_name();
        if folders(home).iter().any(is) || (is(&home.supervisor_lock()) && !path.exists()) {
            self.post.repair_at = Some(Instant::now() + REPAIR_AFTER);
        }
        self.stale.settings |= [home.settings(), home.theme(), home.stopping(), home.spent()]
            .iter()
            .any(is);
        if is(&home.look_request()) {
            self.stale.panes = true;
            // Whoever asked waits for a write, even of the same view.
            self.overview.pid = 0;
        }
        self.stale.ledger |= is(&self.team.ledger().path());
        let name = path
            .file_name()
            .and_then(|name| name.to_str())
            .unwrap_or_default();
        let known = |agent: &&str| self.seats.contains_key(*agent);
        self.stale
            .presences
            .extend(name.strip_suffix(".json").filter(known).map(str::to_owned));
        // The lock's files count too: an inbox is whole again only when its writer lets go.
        let inbox = name.split_once(".yaml").map(|(agent, _)| agent);
        self.stale
            .inboxes
            .extend(inbox.filter(known).map(str::to_owned));
    }

    /// Makes good the loss of a watched folder. Returns false if there is no post left to keep.
    pub(super) fn keep_post(&mut self) -> bool {
        if self
            .post
            .repair_at
            .take_if(|at| *at <= Instant::now())
            .is_none()
        {
            return true;
        }
        let home = self.team.home().clone();
        if !home.root().exists() {
            return false;
        }
        if !home.supervisor_lock().exists() {
            match Lock::try_acquire(&home.supervisor_lock()) {
                Ok(Some(lock)) => self.post._lock = lock,
                Ok(None) => return false,
                Err(_) => self.post.retry_later(),
            }
        }
        // Another supervisor took the lock's place while its file was missing.
        if Overview::read(&home).is_some_and(|overview| overview.pid != std::process::id()) {
            return false;
        }
        let restore = |(id, seat): (&String, &super::Seat)| {
            let lost = |presence: &mut Presence| {
                if *presence == Presence::default() {
                    *presence = seat.presence.clone();
                }
            };
            self.team.edit_presence(id, lost).map(drop)
        };
        match watch(&home, &self.post.sender)
            .and_then(|watcher| self.seats.iter().try_for_each(restore).map(|()| watcher))
        {
            Ok(watcher) => self.post._watcher = watcher,
            Err(error) => {
                self.log.error("supervisor", &error);
                self.post.retry_later();
            }
        }
        for (agent, deed) in std::mem::take(&mut self.unrecorded) {
            self.record(&agent, deed);
        }
        self.overview = Overview::default();
        self.stale = Stale::everything();
        true
    }
}
