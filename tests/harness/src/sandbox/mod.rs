//! The sealed place in which a test runs.

mod logins;
mod pane;
mod report;
mod seal;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

pub use pane::Pane;
pub use seal::sealed;

use crate::{Model, Tool};

/// A scratch home and project, a private tmux server and a mock model. Made by [`sealed`].
///
/// The test's own environment is the sandbox's, so whatever it starts, by any means, is inside.
pub struct Sandbox {
    root: PathBuf,
    tools: Vec<Tool>,
    model: Arc<Model>,
    time_limit: mpsc::Sender<Duration>,
}

impl Sandbox {
    fn enter(root: &Path, tools: &[Tool], port: u16) -> Sandbox {
        let model = Arc::new(Model::start(port));
        let sandbox = Sandbox {
            root: root.into(),
            tools: tools.into(),
            time_limit: watchdog(root.into(), model.clone()),
            model,
        };
        fs::create_dir(sandbox.project()).expect("the scratch folder is writable");
        sandbox.trust(&[&sandbox.project()]);
        sandbox
    }

    /// The scratch folder that holds everything.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The user's home folder.
    pub fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    /// An empty project folder, where commands run. Its name has a space, as users' do.
    pub fn project(&self) -> PathBuf {
        self.home().join("my app")
    }

    /// The one folder on PATH.
    pub fn bin(&self) -> PathBuf {
        self.root.join("bin")
    }

    /// The mock model that every CLI here talks to.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Writes the CLIs' settings anew, for a user who has trusted just these folders.
    /// At first that is the project. Kimi's trust is not among its settings: it still asks.
    pub fn trust(&self, folders: &[&Path]) {
        for tool in &self.tools {
            for (path, content) in logins::files(*tool, &self.model.url(), folders) {
                self.write(self.home().join(path), content);
            }
        }
    }

    /// Gives the test this long from now, in place of ten minutes, before it is ended as hung.
    pub fn allow(&self, time: Duration) {
        self.time_limit.send(time).expect("the watchdog runs");
    }

    /// Puts `program` on PATH as `name`.
    pub fn link(&self, name: &str, program: impl AsRef<Path>) {
        symlink(program, self.bin().join(name)).expect("the name is free");
    }

    /// Puts a shell script on PATH as `name`.
    pub fn script(&self, name: &str, body: &str) {
        write_script(&self.bin().join(name), body);
    }

    /// Writes a file, and any missing folders. A relative path starts at the project.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.project().join(path);
        let written = fs::create_dir_all(path.parent().expect("a file has a folder"))
            .and_then(|()| fs::write(&path, content));
        written.unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
    }

    /// Reads a file. A relative path starts at the project.
    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.project().join(path);
        fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
    }

    /// A command that runs in the project, with no input.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.project()).stdin(Stdio::null());
        command
    }

    /// Runs a program in the project, and returns what it printed. Panics if it fails.
    #[track_caller]
    pub fn run(&self, program: &str, arguments: &[&str]) -> String {
        stdout_of(self.command(program).args(arguments))
    }

    /// [`Sandbox::run`] for a shell script, which stops at its first error.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        self.run("sh", &["-ec", script])
    }

    /// [`Sandbox::run`] for tmux, on the sandbox's server.
    #[track_caller]
    pub fn tmux(&self, arguments: &[&str]) -> String {
        self.run("tmux", arguments)
    }

    /// Runs a shell command line in a new tmux session of this size.
    #[track_caller]
    pub fn open_pane(&self, command: &str, width: u16, height: u16) -> Pane {
        let (width, height) = (width.to_string(), height.to_string());
        // A pane that outlives its command can still be read in the report of a failure.
        let keep = ["set-option", "remain-on-exit", "on"];
        let open = [
            "new-session",
            "-dP",
            "-F",
            "#{pane_id}",
            "-x",
            &width,
            "-y",
            &height,
            command,
            ";",
        ];
        Pane::new(self.tmux(&[&open[..], &keep].concat()).trim())
    }

    /// Every pane, model request and log, as a failed test prints them.
    pub fn report(&self) -> String {
        report::report(&self.root, &self.model)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if thread::panicking() || self.model.script_panicked() {
            eprintln!("{}", self.report());
        }
        stop_tmux(&self.root);
        assert!(
            thread::panicking() || !self.model.script_panicked(),
            "the model's script panicked"
        );
    }
}

/// Ends the process when the test hangs or its parent is gone. Send it a new time limit.
fn watchdog(root: PathBuf, model: Arc<Model>) -> mpsc::Sender<Duration> {
    let (sender, limits) = mpsc::channel();
    let orphaned = sender.clone();
    thread::spawn(move || {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        orphaned.send(Duration::ZERO)
    });
    thread::spawn(move || {
        let mut limit = Duration::from_secs(600);
        while let Ok(new) = limits.recv_timeout(limit) {
            limit = new;
        }
        let report = report::report(&root, &model);
        stop_tmux(&root);
        eprintln!("The test was ended after its time limit of {limit:?}.\n{report}");
        std::process::exit(1);
    });
    sender
}

/// The sockets of the tmux servers that were started in the sandbox.
fn tmux_sockets(root: &Path) -> Vec<PathBuf> {
    let is_tmux = |folder: &PathBuf| {
        folder
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("tmux-"))
    };
    list(&root.join("run"))
        .into_iter()
        .filter(is_tmux)
        .flat_map(|folder| list(&folder))
        .collect()
}

fn stop_tmux(root: &Path) {
    for socket in tmux_sockets(root) {
        let _ = Command::new("tmux")
            .arg("-S")
            .arg(socket)
            .arg("kill-server")
            .output();
    }
}

fn list(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect()
}

#[track_caller]
fn stdout_of(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "{command:?} failed ({}):\n{stdout}{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    stdout
}

fn write_script(path: &Path, body: &str) {
    // Remove first: writing through a link would change one of the machine's own programs.
    let _ = fs::remove_file(path);
    fs::write(path, format!("#!/bin/sh\n{body}\n"))
        .and_then(|()| fs::set_permissions(path, fs::Permissions::from_mode(0o755)))
        .expect("the scratch folder is writable");
}

fn quote(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy())
        .expect("a path holds no NUL")
        .into_owned()
}
