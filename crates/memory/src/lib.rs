//! Searchable notes in a Markdown file that people also edit.
//!
//! A [`Memory`] is one file. Each list item or paragraph in it is a [`Note`], and the heading
//! above gives its [`Kind`]. [`search`] ranks notes against a few words or a whole paragraph,
//! with no index, also in Japanese and Thai.
//!
//! ```
//! use shogun_memory::{Kind, Memory, search};
//!
//! # let dir = tempfile::tempdir()?;
//! let memory = Memory::new(dir.path().join("MEMORY.md"));
//! memory.remember(Kind::Preference, "Use pnpm, never npm")?;
//! memory.remember(Kind::Lesson, "決済のテストは直列で実行する")?;
//!
//! let notes = memory.notes()?;
//! assert_eq!(search(&notes, "決済を直す", 5)[0].kind, Kind::Lesson);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A change is locked and atomic, and keeps every other line as it was.

mod document;
mod error;
mod graph;
mod memory;
mod note;
mod search;

pub use error::{Error, Result};
pub use memory::{Memory, parse};
pub use note::{Kind, Note};
pub use search::search;
