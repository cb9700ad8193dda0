//! The command line's top level.

use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use shogun_team::{Init, Verb};

/// Command a team of coding agents in tmux.
#[derive(Debug, Parser)]
#[command(name = "shogun", version, about = "Command a team of coding agents in tmux", long_about = None)]
#[command(
    after_help = "New here? `shogun demo` needs no account, and `shogun up` starts a team in your project."
)]
pub struct Cli {
    #[command(flatten)]
    pub globals: Globals,
    #[command(subcommand)]
    pub command: Command,
}

impl Cli {
    /// Parses the process's arguments, or prints help or a usage error and exits.
    ///
    /// Clap copies the global flags into every command, which is a tenth of a short run. So a parser
    /// with only the command that seems to be named goes first, and the whole one sees what that refuses.
    pub fn from_process() -> Self {
        let whole = Self::command();
        let named = std::env::args_os()
            .skip(1)
            .find_map(|word| whole.find_subcommand(word));
        let narrow = named.map(|named| {
            Globals::augment_args(clap::Command::new("shogun"))
                .subcommand(named.clone())
                .subcommand_required(true)
        });
        let mut matches = narrow
            .and_then(|narrow| narrow.try_get_matches().ok())
            .unwrap_or_else(|| whole.get_matches());
        Self::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit())
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// Print one JSON value and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// The team's folder [default: $SHOGUN_HOME, or the nearest .shogun]
    #[arg(long, global = true, value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// Act as this agent
    #[arg(long = "as", global = true, value_name = "AGENT")]
    pub as_agent: Option<String>,
    /// Make a repeat of this command change nothing
    #[arg(long, global = true)]
    pub key: Option<String>,
    /// Refuse a report unless the task is on this attempt
    #[arg(long, global = true, value_name = "N", hide = true)]
    pub attempt: Option<u32>,
}

// Deferred, so that a short command builds no parser but its own.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Watch a scripted team carry out an order; it needs no account
    Demo(crate::commands::demo::DemoArgs),
    /// Play an agent from a script
    #[command(hide = true)]
    StandIn(crate::commands::demo::StandInArgs),

    /// Write a team's home folder in this project
    Init(Init),
    /// Start the team, or repair or restore it
    Up(crate::commands::up::Up),
    /// Show an agent's pane in this terminal
    Attach(crate::commands::up::Attach),
    /// Watch and steer the team in this terminal
    Board(crate::commands::board::BoardArgs),
    /// Serve the web and phone app
    Serve(crate::commands::serve::ServeArgs),
    /// Serve this team to other machines
    Hub(crate::commands::relay::HubArgs),
    /// Host agents of a team on this machine
    Join(crate::commands::relay::JoinArgs),
    /// Stop the team; its orders, mail and work stay
    Down(crate::commands::up::Down),
    /// Tell why an agent, or a captured screen, has its state
    Explain(crate::commands::inspect::Explain),
    /// Check the programs, files and processes that a team needs
    Doctor(crate::commands::inspect::Doctor),
    /// Run the supervisor that `up` starts
    #[command(hide = true)]
    Supervise(crate::commands::up::Supervise),

    #[command(flatten)]
    Verb(Verb),

    /// Serve the same verbs as MCP tools, on standard input and output
    Mcp,

    #[command(flatten)]
    Landing(crate::commands::landing::LandingCommand),

    #[command(flatten)]
    Setup(crate::commands::setup::Command),
    /// Print what the supervisor has done
    Log(crate::commands::log::LogArgs),
    /// Take a hook call from an agent's CLI
    #[command(hide = true)]
    Hook(crate::commands::hook::HookArgs),
}
