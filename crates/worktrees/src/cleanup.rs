//! Removing worktrees and branches whose content is safe elsewhere.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::checkout::Checkout;
use crate::error::Result;
use crate::landing::CHECKS_WORKTREE;
use crate::repository::checked;
use crate::{Repository, Saved, files, session};

/// Ignored folders that a tool makes again. Others say so with a `CACHEDIR.TAG` or `pyvenv.cfg`.
const CACHES: [&str; 2] = ["node_modules", "__pycache__"];

/// What removing a worktree kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Removal {
    /// Work that had not been saved before.
    pub saved: Option<Saved>,
    /// The folder, if it stays because it holds ignored files that exist nowhere else.
    pub left: Option<PathBuf>,
}

impl Repository {
    /// The workers that have a worktree.
    pub fn workers(&self) -> Vec<String> {
        self.reader()
            .checkouts()
            .into_iter()
            .map(|checkout| checkout.worker)
            .filter(|worker| worker != CHECKS_WORKTREE)
            .collect()
    }

    /// Saves what is in a worker's worktree, then removes it.
    pub fn remove_worktree(&self, worker: &str) -> Result<Removal> {
        let session = self.lock()?;
        let checkout = session.checkout(checked(worker)?);
        if !checkout.admin.exists() {
            return Ok(Removal::default());
        }
        let saved = checkout.vacate()?;
        checkout.dismantle()?;
        Ok(Removal {
            saved,
            left: checkout.path.exists().then_some(checkout.path),
        })
    }

    /// Removes the worktree that checks run in, with its build output.
    pub fn remove_checks_worktree(&self) -> Result<()> {
        let _in_use = session::acquire(&self.record("checks-lock"))?;
        let session = self.lock()?;
        let checkout = session.checkout(CHECKS_WORKTREE);
        checkout.each_submodule(|_, submodule| submodule.unregister())?;
        files::remove(&checkout.path)?;
        checkout.unregister()
    }

    /// The units and the tasks that have a branch, in that order.
    pub fn branches(&self) -> Result<(Vec<String>, Vec<String>)> {
        let start = format!("refs/heads/{}", self.unit_branch(""));
        let listing = self
            .git
            .run(&["for-each-ref", "--format=%(refname)", &start])?;
        let names = || listing.lines().filter_map(|name| name.strip_prefix(&start));
        let units = names()
            .filter(|name| !name.contains('/'))
            .map(str::to_owned)
            .collect();
        Ok((
            units,
            names()
                .filter_map(|name| name.strip_prefix("task/"))
                .map(str::to_owned)
                .collect(),
        ))
    }

    /// Removes a unit's branch if it has been merged, and says whether it did. Diff and undo still work.
    pub fn retire_unit(&self, unit: &str) -> Result<bool> {
        let (session, branch) = (self.lock()?, self.unit_branch(unit));
        let tip = session.existing_tip(&branch)?;
        let merged = tip == session.origin(unit)?.base
            || session
                .merged_into(&session.target_or_head(unit)?, &tip)?
                .is_some();
        if merged {
            session.retire(&branch, &tip)
        } else {
            Ok(false)
        }
    }

    /// Saves a task's work and removes its branch, and says whether it did. Starting the task again brings it back.
    pub fn retire_task(&self, task: &str) -> Result<bool> {
        let (session, branch) = (self.lock()?, self.task_branch(checked(task)?));
        if let Some(checkout) = session.holder(task)? {
            checkout.vacate()?;
        }
        session.retire(&branch, &session.existing_tip(&branch)?)
    }
}

impl session::Session<'_> {
    fn retire(&self, branch: &str, tip: &str) -> Result<bool> {
        let reference = format!("refs/heads/{branch}");
        // It must exist, and be checked out nowhere.
        if self
            .git
            .run(&["for-each-ref", "--format=in:%(worktreepath)", &reference])?
            != "in:"
        {
            return Ok(false);
        }
        self.git.run(&["update-ref", &self.retired(branch), tip])?;
        let locks =
            ["packed-refs.lock", "packed-refs.new"].map(|name| self.repository.common.join(name));
        self.taking_shared_locks(&locks, || {
            self.git.run(&["update-ref", "-d", &reference, tip])
        })?;
        Ok(true)
    }
}

impl Checkout<'_> {
    /// Removes the files that git or the project has a copy of. The work must have been saved.
    fn dismantle(&self) -> Result<()> {
        self.each_submodule(|_, submodule| {
            if submodule.admin.exists() && submodule.path.is_dir() {
                submodule.dismantle()
            } else {
                submodule.unregister()
            }
        })?;
        files::remove(&self.admin.join("filled"))?;
        self.git
            .run(&["read-tree", "--reset", "-u", &self.session.empty_tree()?])?;
        files::remove(&self.path.join(".git"))?;
        self.unregister()?;
        let project = &self.session.git.dir;
        sweep(&self.path, project);
        Ok(())
    }

    /// The record goes in one step, since half of one would break `git worktree list`.
    fn unregister(&self) -> Result<()> {
        let bin = self.session.repository.record("old-worktree");
        files::remove(&bin)?;
        if self.admin.exists() {
            fs::rename(&self.admin, &bin).map_err(crate::error::at(&self.admin))?;
        }
        files::remove(&bin)
    }
}

/// Removes caches, empty folders, and files that are the same under `original`. What cannot be removed stays.
fn sweep(folder: &Path, original: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, twin) = (entry.path(), original.join(entry.file_name()));
        let Ok(kind) = entry.file_type() else {
            continue;
        };
        if kind.is_file() {
            let length = |path: &Path| path.metadata().map(|entry| entry.len()).ok();
            if length(&path) == length(&twin)
                && fs::read(&path)
                    .is_ok_and(|content| fs::read(&twin).is_ok_and(|twin| twin == content))
            {
                let _ = fs::remove_file(&path);
            }
        } else if kind.is_dir() {
            if CACHES.iter().any(|name| entry.file_name() == *name)
                || ["CACHEDIR.TAG", "pyvenv.cfg"]
                    .iter()
                    .any(|tag| path.join(tag).is_file())
            {
                let _ = fs::remove_dir_all(&path);
            } else if entry.file_name() != ".git" {
                sweep(&path, &twin);
            }
        }
    }
    let _ = fs::remove_dir(folder);
}
