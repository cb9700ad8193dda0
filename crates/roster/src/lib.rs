//! Roles, capabilities and the chain of command for a team of agents.
//!
//! A [`Theme`] is a YAML file that names the [`Role`]s and says what each may do. A [`Roster`]
//! fills those roles with [`Agent`]s, and answers who may do what and who may write to whom.
//! [`Words`] holds everything that people read (personas, display names, status words) in one
//! language.
//!
//! ```
//! use shogun_roster::{Capability, Roster, Theme};
//!
//! let theme = Theme::from_yaml(
//!     "
//! name: kitchen
//! roles:
//!   - {name: owner, can: [command]}
//!   - {name: chef, can: [plan, review], reports_to: owner}
//!   - {name: cook, can: [work], reports_to: chef, count: 2}
//! ",
//!     "kitchen.yaml".as_ref(),
//! )?;
//! let roster = Roster::new(&theme, theme.default_members(None))?;
//!
//! let cook = roster.get("cook2")?;
//! assert!(cook.can(Capability::Work));
//!
//! let refusal = roster.check_mail(cook, roster.get("owner")?).unwrap_err();
//! assert_eq!(refusal.hint().unwrap(), "write to `chef`, who can pass it on");
//! # Ok::<(), shogun_roster::Error>(())
//! ```
//!
//! # Guarantees
//!
//! - A [`Roster`] that exists can work: someone plans, someone works, ids are unique and the
//!   chain of command has no cycle.
//! - An [`AgentId`] is safe as a file name, a git branch name and a shell word.
//! - Behaviour follows from [`Capability`] flags alone, never from a name.
//!
//! The `roster` program in the repository's `examples/` draws a hierarchy from any theme file.

mod agent;
mod chain;
mod error;
mod roster;
mod theme;
mod words;

pub use agent::{Agent, AgentId, Capability, Member};
pub use error::Error;
pub use roster::Roster;
pub use theme::{ModelTier, Role, Sessions, Theme};
pub use words::Words;
