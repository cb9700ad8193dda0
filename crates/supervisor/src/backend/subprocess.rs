//! One headless process a turn, with no terminal.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use shogun_team::{Error, Home, Result};

use super::{
    Backend, BackendError, BackendEvent, Life, Listener, Presence, Snapshot, Start, TurnOutcome,
};
use crate::launch::{Launch, Launcher};
use crate::process::{self, is_held};

/// A log that has grown past this starts afresh, beside one older part.
const LOG_BYTES: u64 = 8 << 20;
/// How much of the end of a turn's output stands for its answer or its error.
const TAIL_BYTES: u64 = 32 << 10;

pub(crate) struct SubprocessBackend {
    launcher: Launcher,
    turns: HashMap<String, Turn>,
    listener: Option<Listener>,
}

struct Turn {
    pid: u32,
    /// Set by whoever ends it first: the process itself, or the backend.
    over: Arc<AtomicBool>,
}

impl SubprocessBackend {
    /// Ends the turns that an earlier supervisor left, since nothing would report their end.
    pub fn new(launcher: Launcher) -> Self {
        end_turns(launcher.team.home());
        Self {
            launcher,
            turns: HashMap::new(),
            listener: None,
        }
    }

    fn presence(&self, agent: &str) -> Presence {
        let running = self
            .turns
            .get(agent)
            .filter(|turn| !turn.over.load(Ordering::SeqCst));
        let life = running.map_or(Life::Vacant, |turn| Life::Running { pid: turn.pid });
        Presence {
            agent: agent.to_owned(),
            pane: None,
            life,
        }
    }

    fn spawn(&self, launch: &Launch) -> Result<(Child, Output)> {
        let (home, agent) = (self.launcher.team.home(), launch.agent.id.as_str());
        let marker = turns_folder(home).join(format!("{agent}.lock"));
        let output = Output::open(home, agent)?;
        let mut command = Command::new(&launch.plan.argv[0]);
        command
            .args(&launch.plan.argv[1..])
            .current_dir(&launch.workdir)
            .envs(&launch.plan.env);
        for name in &launch.plan.unset_env {
            command.env_remove(name);
        }
        command
            .stdin(locked_input(&marker)?)
            .stdout(output.answer.writer()?)
            .stderr(output.progress.writer()?);
        let child = process::in_own_group(&mut command).spawn();
        let child = child.map_err(Error::at("run", launch.plan.argv[0].as_ref()))?;
        shogun_store::replace_unsynced(
            &marker.with_extension("pid"),
            child.id().to_string().as_bytes(),
        )?;
        Ok((child, output))
    }
}

impl Backend for SubprocessBackend {
    fn is_headless(&self) -> bool {
        true
    }

    fn subscribe(&mut self, listener: Listener) -> Result<(), BackendError> {
        self.listener = Some(listener);
        Ok(())
    }

    fn survey(&mut self) -> Result<Vec<Presence>, BackendError> {
        let agents = self.launcher.team.hosted();
        Ok(agents
            .map(|agent| self.presence(agent.id.as_str()))
            .collect())
    }

    fn launch(&mut self, agent: &str, _: &Start) -> Result<Presence, BackendError> {
        self.stop(agent)?;
        Ok(self.presence(agent))
    }

    fn stop(&mut self, agent: &str) -> Result<(), BackendError> {
        if self
            .turns
            .remove(agent)
            .is_some_and(|turn| !turn.over.swap(true, Ordering::SeqCst))
        {
            end_marked(&[turns_folder(self.launcher.team.home()).join(format!("{agent}.lock"))]);
        }
        // The roster may have lost the agent, and `survey` should then not list it.
        let _ = self.launcher.current(agent);
        Ok(())
    }

    fn capture(&mut self, _: &str) -> Result<Snapshot, BackendError> {
        Err(BackendError::Unsupported("show a screen"))
    }

    fn submit(&mut self, _: &str, _: &str) -> Result<(), BackendError> {
        Err(BackendError::Unsupported("type"))
    }

    fn press(&mut self, _: &str, _: &[&str]) -> Result<(), BackendError> {
        Err(BackendError::Unsupported("type"))
    }

    fn label(&mut self, _: &str, _: &str) -> Result<(), BackendError> {
        Ok(())
    }

    fn cry(&mut self, _: &str, _: &str) -> Result<(), BackendError> {
        Ok(())
    }

    fn run_turn(&mut self, agent: &str, prompt: &str, start: &Start) -> Result<(), BackendError> {
        self.stop(agent)?;
        let member = self
            .launcher
            .team
            .roster()
            .get(agent)
            .map_err(Error::from)?
            .clone();
        let launch = self.launcher.compose(&member, start, Some(prompt))?;
        self.launcher.prepare(std::slice::from_ref(&launch))?;
        self.launcher.note(&launch)?;
        let (mut child, output) = self.spawn(&launch)?;
        let over = Arc::new(AtomicBool::new(false));
        self.turns.insert(
            agent.to_owned(),
            Turn {
                pid: child.id(),
                over: over.clone(),
            },
        );
        let (agent, listener) = (agent.to_owned(), self.listener.clone());
        std::thread::spawn(move || {
            let failure = match child.wait() {
                Ok(status) => (!status.success()).then(|| status.to_string()),
                Err(error) => Some(error.to_string()),
            };
            let outcome = output.finish(failure);
            if !over.swap(true, Ordering::SeqCst)
                && let Some(listener) = listener
            {
                listener(BackendEvent::TurnEnded { agent, outcome });
            }
        });
        Ok(())
    }
}

/// Where a turn prints. They are files, not pipes, which a turn's stray children would hold open.
struct Output {
    answer: Log,
    progress: Log,
}

impl Output {
    fn open(home: &Home, agent: &str) -> Result<Self> {
        let log = |suffix| Log::open(home.join(format!("logs/agents/{agent}.{suffix}")));
        Ok(Self {
            answer: log("out")?,
            progress: log("err")?,
        })
    }

    fn finish(&self, failure: Option<String>) -> TurnOutcome {
        let answer = self.answer.tail();
        TurnOutcome {
            error: failure.map(|status| {
                format!("{}\n{answer}\n({status})", self.progress.tail())
                    .trim()
                    .to_owned()
            }),
            answer: Some(answer).filter(|answer| !answer.is_empty()),
        }
    }
}

struct Log {
    path: PathBuf,
    file: File,
    /// Where this turn's part begins.
    start: u64,
}

impl Log {
    fn open(path: PathBuf) -> Result<Self> {
        shogun_store::create_folder(path.parent().expect("a log is in a folder"))?;
        if path.metadata().is_ok_and(|file| file.len() > LOG_BYTES) {
            fs::rename(&path, shogun_store::with_suffix(&path, ".old"))
                .map_err(Error::at("rename", &path))?;
        }
        let opened = File::options()
            .append(true)
            .create(true)
            .open(&path)
            .and_then(|mut file| {
                writeln!(file, "--- {:.0}", jiff::Timestamp::now())?;
                Ok((file.stream_position()?, file))
            });
        let (start, file) = opened.map_err(Error::at("write", &path))?;
        Ok(Self { path, file, start })
    }

    fn writer(&self) -> Result<File> {
        self.file
            .try_clone()
            .map_err(Error::at("write", &self.path))
    }

    fn tail(&self) -> String {
        let mut bytes = Vec::new();
        let _ = File::open(&self.path).and_then(|mut file| {
            file.seek(SeekFrom::Start(
                self.start
                    .max(file.metadata()?.len().saturating_sub(TAIL_BYTES)),
            ))?;
            file.take(TAIL_BYTES).read_to_end(&mut bytes)
        });
        String::from_utf8_lossy(&bytes).trim().to_owned()
    }
}

fn turns_folder(home: &Home) -> PathBuf {
    home.run().join("turns")
}

/// An empty standard input that stays locked for as long as the turn lives. The lock proves that
/// the process id kept beside it is still the turn's, and has not been given to a stranger.
fn locked_input(marker: &Path) -> Result<File> {
    shogun_store::replace_unsynced(marker, b"")?;
    File::open(marker)
        .and_then(|file| file.lock().map(|()| file))
        .map_err(Error::at("lock", marker))
}

/// Ends every headless turn of this home.
pub(crate) fn end_turns(home: &Home) {
    let files = fs::read_dir(turns_folder(home))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    end_marked(
        &files
            .filter(|path| path.extension().is_some_and(|it| it == "lock"))
            .collect::<Vec<_>>(),
    );
}

fn end_marked(markers: &[PathBuf]) {
    let pid = |marker: &PathBuf| {
        fs::read_to_string(marker.with_extension("pid"))
            .ok()?
            .parse()
            .ok()
    };
    let pids: Vec<u32> = markers
        .iter()
        .filter(|marker| is_held(marker))
        .filter_map(pid)
        .collect();
    process::end_groups(&pids, || !markers.iter().any(|marker| is_held(marker)));
}
