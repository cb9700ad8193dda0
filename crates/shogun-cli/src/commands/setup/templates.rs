//! `shogun launch` and `shogun templates`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde_json::json;
use shogun_team::{Home, Launch, Result, Schema, Template};

use crate::commands::verb::read_stdin;
use crate::context::{Context, cwd, user_folder};
use crate::output::note;
use crate::show::table;

#[derive(Debug, Args)]
pub struct LaunchArgs {
    /// A name from `shogun templates`, or a .toml file
    template: String,
    #[command(flatten)]
    launch: Launch,
    /// Make the team and its tasks, and leave starting it to `shogun up`
    #[arg(long)]
    no_start: bool,
}

pub fn launch(mut args: LaunchArgs, context: &Context) -> Result<ExitCode> {
    context.require_person()?;
    if args.launch.goal == "-" {
        args.launch.goal = read_stdin()?;
    }
    let template = Template::find(&args.template, &folders())?;
    template
        .ignored()
        .iter()
        .for_each(|remark| note(&format!("warning: {remark}")));

    // Beside a team that is here already, the new one gets its own home and the same settings.
    let wanted = context
        .named_home()?
        .map_or_else(|| context.home().or_else(|_| context.new_home()), Ok)?;
    let inherited = shogun_store::read_text(&wanted.settings())?;
    let home = if inherited.is_some() {
        beside(&wanted, &args.launch.team_name(&template))
    } else {
        wanted
    };
    let settings = inherited.unwrap_or_else(|| Schema::modeline("settings") + "format: 1\n");
    let (team, order) = template.launch(home, &args.launch, &settings)?;
    super::register(team.home());

    let (root, agents) = (team.home().root(), template.agents().collect::<Vec<_>>());
    let mut text = format!(
        "Made the team {} ({}) and gave it order {order}.",
        team.roster().theme_name(),
        agents.join(", ")
    );
    if !Home::find(&cwd()?).is_ok_and(|found| found.root() == team.home().root()) {
        text += &format!(
            "\nIts home is {}: name that with --home, or in SHOGUN_HOME.",
            root.display()
        );
    }
    //START
    let next = if args.no_start {
        "`shogun up` starts it.".to_owned()
    } else {
        format!("`shogun attach` shows it, and `shogun wait {order}` prints the result.")
    };
    context.out.print(
        &json!({ "home": root.to_string_lossy(), "order": order, "agents": agents }),
        || Ok(format!("{text}\n{next}")),
    )?;
    Ok(ExitCode::SUCCESS)
}

/// A free folder next to `home`, named after it and the team.
fn beside(home: &Home, team: &str) -> Home {
    let suffixes = (1..).map(|number| {
        if number == 1 {
            format!("-{team}")
        } else {
            format!("-{team}-{number}")
        }
    });
    let mut roots = suffixes.map(|suffix| {
        shogun_store::with_suffix(&home.root().components().collect::<PathBuf>(), &suffix)
    });
    Home::at(
        roots
            .find(|root| !root.exists())
            .expect("the numbers outlast the folders"),
    )
}

#[derive(Debug, Args)]
pub struct TemplatesArgs {
    /// The template to print, as a start for your own
    name: Option<String>,
}

pub fn list(args: TemplatesArgs, context: &Context) -> Result<()> {
    let folders = folders();
    if let Some(name) = args.name {
        // It may be any path, and an agent must not read outside its sandbox through us.
        context.require_person()?;
        let template = Template::find(&name, &folders)?;
        template
            .ignored()
            .iter()
            .for_each(|remark| note(&format!("warning: {remark}")));
        return context
            .out
            .print(&template, || Ok(template.source().to_owned()));
    }
    let rows =
        Template::names(&folders)
            .into_iter()
            .map(|name| match Template::find(&name, &folders) {
                Ok(template) => (
                    name,
                    template.agents().count(),
                    template.description().to_owned(),
                ),
                Err(error) => (name, 0, error.message),
            });
    let rows: Vec<_> = rows.collect();
    let values: Vec<_> = rows
        .iter()
        .map(
            |(name, agents, about)| json!({ "name": name, "agents": agents, "description": about }),
        )
        .collect();
    context.out.print(&values, || {
        Ok(table(
            ["Template", "Agents", "What it does"],
            rows.into_iter()
                .map(|(name, agents, about)| [name, agents.to_string(), about]),
            "",
        ))
    })
}

/// Where the user's own templates are, ours before ClawTeam's.
fn folders() -> Vec<PathBuf> {
    let ours =
        user_folder("XDG_CONFIG_HOME", ".config").map(|config| config.join("shogun/templates"));
    ours.into_iter()
        .chain(std::env::home_dir().map(|home| home.join(".clawteam/templates")))
        .collect()
}
