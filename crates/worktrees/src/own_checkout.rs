//! Moving a branch that the person may have checked out, without touching their uncommitted work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::git::{self, Git};
use crate::session::Session;
use crate::{Obstacle, files, status};

impl Session<'_> {
    /// Moves `reference` (a full ref, or `HEAD`) from `old` forward to `new`, with the files of the
    /// checkout that is on it. `Ok(false)` means that it is no longer at `old`.
    pub(crate) fn advance(
        &self,
        reference: &str,
        old: &str,
        new: &str,
    ) -> Result<Result<bool, Obstacle>> {
        let current = self.resolve(reference)?;
        if current.as_ref().is_some_and(|current| current != old) {
            return Ok(Ok(false));
        }
        if self.is_being_rebased(reference)? {
            return Ok(Err(Obstacle::Refused("a rebase of it is under way".into())));
        }
        let ref_lock = self.repository.common.join(format!("{reference}.lock"));
        let Some(dir) = self.checkout_on(reference)? else {
            let update = || {
                self.git.run(&[
                    "update-ref",
                    reference,
                    new,
                    current.as_deref().unwrap_or_default(),
                ])
            };
            return self
                .taking_shared_locks(&[ref_lock], update)
                .map(|_| Ok(true));
        };

        let git = self.git.in_dir(&dir);
        let changed: BTreeSet<_> = self.changed_paths(old, new)?.into_iter().collect();
        let mut in_the_way: BTreeSet<_> = status::glance(&git)?
            .entries
            .into_iter()
            .map(|entry| entry.path)
            .filter(|path| changed.contains(path))
            .collect();
        // Ignored files are uncommitted work too.
        let added = self.git.paths(&[
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--diff-filter=A",
            old,
            new,
        ])?;
        in_the_way.extend(added.into_iter().filter(|path| {
            dir.join(path)
                .symlink_metadata()
                .is_ok_and(|entry| !entry.is_dir())
        }));
        if !in_the_way.is_empty() {
            return Ok(Err(Obstacle::Uncommitted(in_the_way.into_iter().collect())));
        }

        let git_dir = PathBuf::from(git.run(&["rev-parse", "--absolute-git-dir"])?);
        let mut locks = [
            "index.lock",
            "HEAD.lock",
            "ORIG_HEAD.lock",
            "AUTO_MERGE.lock",
        ]
        .map(|name| git_dir.join(name))
        .to_vec();
        locks.extend([ref_lock, self.repository.common.join("packed-refs.lock")]);
        let note = self.repository.record("merging");
        files::replace(
            &note,
            files::listing([dir.as_path(), Path::new(old), Path::new(new)]),
        )?;
        let args = [
            "merge",
            "-q",
            "--ff-only",
            "--no-autostash",
            "--no-overwrite-ignore",
            "--no-verify-signatures",
            "--no-squash",
            new,
        ];
        let output = self.taking_shared_locks(&locks, || {
            let output = git.attempt(&args, b"")?;
            // With no exit code git was killed, and the notes must stay for the next session.
            if output.status.code().is_none() {
                Err(git.failure(&args, &output))
            } else {
                Ok(output)
            }
        })?;
        if output.status.success() {
            return files::remove(&note).map(|()| Ok(true));
        }
        // A full disk can stop it halfway too. If the index is locked, it never began.
        if locks[0].exists() {
            files::remove(&note)?
        } else {
            self.roll_back_torn_merge()?
        }
        Ok(Err(Obstacle::Refused(git::text(&output.stderr))))
    }

    fn changed_paths(&self, old: &str, new: &str) -> Result<Vec<PathBuf>> {
        self.git
            .paths(&["diff-tree", "-r", "-z", "--name-only", old, new])
    }

    fn checkout_on(&self, reference: &str) -> Result<Option<PathBuf>> {
        if reference == "HEAD" || self.current_branch()?.as_deref() == Some(reference) {
            return Ok(Some(self.git.dir.clone()));
        }
        let listing = self
            .git
            .feed(&["worktree", "list", "--porcelain", "-z"], b"")?;
        let mut dir = None;
        for record in files::records(&listing) {
            if let Some(path) = record.strip_prefix(b"worktree ") {
                dir = Some(files::path_from(path));
            } else if record.strip_prefix(b"branch ") == Some(reference.as_bytes()) {
                // A worker that strayed onto the branch does not make its worktree the person's.
                let ours = self.repository.options.folder.canonicalize().ok();
                return Ok(dir.filter(|dir| {
                    dir.is_dir()
                        && dir.canonicalize().ok().as_deref().and_then(Path::parent)
                            != ours.as_deref()
                }));
            }
        }
        Ok(None)
    }

    /// During a rebase HEAD is detached, but the branch is still spoken for.
    fn is_being_rebased(&self, reference: &str) -> Result<bool> {
        let linked = self.repository.common.join("worktrees");
        for git_dir in files::names_in(&linked)
            .iter()
            .map(|name| linked.join(name))
            .chain([self.repository.common.clone()])
        {
            for state in ["rebase-merge/head-name", "rebase-apply/head-name"] {
                if files::read_lines(&git_dir.join(state))? == [reference] {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Puts back the files that a fast-forward had written when it was killed. Each was clean when
    /// it began, so one that is now missing, empty or as in the new commit is our doing.
    pub(crate) fn roll_back_torn_merge(&self) -> Result<()> {
        let note = self.repository.record("merging");
        let Some(listing) = files::read(&note)? else {
            return Ok(());
        };
        if let [dir, old, new] = files::records(&listing).collect::<Vec<_>>()[..] {
            let (git, old, new) = (
                self.git.in_dir(&files::path_from(dir)),
                git::text(old),
                git::text(new),
            );
            if git.dir.is_dir()
                && git
                    .ask(&["rev-parse", "-q", "--verify", "HEAD"])?
                    .is_none_or(|head| head == old)
            {
                self.roll_back(&git, &old, &new)?;
            }
        }
        files::remove(&note)
    }

    fn roll_back(&self, git: &Git, old: &str, new: &str) -> Result<()> {
        let changed = self.changed_paths(old, new)?;
        // The comparison uses an index of our own, so that being killed again harms nothing.
        let mut scratch = git.clone();
        let index = self.repository.record("merging-index");
        files::remove(&index.with_extension("lock"))?;
        scratch.env.push(("GIT_INDEX_FILE", index));
        scratch.run(&["read-tree", new])?;
        let edited: BTreeSet<_> = status::read(&scratch)?
            .entries
            .into_iter()
            .filter(|entry| entry.working != b'.')
            .map(|entry| entry.path)
            .collect();
        let in_new: BTreeSet<_> = scratch.paths(&["ls-files", "-z"])?.into_iter().collect();
        for path in changed.iter().filter(|path| {
            in_new.contains(*path) && !files::crosses_link(&git.dir, path.parent().unwrap_or(path))
        }) {
            let file = git.dir.join(path);
            if file
                .symlink_metadata()
                .is_ok_and(|entry| !entry.is_dir() && (entry.len() == 0 || !edited.contains(path)))
            {
                files::remove(&file)?;
                // Folders that it alone made go too; one with anything else in it stays.
                let _ = file
                    .ancestors()
                    .skip(1)
                    .take_while(|folder| *folder != git.dir)
                    .try_for_each(std::fs::remove_dir);
            }
        }
        let index_lock =
            PathBuf::from(git.run(&["rev-parse", "--absolute-git-dir"])?).join("index.lock");
        self.taking_shared_locks(&[index_lock], || {
            git.reset_entries(old, changed.iter())?;
            let changed: BTreeSet<_> = changed.iter().collect();
            let missing = git.paths(&["ls-files", "-z", "--deleted"])?;
            git.feed(
                &["checkout-index", "-u", "-z", "--stdin"],
                &files::listing(missing.iter().filter(|path| changed.contains(path))),
            )
            .map(drop)
        })
    }
}
