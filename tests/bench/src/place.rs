//! Running programs in one project.

use std::path::PathBuf;
use std::process::Command;

use shogun_harness::Sandbox;

/// A project's folder, and the variable that keeps its programs apart from other projects'.
pub struct Place<'a> {
    pub sandbox: &'a Sandbox,
    pub folder: PathBuf,
    pub variable: (&'static str, PathBuf),
}

impl Place<'_> {
    /// `shogun`, run by the person.
    pub fn shogun(&self, args: &[&str]) -> Command {
        self.command("shogun", args)
    }

    /// `shogun`, run in an agent's pane.
    pub fn as_agent(&self, agent: &str, args: &[&str]) -> Command {
        let mut command = self.shogun(args);
        command
            .env("SHOGUN_AGENT", agent)
            .env("SHOGUN_HOME", self.folder.join(".shogun"));
        command
    }

    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = self.sandbox.command(self.sandbox.bin().join(program));
        let (name, value) = &self.variable;
        command
            .args(args)
            .current_dir(&self.folder)
            .env(name, value);
        command
    }
}
