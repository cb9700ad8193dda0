//! Launch, read and wake coding-agent CLIs through one API.
//!
//! A [`Catalog`] holds descriptions of CLIs: the built-in ones, and any that you add or patch in
//! YAML. It yields an [`Adapter`], which turns a [`LaunchRequest`] into a [`LaunchPlan`] and a
//! terminal capture into a [`Reading`]. While the CLI runs, [`Hook`] translates its hook calls,
//! [`Channel`] hands it a prompt without typing, and [`UsageLog`] counts its tokens.
//!
//! ```
//! use shogun_cli_adapters::{Catalog, LaunchRequest, State};
//!
//! let catalog = Catalog::from_yaml(
//!     r#"
//! aider:
//!   command: aider --no-auto-commits
//!   launch:
//!     model: [--model, "{{ model }}"]
//!   screen:
//!     prompt: '^>(?<input>.*)\z'
//! "#,
//! )?;
//! let aider = catalog.get("aider")?;
//!
//! let plan = aider.plan(&LaunchRequest {
//!     model: Some("sonnet".into()),
//!     ..LaunchRequest::new("worker", "/src/app", "/var/agents/worker")
//! })?;
//! assert_eq!(plan.argv, ["aider", "--no-auto-commits", "--model", "sonnet"]);
//!
//! assert_eq!(aider.read_screen("Done.\n> ").state, State::Idle);
//! assert_eq!(aider.read_screen("Done.\n> fix the").state, State::Drafting);
//! # Ok::<(), shogun_cli_adapters::Error>(())
//! ```
//!
//! The built-in descriptions, in the crate's `clis` folder, show every field in use. The
//! repository's `examples` folder has a whole program.
//!
//! # Guarantees
//!
//! - A plan never writes to the CLI's own settings. Its files go to the state folder that you
//!   name, except those that a CLI reads only from its working directory, which are marked.
//! - Instructions, paths and commands stay text in every file and argument.
//! - A screen that no rule explains is [`State::Unknown`], and [`Reading::can_type`] is false.
//! - [`Hook`] parses no YAML and compiles nothing, so a hook process stays cheap.
//! - The crate starts no process and reads no environment variable.

mod adapter;
mod catalog;
mod channel;
mod error;
mod hook;
mod launch;
mod screen;
mod spec;
mod usage;

pub use adapter::Adapter;
pub use catalog::Catalog;
pub use channel::Channel;
pub use error::{Error, Result};
pub use hook::{Event, Hook, HookOutput, Reply, StartSource, allow_entries, is_allowed};
pub use launch::{FileContent, LaunchPlan, LaunchRequest, McpServer, Permissions, PlannedFile};
pub use screen::{Dialog, DialogKind, DialogOption, Reading, State, reset_time};
pub use spec::Step;
pub use usage::{Call, LimitHit, LimitWindow, Tokens, Usage, UsageCursor, UsageFormat, UsageLog};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
