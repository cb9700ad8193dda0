//! What `up` adds to the CLIs' own start, shown with a CLI that is ready at once.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use crate::bench::Bench;
use crate::measure::{output, time};

const SETTINGS: &str = "cli: instant
clis: {instant: {command: instant, screen: {prompt: '^>(?<input>.*)'}}}
tmux: {socket: up}
";

fn folder(bench: &Bench<'_>) -> PathBuf {
    bench.sandbox.home().join("launch")
}

fn shogun(bench: &Bench<'_>, args: &[&str]) -> Command {
    let mut command = bench.shogun(args);
    command.current_dir(folder(bench));
    command
}

pub fn make_team(bench: &Bench<'_>) {
    bench.sandbox.script("instant", "printf '> '; exec cat");
    bench
        .sandbox
        .write(folder(bench).join(".shogun/config/settings.yaml"), SETTINGS);
}

pub fn up(bench: &Bench<'_>) -> Duration {
    let taken = time(&mut shogun(bench, &["up"]), "ashigaru7");
    output(&mut shogun(bench, &["down", "--now"]));
    taken
}

/// The same ten panes in one tmux call, until each shows its prompt.
pub fn bare_tmux(bench: &Bench<'_>) -> Duration {
    // A server that is still ending would refuse the next round.
    static ROUND: AtomicU32 = AtomicU32::new(0);
    let socket = format!("bare{}", ROUND.fetch_add(1, Ordering::Relaxed));
    let tmux = |script: &str| {
        let words: Vec<&str> = ["-L", &socket]
            .into_iter()
            .chain(script.split_whitespace())
            .collect();
        bench.sandbox.tmux(&words)
    };
    let captures: String = (0..10)
        .map(|pane| format!("capture-pane -p -t %{pane} ; "))
        .collect();
    let started = Instant::now();
    tmux(&format!(
        "new -d -x 240 -y 75 instant{}",
        " ; splitw instant ; selectl tiled".repeat(9)
    ));
    while tmux(&captures).matches('>').count() < 10 {}
    let taken = started.elapsed();
    tmux("kill-server");
    taken
}
