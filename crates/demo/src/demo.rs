//! One order, from the commander to the user's branch, in a scratch project.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::Value;
use signal_hook::consts::TERM_SIGNALS;
use tempfile::TempDir;

use crate::StandIn;
use crate::error::{Error, Result};
use crate::process::{Order, Task, output, write};
use crate::progress::Progress;

const ORDER: &str = "Build a small website for our tea house";
/// Far above the usual time, so that only a demo that is stuck is given up.
const TIME_LIMIT: Duration = Duration::from_secs(120);

macro_rules! scene {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../scene/", $path)))),*] };
}

/// A team of stand-ins that carries out one order on a tmux server of its own.
#[derive(Clone, Debug)]
pub struct Demo {
    /// The `shogun` program.
    pub shogun: PathBuf,
    /// The caller's environment. Only its PATH, terminal and locale are passed on.
    pub environment: Vec<(OsString, OsString)>,
    /// Whether to show the team's panes in the caller's terminal.
    pub attach: bool,
}

/// What came of the demo.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Outcome {
    /// What `shogun result` printed.
    pub result: String,
    /// The merges in the scratch project's git history, newest first.
    pub history: String,
    /// The files on its branch.
    pub files: Vec<String>,
}

impl Demo {
    /// Plays the order, and passes each line of progress to `tell`; while the panes are shown, the
    /// lines wait. However it ends, Ctrl-C included, it leaves no process and no file.
    ///
    /// # Errors
    /// tmux or git is missing, a command failed, or the order did not end as done.
    pub fn run(self, mut tell: impl FnMut(&str)) -> Result<Outcome> {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in TERM_SIGNALS.iter().copied().chain(HANG_UP) {
            signal_hook::flag::register(signal, interrupted.clone())?;
        }
        let mut stage = Stage {
            demo: self,
            scratch: tempfile::Builder::new().prefix("shogun-demo-").tempdir()?,
            viewer: None,
            untold: Vec::new(),
        };
        stage.set()?;
        let followed = stage.follow(&interrupted, &mut tell);
        stage.close_viewer();
        stage.untold.drain(..).for_each(|line| tell(&line));
        let order = followed?;
        Ok(Outcome {
            result: stage.shogun(&["result", &order])?,
            history: stage.run("git", &["log", "--merges", "--format=%h %s"])?,
            files: stage
                .run("git", &["ls-files"])?
                .lines()
                .map(Into::into)
                .collect(),
        })
    }
}

#[cfg(unix)]
const HANG_UP: Option<i32> = Some(signal_hook::consts::SIGHUP);
#[cfg(not(unix))]
const HANG_UP: Option<i32> = None;

struct Stage {
    demo: Demo,
    scratch: TempDir,
    /// The tmux client in the caller's terminal.
    viewer: Option<Child>,
    untold: Vec<String>,
}

impl Stage {
    /// Makes the project and starts the team.
    fn set(&mut self) -> Result<()> {
        let root = self.scratch.path();
        let files = scene![
            "project/check.sh",
            "stage/plan.yaml",
            "stage/menu.steps",
            "stage/hours.steps",
            "stage/map.steps",
            "stage/style.steps",
            "stage/index.steps",
            "stage/review.steps",
            "stage/result.txt",
            "gitconfig",
            "tmux.conf"
        ];
        for (path, content) in files {
            // The scratch folder is HOME, where these two are dot files.
            let dot = if path.contains('/') { "" } else { "." };
            write(&root.join(format!("{dot}{path}")), content)?;
        }
        self.run("git", &["init", "--quiet"])?;
        self.run("git", &["add", "."])?;
        self.run(
            "git",
            &["commit", "--quiet", "--message", "Add a link checker"],
        )?;
        let settings = include_str!("../scene/settings.yaml").to_owned()
            + &StandIn::settings(&self.demo.shogun, &root.join("stage"));
        self.shogun(&["init"])?;
        write(
            &root.join("project/.shogun/config/settings.yaml"),
            &settings,
        )?;
        self.shogun(&["up"]).map(drop)
    }

    /// Types the order to the commander, and returns its id once it is done.
    fn follow(&mut self, interrupted: &AtomicBool, tell: &mut impl FnMut(&str)) -> Result<String> {
        let status: Value = self.query(&["status"])?;
        let pane = |index: usize| status["agents"][index]["pane"].as_str().unwrap_or_default();
        if self.demo.attach {
            let viewer = self
                .command("tmux".as_ref())
                .args(["-u", "attach-session", "-t", pane(1)])
                .spawn();
            self.viewer = Some(viewer.map_err(|source| Error::Spawn {
                program: "tmux".into(),
                source,
            })?);
        }
        self.run("tmux", &["send-keys", "-t", pane(0), ORDER, "Enter"])?;

        let started = Instant::now();
        let mut progress = Progress::default();
        let mut news = vec![format!("you tell the commander: {ORDER}")];
        loop {
            let order = self
                .query::<Vec<Order>>(&["orders", "--all"])?
                .pop()
                .unwrap_or_default();
            news.extend(progress.news(&self.query::<Vec<Task>>(&["tasks", "--all"])?));
            if order.status == "done" {
                news.push("the order is closed, and merged into your branch".into());
            }
            if let Some(latest) = news.last() {
                self.run("tmux", &["set-option", "-g", "@demo", latest])?;
            }
            let seconds = started.elapsed().as_secs_f32();
            self.untold
                .extend(news.drain(..).map(|line| format!("{seconds:4.1}s  {line}")));
            self.viewer
                .take_if(|viewer| !matches!(viewer.try_wait(), Ok(None)));
            if self.viewer.is_none() {
                self.untold.drain(..).for_each(|line| tell(&line));
            }
            match order.status.as_str() {
                "done" => {
                    if self.viewer.is_some() {
                        // Leave the last picture up long enough to be seen.
                        thread::sleep(Duration::from_millis(1500));
                    }
                    return Ok(order.id);
                }
                "failed" | "cancelled" => {
                    return Err(Error::Unfinished(format!("ended as {}", order.status)));
                }
                _ if interrupted.load(Ordering::Relaxed) => {
                    return Err(Error::Unfinished("was interrupted".into()));
                }
                _ if started.elapsed() > TIME_LIMIT => {
                    return Err(Error::Unfinished(format!(
                        "is stuck:\n{}",
                        self.shogun(&["status"])?
                    )));
                }
                _ => thread::sleep(Duration::from_millis(100)),
            }
        }
    }

    fn close_viewer(&mut self) {
        if let Some(mut viewer) = self.viewer.take() {
            if self.run("tmux", &["detach-client"]).is_err() {
                let _ = viewer.kill();
            }
            let _ = viewer.wait();
        }
    }

    fn query<T: DeserializeOwned>(&self, words: &[&str]) -> Result<T> {
        Ok(serde_json::from_str(
            &self.shogun(&[words, &["--json"]].concat())?,
        )?)
    }

    fn shogun(&self, words: &[&str]) -> Result<String> {
        self.run(&self.demo.shogun, words)
    }

    fn run(&self, program: impl AsRef<Path>, words: &[&str]) -> Result<String> {
        output(self.command(program.as_ref()).args(words), "")
    }

    /// A command that sees nothing of the caller's own team, tmux server or settings.
    fn command(&self, program: &Path) -> Command {
        let root = self.scratch.path();
        let passed_on = [
            "PATH",
            "TERM",
            "COLORTERM",
            "LANG",
            "LC_",
            "LD_LIBRARY_PATH",
        ];
        let environment = self.demo.environment.iter().cloned();
        let mut command = Command::new(program);
        command.current_dir(root.join("project")).env_clear();
        command.envs(environment.filter(|(name, _)| {
            passed_on
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
        }));
        command.env("HOME", root).env("TMUX_TMPDIR", root);
        command
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        let _ = self.shogun(&["down", "--now"]);
        let _ = self.run("tmux", &["kill-server"]);
    }
}
