//! `shogun config`, `shogun validate` and `shogun schema`

use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use shogun_team::{Problem, Result, Schema};

use crate::context::Context;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum ConfigCommand {
    /// Print a setting as it is in force, or all of them
    #[command(visible_alias = "show")]
    Get {
        /// A dotted key, such as review or agents.NAME.model
        #[arg(id = "setting", value_name = "KEY")]
        key: Option<String>,
    },
    /// Change a setting, keeping the file's comments
    Set {
        /// A dotted key, such as review or agents.NAME.model
        #[arg(id = "setting", value_name = "KEY")]
        key: String,
        /// The value; write a list as '[a, b]'
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Put a setting back to its default
    Unset {
        /// A dotted key
        #[arg(id = "setting", value_name = "KEY")]
        key: String,
    },
}

pub fn run(command: ConfigCommand, context: &Context) -> Result<()> {
    // Reading too: settings hold the phone topic, which is a password.
    context.require_person()?;
    let (key, value) = match command {
        ConfigCommand::Get { key } => {
            let value = context.team()?.setting(key.as_deref())?;
            return context.out.print(&value, || as_text(&value));
        }
        ConfigCommand::Set { key, value } => (key, Some(value)),
        ConfigCommand::Unset { key } => (key, None),
    };
    let team = context.home()?.set_setting(&key, value.as_deref())?;
    let value = team.setting(Some(&key)).unwrap_or_default();
    context
        .out
        .print(&json!({ "key": key, "value": value }), || {
            Ok(format!("{key}: {value}"))
        })
}

fn as_text(value: &Value) -> Result<String> {
    Ok(match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => shogun_store::to_yaml(other)?,
    })
}

pub fn validate(context: &Context) -> Result<ExitCode> {
    context.require_person()?;
    let problems = context.home()?.validate()?;
    let valid = !problems.iter().any(|problem| problem.fatal);
    let report = json!({ "valid": valid, "problems": problems });
    let text: String = problems.iter().map(describe).collect();
    if context.out.json || valid {
        context
            .out
            .print(&report, || Ok(text.clone() + "The team's files are valid."))?;
    }
    if valid {
        return Ok(ExitCode::SUCCESS);
    }
    crate::output::note(text.trim_end());
    Ok(ExitCode::FAILURE)
}

fn describe(problem: &Problem) -> String {
    let fix = problem
        .fix
        .as_ref()
        .map(|fix| format!("  fix: {fix}\n"))
        .unwrap_or_default();
    format!(
        "{}: {problem}\n{fix}",
        if problem.fatal { "error" } else { "warning" }
    )
}

#[derive(Debug, Args)]
pub struct SchemaArgs {
    /// The kind of file; the kinds are listed if left out
    name: Option<String>,
}

pub fn schema(args: SchemaArgs, context: &Context) -> Result<()> {
    match args.name {
        Some(name) => context.out.line(&Schema::named(&name)?.text()),
        None => {
            let names: Vec<_> = Schema::ALL.iter().map(|schema| schema.name).collect();
            context.out.print(&names, || Ok(names.join("\n")))
        }
    }
}
