//! The command line as scripts and agents use it, with no team running.

mod chain_of_command;
mod landing;
mod landing_faults;
mod mail;
mod mcp;
mod memory;
mod projects;
mod questions;
mod skills;
mod steering;
mod support;
mod tasks;
mod todos;
