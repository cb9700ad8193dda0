//! Shogun's terminal board and its web and phone app.
//!
//! Both show one [`Board`]: what needs the person, who is doing what, and every task in its lane.
//! Both act only by submitting the team's verbs, so they can do nothing that the command line
//! can't. [`terminal::run`] draws it live; a [`web::Server`] serves it, locked by a token.
//!
//! ```
//! use shogun_board::{Board, Lane};
//! use shogun_team::verbs::tasks::TaskArgs;
//! use shogun_team::{Caller, Home, Init, Team};
//!
//! # let project = tempfile::tempdir()?;
//! let team = Team::init(Home::within(project.path()), &Init::default())?;
//! team.call(&Caller::Person, TaskArgs { text: "Fix the footer".into(), ..TaskArgs::default() })?;
//!
//! assert_eq!(Board::read(&team)?.tasks[0].lane, Lane::Working);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod feed;
mod phrases;
pub mod terminal;
pub mod web;

pub use board::{Board, Card, Lane, Member, OrderCard};
