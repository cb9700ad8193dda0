//! Sleeping until a folder changes.

#[cfg(target_os = "linux")]
mod inotify;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::{Error, Result, Stamp, create_folder};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

type Callback = Arc<dyn Fn(PathBuf) + Send + Sync>;

/// Reports files that are made, written, renamed or removed directly inside some folders.
///
/// Start watching before the first read, or a change between the two wakes nobody. A change may be
/// reported more than once. A folder's own path means that anything in it may have changed, or that
/// the folder was removed, which ends its events.
///
/// On a local disk it sleeps until the system sends an event. It looks every 200 ms instead where
/// another machine's writes send none (NFS, SMB, SSHFS and other FUSE mounts, 9p, WSL's Windows
/// drives), and when the system has no watches left.
#[derive(Debug)]
pub struct Watcher {
    source: Source,
    changes: Option<mpsc::Receiver<PathBuf>>,
}

#[derive(Debug)]
enum Source {
    #[cfg(target_os = "linux")]
    Inotify(inotify::Inotify),
    /// Each of these has a thread, which ends when the field is dropped.
    Events {
        _thread: RecommendedWatcher,
    },
    Polling {
        _thread: mpsc::Sender<()>,
    },
}

impl Watcher {
    /// Watches `folders`, making any that are missing, for [`wait`](Self::wait).
    ///
    /// Let it drop before the process ends, or Linux delays the exit by about 10 ms.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn new(folders: &[impl AsRef<Path>]) -> Result<Self> {
        let folders = create_all(folders)?;
        #[cfg(target_os = "linux")]
        if are_local(&folders)
            && let Ok(inotify) = inotify::Inotify::new(&folders)
        {
            return Ok(Self {
                source: Source::Inotify(inotify),
                changes: None,
            });
        }
        let (sender, changes) = mpsc::channel();
        let source = start(folders, Arc::new(move |path| drop(sender.send(path))))?;
        Ok(Self {
            source,
            changes: Some(changes),
        })
    }

    /// Watches `folders`, making any that are missing, and calls `on_change` with each changed
    /// path from another thread. [`wait`](Self::wait) has nothing to report on such a watcher.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn with_callback(
        folders: &[impl AsRef<Path>],
        on_change: impl Fn(PathBuf) + Send + Sync + 'static,
    ) -> Result<Self> {
        let source = start(create_all(folders)?, Arc::new(on_change))?;
        Ok(Self {
            source,
            changes: None,
        })
    }

    /// Blocks until something changes, and gives the changed paths: none if `timeout` ran out.
    pub fn wait(&self, timeout: Option<Duration>) -> Vec<PathBuf> {
        let timeout = timeout.unwrap_or(Duration::MAX);
        let mut paths = match (&self.source, &self.changes) {
            #[cfg(target_os = "linux")]
            (Source::Inotify(inotify), _) => inotify.wait(timeout),
            (_, Some(changes)) => {
                let first = changes.recv_timeout(timeout);
                first.into_iter().chain(changes.try_iter()).collect()
            }
            (_, None) => Vec::new(),
        };
        paths.sort();
        paths.dedup();
        paths
    }

    /// Whether it looks at intervals, for want of reliable events.
    pub fn is_polling(&self) -> bool {
        matches!(self.source, Source::Polling { .. })
    }
}

fn create_all(folders: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>> {
    let paths = folders.iter().map(AsRef::as_ref);
    paths
        .map(|path| create_folder(path).map(|()| path.to_owned()))
        .collect()
}

fn are_local(folders: &[PathBuf]) -> bool {
    !folders.iter().any(|folder| is_shared(folder))
}

fn start(folders: Vec<PathBuf>, on_change: Callback) -> Result<Source> {
    if are_local(&folders)
        && let Ok(_thread) = subscribe(&folders, on_change.clone())
    {
        return Ok(Source::Events { _thread });
    }
    poll(folders, on_change).map(|_thread| Source::Polling { _thread })
}

fn subscribe(folders: &[PathBuf], on_change: Callback) -> notify::Result<RecommendedWatcher> {
    let everything = folders.to_vec();
    let handler = move |event: notify::Result<notify::Event>| {
        let paths = match event {
            Ok(event) if !event.need_rescan() => event.paths,
            _ => everything.clone(),
        };
        paths.into_iter().for_each(&*on_change);
    };
    // Without the mask, the caller's own reads would wake it.
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let mut events = RecommendedWatcher::new(handler, config)?;
    for folder in folders {
        events.watch(folder, RecursiveMode::NonRecursive)?;
    }
    Ok(events)
}

/// Not notify's poller, which trusts `stat` and so NFS's attribute cache.
fn poll(folders: Vec<PathBuf>, on_change: Callback) -> Result<mpsc::Sender<()>> {
    let (stop, stopped) = mpsc::channel();
    let first = folders.first().cloned().unwrap_or_default();
    let mut before = survey(&folders);
    let look = move || {
        while stopped.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let now = survey(&folders);
            for (path, stamp) in &now {
                if before.remove(path) != Some(*stamp) {
                    on_change(path.clone());
                }
            }
            std::mem::replace(&mut before, now)
                .into_keys()
                .for_each(&*on_change);
        }
    };
    thread::Builder::new()
        .spawn(look)
        .map_err(Error::io("watch", &first))?;
    Ok(stop)
}

fn survey(folders: &[PathBuf]) -> BTreeMap<PathBuf, Stamp> {
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    entries
        .map(|entry| {
            let path = entry.path();
            // Opening a pipe would block.
            let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
            let stamp = is_file.then(|| Stamp::of(&path).ok()).flatten();
            (path, stamp.unwrap_or_default())
        })
        .collect()
}

#[cfg(target_os = "linux")]
fn is_shared(folder: &Path) -> bool {
    const SHARED: [u32; 13] = [
        0x0000_6969, // NFS
        0x0000_517b, // SMB
        0xff53_4d42, // CIFS
        0xfe53_4d42, // SMB2
        0x6573_5546, // FUSE, which SSHFS and virtiofs use
        0x0102_1997, // 9p, and with it WSL 2's Windows drives
        0x5346_4846, // WSL 1
        0x00c3_6400, // Ceph
        0x5346_414f, // AFS
        0x0bd0_0bd0, // Lustre
        0x4750_4653, // GPFS
        0x786f_4256, // VirtualBox
        0x6a65_6a63, // Docker Desktop
    ];
    rustix::fs::statfs(folder).is_ok_and(|system| SHARED.contains(&(system.f_type as u32)))
}

#[cfg(target_os = "macos")]
fn is_shared(folder: &Path) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::statfs(folder).is_ok_and(|system| system.f_flags & MNT_LOCAL == 0)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn is_shared(_: &Path) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polling_reports_a_new_a_changed_and_a_removed_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a");
        let (sender, changes) = mpsc::channel();
        let report = Arc::new(move |path| sender.send(path).unwrap());
        let stop = poll(vec![folder.path().to_owned()], report).unwrap();
        let next = || changes.recv_timeout(Duration::from_secs(30));

        fs::File::create(&file).unwrap();
        assert_eq!(next().as_ref(), Ok(&file));
        fs::File::options()
            .write(true)
            .open(&file)
            .unwrap()
            .set_len(1)
            .unwrap();
        assert_eq!(next().as_ref(), Ok(&file));
        fs::remove_file(&file).unwrap();
        assert_eq!(next().as_ref(), Ok(&file));
        drop(stop);
        while next().is_ok() {}
        assert_eq!(next(), Err(RecvTimeoutError::Disconnected));
    }
}
