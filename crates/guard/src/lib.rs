//! Judges a shell command line against a policy on destructive operations, without running it.
//!
//! A [`Guard`] knows where a project is. [`Guard::judge`] parses a line as bash does, follows it
//! through lists, pipes, substitutions, variables, `cd` and wrappers such as `bash -c`, `env` and
//! `xargs`, and gives a [`Verdict`].
//!
//! ```
//! use shogun_guard::{Guard, Verdict};
//!
//! let guard = Guard::new("/srv/shop");
//! assert_eq!(guard.judge("rm -rf target"), Verdict::Allow);
//! assert_eq!(guard.judge("echo 'rm -rf /'"), Verdict::Allow);
//!
//! let verdict = guard.judge("cd .. && bash -c 'rm -rf shop'");
//! assert_eq!(verdict.reason(), Some("recursive deletion of the project (/srv/shop)"));
//! ```
//!
//! Every input gets a verdict. A line that does not parse, or is past a limit (2 MiB, 50,000
//! words, 10,000 substitutions, 32 levels of nesting, 5 seconds), is denied.
//!
//! This is a seat belt and not a sandbox: script files and programs in other languages are not read.

mod args;
mod git;
mod guard;
mod here_documents;
mod limits;
mod paths;
mod programs;
mod shell;
mod words;
mod wrappers;

pub use guard::{Guard, Verdict};
