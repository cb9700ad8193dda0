//! Commands that make a team or change how it is set up.

mod config;
mod import;
mod instructions;
mod models;
mod shell;
mod teams;
mod templates;
mod theme;

use std::process::ExitCode;

use clap::Subcommand;
use shogun_team::Result;

pub use self::models::route;
pub use self::teams::register;
use crate::context::Context;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Make and start a team from a template
    Launch(templates::LaunchArgs),
    /// List the templates, or print one
    Templates(templates::TemplatesArgs),
    /// List the teams on this machine
    Teams,
    /// Make a team from a multi-agent-shogun folder
    Import(import::ImportArgs),
    /// Read or change a setting
    #[command(subcommand)]
    Config(config::ConfigCommand),
    /// Check the team's files
    Validate,
    /// Print the JSON Schema of a kind of file
    Schema(config::SchemaArgs),
    /// List the themes, or print one to start your own from
    #[command(subcommand)]
    Theme(theme::ThemeCommand),
    /// List the known models, choose yours, or see how they have done
    Models(models::ModelsArgs),
    /// Print what a role or an agent is told
    Instructions(instructions::InstructionsArgs),
    /// Print completions for a shell
    Completions(shell::CompletionsArgs),
    /// Print the manual page, or write all of them
    Man(shell::ManArgs),
}

pub fn run(command: Command, context: &Context) -> Result<ExitCode> {
    match command {
        Command::Launch(args) => templates::launch(args, context)?,
        Command::Templates(args) => templates::list(args, context)?,
        Command::Teams => teams::list(context)?,
        Command::Import(args) => import::run(args, context)?,
        Command::Config(command) => config::run(command, context)?,
        Command::Validate => return config::validate(context),
        Command::Schema(args) => config::schema(args, context)?,
        Command::Theme(command) => theme::run(command, context)?,
        Command::Models(args) => models::run(args, context)?,
        Command::Instructions(args) => instructions::run(args, context)?,
        Command::Completions(args) => shell::completions(args, context)?,
        Command::Man(args) => shell::man(args, context)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The team here, or if there is none, the one that `init` would make.
fn team_or_usual(context: &Context) -> Result<shogun_team::Team> {
    let home = match context.named_home()? {
        Some(named) => named,
        None => context.home().or_else(|_| context.new_home())?,
    };
    if home.exists() {
        shogun_team::Team::open(home)
    } else {
        shogun_team::Team::draft(home, &Default::default())
    }
}
