//! The lock that outside scripts share.
//!
//! They `mkdir X.yaml.lock.d`, and most then take a `flock` on `X.yaml.lock`. The directory names no
//! owner, so a killed script leaves it for good. We take the `flock` first and put a *file* where the
//! directory would be. Their `mkdir` fails on it, and whoever next gets the `flock` and still finds
//! a file there knows that its owner is dead.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use shogun_store::{self as store, Lock, Stamp, with_suffix};

use crate::{Error, Result};

const USUAL_WRITE: Duration = Duration::from_millis(3);
const TIMEOUT: Duration = Duration::from_secs(30);
/// A script's directory that stays for this long is taken as abandoned. They hold it for well under
/// a second, and give up waiting for the `flock` after five.
const ABANDONED_AFTER: Duration = Duration::from_secs(10);
/// The same by the directory's own date, with room for a file server's clock to differ.
const ABANDONED_AT_AGE: Duration = Duration::from_secs(60);

/// Keeps out every other writer of one inbox.
pub(crate) struct InboxLock {
    claim: PathBuf,
    _flock: Lock,
}

impl InboxLock {
    pub(crate) fn acquire(inbox: &Path) -> Result<Self> {
        let (lock_file, claim) = (flock_path(inbox), claim_path(inbox));
        let failed = store::Error::io("lock", &claim);
        let started = Instant::now();
        let mut first_seen = (Stamp::default(), started);
        loop {
            let flock = Lock::acquire(&lock_file, TIMEOUT)?;
            let Some(directory) = try_claim(&lock_file, &claim).map_err(&failed)? else {
                return Ok(Self::adopt(inbox, flock));
            };
            if first_seen.0 != Stamp::from(&directory) {
                first_seen = (Stamp::from(&directory), Instant::now());
            }
            let watched = first_seen.1.elapsed();
            let age = directory
                .modified()
                .ok()
                .and_then(|made| made.elapsed().ok());
            let is_old =
                age.is_some_and(|age| age > ABANDONED_AT_AGE) && watched > ABANDONED_AFTER / 10;
            if (is_old || watched > ABANDONED_AFTER) && fs::remove_dir(&claim).is_ok() {
                continue;
            }
            if started.elapsed() > TIMEOUT {
                return Err(Error::Busy(claim.clone()));
            }
            // The script may be waiting for the `flock`.
            drop(flock);
            thread::sleep(Duration::from_millis(fastrand::u64(1..10)));
        }
    }

    /// Takes over a claim that is ours to take, given the `flock`.
    pub(crate) fn adopt(inbox: &Path, flock: Lock) -> Self {
        Self {
            claim: claim_path(inbox),
            _flock: flock,
        }
    }
}

impl Drop for InboxLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.claim);
    }
}

/// Waits briefly for a writer to finish. A reader can do without the lock, so failure is no error.
pub(crate) fn for_reading(inbox: &Path) -> Option<Lock> {
    Lock::acquire(&flock_path(inbox), Duration::from_millis(250)).ok()
}

/// Whether no writer of ours is at work, or the one that is finishes within about a sync.
/// Waiting for the `flock` instead takes a thread, which costs half as much again.
pub(crate) fn is_soon_unclaimed(inbox: &Path) -> bool {
    let started = Instant::now();
    while is_claimed(inbox) {
        if started.elapsed() > USUAL_WRITE {
            return false;
        }
        thread::sleep(USUAL_WRITE / 100);
    }
    true
}

/// Whether one of our writers is at work, or died at it.
pub(crate) fn is_claimed(inbox: &Path) -> bool {
    fs::symlink_metadata(claim_path(inbox)).is_ok_and(|claim| !claim.is_dir())
}

/// Makes the claim ours, or gives the script's directory that is in the way.
fn try_claim(lock_file: &Path, claim: &Path) -> io::Result<Option<fs::Metadata>> {
    loop {
        // A link is the cheapest file to make, but not every file system has them.
        let made =
            fs::hard_link(lock_file, claim).or_else(|_| fs::File::create_new(claim).map(drop));
        match made {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            other => return other.map(|()| None),
        }
        match fs::symlink_metadata(claim) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            found => return found.map(|found| found.is_dir().then_some(found)),
        }
    }
}

fn flock_path(inbox: &Path) -> PathBuf {
    with_suffix(inbox, ".lock")
}

fn claim_path(inbox: &Path) -> PathBuf {
    with_suffix(inbox, ".lock.d")
}
