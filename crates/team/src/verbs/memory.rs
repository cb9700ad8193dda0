//! Remembering, recalling and forgetting.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_memory::{Kind, Memory, Note, search};
use shogun_roster::Capability;

use crate::text::one_line;
use crate::{Access, Call, Error, Result, Run};

/// A preference reaches every agent as the person's own word, so only their deputy may write one.
const DEPUTIES: Access = Access::Any(&[Capability::Command]);

/// What a note is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NoteKind {
    /// How the person wants things done; every agent is told
    Preference,
    /// What some work taught; briefs that it bears on carry it
    Lesson,
    /// Any other fact; treated as a lesson is
    Note,
}

impl From<NoteKind> for Kind {
    fn from(kind: NoteKind) -> Self {
        match kind {
            NoteKind::Preference => Self::Preference,
            NoteKind::Lesson => Self::Lesson,
            NoteKind::Note => Self::Note,
        }
    }
}

/// A note, as the verbs give it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remembered {
    /// The name to forget it by.
    pub id: String,
    /// What it is for.
    pub kind: Kind,
    /// Its text.
    pub text: String,
    /// Whether all of the person's teams share it.
    pub global: bool,
}

impl Remembered {
    fn new(note: &Note, global: bool) -> Self {
        Self {
            id: note.id(),
            kind: note.kind,
            text: note.text.clone(),
            global,
        }
    }
}

/// Keep a preference of the person's, or a lesson, beyond any one context.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RememberArgs {
    /// One fact, or - to read it from standard input
    #[arg(
        allow_hyphen_values = true,
        required_unless_present = "import",
        default_value = "",
        hide_default_value = true
    )]
    #[serde(default)]
    pub text: String,
    /// A preference from the person or the commander, and otherwise a lesson, if left out
    #[arg(long)]
    pub kind: Option<NoteKind>,
    /// Keep it for all of your teams (not for agents)
    #[arg(long)]
    #[serde(default)]
    pub global: bool,
    /// Take in the Memory MCP server's JSONL file instead (not for agents)
    #[arg(long, value_name = "FILE", conflicts_with_all = ["text", "kind"])]
    pub import: Option<PathBuf>,
}

/// What `remember` kept.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Kept {
    /// One note.
    Note(Remembered),
    /// A file's notes.
    File {
        /// How many of them were new.
        imported: usize,
    },
}

impl Run for RememberArgs {
    type Output = Kept;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Kept> {
        let memory = writable(call, self.global)?;
        if let Some(file) = self.import {
            call.require(Access::Person)?;
            return Ok(Kept::File {
                imported: memory.import(&call.readable_file(&call.team.project(), &file)?)?,
            });
        }
        let usual = if call.require(DEPUTIES).is_ok() {
            Kind::Preference
        } else {
            Kind::Lesson
        };
        let kind = self.kind.map_or(usual, Kind::from);
        may_change(call, kind)?;
        Ok(Kept::Note(Remembered::new(
            &memory.remember(kind, &self.text)?,
            self.global,
        )))
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

/// Search what the team remembers, best match first.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RecallArgs {
    /// Words to look for; the latest notes if left out
    pub query: Option<String>,
    /// Only notes of this kind
    #[arg(long)]
    pub kind: Option<NoteKind>,
    /// The most to give; 20 if left out
    #[arg(short = 'n', long, value_name = "N")]
    pub limit: Option<usize>,
}

impl Run for RecallArgs {
    type Output = Vec<Remembered>;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Vec<Remembered>> {
        let (notes, shared) = all_notes(call, |note| {
            self.kind.is_none_or(|kind| note.kind == kind.into())
        })?;
        let limit = self.limit.unwrap_or(20);
        let found = match self
            .query
            .as_deref()
            .filter(|query| !query.trim().is_empty())
        {
            Some(query) => search(&notes, query, limit),
            None => notes.iter().rev().take(limit).collect(),
        };
        let is_shared = |note: &Note| {
            notes[..shared]
                .as_ptr_range()
                .contains(&std::ptr::from_ref(note))
        };
        Ok(found
            .into_iter()
            .map(|note| Remembered::new(note, is_shared(note)))
            .collect())
    }
}

/// Remove one note from memory.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ForgetArgs {
    /// Its id from `recall`, or words that only it has
    #[arg(allow_hyphen_values = true)]
    pub note: String,
}

impl Run for ForgetArgs {
    type Output = Remembered;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Remembered> {
        let wanted = self.note.trim().to_lowercase();
        let (notes, shared) = all_notes(call, |note| {
            !wanted.is_empty()
                && (note.id() == wanted || note.text.to_lowercase().contains(&wanted))
        })?;
        let exact = notes
            .iter()
            .rposition(|note| note.id() == wanted || note.text.to_lowercase() == wanted);
        let Some(place) = exact.or((notes.len() == 1).then_some(0)) else {
            let lines: String = notes
                .iter()
                .take(10)
                .map(|note| format!("\n  {} {}", note.id(), one_line(&note.text, 70)))
                .collect();
            return Err(Error::refused(format!(
                "{} notes match `{}`{lines}",
                notes.len(),
                one_line(&self.note, 70)
            ))
            .with_hint("give one note's id; `shogun recall WORDS` shows the ids"));
        };
        let note = Remembered::new(&notes[place], place < shared);
        // Notes of one text share an id, whatever their kinds.
        notes
            .iter()
            .filter(|same| same.text == note.text)
            .try_for_each(|same| may_change(call, same.kind))?;
        writable(call, note.global)?.forget(&note.id)?;
        Ok(note)
    }
}

/// The notes that `keep` picks, and how many at the start are from the shared memory.
fn all_notes(call: &Call<'_>, keep: impl Fn(&Note) -> bool) -> Result<(Vec<Note>, usize)> {
    let (mut notes, mut shared) = (Vec::new(), 0);
    for memory in call.team.memories() {
        shared = notes.len();
        notes.extend(memory?.notes()?.into_iter().filter(&keep));
    }
    Ok((notes, shared))
}

fn writable(call: &Call<'_>, global: bool) -> Result<Memory> {
    if !global {
        return call.team.memory();
    }
    // It lies outside the home, where no agent may write.
    call.require(Access::Person)?;
    call.team
        .shared_memory()
        .ok_or_else(|| Error::refused("your home folder is not known").with_hint("set HOME"))
}

fn may_change(call: &Call<'_>, kind: Kind) -> Result<()> {
    if kind == Kind::Preference && call.require(DEPUTIES).is_err() {
        return Err(Error::refused("preferences are the person's to change")
            .with_hint("keep it as a lesson, or say so in your report"));
    }
    Ok(())
}
