//! `shogun launch` and `shogun templates`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use shogun_supervisor::{self as supervisor, Flags};
use shogun_team::settings::FORMAT;
use shogun_team::{Error, Home, Init, Launch, Result, Schema, Template};

use crate::commands::up::started_text;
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
    #[arg(long, conflicts_with = "Flags")]
    no_start: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn launch(mut args: LaunchArgs, context: &Context) -> Result<()> {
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
    let host = context.host()?;
    let settings = inherited.unwrap_or_else(|| {
        let installed = supervisor::draft_team(home.clone(), &Init::default(), &host);
        let cli = installed.map(|team| format!("cli: {}\n", team.settings().cli));
        format!(
            "{}format: {FORMAT}\n{}",
            Schema::modeline("settings"),
            cli.unwrap_or_default()
        )
    });
    let (team, order) = template.launch(home, &args.launch, &settings)?;
    super::register(team.home());

    let (root, agents) = (team.home().root(), template.agents().collect::<Vec<_>>());
    let nearest = Home::find(&cwd()?).is_ok_and(|found| found.root() == root);
    let quoted = shlex::try_quote(&root.to_string_lossy())
        .unwrap_or_default()
        .into_owned();
    let shogun = if nearest {
        "shogun".to_owned()
    } else {
        format!("shogun --home {quoted}")
    };
    let mut text = format!(
        "Made the team {} ({}) and gave it order {order}.\n",
        team.roster().theme_name(),
        agents.join(", ")
    );
    if args.no_start {
        text += &format!("Start it with `{shogun} up`.");
    } else {
        let started = supervisor::up(&team, &host, &args.flags).map_err(|error| {
            let next = format!("the team and its order are made; `{shogun} up` starts it");
            let hint = error
                .hint
                .iter()
                .chain([&next])
                .cloned()
                .collect::<Vec<_>>()
                .join("\n");
            Error::with_hint(error, hint)
        })?;
        text += &started_text(&started).replace("`shogun ", &format!("`{shogun} "));
        text += &format!("\n`{shogun} wait {order}` prints the result.");
        team.uncommitted_note()?
            .iter()
            .for_each(|remark| note(remark));
    }
    let made = json!({ "home": root.to_string_lossy(), "order": order, "agents": agents });
    context.out.print(&made, || Ok(text))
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
