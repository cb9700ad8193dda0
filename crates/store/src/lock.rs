use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use fs4::{FileExt, TryLockError};

use crate::file::{if_present, open_side_file};
use crate::{Error, Result};

/// An exclusive `flock` on a file, held until it is dropped or its process ends.
///
/// Lock a file beside the data, since [`replace`](crate::replace) swaps the data's own file. The
/// lock file is made if it is missing and never deleted. It excludes other threads too.
#[derive(Debug)]
#[must_use = "the lock is released when it is dropped"]
pub struct Lock(File);

impl Lock {
    /// Takes the lock, waiting up to `timeout` for it.
    ///
    /// # Errors
    /// [`Error::Locked`] when the time is up, or [`Error::Io`].
    pub fn acquire(path: &Path, timeout: Duration) -> Result<Self> {
        let failed = Error::io("lock", path);
        let file = open_side_file(path).map_err(&failed)?;
        if granted(FileExt::try_lock(&file)).map_err(&failed)? {
            return Ok(Self(file));
        }
        let timed_out = || Error::Locked {
            path: path.to_owned(),
            waited: timeout,
        };
        if timeout.is_zero() {
            return Err(timed_out());
        }
        // `flock` has no timeout, and polling would starve a waiter behind busy writers. If the
        // lock comes too late, the thread has nobody to hand it to and so releases it.
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new()
            .spawn(move || sender.send(block_on(file)).is_ok())
            .map_err(&failed)?;
        let outcome = receiver.recv_timeout(timeout).map_err(|_| timed_out())?;
        outcome.map_err(failed)
    }

    /// Takes the lock, or gives `None` at once if it is held.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn try_acquire(path: &Path) -> Result<Option<Self>> {
        let failed = Error::io("lock", path);
        let file = open_side_file(path).map_err(&failed)?;
        for _ in 0..1000 {
            if granted(FileExt::try_lock(&file)).map_err(&failed)? {
                return Ok(Some(Self(file)));
            }
            if has_holder(&file).map_err(&failed)? {
                break;
            }
            // Only somebody's `is_held` was in the way.
            thread::sleep(Duration::from_millis(1));
        }
        Ok(None)
    }

    /// Whether anybody holds the lock now. It creates nothing.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn is_held(path: &Path) -> Result<bool> {
        if_present(File::open(path))
            .and_then(|file| file.map_or(Ok(false), |file| has_holder(&file)))
            .map_err(Error::io("read", path))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread is starting shares the file.
        let _ = FileExt::unlock(&self.0);
    }
}

fn block_on(file: File) -> io::Result<Lock> {
    loop {
        match FileExt::lock(&file) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome.map(|()| Lock(file)),
        }
    }
}

fn has_holder(file: &File) -> io::Result<bool> {
    let free = granted(FileExt::try_lock_shared(file))?;
    if free {
        FileExt::unlock(file)?;
    }
    Ok(!free)
}

fn granted(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
