use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use shogun_store::{self as store, Watcher};

use crate::archive::Archive;
use crate::format::{Contents, Record};
use crate::inbox::{Inbox, Paths, open_to_read, read_tail};
use crate::index::Index;
use crate::lock::{self, InboxLock};
use crate::tidy::parse_unread;
use crate::{Draft, Error, Message, Receipt, Result};

/// One recipient's mail. It holds no open file, so it is cheap to make, clone and share.
///
/// # Errors
///
/// Any method can fail with [`Error::Store`]: the inbox is damaged, or the system refused. Those
/// that change the inbox wait up to 30 s for its lock, and then fail with that or [`Error::Busy`].
/// Those that only look need neither the lock nor the right to write.
#[derive(Clone, Debug)]
pub struct Mailbox {
    name: String,
    folder: PathBuf,
    paths: Paths,
}

/// What a look at the inbox found.
enum View {
    Indexed(File, Box<Index>),
    Parsed(Contents),
}

impl Mailbox {
    /// The mailbox whose inbox is `folder/NAME.yaml`. Nothing is made until mail is sent.
    ///
    /// # Errors
    /// [`Error::Name`], unless `name` is 1 to 128 bytes of letters, digits, `-`, `_`, `@` and dots
    /// after the first place.
    pub fn open(folder: &Path, name: &str) -> Result<Self> {
        let is_allowed = |c: char| match c {
            '-' | '_' | '@' | '.' => true,
            _ if c.is_ascii() => c.is_ascii_alphanumeric(),
            _ => !c.is_control() && !c.is_whitespace(),
        };
        if !(1..=128).contains(&name.len())
            || name.starts_with('.')
            || !name.chars().all(is_allowed)
        {
            return Err(Error::Name(name.to_owned()));
        }
        let paths = Paths {
            inbox: folder.join([name, ".yaml"].concat()),
            archive: folder.join("archive").join(name),
            index: index_path(&folder.join(".cache"), name),
        };
        Ok(Self {
            name: name.to_owned(),
            folder: folder.to_owned(),
            paths,
        })
    }

    /// Keeps read mail in `folder/NAME/`, not under `archive/` beside the inbox. Every user of the
    /// mailbox must name the same folder.
    #[must_use]
    pub fn archive_in(mut self, folder: impl AsRef<Path>) -> Self {
        self.paths.archive = folder.as_ref().join(&self.name);
        self
    }

    /// Keeps the cache in `folder`, not under `.cache/` beside the inbox. Writers that can't write
    /// there, or that name different folders, stay correct but lose their constant cost.
    #[must_use]
    pub fn cache_in(mut self, folder: impl AsRef<Path>) -> Self {
        self.paths.index = index_path(folder.as_ref(), &self.name);
        self
    }

    /// The recipient.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The inbox file.
    pub fn path(&self) -> &Path {
        &self.paths.inbox
    }

    /// Stores a message, and returns once it is on disk.
    ///
    /// # Errors
    /// Also [`Error::ToSelf`], [`Error::Empty`], [`Error::NotOneLine`], [`Error::TooLong`] and
    /// [`Error::Full`]. After an error the message is not stored, unless it has a [key](Draft::key)
    /// or is [eager](Draft::eager).
    pub fn send(&self, draft: Draft) -> Result<Receipt> {
        draft.check(&self.name)?;
        Inbox::lock(&self.paths)?.send(draft)
    }

    /// How many messages are unread. It takes a few system calls, however many there are.
    pub fn unread_count(&self) -> Result<usize> {
        Ok(match self.view(|_| true)? {
            View::Indexed(_, index) => index.unread as usize,
            View::Parsed(contents) => contents.unread_count(),
        })
    }

    /// The unread messages, oldest first. They stay unread.
    pub fn peek(&self) -> Result<Vec<Message>> {
        let path = self.path();
        let records = match self.view(|index| index.is_tidy || index.unread == 0)? {
            View::Indexed(_, index) if index.unread == 0 => Vec::new(),
            View::Indexed(file, index) => read_tail(&file, &index, path)
                .and_then(|tail| parse_unread(&tail, path))
                // It changed meanwhile, or is damaged and the error should have its true line.
                .or_else(|_| Contents::load(path).map(|contents| contents.messages))?,
            View::Parsed(contents) => contents.messages,
        };
        let unread = records.into_iter().filter(|record| !record.read);
        Ok(unread.map(Message::from).collect())
    }

    /// Takes the unread messages, oldest first. Of several readers, one gets each message.
    ///
    /// They are marked read before they are returned. A reader that must not lose mail when it
    /// crashes calls [`peek`](Self::peek), acts, and then calls [`mark_read`](Self::mark_read).
    pub fn read(&self) -> Result<Vec<Message>> {
        if self.unread_count()? == 0 {
            return Ok(Vec::new());
        }
        let records = Inbox::lock(&self.paths)?.read()?;
        Ok(records.into_iter().map(Message::from).collect())
    }

    /// Marks messages read, and says how many were unread. Other ids are ignored.
    pub fn mark_read(&self, ids: &[impl AsRef<str>]) -> Result<usize> {
        if ids.is_empty() {
            return Ok(0);
        }
        Inbox::lock(&self.paths)?.mark_read(ids.iter().map(AsRef::as_ref))
    }

    /// Delivers read messages again, each as a [`repeat`](Message::repeat), and says how many.
    ///
    /// It fetches them from the archive if they have moved there. Other ids are ignored.
    pub fn mark_unread(&self, ids: &[impl AsRef<str>]) -> Result<usize> {
        if ids.is_empty() {
            return Ok(0);
        }
        Inbox::lock(&self.paths)?.mark_unread(ids.iter().map(AsRef::as_ref).collect())
    }

    /// Blocks until there is unread mail. Gives `false` if `timeout` ran out first.
    ///
    /// It sleeps on file events, and polls only on shared folders, which have no reliable ones.
    pub fn wait(&self, timeout: Option<Duration>) -> Result<bool> {
        let started = Instant::now();
        let file_name = [&self.name, ".yaml"].concat();
        let mut watcher: Option<Watcher> = None;
        // The count is taken again after the watch starts, so no message slips in between.
        while self.unread_count()? == 0 {
            loop {
                let left = timeout.map(|timeout| timeout.saturating_sub(started.elapsed()));
                if left == Some(Duration::ZERO) {
                    return Ok(false);
                }
                let changes = watcher.as_ref().map(|watcher| watcher.wait(left));
                let Some(changes) = changes.filter(|changes| !changes.contains(&self.folder))
                else {
                    watcher = Some(Watcher::new(&[&self.folder])?);
                    break;
                };
                let mut names = changes.iter().filter_map(|path| path.file_name()?.to_str());
                if names.any(|name| name.starts_with(&file_name)) {
                    break;
                }
            }
        }
        Ok(true)
    }

    /// Every message, read or not, archive first. It reads the whole archive.
    pub fn history(&self) -> Result<Vec<Message>> {
        // The inbox first, so that mail which moves meanwhile is seen twice rather than never.
        let inbox = Contents::load(self.path())?.messages;
        let archived: Vec<_> = Archive(&self.paths.archive)
            .files()?
            .collect::<Result<_>>()?;
        let mut seen = HashSet::new();
        let is_new = |record: &Record| seen.insert(record.fingerprint());
        let records = archived.into_iter().flatten().chain(inbox);
        Ok(records.filter(is_new).map(Message::from).collect())
    }

    /// Looks at the inbox through its index, if that is current and `suffices`.
    fn view(&self, suffices: impl Fn(&Index) -> bool) -> Result<View> {
        let path = self.path();
        let mut flock = None;
        let mut has_waited = false;
        loop {
            if has_waited || lock::is_soon_unclaimed(path) {
                let Some((mut file, stamp)) = open_to_read(path)? else {
                    return Ok(View::Parsed(Contents::default()));
                };
                let mut index = Index::load(&self.paths.index);
                if index.stamp == stamp && suffices(&index) {
                    return Ok(View::Indexed(file, index.into()));
                }
                if has_waited {
                    let mut bytes = Vec::new();
                    file.read_to_end(&mut bytes)
                        .map_err(store::Error::io("read", path))?;
                    let contents = Contents::parse(&bytes, path)?;
                    if flock.is_some() {
                        (index.stamp, index.is_tidy) = (stamp, false);
                        index.unread = contents.unread_count() as u64;
                        index.save(&self.paths.index);
                    }
                    return Ok(View::Parsed(contents));
                }
            }
            // Most likely a writer is at work. If it died, clear up, so that scripts can go on.
            (flock, has_waited) = (lock::for_reading(path), true);
            if let Some(flock) = flock.take_if(|_| lock::is_claimed(path)) {
                let _ = Inbox::open(&self.paths, InboxLock::adopt(path, flock));
            }
        }
    }
}

/// Sends one draft to every mailbox but its sender's, and gives each recipient's outcome.
///
/// One failure does not stop the rest. Give the draft a [key](Draft::key), and a second call reaches
/// only those that the first missed.
pub fn broadcast<'a>(
    mailboxes: impl IntoIterator<Item = &'a Mailbox>,
    draft: &Draft,
) -> Vec<(&'a str, Result<Receipt>)> {
    let recipients = mailboxes
        .into_iter()
        .filter(|mailbox| mailbox.name != draft.from);
    recipients
        .map(|mailbox| (mailbox.name(), mailbox.send(draft.clone())))
        .collect()
}

fn index_path(folder: &Path, name: &str) -> PathBuf {
    folder.join([name, ".index"].concat())
}
