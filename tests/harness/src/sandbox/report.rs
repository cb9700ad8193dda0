//! What a failed test prints.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{list, tmux_sockets};
use crate::{Entry, Model};

const LAST_EXCHANGES: usize = 30;
const LAST_LOG_LINES: usize = 120;

pub(super) fn report(root: &Path, model: &Model) -> String {
    let mut sections = panes(root);
    sections.push(("model".into(), exchanges(model)));
    for log in logs(&root.join("home"), 5) {
        let text = String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()).into_owned();
        let lines: Vec<&str> = text.lines().collect();
        sections.push((
            log.display().to_string(),
            lines[lines.len().saturating_sub(LAST_LOG_LINES)..].join("\n"),
        ));
    }
    sections
        .iter()
        .map(|(title, text)| format!("──── {title}\n{text}\n"))
        .collect()
}

fn panes(root: &Path) -> Vec<(String, String)> {
    let mut sections = Vec::new();
    for socket in tmux_sockets(root) {
        let tmux = |arguments: &[&str]| {
            let output = Command::new("tmux")
                .arg("-S")
                .arg(&socket)
                .args(arguments)
                .output();
            output
                .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
                .unwrap_or_default()
        };
        let format = "#{pane_id} #{session_name} #{@agent_id} #{pane_current_command} #{pane_width}x#{pane_height}";
        for title in tmux(&["list-panes", "-a", "-F", format]).lines() {
            let screen = tmux(&[
                "capture-pane",
                "-p",
                "-t",
                title.split(' ').next().unwrap_or_default(),
            ]);
            let rows: Vec<&str> = screen
                .lines()
                .filter(|row| !row.trim().is_empty())
                .collect();
            sections.push((format!("pane {title}"), rows.join("\n")));
        }
    }
    sections
}

fn exchanges(model: &Model) -> String {
    let log = model.log();
    let mut lines = Vec::new();
    for exchange in &log[log.len().saturating_sub(LAST_EXCHANGES)..] {
        let request = &exchange.request;
        let seconds = request
            .arrived
            .saturating_duration_since(log[0].request.arrived)
            .as_secs_f32();
        lines.push(format!(
            "{seconds:.2}s {:?} {}{}",
            request.api,
            request.model,
            if request.side { " (side)" } else { "" }
        ));
        if !request.side {
            lines.extend(
                request
                    .news()
                    .iter()
                    .chain(&exchange.answer)
                    .map(|entry| match entry {
                        Entry::User(text) => format!("  user: {}", abridge(text)),
                        Entry::ToolResult(text) => format!("  result: {}", abridge(text)),
                        Entry::Assistant(text) => format!("  -> {}", abridge(text)),
                        Entry::Call { name, input } => {
                            format!("  -> {name} {}", abridge(&input.to_string()))
                        }
                    }),
            );
        }
    }
    lines.join("\n")
}

fn abridge(text: &str) -> String {
    let end = text.floor_char_boundary(300);
    format!(
        "{}{}",
        text[..end].replace('\n', "⏎"),
        if end < text.len() { "…" } else { "" }
    )
}

/// The files in `logs` folders, leaving out git's and those in the CLIs' own dot folders.
fn logs(folder: &Path, depth: u8) -> Vec<PathBuf> {
    let hidden = |path: &PathBuf| {
        path.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with('.') && name != ".shogun")
    };
    let entries = list(folder)
        .into_iter()
        .filter(|path| !hidden(path) && !path.is_symlink());
    if folder.ends_with("logs") {
        return entries.filter(|path| path.is_file()).collect();
    }
    entries
        .filter(|path| depth > 0 && path.is_dir())
        .flat_map(|path| logs(&path, depth - 1))
        .collect()
}
