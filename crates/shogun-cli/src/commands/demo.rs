//! `shogun demo`, and the hidden `shogun stand-in` that plays its agents.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::Args;
use shogun_demo::{Demo, StandIn};
use shogun_team::{Error, Result};

use crate::context::Context;
use crate::output;

#[derive(Debug, Args)]
pub struct DemoArgs {
    /// Print progress, and don't show the team's panes
    #[arg(long)]
    no_attach: bool,
}

#[derive(Debug, Args)]
pub struct StandInArgs {
    /// The first prompt
    prompt: Option<String>,
    /// Answer the prompt and exit
    #[arg(long, requires = "prompt")]
    print: bool,
    /// Report to `shogun hook`
    #[arg(long)]
    hooks: bool,
    /// Go on with this conversation
    #[arg(long, value_name = "ID")]
    resume: Option<String>,
    /// Taken as a real CLI takes it; a script has no use for it
    #[arg(long, value_name = "FILE")]
    instructions: Option<PathBuf>,
}

pub fn run(args: DemoArgs, context: &Context) -> Result<()> {
    context.require_person()?;
    let attach = !args.no_attach
        && !context.out.json
        && io::stdin().is_terminal()
        && io::stdout().is_terminal();
    let tell = |line: &str| {
        if context.out.json {
            output::note(line)
        } else {
            drop(context.out.line(line))
        }
    };
    tell("The agents here are scripted stand-ins, so no account is needed. All else is real.\n\n");
    let demo = Demo {
        shogun: own_path()?,
        environment: std::env::vars_os().collect(),
        attach,
    };
    let outcome = demo.run(tell).map_err(|error| Error::failed(&error))?;
    context.out.print(&outcome, || {
        Ok(format!(
            "\n$ shogun result\n{}\n\n$ git log --merges --oneline\n{}\nOn the branch: {}\n\n\
             The scratch project is gone again. For a real team, run `shogun up` in a project of yours.",
            outcome.result.trim_end(),
            outcome.history,
            outcome.files.join(", "),
        ))
    })
}

pub fn stand_in(args: StandInArgs) -> Result<()> {
    // It writes files, so it must not start from the plain `shogun …` that agents may run unasked.
    let (Some(stage), Ok(agent)) = (
        std::env::var_os("SHOGUN_STAGE"),
        std::env::var("SHOGUN_AGENT"),
    ) else {
        return Err(
            Error::refused("a stand-in runs only as the CLI of a team's agent")
                .with_hint("try `shogun demo`"),
        );
    };
    let stand_in = StandIn {
        shogun: own_path()?,
        agent,
        stage: stage.into(),
        hooks: args.hooks,
        resume: args.resume,
    };
    match args.prompt {
        Some(prompt) if args.print => {
            let out = output::Output::new(false);
            stand_in.answer(&prompt, move |line| drop(out.line(line)))
        }
        prompt => stand_in.converse(prompt),
    }
    .map_err(|error| Error::failed(&error))
}

fn own_path() -> Result<PathBuf> {
    std::env::current_exe().map_err(Error::at("find", "this program".as_ref()))
}
