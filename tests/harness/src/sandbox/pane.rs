use std::io::Write;
use std::process::Command;

use super::stdout_of;
use crate::wait_for;

/// A pane on the sandbox's tmux server, used as a person would use it.
#[derive(Clone, Debug)]
pub struct Pane {
    id: String,
}

impl Pane {
    /// The pane with this tmux id, such as `%3`.
    ///
    /// # Panics
    /// Outside a sandbox, where it would reach the user's own tmux server.
    pub fn new(id: &str) -> Pane {
        assert!(super::seal::is_inside(), "panes exist only inside `sealed`");
        Pane { id: id.into() }
    }

    /// Its tmux id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The text on its screen.
    #[track_caller]
    pub fn screen(&self) -> String {
        self.tmux("capture-pane", &["-p"])
    }

    /// Its screen with colour codes.
    #[track_caller]
    pub fn ansi(&self) -> String {
        self.tmux("capture-pane", &["-p", "-e"])
    }

    /// The value of a tmux format, such as `#{pane_pid}`.
    #[track_caller]
    pub fn format(&self, format: &str) -> String {
        self.tmux("display-message", &["-p", format])
            .trim_end()
            .into()
    }

    /// Waits until `text` is on the screen, and returns the screen.
    #[track_caller]
    pub fn wait_for_text(&self, text: &str) -> String {
        wait_for(&format!("{text:?} in pane {}", self.id), || {
            Some(self.screen()).filter(|screen| screen.contains(text))
        })
    }

    /// Pastes `text`, which leaves it as a draft.
    #[track_caller]
    pub fn paste(&self, text: &str) {
        let mut file = tempfile::NamedTempFile::new().expect("a scratch file");
        file.write_all(text.as_bytes())
            .expect("the scratch file is writable");
        let buffer = format!("test{}", self.id);
        stdout_of(
            Command::new("tmux")
                .args(["load-buffer", "-b", &buffer])
                .arg(file.path()),
        );
        self.tmux("paste-buffer", &["-p", "-d", "-b", &buffer]);
    }

    /// Presses keys, by their tmux names: `Enter`, `Escape`, `C-u`.
    #[track_caller]
    pub fn press(&self, keys: &[&str]) {
        self.tmux("send-keys", keys);
    }

    /// Pastes `text` and presses Enter.
    #[track_caller]
    pub fn submit(&self, text: &str) {
        self.paste(text);
        self.press(&["Enter"]);
    }

    #[track_caller]
    fn tmux(&self, command: &str, arguments: &[&str]) -> String {
        stdout_of(
            Command::new("tmux")
                .args([command, "-t", &self.id])
                .args(arguments),
        )
    }
}
