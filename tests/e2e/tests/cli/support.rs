//! A scratch project, and `shogun` run in it with a cleared environment.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Project {
    scratch: TempDir,
    path: PathBuf,
}

impl Project {
    /// A folder with no home and no git.
    pub fn empty() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let path = scratch.path().canonicalize().unwrap().join("my app");
        std::fs::create_dir(&path).unwrap();
        Self { scratch, path }
    }

    /// The default team, with `settings` added to its settings.
    pub fn with(settings: &str) -> Self {
        let project = Self::empty();
        project.run(&["init"]).ok();
        project.add_settings(settings);
        project
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn add_settings(&self, settings: &str) {
        let file = ".shogun/config/settings.yaml";
        self.write(file, format!("{}{settings}\n", self.read(file)));
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path.join(file)).unwrap()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.path.join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    /// `shogun` with these arguments, as the person.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shogun-e2e"));
        command.args(args).current_dir(&self.path).env_clear();
        command
            .env("HOME", self.scratch.path())
            .env("TMUX_TMPDIR", self.scratch.path());
        command
            .env("PATH", "/usr/bin:/bin")
            .env("TZ", "UTC")
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        self.finish(&mut self.command(args), "")
    }

    pub fn run_as(&self, agent: &str, args: &[&str]) -> Outcome {
        self.finish(self.command(args).env("SHOGUN_AGENT", agent), "")
    }

    /// Runs `command` to its end, with `input` on its standard input.
    pub fn finish(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Outcome {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that reads no input may be gone already.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        Outcome {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            project: self.path.display().to_string(),
        }
    }

    /// The JSON that a successful command of the person's prints.
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[&["--json"], args].concat()).ok()).unwrap()
    }

    /// The status of an order or a task.
    pub fn status(&self, id: &str) -> String {
        self.json(&["show", id])["status"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// Reads an agent's mail, as type and content.
    pub fn mail(&self, agent: &str) -> Vec<(String, String)> {
        let field = |message: &Value, name: &str| message[name].as_str().unwrap().to_owned();
        let mail = self.json(&["--as", agent, "inbox"]);
        mail.as_array()
            .unwrap()
            .iter()
            .map(|message| (field(message, "type"), field(message, "content")))
            .collect()
    }

    /// Reads an agent's mail, which must be one message of this type.
    #[track_caller]
    pub fn letter(&self, agent: &str, kind: &str) -> String {
        match &self.mail(agent)[..] {
            [(found, content)] if found == kind => content.clone(),
            mail => panic!("{agent} should have one `{kind}`, and has {mail:#?}"),
        }
    }

    /// Gives an order, has the manager read it, and plans it.
    pub fn plan(&self, plan: &str) {
        let order = self.json(&["order", "Build the shop"]);
        self.mail("karo");
        self.run_as("karo", &["plan", order["id"].as_str().unwrap(), plan])
            .ok();
    }

    /// Has a task reported by its assignee and passed by the reviewer.
    pub fn complete(&self, id: &str, report: &str) {
        let assignee = self.json(&["show", id])["assignee"].clone();
        self.run_as(assignee.as_str().unwrap(), &["done", id, report])
            .ok();
        if self.status(id) == "review" {
            self.run_as("gunshi", &["review", id, "pass"]).ok();
        }
    }
}

/// All that a command showed. Its `Display` is for snapshots.
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    project: String,
}

impl Outcome {
    /// Standard output, of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self}");
        self.stdout
    }

    /// Standard error, of a command that must have been refused.
    #[track_caller]
    pub fn refused(self) -> String {
        assert_eq!((self.status, self.stdout.as_str()), (1, ""), "{self}");
        self.stderr
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("exit: {}\n{}{}", self.status, self.stdout, self.stderr);
        f.write_str(&text.replace(&self.project, "[PROJECT]"))
    }
}
