//! Why a screen is read as it is: `shogun explain`, and `shogun status --session`.

use serde::Serialize;
use shogun_cli_adapters::{Catalog, Reading, State};
use shogun_team::presence::Overview;
use shogun_team::text::suggest;
use shogun_team::{Error, Result, Team};
use shogun_tmux_driver::{Capture, Process, Tmux};

use super::Panes;
use crate::Life;
use crate::backend::tmux::{OPTIONS, is_shell, tmux_error};

/// A state, and the evidence for it.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// What the screen shows. A fact that outranks the screen stands in the place of its rule.
    #[serde(flatten)]
    pub reading: Reading,
    /// Why the supervisor holds its mail back.
    pub held: Option<String>,
}

impl From<Reading> for Explanation {
    fn from(reading: Reading) -> Self {
        Self {
            reading,
            held: None,
        }
    }
}

fn plain(state: State, rule: &str) -> Reading {
    Reading {
        state,
        rule: rule.to_owned(),
        can_type: false,
        draft: None,
        dialog: None,
        limit: None,
    }
}

/// Reads an agent's screen now, and adds what the supervisor knows from hooks.
///
/// # Errors
/// The agent is unknown, or the team is not running.
pub fn explain_agent(team: &Team, agent: &str) -> Result<Explanation> {
    let agent = team.roster().get(agent)?;
    let seen = Overview::read(team.home())
        .unwrap_or_default()
        .agents
        .remove(agent.id.as_str());
    let panes = Panes::of(team);
    let mut reading = match (panes.find(agent.id.as_str()), &seen) {
        (Err(_), Some(seen)) => plain(seen.state, "no-screen"),
        (Err(error), None) => return Err(error),
        (Ok((_, pane)), _) => {
            let snapshot = panes.capture(agent.id.as_str())?;
            let mut reading = match snapshot.life {
                Life::Vacant => plain(State::Exited, "no-cli-started"),
                Life::Exited { .. } => plain(State::Exited, "process-ended"),
                // The pane knows its CLI better than the settings, where a switch may be waiting.
                Life::Running { .. } => team
                    .settings()
                    .clis
                    .get(&pane.options[2])?
                    .read_screen(&snapshot.ansi),
            };
            reading.can_type &= !snapshot.copy_mode;
            reading
        }
    };
    if let Some(seen) = &seen {
        let looks_free = matches!(reading.state, State::Idle | State::Drafting);
        if looks_free && matches!(seen.state, State::Busy | State::Limited) {
            reading.rule = format!("hooks (the screen alone reads as {})", reading.state);
            (reading.state, reading.can_type) = (seen.state, false);
        }
    }
    Ok(Explanation {
        reading,
        held: seen.and_then(|seen| seen.held),
    })
}

/// One pane of any tmux session.
#[derive(Clone, Debug, Serialize)]
pub struct PaneStatus {
    /// Its `@agent_id`, or else its pane id.
    pub id: String,
    /// Its pane id.
    pub pane: String,
    /// The agent CLI that it runs, if one is recognised.
    pub cli: Option<String>,
    /// Its `@model_name`.
    pub model: Option<String>,
    /// Its `@current_task`.
    pub task: Option<String>,
    /// What it is doing.
    pub state: State,
    /// The screen rule that matched.
    pub rule: String,
}

/// Reads every pane of the session called `name`, whoever made it. Nothing is changed.
///
/// # Errors
/// There is no such session on the server called `socket`, or on the default one.
pub fn session_status(
    catalog: &Catalog,
    socket: Option<&str>,
    name: &str,
) -> Result<Vec<PaneStatus>> {
    let tmux = socket.map_or_else(Tmux::new, |socket| Tmux::new().socket_name(socket));
    let all = tmux.panes(&[]).map_err(tmux_error)?;
    let ids: Vec<_> = all
        .iter()
        .filter(|pane| pane.session == name)
        .map(|pane| &pane.id)
        .collect();
    if ids.is_empty() {
        let mut sessions: Vec<&str> = all.iter().map(|pane| pane.session.as_str()).collect();
        sessions.dedup();
        let hint = if sessions.is_empty() {
            "tmux has no sessions".to_owned()
        } else {
            suggest(name, &sessions)
        };
        return Err(Error::refused(format!("no tmux session named `{name}`")).with_hint(hint));
    }
    let options = [OPTIONS[0], OPTIONS[2], "@model_name", "@current_task"];
    let status = |Capture { pane, ansi }| {
        let option =
            |index: usize| Some(pane.options[index].clone()).filter(|value| !value.is_empty());
        let adapter = option(1)
            .and_then(|cli| catalog.get(&cli).ok())
            .or_else(|| catalog.recognise(&pane.command, &ansi));
        let reading = match adapter.as_ref().map(|adapter| adapter.read_screen(&ansi)) {
            _ if matches!(pane.process, Process::Ended(_)) => plain(State::Exited, "process-ended"),
            Some(read) if !matches!(read.state, State::Unknown | State::Starting) => read,
            _ if is_shell(&pane.command) => plain(State::Exited, "shell"),
            read => read.unwrap_or_else(|| plain(State::Unknown, "no-known-cli")),
        };
        PaneStatus {
            id: option(0).unwrap_or_else(|| pane.id.to_string()),
            pane: pane.id.to_string(),
            cli: adapter.map(|adapter| adapter.name().to_owned()),
            model: option(2),
            task: option(3),
            state: reading.state,
            rule: reading.rule,
        }
    };
    let captures = tmux
        .capture_all(ids, &options)
        .map_err(tmux_error)?
        .into_iter();
    Ok(captures
        .filter(|capture| capture.pane.name != super::supervise::PANE)
        .map(status)
        .collect())
}
