//! Carrying a task's branch between the hub and a member, as git bundles.
//!
//! The hub prepares, checks and lands a remote agent's task as it does any other. Only the
//! branch's tip comes from elsewhere.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shogun_ledger::{Records, Snapshot, TaskId};

use crate::{Result, Team};

/// How many of the commits that it has a member tells the hub of.
const TOLD: usize = 8;

/// On a member, where each task's latest attempt started from.
type Planted = BTreeMap<TaskId, Start>;

#[derive(Serialize, Deserialize)]
struct Start {
    attempt: u32,
    commit: String,
}

impl Team {
    /// On the hub, bundles a task's branch, and says whether it has one.
    pub(crate) fn bundle_task(
        &self,
        ledger: &Snapshot,
        task: TaskId,
        has: &[String],
        bundle: &Path,
    ) -> Result<bool> {
        let repository = self.site_of(ledger, task.into())?.repository;
        Ok(repository
            .map(|repository| repository.export(&task.to_string(), has, bundle))
            .transpose()?
            .is_some())
    }

    /// On the hub, keeps an agent's work. It becomes the task's only if that attempt is still the agent's.
    pub(crate) fn receive_work(
        &self,
        agent: &str,
        task: TaskId,
        attempt: u32,
        bundle: &Path,
    ) -> Result<()> {
        let ledger = self.snapshot()?;
        let Some(repository) = self.site_of(&ledger, task.into())?.repository else {
            return Ok(());
        };
        if !ledger.task(task)?.was_given_to(agent) {
            return Ok(());
        }
        let work = repository.import(&task.to_string(), bundle)?;
        // Held so that the task can't move between the look and the adoption.
        let change = self.begin(agent)?;
        if change.task_held_by(agent).is_some_and(|held| {
            (held.id, held.attempt) == (task, attempt) && held.status.is_briefed()
        }) {
            repository.adopt(&task.to_string(), &work)?;
        }
        Ok(())
    }

    /// On a member, takes in a task's branch and, for an attempt that is new here, puts the agent's worktree on it.
    pub(crate) fn plant(
        &self,
        agent: &str,
        task: TaskId,
        attempt: Option<u32>,
        bundle: &Path,
    ) -> Result<()> {
        let (site, mut planted) = (self.site(None)?, self.planted()?);
        let work = site.git()?.import(&task.to_string(), bundle)?;
        let Some(attempt) = attempt.filter(|attempt| {
            planted
                .get(&task)
                .is_none_or(|start| start.attempt != *attempt)
        }) else {
            return Ok(());
        };
        site.git()?.adopt(&task.to_string(), &work)?;
        site.git()?.start(agent, &task.to_string(), None)?;
        planted.insert(
            task,
            Start {
                attempt,
                commit: work.commit,
            },
        );
        Ok(shogun_store::replace(
            &self.planted_file(),
            &serde_json::to_vec(&planted)?,
        )?)
    }

    /// On a member, commits and bundles what an agent has done on a task, and says whether it has a branch here.
    pub(crate) fn bundle_own_work(&self, task: TaskId, bundle: &Path) -> Result<bool> {
        let Some(start) = self.planted()?.remove(&task) else {
            return Ok(false);
        };
        let title = self
            .snapshot()?
            .task(task)
            .map_or_else(|_| format!("Work on {task}"), |task| super::title_of(&task));
        let site = self.site(None)?;
        site.git()?.submit(&task.to_string(), &title)?;
        site.git()?
            .export(&task.to_string(), &[start.commit], bundle)?;
        Ok(true)
    }

    /// On a member, the latest commits that it was sent.
    pub(crate) fn planted_commits(&self) -> Result<Vec<String>> {
        Ok(self
            .planted()?
            .into_values()
            .rev()
            .take(TOLD)
            .map(|start| start.commit)
            .collect())
    }

    fn planted(&self) -> Result<Planted> {
        let file = self.planted_file();
        let read = shogun_store::read_bytes(&file)?.map(|bytes| serde_json::from_slice(&bytes));
        Ok(read
            .transpose()
            .map_err(crate::Error::at("read", &file))?
            .unwrap_or_default())
    }

    fn planted_file(&self) -> PathBuf {
        self.home().join("planted.json")
    }
}
