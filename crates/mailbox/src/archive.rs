//! Read mail, in numbered files of the inbox's format: `000001.yaml`, `000002.yaml`.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use shogun_store::{self as store, Stamp};

use crate::Result;
use crate::format::{Contents, HEADER, MESSAGE_START, Record};

/// A file this large takes no more mail, since adding to one replaces it whole.
const FULL_BYTES: usize = 128 << 10;

pub(crate) struct Archive<'a>(pub &'a Path);

impl Archive<'_> {
    /// Changes whenever a file is added, replaced or removed.
    pub(crate) fn stamp(&self) -> Result<Stamp> {
        Ok(Stamp::of(self.0)?)
    }

    /// Each file's messages, oldest file first, read on demand.
    pub(crate) fn files(&self) -> Result<impl DoubleEndedIterator<Item = Result<Vec<Record>>>> {
        let numbers = self.numbers()?.into_iter();
        Ok(numbers.map(|number| Ok(Contents::load(&self.path(number))?.messages)))
    }

    /// Stores messages in the tidy layout, but not those left here by a move that was interrupted.
    pub(crate) fn add(&self, mut added: Vec<String>) -> Result<()> {
        let mut number = self.numbers()?.pop().unwrap_or(1);
        let bytes = store::read_bytes(&self.path(number))?.unwrap_or_else(|| HEADER.into());
        let mut text = String::from_utf8(bytes).unwrap_or_default();

        let present: HashSet<_> = text.trim_end().split(MESSAGE_START).collect();
        let offered = added.len();
        added.retain(|entry| !present.contains(&entry["- ".len()..entry.len() - 1]));
        let is_tidy = text == HEADER
            || (text.starts_with("messages:\n- ") && text.ends_with("\n  read: true\n"));
        // An interrupted move stays in one file, where a further try would look for it.
        if !is_tidy || (text.len() > FULL_BYTES && added.len() == offered) {
            (number, text) = (number + 1, HEADER.to_owned());
        }
        text.extend(added);
        Ok(store::replace(&self.path(number), text.as_bytes())?)
    }

    /// Takes a whole file of read mail, as it is.
    pub(crate) fn take(&self, file: &Path) -> Result<()> {
        let number = self.numbers()?.pop().unwrap_or(0) + 1;
        Ok(store::move_file(file, &self.path(number))?)
    }

    fn numbers(&self) -> Result<Vec<u64>> {
        let entries = match fs::read_dir(self.0).and_then(Iterator::collect) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => other.map_err(store::Error::io("read", self.0))?,
        };
        let number = |entry: fs::DirEntry| {
            entry
                .file_name()
                .to_str()?
                .strip_suffix(".yaml")?
                .parse()
                .ok()
        };
        let mut numbers: Vec<u64> = entries.into_iter().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    fn path(&self, number: u64) -> PathBuf {
        self.0.join(format!("{number:06}.yaml"))
    }
}
