//! One module for each command that is more than a verb of the team.

pub mod demo;
pub mod hook;
pub mod init;
pub mod landing;
pub mod log;
pub mod setup;
pub mod verb;
pub mod wait;

use std::process::ExitCode;

use shogun_team::Result;

use crate::args::Command;
use crate::context::Context;

pub fn run(command: Command, context: &Context) -> Result<ExitCode> {
    match command {
        Command::Demo(args) => demo::run(args, context)?,
        Command::StandIn(args) => demo::stand_in(args)?,

        Command::Init(args) => init::run(args, context)?,

        Command::Verb(verb) => return verb::run(verb, context),
        Command::Setup(command) => return setup::run(command, context),

        Command::Log(args) => log::run(&args, context)?,
        Command::Hook(args) => return Ok(hook::run(&args, context)),
        Command::Landing(command) => return landing::run(command, context),
    }
    Ok(ExitCode::SUCCESS)
}
