//! Carrying a task's branch between repositories that share no remote.

use std::path::Path;

use crate::error::{Error, Result, at};
use crate::repository::checked;
use crate::{Repository, Saved};

impl Repository {
    /// Makes an empty repository in `folder`, for bundles to be imported into, unless it has one.
    pub fn create(folder: &Path) -> Result<()> {
        let git = crate::git::Git {
            dir: folder.to_owned(),
            ..Default::default()
        };
        git.run(&["init", "--quiet"]).map(drop)
    }

    /// Writes a task's branch to a git bundle, leaving out history that the receiver `has`.
    /// Returns the branch's tip, which the bundle always holds.
    pub fn export(&self, task: &str, has: &[String], bundle: &Path) -> Result<String> {
        let (session, branch) = (self.lock()?, self.task_branch(checked(task)?));
        let tip = session.existing_tip(&branch)?;
        session.set_branch(&branch, &tip)?;
        let mut revisions = format!("refs/heads/{branch}\n");
        for commit in has {
            match session.resolve(commit)? {
                // Git will not write an empty bundle.
                Some(commit) if session.contains(&commit, &tip)? => {
                    revisions += &format!("^{tip}^@\n")
                }
                Some(commit) => revisions += &format!("^{commit}\n"),
                None => {}
            }
        }
        let bundle = std::path::absolute(bundle).map_err(at(bundle))?;
        session.git.feed(
            &[
                "bundle",
                "create",
                "-q",
                &bundle.to_string_lossy(),
                "--stdin",
            ],
            revisions.as_bytes(),
        )?;
        Ok(tip)
    }

    /// Takes in a bundle from [`export`](Self::export) as saved work of `task`. No branch moves,
    /// whatever the bundle calls its ref.
    pub fn import(&self, task: &str, bundle: &Path) -> Result<Saved> {
        let session = self.lock()?;
        let bundle = std::path::absolute(bundle).map_err(at(bundle))?;
        let heads = session
            .git
            .run(&["bundle", "unbundle", &bundle.to_string_lossy()])?;
        let commit = session.resolve(heads.split(' ').next().unwrap_or_default())?;
        let commit =
            commit.ok_or_else(|| Error::NotFound(format!("commit in {}", bundle.display())))?;
        // A bundle can name a commit without holding all that it needs.
        session.git.run(&[
            "rev-list",
            "--quiet",
            "--objects",
            &commit,
            "--not",
            "--all",
        ])?;
        session.save(checked(task)?, &commit)
    }

    /// Makes saved work the tip of a task's branch. What was there is saved, and its worktree released.
    pub fn adopt(&self, task: &str, work: &Saved) -> Result<()> {
        let (session, branch) = (self.lock()?, self.task_branch(checked(task)?));
        if let Some(checkout) = session.holder(task)? {
            checkout.vacate()?;
        }
        if let Some(old) = session.tip(&branch)?
            && !session.contains(&work.commit, &old)?
        {
            session.save(task, &old)?;
        }
        session.set_branch(&branch, &work.commit)
    }
}
