use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A way to hand a prompt to a running CLI without typing. A person's draft stays as it is.
///
/// None of them answers: take [`Event::Prompt`](crate::Event::Prompt) as the receipt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Channel {
    /// Claude Code's messaging socket. It ignores a text that it had in the last 30 seconds.
    ClaudeSocket(PathBuf),
    /// A folder watched by an extension inside the CLI, which makes the folder when it is ready.
    Spool(PathBuf),
}

impl Channel {
    /// Hands over one prompt.
    ///
    /// # Errors
    /// [`Error::Io`] if nothing listens there; type the prompt instead.
    pub fn send(&self, text: &str) -> Result<()> {
        match self {
            Self::ClaudeSocket(path) => {
                let message = serde_json::json!({ "type": "user", "message": { "role": "user", "content": text } });
                write_to_socket(path, format!("{message}\n").as_bytes())
                    .map_err(Error::io("write to", path))
            }
            Self::Spool(folder) => {
                let name = folder.join(uuid::Uuid::now_v7().to_string());
                // Renamed into place, so that the extension never reads half a prompt.
                std::fs::write(&name, text)
                    .and_then(|()| std::fs::rename(&name, name.with_extension("prompt")))
                    .map_err(Error::io("write to", folder))
            }
        }
    }
}

#[cfg(unix)]
fn write_to_socket(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut socket = std::os::unix::net::UnixStream::connect(path)?;
    socket.set_write_timeout(Some(std::time::Duration::from_secs(2)))?;
    io::Write::write_all(&mut socket, bytes)
}

#[cfg(not(unix))]
fn write_to_socket(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
