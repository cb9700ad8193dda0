//! The machine and the shell that a team is started from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Beginnings of the names of variables that hold Shogun's own credentials.
const SECRETS: [&str; 3] = ["NTFY_", "NATS_", "SHOGUN_TOKEN"];

/// What agents inherit from the person who starts them.
#[derive(Clone, Debug)]
pub struct Host {
    /// The `shogun` program.
    pub program: PathBuf,
    /// The person's environment.
    pub env: BTreeMap<String, String>,
}

impl Host {
    /// Where the shell would find `program`.
    pub fn find(&self, program: &str) -> Option<PathBuf> {
        find_in(self.path(), program)
    }

    fn path(&self) -> &str {
        self.env.get("PATH").map_or("/usr/bin:/bin", String::as_str)
    }

    /// A `PATH` on which `shogun` is this very program.
    pub(crate) fn path_for_agents(&self) -> String {
        match self.program.parent() {
            Some(folder) if !self.is_on_path() => format!("{}:{}", folder.display(), self.path()),
            _ => self.path().to_owned(),
        }
    }

    pub(crate) fn is_on_path(&self) -> bool {
        let found = self
            .find("shogun")
            .and_then(|path| path.canonicalize().ok());
        found.is_some() && found == self.program.canonicalize().ok()
    }

    /// The variables that no agent gets.
    pub(crate) fn secrets(&self) -> impl Iterator<Item = String> {
        let is_secret = |name: &&String| SECRETS.iter().any(|start| name.starts_with(start));
        self.env.keys().filter(is_secret).cloned()
    }

    /// The command that installs a system package here.
    pub(crate) fn install_command(&self, package: &str) -> String {
        let managers = [
            ("brew", "brew install"),
            ("dnf", "sudo dnf install"),
            ("pacman", "sudo pacman -S"),
            ("apk", "sudo apk add"),
            ("zypper", "sudo zypper install"),
        ];
        let found = managers
            .iter()
            .find(|(program, _)| self.find(program).is_some());
        format!(
            "{} {package}",
            found.map_or("sudo apt install", |(_, command)| command)
        )
    }
}

fn find_in(path: &str, program: &str) -> Option<PathBuf> {
    if program.contains('/') {
        return Some(PathBuf::from(program)).filter(|file| is_executable(file));
    }
    std::env::split_paths(path)
        .map(|folder| folder.join(program))
        .find(|file| is_executable(file))
}

fn is_executable(file: &Path) -> bool {
    file.is_file() && crate::process::may_execute(file)
}
