//! Draws the hierarchy of a theme, with whom each agent may write to.
//!
//! `cargo run -p shogun-examples --example roster -- [THEME.yaml | samurai | thai] [LOCALE]`

use std::path::Path;

use shogun_roster::{Agent, Roster, Theme, Words};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let name = args.next().unwrap_or_else(|| "thai".to_owned());
    let theme = match Path::new(&name) {
        file if file.is_file() => Theme::from_yaml(&std::fs::read_to_string(file)?, file)?,
        _ => Theme::builtin(&name)?,
    };
    let words = Words::new(&theme, &args.next().unwrap_or_else(|| theme.locale.clone()))?;
    let roster = Roster::new(&theme, theme.default_members(None))?;

    for top in roster
        .agents()
        .iter()
        .filter(|agent| agent.reports_to.is_none())
    {
        draw(&roster, &words, top, 0);
    }
    Ok(())
}

fn draw(roster: &Roster, words: &Words, agent: &Agent, depth: usize) {
    let can: Vec<_> = agent
        .capabilities()
        .iter()
        .map(|can| can.as_str())
        .collect();
    let contacts: Vec<_> = roster.contacts(agent).map(|to| to.id.as_str()).collect();
    println!(
        "{}{} [{}] writes to {}",
        "  ".repeat(depth),
        words.agent_name(agent),
        can.join(", "),
        contacts.join(", ")
    );
    for report in roster.reports(agent) {
        draw(roster, words, report, depth + 1);
    }
}
