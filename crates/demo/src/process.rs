//! Running programs, and what they say of the ledger.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::error::{Error, Result};

/// Runs `command` with `input` on its stdin, and returns its stdout.
pub(crate) fn output(command: &mut Command, input: &str) -> Result<String> {
    let program = Path::new(command.get_program())
        .file_name()
        .unwrap_or_default()
        .display()
        .to_string();
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let finished = piped.spawn().and_then(|mut child| {
        // A program that exits without reading says why through its status.
        let _ = child
            .stdin
            .take()
            .expect("stdin is piped")
            .write_all(input.as_bytes());
        child.wait_with_output()
    });
    let output = finished.map_err(|source| Error::Spawn {
        program: program.clone(),
        source,
    })?;
    if !output.status.success() {
        let verb = command.get_args().next().unwrap_or_default().display();
        let complaint = String::from_utf8_lossy(&output.stderr)
            .trim()
            .trim_start_matches("error: ")
            .to_owned();
        return Err(Error::Refused {
            command: format!("{program} {verb}"),
            complaint,
        });
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Adds `text` to the end of a file, making it and its folder if need be.
pub(crate) fn append(path: &Path, text: &str) -> Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| {
            std::fs::File::options()
                .create(true)
                .append(true)
                .open(path)
        })
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|source| Error::File {
            path: path.into(),
            source,
        })
}

/// Replaces a file, making its folder if need be.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    let _ = std::fs::remove_file(path);
    append(path, text)
}

/// The part of `shogun tasks --json` that matters here.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Task {
    pub id: String,
    pub order: Option<String>,
    pub name: String,
    pub description: String,
    pub status: String,
    pub assignee: Option<String>,
    pub reviewer: Option<String>,
    pub workdir: Option<PathBuf>,
    pub rounds: u32,
    pub report: Option<Text>,
    pub reviews: Vec<Review>,
    pub history: Vec<Change>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Text {
    pub text: String,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Review {
    pub by: String,
    pub verdict: String,
    #[serde(default)]
    pub text: String,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Change {
    pub status: String,
    pub agent: Option<String>,
}

/// The part of `shogun orders --json` that matters here.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Order {
    pub id: String,
    pub text: String,
    pub status: String,
    pub manager: String,
    pub result: Option<Text>,
}
