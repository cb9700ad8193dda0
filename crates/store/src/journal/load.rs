//! Folding a journal's file, starting from an earlier fold where one still fits.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::documents::split;
use super::{Fold, MAX_ENTRY_BYTES};
use crate::cache::{build_of, write_json};
use crate::{Error, Result, decode_text, from_yaml_within, read_bytes, read_cache};

pub(super) struct Loaded<S> {
    pub state: Arc<S>,
    /// The file's size without `torn`.
    pub length: u64,
    pub torn: Vec<u8>,
    pub ends_a_line: bool,
    pub is_utf16: bool,
}

/// The state after the first `length` bytes of a journal.
#[derive(Default)]
pub(super) struct Prefix<S> {
    pub state: Arc<S>,
    pub length: u64,
    hasher: Xxh3Default,
    cache_size: usize,
    /// How many of the bytes came after the last cache that this process saw.
    uncached: usize,
}

impl<S> Prefix<S> {
    /// Takes in `bytes`, after which the state is `state`.
    pub fn extended(mut self, bytes: &[u8], state: Arc<S>) -> Self {
        self.hasher.update(bytes);
        self.length += bytes.len() as u64;
        self.uncached += bytes.len();
        Self { state, ..self }
    }
}

/// `memory` has the last fold that this process made, and is given this one.
pub(super) fn load<S: Fold>(
    mut file: &File,
    path: &Path,
    cache: Option<&Path>,
    memory: &mut Option<Prefix<S>>,
) -> Result<Loaded<S>> {
    let fits = |last: &Prefix<S>| hash_if(file, last.length, last.hasher.digest()).is_some();
    let mut prefix = match memory.take().filter(fits).or_else(|| resume(file, cache?)) {
        Some(prefix) => prefix,
        None => {
            file.rewind().map_err(Error::io("read", path))?;
            Prefix::<S>::default()
        }
    };
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)
        .map_err(Error::io("read", path))?;

    let bom = encoding_rs::Encoding::for_bom(&tail).filter(|_| prefix.length == 0);
    let is_utf16 = bom.is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8);
    let mut start = bom.map_or(0, |(_, length)| length);
    if is_utf16 {
        (tail, start) = (decode_text(&tail, path)?.as_bytes().to_vec(), 0);
    }

    let mut documents = split(&tail, start);
    let torn = documents.pop_if(|last| last.is_cut(prefix.length));
    let (whole, torn) = tail.split_at(torn.map_or(tail.len(), |document| document.start));
    for document in &documents {
        let entry = if document.is_cut(prefix.length) {
            let message = "this entry is cut short, but others follow; complete or remove it";
            Err(Error::invalid_after(path, "", message))
        } else if document.is_blank() {
            continue;
        } else {
            decode_text(document.bytes, path)
                .and_then(|text| from_yaml_within(&text, path, MAX_ENTRY_BYTES))
        };
        Arc::make_mut(&mut prefix.state).apply(entry.map_err(|error| {
            let file = read_bytes(path).ok().flatten().unwrap_or_default();
            let cached = file.get(..prefix.length as usize).unwrap_or_default();
            error.after(cached).after(&tail[..document.start])
        })?);
    }

    let length = prefix.length + whole.len() as u64;
    let ends_a_line = whole.last().is_none_or(|byte| *byte == b'\n');
    let state = prefix.state.clone();
    // An entry that is not closed could still grow.
    let is_closed = documents
        .last()
        .is_none_or(|last| last.is_closed || last.is_blank());
    if is_closed && ends_a_line && !is_utf16 {
        let prefix = memory.insert(prefix.extended(whole, state.clone()));
        // Parsing a byte of YAML costs about as much as saving some dozens of JSON, and the tail is
        // parsed by every new reader. One that follows the file in memory saves it for them less often.
        let is_due = whole.len() > 1024 + prefix.cache_size / 128
            || prefix.uncached > 1024 + prefix.cache_size / 8;
        if let Some(cache) = cache.filter(|_| is_due) {
            let header = [build_of::<S>(), length, prefix.hasher.digest()].map(u64::to_le_bytes);
            prefix.cache_size = write_json(cache, header.as_flattened(), &*state);
            prefix.uncached = 0;
        }
    }
    Ok(Loaded {
        state,
        length,
        torn: torn.to_vec(),
        ends_a_line,
        is_utf16,
    })
}

/// The cached prefix, if `file` still starts with the bytes that made it. Reads `file` that far.
fn resume<S: Fold>(file: &File, cache: &Path) -> Option<Prefix<S>> {
    // The second try is for a cache that was being refreshed during the first.
    let saved = read_cache(cache).or_else(|| read_cache(cache))?;
    let (header, json) = saved.split_at_checked(24)?;
    let header: [[u8; 8]; 3] = header.as_chunks().0.try_into().ok()?;
    let [build, length, digest] = header.map(u64::from_le_bytes);
    if build != build_of::<S>() {
        return None;
    }
    let hasher = hash_if(file, length, digest)?;
    Some(Prefix {
        state: Arc::new(serde_json::from_slice(json).ok()?),
        length,
        hasher,
        cache_size: saved.len(),
        uncached: 0,
    })
}

/// The hasher of the file's first `length` bytes, if they have this `digest`. Reads that far.
fn hash_if(mut file: &File, length: u64, digest: u64) -> Option<Xxh3Default> {
    file.rewind()
        .and_then(|()| hash(file.take(length)))
        .ok()
        .filter(|hasher| hasher.digest() == digest)
}

/// Streams through one small buffer: fresh memory for the whole file would cost more than hashing.
fn hash(source: impl Read) -> io::Result<Xxh3Default> {
    let mut hasher = Xxh3Default::new();
    let mut reader = BufReader::with_capacity(32 << 10, source);
    loop {
        let bytes = reader.fill_buf()?;
        let count = bytes.len();
        if count == 0 {
            return Ok(hasher);
        }
        hasher.update(bytes);
        reader.consume(count);
    }
}
