//! `shogun hook`: what agents' CLIs call.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use clap::Args;
use shogun_cli_adapters::{Hook, Reply};
use shogun_team::{Caller, Error, Result};

use crate::context::Context;
use crate::output;

#[derive(Debug, Args)]
pub struct HookArgs {
    /// The CLI's dialect and the event, as a launch plan writes them
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    call: Vec<String>,
}

/// A CLI takes a failing hook for a refusal or a fault, so trouble here is only ever a remark.
pub fn run(args: &HookArgs, context: &Context) -> ExitCode {
    let remark = |error: Error| output::note(&format!("shogun hook: {error}"));
    let Ok(hook) = read(args).map_err(remark) else {
        return ExitCode::SUCCESS;
    };
    let output = hook.reply(&answer(&hook, context).map_err(remark).unwrap_or_default());
    let _ = io::stdout()
        .write_all(output.stdout.as_bytes())
        .and_then(|()| io::stdout().flush());
    let _ = io::stderr().write_all(output.stderr.as_bytes());
    ExitCode::from(output.exit_code)
}

fn read(args: &HookArgs) -> Result<Hook> {
    let mut payload = Vec::new();
    io::stdin()
        .take(Hook::MAX_PAYLOAD as u64 + 1)
        .read_to_end(&mut payload)
        .map_err(|error| Error::failed(&error))?;
    Hook::parse(&args.call, &payload, |name| std::env::var(name).ok())
        .map_err(|error| Error::failed(&error))
}

fn answer(hook: &Hook, context: &Context) -> Result<Reply> {
    let Caller::Agent(name) = context.caller()? else {
        return Ok(Reply::Nothing);
    };
    let team = context.team()?;
    Ok(team.on_hook(
        team.roster().get(name)?,
        hook,
        std::env::home_dir().as_deref(),
    ))
}
