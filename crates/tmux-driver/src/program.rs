use std::path::PathBuf;

use tmux_interface::RespawnPane;

use crate::{Error, PaneId, script::Script};

/// tmux would start in the home folder if it could not enter ours, would replace `PATH` with its
/// caller's, and cannot unset a variable. This shell does all three, and then becomes the program.
const PRELUDE: &str = r#"cd -- "$1" || exit; PATH=${2:-$PATH}; unset $3; shift 3; exec "$@""#;

/// What a pane runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Program {
    /// The program and its arguments. No shell interprets them.
    pub argv: Vec<String>,
    /// The folder it starts in.
    pub folder: PathBuf,
    /// Variables to set, on top of the session's.
    pub env: Vec<(String, String)>,
    /// Names of variables to remove.
    pub unset: Vec<String>,
}

impl Program {
    /// Runs `argv` in `folder`, with the session's environment.
    pub fn new<S: Into<String>>(
        argv: impl IntoIterator<Item = S>,
        folder: impl Into<PathBuf>,
    ) -> Self {
        Self {
            argv: argv.into_iter().map(Into::into).collect(),
            folder: folder.into(),
            env: Vec::new(),
            unset: Vec::new(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.folder.is_dir() {
            Ok(())
        } else {
            Err(Error::NoFolder(self.folder.clone()))
        }
    }

    pub(crate) fn respawn(&self, pane: &PaneId, script: &mut Script) {
        let mut command = RespawnPane::new().kill().target_pane(pane.as_str()).build();
        let mut path = "";
        for (name, value) in &self.env {
            if name == "PATH" {
                path = value;
            }
            command.push_option("-e", format!("{name}={value}"));
        }
        let is_name = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let unset: Vec<&str> = self
            .unset
            .iter()
            .map(String::as_str)
            .filter(is_name)
            .collect();
        let (folder, unset) = (self.folder.to_string_lossy(), unset.join(" "));
        let mut words = vec!["/bin/sh", "-c", PRELUDE, "sh", &folder, path, &unset];
        words.extend(self.argv.iter().map(String::as_str));
        script.push_with(command, &words);
    }
}
