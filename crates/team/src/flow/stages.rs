//! Moving reported tasks through the stages that need no slow work.

use std::path::PathBuf;

use shogun_ledger::{Records, Task, TaskId, TaskStatus};
use shogun_roster::{Agent, Capability};

use crate::settings::ReviewMode;
use crate::{Change, Result, Team};

/// Which stages of a task wait for the supervisor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    /// The folder that the task's order works in.
    pub project: PathBuf,
    /// Whether each agent has a worktree of it.
    pub worktrees: bool,
    /// Whether there are checks to run.
    pub checks: bool,
}

impl Team {
    /// What a task goes through. It runs no git, since verbs may not.
    ///
    /// # Errors
    /// The task's order can't be read.
    pub fn pipeline(&self, ledger: &impl Records, task: &Task) -> Result<Pipeline> {
        let id = task
            .order
            .map(|order| ledger.order(order))
            .transpose()?
            .and_then(|order| order.project.clone());
        let Ok(project) = self.folder_of(id.as_deref()) else {
            // It was struck from the settings. Its tasks wait; they must neither hold up the
            // rest nor count as landed.
            return Ok(Pipeline {
                project: self.home().join("unregistered project"),
                worktrees: true,
                checks: true,
            });
        };
        let worktrees = self.settings().worktrees
            && project
                .ancestors()
                .any(|folder| folder.join(".git").exists());
        Ok(Pipeline {
            project,
            worktrees,
            checks: !self.checks_of(id.as_deref()).is_empty(),
        })
    }
}

impl Change<'_> {
    pub(super) fn advance_stages(&mut self) -> Result<()> {
        let reported: Vec<_> = self
            .open_tasks()
            .filter(|task| task.status.is_reported())
            .map(|task| task.id)
            .collect();
        for id in reported {
            let pipeline = self.pipeline_of(id)?;
            if self.task(id)?.status == TaskStatus::Checking
                && !pipeline.worktrees
                && !pipeline.checks
            {
                self.checked(id, None)?;
            }
            if self.task(id)?.status == TaskStatus::Review {
                self.find_reviewer(id)?;
            }
            let task = self.task(id)?;
            // Work that is on a branch is not done just because worktrees were since turned off.
            let on_a_branch = task
                .evidence
                .as_ref()
                .is_some_and(|found| found.commit.is_some());
            if task.status == TaskStatus::Landing && !pipeline.worktrees && !on_a_branch {
                self.landed(id)?;
            }
        }
        Ok(())
    }

    pub(super) fn pipeline_of(&self, id: TaskId) -> Result<Pipeline> {
        self.team.pipeline(&**self, &*self.task(id)?)
    }

    /// Keeps the reviewer that a task has, unless that one is away and another is not.
    fn find_reviewer(&mut self, id: TaskId) -> Result<()> {
        let (task, roster) = (self.task(id)?, self.team.roster());
        let rank = |reviewer: &&Agent| {
            let name = reviewer.id.as_str();
            let queue = self
                .open_tasks()
                .filter(|other| other.occupies(name) || other.awaits(name))
                .count();
            let in_branch = roster
                .find(&task.manager)
                .is_some_and(|manager| roster.is_under(reviewer, manager));
            (
                self.away(name).is_some() || self.is_retiring(name),
                !task.awaits(name),
                !in_branch,
                queue,
            )
        };
        let reviewer = roster
            .with(Capability::Review)
            .filter(|reviewer| task.assignee.as_deref() != Some(reviewer.id.as_str()))
            .min_by_key(rank)
            .filter(|_| self.team.settings().review != ReviewMode::None);
        match reviewer {
            Some(reviewer) if task.awaits(reviewer.id.as_str()) => {}
            Some(reviewer) => self.request_review(id, reviewer.id.as_str())?,
            None => self.skip_review(id)?,
        }
        Ok(())
    }
}
