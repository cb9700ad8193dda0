//! Exclusive use of a team's refs and worktrees, and recovery from a holder that was killed.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::{Result, at};
use crate::git::Git;
use crate::{Repository, files};

const PATIENCE: Duration = Duration::from_secs(600);

/// A run of git steps. The lock is released when the last clone of `git` is dropped.
pub(crate) struct Session<'r> {
    pub(crate) repository: &'r Repository,
    pub(crate) git: Git,
}

impl Repository {
    /// A session that may write. It is never held while a check runs.
    pub(crate) fn lock(&self) -> Result<Session<'_>> {
        let lock = Some(Arc::new(acquire(&self.record("lock"))?));
        let session = Session {
            repository: self,
            git: Git {
                lock,
                ..self.git.clone()
            },
        };
        session.clear_shared_locks()?;
        session.roll_back_torn_merge()?;
        Ok(session)
    }

    /// A session that only reads.
    pub(crate) fn reader(&self) -> Session<'_> {
        Session {
            repository: self,
            git: self.git.clone(),
        }
    }
}

impl Session<'_> {
    /// Runs a step in which git takes lock files that the person's git takes too. They are noted
    /// first, so that the next session can tell that they are ours if we are killed.
    pub(crate) fn taking_shared_locks<T>(
        &self,
        locks: &[PathBuf],
        step: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let note = self.repository.record("shared-locks");
        files::replace(
            &note,
            files::listing(locks.iter().filter(|lock| !lock.exists())),
        )?;
        let outcome = step()?;
        files::remove(&note)?;
        Ok(outcome)
    }

    fn clear_shared_locks(&self) -> Result<()> {
        let note = self.repository.record("shared-locks");
        let Some(listing) = files::read(&note)? else {
            return Ok(());
        };
        let modified = |path: &Path| path.metadata().and_then(|entry| entry.modified()).ok();
        let noted = modified(&note);
        for lock in files::records(&listing).map(files::path_from) {
            // One that was made long after the note is somebody else's.
            if modified(&lock)
                .zip(noted)
                .is_some_and(|(made, noted)| made < noted + Duration::from_secs(10))
            {
                files::remove(&lock)?;
            }
        }
        files::remove(&note)
    }
}

pub(crate) fn acquire(path: &Path) -> Result<File> {
    let wait = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(_) if start.elapsed() > PATIENCE => {
                    return Err(io::Error::new(
                        io::ErrorKind::TimedOut,
                        "another process holds this lock",
                    ));
                }
                Err(_) => std::thread::sleep(
                    (start.elapsed() / 10)
                        .clamp(Duration::from_millis(1), Duration::from_millis(100)),
                ),
            }
        }
    };
    wait().map_err(at(path))
}
