//! What the person asks of git directly: accept, diff, undo, checkpoint and restore.

use std::path::{Path, PathBuf};

use serde::Serialize;
use shogun_ledger::{Id, Merge, Records, Snapshot, TaskStatus};
use shogun_worktrees::{Checks, Delivery, Diff, Saved};

use super::merging::{merge_of, record_merge};
use super::{title_of, unit_of};
use crate::{Error, PERSON, Result, Team};

/// The most of a patch that is shown.
const DIFF_BYTES: usize = 64 << 20;

/// Saved work that is not in the person's branch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SavedWork {
    /// Its name and ref.
    #[serde(flatten)]
    pub saved: Saved,
    /// When it was saved, and under what subject.
    pub summary: String,
    /// The registered project that it belongs to.
    pub project: Option<String>,
}

impl Team {
    /// Merges a finished order, or task of no order, that waits on its branch. Returns the commit.
    ///
    /// # Errors
    /// Nothing waits under that id, or merging would conflict, fail the checks or touch uncommitted work.
    pub fn accept(&self, id: Id, with_checks: bool) -> Result<String> {
        match merge_of(&self.snapshot()?, id)? {
            Some(Merge::Merged { commit }) => Ok(commit),
            Some(merge) if merge.is_open() => self.merge(id, with_checks),
            Some(_) => Err(Error::refused(format!("{id} was undone")).with_hint("`git revert` the undoing commit to bring it back")),
            None => Err(Error::refused(format!("{id} does not wait to be merged"))
                .with_hint("`shogun decisions` lists what does; `shogun merge ORDER` merges what an order has landed so far")),
        }
    }

    /// Merges whatever has landed on a unit's branch, even if its order is open or cancelled. Returns the commit.
    ///
    /// # Errors
    /// As for [`accept`](Self::accept).
    pub fn merge(&self, id: Id, with_checks: bool) -> Result<String> {
        let ledger = self.snapshot()?;
        let (unit, _) = locate(&ledger, id)?;
        if unit != id {
            return Err(Error::refused(format!("{id} is merged with its order"))
                .with_hint(format!("run `shogun merge {unit}`")));
        }
        let mut site = self.site_of(&ledger, id)?;
        if !with_checks {
            site.checks = Checks::none();
        }
        if !site.git()?.has_landed(&id.to_string(), None)? {
            return Err(Error::refused(format!("nothing has landed for {id}"))
                .with_hint(format!("`shogun show {id}` tells where it stands")));
        }
        match self.deliver_unit(&ledger, &site, id, true)? {
            Merge::Merged { commit } => {
                let mut change = self.begin(PERSON)?;
                let still_at_work = match id {
                    Id::Order(order) => change.order(order)?.status.is_open() && change.order(order)?.merge.is_none(),
                    Id::Task(_) => false,
                };
                if !still_at_work {
                    record_merge(&mut change, id, Merge::Merged { commit: commit.clone() })?;
                }
                change.commit().map(|()| commit)
            }
            Merge::Waiting { why } => Err(Error::refused(format!("{id} is not merged: {why}"))
                .with_hint("clear the way and try again, or `git merge` that branch yourself; --no-checks skips the checks")),
            other => unreachable!("a delivery ends merged or waiting, not {other:?}"),
        }
    }

    /// A task's or an order's change. It only reads, so it shows a task's work as last saved.
    ///
    /// # Errors
    /// It has no branch.
    pub fn diff(&self, id: Id) -> Result<Diff> {
        let ledger = self.snapshot()?;
        let ((unit, task), site) = (locate(&ledger, id)?, self.site_of(&ledger, id)?);
        if !site.git()?.has_unit(&unit.to_string()) {
            return Ok(Diff::default());
        }
        Ok(site
            .git()?
            .diff(&unit.to_string(), task.as_deref(), DIFF_BYTES)?)
    }

    /// As [`diff`](Self::diff), after saving the work of a task that is still under way.
    ///
    /// # Errors
    /// As for [`diff`](Self::diff).
    pub fn diff_so_far(&self, id: Id) -> Result<Diff> {
        let ledger = self.snapshot()?;
        if let Id::Task(task) = id
            && let task = ledger.task(task)?
            && (task.status.is_briefed() || task.status == TaskStatus::Checking)
        {
            self.site_of(&ledger, id)?
                .git()?
                .submit(&id.to_string(), &title_of(&task))?;
        }
        self.diff(id)
    }

    /// Reverts a landed task or a merged order with a new commit. Returns the branch and the commit.
    ///
    /// # Errors
    /// It has not landed, or reverting would conflict, touch uncommitted work, or make an open order's branch fail its checks.
    pub fn undo(&self, id: Id) -> Result<(String, String)> {
        let ledger = self.snapshot()?;
        let ((unit, task), site) = (locate(&ledger, id)?, self.site_of(&ledger, id)?);
        for undone in [id, unit] {
            if let Some(Merge::Undone { commit }) = merge_of(&ledger, undone)? {
                return Err(Error::refused(format!(
                    "{undone} was undone already, by {commit:.10}"
                ))
                .with_hint("`git revert` that commit to bring it back"));
            }
        }
        let title = match id {
            Id::Task(task) => format!("Undo {}", title_of(&*ledger.task(task)?)),
            Id::Order(order) => format!(
                "Undo {} ({id})",
                crate::text::one_line(&ledger.order(order)?.text, 70)
            ),
        };
        match site
            .git()?
            .undo(&unit.to_string(), task.as_deref(), &title, &site.checks)?
        {
            Delivery::Done { branch, commit } => {
                let mut change = self.begin(PERSON)?;
                record_merge(
                    &mut change,
                    id,
                    Merge::Undone {
                        commit: commit.clone(),
                    },
                )?;
                change.commit().map(|()| (branch, commit))
            }
            Delivery::Blocked(obstacle) => Err(Error::refused(format!(
                "{id} is not undone, because {obstacle}"
            ))
            .with_hint("commit your own changes, or undo what was built on it, and try again")),
        }
    }

    /// Saves what is in one agent's worktrees, or in everyone's, and returns what was new. No file changes.
    ///
    /// # Errors
    /// There is no such agent, or git failed.
    pub fn checkpoint(&self, agent: Option<&str>) -> Result<Vec<Saved>> {
        let agent = agent.map(|name| self.roster().get(name)).transpose()?;
        let mut saved = Vec::new();
        for (_, repository) in self.repositories()? {
            for worker in repository
                .workers()
                .iter()
                .filter(|worker| agent.is_none_or(|agent| agent.id.as_str() == *worker))
            {
                saved.extend(repository.checkpoint(worker, &format!("Checkpoint of {worker}"))?);
            }
        }
        Ok(saved)
    }

    /// The saved work that the person's branch does not contain, newest first in each project.
    ///
    /// # Errors
    /// Git failed.
    pub fn saved_work(&self) -> Result<Vec<SavedWork>> {
        let mut all = Vec::new();
        for (project, repository) in self.repositories()? {
            all.extend(
                repository
                    .saved()?
                    .into_iter()
                    .map(|(saved, summary)| SavedWork {
                        saved,
                        summary,
                        project: project.map(str::to_owned),
                    }),
            );
        }
        Ok(all)
    }

    /// Writes saved work into a new folder, by default one in the home, and returns that folder.
    /// `name` is its full name, or a task or an agent for the newest of theirs.
    ///
    /// # Errors
    /// There is no such work, or the folder is not empty.
    pub fn restore(&self, name: &str, folder: Option<&Path>) -> Result<PathBuf> {
        let is_named = |work: &SavedWork| {
            work.saved.name == name
                || work
                    .saved
                    .name
                    .rsplit_once('-')
                    .is_some_and(|(owner, _)| owner == name)
        };
        let work = self.saved_work()?.into_iter().find(is_named);
        let work = work.ok_or_else(|| {
            Error::refused(format!("no saved work named `{name}`"))
                .with_hint("`shogun saved` lists it")
        })?;
        let folder = folder.map_or_else(
            || self.home().join("restored").join(&work.saved.name),
            Path::to_owned,
        );
        self.site(work.project.as_deref())?
            .git()?
            .restore(&work.saved.name, &folder)?;
        Ok(folder)
    }
}

/// The unit that `id` belongs to, and the task's name if it is one.
fn locate(ledger: &Snapshot, id: Id) -> Result<(Id, Option<String>)> {
    Ok(match id {
        Id::Order(order) => (ledger.order(order)?.id.into(), None),
        Id::Task(task) => (unit_of(&*ledger.task(task)?), Some(task.to_string())),
    })
}
