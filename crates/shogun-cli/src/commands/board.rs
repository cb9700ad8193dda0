//! `shogun board`

use std::io::{IsTerminal, stdin, stdout};
use std::process::ExitCode;

use clap::Args;
use shogun_board::{Board, terminal};
use shogun_team::Result;

use crate::context::Context;
use crate::show;

/// The width of a board that goes to a file or a pipe.
const PIPED_WIDTH: u16 = 120;

/// Watch and steer the team: decisions, agents, orders, the kanban and what it all costs.
#[derive(Debug, Args)]
pub struct BoardArgs {
    /// Print it once, as it does when piped
    #[arg(long)]
    once: bool,
}

pub fn run(args: BoardArgs, context: &Context) -> Result<ExitCode> {
    let team = context.team()?;
    if context.out.json {
        return context
            .out
            .line(&serde_json::to_string(&Board::read(&team)?)?)
            .map(|()| ExitCode::SUCCESS);
    }
    if args.once || !stdout().is_terminal() || !stdin().is_terminal() {
        let asked = std::env::var("COLUMNS")
            .ok()
            .and_then(|columns| columns.parse().ok());
        let width = asked
            .or_else(|| comfy_table::Table::new().width())
            .unwrap_or(PIPED_WIDTH);
        return context
            .out
            .line(&terminal::print(team, width)?)
            .map(|()| ExitCode::SUCCESS);
    }
    context.require_person()?;
    let colour = anstream::AutoStream::choice(&stdout()) != anstream::ColorChoice::Never;
    match terminal::run(team.clone(), show::in_full, colour)? {
        Some(agent) => super::up::visit(&team, &agent, context),
        None => Ok(ExitCode::SUCCESS),
    }
}
