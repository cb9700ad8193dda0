//! `shogun up --dry-run`

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use shogun_team::{Error, Result, Team};

use super::{supervise, up};
use crate::backend::tmux::{grid, pane_spec};
use crate::{Flags, Host, Start};

/// What `up` would start on a server with none of the team on it.
#[derive(Clone, Debug, Serialize)]
pub struct Preview {
    /// Each agent, and then the supervisor.
    pub panes: Vec<PlannedPane>,
    /// Why `up` would refuse.
    pub problem: Option<Error>,
}

/// One program that `up` would start.
#[derive(Clone, Debug, Serialize)]
pub struct PlannedPane {
    /// The agent's name, or `supervisor`.
    pub id: String,
    /// The model, as its border shows it.
    pub model: Option<String>,
    /// The tmux session; none on the subprocess backend.
    pub session: Option<String>,
    /// The tmux window.
    pub window: Option<String>,
    /// The folder that it starts in.
    pub workdir: PathBuf,
    /// The variables added to the person's. Values that look like credentials are hidden.
    pub env: BTreeMap<String, String>,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// The files that are written first.
    pub files: Vec<PathBuf>,
}

/// Works out what [`up`](super::up()) would do, and touches nothing.
///
/// # Errors
/// The settings describe a CLI wrongly.
pub fn preview(team: &Team, host: &Host, flags: &Flags) -> Result<Preview> {
    let (mut launcher, _) = up::launcher(team, host, flags)?;
    let flags = launcher.flags.clone();
    let in_tmux = |name: String| (!flags.is_headless()).then_some(name);
    let mut panes = Vec::new();
    for agent in team.hosted() {
        let launch = launcher.compose(
            agent,
            &Start::default(),
            flags.is_headless().then_some("PROMPT"),
        )?;
        let (grid, program) = (grid(team, agent), pane_spec(&launcher, &launch).program);
        let files = launch.plan.files.into_iter().filter(|_| !flags.setup_only);
        panes.push(PlannedPane {
            id: agent.id.to_string(),
            model: Some(launch.model_label),
            session: in_tmux(grid.session),
            window: in_tmux(grid.window),
            workdir: program.folder,
            env: program.env.into_iter().map(hide_credential).collect(),
            command: program.argv,
            files: files.map(|file| file.path).collect(),
        });
    }
    let grid = supervise::grid(team);
    panes.push(PlannedPane {
        id: shogun_team::SUPERVISOR.to_owned(),
        model: None,
        session: in_tmux(grid.session),
        window: in_tmux(grid.window),
        workdir: team.home().root().to_owned(),
        env: BTreeMap::new(),
        command: supervise::argv(team.home(), host, "SEAL"),
        files: Vec::new(),
    });
    Ok(Preview {
        panes,
        problem: up::check(&mut launcher).err(),
    })
}

fn hide_credential((name, value): (String, String)) -> (String, String) {
    let signs = ["KEY", "TOKEN", "SECRET", "PASS", "PASSWORD"];
    let hidden = name
        .to_uppercase()
        .split('_')
        .any(|word| signs.contains(&word));
    (name, if hidden { "hidden".into() } else { value })
}
