//! A small cache of what is in an inbox file, so that nobody has to parse it.

use std::path::Path;

use shogun_store::{Stamp, read_cache, write_cache};

use crate::keys::{KeyTable, SHARDS, Shard, Tally};

/// Change it with the layout of the index or of the key table.
const VERSION: u64 = 1;

/// It describes the inbox only while `stamp` is the file's. It is saved under the `flock`.
/// An append that power loss undoes changes the file's size, and so its stamp.
#[derive(Debug, Default)]
pub(crate) struct Index {
    pub stamp: Stamp,
    pub unread: u64,
    /// Whether the file has the tidy layout. `read`, `tail` and `length` are known only then.
    pub is_tidy: bool,
    pub read: u64,
    /// The line end before the first unread message, or the last one if all are read.
    pub tail: u64,
    pub length: u64,
    /// `None` until a send with a key needs it.
    pub keys: Option<KeyTable>,
}

impl Index {
    /// The saved index, or one that fits no file.
    pub(crate) fn load(path: &Path) -> Self {
        read_cache(path)
            .and_then(|bytes| Self::decode(&bytes))
            .unwrap_or_default()
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let mut words = bytes
            .as_chunks()
            .0
            .iter()
            .map(|word| u64::from_le_bytes(*word));
        let mut next = || words.next();
        next().filter(|version| *version == VERSION)?;
        Some(Self {
            stamp: Stamp(next()?),
            unread: next()?,
            is_tidy: next()? != 0,
            read: next()?,
            tail: next()?,
            length: next()?,
            keys: decode_keys(next),
        })
    }

    pub(crate) fn save(&self, path: &Path) {
        let is_tidy = self.is_tidy.into();
        let mut words = vec![
            VERSION,
            self.stamp.0,
            self.unread,
            is_tidy,
            self.read,
            self.tail,
            self.length,
        ];
        if let Some(keys) = &self.keys {
            words.extend([keys.archive.0, keys.in_inbox.count, keys.in_inbox.sum]);
            words.extend(
                keys.shards
                    .map(|shard| u64::from(shard.length) << 32 | u64::from(shard.checksum)),
            );
        }
        write_cache(path, words.into_iter().flat_map(u64::to_le_bytes).collect());
    }
}

fn decode_keys(mut next: impl FnMut() -> Option<u64>) -> Option<KeyTable> {
    let archive = Stamp(next()?);
    let in_inbox = Tally {
        count: next()?,
        sum: next()?,
    };
    let mut shards = [Shard::default(); SHARDS];
    for shard in &mut shards {
        let word = next()?;
        (shard.length, shard.checksum) = ((word >> 32) as u32, word as u32);
    }
    Some(KeyTable {
        archive,
        in_inbox,
        shards,
    })
}
