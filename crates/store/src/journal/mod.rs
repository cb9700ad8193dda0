//! State kept as the list of changes that made it.

mod documents;
mod load;

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::append::append;
use crate::file::{folder_of, if_present, sync_folder};
use crate::{
    Error, Lock, Result, decode_text, keep_torn_tail, read_bytes, replace, to_yaml, with_suffix,
};
use load::{Loaded, Prefix, load};

const MAX_ENTRY_BYTES: usize = 256 << 20;

/// State that is built by applying entries in order, starting from its default.
///
/// The state is cached as JSON, so it must come back from JSON unchanged.
pub trait Fold: Clone + Default + Serialize + DeserializeOwned {
    /// One change.
    type Entry: Serialize + DeserializeOwned;

    /// Makes the change. It must depend on the state and the entry alone, and never panic.
    fn apply(&mut self, entry: Self::Entry);
}

/// A file of YAML documents, one an entry, that fold into a state `S`.
///
/// ```yaml
/// --- # 0+26
/// open: t1
/// text: Add /login
/// ...
/// ```
///
/// The comment is a [`Mark`](crate::Mark). A last entry that is shorter than its mark says and
/// lacks the closing `...` was cut by a crash: readers ignore it, and the next writer moves it to
/// `PATH.torn`. Any other damage is an error that names the line. A person may edit the file, and
/// add entries after a plain `---`. An entry may be 256 MiB.
#[derive(Clone, Debug)]
pub struct Journal<S> {
    path: PathBuf,
    cache: Option<PathBuf>,
    memory: Memory<S>,
}

/// The last fold, shared by a journal's clones and writers.
#[derive(Clone, Default)]
struct Memory<S>(Arc<Mutex<Option<Prefix<S>>>>);

impl<S> Memory<S> {
    fn lock(&self) -> MutexGuard<'_, Option<Prefix<S>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S> fmt::Debug for Memory<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Memory").finish_non_exhaustive()
    }
}

impl<S: Fold> Journal<S> {
    /// The journal at `path`, with its lock at `PATH.lock`. Nothing is touched yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            cache: None,
            memory: Memory::default(),
        }
    }

    /// Keeps the folded state in the file `cache`, so that only the newest entries are parsed.
    ///
    /// The cache is checked against the journal's bytes at every read, and refreshes itself. It can
    /// be deleted, and need not be writable.
    #[must_use]
    pub fn cached_at(mut self, cache: impl Into<PathBuf>) -> Self {
        self.cache = Some(cache.into());
        self
    }

    /// The journal's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The present state, without taking the lock. A missing file is an empty journal.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a damaged entry, or [`Error::Io`].
    pub fn read(&self) -> Result<S> {
        let state = self.read_after(&mut None)?;
        Ok(Arc::unwrap_or_clone(state))
    }

    /// As [`read`](Self::read), for a process that reads often: the journal and its clones keep the
    /// state, check it against the file's bytes each time, and parse only what was added.
    ///
    /// # Errors
    /// Those of [`read`](Self::read).
    pub fn read_shared(&self) -> Result<Arc<S>> {
        self.read_after(&mut self.memory.lock())
    }

    fn read_after(&self, memory: &mut Option<Prefix<S>>) -> Result<Arc<S>> {
        let mut attempt = || {
            let file = if_present(crate::data_file().open(&self.path))
                .map_err(Error::io("read", &self.path))?;
            file.map_or_else(
                || Ok(Arc::default()),
                |file| Ok(load(&file, &self.path, self.cache.as_deref(), memory)?.state),
            )
        };
        // A read that spans the repair of a torn tail sees a mix of old and new bytes.
        attempt().or_else(|_| attempt())
    }

    /// Takes the lock, waiting up to `timeout`, and reads the state.
    ///
    /// # Errors
    /// [`Error::Locked`], and those of [`read`](Self::read).
    pub fn lock(&self, timeout: Duration) -> Result<JournalWriter<S>> {
        let path = &self.path;
        let lock = Lock::acquire(&with_suffix(path, ".lock"), timeout)?;
        let mut file = open(path)?;
        let mut loaded = self.load(&file)?;
        if loaded.is_utf16 {
            let bytes = read_bytes(path)?.unwrap_or_default();
            replace(path, decode_text(&bytes, path)?.as_bytes())?;
            file = open(path)?;
            loaded = self.load(&file)?;
        }
        if !loaded.torn.is_empty() {
            keep_torn_tail(path, &loaded.torn)?;
            let cut = file.set_len(loaded.length).and_then(|()| file.sync_data());
            cut.map_err(Error::io("write", path))?;
        }
        Ok(JournalWriter {
            path: path.clone(),
            file: Some(file),
            state: loaded.state,
            length: loaded.length,
            ends_a_line: loaded.ends_a_line,
            memory: self.memory.clone(),
            _lock: lock,
        })
    }

    fn load(&self, file: &File) -> Result<Loaded<S>> {
        load(
            file,
            &self.path,
            self.cache.as_deref(),
            &mut self.memory.lock(),
        )
    }
}

/// A locked [`Journal`] and its state. Dropping it releases the lock.
#[derive(Debug)]
pub struct JournalWriter<S> {
    path: PathBuf,
    /// `None` after a rewrite, until the next append.
    file: Option<File>,
    state: Arc<S>,
    length: u64,
    ends_a_line: bool,
    memory: Memory<S>,
    _lock: Lock,
}

impl<S: Fold> JournalWriter<S> {
    /// The state after every entry so far.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// The journal's size in bytes.
    pub fn len(&self) -> u64 {
        self.length
    }

    /// Whether the journal's file is empty.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Adds an entry, syncs it, and then applies it to the state.
    ///
    /// # Errors
    /// [`Error::Io`], [`Error::Encode`] or [`Error::TooLarge`]. The file and the state are as before.
    pub fn append(&mut self, entry: S::Entry) -> Result<()> {
        self.add(entry, true)
    }

    /// Like [`append`](Self::append), but power loss may undo it until a later entry is synced.
    ///
    /// # Errors
    /// Those of [`append`](Self::append).
    pub fn append_unsynced(&mut self, entry: S::Entry) -> Result<()> {
        self.add(entry, false)
    }

    /// Replaces the whole journal by `entries` in one synced step, and the state by their fold.
    ///
    /// # Errors
    /// Those of [`append`](Self::append).
    pub fn rewrite(&mut self, entries: impl IntoIterator<Item = S::Entry>) -> Result<()> {
        let mut text = String::new();
        let mut state = S::default();
        for entry in entries {
            text += &self.document(&entry, text.len() as u64)?;
            state.apply(entry);
        }
        self.file = None;
        replace(&self.path, text.as_bytes())?;
        (self.state, self.length, self.ends_a_line) = (state.into(), text.len() as u64, true);
        *self.memory.lock() = Some(Prefix::default().extended(text.as_bytes(), self.state.clone()));
        Ok(())
    }

    fn add(&mut self, entry: S::Entry, sync: bool) -> Result<()> {
        let line_end = if self.ends_a_line { "" } else { "\n" };
        let mut text = self.document(&entry, self.length + line_end.len() as u64)?;
        text.insert_str(0, line_end);
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(open(&self.path)?),
        };
        if self.length == 0 {
            // First, so that a journal with any entry in it is sure to have a durable name.
            sync_folder(folder_of(&self.path)).map_err(Error::io("write", &self.path))?;
        }
        append(file, &self.path, self.length, text.as_bytes(), sync)?;
        let mut memory = self.memory.lock();
        let is_ours = |last: &mut Prefix<S>| {
            last.length == self.length && Arc::ptr_eq(&last.state, &self.state)
        };
        // While the memory shares the state, changing it would copy it.
        let emptied = memory
            .take_if(is_ours)
            .map(|last| last.extended(&[], Arc::default()));
        Arc::make_mut(&mut self.state).apply(entry);
        if let Some(last) = emptied {
            *memory = Some(last.extended(text.as_bytes(), self.state.clone()));
        }
        self.length += text.len() as u64;
        self.ends_a_line = true;
        Ok(())
    }

    fn document(&self, entry: &S::Entry, offset: u64) -> Result<String> {
        let text = documents::frame(&to_yaml(entry)?, offset);
        if text.len() > MAX_ENTRY_BYTES {
            let (path, limit) = (self.path.clone(), MAX_ENTRY_BYTES);
            return Err(Error::TooLarge { path, limit });
        }
        Ok(text)
    }
}

fn open(path: &Path) -> Result<File> {
    let mut options = crate::data_file();
    options.read(true).write(true).create(true).truncate(false);
    options.open(path).map_err(Error::io("write", path))
}
