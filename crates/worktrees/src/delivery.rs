//! Merging a unit into the branch that it started from, and taking a landing back.

use std::fmt;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::history::Merged;
use crate::repository::checked;
use crate::session::Session;
use crate::{Checks, Failure, Repository};

/// The outcome of a merge or an undo.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// The change is on the branch, by this call or an earlier one.
    Done {
        /// The branch's short name, or `HEAD`.
        branch: String,
        /// The commit that made the change.
        commit: String,
    },
    /// Nothing was touched.
    Blocked(Obstacle),
}

/// Why a branch was not moved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The unit started from a detached HEAD, or its branch is gone.
    NoBranch,
    /// The branch has conflicting changes in these files.
    Conflict(Vec<PathBuf>),
    /// The resulting tree fails a check.
    Failed(Failure),
    /// These files would change, and have uncommitted changes.
    Uncommitted(Vec<PathBuf>),
    /// Git would not do it, for this reason.
    Refused(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |paths: &[PathBuf]| crate::diff::name_some(paths);
        match self {
            Self::NoBranch => write!(
                f,
                "it started from a detached HEAD, or from a branch that is gone"
            ),
            Self::Conflict(paths) => {
                write!(f, "it conflicts with newer commits in {}", list(paths))
            }
            Self::Failed(failure) => write!(f, "on the resulting tree, {failure}"),
            Self::Uncommitted(paths) => {
                write!(f, "it would touch uncommitted changes in {}", list(paths))
            }
            Self::Refused(why) => write!(f, "git would not move the branch: {why}"),
        }
    }
}

/// What to do to a branch, given its tip.
enum Change {
    Already(String),
    Commit {
        merged: Merged,
        second_parent: Option<String>,
        trailer: String,
        check: bool,
    },
}

impl Repository {
    /// Merges a unit into the branch that it started from. If that branch has moved, the merged
    /// tree must pass the checks first.
    pub fn merge(&self, unit: &str, title: &str, checks: &Checks) -> Result<Delivery> {
        match self.reader().target(unit)? {
            Some(target) => self.merge_into(&target, unit, title, checks),
            None => Ok(Delivery::Blocked(Obstacle::NoBranch)),
        }
    }

    /// As [`merge`](Self::merge), but a unit with no branch to go to goes to whatever is checked out.
    pub fn accept(&self, unit: &str, title: &str, checks: &Checks) -> Result<Delivery> {
        self.merge_into(&self.reader().target_or_head(unit)?, unit, title, checks)
    }

    fn merge_into(
        &self,
        target: &str,
        unit: &str,
        title: &str,
        checks: &Checks,
    ) -> Result<Delivery> {
        let (session, branch) = (self.reader(), self.unit_branch(unit));
        let (base, work) = (session.origin(unit)?.base, session.existing_tip(&branch)?);
        self.change(target, title, checks, |tip| {
            if session.contains(tip, &work)? {
                return Ok(Change::Already(
                    session
                        .landing_of(&branch, &base, tip)?
                        .unwrap_or_else(|| work.clone()),
                ));
            }
            let merged = session.merge_trees(tip, &work)?;
            let check = merged.tree != session.tree_of(&work)?;
            Ok(Change::Commit {
                merged,
                second_parent: Some(work.clone()),
                trailer: Session::trailer(&branch),
                check,
            })
        })
    }

    /// Reverts a task's landing, or with no task a merged unit, by a new commit.
    ///
    /// The commit goes on the branch that the unit was merged into. Before that merge it goes on the
    /// integration branch, which must still pass the checks.
    pub fn undo(
        &self,
        unit: &str,
        task: Option<&str>,
        title: &str,
        checks: &Checks,
    ) -> Result<Delivery> {
        let (session, branch) = (self.reader(), self.unit_branch(unit));
        let (base, work) = (session.origin(unit)?.base, session.existing_tip(&branch)?);
        let target = session.target_or_head(unit)?;
        let merged_into = session.merged_into(&target, &work)?;
        let (before, after) = match (task, &merged_into) {
            (Some(task), _) => {
                let landing =
                    session.landing_of(&self.task_branch(checked(task)?), &base, &work)?;
                let landing =
                    landing.ok_or_else(|| Error::NotFound(format!("landing of {task} to undo")))?;
                (format!("{landing}^"), landing)
            }
            (None, Some(tip)) => match session.landing_of(&branch, &base, tip)? {
                Some(landing) => (format!("{landing}^"), landing),
                None => (base, work),
            },
            (None, None) => {
                return Err(Error::NotFound(format!(
                    "merge of {unit} to undo; its work is only on the branch {branch}"
                )));
            }
        };
        let target = if merged_into.is_some() {
            target
        } else {
            format!("refs/heads/{branch}")
        };
        self.change(&target, title, checks, |tip| {
            // Two throwaway children of the landing make it the merge base.
            let child = |of: &str| session.commit(&session.tree_of(of)?, &[&after], "undo", None);
            let merged = session.merge_trees(&child(tip)?, &child(&before)?)?;
            if merged.conflicts.is_empty() && merged.tree == session.tree_of(tip)? {
                return Ok(Change::Already(tip.to_owned()));
            }
            Ok(Change::Commit {
                merged,
                second_parent: None,
                trailer: format!("This reverts commit {after}."),
                check: merged_into.is_none(),
            })
        })
    }

    /// Plans a change on the tip of `target` and makes it, anew if the tip moves meanwhile.
    fn change(
        &self,
        target: &str,
        title: &str,
        checks: &Checks,
        plan: impl Fn(&str) -> Result<Change>,
    ) -> Result<Delivery> {
        let session = self.reader();
        let done = |commit| {
            Ok(Delivery::Done {
                branch: target.trim_start_matches("refs/heads/").to_owned(),
                commit,
            })
        };
        // Taking the lock mends whatever a killed attempt left.
        drop(self.lock()?);
        loop {
            let tip = match session.resolve(target)? {
                Some(tip) => tip,
                None if target.starts_with(&format!("refs/heads/{}/", self.options.prefix)) => {
                    session.existing_tip(target.trim_start_matches("refs/heads/"))?
                }
                None => session.head()?,
            };
            let (merged, second_parent, trailer, check) = match plan(&tip)? {
                Change::Already(commit) => return done(commit),
                Change::Commit {
                    merged,
                    second_parent,
                    trailer,
                    check,
                } => (merged, second_parent, trailer, check),
            };
            if !merged.conflicts.is_empty() {
                return Ok(Delivery::Blocked(Obstacle::Conflict(merged.conflicts)));
            }
            let parents: Vec<_> = [tip.as_str()]
                .into_iter()
                .chain(second_parent.as_deref())
                .collect();
            let commit = session.commit(&merged.tree, &parents, title, Some(&trailer))?;
            if check && let Some(failure) = self.check(&commit, checks)? {
                return Ok(Delivery::Blocked(Obstacle::Failed(failure)));
            }
            match self.lock()?.advance(target, &tip, &commit)? {
                Ok(true) => return done(commit),
                Ok(false) => {}
                Err(obstacle) => return Ok(Delivery::Blocked(obstacle)),
            }
        }
    }
}

impl Session<'_> {
    /// The branch that a unit started from, if it exists or is checked out with no commit yet.
    fn target(&self, unit: &str) -> Result<Option<String>> {
        let Some(branch) = self.origin(unit)?.branch else {
            return Ok(None);
        };
        let usable =
            self.resolve(&branch)?.is_some() || self.current_branch()?.as_ref() == Some(&branch);
        Ok(usable.then_some(branch))
    }

    pub(crate) fn target_or_head(&self, unit: &str) -> Result<String> {
        match self.target(unit)? {
            Some(target) => Ok(target),
            None => Ok(self.current_branch()?.unwrap_or_else(|| "HEAD".into())),
        }
    }

    /// The tip of `target`, if it contains `work`.
    pub(crate) fn merged_into(&self, target: &str, work: &str) -> Result<Option<String>> {
        match self.resolve(target)? {
            Some(tip) if self.contains(&tip, work)? => Ok(Some(tip)),
            _ => Ok(None),
        }
    }
}
