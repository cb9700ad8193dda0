//! Adding to the end of a file, and recognising an addition that a crash cut short.

use std::fmt;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use crate::{Error, Result, read_bytes, replace, with_suffix};

/// Writes `bytes` at `end`, the present end of `file`, and syncs them. The caller holds a lock.
///
/// # Errors
/// [`Error::Io`], after cutting the file back to `end`.
pub fn append_at(file: &File, path: &Path, end: u64, bytes: &[u8]) -> Result<()> {
    append(file, path, end, bytes, true)
}

/// As [`append_at`], but the sync is left to the caller.
///
/// # Errors
/// As for [`append_at`].
pub fn append_unsynced_at(file: &File, path: &Path, end: u64, bytes: &[u8]) -> Result<()> {
    append(file, path, end, bytes, false)
}

pub(crate) fn append(
    mut file: &File,
    path: &Path,
    end: u64,
    bytes: &[u8],
    sync: bool,
) -> Result<()> {
    file.seek(SeekFrom::Start(end))
        .and_then(|_| file.write_all(bytes))
        .and_then(|()| if sync { file.sync_data() } else { Ok(()) })
        .inspect_err(|_| {
            // If this fails too, the next writer finds a torn tail and sets it aside.
            let _ = file.set_len(end);
        })
        .map_err(Error::io("write", path))
}

/// Adds the remains of an interrupted append to `PATH.torn`, before the caller cuts them off.
///
/// # Errors
/// [`Error::Io`].
pub fn keep_torn_tail(path: &Path, tail: &[u8]) -> Result<()> {
    let aside = with_suffix(path, ".torn");
    let mut kept = read_bytes(&aside)?.unwrap_or_default();
    kept.extend_from_slice(tail);
    kept.push(b'\n');
    replace(&aside, &kept)
}

/// The comment that opens an appended entry, such as `# 4096+212`.
///
/// An entry shorter than its mark says may have been cut by a crash. The offset tells a mark that a
/// program wrote from one that a person copied along with an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Where in the file the mark's line starts.
    pub offset: u64,
    /// How many bytes were to follow that line.
    pub length: usize,
}

impl Mark {
    /// Reads a mark, with or without its line end.
    pub fn parse(comment: &[u8]) -> Option<Self> {
        let numbers = str::from_utf8(comment.strip_prefix(b"# ")?).ok()?;
        let (offset, length) = numbers.trim_end().split_once('+')?;
        Some(Self {
            offset: offset.parse().ok()?,
            length: length.parse().ok()?,
        })
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "# {}+{}", self.offset, self.length)
    }
}
