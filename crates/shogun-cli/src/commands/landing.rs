//! The commands that run git, and `shogun guard`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Subcommand;
use serde_json::json;
use shogun_team::guard::Guard;
use shogun_team::landing::{Cleanup, Saved};
use shogun_team::ledger::Id;
use shogun_team::{Caller, Result};

use crate::context::{Context, cwd};
use crate::output::{note, report};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum LandingCommand {
    /// Show a task's or an order's change
    Diff {
        /// The task or order
        id: Id,
    },
    /// Merge an order that waits on its branch
    Accept {
        /// The order, or a task of no order
        id: Id,
        /// Merge without checking again, though your branch has moved
        #[arg(long)]
        no_checks: bool,
    },
    /// Take a landing back with a new commit
    Undo {
        /// The task or order
        id: Id,
    },
    /// Do all waiting git work and checks now
    Land,
    /// Merge what an order has landed so far
    Merge {
        /// The order
        id: Id,
        /// Merge without checking again, though your branch has moved
        #[arg(long)]
        no_checks: bool,
    },
    /// Save what is in the agents' worktrees
    Checkpoint {
        /// One agent [default: all]
        agent: Option<String>,
    },
    /// List saved work that is not in your branch
    Saved,
    /// Write saved work into a new folder
    Restore {
        /// Its name, or a task or agent for the newest of theirs
        name: String,
        /// The folder [default: one in the home]
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
    },
    /// Remove idle worktrees and finished branches, saving their work first
    Cleanup,
    /// Judge a shell command line without running it
    Guard {
        /// The command line, or - to read it from standard input
        #[arg(allow_hyphen_values = true)]
        command: String,
    },
}

pub fn run(command: LandingCommand, context: &Context) -> Result<ExitCode> {
    use LandingCommand::*;
    let out = &context.out;
    let as_person = || context.require_person().and_then(|()| context.team());
    let merged = |id: Id, commit: String| {
        out.print(&json!({ "id": id, "commit": commit }), || {
            Ok(format!("{id} is merged, as {commit:.10}."))
        })
    };
    match command {
        Guard { command } => guard(command, context)?,
        Diff { id } => {
            let team = context.team()?;
            let diff = if context.caller()? == Caller::Person {
                team.diff_so_far(id)?
            } else {
                team.diff(id)?
            };
            if diff.truncated {
                note("The change is too large to show whole; use `git diff` on its branch.");
            } else if diff.files.is_empty() && !out.json {
                note(&format!("{id} changes nothing."));
            }
            out.print(&diff, || Ok(diff.patch.clone()))?;
        }
        Accept { id, no_checks } => merged(id, as_person()?.accept(id, !no_checks)?)?,
        Merge { id, no_checks } => merged(id, as_person()?.merge(id, !no_checks)?)?,
        Undo { id } => {
            let (branch, commit) = as_person()?.undo(id)?;
            out.print(
                &json!({ "id": id, "branch": branch, "commit": commit }),
                || Ok(format!("{id} is undone on {branch}, by {commit:.10}.")),
            )?;
        }
        Land => {
            let done = as_person()?.land()?;
            let nothing = if done.errors.is_empty() {
                "Nothing waits."
            } else {
                ""
            };
            out.print(&done, || Ok(lines_or(done.steps.clone(), nothing)))?;
            done.errors.iter().for_each(report);
            if !done.errors.is_empty() {
                return Ok(ExitCode::FAILURE);
            }
        }
        Checkpoint { agent } => {
            let saved = as_person()?.checkpoint(agent.as_deref())?;
            out.print(&saved, || {
                Ok(lines_or(
                    saved.iter().map(saved_line).collect(),
                    "Nothing new to save.",
                ))
            })?;
        }
        Saved => {
            let work = as_person()?.saved_work()?;
            let lines = || {
                work.iter()
                    .map(|work| format!("{}  {}", work.saved.name, work.summary))
                    .collect()
            };
            out.print(&work, || {
                Ok(lines_or(lines(), "All saved work is in your branch."))
            })?;
        }
        Restore { name, to } => {
            let folder = as_person()?.restore(&name, to.as_deref())?;
            out.print(&json!({ "folder": folder }), || {
                Ok(folder.display().to_string())
            })?;
        }
        Cleanup => {
            let cleanup = as_person()?.cleanup()?;
            out.print(&cleanup, || Ok(cleanup_text(&cleanup)))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// With no team here, the working directory counts as the project.
fn guard(command: String, context: &Context) -> Result<()> {
    let command = if command == "-" {
        super::verb::read_stdin()?
    } else {
        command
    };
    let (cwd, caller) = (cwd()?, context.caller()?);
    let mut guard = match context.home() {
        Ok(_) => {
            let team = context.team()?;
            let agent = team.as_caller(&caller)?.agent;
            team.guard(agent.map(|agent| agent.id.as_str()), &cwd)
        }
        Err(_) => Guard::new(cwd),
    };
    if let Some(home) = std::env::home_dir() {
        guard = guard.user_home(home);
    }
    let verdict = guard.judge(&command);
    context.out.print(&verdict, || {
        Ok(verdict
            .reason()
            .map_or_else(|| "allow".to_owned(), |reason| format!("deny: {reason}")))
    })
}

fn lines_or(lines: Vec<String>, nothing: &str) -> String {
    if lines.is_empty() {
        nothing.to_owned()
    } else {
        lines.join("\n")
    }
}

fn saved_line(saved: &Saved) -> String {
    format!(
        "Saved as {}; `shogun restore {}` brings it back",
        saved.reference, saved.name
    )
}

fn cleanup_text(cleanup: &Cleanup) -> String {
    let mut lines: Vec<_> = cleanup.saved.iter().map(saved_line).collect();
    lines.extend(
        cleanup
            .worktrees
            .iter()
            .map(|agent| format!("Removed the worktree of {agent}")),
    );
    lines.extend(
        cleanup
            .branches
            .iter()
            .map(|branch| format!("Removed the branch {branch}")),
    );
    lines.extend(
        cleanup
            .kept
            .iter()
            .map(|branch| format!("Kept the branch {branch}: open or not merged")),
    );
    lines.extend(
        cleanup
            .left
            .iter()
            .map(|folder| format!("Kept ignored files in {}", folder.display())),
    );
    lines_or(lines, "Nothing to remove.")
}
