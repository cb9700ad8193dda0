//! `shogun theme`

use clap::Subcommand;
use serde_json::json;
use shogun_team::roster::Theme;
use shogun_team::{Result, Schema, Settings};

use crate::context::Context;
use crate::show::table;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum ThemeCommand {
    /// List the built-in themes
    List,
    /// Print a theme; save it as config/theme.yaml in the home to change it
    Export {
        /// A built-in theme [default: this team's]
        name: Option<String>,
    },
}

pub fn run(command: ThemeCommand, context: &Context) -> Result<()> {
    let ThemeCommand::Export { name } = command else {
        let themes = Theme::builtin_names()
            .map(Theme::builtin)
            .collect::<Result<Vec<_>, _>>()?;
        let values: Vec<_> = themes
            .iter()
            .map(|theme| json!({ "name": theme.name, "description": theme.description }))
            .collect();
        let rows = themes
            .into_iter()
            .map(|theme| [theme.name, theme.description]);
        return context
            .out
            .print(&values, || Ok(table(["Theme", "What it is"], rows, "")));
    };
    let text = match name {
        Some(name) => builtin(&name)?,
        None => current(context)?,
    };
    context
        .out
        .print(&Theme::from_yaml(&text, "the theme".as_ref())?, || Ok(text))
}

/// The team is not opened: `> config/theme.yaml` has emptied that file before we start.
fn current(context: &Context) -> Result<String> {
    let Ok(home) = context.home() else {
        return builtin(&Settings::default().theme);
    };
    match shogun_store::read_text(&home.theme())?.filter(|text| !text.is_empty()) {
        Some(own) => Ok(own),
        None => builtin(
            &shogun_store::read_yaml::<Settings>(&home.settings())?
                .unwrap_or_default()
                .theme,
        ),
    }
}

fn builtin(name: &str) -> Result<String> {
    Ok(Schema::modeline("theme") + Theme::builtin_source(name)?)
}
