//! Places and processes that a scene starts, and that end with it even if it fails.

use std::fs;
use std::ops::Deref;
use std::process::{Child, Command};

use shogun_harness::{Sandbox, wait_within};

use crate::bench::json_from;
use crate::measure::{PATIENCE, output};
use crate::place::Place;

/// A process that is killed when it is dropped.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().expect("the program starts"))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_within(PATIENCE, what, || condition().then_some(()));
}

/// A project folder with a tmux server of its own.
pub struct Site<'a>(Place<'a>);

impl<'a> Deref for Site<'a> {
    type Target = Place<'a>;

    fn deref(&self) -> &Place<'a> {
        &self.0
    }
}

impl<'a> Site<'a> {
    pub fn new(sandbox: &'a Sandbox, name: &str) -> Self {
        let [folder, sockets] = [sandbox.home(), sandbox.root().join("run")].map(|parent| {
            let folder = parent.join(name);
            fs::create_dir(&folder).expect("the name is free");
            folder
        });
        Self(Place {
            sandbox,
            folder,
            variable: ("TMUX_TMPDIR", sockets),
        })
    }

    /// Makes a team here, with more `settings` in YAML.
    pub fn init(&self, cli: &str, workers: usize, settings: &str) {
        output(&mut self.shogun(&["init", "--cli", cli, "--workers", &workers.to_string()]));
        let file = self.folder.join(".shogun/config/settings.yaml");
        self.sandbox
            .write(&file, self.sandbox.read(&file) + settings);
    }

    pub fn tmux(&self, args: &[&str]) -> String {
        output(&mut self.command("tmux", args))
    }

    /// Waits until every agent is idle, with no mail unread.
    pub fn wait_until_idle(&self) {
        wait_until("an idle team", || {
            let status = json_from(&mut self.shogun(&["status", "--json"]));
            let mut agents = status["agents"]
                .as_array()
                .expect("a list of agents")
                .iter();
            agents.all(|agent| agent["state"] == "idle" && agent["unread"] == 0)
        });
    }
}

impl Drop for Site<'_> {
    fn drop(&mut self) {
        if self.folder.join(".shogun").exists() {
            let _ = self.shogun(&["down", "--now"]).output();
        }
        let _ = self.command("tmux", &["kill-server"]).output();
    }
}
