//! `shogun init`

use serde_json::json;
use shogun_team::{Init, Result, Team};

use crate::context::Context;

pub fn run(init: Init, context: &Context) -> Result<()> {
    context.require_person()?;
    let team = Team::init(context.new_home()?, &init)?;
    super::setup::register(team.home());
    let advice = team
        .checks_advice()
        .map(|advice| advice + "\n")
        .unwrap_or_default();
    let agents: Vec<_> = team
        .roster()
        .agents()
        .iter()
        .map(|agent| agent.id.as_str())
        .collect();
    context.out.print(
        &json!({ "home": team.home().root(), "agents": agents }),
        || {
            Ok(format!(
                "Made a team of {} on {}: {}\nIts settings are in {}\n{advice}Start it with `shogun up`.",
                agents.len(),
                team.settings().cli,
                agents.join(", "),
                team.home().settings().display(),
            ))
        },
    )
}
