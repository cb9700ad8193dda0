//! Compile a role, a persona and common rules into one instruction file for a coding agent.
//!
//! A [`Profile`] says who the agent is and what it may do. A [`Compiler`] holds Markdown parts,
//! picks the ones that the profile calls for and joins them. Every part can be replaced, and
//! others added.
//!
//! ```
//! use shogun_instructions::{Compiler, Profile};
//!
//! let mut compiler = Compiler::new();
//! compiler.set_part("roles/cook", "Taste everything before it leaves.")?;
//!
//! let text = compiler.compile(&Profile::new("cook", ["work"], "claude"))?;
//! assert!(text.contains("shogun done TASK"));
//! assert!(!text.contains("shogun plan"));
//! assert!(text.ends_with("Taste everything before it leaves.\n"));
//! # Ok::<(), shogun_instructions::Error>(())
//! ```
//!
//! # Parts
//!
//! | Name, in order | Used for |
//! |---|---|
//! | `identity` | everyone: role, persona, language |
//! | `command`, `plan`, `spawn` | the capability of that name |
//! | `task` | the capabilities `work` and `analyse` |
//! | `analyse`, `review` | the capability of that name |
//! | `common` | everyone |
//! | `cli/NAME`, else `cli/other` | the agent's CLI |
//! | `flocking`, `optional/NAME` | profiles that list it in [`Profile::optional`] |
//! | `all`, `roles/ROLE`, `agents/ID` | everyone, one role, one agent; empty until set |
//!
//! The built-in parts and their replacements are Jinja templates over the fields of [`Profile`].
//! Added parts are plain text, so braces in them need no care.
//!
//! # Guarantees
//!
//! The same parts and profile always give the same bytes. Duties follow from capabilities, never
//! from a role's name. The values of a profile are inserted as they are and never evaluated.
//!
//! See also the `instructions` program in the repository's `examples/`.

mod compiler;
mod error;
mod profile;

pub use compiler::Compiler;
pub use error::Error;
pub use profile::Profile;
