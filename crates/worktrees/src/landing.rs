//! The merge queue of one unit.

use std::path::PathBuf;

use crate::error::Result;
use crate::repository::checked;
use crate::session::{self, Session};
use crate::{Checks, Failure, Repository, files};

/// The worktree that checks run in. No worker can have this name.
pub(crate) const CHECKS_WORKTREE: &str = "_checks";

/// A task's work, ready to land.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The task.
    pub task: String,
    /// The commit that was accepted; later commits on the task's branch stay behind.
    pub commit: String,
    /// The subject of the merge commit.
    pub title: String,
}

/// What became of a [`Submission`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Landing {
    /// It is on the integration branch.
    Landed,
    /// It conflicts with what has landed, in these files.
    Conflict(Vec<PathBuf>),
    /// The tree with it merged in fails a check.
    Failed(Failure),
}

impl Repository {
    /// Runs the checks on a commit, in a worktree kept for that. Ignored files, such as build
    /// output, stay there from run to run.
    pub fn check(&self, commit: &str, checks: &Checks) -> Result<Option<Failure>> {
        if checks.commands().is_empty() {
            return Ok(None);
        }
        let _in_use = session::acquire(&self.record("checks-lock"))?;
        let set_up = {
            let session = self.lock()?;
            let checkout = session.checkout(CHECKS_WORKTREE);
            let commit = &session.existing_commit(commit)?;
            checkout.ensure(|| Ok(commit.clone()))?;
            checkout.overwrite(commit)?;
            checkout.detach(commit)?;
            let kept_out = checkout.kept_out()?;
            for stray in checkout
                .untracked()?
                .iter()
                .filter(|path| !kept_out.covers(path))
            {
                files::remove(&checkout.path.join(stray))?;
            }
            checkout.bring()?;
            checkout.due_set_up()?
        };
        match set_up.map(|set_up| set_up.run(self)).transpose()?.flatten() {
            None => checks.run(&self.workdir(CHECKS_WORKTREE)),
            failure => Ok(failure),
        }
    }

    /// Lands submissions on a unit's integration branch, in order, and calls `report` for each as it is settled.
    ///
    /// They are merged and checked together; a batch that fails is halved until the culprit stands
    /// alone. One that has landed before is reported as landed and not merged again. `wanted` is asked
    /// just before the branch moves, and a submission that it turns down is dropped unreported.
    pub fn land(
        &self,
        unit: &str,
        submissions: &[Submission],
        checks: &Checks,
        wanted: impl Fn(&Submission) -> bool,
        mut report: impl FnMut(&Submission, Landing),
    ) -> Result<()> {
        let branch = self.unit_branch(checked(unit)?);
        let mut queue: Vec<_> = submissions.iter().collect();
        let mut batch_limit = queue.len();
        loop {
            queue.retain(|submission| wanted(submission));
            if queue.is_empty() {
                return Ok(());
            }
            let tip = self.reader().existing_tip(&branch)?;
            let (merged, count, conflicts) = self
                .reader()
                .merge_in_turn(&tip, &queue[..batch_limit.min(queue.len())])?;
            if count == 0 {
                report(queue.remove(0), Landing::Conflict(conflicts));
                continue;
            }
            let failure = if merged == tip {
                None
            } else {
                self.check(&merged, checks)?
            };
            match failure {
                Some(_) if count > 1 => batch_limit = count / 2,
                Some(failure) => {
                    report(queue.remove(0), Landing::Failed(failure));
                    batch_limit = queue.len();
                }
                None if queue[..count].iter().all(|submission| wanted(submission)) => {
                    let moved =
                        self.lock()?
                            .advance(&format!("refs/heads/{branch}"), &tip, &merged)?;
                    match moved {
                        Ok(true) => queue
                            .drain(..count)
                            .for_each(|submission| report(submission, Landing::Landed)),
                        // Somebody committed to the branch meanwhile, so all is merged and checked anew.
                        Ok(false) => {}
                        Err(obstacle) => {
                            return Err(crate::Error::Git {
                                command: "merge".into(),
                                dir: self.git.dir.clone(),
                                message: obstacle.to_string(),
                            });
                        }
                    }
                }
                None => {}
            }
        }
    }
}

impl Session<'_> {
    /// Merges submissions up to the first that conflicts, since the one that it conflicts with may
    /// yet fail. Returns the last commit, how many went in, and the next one's conflicts.
    fn merge_in_turn(
        &self,
        tip: &str,
        batch: &[&Submission],
    ) -> Result<(String, usize, Vec<PathBuf>)> {
        let mut tip = tip.to_owned();
        for (count, submission) in batch.iter().enumerate() {
            let commit = self.existing_commit(&submission.commit)?;
            if self.contains(&tip, &commit)? {
                continue;
            }
            let merged = self.merge_trees(&tip, &commit)?;
            if !merged.conflicts.is_empty() {
                return Ok((tip, count, merged.conflicts));
            }
            let trailer = Self::trailer(&self.repository.task_branch(checked(&submission.task)?));
            tip = self.commit(
                &merged.tree,
                &[&tip, &commit],
                &submission.title,
                Some(&trailer),
            )?;
        }
        Ok((tip, batch.len(), Vec::new()))
    }
}
