//! What the team remembers, and how that reaches its agents.

use std::fmt::Write as _;

use shogun_memory::{Kind, Memory, search};

use crate::text::one_line;
use crate::{Error, Result, Team};

/// What the preferences may take of every agent's context. The newest come first in line.
const PREFERENCE_BYTES: usize = 3_000;
/// Room for the preferences with the list of skills.
pub(crate) const STANDING_NOTES_BYTES: usize = 5_000;
const LESSONS: usize = 5;
const LESSON_CHARS: usize = 300;

impl Team {
    /// This team's memory.
    ///
    /// # Errors
    /// Its file is a link. Agents can write its folder, and could so reach any file of the person's.
    pub fn memory(&self) -> Result<Memory> {
        let path = self.home().join("memory/MEMORY.md");
        if path.is_symlink() {
            return Err(
                Error::refused(format!("{} is a link", path.display())).with_hint(
                    "make it a plain file; `remember --global` shares notes between teams",
                ),
            );
        }
        Ok(Memory::new(path))
    }

    /// The memory that all of the person's teams share, if the home knows the person's folder.
    pub fn shared_memory(&self) -> Option<Memory> {
        Some(Memory::new(
            self.home().user_folder()?.join(".config/shogun/MEMORY.md"),
        ))
    }

    /// The person's preferences and the team's own skills: what an agent must know whatever it does.
    /// A file that can't be read is named in its place, since an agent must start even so.
    pub fn standing_notes(&self) -> String {
        let preferences = self
            .preferences()
            .unwrap_or_else(|error| vec![format!("(some are unreadable: {error})")]);
        let mut room = PREFERENCE_BYTES;
        let mut shown: Vec<_> = preferences
            .iter()
            .rev()
            .filter(|text| {
                room.checked_sub(text.len() + 3)
                    .map(|left| room = left)
                    .is_some()
            })
            .collect();
        shown.reverse();
        let mut notes = String::new();
        if !preferences.is_empty() {
            notes.push_str("## The person's preferences\n");
            shown
                .iter()
                .for_each(|text| notes.extend(["- ", text, "\n"]));
        }
        if shown.len() < preferences.len() {
            let _ = writeln!(
                notes,
                "`shogun recall --kind preference` has {} more.",
                preferences.len() - shown.len()
            );
        }
        notes + &self.skill_notes()
    }

    /// The standing notes if `agent` has not had them as they are now; a `fresh` context has had
    /// nothing. They count as told once this returns.
    pub fn untold_notes(&self, agent: &str, fresh: bool) -> Option<String> {
        let (notes, file) = (
            self.standing_notes(),
            self.home().cache().join(format!("{agent}.notes")),
        );
        let told = shogun_store::read_cache(&file)
            .and_then(|bytes| String::from_utf8(bytes).ok())
            .unwrap_or_default();
        if told != notes {
            shogun_store::write_cache(&file, notes.clone().into_bytes());
        }
        match notes.as_str() {
            _ if fresh || told.is_empty() => Some(notes).filter(|notes| !notes.is_empty()),
            _ if told == notes => None,
            "" => {
                Some("The preferences and skills that you were given earlier are withdrawn.".into())
            }
            _ => Some(format!(
                "These replace the preferences and skills that you were given earlier.\n{notes}"
            )),
        }
    }

    /// The few lessons and notes that bear on `subject`. A damaged file must not hold up work.
    pub(crate) fn lessons_for(&self, subject: &str) -> Vec<String> {
        let mut notes: Vec<_> = self
            .memories()
            .flatten()
            .flat_map(|memory| memory.notes().unwrap_or_default())
            .collect();
        notes.retain(|note| note.kind != Kind::Preference);
        search(&notes, subject, LESSONS)
            .iter()
            .map(|note| one_line(&note.text, LESSON_CHARS))
            .collect()
    }

    /// The shared memory, then the team's, so that the team's notes count as the later ones.
    pub(crate) fn memories(&self) -> impl Iterator<Item = Result<Memory>> {
        self.shared_memory()
            .map(Ok)
            .into_iter()
            .chain([self.memory()])
    }

    /// Cached, because every prompt's hook asks.
    fn preferences(&self) -> Result<Vec<String>> {
        let mut all = Vec::new();
        for (place, memory) in self.memories().enumerate() {
            let read = |text: &str| {
                let notes = shogun_memory::parse(text)
                    .into_iter()
                    .filter(|note| note.kind == Kind::Preference);
                Ok::<Vec<_>, Error>(
                    notes
                        .map(|note| one_line(&note.text, PREFERENCE_BYTES))
                        .collect(),
                )
            };
            let cache = self
                .home()
                .cache()
                .join(format!("preferences-{place}.json"));
            all.extend(shogun_store::cached(memory?.path(), &cache, read)?.unwrap_or_default());
        }
        Ok(all)
    }
}
