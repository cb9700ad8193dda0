//! Every change to an inbox file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use shogun_store::{self as store, Stamp};

use crate::archive::Archive;
use crate::format::{Contents, HEADER, MAX_INBOX_BYTES, READ, Record};
use crate::index::Index;
use crate::keys::{Key, KeyTable, Tally, keys_of};
use crate::lock::InboxLock;
use crate::tidy::{find_unread, parse_unread, split_off_read};
use crate::{Draft, Error, Receipt, Result};

/// The original's scripts delete all but the last 30 read messages, so those are moved out first.
const ARCHIVE_AT_COUNT: u64 = 30;
const ARCHIVE_AT_BYTES: u64 = 256 << 10;

/// Where one mailbox keeps things.
#[derive(Clone, Debug)]
pub(crate) struct Paths {
    pub inbox: PathBuf,
    pub archive: PathBuf,
    pub index: PathBuf,
}

impl Paths {
    fn keys(&self) -> PathBuf {
        self.index.with_extension("keys")
    }
}

/// A locked inbox in the tidy layout, and the index that describes it.
pub(crate) struct Inbox<'a> {
    paths: &'a Paths,
    file: File,
    index: Index,
    lock: InboxLock,
}

impl<'a> Inbox<'a> {
    pub(crate) fn lock(paths: &'a Paths) -> Result<Self> {
        Self::open(paths, InboxLock::acquire(&paths.inbox)?)
    }

    /// Opens the inbox, first making it tidy if anybody else changed it or a writer died.
    pub(crate) fn open(paths: &'a Paths, lock: InboxLock) -> Result<Self> {
        let mut index = Index::load(&paths.index);
        let current = open(&paths.inbox).ok().filter(|file| {
            index.is_tidy && stamp(file, &paths.inbox).is_ok_and(|stamp| stamp == index.stamp)
        });
        let file = if let Some(file) = current {
            file
        } else {
            let contents = Contents::load(&paths.inbox)?;
            if !contents.torn.is_empty() {
                store::keep_torn_tail(&paths.inbox, &contents.torn)?;
            }
            index.keys = index
                .keys
                .and_then(|keys| keys.catch_up(&paths.keys(), &contents.messages));
            rewrite(paths, &contents, &mut index)?
        };
        Ok(Self {
            paths,
            file,
            index,
            lock,
        })
    }

    pub(crate) fn send(mut self, draft: Draft) -> Result<Receipt> {
        let key = draft.key.as_ref().map(|key| Key::new(&draft.from, key));
        if let Some(key) = key
            && let Some(id) = self.sent_with(key)?
        {
            // Its first sender may have died before the sync.
            return self
                .unlock_and_sync()
                .map(|()| Receipt { id, repeat: true });
        }
        let (is_eager, record) = (draft.is_eager, draft.into_record());
        let text = record.to_appended(self.index.length)?;
        if self.index.length as usize + text.len() > MAX_INBOX_BYTES {
            return Err(Error::Full(self.paths.inbox.clone()));
        }
        let append = if is_eager {
            store::append_unsynced_at
        } else {
            store::append_at
        };
        append(
            &self.file,
            &self.paths.inbox,
            self.index.length,
            text.as_bytes(),
        )?;

        self.index.length += text.len() as u64;
        self.index.unread += 1;
        if let (Some(key), Some(keys)) = (key, &mut self.index.keys) {
            keys.add(&self.paths.keys(), &[(key, record.id())]);
        }
        self.save_index();
        if is_eager {
            self.unlock_and_sync()?;
        }
        Ok(Receipt {
            id: record.id.unwrap_or_default(),
            repeat: false,
        })
    }

    fn unlock_and_sync(self) -> Result<()> {
        drop(self.lock);
        self.file.sync_data().map_err(|error| {
            // A second sync could succeed with nothing written. With no index, the next writer
            // replaces the whole file.
            let _lock = InboxLock::acquire(&self.paths.inbox);
            Index::default().save(&self.paths.index);
            store::Error::io("write", &self.paths.inbox)(error).into()
        })
    }

    /// The id of the message that came with `key`, if one did.
    fn sent_with(&mut self, key: Key) -> Result<Option<String>> {
        let (folder, archive) = (self.paths.keys(), Archive(&self.paths.archive));
        let archive_stamp = archive.stamp()?;
        if let Some(keys) = &self.index.keys
            && keys.archive == archive_stamp
            && let Ok(found) = keys.find(&folder, key)
        {
            return Ok(found);
        }

        // The answer comes from the mail itself, so it is right even if the table can't be saved.
        let mut table = KeyTable::new(archive_stamp);
        let mut found = None;
        let mut search = |keys: &[(Key, &str)]| {
            if let Some((_, id)) = keys.iter().find(|(known, _)| *known == key) {
                found.get_or_insert_with(|| (*id).to_owned());
            }
        };
        for records in archive.files()? {
            let records = records?;
            let keys: Vec<_> = keys_of(&records).collect();
            search(&keys);
            table.add_archived(&folder, &keys);
        }
        let records = Contents::load(&self.paths.inbox)?.messages;
        let keys: Vec<_> = keys_of(&records).collect();
        search(&keys);
        table.add(&folder, &keys);
        self.index.keys = Some(table);
        self.index.save(&self.paths.index);
        Ok(found)
    }

    /// Takes all unread messages.
    pub(crate) fn read(self) -> Result<Vec<Record>> {
        let tail = read_tail(&self.file, &self.index, &self.paths.inbox)?;
        let records = parse_unread(&tail, &self.paths.inbox)?;
        self.set_flags(tail, |_| true)?;
        Ok(records)
    }

    pub(crate) fn mark_read<'i>(self, ids: impl Iterator<Item = &'i str>) -> Result<usize> {
        let ids = ids.map(|id| store::to_yaml(id).map(String::into_bytes));
        let ids = ids.collect::<Result<HashSet<_>, _>>()?;
        let tail = read_tail(&self.file, &self.index, &self.paths.inbox)?;
        self.set_flags(tail, |id| ids.contains(id))
    }

    /// Overwrites `false` in place for the chosen ids, which costs one sync and no rename.
    fn set_flags(mut self, mut tail: Vec<u8>, is_chosen: impl Fn(&[u8]) -> bool) -> Result<usize> {
        let (chosen, left): (Vec<_>, Vec<_>) =
            find_unread(&tail).partition(|message| is_chosen(message.id));
        let (unread, next_tail) = (
            left.len(),
            left.first().map_or(tail.len() - 1, |message| message.start),
        );
        let flags: Vec<_> = chosen.iter().map(|message| message.flag).collect();
        let (Some(&first), Some(&last)) = (flags.first(), flags.last()) else {
            return Ok(0);
        };
        for &flag in &flags {
            tail[flag..][..READ.len()].copy_from_slice(READ.as_bytes());
        }

        // The size stays and the clock may not tick, so after a crash the stamp could still match.
        self.index.stamp = Stamp::default();
        self.index.save(&self.paths.index);
        self.file
            .seek(SeekFrom::Start(self.index.tail + first as u64))
            .and_then(|_| self.file.write_all(&tail[first..last + READ.len()]))
            .and_then(|()| self.file.sync_data())
            .map_err(store::Error::io("write", &self.paths.inbox))?;

        self.index.tail += next_tail as u64;
        self.index.unread = unread as u64;
        self.index.read += flags.len() as u64;
        self.save_index();
        // Moving mail rewrites the unread too, so it waits until they are the smaller part.
        let Index {
            read,
            unread,
            tail,
            length,
            ..
        } = self.index;
        if read >= ARCHIVE_AT_COUNT.max(unread) || tail > ARCHIVE_AT_BYTES.max(length / 2) {
            // The mail is marked, and its reader must get it. The next read tries this again.
            let _ = self.archive_read_mail();
        }
        Ok(flags.len())
    }

    fn archive_read_mail(&mut self) -> Result<()> {
        let (archive, path) = (Archive(&self.paths.archive), &self.paths.inbox);
        let before = archive.stamp()?;
        let contents = if self.fills_an_archive_file() && archive.take(path).is_ok() {
            Contents::default()
        } else {
            let (rest, read) = split_off_read(&store::read_text(path)?.unwrap_or_default());
            let contents = Contents::parse(rest.as_bytes(), path)?;
            if (read.len() as u64, contents.messages.len() as u64)
                != (self.index.read, self.index.unread)
            {
                // Somebody edited it without the lock, so it may no longer be tidy.
                return Ok(());
            }
            archive.add(read)?;
            contents
        };
        if let Some(keys) = self
            .index
            .keys
            .as_mut()
            .filter(|keys| keys.archive == before)
        {
            keys.archive = archive.stamp()?;
        }
        rewrite(self.paths, &contents, &mut self.index).map(drop)
    }

    /// Whether it holds a good deal of read mail and nothing else, so that it can move uncopied.
    fn fills_an_archive_file(&self) -> bool {
        let (mut file, mut start) = (&self.file, [0; HEADER.len()]);
        self.index.unread == 0
            && self.index.length > ARCHIVE_AT_BYTES
            && file
                .metadata()
                .is_ok_and(|now| now.len() == self.index.length)
            && file
                .rewind()
                .and_then(|()| file.read_exact(&mut start))
                .is_ok()
            && start == HEADER.as_bytes()
    }

    pub(crate) fn mark_unread(mut self, mut ids: HashSet<&str>) -> Result<usize> {
        let mut contents = Contents::load(&self.paths.inbox)?;
        let mut count = 0;
        let mut reopen = |record: &mut Record| {
            (record.read, record.repeat) = (false, true);
            count += 1;
        };
        for record in &mut contents.messages {
            if ids.remove(record.id()) && record.read {
                reopen(record);
            }
        }
        let archive = Archive(&self.paths.archive);
        let mut files = archive.files()?;
        while !ids.is_empty()
            && let Some(records) = files.next_back()
        {
            let mut records = records?;
            records.retain(|record| ids.remove(record.id()));
            records.iter_mut().for_each(&mut reopen);
            contents.messages.splice(..0, records);
        }
        if count > 0 {
            rewrite(self.paths, &contents, &mut self.index)?;
        }
        Ok(count)
    }

    /// The change is already on disk. Without its index, the next writer only has more to read.
    fn save_index(&mut self) {
        self.index.stamp = stamp(&self.file, &self.paths.inbox).unwrap_or_default();
        self.index.save(&self.paths.index);
    }
}

/// Replaces the inbox by `contents`, all of whose keys are in the index's table already.
fn rewrite(paths: &Paths, contents: &Contents, index: &mut Index) -> Result<File> {
    let (text, tail) = contents.to_tidy()?;
    store::replace(&paths.inbox, text.as_bytes())?;
    let file = open(&paths.inbox).map_err(store::Error::io("write", &paths.inbox))?;
    let unread = contents.unread_count() as u64;
    let in_inbox = Tally::of(keys_of(&contents.messages));
    *index = Index {
        stamp: stamp(&file, &paths.inbox)?,
        unread,
        is_tidy: true,
        read: contents.messages.len() as u64 - unread,
        tail: tail as u64,
        length: text.len() as u64,
        keys: index.keys.take().map(|keys| KeyTable { in_inbox, ..keys }),
    };
    index.save(&paths.index);
    Ok(file)
}

fn open(path: &Path) -> io::Result<File> {
    store::data_file().write(true).open(path)
}

/// Opens the inbox to read it, if there is one.
pub(crate) fn open_to_read(path: &Path) -> Result<Option<(File, Stamp)>> {
    match store::data_file().open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => {
            let file = opened.map_err(store::Error::io("read", path))?;
            let stamp = stamp(&file, path)?;
            Ok(Some((file, stamp)))
        }
    }
}

fn stamp(file: &File, path: &Path) -> Result<Stamp> {
    Ok(Stamp::from(
        &file.metadata().map_err(store::Error::io("read", path))?,
    ))
}

/// The part of a tidy inbox that holds its unread messages.
pub(crate) fn read_tail(mut file: &File, index: &Index, path: &Path) -> Result<Vec<u8>> {
    let mut tail = vec![0; (index.length - index.tail) as usize];
    file.seek(SeekFrom::Start(index.tail))
        .and_then(|_| file.read_exact(&mut tail))
        .map_err(store::Error::io("read", path))?;
    Ok(tail)
}
