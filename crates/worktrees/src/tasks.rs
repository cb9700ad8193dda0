//! Putting a worktree on a task, and taking it off again.

use std::path::{Path, PathBuf};

use crate::checkout::Checkout;
use crate::error::Result;
use crate::repository::checked;
use crate::session::Session;
use crate::{Failure, Repository, Saved, files};

const LEFT_OVER: &str = "Save what was left in the worktree";

/// What a task's branch is built on.
#[derive(Clone, Debug)]
pub struct Basis {
    /// The unit that it will land on.
    pub unit: String,
    /// Commits from other units that it needs. One that is not in this repository is passed over.
    pub needs: Vec<String>,
}

impl Basis {
    /// A unit's integration branch and nothing else.
    pub fn new(unit: impl Into<String>) -> Self {
        Self {
            unit: unit.into(),
            needs: Vec::new(),
        }
    }
}

/// A worktree that is on its task's branch.
#[derive(Clone, Debug)]
pub struct Started {
    /// Where to work.
    pub workdir: PathBuf,
    /// Files in which earlier work on the task conflicts with its basis. They hold conflict markers.
    pub conflicts: Vec<PathBuf>,
    /// Set if the set-up command failed. It runs again at the next start.
    pub setup_failure: Option<Failure>,
}

impl Repository {
    /// Makes a worker's worktree if it is not there, and returns where to work. The path never changes.
    pub fn worktree(&self, worker: &str) -> Result<PathBuf> {
        let session = self.lock()?;
        let checkout = session.checkout(checked(worker)?);
        checkout.ensure(|| session.head())?;
        checkout.bring()?;
        Ok(self.workdir(worker))
    }

    /// Marks paths, relative to a worker's workdir, as never to be committed.
    pub fn keep_out(&self, worker: &str, paths: &[impl AsRef<Path>]) -> Result<()> {
        let session = self.lock()?;
        let checkout = session.checkout(checked(worker)?);
        checkout.ensure(|| session.head())?;
        checkout.keep_out(paths.iter().map(|path| self.subdir.join(path)))
    }

    /// Puts a worker's worktree on a task's branch, after saving what was in it.
    ///
    /// With a basis, the branch is made or brought up to date as by [`branch`](Self::branch).
    /// Without, it is taken as it is, as after an [`import`](Self::import).
    pub fn start(&self, worker: &str, task: &str, basis: Option<&Basis>) -> Result<Started> {
        let (conflicts, set_up) = {
            let session = self.lock()?;
            let checkout = session.checkout(checked(worker)?);
            if let Some(other) = session
                .holder(checked(task)?)?
                .filter(|other| other.worker != worker)
            {
                other.vacate()?;
            }
            (checkout.take_up(task, basis)?, checkout.due_set_up()?)
        };
        let setup_failure = set_up.map(|set_up| set_up.run(self)).transpose()?.flatten();
        Ok(Started {
            workdir: self.workdir(worker),
            conflicts,
            setup_failure,
        })
    }

    /// Makes a task's branch, or merges its basis into it, and updates the worktree that is on it.
    /// Returns the files that are left with conflict markers, for the worker to resolve.
    pub fn branch(&self, task: &str, basis: &Basis) -> Result<Vec<PathBuf>> {
        let session = self.lock()?;
        match session.holder(checked(task)?)? {
            Some(checkout) => checkout.take_up(task, Some(basis)),
            None => Ok(session.build_branch(task, basis)?.1),
        }
    }

    /// Commits whatever has been left for a task, and returns the tip of its branch.
    pub fn submit(&self, task: &str, title: &str) -> Result<String> {
        let session = self.lock()?;
        if let Some(checkout) = session.holder(checked(task)?)? {
            checkout.checkpoint(title)?;
        }
        session.existing_tip(&self.task_branch(task))
    }

    /// Saves what is in a worker's worktree, if it has one with anything new in it. No file changes.
    pub fn checkpoint(&self, worker: &str, title: &str) -> Result<Option<Saved>> {
        let session = self.lock()?;
        let checkout = session.checkout(checked(worker)?);
        if checkout.admin.exists() {
            Ok(checkout.checkpoint(title)?.saved)
        } else {
            Ok(None)
        }
    }

    /// Saves a worker's work on a task and takes its worktree off the branch, if it is still on it.
    pub fn release(&self, worker: &str, task: &str) -> Result<Option<Saved>> {
        let session = self.lock()?;
        match session
            .holder(task)?
            .filter(|checkout| checkout.worker == worker)
        {
            Some(checkout) => checkout.vacate(),
            None => Ok(None),
        }
    }
}

impl Session<'_> {
    /// Returns the branch's tip, and the files with conflict markers.
    fn build_branch(&self, task: &str, basis: &Basis) -> Result<(String, Vec<PathBuf>)> {
        let branch = self.repository.task_branch(task);
        let unit = self.open_unit(&basis.unit)?;
        let mut tip = self.tip(&branch)?.unwrap_or_else(|| unit.clone());
        let mut conflicts = Vec::new();
        let needs: Result<Vec<_>> = basis
            .needs
            .iter()
            .map(|commit| self.resolve(commit))
            .collect();
        for other in [unit].into_iter().chain(needs?.into_iter().flatten()) {
            if self.contains(&other, &tip)? {
                tip = other;
            } else if !self.contains(&tip, &other)? {
                let merged = self.merge_trees(&tip, &other)?;
                tip = self.commit(
                    &merged.tree,
                    &[&tip, &other],
                    &format!("Bring {task} up to date"),
                    None,
                )?;
                conflicts.extend(merged.conflicts);
            }
        }
        self.set_branch(&branch, &tip)?;
        Ok((tip, conflicts))
    }
}

impl Checkout<'_> {
    pub(crate) fn vacate(&self) -> Result<Option<Saved>> {
        let checkpoint = self.checkpoint(LEFT_OVER)?;
        self.detach(&checkpoint.commit)?;
        files::replace(&self.admin.join("rests-at"), &checkpoint.commit)?;
        self.drop_hold()?;
        Ok(checkpoint.saved)
    }

    fn take_up(&self, task: &str, basis: Option<&Basis>) -> Result<Vec<PathBuf>> {
        let session = self.session;
        let from = self.checkpoint(LEFT_OVER)?.commit;
        // From here until the hold is complete, a checkpoint goes to no task's branch.
        self.set_hold(task, None)?;
        let branch = session.repository.task_branch(task);
        let (tip, conflicts) = match basis {
            Some(basis) => session.build_branch(task, basis)?,
            None => (session.existing_tip(&branch)?, Vec::new()),
        };
        self.move_files(&from, &tip)?;
        self.attach(&branch)?;
        self.bring()?;
        self.set_hold(task, Some(&tip))?;
        Ok(conflicts)
    }

    /// Ignored files are in no checkpoint. They stay, unless the move would overwrite them or
    /// stop ignoring them; those are saved and removed.
    fn move_files(&self, from: &str, to: &str) -> Result<()> {
        let changed = self
            .git
            .paths(&["diff-tree", "-r", "-z", "--name-only", from, to])?;
        let added = self.git.paths(&[
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--diff-filter=A",
            from,
            to,
        ])?;
        let kept_out = self.kept_out()?;
        let in_the_way: Vec<_> = added
            .iter()
            .filter(|path| {
                self.path.join(path).is_file()
                    && !kept_out.covers(path)
                    && !files::crosses_link(&self.path, path)
            })
            .collect();
        if in_the_way.is_empty() {
            self.switch(from, to)?;
        } else {
            self.detach(from)?;
            self.add(in_the_way.into_iter())?;
            self.checkpoint(LEFT_OVER)?;
            self.overwrite(to)?;
        }
        let rules_changed = changed
            .iter()
            .any(|path| path.ends_with(".gitignore") || path.ends_with(".gitmodules"));
        if rules_changed && self.untracked()?.iter().any(|path| !kept_out.covers(path)) {
            self.detach(to)?;
            self.checkpoint(LEFT_OVER)?;
            files::remove(&self.admin.join("set-up"))?;
            self.overwrite(to)?;
        }
        Ok(())
    }
}
