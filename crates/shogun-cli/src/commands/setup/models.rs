//! `shogun models`, and the text of `shogun route`

use std::io::BufRead;

use clap::{Args, Subcommand};
use shogun_team::router::{Bloom, Catalogue};
use shogun_team::verbs::route::Route;
use shogun_team::{Error, Result};

use crate::context::Context;
use crate::output::note;
use crate::show::table;

#[derive(Debug, Args)]
pub struct ModelsArgs {
    #[command(subcommand)]
    command: Option<ModelsCommand>,
}

#[derive(Debug, Subcommand)]
enum ModelsCommand {
    /// Ask which subscriptions you have, and write the tiers for them
    Setup {
        /// The plans, to skip the question
        #[arg(long, alias = "plan", value_delimiter = ',', value_name = "PLAN,…")]
        plans: Vec<String>,
    },
    /// Show pass rates by model and level, from this team's reviews
    Stats,
}

pub fn run(args: ModelsArgs, context: &Context) -> Result<()> {
    match args.command {
        None => list(
            &super::team_or_usual(context)?.settings().models()?,
            context,
        ),
        Some(ModelsCommand::Setup { plans }) => setup(plans, context),
        Some(ModelsCommand::Stats) => stats(context),
    }
}

fn list(catalogue: &Catalogue, context: &Context) -> Result<()> {
    context.out.print(&catalogue.models, || {
        let rows = catalogue.models.iter().map(|model| {
            let level = format!("{} {}", model.max_bloom, model.max_bloom.verb());
            [
                model.cli.clone(),
                model.model.clone(),
                level,
                model.tiers.join(", "),
                model.plans.join(", "),
            ]
        });
        Ok(table(["CLI", "Model", "Up to", "Tier", "Plans"], rows, ""))
    })
}

fn setup(mut plans: Vec<String>, context: &Context) -> Result<()> {
    context.require_person()?;
    let team = context.team()?;
    if plans.is_empty() {
        plans = ask(&team.settings().models()?)?;
    }
    let team = team.home().set_plans(&plans)?;
    let policy = team.settings().policy();
    context.out.print(&policy, || {
        let rows = Bloom::ALL.map(|bloom| {
            let pick = policy.model_for(bloom);
            [
                format!("{bloom} {}", bloom.verb()),
                pick.map_or("", |pick| pick.model).into(),
                pick.map_or("", |pick| pick.tier.group()).into(),
            ]
        });
        let routes = table(["Level", "Model", "Plan"], rows, "");
        let last = match policy.uncovered() {
            Some(_) => "An agent is switched only among the models of its own CLI.",
            None => "Routing is off; `shogun config set bloom_routing auto` turns it on.",
        };
        Ok(format!(
            "Wrote the tiers to {}\n\n{routes}\n\n{last}",
            team.home().settings().display()
        ))
    })
}

fn ask(catalogue: &Catalogue) -> Result<Vec<String>> {
    let names: Vec<_> = catalogue.plans.keys().collect();
    for (number, (name, plan)) in (1..).zip(&catalogue.plans) {
        note(&format!("{number:>3}  {} ({name})", plan.title));
    }
    note("Which subscriptions do you have? Give their numbers or names:");
    let answer = std::io::stdin()
        .lock()
        .lines()
        .next()
        .transpose()
        .map_err(Error::at("read", "standard input".as_ref()))?;
    let answer = answer.unwrap_or_default();
    let words = answer.split([',', ' ']).filter(|word| !word.is_empty());
    let named = |word: &str| {
        word.parse::<usize>()
            .ok()
            .and_then(|number| names.get(number.checked_sub(1)?))
            .map_or(word, |name| name.as_str())
            .to_owned()
    };
    let plans: Vec<_> = words.map(named).collect();
    if plans.is_empty() {
        return Err(
            Error::refused("no subscription was named, so nothing changed")
                .with_hint("scripts can pass --plans claude_max,chatgpt_plus"),
        );
    }
    Ok(plans)
}

fn stats(context: &Context) -> Result<()> {
    let stats = context.team()?.model_stats()?;
    context.out.print(&stats, || {
        let rows = stats.iter().map(|row| {
            let rate = format!("{:.0}%", row.pass_rate * 100.0);
            [
                row.model.clone(),
                format!("L{}", row.bloom),
                row.passed.to_string(),
                row.rejected.to_string(),
                row.failed.to_string(),
                rate,
            ]
        });
        Ok(table(
            [
                "Model",
                "Level",
                "Passed",
                "Rejected",
                "Failed",
                "Pass rate",
            ],
            rows,
            "No task has been reviewed yet.",
        ))
    })
}

pub fn route(route: &Route) -> String {
    let model = route.model.as_deref().unwrap_or("its CLI's default model");
    let warnings: String = route
        .warnings
        .iter()
        .map(|warning| format!("\nwarning: {warning}"))
        .collect();
    format!("{} on {model}\n{}.{warnings}", route.role, route.why)
}
