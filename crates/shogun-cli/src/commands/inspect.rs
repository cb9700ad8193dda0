//! `shogun explain`, `doctor` and `status --session`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde_json::json;
use shogun_supervisor::{self as supervisor, Verdict};
use shogun_team::roster::{Theme, Words};
use shogun_team::text::one_line;
use shogun_team::{Error, Result, Settings};

use super::verb::read_stdin;
use crate::context::Context;
use crate::show::table;

#[derive(Debug, Args)]
pub struct Explain {
    /// An agent of the running team
    #[arg(required_unless_present = "screen", conflicts_with_all = ["screen", "cli"])]
    agent: Option<String>,
    /// The CLI whose rules read the screen
    #[arg(long, requires = "screen")]
    cli: Option<String>,
    /// What `tmux capture-pane -p -e` printed, or - for standard input
    #[arg(long, value_name = "FILE", requires = "cli")]
    screen: Option<PathBuf>,
}

pub fn explain(args: Explain, context: &Context) -> Result<()> {
    let explanation = match (args.cli, args.screen) {
        (Some(cli), Some(file)) => {
            let capture = if file.as_os_str() == "-" {
                read_stdin()?
            } else {
                context.require_person()?;
                shogun_store::read_text(&file)?
                    .ok_or_else(|| Error::at("read", &file)("no such file"))?
            };
            let adapter = settings(context)?.clis.get(&cli.to_lowercase())?;
            adapter.read_screen(&capture).into()
        }
        _ => supervisor::explain_agent(&context.team()?, &args.agent.unwrap_or_default())?,
    };
    context.out.print(&explanation, || {
        let reading = &explanation.reading;
        let typing = if reading.can_type { "safe" } else { "not safe" };
        let facts = [
            ("state", Some(reading.state.as_str())),
            ("rule", Some(&reading.rule)),
            ("typing", Some(typing)),
            ("draft", reading.draft.as_deref()),
            (
                "dialog",
                reading.dialog.as_ref().map(|dialog| dialog.text.as_str()),
            ),
            ("limit", reading.limit.as_deref()),
            ("held", explanation.held.as_deref()),
        ];
        let line = |(name, fact): (&str, Option<&str>)| {
            Some(format!("{name:7}{}\n", one_line(fact?, 300)))
        };
        Ok(facts.into_iter().filter_map(line).collect())
    })
}

/// The team's settings, or the usual ones where there is no team.
fn settings(context: &Context) -> Result<Settings> {
    match context.home() {
        Ok(home) if home.exists() => Ok(context.team()?.settings().clone()),
        _ => Ok(Settings::default()),
    }
}

pub fn session(name: &str, lang: Option<String>, context: &Context) -> Result<()> {
    context.require_person()?;
    let (settings, host) = (settings(context)?, context.host()?);
    let panes = supervisor::session_status(&settings.clis, settings.tmux.socket.as_deref(), name)?;
    context
        .out
        .print(&json!({ "session": name, "agents": panes }), || {
            let theme = Theme::builtin(&Settings::default().theme)?;
            let of_terminal = ["LC_ALL", "LC_MESSAGES", "LANG"]
                .iter()
                .find_map(|name| host.env.get(*name).filter(|value| !value.is_empty()));
            let of_terminal =
                of_terminal.and_then(|locale| Words::match_locale(&theme, locale).ok());
            let words = Words::new(
                &theme,
                &lang
                    .or(settings.locale)
                    .or(of_terminal)
                    .unwrap_or(theme.locale.clone()),
            )?;
            let shown = |text: &Option<String>| one_line(text.as_deref().unwrap_or("-"), 40);
            let rows = panes.iter().map(|pane| {
                let state = words.status(pane.state.as_str()).to_owned();
                [
                    one_line(&pane.id, 40),
                    shown(&pane.cli),
                    shown(&pane.model),
                    state,
                    shown(&pane.task),
                ]
            });
            let header = [
                "column.agent",
                "column.cli",
                "column.model",
                "column.state",
                "column.task",
            ];
            Ok(table(header.map(|key| words.get(key)), rows, ""))
        })
}

#[derive(Debug, Args)]
pub struct Doctor {
    /// Mend what can be mended without loss
    #[arg(long)]
    fix: bool,
}

pub fn doctor(args: Doctor, context: &Context) -> Result<ExitCode> {
    context.require_person()?;
    let home = context.home().or_else(|_| context.new_home())?;
    let findings = supervisor::doctor(&home, &context.host()?, args.fix);
    context.out.print(&findings, || {
        let lines = findings.iter().map(|finding| {
            let verdict = format!("{:?}", finding.verdict).to_lowercase();
            let hint = finding
                .hint
                .as_ref()
                .map(|hint| format!("{:20}{hint}\n", ""));
            format!(
                "{verdict:8} {:10} {}\n{}",
                finding.check,
                finding.detail,
                hint.unwrap_or_default()
            )
        });
        Ok(lines.collect())
    })?;
    let is_sound = findings
        .iter()
        .all(|finding| finding.verdict != Verdict::Problem);
    Ok(if is_sound {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
