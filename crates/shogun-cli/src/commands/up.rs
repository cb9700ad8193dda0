//! `shogun up`, `down` and `attach`, and the hidden `supervise`.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::process::{Command, ExitCode};
use std::time::Duration;

use clap::Args;
use shogun_cli_adapters::State;
use shogun_supervisor::{self as supervisor, Flags, Panes, Preview, Started};
use shogun_team::verbs::staffing::{SpawnArgs, SwitchArgs};
use shogun_team::verbs::timeout;
use shogun_team::{Caller, Error, Init, Result, Team, Verb};

use crate::context::Context;
use crate::output::note;

#[derive(Debug, Args)]
pub struct Up {
    /// Print every session, pane and command, and touch nothing
    #[arg(long)]
    dry_run: bool,
    /// Move the queue to a backup, and start with no orders, mail or conversations
    #[arg(long, short = 'c')]
    clean: bool,
    /// Open both sessions in Windows Terminal tabs, under WSL
    #[arg(long, short = 't')]
    terminal: bool,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten, next_help_heading = "For a project with no team yet")]
    init: Init,
}

pub fn up(args: Up, context: &Context) -> Result<()> {
    context.require_person()?;
    let (host, Up { flags, init, .. }) = (context.host()?, &args);
    let home = context.home().or_else(|_| context.new_home())?;
    let is_new = !home.exists();
    let mut team = if is_new {
        // With no CLI to run, any will do.
        supervisor::draft_team(home.clone(), init, &host).or_else(|error| {
            if flags.setup_only || args.dry_run {
                Team::draft(home, init)
            } else {
                Err(error)
            }
        })?
    } else if init.theme.is_some()
        || init.locale.is_some()
        || init.cli.is_some()
        || init.workers.is_some()
    {
        return Err(Error::refused(
            "--theme, --locale, --cli and --workers make a new team, and this project has one",
        )
        .with_hint(format!("change it in {}", home.settings().display())));
    } else if args.dry_run {
        // Opening it the usual way would write a cache.
        let settings = shogun_store::read_yaml(&home.settings())?;
        Team::with_settings(home, settings.unwrap_or_default())?
    } else {
        Team::open(home)?
    };
    if args.dry_run {
        let preview = supervisor::preview(&team, &host, flags)?;
        return context.out.print(&preview, || Ok(preview_text(&preview)));
    }
    if is_new {
        supervisor::preview(&team, &host, flags)?
            .problem
            .map_or(Ok(()), Err)?;
        team = supervisor::init_team(&team, init)?;
        note(&format!(
            "Made a team, with its settings in {}",
            team.home().settings().display()
        ));
    }
    super::setup::register(team.home());
    let start = if args.clean {
        supervisor::up_clean
    } else {
        supervisor::up
    };
    let started = start(&team, &host, flags)?;
    context.out.print(&started, || Ok(started_text(&started)))?;
    team.uncommitted_note()?
        .iter()
        .chain(&team.checks_advice())
        .for_each(|remark| note(remark));
    if args.terminal
        && let Err(error) = open_tabs(&team, host.env.get("WSL_DISTRO_NAME"))
    {
        note(&format!(
            "No tabs were opened: {error}. --terminal is for Windows Terminal under WSL."
        ));
    }
    Ok(())
}

pub fn started_text(started: &Started) -> String {
    let mut text = String::new();
    if let Some(backup) = &started.backup {
        let _ = writeln!(text, "The old queue is in {}", backup.display());
    }
    let mut sessions: BTreeMap<_, Vec<String>> = BTreeMap::new();
    let mut waiting = BTreeMap::new();
    for agent in &started.agents {
        let place = agent
            .session
            .as_ref()
            .map_or("headless".into(), |name| format!("session {name}"));
        sessions
            .entry(place)
            .or_default()
            .push(format!("{} ({})", agent.id, agent.cli));
        if agent.state == Some(State::Waiting) {
            waiting.entry(&agent.cli).or_insert(&agent.id);
        }
    }
    let resumed = started.agents.iter().filter(|agent| agent.resumed).count();
    text += if started.setup_only {
        "The panes are open, with no CLIs in them."
    } else {
        "The team is up."
    };
    if resumed > 0 {
        let _ = write!(text, " Conversations resumed: {resumed}.");
    }
    for (place, agents) in sessions.iter().rev() {
        let _ = write!(text, "\n  {place}: {}", agents.join(", "));
    }
    for agent in started
        .agents
        .iter()
        .filter(|agent| matches!(agent.state, Some(State::Starting | State::Unknown)))
    {
        let _ = write!(
            text,
            "\n{0} shows no prompt yet: `shogun attach {0}`",
            agent.id
        );
    }
    for (cli, agent) in waiting {
        let _ = write!(
            text,
            "\n{cli} has a first-run question. Answer it once, in `shogun attach {agent}`; its other panes follow."
        );
    }
    if started.setup_only {
        return text + "\n`shogun attach` shows them, and `shogun up` starts the CLIs.";
    }
    text += "\nGive an order with `shogun order \"…\"`";
    let has_panes = started.agents.iter().any(|agent| agent.pane.is_some());
    text + if has_panes {
        ", or talk to the team with `shogun attach`."
    } else {
        "."
    }
}

fn preview_text(preview: &Preview) -> String {
    let quote = |word: &str| {
        // Only an agent's instructions are this long, and they have a command of their own.
        let shown = if word.len() > 2500 {
            &shogun_team::text::one_line(word, 60)
        } else {
            word
        };
        shlex::try_quote(shown).map_or_else(|_| shown.to_owned(), Into::into)
    };
    let mut text = String::new();
    let mut place = None;
    for pane in &preview.panes {
        let here = pane.session.as_ref().zip(pane.window.as_ref());
        if let Some((session, window)) = here.filter(|_| here != place) {
            let _ = writeln!(text, "session {session}, window {window}");
        }
        place = here;
        let variables = pane
            .env
            .iter()
            .map(|(name, value)| format!("{name}={}", quote(value)));
        let words: Vec<String> = variables
            .chain(pane.command.iter().map(|word| quote(word)))
            .collect();
        let title = format!("{} {}", pane.id, pane.model.as_deref().unwrap_or(""));
        let _ = writeln!(
            text,
            "  {}\n    in {}",
            title.trim_end(),
            pane.workdir.display()
        );
        for file in &pane.files {
            let _ = writeln!(text, "    writes {}", file.display());
        }
        let _ = writeln!(text, "    {}", words.join(" "));
    }
    if let Some(Error { message, hint, .. }) = &preview.problem {
        let _ = writeln!(
            text,
            "\nIt would not start: {message}\n{}",
            hint.as_deref().unwrap_or("")
        );
    }
    text
}

fn open_tabs(team: &Team, distribution: Option<&String>) -> Result<()> {
    let mut terminal = Command::new("wt.exe");
    terminal.args(["-w", "0"]);
    let leaders = team
        .roster()
        .commander()
        .into_iter()
        .chain([team.roster().top_planner()]);
    for (index, agent) in leaders.enumerate() {
        let attach = Panes::of(team).visit(agent.id.as_str(), None)?;
        terminal.args((index > 0).then_some(";")).args([
            "new-tab",
            "--title",
            agent.id.as_str(),
            "wsl.exe",
        ]);
        terminal.args(distribution.into_iter().flat_map(|name| ["-d", name]));
        terminal
            .arg("-e")
            .arg(attach.get_program())
            .args(attach.get_args());
    }
    match terminal
        .output()
        .map_err(Error::at("run", "wt.exe".as_ref()))?
        .status
    {
        status if status.success() => Ok(()),
        status => Err(Error::refused(format!("wt.exe ended with {status}"))),
    }
}

/// Keeps a running team's agent from being put on a CLI that could not start.
pub fn require_installed(verb: &Verb, context: &Context) -> Result<()> {
    let (Verb::Switch(SwitchArgs { cli: Some(cli), .. })
    | Verb::Spawn(SpawnArgs { cli: Some(cli), .. })) = verb
    else {
        return Ok(());
    };
    match context.caller()? {
        Caller::Person => supervisor::check_cli(&context.team()?, &context.host()?, cli),
        // An agent may choose only among the CLIs that the owner has set up.
        Caller::Agent(_) => Ok(()),
    }
}

#[derive(Debug, Args)]
pub struct Down {
    /// Do not wait for busy agents
    #[arg(long)]
    now: bool,
    /// How long busy agents get to save their work [default: 60]
    #[arg(long, value_name = "SECONDS", conflicts_with = "now")]
    timeout: Option<f64>,
}

pub fn down(args: Down, context: &Context) -> Result<()> {
    context.require_person()?;
    let home = context.home()?;
    if !home.exists() {
        return Team::open(home).map(drop);
    }
    let patience = if args.now {
        Some(Duration::ZERO)
    } else {
        timeout(args.timeout)?
    };
    let stopped = supervisor::down(&home, &context.host()?, patience, note)?;
    context.out.print(&stopped, || {
        Ok(match &stopped.interrupted[..] {
            _ if !stopped.was_running => "The team was not running.".into(),
            [] => "The team is down. `shogun up` goes on from here.".into(),
            cut => format!(
                "The team is down; {} stopped mid-turn. `shogun up` goes on from here.",
                cut.join(", ")
            ),
        })
    })
}

#[derive(Debug, Args)]
pub struct Attach {
    /// Whose pane to show [default: the commander's]
    agent: Option<String>,
}

pub fn attach(args: Attach, context: &Context) -> Result<ExitCode> {
    context.require_person()?;
    let team = context.team()?;
    let first = team
        .roster()
        .commander()
        .unwrap_or(team.roster().top_planner());
    let agent = args.agent.as_deref().unwrap_or(first.id.as_str());
    visit(&team, agent, context)
}

/// Shows an agent's pane in this terminal.
pub fn visit(team: &Team, agent: &str, context: &Context) -> Result<ExitCode> {
    let mut visit =
        Panes::of(team).visit(agent, context.host()?.env.get("TMUX").map(String::as_str))?;
    let status = visit.status().map_err(Error::at("run", "tmux".as_ref()))?;
    Ok(if status.success() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

#[derive(Debug, Args)]
pub struct Supervise {
    /// The checksum of the launch that is to be supervised
    #[arg(long)]
    seal: String,
    /// Run the supervisor as a child, and again whenever it ends
    #[arg(long)]
    keep: bool,
}

pub fn supervise(args: Supervise, context: &Context) -> Result<()> {
    context.require_person()?;
    let (home, host) = (context.home()?, context.host()?);
    if args.keep {
        return supervisor::keep(&home, &host, &args.seal);
    }
    supervisor::supervise(
        &home,
        &host,
        &args.seal,
        vec![Box::new(super::relay::Serving)],
        note,
    )
}
