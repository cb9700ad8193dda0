//! The command line as scripts and agents use it, with no team running.

mod board;
mod chain_of_command;
mod cost;
mod faults;
mod generated;
mod import;
mod instructions;
mod landing;
mod landing_faults;
mod mail;
mod mcp;
mod memory;
mod old_homes;
mod projects;
mod questions;
#[path = "../repository/mod.rs"]
mod repository;
mod routing;
mod settings;
mod skills;
mod steering;
mod support;
mod tasks;
mod templates;
mod todos;
mod workspace;
