//! One module for each command that is more than a verb of the team.

pub mod board;
pub mod demo;
pub mod hook;
pub mod init;
pub mod inspect;
pub mod landing;
pub mod log;
pub mod mcp;
pub mod relay;
pub mod serve;
pub mod setup;
pub mod up;
pub mod verb;
pub mod wait;

use std::process::ExitCode;

use shogun_team::verbs::status::StatusArgs;
use shogun_team::{Result, Verb};

use crate::args::Command;
use crate::context::Context;

pub fn run(command: Command, context: &Context) -> Result<ExitCode> {
    match command {
        Command::Demo(args) => demo::run(args, context)?,
        Command::StandIn(args) => demo::stand_in(args)?,

        Command::Init(args) => init::run(args, context)?,
        Command::Up(args) => up::up(args, context)?,
        Command::Attach(args) => return up::attach(args, context),
        Command::Board(args) => return board::run(args, context),
        Command::Serve(args) => serve::run(args, context)?,
        Command::Hub(args) => relay::hub(args, context)?,
        Command::Join(args) => relay::join(args, context)?,
        Command::Down(args) => up::down(args, context)?,
        Command::Explain(args) => inspect::explain(args, context)?,
        Command::Doctor(args) => return inspect::doctor(args, context),
        Command::Supervise(args) => up::supervise(args, context)?,
        Command::Verb(Verb::Status(StatusArgs {
            session: Some(name),
            lang,
        })) => inspect::session(&name, lang, context)?,

        Command::Verb(verb @ (Verb::Switch(_) | Verb::Spawn(_))) => {
            up::require_installed(&verb, context)?;
            return verb::run(verb, context);
        }
        Command::Verb(verb) => return verb::run(verb, context),
        Command::Mcp => mcp::run(context)?,
        Command::Setup(command) => return setup::run(command, context),

        Command::Log(args) => log::run(&args, context)?,
        Command::Hook(args) => return Ok(hook::run(&args, context)),
        Command::Landing(command) => return landing::run(command, context),
    }
    Ok(ExitCode::SUCCESS)
}
