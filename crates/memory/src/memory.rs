use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use shogun_store::Lock;

use crate::document::Document;
use crate::{Error, Kind, Note, Result, graph};

const LONGEST_NOTE: usize = 4_000;

/// One Markdown file of notes.
#[derive(Clone, Debug)]
pub struct Memory {
    path: PathBuf,
}

impl Memory {
    /// The memory kept at `path`, which need not exist.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Where it is kept.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Every note, in file order.
    ///
    /// # Errors
    /// If the file is unreadable or is not text.
    pub fn notes(&self) -> Result<Vec<Note>> {
        Ok(parse(&self.text()?))
    }

    /// Adds a note, unless the same one is there.
    ///
    /// # Errors
    /// If the text is blank or over 4,000 bytes, or the file cannot be changed.
    pub fn remember(&self, kind: Kind, text: &str) -> Result<Note> {
        if text.len() > LONGEST_NOTE {
            return Err(Error::TooLong(LONGEST_NOTE));
        }
        let note = Note {
            kind,
            text: tidy(text)?,
        };
        self.add(std::slice::from_ref(&note))?;
        Ok(note)
    }

    /// Removes the notes with this [`Note::id`], and says whether there were any.
    ///
    /// # Errors
    /// If the file cannot be changed.
    pub fn forget(&self, id: &str) -> Result<bool> {
        self.change(|text| Document::parse(text).without(|note| note.id() == id))
    }

    /// Adds what the Memory MCP server's JSONL file holds, and returns how many notes were new.
    ///
    /// # Errors
    /// If any line is malformed. Nothing is added then.
    pub fn import(&self, jsonl: &Path) -> Result<usize> {
        let tidied = |note: Note| {
            Some(Note {
                text: tidy(&note.text).ok()?,
                ..note
            })
        };
        self.add(
            &graph::read(jsonl)?
                .into_iter()
                .filter_map(tidied)
                .collect::<Vec<_>>(),
        )
    }

    fn add(&self, notes: &[Note]) -> Result<usize> {
        let mut added = 0;
        self.change(|text| {
            let mut text = text.to_owned();
            for kind in Kind::ALL
                .into_iter()
                .filter(|kind| notes.iter().any(|note| note.kind == *kind))
            {
                let document = Document::parse(&text);
                let mut known: HashSet<&str> = document
                    .notes()
                    .filter(|note| note.kind == kind)
                    .map(|note| &*note.text)
                    .collect();
                let new: Vec<&str> = notes
                    .iter()
                    .filter(|note| note.kind == kind)
                    .map(|note| &*note.text)
                    .filter(|text| known.insert(text))
                    .collect();
                if !new.is_empty() {
                    added += new.len();
                    text = document.with(kind, &new);
                }
            }
            text
        })?;
        Ok(added)
    }

    /// Says whether `edit` changed anything.
    fn change(&self, edit: impl FnOnce(&str) -> String) -> Result<bool> {
        let _lock = Lock::acquire(
            &self.path.with_added_extension("lock"),
            Duration::from_secs(10),
        )?;
        let before = self.text()?;
        let after = edit(&before);
        if after != before {
            shogun_store::replace(&self.path, after.as_bytes())?;
        }
        Ok(after != before)
    }

    fn text(&self) -> Result<String> {
        Ok(shogun_store::read_text(&self.path)?.unwrap_or_default())
    }
}

/// The notes in Markdown text, in order.
pub fn parse(markdown: &str) -> Vec<Note> {
    Document::parse(markdown).into_notes()
}

/// The text as it will read back: no blank space around it or at the ends of its lines.
pub(crate) fn tidy(text: &str) -> Result<String> {
    let text = text
        .trim()
        .lines()
        .map(str::trim_end)
        .collect::<Vec<_>>()
        .join("\n");
    if text.is_empty() {
        Err(Error::Empty)
    } else {
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn remembers_once_and_forgets() {
        let dir = tempfile::tempdir().unwrap();
        let memory = Memory::new(dir.path().join("memory/MEMORY.md"));
        let note = memory.remember(Kind::Lesson, "Seed first").unwrap();
        memory.remember(Kind::Lesson, " Seed first\n").unwrap();
        assert_eq!(
            memory.text().unwrap(),
            "# Memory\n\n## Lessons\n\n- Seed first\n"
        );
        assert!(memory.forget(&note.id()).unwrap());
        assert!(!memory.forget(&note.id()).unwrap());
        assert_eq!(memory.notes().unwrap(), []);
    }

    #[test]
    fn racing_writers_lose_nothing() {
        let dir = tempfile::tempdir().unwrap();
        let memory = &Memory::new(dir.path().join("MEMORY.md"));
        std::thread::scope(|scope| {
            for writer in 0..4 {
                scope.spawn(move || {
                    for n in 0..5 {
                        memory
                            .remember(Kind::Note, &format!("{writer}/{n}"))
                            .unwrap();
                    }
                });
            }
        });
        assert_eq!(memory.notes().unwrap().len(), 20);
    }

    #[test]
    fn imports_a_graph_whole_or_not_at_all() {
        let dir = tempfile::tempdir().unwrap();
        let (memory, jsonl) = (
            Memory::new(dir.path().join("MEMORY.md")),
            dir.path().join("memory.jsonl"),
        );
        let graph = concat!(
            "\u{feff}",
            r#"{"type":"entity","name":"Owner","entityType":"user_preferences","observations":["likes tabs","短く"]}"#,
            "\r\n\r\n",
            r#"{"type":"relation","from":"shop","to":"Postgres","relationType":"runs_on"}"#,
        );
        fs::write(&jsonl, format!("{graph}\n{{\"type\":\"entity\"}}")).unwrap();
        assert!(matches!(
            memory.import(&jsonl),
            Err(Error::Import { line: 4, .. })
        ));
        assert_eq!(memory.notes().unwrap(), []);

        fs::write(&jsonl, graph).unwrap();
        assert_eq!(memory.import(&jsonl).unwrap(), 3);
        assert_eq!(memory.import(&jsonl).unwrap(), 0);
        assert_eq!(
            memory.text().unwrap(),
            "# Memory\n\n## Preferences\n\n- Owner: likes tabs\n- Owner: 短く\n\n## Notes\n\n- shop runs on Postgres\n"
        );
    }
}
