//! `shogun instructions`

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::json;
use shogun_team::{Caller, Error, ErrorKind, Result};

use crate::context::Context;

#[derive(Debug, Args)]
pub struct InstructionsArgs {
    #[command(subcommand)]
    build: Option<Build>,
    /// The role
    #[arg(long, conflicts_with = "agent")]
    role: Option<String>,
    /// One agent, with its own mission
    #[arg(long)]
    agent: Option<String>,
    /// The CLI [default: the agent's, or the team's]
    #[arg(long)]
    cli: Option<String>,
    /// With build: write nothing, and fail if a file is out of date
    #[arg(long, global = true)]
    check: bool,
    /// With build: the folder to write [default: instructions in the home]
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
enum Build {
    /// Write the instructions of every CLI and role, as CLI/ROLE.md
    Build,
}

pub fn run(args: InstructionsArgs, context: &Context) -> Result<()> {
    if args.build.is_some() || args.check {
        return build(args, context);
    }
    let team = super::team_or_usual(context)?;
    let text = match (
        args.role,
        args.agent
            .map_or_else(|| context.caller(), |name| Ok(Caller::Agent(name)))?,
    ) {
        (Some(role), _) => {
            team.role_instructions(&role, args.cli.as_ref().unwrap_or(&team.settings().cli))?
        }
        (None, Caller::Agent(name)) => {
            let agent = team.roster().get(name)?;
            team.instructions(agent, args.cli.as_deref().unwrap_or(team.cli_of(agent)))?
        }
        (None, Caller::Person) => {
            return Err(Error::new(ErrorKind::Usage, "whose instructions?")
                .with_hint("give --role or --agent"));
        }
    };
    context
        .out
        .print(&json!({ "text": text }), || Ok(text.clone()))
}

fn build(args: InstructionsArgs, context: &Context) -> Result<()> {
    context.require_person()?;
    let team = context.team()?;
    let folder = args.out.unwrap_or_else(|| team.home().join("instructions"));
    let stale = team.stale_instructions(&folder)?;
    let paths: Vec<_> = stale
        .iter()
        .map(|(path, _)| path.display().to_string())
        .collect();
    if args.check && !stale.is_empty() {
        return Err(Error::refused(format!("these instructions are missing or out of date:\n{}", paths.join("\n")))
            .with_hint("`shogun instructions build` writes them; your own changes belong in config/instructions"));
    }
    for (path, text) in &stale {
        shogun_store::replace_unsynced(path, text.as_bytes())?;
    }
    context.out.print(&json!({ "written": paths }), || {
        Ok(format!(
            "{} is up to date; files written: {}",
            folder.display(),
            paths.len()
        ))
    })
}
