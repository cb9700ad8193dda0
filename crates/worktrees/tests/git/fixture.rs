use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use shogun_worktrees::{Basis, Checks, Delivery, Landing, Options, Repository, Submission};
use tempfile::TempDir;

/// A project with one unit, `o1`.
pub struct Project {
    pub scratch: TempDir,
    pub dir: PathBuf,
    pub repository: Repository,
}

impl Project {
    pub fn new() -> Self {
        Self::with(
            "git init -qb main; echo one > a; echo one > b; git add .; git commit -qm first",
            |_| {},
        )
    }

    pub fn with(script: &str, configure: impl FnOnce(&mut Options)) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let dir = scratch.path().join("my project");
        fs::create_dir(&dir).unwrap();
        sh(&dir, script);
        let mut options = Options::new("team/blue", scratch.path().join("worktrees"));
        configure(&mut options);
        let repository = Repository::open(&dir, options).unwrap().unwrap();
        Self {
            scratch,
            dir,
            repository,
        }
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        sh(&self.dir, script)
    }

    pub fn start(&self, worker: &str, task: &str) -> PathBuf {
        self.repository
            .start(worker, task, Some(&Basis::new("o1")))
            .unwrap()
            .workdir
    }

    pub fn submit(&self, task: &str) -> Submission {
        Submission {
            task: task.into(),
            commit: self.repository.submit(task, task).unwrap(),
            title: format!("Land {task}"),
        }
    }

    /// Has a worker of the task's own run `script`, and submits the result.
    #[track_caller]
    pub fn work(&self, task: &str, script: &str) -> Submission {
        sh(&self.start(&format!("for-{task}"), task), script);
        self.submit(task)
    }

    pub fn land(&self, submissions: &[Submission], checks: &Checks) -> Vec<Landing> {
        let mut landings = Vec::new();
        self.repository
            .land(
                "o1",
                submissions,
                checks,
                |_| true,
                |_, landing| landings.push(landing),
            )
            .unwrap();
        landings
    }

    #[track_caller]
    pub fn work_and_land(&self, task: &str, script: &str) {
        assert_eq!(
            self.land(&[self.work(task, script)], &Checks::none()),
            [Landing::Landed]
        );
    }

    pub fn merge(&self) -> Delivery {
        self.repository
            .merge("o1", "Merge o1", &Checks::none())
            .unwrap()
    }

    #[track_caller]
    pub fn deliver(&self) {
        let delivery = self.merge();
        assert!(matches!(delivery, Delivery::Done { .. }), "{delivery:?}");
    }
}

/// Runs a script that must succeed, with no outside git configuration, and returns its output.
#[track_caller]
pub fn sh(dir: &Path, script: &str) -> String {
    let identity = [
        "GIT_AUTHOR_NAME",
        "GIT_AUTHOR_EMAIL",
        "GIT_COMMITTER_NAME",
        "GIT_COMMITTER_EMAIL",
    ]
    .map(|name| (name, "test"));
    let mut command = Command::new("sh");
    command
        .args(["-ec", script])
        .current_dir(dir)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .envs(identity);
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{script}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout)
        .trim_end()
        .to_owned()
}
