//! One worktree: making it, and moving it to another commit.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Result, at};
use crate::git::Git;
use crate::session::Session;
use crate::{Options, Repository, files};

pub(crate) struct Checkout<'s> {
    pub(crate) session: &'s Session<'s>,
    pub(crate) worker: String,
    pub(crate) path: PathBuf,
    /// Its folder under `.git/worktrees`, which also holds our records about it.
    pub(crate) admin: PathBuf,
    /// Bound to `admin`, so the `.git` file in the worktree, which a worker can rewrite, is never read.
    pub(crate) git: Git,
}

/// The task that a worktree is given over to.
pub(crate) struct Hold {
    pub(crate) task: String,
    /// The commit that we last left it at; `None` until its files are all in place.
    pub(crate) at: Option<String>,
}

impl Session<'_> {
    pub(crate) fn checkout(&self, worker: &str) -> Checkout<'_> {
        self.checkout_at(worker, self.repository.options.folder.join(worker))
    }

    fn checkout_at(&self, worker: &str, path: PathBuf) -> Checkout<'_> {
        let admin = self
            .repository
            .common
            .join("worktrees")
            .join(self.repository.admin_name(worker));
        let mut git = self.git.in_dir(&path);
        git.env
            .extend([("GIT_DIR", admin.clone()), ("GIT_WORK_TREE", path.clone())]);
        git.settings.push("core.sparseCheckout=false".into());
        Checkout {
            session: self,
            worker: worker.to_owned(),
            path,
            admin,
            git,
        }
    }

    /// Every worktree of this team.
    pub(crate) fn checkouts(&self) -> Vec<Checkout<'_>> {
        let start = self.repository.admin_name("");
        let names = files::names_in(&self.repository.common.join("worktrees"));
        // A longer prefix of another team's leaves a dot in the rest.
        names
            .iter()
            .filter_map(|name| name.strip_prefix(&start))
            .filter(|worker| !worker.contains('.'))
            .map(|worker| self.checkout(worker))
            .collect()
    }

    pub(crate) fn holder(&self, task: &str) -> Result<Option<Checkout<'_>>> {
        for checkout in self.checkouts() {
            if checkout.hold()?.is_some_and(|hold| hold.task == task) {
                return Ok(Some(checkout));
            }
        }
        Ok(None)
    }
}

impl Checkout<'_> {
    pub(crate) fn hold(&self) -> Result<Option<Hold>> {
        let mut lines = files::read_lines(&self.admin.join("held-for"))?.into_iter();
        Ok(lines.next().map(|task| Hold {
            task,
            at: lines.next(),
        }))
    }

    pub(crate) fn set_hold(&self, task: &str, at: Option<&str>) -> Result<()> {
        files::replace(
            &self.admin.join("held-for"),
            format!("{task}\n{}", at.unwrap_or_default()),
        )
    }

    pub(crate) fn drop_hold(&self) -> Result<()> {
        files::remove(&self.admin.join("held-for"))
    }

    /// Makes the worktree, or mends it. Files that are in its folder already stay as they are.
    /// Returns whether it had to be filled.
    pub(crate) fn ensure(&self, commit: impl FnOnce() -> Result<String>) -> Result<bool> {
        if self.path.is_symlink() {
            files::remove(&self.path)?;
        }
        let filled = self.admin.join("filled");
        if files::names_in(&self.path).is_empty() {
            files::remove(&filled)?;
            files::remove(&self.admin.join("set-up"))?;
        }
        fs::create_dir_all(&self.path).map_err(at(&self.path))?;
        if !self.admin.exists() {
            self.register(&commit()?)?;
        }
        self.link()?;
        if filled.exists() {
            return Ok(false);
        }
        // After a checkout that was cut short, the files cannot be taken for a worker's.
        if files::names_in(&self.path) == [".git"] || self.admin.join("filling").exists() {
            fs::write(self.admin.join("filling"), "").map_err(at(&self.admin))?;
            self.git.run(&["read-tree", "--reset", "-u", "HEAD"])?;
        } else {
            self.git.run(&["read-tree", "--reset", "HEAD"])?;
            let missing = self.git.feed(&["ls-files", "-z", "--deleted"], b"")?;
            self.git
                .feed(&["checkout-index", "-u", "-z", "--stdin"], &missing)?;
        }
        self.update_submodules()?;
        files::remove(&self.admin.join("filling"))?;
        fs::write(&filled, "").map_err(at(&filled))?;
        Ok(true)
    }

    /// Writes the layout of gitrepository-layout(5). `git worktree add` would refuse a folder with
    /// files in it, would choose the name itself, and leaves a broken entry when killed.
    fn register(&self, commit: &str) -> Result<()> {
        let repository = self.session.repository;
        let draft = repository.record("new-worktree");
        files::remove(&draft)?;
        let reftable = repository.common.join("reftable").is_dir();
        let write = || {
            fs::create_dir_all(draft.join(if reftable { "reftable" } else { "refs" }))?;
            fs::write(draft.join("locked"), "managed for a team of workers\n")?;
            fs::write(
                draft.join("commondir"),
                repository.common.as_os_str().as_encoded_bytes(),
            )?;
            fs::write(
                draft.join("HEAD"),
                if reftable {
                    "ref: refs/heads/.invalid\n".to_owned()
                } else {
                    format!("{commit}\n")
                },
            )
        };
        write().map_err(at(&draft))?;
        if reftable {
            let mut git = self.session.git.clone();
            git.env.push(("GIT_DIR", draft.clone()));
            git.run(&["update-ref", "--no-deref", "HEAD", commit])?;
        }
        let publish = || {
            fs::write(draft.join("commondir"), "../..\n")?;
            fs::create_dir_all(repository.common.join("worktrees"))?;
            fs::rename(&draft, &self.admin)
        };
        publish().map_err(at(&self.admin))
    }

    /// Points the worktree and git's record of it at each other, also after the project has moved.
    fn link(&self) -> Result<()> {
        let dot_git = self.path.join(".git");
        if dot_git.is_dir() && !dot_git.is_symlink() {
            // The worker made a repository of its own here, which may hold commits.
            let aside = tempfile::Builder::new()
                .prefix("replaced-git-")
                .tempdir_in(self.session.repository.record(""))
                .map_err(at(&dot_git))?;
            fs::rename(&dot_git, aside.keep().join("git")).map_err(at(&dot_git))?;
        }
        for (file, start, target) in [
            (&self.admin.join("gitdir"), "", &dot_git),
            (&dot_git, "gitdir: ", &self.admin),
        ] {
            let content = [
                start.as_bytes(),
                target.as_os_str().as_encoded_bytes(),
                b"\n",
            ]
            .concat();
            if !file.is_file() || files::read(file)?.as_ref() != Some(&content) {
                files::remove(file)?;
                fs::write(file, content).map_err(at(file))?;
            }
        }
        Ok(())
    }

    /// Makes the files those of `commit`. Whatever differs must have been saved.
    pub(crate) fn overwrite(&self, commit: &str) -> Result<()> {
        self.git.run(&["read-tree", "--reset", "-u", commit])?;
        self.finish_move()
    }

    /// As [`overwrite`](Self::overwrite), for files that are known to be those of `from`. It looks
    /// only at the ones that differ, where a reset looks at all.
    pub(crate) fn switch(&self, from: &str, to: &str) -> Result<()> {
        match self.git.run(&["read-tree", "-m", "-u", from, to]) {
            Ok(_) => self.finish_move(),
            // A file that is kept out of commits stands in the way.
            Err(_) => self.overwrite(to),
        }
    }

    fn finish_move(&self) -> Result<()> {
        for unfinished in [
            "MERGE_HEAD",
            "MERGE_MSG",
            "CHERRY_PICK_HEAD",
            "REVERT_HEAD",
            "rebase-merge",
            "rebase-apply",
            "sequencer",
        ] {
            files::remove(&self.admin.join(unfinished))?;
        }
        self.update_submodules()
    }

    pub(crate) fn detach(&self, commit: &str) -> Result<()> {
        self.git
            .run(&["update-ref", "--no-deref", "HEAD", commit])
            .map(drop)
    }

    pub(crate) fn attach(&self, branch: &str) -> Result<()> {
        self.git
            .run(&["symbolic-ref", "HEAD", &format!("refs/heads/{branch}")])
            .map(drop)
    }

    fn update_submodules(&self) -> Result<()> {
        self.each_submodule(|path, submodule| {
            let recorded = self.git.ask(&[
                "rev-parse",
                "-q",
                "--verify",
                &format!(":0:{}", path.display()),
            ])?;
            let Some(commit) = recorded
                .map(|commit| submodule.session.resolve(&commit))
                .transpose()?
                .flatten()
            else {
                return Ok(());
            };
            if !submodule.ensure(|| Ok(commit.clone()))? {
                submodule.overwrite(&commit)?;
            }
            submodule.detach(&commit)
        })
    }

    /// A submodule that the project has checked out is a worktree of the project's copy. So it
    /// needs no network, and nothing that a worker wrote in `.gitmodules` is acted on.
    pub(crate) fn each_submodule(
        &self,
        mut visit: impl FnMut(&Path, &Checkout) -> Result<()>,
    ) -> Result<()> {
        let project = &self.session.git;
        if !project.dir.join(".gitmodules").is_file() {
            return Ok(());
        }
        let listed = project
            .ask(&[
                "config",
                "-z",
                "-f",
                ".gitmodules",
                "--get-regexp",
                r"\.path$",
            ])?
            .unwrap_or_default();
        for path in listed
            .split('\0')
            .filter_map(|entry| entry.split_once('\n'))
            .map(|(_, path)| Path::new(path))
        {
            let within = path
                .components()
                .all(|part| matches!(part, std::path::Component::Normal(_)));
            if !within
                || !project.dir.join(path).join(".git").exists()
                || files::crosses_link(&self.path, path)
            {
                continue;
            }
            let options = &self.session.repository.options;
            if let Some(repository) = Repository::open(
                &project.dir.join(path),
                Options::new(&options.prefix, &options.folder),
            )? {
                let session = Session {
                    git: Git {
                        lock: project.lock.clone(),
                        ..repository.git.clone()
                    },
                    repository: &repository,
                };
                visit(
                    path,
                    &session.checkout_at(&self.worker, self.path.join(path)),
                )?;
            }
        }
        Ok(())
    }
}
