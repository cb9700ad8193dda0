//! Refs, commits and merges, all made without a working tree.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::repository::checked;
use crate::session::Session;
use crate::{files, git};

pub(crate) struct Merged {
    /// With conflict markers in `conflicts`.
    pub(crate) tree: String,
    pub(crate) conflicts: Vec<PathBuf>,
}

/// Where a unit started.
pub(crate) struct Origin {
    pub(crate) base: String,
    /// The full name of the branch; `None` for a detached HEAD.
    pub(crate) branch: Option<String>,
}

impl Session<'_> {
    pub(crate) fn resolve(&self, name: &str) -> Result<Option<String>> {
        self.git.ask(&[
            "rev-parse",
            "-q",
            "--verify",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ])
    }

    pub(crate) fn existing_commit(&self, name: &str) -> Result<String> {
        self.resolve(name)?
            .ok_or_else(|| Error::NotFound(format!("commit {name}")))
    }

    /// The ref that one of our branches is kept under once clean-up has removed it.
    pub(crate) fn retired(&self, branch: &str) -> String {
        let prefix = &self.repository.options.prefix;
        format!(
            "refs/{prefix}/retired{}",
            branch.strip_prefix(prefix).unwrap_or(branch)
        )
    }

    pub(crate) fn tip(&self, branch: &str) -> Result<Option<String>> {
        match self.resolve(&format!("refs/heads/{branch}"))? {
            None => self.resolve(&self.retired(branch)),
            tip => Ok(tip),
        }
    }

    pub(crate) fn existing_tip(&self, branch: &str) -> Result<String> {
        self.tip(branch)?
            .ok_or_else(|| Error::NotFound(format!("branch {branch}")))
    }

    pub(crate) fn set_branch(&self, branch: &str, commit: &str) -> Result<()> {
        self.git
            .run(&["update-ref", &format!("refs/heads/{branch}"), commit])
            .map(drop)
    }

    pub(crate) fn contains(&self, tip: &str, commit: &str) -> Result<bool> {
        Ok(tip == commit
            || self
                .git
                .ask(&["merge-base", "--is-ancestor", commit, tip])?
                .is_some())
    }

    pub(crate) fn tree_of(&self, commit: &str) -> Result<String> {
        self.git.run(&["rev-parse", &format!("{commit}^{{tree}}")])
    }

    pub(crate) fn empty_tree(&self) -> Result<String> {
        self.git
            .run(&["hash-object", "-w", "-t", "tree", "--stdin"])
    }

    /// Commits under a one-line subject, so that no text of a worker's can pass for a trailer.
    pub(crate) fn commit(
        &self,
        tree: &str,
        parents: &[&str],
        title: &str,
        trailer: Option<&str>,
    ) -> Result<String> {
        let line = title
            .lines()
            .find(|line| !line.trim().is_empty())
            .unwrap_or("Checkpoint");
        let subject: String = line
            .trim()
            .chars()
            .filter(|c| !c.is_control())
            .take(100)
            .collect();
        let mut args = vec!["commit-tree", tree, "-m", &subject];
        args.extend(trailer.into_iter().flat_map(|trailer| ["-m", trailer]));
        args.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        self.git.run(&args)
    }

    pub(crate) fn merge_trees(&self, ours: &str, theirs: &str) -> Result<Merged> {
        let args = [
            "merge-tree",
            "--write-tree",
            "-z",
            "--name-only",
            "--no-messages",
            "--allow-unrelated-histories",
            ours,
            theirs,
        ];
        let output = self.git.attempt(&args, b"")?;
        let mut records = files::records(&output.stdout);
        let (Some(code @ (0 | 1)), Some(tree)) = (output.status.code(), records.next()) else {
            return Err(self.git.failure(&args, &output));
        };
        let mut conflicts: Vec<_> = records.map(files::path_from).collect();
        if code == 1 && conflicts.is_empty() {
            conflicts.push("(a renamed folder)".into());
        }
        Ok(Merged {
            tree: git::text(tree),
            conflicts,
        })
    }

    /// The line that marks the merge commit which brought `branch` in.
    pub(crate) fn trailer(branch: &str) -> String {
        format!("Landed-branch: {branch}")
    }

    /// The commit since `base` on the main line of `tip` that brought `branch` in.
    pub(crate) fn landing_of(&self, branch: &str, base: &str, tip: &str) -> Result<Option<String>> {
        let grep = format!("--grep=^{}$", Self::trailer(branch));
        let found = self.git.run(&[
            "rev-list",
            "-1",
            "--first-parent",
            "--merges",
            &grep,
            tip,
            &format!("^{base}"),
            "--",
        ])?;
        Ok(Some(found).filter(|found| !found.is_empty()))
    }

    /// The project's HEAD. With no commit yet, it is an empty one that is the same every time.
    pub(crate) fn head(&self) -> Result<String> {
        if let Some(head) = self.resolve("HEAD")? {
            return Ok(head);
        }
        let mut git = self.git.clone();
        git.env.extend(
            ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"]
                .map(|name| (name, "2000-01-01T00:00:00Z".into())),
        );
        git.run(&[
            "commit-tree",
            &self.empty_tree()?,
            "-m",
            "Start the project",
        ])
    }

    pub(crate) fn current_branch(&self) -> Result<Option<String>> {
        self.git.ask(&["symbolic-ref", "-q", "HEAD"])
    }

    /// The tip of a unit's integration branch, which starts at the project's HEAD on first use.
    pub(crate) fn open_unit(&self, unit: &str) -> Result<String> {
        let branch = self.repository.unit_branch(checked(unit)?);
        if let Some(tip) = self.tip(&branch)? {
            return Ok(tip);
        }
        let base = self.head()?;
        let origin = format!("{base}\n{}", self.current_branch()?.unwrap_or_default());
        files::replace(&self.repository.record("units").join(unit), origin)?;
        self.set_branch(&branch, &base)?;
        Ok(base)
    }

    pub(crate) fn origin(&self, unit: &str) -> Result<Origin> {
        let mut lines =
            files::read_lines(&self.repository.record("units").join(checked(unit)?))?.into_iter();
        let base = lines
            .next()
            .ok_or_else(|| Error::NotFound(format!("branch for {unit} yet")))?;
        Ok(Origin {
            base,
            branch: lines.next(),
        })
    }
}
