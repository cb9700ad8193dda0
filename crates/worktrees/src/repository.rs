use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result, at};
use crate::git::{self, Git};

/// A git repository, as one team of workers uses it.
#[derive(Clone, Debug)]
pub struct Repository {
    /// Runs at the top of the project's own checkout.
    pub(crate) git: Git,
    /// The `.git` folder that all worktrees share.
    pub(crate) common: PathBuf,
    /// The project's place within the checkout; usually empty.
    pub(crate) subdir: PathBuf,
    pub(crate) options: Options,
}

/// Where a team's branches and worktrees go, and what a worktree needs.
#[derive(Clone, Debug)]
pub struct Options {
    /// The start of every branch's name, such as `crew/blue`. Teams with different prefixes share a repository safely.
    pub prefix: String,
    /// The folder that holds the worktrees.
    pub folder: PathBuf,
    /// Untracked files and folders to copy from the project, as globs. They are never committed.
    pub bring: Vec<String>,
    /// A shell command to run in a worktree before its first task, and when a dependency file has changed.
    pub setup: Option<String>,
    /// How long that command may take.
    pub setup_limit: Duration,
}

impl Options {
    /// Options with nothing to bring along or set up.
    pub fn new(prefix: impl Into<String>, folder: impl Into<PathBuf>) -> Self {
        Self {
            prefix: prefix.into(),
            folder: folder.into(),
            bring: Vec::new(),
            setup: None,
            setup_limit: crate::checks::DEFAULT_LIMIT,
        }
    }
}

impl Repository {
    /// Opens the repository that `project` is in. It is `None` outside git, and in a folder that git ignores.
    pub fn open(project: &Path, mut options: Options) -> Result<Option<Self>> {
        options
            .prefix
            .split('/')
            .try_for_each(|part| checked(part).map(drop))?;
        options.folder = std::path::absolute(&options.folder).map_err(at(&options.folder))?;
        let mut git = Git {
            dir: project.to_owned(),
            ..Git::default()
        };
        let args = [
            "rev-parse",
            "--path-format=absolute",
            "--show-toplevel",
            "--git-common-dir",
            "--show-prefix",
        ];
        let output = git.attempt(&args, b"")?;
        if git::text(&output.stderr).contains("not a git repository") {
            return Ok(None);
        }
        let places: Vec<_> = output
            .stdout
            .split(|byte| *byte == b'\n')
            .map(crate::files::path_from)
            .collect();
        let (true, [root, common, subdir, _]) = (output.status.success(), places.as_slice()) else {
            return Err(git.failure(&args, &output));
        };
        if !subdir.as_os_str().is_empty() && git.ask(&["check-ignore", "-q", "."])?.is_some() {
            return Ok(None);
        }
        git.dir.clone_from(root);
        git.settings = settings_for(&git)?;
        let mut repository = Self {
            git,
            common: common.clone(),
            subdir: subdir.components().collect(),
            options,
        };
        let prefix = &repository.options.prefix;
        repository.git.owned = vec![
            format!("refs/heads/{prefix}/"),
            format!("refs/{prefix}/"),
            format!("worktrees/{}", repository.admin_name("")),
        ];
        Ok(Some(repository))
    }

    /// Where a worker works, whether or not its worktree exists yet.
    pub fn workdir(&self, worker: &str) -> PathBuf {
        self.options
            .folder
            .join(worker)
            .join(&self.subdir)
            .components()
            .collect()
    }

    /// The name of a unit's integration branch.
    pub fn unit_branch(&self, unit: &str) -> String {
        format!("{}/{unit}", self.options.prefix)
    }

    /// Whether any task of a unit has been started.
    pub fn has_unit(&self, unit: &str) -> bool {
        self.record("units").join(unit).is_file()
    }

    /// Whether a task, or with none any task, has landed on a unit's integration branch.
    pub fn has_landed(&self, unit: &str, task: Option<&str>) -> Result<bool> {
        if !self.has_unit(unit) {
            return Ok(false);
        }
        let session = self.reader();
        let (base, tip) = (
            session.origin(unit)?.base,
            session.existing_tip(&self.unit_branch(unit))?,
        );
        match task {
            Some(task) => Ok(session
                .landing_of(&self.task_branch(checked(task)?), &base, &tip)?
                .is_some()),
            None => Ok(tip != base),
        }
    }

    /// The name of a task's branch.
    pub fn task_branch(&self, task: &str) -> String {
        format!("{}/task/{task}", self.options.prefix)
    }

    /// The files with uncommitted changes in the project's own checkout, which workers do not see.
    pub fn uncommitted(&self) -> Result<Vec<PathBuf>> {
        let mut paths: Vec<_> = crate::status::glance(&self.git)?
            .entries
            .into_iter()
            .map(|entry| entry.path)
            .collect();
        let brought = self.files_to_bring()?;
        paths.retain(|path| !brought.iter().any(|brought| path.starts_with(brought)));
        Ok(paths)
    }

    /// Has git ignore paths, relative to the project, in its own checkout too, through `.git/info/exclude`.
    pub fn exclude(&self, paths: &[impl AsRef<Path>]) -> Result<()> {
        let _session = self.lock()?;
        let file = self.common.join("info/exclude");
        let old = crate::files::read(&file)?.unwrap_or_default();
        let mut new = old.clone();
        for path in paths {
            let line = format!("/{}", self.subdir.join(path).display()).replace('[', r"\[");
            if !git::text(&new).lines().any(|known| known == line) {
                new.extend(
                    new.last()
                        .is_some_and(|last| *last != b'\n')
                        .then_some(b'\n'),
                );
                new.extend(format!("{line}\n").bytes());
            }
        }
        if new == old {
            Ok(())
        } else {
            crate::files::replace(&file, new)
        }
    }

    /// Our locks and records, beside git's own.
    pub(crate) fn record(&self, name: &str) -> PathBuf {
        self.common
            .join("teams")
            .join(&self.options.prefix)
            .join(name)
    }

    /// A worktree's name under `.git/worktrees`.
    pub(crate) fn admin_name(&self, worker: &str) -> String {
        format!("{}.{worker}", self.options.prefix.replace('/', "."))
    }
}

/// A name that is safe in a path, a ref and a pattern.
pub(crate) fn checked(name: &str) -> Result<&str> {
    let usable = name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| !c.is_ascii() || c.is_alphanumeric() || matches!(c, '-' | '_'));
    if usable {
        Ok(name)
    } else {
        Err(Error::Name(name.to_owned()))
    }
}

/// Supplies an identity where there is none, and pins filters that are scripts in the project to
/// the project's own copy, since a worker can rewrite the one in its worktree.
fn settings_for(git: &Git) -> Result<Vec<String>> {
    let wanted = r"^(user\.(name|email)|filter\..*\.(clean|smudge|process))$";
    let found = git
        .ask(&["config", "-z", "--get-regexp", wanted])?
        .unwrap_or_default();
    let found: Vec<_> = found
        .split('\0')
        .filter_map(|entry| entry.split_once('\n'))
        .collect();
    let mut settings = Vec::new();
    for (key, fallback) in [("user.name", "Shogun"), ("user.email", "shogun@localhost")] {
        if found
            .iter()
            .rfind(|(name, _)| *name == key)
            .is_none_or(|(_, value)| value.is_empty())
        {
            settings.push(format!("{key}={fallback}"));
        }
    }
    for (key, command) in found.iter().filter(|(key, _)| key.starts_with("filter.")) {
        if command
            .split([' ', '"', '\''])
            .any(|word| Path::new(word).is_relative() && git.dir.join(word).is_file())
        {
            settings.push(format!(
                "{key}=cd '{}' && {command}",
                git.dir.to_string_lossy().replace('\'', r"'\''")
            ));
        }
    }
    Ok(settings)
}
