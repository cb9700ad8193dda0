//! `shogun import`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use shogun_team::{Result, Team};

use crate::context::Context;

#[derive(Debug, Args)]
pub struct ImportArgs {
    /// The multi-agent-shogun folder, which stays untouched
    dir: PathBuf,
}

pub fn run(args: ImportArgs, context: &Context) -> Result<()> {
    context.require_person()?;
    let (team, imported) = Team::import(&args.dir, context.new_home()?)?;
    super::register(team.home());
    let home = team.home().root();
    let mut report = json!(imported);
    report["home"] = json!(home.to_string_lossy());
    context.out.print(&report, || {
        let mut text = format!("Imported into {}\n", home.display());
        text.extend(
            imported
                .counts
                .iter()
                .map(|(what, count)| format!("{count:>6}  {what}\n")),
        );
        if !imported.unreadable.is_empty() {
            text += &format!(
                "\nCould not be read, and copied to {}:\n",
                home.join("imported").display()
            );
            text.extend(
                imported
                    .unreadable
                    .iter()
                    .map(|problem| format!("  {problem}\n")),
            );
        }
        if !imported.notes.is_empty() {
            text += "\nNotes:\n";
            text.extend(imported.notes.iter().map(|note| format!("  - {note}\n")));
        }
        Ok(text + "\nLook it over with `shogun orders`, then start it with `shogun up`.")
    })
}
