//! Turning whatever is in a worktree into a commit.

use std::path::{Path, PathBuf};

use crate::checkout::{Checkout, Hold};
use crate::error::Result;
use crate::files;
use crate::furnish::KeptOut;
use crate::saved::Saved;
use crate::status::{self, Status};

pub(crate) struct Checkpoint {
    pub(crate) commit: String,
    /// Set if there was anything new.
    pub(crate) saved: Option<Saved>,
}

impl Checkout<'_> {
    /// Commits the files to the branch of the task that the worktree is held for, or else to a
    /// saved ref alone. The files themselves are not touched.
    pub(crate) fn checkpoint(&self, title: &str) -> Result<Checkpoint> {
        let session = self.session;
        self.ensure(|| session.head())?;
        self.each_submodule(|_, submodule| {
            match submodule.admin.exists() && submodule.path.join(".git").exists() {
                true => submodule.checkpoint(title).map(drop),
                false => Ok(()),
            }
        })?;
        let task = self.hold()?.and_then(|Hold { task, at }| Some((task, at?)));
        let kept_out = self.kept_out()?;
        let (status, changed) = self.stage(&kept_out)?;
        let head = match (&status.head, &task) {
            (Some(head), _) | (None, Some((_, head))) => head.clone(),
            (None, None) => session.head()?,
        };

        let mut parents = vec![head.clone()];
        parents.extend(files::read_lines(&self.admin.join("MERGE_HEAD"))?);
        let branch = task
            .as_ref()
            .map(|(task, _)| session.repository.task_branch(task));
        let strayed = branch.as_ref().filter(|branch| **branch != status.branch);
        if let Some(tip) = strayed
            .map(|branch| session.tip(branch))
            .transpose()?
            .flatten()
            && !session.contains(&head, &tip)?
        {
            parents.push(tip);
        }
        let mut secrets: Vec<_> = status
            .entries
            .iter()
            .filter(|entry| entry.staged && kept_out.covers(&entry.path))
            .map(|entry| entry.path.clone())
            .collect();
        if let Some((_, at)) = task
            .as_ref()
            .filter(|(_, at)| *at != head && !kept_out.is_empty())
        {
            let mut committed = self.git.paths(&[
                "log",
                "-z",
                "--format=",
                "--name-only",
                "--no-renames",
                "--diff-merges=first-parent",
                &format!("{at}..{head}"),
                "--",
            ])?;
            committed.retain(|path| kept_out.covers(path));
            if !committed.is_empty() {
                // The worker committed such a file itself, so its commits are folded into one without it.
                parents = vec![at.clone()];
                secrets.extend(committed);
            }
        }
        self.git.reset_entries(&parents[0], secrets.iter())?;

        let mut commit = head.clone();
        if changed || parents != [head.as_str()] {
            let tree = self.git.run(&["write-tree"])?;
            if parents != [head.as_str()] || tree != session.tree_of(&head)? {
                commit = session.commit(
                    &tree,
                    &parents.iter().map(String::as_str).collect::<Vec<_>>(),
                    title,
                    None,
                )?;
            }
        }
        let known = match &task {
            Some((_, at)) => *at == commit,
            None => commit == head && self.is_on_a_ref(&commit)?,
        };
        let label = task.as_ref().map_or(self.worker.as_str(), |(task, _)| task);
        let saved = (!known).then(|| session.save(label, &commit)).transpose()?;
        match (&task, &branch) {
            (Some((task, _)), Some(branch)) if !known || commit != head || strayed.is_some() => {
                session.set_branch(branch, &commit)?;
                if strayed.is_some() {
                    self.attach(branch)?;
                }
                self.set_hold(task, Some(&commit))?;
            }
            (None, _) if commit != head => self.detach(&commit)?,
            _ => {}
        }
        files::remove(&self.admin.join("MERGE_HEAD"))?;
        Ok(Checkpoint { commit, saved })
    }

    /// Whether `commit` would outlive this worktree's HEAD.
    fn is_on_a_ref(&self, commit: &str) -> Result<bool> {
        if files::read_lines(&self.admin.join("rests-at"))? == [commit]
            || self.session.head()? == commit
        {
            return Ok(true);
        }
        Ok(!self
            .session
            .git
            .run(&["for-each-ref", "--count=1", "--contains", commit])?
            .is_empty())
    }

    /// Brings the index up to date, and says whether it may differ from HEAD. `git add` would
    /// start git in every nested repository, under a configuration that the worker wrote.
    fn stage(&self, kept_out: &KeptOut) -> Result<(Status, bool)> {
        let mut status = status::read(&self.git)?;
        let wanted = |path: &Path| !kept_out.covers(path);
        // A nested repository's files are wanted, not a pointer to it. One entry below it in the
        // index makes git see a plain folder; the entry has no file, so it is dropped again below.
        for _ in 0..8 {
            let nested: Vec<_> = status
                .entries
                .iter()
                .filter(|entry| entry.is_repository && wanted(&entry.path))
                .collect();
            if nested.is_empty() {
                break;
            }
            let any_object = self.git.run(&["hash-object", "-w", "--stdin"])?;
            let placeholders = nested.iter().map(|entry| {
                let mut line = std::ffi::OsString::from(format!("100644 {any_object}\t"));
                line.push(entry.path.join(".placeholder"));
                line
            });
            self.git.feed(
                &["update-index", "-z", "--index-info"],
                &files::listing(placeholders),
            )?;
            status = status::read(&self.git)?;
        }
        let (gone, present): (Vec<_>, Vec<_>) = status
            .entries
            .iter()
            .filter(|entry| entry.working != b'.' && wanted(&entry.path))
            .partition(|entry| entry.working == b'D');
        if !gone.is_empty() {
            self.git.feed(
                &["update-index", "--force-remove", "-z", "--stdin"],
                &files::listing(gone.iter().map(|entry| &entry.path)),
            )?;
        }
        self.add(present.iter().map(|entry| &entry.path))?;
        let changed = status.entries.iter().any(|entry| wanted(&entry.path));
        Ok((status, changed))
    }

    /// Stages files, ignored or not.
    pub(crate) fn add<'p>(&self, paths: impl Iterator<Item = &'p PathBuf>) -> Result<()> {
        let listing = files::listing(paths);
        if !listing.is_empty() {
            self.git.feed(
                &[
                    "update-index",
                    "--add",
                    "--remove",
                    "--replace",
                    "-z",
                    "--stdin",
                ],
                &listing,
            )?;
        }
        Ok(())
    }
}
