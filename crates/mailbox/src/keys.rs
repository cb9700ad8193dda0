//! Which keys a mailbox has seen: a cache of the `key` fields in its inbox and archive.
//!
//! The keys are spread over append-only files, so a look-up reads one small file. Nothing is synced.
//! The index holds each file's length and checksum instead, so a file that lost a write is noticed.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use shogun_store::{Stamp, open_side_file};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::format::Record;

pub(crate) const SHARDS: usize = 64;

/// A digest of a sender and its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key([u8; 16]);

impl Key {
    pub(crate) fn new(from: &str, key: &str) -> Self {
        Self(xxh3_128([from, "\n", key].concat().as_bytes()).to_le_bytes())
    }

    fn shard(self) -> usize {
        usize::from(self.0[0]) % SHARDS
    }
}

/// The key and id of each record that has a key.
pub(crate) fn keys_of(records: &[Record]) -> impl Iterator<Item = (Key, &str)> {
    records.iter().filter_map(|record| {
        let from = record.from.as_deref().unwrap_or_default();
        Some((Key::new(from, record.key.as_ref()?), record.id()))
    })
}

/// A digest of some keys, in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub count: u64,
    pub sum: u64,
}

impl Tally {
    pub(crate) fn of<'a>(keys: impl Iterator<Item = (Key, &'a str)>) -> Self {
        keys.fold(Self::default(), |tally, (key, _)| tally.with(key))
    }

    fn with(self, key: Key) -> Self {
        Self {
            count: self.count + 1,
            sum: self.sum.wrapping_add(xxh3_64(&key.0)),
        }
    }
}

/// One file of rows: a key, a byte for the length of an id, and the id.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shard {
    pub length: u32,
    pub checksum: u32,
}

impl Shard {
    fn count_in(&mut self, row: &[u8]) {
        self.length += row.len() as u32;
        self.checksum = self.checksum.wrapping_add(xxh3_64(row) as u32);
    }
}

/// The table's files are missing or damaged, so it must be built again.
pub(crate) struct Lost;

#[derive(Debug)]
pub(crate) struct KeyTable {
    /// The archive whose keys it holds.
    pub archive: Stamp,
    /// The keys that it holds from the inbox.
    pub in_inbox: Tally,
    pub shards: [Shard; SHARDS],
}

impl KeyTable {
    pub(crate) fn new(archive: Stamp) -> Self {
        Self {
            archive,
            in_inbox: Tally::default(),
            shards: [Shard::default(); SHARDS],
        }
    }

    /// The id of the message that was sent with `key`, if any was.
    pub(crate) fn find(&self, folder: &Path, key: Key) -> Result<Option<String>, Lost> {
        let shard = self.shards[key.shard()];
        let mut bytes = vec![0; shard.length as usize];
        if !bytes.is_empty() {
            let file = File::open(shard_path(folder, key.shard()));
            file.and_then(|mut file| file.read_exact(&mut bytes))
                .map_err(|_| Lost)?;
        }
        let (mut rest, mut seen, mut found) = (&bytes[..], Shard::default(), None);
        while let Some(&id_length) = rest.get(key.0.len()) {
            let row = rest
                .split_off(..key.0.len() + 1 + usize::from(id_length))
                .ok_or(Lost)?;
            seen.count_in(row);
            found = found.or(row.strip_prefix(&key.0));
        }
        if seen.checksum != shard.checksum {
            return Err(Lost);
        }
        Ok(found.map(|id| String::from_utf8_lossy(&id[1..]).into_owned()))
    }

    /// Adds keys that are in the inbox.
    pub(crate) fn add(&mut self, folder: &Path, keys: &[(Key, &str)]) {
        self.in_inbox = keys
            .iter()
            .fold(self.in_inbox, |tally, (key, _)| tally.with(*key));
        self.add_archived(folder, keys);
    }

    pub(crate) fn add_archived(&mut self, folder: &Path, keys: &[(Key, &str)]) {
        let mut added = [const { Vec::new() }; SHARDS];
        for (key, id) in keys {
            let row = [&key.0[..], &[id.len() as u8], id.as_bytes()].concat();
            self.shards[key.shard()].count_in(&row);
            added[key.shard()].extend(row);
        }
        for (number, rows) in added
            .iter()
            .enumerate()
            .filter(|(_, rows)| !rows.is_empty())
        {
            let end = u64::from(self.shards[number].length) - rows.len() as u64;
            // `find` notices a write that failed.
            let _ = open_side_file(&shard_path(folder, number)).and_then(|mut file| {
                file.seek(SeekFrom::Start(end))?;
                file.write_all(rows)
            });
        }
    }

    /// Follows an inbox that a script changed, or whose writer died, if it only gained messages.
    pub(crate) fn catch_up(mut self, folder: &Path, inbox: &[Record]) -> Option<Self> {
        let keys: Vec<_> = keys_of(inbox).collect();
        let (known, new) = keys.split_at_checked(self.in_inbox.count as usize)?;
        (Tally::of(known.iter().copied()) == self.in_inbox).then(|| {
            self.add(folder, new);
            self
        })
    }
}

fn shard_path(folder: &Path, number: usize) -> PathBuf {
    folder.join(number.to_string())
}
