//! The record of what the supervisor did.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use jiff::ZonedDateTime;
use shogun_team::Error;
use shogun_team::text::one_line;

/// Past this the file becomes `.1`, in place of the one before.
const ROTATE_BYTES: u64 = 2 << 20;

pub(super) struct Log {
    path: PathBuf,
    echo: Box<dyn FnMut(&str)>,
    /// The last line about each subject, if it was an error: one that lasts is logged once.
    errors: BTreeMap<String, String>,
}

impl Log {
    pub fn new(path: PathBuf, echo: Box<dyn FnMut(&str)>) -> Self {
        Self {
            path,
            echo,
            errors: BTreeMap::new(),
        }
    }

    pub fn write(&mut self, about: &str, text: &str) {
        self.errors.remove(about);
        let line = format!(
            "{} {about}: {}",
            ZonedDateTime::now().strftime("%F %T%.3f"),
            one_line(text, 1000)
        );
        // A full disk must not stop delivery, and there is nowhere else to say so.
        let _ = self.append(&line);
        (self.echo)(&line);
    }

    pub fn error(&mut self, about: &str, error: &Error) {
        if self.errors.get(about) != Some(&error.message) {
            self.write(about, &format!("error: {error}"));
            self.errors.insert(about.to_owned(), error.message.clone());
        }
    }

    fn append(&self, line: &str) -> io::Result<()> {
        // Not its parents too: a home that was removed is to stay removed.
        let _ = self.path.parent().map(fs::create_dir);
        let mut file = File::options().create(true).append(true).open(&self.path)?;
        file.write_all(format!("{line}\n").as_bytes())?;
        if file.metadata()?.len() > ROTATE_BYTES {
            fs::rename(&self.path, shogun_store::with_suffix(&self.path, ".1"))?;
        }
        Ok(())
    }
}
