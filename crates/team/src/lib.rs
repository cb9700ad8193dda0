//! A Shogun team's home folder, settings and verbs as typed calls.
//!
//! A [`Team`] is a [`Home`] with its [`Settings`] and roster. Everything that an agent or the
//! person can ask of it is a [`Verb`]; the command line, the web app, MCP and the relay all
//! [`submit`](Team::submit) the same [`Request`]. A verb needs no daemon, socket or git. One that
//! changes the ledger also unblocks, assigns and writes the mail that follows, in one commit.
//!
//! ```
//! use shogun_team::verbs::tasks::TaskArgs;
//! use shogun_team::{Caller, Home, Init, Team};
//!
//! # let project = tempfile::tempdir()?;
//! let team = Team::init(Home::within(project.path()), &Init::default())?;
//! let task = team.call(&Caller::Person, TaskArgs { text: "Fix the footer".into(), ..TaskArgs::default() })?;
//!
//! let worker = task.assignee.expect("a worker was free");
//! assert!(team.mailbox(&worker)?.peek()?[0].content.contains("Fix the footer"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attachments;
pub mod cost;
mod dashboard;
mod deed;
mod error;
mod flow;
mod frozen;
mod home;
mod hook;
mod import;
mod init;
mod instructions;
pub mod landing;
mod mail;
mod memory;
mod models;
mod phone;
pub mod presence;
mod projects;
pub mod remote;
mod request;
mod schema;
pub mod settings;
mod skills;
mod staffing;
mod team;
mod template;
pub mod text;
mod todos;
mod validate;
pub mod verbs;
mod waiting;
mod yaml_text;

pub use deed::{Deed, Matter};
pub use error::{Error, ErrorKind, Result};
pub use flow::{Change, Pipeline, kind};
pub use frozen::Frozen;
pub use home::Home;
pub use import::Imported;
pub use init::Init;
pub use models::ModelStats;
pub use request::{Access, Call, Caller, PERSON, Request, Run, SUPERVISOR};
pub use schema::Schema;
pub use settings::Settings;
pub use shogun_bloom_router as router;
pub use shogun_guard as guard;
pub use shogun_ledger as ledger;
pub use shogun_mailbox as mailbox;
pub use shogun_ntfy as ntfy;
pub use shogun_roster as roster;
pub use shogun_saytask as saytask;
pub use team::Team;
pub use template::{Launch, Strategy, Template};
pub use validate::Problem;
pub use verbs::{Reply, Verb};
pub use yaml_text::YamlText;
