//! Checkpoints, each under a ref of its own.

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;

use crate::error::{Error, Result, at};
use crate::session::Session;
use crate::{Repository, files};

/// Work that was saved from a worktree. Its ref is never deleted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Saved {
    /// The task, or else the worker, and the start of the commit's id: `t3-1a2b3c4d5e`.
    pub name: String,
    /// The full name of its ref, for any git command.
    pub reference: String,
    /// The commit's id.
    pub commit: String,
}

impl Session<'_> {
    pub(crate) fn save(&self, label: &str, commit: &str) -> Result<Saved> {
        let saved = self
            .repository
            .saved_as(&format!("{label}-{commit:.10}"), commit);
        // No later call uses this name again, so none would meet its stale lock and clear it.
        let lock = self
            .repository
            .common
            .join(format!("{}.lock", saved.reference));
        self.taking_shared_locks(&[lock], || {
            self.git.run(&["update-ref", &saved.reference, commit])
        })?;
        Ok(saved)
    }
}

impl Repository {
    fn saved_as(&self, name: &str, commit: &str) -> Saved {
        Saved {
            name: name.to_owned(),
            reference: format!("refs/{}/saved/{name}", self.options.prefix),
            commit: commit.to_owned(),
        }
    }

    /// The saved work that the project's HEAD does not contain, newest first, each with its date and subject.
    pub fn saved(&self) -> Result<Vec<(Saved, String)>> {
        let folder = self.saved_as("", "").reference;
        let head = self.reader().head()?;
        let unmerged = format!("--no-merged={head}");
        let format = "--format=%(refname) %(objectname) %(committerdate:format-local:%Y-%m-%d %H:%M)  %(subject)";
        let listing = self
            .git
            .run(&["for-each-ref", &unmerged, format, &folder])?;
        let parse = |line: &str| {
            let (name, rest) = line.strip_prefix(&folder)?.split_once(' ')?;
            let (commit, summary) = rest.split_once(' ')?;
            Some((self.saved_as(name, commit), summary.to_owned()))
        };
        let mut saved: Vec<_> = listing.lines().filter_map(parse).collect();
        // Dates alone cannot order two checkpoints of the same second.
        let history = self.git.run(&[
            "rev-list",
            "--date-order",
            &format!("--glob={folder}*"),
            "--not",
            &head,
        ])?;
        let places: HashMap<_, _> = history.lines().zip(0..).collect();
        saved.sort_by_key(|(saved, _)| places.get(saved.commit.as_str()).copied());
        Ok(saved)
    }

    /// Writes the whole tree of the saved work `name` into a new or empty folder.
    pub fn restore(&self, name: &str, folder: &Path) -> Result<()> {
        let session = self.reader();
        let commit = session.resolve(&self.saved_as(name, "").reference)?;
        let commit = commit.ok_or_else(|| Error::NotFound(format!("saved work named `{name}`")))?;
        if !files::names_in(folder).is_empty() {
            return Err(at(folder)(std::io::ErrorKind::DirectoryNotEmpty.into()));
        }
        let folder = std::fs::create_dir_all(folder)
            .and_then(|()| folder.canonicalize())
            .map_err(at(folder))?;
        let scratch = tempfile::tempdir().map_err(at(&folder))?;
        let mut git = session.git.in_dir(&folder);
        git.env.extend([
            ("GIT_DIR", self.common.clone()),
            ("GIT_WORK_TREE", folder),
            ("GIT_INDEX_FILE", scratch.path().join("index")),
        ]);
        git.run(&[
            "read-tree",
            "--reset",
            "-u",
            "--no-sparse-checkout",
            &commit,
        ])
        .map(drop)
    }
}
