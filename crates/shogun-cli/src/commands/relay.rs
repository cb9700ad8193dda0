//! `shogun hub` and `shogun join`

use std::sync::Arc;

use clap::Args;
use serde_json::json;
use shogun_relay::{Hub, Log, Member, Options};
use shogun_supervisor::{Chore, ChoreResult, Flags, Panes};
use shogun_team::remote::{Joining, Screen};
use shogun_team::roster::AgentId;
use shogun_team::settings::RelaySettings;
use shogun_team::{Error, ErrorKind, Result, Team};

use crate::context::Context;
use crate::output::note;

fn log() -> Log {
    Arc::new(note)
}

/// Serve this team to other machines, until you stop it. `up` does this itself when `relay.nats` is set.
#[derive(Debug, Args)]
pub struct HubArgs {
    #[command(flatten)]
    options: Options,
    /// Print a configuration for nats-server, with each member's password and permissions, and exit
    #[arg(long)]
    print_config: bool,
}

pub fn hub(args: HubArgs, context: &Context) -> Result<()> {
    context.require_person()?;
    let team = context.team()?;
    let settings = args.options.over(team.settings().relay.clone());
    if args.print_config {
        let text = shogun_relay::server_configuration(&team, &settings)?;
        return context
            .out
            .print(&json!({ "configuration": text }), || Ok(text.clone()));
    }
    Hub::connect(team, settings, log())?.run()
}

/// The hub, as one of the supervisor's chores.
pub struct Serving;

impl Chore for Serving {
    fn name(&self) -> &'static str {
        "hub"
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        let relay = &team.settings().relay;
        if relay.nats.is_some() && team.member().is_none() {
            Hub::connect(team.clone(), relay.clone(), log())?.run()?;
        }
        Ok(None)
    }
}

/// Host agents of a team on this machine, with your own CLIs and logins, until you stop it.
#[derive(Debug, Args)]
pub struct JoinArgs {
    #[command(flatten)]
    options: Options,
    /// The agents to host, with commas between [default: as last time]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    agents: Vec<AgentId>,
    /// This member's name, which is also its user name on the broker
    #[arg(long)]
    name: Option<AgentId>,
    /// The CLI that the agents run here
    #[arg(long)]
    cli: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

pub fn join(args: JoinArgs, context: &Context) -> Result<()> {
    context.require_person()?;
    let (home, host) = (context.new_home()?, context.host()?);
    let known = home
        .exists()
        .then(|| Team::open(home.clone()))
        .transpose()?
        .map(|team| team.settings().relay.clone());
    let cli = args.cli.or_else(|| {
        let found = known
            .is_none()
            .then(|| shogun_supervisor::draft_team(home.clone(), &Default::default(), &host).ok());
        found.flatten().map(|team| team.settings().cli.clone())
    });
    let known = args.options.over(known.unwrap_or_default());
    let hosts = if args.agents.is_empty() {
        known.hosts.clone()
    } else {
        args.agents
    };
    let first = hosts.first().ok_or_else(|| {
        Error::new(ErrorKind::Usage, "no agent is named").with_hint("give --agents A,B")
    })?;
    let name = args
        .name
        .or(known.member.clone())
        .map_or_else(|| format!("with-{first}").parse(), Ok)?;

    let member = Member::join(
        home,
        Joining {
            relay: RelaySettings {
                member: Some(name),
                hosts,
                ..known
            },
            cli,
        },
        log(),
    )?;
    let team = member.team()?;
    let started = shogun_supervisor::up(&team, &host, &args.flags)?;
    context.out.print(&started, || {
        let agents: Vec<_> = started
            .agents
            .iter()
            .map(|agent| agent.id.as_str())
            .collect();
        Ok(format!(
            "Hosting {}. They go on working if you stop this; `shogun down` stops them.",
            agents.join(", ")
        ))
    })?;
    member.run(|team| {
        Panes::of(team)
            .capture_all()
            .into_iter()
            .flatten()
            .map(|(agent, screen)| {
                (
                    agent,
                    Screen {
                        ansi: screen.ansi,
                        columns: screen.size.0,
                    },
                )
            })
            .collect()
    })
}
