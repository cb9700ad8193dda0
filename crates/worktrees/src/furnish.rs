//! What a worktree needs beyond its commit: brought-along files and the set-up command.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::checkout::Checkout;
use crate::error::{Error, Result, at};
use crate::{Checks, Failure, Repository, files};

/// When one of these changes, what the set-up command installed may be out of date.
const DEPENDENCY_FILES: [&str; 12] = [
    "package.json",
    "package-lock.json",
    "pnpm-lock.yaml",
    "*.lock",
    "requirements*.txt",
    "pyproject.toml",
    "go.mod",
    "Gemfile",
    "composer.json",
    "pom.xml",
    "build.gradle*",
    "mix.exs",
];

/// Paths in a worktree that are never committed.
pub(crate) struct KeptOut(BTreeSet<PathBuf>);

impl KeptOut {
    pub(crate) fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|part| self.0.contains(part))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A run of the set-up command that is due. It needs no lock.
pub(crate) struct SetUp {
    checks: Checks,
    workdir: PathBuf,
    worker: String,
    fingerprint: Vec<u8>,
}

impl Checkout<'_> {
    pub(crate) fn kept_out(&self) -> Result<KeptOut> {
        let listing = files::read(&self.admin.join("kept-out"))?.unwrap_or_default();
        Ok(KeptOut(
            files::records(&listing).map(files::path_from).collect(),
        ))
    }

    pub(crate) fn keep_out(&self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let KeptOut(mut all) = self.kept_out()?;
        let before = all.len();
        all.extend(paths);
        if all.len() == before {
            Ok(())
        } else {
            files::replace(&self.admin.join("kept-out"), files::listing(&all))
        }
    }

    pub(crate) fn untracked(&self) -> Result<Vec<PathBuf>> {
        self.git
            .paths(&["ls-files", "-z", "--others", "--exclude-standard"])
    }

    /// Copies the files to bring along that are missing here, or newer in the project.
    pub(crate) fn bring(&self) -> Result<()> {
        let repository = self.session.repository;
        let workdir = repository.workdir(&self.worker);
        if !files::crosses_link(&self.path, &repository.subdir) {
            fs::create_dir_all(&workdir).map_err(at(&workdir))?;
        }
        let paths = repository.files_to_bring()?;
        self.keep_out(paths.iter().cloned())?;
        for path in paths
            .iter()
            .filter(|path| !files::crosses_link(&self.path, path))
        {
            let (source, copy) = (repository.git.dir.join(path), self.path.join(path));
            let modified = |path: &Path| path.metadata().and_then(|entry| entry.modified()).ok();
            if copy.is_dir() || modified(&copy) >= modified(&source) {
                continue;
            }
            // It appears whole or not at all.
            let draft = self.path.with_file_name(format!(".{}-copy", self.worker));
            files::remove(&draft)?;
            let copied = Command::new("cp")
                .arg("-RHp")
                .args([&source, &draft])
                .output();
            let copied = copied.map_err(|source| Error::Spawn {
                program: "cp",
                dir: self.path.clone(),
                source,
            })?;
            if !copied.status.success() {
                return Err(at(&source)(std::io::Error::other(crate::git::text(
                    &copied.stderr,
                ))));
            }
            fs::create_dir_all(copy.parent().unwrap_or(&copy))
                .and_then(|()| fs::rename(&draft, &copy))
                .map_err(at(&copy))?;
        }
        Ok(())
    }

    pub(crate) fn due_set_up(&self) -> Result<Option<SetUp>> {
        let repository = self.session.repository;
        let Some(command) = &repository.options.setup else {
            return Ok(None);
        };
        let patterns = DEPENDENCY_FILES.map(|name| format!(":(glob)**/{name}"));
        let args: Vec<_> = ["ls-files", "--stage", "--"]
            .into_iter()
            .chain(patterns.iter().map(String::as_str))
            .collect();
        let fingerprint = [command.as_bytes(), &self.git.feed(&args, b"")?].concat();
        if files::read(&self.admin.join("set-up"))?.as_ref() == Some(&fingerprint) {
            return Ok(None);
        }
        files::remove(&self.admin.join("set-up"))?;
        let checks = Checks::new([command]).with_limit(repository.options.setup_limit);
        Ok(Some(SetUp {
            checks,
            workdir: repository.workdir(&self.worker),
            worker: self.worker.clone(),
            fingerprint,
        }))
    }
}

impl SetUp {
    pub(crate) fn run(self, repository: &Repository) -> Result<Option<Failure>> {
        let failure = self.checks.run(&self.workdir)?;
        let session = repository.lock()?;
        let checkout = session.checkout(&self.worker);
        // What it made belongs to this worktree and to no task.
        checkout.keep_out(checkout.untracked()?)?;
        if failure.is_none() {
            files::replace(&checkout.admin.join("set-up"), self.fingerprint)?;
        }
        Ok(failure)
    }
}

impl Repository {
    /// The untracked paths that match `bring`, from the top of the checkout.
    pub(crate) fn files_to_bring(&self) -> Result<Vec<PathBuf>> {
        let project = self.git.in_dir(&self.git.dir.join(&self.subdir));
        let mut paths = Vec::new();
        for pattern in &self.options.bring {
            let pattern = pattern.trim_end_matches('/');
            // A whole folder is one entry only when it is named outright.
            let whole = if project.dir.join(pattern).is_dir() {
                "--directory"
            } else {
                "--others"
            };
            paths.extend(project.paths(&[
                "ls-files",
                "-z",
                "--full-name",
                "--others",
                whole,
                "--",
                &format!(":(glob){pattern}"),
            ])?);
        }
        paths.retain(|path| !self.options.folder.starts_with(self.git.dir.join(path)));
        Ok(paths
            .iter()
            .map(|path| path.components().collect())
            .collect())
    }
}
