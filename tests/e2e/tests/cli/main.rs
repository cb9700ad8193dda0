//! The command line as scripts and agents use it, with no team running.

mod chain_of_command;
mod landing;
mod landing_faults;
mod mail;
mod questions;
mod steering;
mod support;
mod tasks;
