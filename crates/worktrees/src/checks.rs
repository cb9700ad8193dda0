//! Shell commands that must succeed within a time limit.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::error::{Error, Result};

pub(crate) const DEFAULT_LIMIT: Duration = Duration::from_secs(15 * 60);
const TAIL_BYTES: usize = 6000;

/// Runs `$1` beside a watchdog that ends the whole process group once our end of its standard
/// input closes. That happens when the command ends, when time is up, and when we are killed.
const WATCHED: &str = r#"exec 3<&0 </dev/null
(trap '' HUP INT TERM; read _ <&3; kill -s KILL 0) &
exec 3<&- sh -c "$1""#;

/// Shell commands that a tree must pass, run in order until one fails.
#[derive(Clone, Debug)]
pub struct Checks {
    commands: Vec<String>,
    limit: Duration,
}

/// A command that did not succeed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The command.
    pub command: String,
    /// How it ended, such as `exit status: 1`.
    pub ending: String,
    /// The end of what it printed, on both streams.
    pub output: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` failed ({})", self.command, self.ending)?;
        if self.output.is_empty() {
            Ok(())
        } else {
            write!(f, ". The end of its output:\n{}", self.output)
        }
    }
}

impl Checks {
    /// Checks with a limit of 15 minutes each.
    pub fn new(commands: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            commands: commands.into_iter().map(Into::into).collect(),
            limit: DEFAULT_LIMIT,
        }
    }

    /// No checks: every tree passes.
    pub fn none() -> Self {
        Self {
            commands: Vec::new(),
            limit: DEFAULT_LIMIT,
        }
    }

    /// Sets how long each command may take.
    #[must_use]
    pub fn with_limit(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    /// The commands, in order.
    pub fn commands(&self) -> &[String] {
        &self.commands
    }

    /// Runs the commands in `dir`, and returns the first failure. No process of theirs is left running.
    pub fn run(&self, dir: &Path) -> Result<Option<Failure>> {
        for command in &self.commands {
            let failure = run(command, dir, self.limit).map_err(|source| Error::Spawn {
                program: "sh",
                dir: dir.to_owned(),
                source,
            })?;
            if failure.is_some() {
                return Ok(failure);
            }
        }
        Ok(None)
    }
}

fn run(command: &str, dir: &Path, limit: Duration) -> io::Result<Option<Failure>> {
    let (mut reader, writer) = io::pipe()?;
    let mut shell = Command::new("sh");
    shell
        .args(["-c", WATCHED, "sh", command])
        .current_dir(dir)
        .stdin(Stdio::piped())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    for name in crate::git::REPOSITORY_VARIABLES {
        shell.env_remove(name);
    }
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    let mut child = shell.spawn()?;
    drop(shell);
    let lifeline = child.stdin.take();

    let tail = Arc::new(Mutex::new(Vec::new()));
    let (still_open, closed) = mpsc::channel::<()>();
    let collected = Arc::clone(&tail);
    thread::spawn(move || {
        let mut chunk = [0; 16 << 10];
        while let Ok(count @ 1..) = reader.read(&mut chunk) {
            let mut tail = collected.lock().unwrap_or_else(PoisonError::into_inner);
            tail.extend(&chunk[..count]);
            let excess = tail.len().saturating_sub(TAIL_BYTES);
            tail.drain(..excess);
        }
        drop(still_open);
    });
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait()));

    let status = ended.recv_timeout(limit);
    drop(lifeline);
    // The pipe closes when the group is gone, unless a daemon has left the group with it.
    let _ = closed.recv_timeout(Duration::from_secs(2));
    let ending = match status {
        Ok(Ok(status)) if status.success() => return Ok(None),
        Ok(status) => status?.to_string(),
        Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
            format!("timed out after {limit:?}")
        }
    };
    let output = crate::git::text(&tail.lock().unwrap_or_else(PoisonError::into_inner));
    Ok(Some(Failure {
        command: command.to_owned(),
        ending,
        output,
    }))
}
