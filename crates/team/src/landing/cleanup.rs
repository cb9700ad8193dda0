//! Removing the worktrees and branches that no open work needs.

use std::path::PathBuf;

use serde::Serialize;
use shogun_ledger::{Id, Records, Snapshot};
use shogun_worktrees::Saved;

use crate::presence::Overview;
use crate::{Result, Team};

/// What a clean-up did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cleanup {
    /// Work that it saved first.
    pub saved: Vec<Saved>,
    /// The agents whose worktrees it removed.
    pub worktrees: Vec<String>,
    /// The branches that it removed.
    pub branches: Vec<String>,
    /// Branches that stay, since their work is open or not merged.
    pub kept: Vec<String>,
    /// Folders that stay, since they hold ignored files that exist nowhere else.
    pub left: Vec<PathBuf>,
}

impl Team {
    /// Saves every worktree, then removes those not in use and the branches that are merged or saved.
    ///
    /// # Errors
    /// Git failed; whatever was not saved by then is still in its worktree.
    pub fn cleanup(&self) -> Result<Cleanup> {
        let _alone = self.landing_lock()?;
        let (ledger, running) = (self.snapshot()?, Overview::read(self.home()));
        let mut cleanup = Cleanup::default();
        for (_, repository) in self.repositories()? {
            for worker in repository.workers() {
                // A running CLI would be left standing in a deleted folder.
                let is_running = running
                    .as_ref()
                    .is_some_and(|overview| overview.agents.contains_key(&worker));
                if is_running || ledger.task_held_by(&worker).is_some() {
                    cleanup.saved.extend(
                        repository.checkpoint(&worker, &format!("Checkpoint of {worker}"))?,
                    );
                } else {
                    let removal = repository.remove_worktree(&worker)?;
                    cleanup.saved.extend(removal.saved);
                    cleanup.left.extend(removal.left);
                    cleanup.worktrees.push(worker);
                }
            }
            repository.remove_checks_worktree()?;
            let (units, tasks) = repository.branches()?;
            for task in &tasks {
                let removed = !is_open(&ledger, task) && repository.retire_task(task)?;
                cleanup.note(repository.task_branch(task), removed);
            }
            for unit in &units {
                let removed = !is_open(&ledger, unit) && repository.retire_unit(unit)?;
                cleanup.note(repository.unit_branch(unit), removed);
            }
        }
        Ok(cleanup)
    }
}

impl Cleanup {
    fn note(&mut self, branch: String, removed: bool) {
        if removed {
            self.branches.push(branch)
        } else {
            self.kept.push(branch)
        }
    }
}

/// A name that is no id counts as open: that branch is not ours to remove.
fn is_open(ledger: &Snapshot, name: &str) -> bool {
    match name.parse() {
        Ok(Id::Order(id)) => ledger.open_orders().any(|order| order.id == id),
        Ok(Id::Task(id)) => ledger.open_tasks().any(|task| task.id == id),
        Err(_) => true,
    }
}
