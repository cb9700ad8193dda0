//! The person's own way to an agent's pane, for front ends.

use std::process::Command;

use shogun_team::{Error, Result, Team};
use shogun_tmux_driver::{Owner, Pane, PaneId};

use crate::Snapshot;
use crate::backend::tmux::{OPTIONS, agent_in, panes, snapshot, tmux_error};
use crate::launch::running_owner;

/// The tmux panes of a running team.
///
/// Each call finds its pane anew, so one value serves across restarts of agents. Each fails if the
/// agent is unknown or has no pane. Typing here is the person's own: it goes into dialogs and
/// drafts as their keyboard would, so a front end must be sure that it is the person who asks.
#[derive(Clone, Debug)]
pub struct Panes {
    team: Team,
}

impl Panes {
    /// The panes of `team`.
    pub fn of(team: &Team) -> Self {
        Self { team: team.clone() }
    }

    /// What the agent's pane shows.
    pub fn capture(&self, agent: &str) -> Result<Snapshot> {
        let (owner, pane) = self.find(agent)?;
        Ok(snapshot(
            owner
                .tmux()
                .capture_all([&pane.id], &OPTIONS)
                .map_err(tmux_error)?
                .remove(0),
        ))
    }

    /// What every agent's pane shows, by the agent's name; nothing if the team is not running.
    pub fn capture_all(&self) -> Result<Vec<(String, Snapshot)>> {
        let (owner, panes) = self.all()?;
        let captures = owner
            .tmux()
            .capture_all(panes.iter().map(|pane| &pane.id), &OPTIONS);
        let named = captures.map_err(tmux_error)?.into_iter();
        Ok(named
            .map(|capture| (capture.pane.name.clone(), snapshot(capture)))
            .collect())
    }

    /// Types `text` as one paste, without submitting it.
    pub fn paste(&self, agent: &str, text: &str) -> Result<()> {
        let (owner, pane) = self.for_typing(agent)?;
        owner.tmux().paste(&pane, text).map_err(tmux_error)
    }

    /// Presses keys named as tmux names them: `Enter`, `Escape`, `Up`, `C-c`.
    pub fn press(&self, agent: &str, keys: &[&str]) -> Result<()> {
        let (owner, pane) = self.for_typing(agent)?;
        owner.tmux().press(&pane, keys).map_err(tmux_error)
    }

    /// A command that shows the agent's pane in the terminal that runs it.
    ///
    /// `enclosing` is the value of `TMUX` there. Inside the team's tmux server the command ends at
    /// once; elsewhere it runs until the person detaches.
    pub fn visit(&self, agent: &str, enclosing: Option<&str>) -> Result<Command> {
        let (owner, pane) = self.find(agent)?;
        owner.tmux().visit(&pane.id, enclosing).map_err(tmux_error)
    }

    fn for_typing(&self, agent: &str) -> Result<(Owner, PaneId)> {
        let (owner, pane) = self.find(agent)?;
        if pane.in_mode {
            owner.tmux().leave_mode(&pane.id).map_err(tmux_error)?;
        }
        Ok((owner, pane.id))
    }

    pub(super) fn find(&self, agent: &str) -> Result<(Owner, Pane)> {
        let (owner, panes) = self.all()?;
        match panes.into_iter().find(|pane| pane.name.eq_ignore_ascii_case(agent)) {
            Some(pane) => Ok((owner, pane)),
            None => Err(Error::refused(format!("`{}` has no pane", self.team.roster().get(agent)?.id))
                .with_hint("`shogun up` starts the team in tmux; on the subprocess backend, read logs/agents/ in the home")),
        }
    }

    fn all(&self) -> Result<(Owner, Vec<Pane>)> {
        let owner = running_owner(
            self.team.home(),
            self.team.settings().tmux.socket.as_deref(),
        );
        let mut panes = panes(&owner)?;
        panes.retain(|pane| agent_in(pane).is_some());
        Ok((owner, panes))
    }
}
