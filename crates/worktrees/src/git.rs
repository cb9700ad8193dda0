//! The one place where git is started.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Error, Result, at};
use crate::files;

/// Hooks and monitors may be files in the tree, which a worker can write. The rest keeps a call
/// durable, quick and free of background work.
const SETTINGS: [&str; 9] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "submodule.recurse=false",
    "core.fsync=loose-object,reference",
    "core.fsyncMethod=batch",
    "checkout.workers=0",
    "gc.auto=0",
    "maintenance.auto=false",
    "log.showSignature=false",
];

/// What a git hook that started us would have set for another repository.
pub(crate) const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

/// A lock file on one of our refs or worktrees that is this old has lost its owner.
const STALE_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Default)]
pub(crate) struct Git {
    pub(crate) dir: PathBuf,
    pub(crate) env: Vec<(&'static str, PathBuf)>,
    pub(crate) settings: Vec<String>,
    /// A lock file whose path holds one of these is ours.
    pub(crate) owned: Vec<String>,
    /// The session's lock is git's standard input. If we are killed, the lock is therefore held
    /// until git has ended too.
    pub(crate) lock: Option<Arc<File>>,
}

impl Git {
    pub(crate) fn in_dir(&self, dir: &Path) -> Self {
        Self {
            dir: dir.to_owned(),
            ..self.clone()
        }
    }

    /// The output, without its last line break.
    pub(crate) fn run(&self, args: &[&str]) -> Result<String> {
        self.feed(args, b"").map(|output| text(&output))
    }

    /// For commands whose exit status 1 means "no".
    pub(crate) fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        let output = self.attempt(args, b"")?;
        match output.status.code() {
            Some(0) => Ok(Some(text(&output.stdout))),
            Some(1) => Ok(None),
            _ => Err(self.failure(args, &output)),
        }
    }

    pub(crate) fn paths(&self, args: &[&str]) -> Result<Vec<PathBuf>> {
        Ok(files::records(&self.feed(args, b"")?)
            .map(files::path_from)
            .collect())
    }

    pub(crate) fn feed(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let output = self.attempt(args, input)?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(self.failure(args, &output))
        }
    }

    /// Sets the index's entries for `paths` to what they are in `commit`.
    pub(crate) fn reset_entries<'p>(
        &self,
        commit: &str,
        paths: impl Iterator<Item = &'p PathBuf>,
    ) -> Result<()> {
        let listing = files::listing(paths);
        // With no path, git would reset every entry.
        if !listing.is_empty() {
            self.feed(
                &[
                    "--literal-pathspecs",
                    "reset",
                    "-q",
                    "--pathspec-from-file=-",
                    "--pathspec-file-nul",
                    commit,
                ],
                &listing,
            )?;
        }
        Ok(())
    }

    /// Runs git, and again if it met a lock file that was soon released or is ours and stale.
    pub(crate) fn attempt(&self, args: &[&str], input: &[u8]) -> Result<Output> {
        let mut waits = 0;
        loop {
            let output = self.spawn(args, input)?;
            let message = String::from_utf8_lossy(&output.stderr);
            let blocker = message
                .split_once(".lock': File exists")
                .and_then(|(before, _)| before.split_once("Unable to create '"));
            let Some((_, locked)) = blocker.filter(|_| !output.status.success() && waits < 50)
            else {
                return Ok(output);
            };
            let lock = self.dir.join(format!("{locked}.lock"));
            let young = lock
                .metadata()
                .and_then(|entry| entry.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age < STALE_AFTER));
            if !young && self.owned.iter().any(|mark| locked.contains(mark)) {
                files::remove(&lock)?;
            } else {
                std::thread::sleep(Duration::from_millis(100));
            }
            waits += 1;
        }
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        for setting in SETTINGS
            .into_iter()
            .chain(self.settings.iter().map(String::as_str))
        {
            command.args(["-c", setting]);
        }
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command
            .args(args)
            .current_dir(&self.dir)
            .env("LC_ALL", "C")
            .envs(self.env.iter().cloned())
            .stdin(Stdio::null());
        command
    }

    fn spawn(&self, args: &[&str], input: &[u8]) -> Result<Output> {
        let mut command = self.command(args);
        if let Some(lock) = &self.lock {
            let fill = || {
                let mut file = lock.try_clone()?;
                file.set_len(0)?;
                file.rewind()?;
                file.write_all(input)?;
                file.rewind()?;
                Ok(file)
            };
            command.stdin(fill().map_err(at(&self.dir))?);
        }
        command.output().map_err(|source| self.unstartable(source))
    }

    pub(crate) fn unstartable(&self, source: std::io::Error) -> Error {
        Error::Spawn {
            program: "git",
            dir: self.dir.clone(),
            source,
        }
    }

    pub(crate) fn failure(&self, args: &[&str], output: &Output) -> Error {
        let command = args
            .iter()
            .find(|arg| !arg.starts_with('-'))
            .unwrap_or(&"")
            .to_string();
        let message = if output.stderr.is_empty() {
            output.status.to_string()
        } else {
            text(&output.stderr)
        };
        Error::Git {
            command,
            dir: self.dir.clone(),
            message,
        }
    }
}

pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .trim_end_matches('\n')
        .to_owned()
}
