//! `shogun completions` and `shogun man`, both made from the parser's own definition.

use std::path::PathBuf;

use clap::Args;
use clap_complete::Shell;
use serde_json::json;
use shogun_team::{Error, Result};

use crate::context::Context;

#[derive(Debug, Args)]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

pub fn completions(args: CompletionsArgs, context: &Context) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::command(), "shogun", &mut script);
    print(&script, context)
}

#[derive(Debug, Args)]
pub struct ManArgs {
    /// Write a page for every command to this folder, such as ~/.local/share/man/man1
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn man(args: ManArgs, context: &Context) -> Result<()> {
    let Some(folder) = args.out else {
        let mut page = Vec::new();
        clap_mangen::Man::new(crate::command())
            .render(&mut page)
            .map_err(|error| Error::failed(&error))?;
        return print(&page, context);
    };
    context.require_person()?;
    shogun_store::create_folder(&folder)?;
    clap_mangen::generate_to(crate::command(), &folder).map_err(Error::at("write to", &folder))?;
    context
        .out
        .print(&json!({ "folder": folder.to_string_lossy() }), || {
            Ok(format!("Wrote the pages to {}", folder.display()))
        })
}

fn print(bytes: &[u8], context: &Context) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    context
        .out
        .print(&json!({ "text": text }), || Ok(text.to_string()))
}
