//! The `shogun` command line: it parses arguments, calls a library and prints.
//!
//! To drive a team from Rust, use `shogun-team`. This crate is a library only so that tests and
//! documentation can be made from the real [`command`] definition.
//!
//! ```
//! assert!(shogun_cli::command().try_get_matches_from(["shogun", "order", "Add a login page"]).is_ok());
//! ```

mod args;
mod commands;
mod context;
mod output;
mod show;

use std::process::ExitCode;

use clap::CommandFactory;
use shogun_team::ErrorKind;

use crate::args::Cli;
use crate::context::Context;

/// The whole command line's definition.
pub fn command() -> clap::Command {
    let mut command = Cli::command();
    command.build();
    command
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let Cli { globals, command } = Cli::from_process();
    let context = Context::new(globals);
    match commands::run(command, &context) {
        Ok(status) => status,
        // Whoever closed the pipe has read all that they wanted.
        Err(_) if context.out.is_closed() => ExitCode::SUCCESS,
        Err(error) => {
            output::report(&error);
            ExitCode::from(match error.kind {
                ErrorKind::Usage => 2,
                ErrorKind::TimedOut => 124,
                ErrorKind::Refused | ErrorKind::Failed | ErrorKind::Repeated => 1,
            })
        }
    }
}
