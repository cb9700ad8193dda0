//! Rows about worktrees. Each has a git project of its own, the same for every size of home.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::bench::{Bench, TEXT, WORKER, id_from, json_from};
use crate::measure::{output, time};

const SMALL: &str = "small";
const LARGE: &str = "many-files";

fn folder(bench: &Bench<'_>, project: &str) -> PathBuf {
    bench.sandbox.home().join(project)
}

fn within(bench: &Bench<'_>, project: &str, mut command: Command) -> Command {
    command.current_dir(folder(bench, project));
    command
}

fn shogun(bench: &Bench<'_>, project: &str, args: &[&str]) -> Command {
    within(bench, project, bench.shogun(args))
}

fn git(bench: &Bench<'_>, project: &str, args: &[&str]) -> Command {
    let mut git = bench.sandbox.command("git");
    git.args([
        "-c",
        "user.name=bench",
        "-c",
        "user.email=bench@localhost",
        "-c",
        "gc.auto=0",
    ])
    .args(args);
    within(bench, project, git)
}

fn fresh_name() -> String {
    static NEXT: AtomicU64 = AtomicU64::new(100);
    format!("ashigaru{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Returns whether the project is new.
fn make_project(bench: &Bench<'_>, project: &str, files: usize) -> bool {
    let dir = folder(bench, project);
    if dir.exists() {
        return false;
    }
    for n in 0..files {
        bench.sandbox.write(
            dir.join(format!("part{}/file{n}.txt", n / 50)),
            format!("{n} {TEXT}\n"),
        );
    }
    for args in [
        &["init", "-q"][..],
        &["add", "."],
        &["commit", "-qm", "Start"],
        &["repack", "-adq"],
    ] {
        output(&mut git(bench, project, args));
    }
    output(&mut shogun(
        bench,
        project,
        &["init", "--cli", "claude", "--workers", "3"],
    ));
    true
}

pub fn start_small_team(bench: &Bench<'_>) {
    make_project(bench, SMALL, 50);
    output(&mut shogun(bench, SMALL, &["up", "--setup-only"]));
}

pub fn stop_small_team(bench: &Bench<'_>) {
    output(&mut shogun(bench, SMALL, &["down", "--now"]));
}

/// From `spawn` until the running supervisor has made the new agent's worktree and pane. No CLI starts.
pub fn spawn(bench: &Bench<'_>) -> Duration {
    let name = fresh_name();
    let has_pane = || {
        bench
            .sandbox
            .tmux(&["list-panes", "-a", "-F", "#{@agent_id}"])
            .lines()
            .any(|agent| agent == name)
    };
    let file = folder(bench, SMALL).join(format!(".shogun/worktrees/{name}/part0/file49.txt"));
    let wait_for = |condition: &dyn Fn() -> bool| {
        let since = Instant::now();
        while !condition() {
            assert!(
                since.elapsed() < Duration::from_secs(30),
                "the supervisor did nothing about {name}"
            );
            std::thread::sleep(Duration::from_millis(1));
        }
    };
    let started = Instant::now();
    output(&mut shogun(bench, SMALL, &["spawn", &name]));
    wait_for(&|| file.exists() && has_pane());
    let taken = started.elapsed();
    output(&mut shogun(bench, SMALL, &["retire", &name]));
    wait_for(&|| !has_pane());
    taken
}

/// ClawTeam starts `cat` where Shogun's pane starts a shell.
pub fn clawteam_spawn(bench: &Bench<'_>) -> Duration {
    let name = fresh_name();
    let spawn = bench.clawteam(&[
        "spawn",
        "tmux",
        "cat",
        "--team",
        "team",
        "--agent-name",
        &name,
        "--workspace",
    ]);
    time(&mut within(bench, SMALL, spawn), &name)
}

pub fn make_large_project(bench: &Bench<'_>) {
    if make_project(bench, LARGE, 20_000) {
        bench.sandbox.run("/bin/sync", &[]);
    }
}

/// Saves a cancelled task's edit, and puts the same worktree on a new task's branch.
pub fn next_task(bench: &Bench<'_>) -> Duration {
    let id = id_from(&mut shogun(
        bench,
        LARGE,
        &["task", TEXT, "--to", WORKER, "--json"],
    ));
    let taken = time(
        &mut shogun(bench, LARGE, &["land"]),
        &format!("{id}: ready"),
    );
    let task = json_from(&mut shogun(bench, LARGE, &["show", &id, "--json"]));
    let workdir = PathBuf::from(task["workdir"].as_str().expect("it is ready"));
    bench.sandbox.write(workdir.join("part0/file0.txt"), &id);
    output(&mut shogun(bench, LARGE, &["cancel", &id]));
    taken
}

/// What a tool with a worktree for each task must do at the least.
pub fn new_worktree(bench: &Bench<'_>) -> Duration {
    let (name, path) = (fresh_name(), "../another-worktree");
    let taken = time(
        &mut git(bench, LARGE, &["worktree", "add", "-q", "-b", &name, path]),
        "",
    );
    output(&mut git(bench, LARGE, &["worktree", "remove", path]));
    taken
}
