//! A member's errands on disk, in order, and the hub's replies to them.
//!
//! Verbs run in sandboxes with no network, so they meet the link to the hub here.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use shogun_store::{Lock, Watcher};

use super::Errand;
use crate::{Error, Home, Reply, Result};

const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
/// A link that goes down changes no file.
const GLANCE: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// The folders through which a member's verbs reach the hub.
#[derive(Clone, Debug)]
pub struct Spool {
    folder: PathBuf,
    link: PathBuf,
}

impl Spool {
    /// The spool of a member's home.
    pub fn of(home: &Home) -> Self {
        Self {
            folder: home.queue().join("relay"),
            link: home.cache().join("link.lock"),
        }
    }

    /// The folder that changes when an errand is added.
    pub fn outgoing(&self) -> PathBuf {
        self.folder.join("out")
    }

    /// Says, until the lock is dropped or its process dies, that the hub answers.
    ///
    /// # Errors
    /// Another process holds the link.
    pub fn hold_link(&self) -> Result<Lock> {
        Ok(Lock::acquire(&self.link, Duration::from_secs(5))?)
    }

    /// Whether the hub answers.
    pub fn is_linked(&self) -> bool {
        Lock::is_held(&self.link).unwrap_or(false)
    }

    /// The ids of the errands that wait, oldest first.
    ///
    /// # Errors
    /// The folder can't be read.
    pub fn waiting(&self) -> Result<Vec<String>> {
        ids_in(&self.outgoing())
    }

    /// An errand, unless its caller has taken it back.
    ///
    /// # Errors
    /// Its file is damaged.
    pub fn read(&self, id: &str) -> Result<Option<Errand>> {
        read(&self.file("out", id))
    }

    /// Ends an errand. Its outcome is left for a caller that waits, and a refused errand is kept.
    ///
    /// # Errors
    /// The spool can't be written.
    pub fn finish(&self, id: &str, outcome: &Result<Option<Reply>>, awaited: bool) -> Result<()> {
        if awaited {
            shogun_store::replace_unsynced(&self.file("in", id), &serde_json::to_vec(outcome)?)?;
        }
        let errand = self.file("out", id);
        if outcome.is_err()
            && !awaited
            && let Some(bytes) = shogun_store::read_bytes(&errand)?
        {
            shogun_store::replace(&self.file("refused", id), &bytes)?;
        }
        remove(&errand)
    }

    /// Whether the caller of an errand is still waiting for its outcome.
    pub fn is_awaited(&self, id: &str) -> bool {
        Lock::is_held(&self.file("in", id).with_extension("waiter")).unwrap_or(false)
    }

    /// Stores an errand behind all others, and returns its id.
    pub(super) fn push(&self, errand: impl FnOnce(&str) -> Result<Errand>) -> Result<String> {
        let _turn = Lock::acquire(&self.folder.join("order.lock"), LOCK_TIMEOUT)?;
        // The clock only keeps ids from repeating if the counter is lost; the counter gives the order.
        let counter = self.folder.join("last");
        let last = shogun_store::read_cache(&counter)
            .and_then(|bytes| String::from_utf8(bytes).ok()?.parse::<i128>().ok())
            .unwrap_or(0);
        let id = format!(
            "{:020}",
            jiff::Timestamp::now().as_nanosecond().max(last + 1)
        );
        shogun_store::write_cache(&counter, id.clone().into());
        // The link sends it while it is being synced. Its id makes a second sending harmless.
        shogun_store::publish(&self.file("out", &id), &serde_json::to_vec(&errand(&id)?)?)?;
        Ok(id)
    }

    /// Stores an errand and waits for its outcome, for as long as the hub answers.
    pub(super) fn ask(
        &self,
        errand: impl FnOnce(&str) -> Errand,
    ) -> Result<(String, Option<Result<Option<Reply>>>)> {
        let watcher = Watcher::new(&[self.folder.join("in")])?;
        let mut waiter = None;
        let id = self.push(|id| {
            waiter = Some(Lock::acquire(
                &self.file("in", id).with_extension("waiter"),
                LOCK_TIMEOUT,
            )?);
            Ok(errand(id))
        })?;
        let (reply, started) = (self.file("in", &id), Instant::now());
        while !reply.exists() && self.is_linked() && started.elapsed() < LONGEST_WAIT {
            watcher.wait(Some(GLANCE));
        }
        drop(waiter);
        let outcome = read(&reply)?;
        remove(&reply.with_extension("waiter")).and(remove(&reply))?;
        Ok((id, outcome))
    }

    pub(super) fn take_back(&self, id: &str) -> Result<()> {
        remove(&self.file("out", id))
    }

    fn file(&self, folder: &str, id: &str) -> PathBuf {
        self.folder.join(folder).join(format!("{id}.json"))
    }
}

fn ids_in(folder: &Path) -> Result<Vec<String>> {
    shogun_store::create_folder(folder)?;
    let names = fs::read_dir(folder)
        .map_err(Error::at("read", folder))?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut ids: Vec<_> = names
        .filter_map(|name| Some(name.strip_suffix(".json")?.to_owned()))
        .filter(|id| id.parse::<u128>().is_ok())
        .collect();
    ids.sort();
    Ok(ids)
}

fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    shogun_store::read_bytes(path)?
        .map(|bytes| serde_json::from_slice(&bytes).map_err(Error::at("read", path)))
        .transpose()
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            Err(Error::at("remove", path)(error))
        }
        _ => Ok(()),
    }
}
