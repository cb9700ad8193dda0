//! Commands that are meant to fail, and what tmux has.

use shogun_harness::Sandbox;

/// Runs a shell command line that must be refused, and returns its standard error.
#[track_caller]
pub fn refusal(sandbox: &Sandbox, line: &str) -> String {
    let output = sandbox.command("sh").args(["-c", line]).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{line}: {stderr}");
    stderr
}

/// Every pane on the sandbox's server in this tmux format, sorted; none if no server runs.
pub fn all_panes(sandbox: &Sandbox, format: &str) -> Vec<String> {
    let output = sandbox
        .command("tmux")
        .args(["-u", "list-panes", "-a", "-F", format])
        .output()
        .unwrap();
    let mut panes: Vec<String> = String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(Into::into)
        .collect();
    panes.sort();
    panes
}
