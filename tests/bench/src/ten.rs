//! A team of ten real Claude Code agents: `status`, what it costs at rest, and `up`.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use shogun_harness::Sandbox;

use crate::agents::CLAUDE;
use crate::bench::{Bench, WORKER};
use crate::measure::{Effort, PATIENCE, compare, in_turn, output, time};
use crate::report::{Target, attempt, print_figure, print_pairs, verdict};
use crate::rows::hcom_status;
use crate::site::{Site, wait_until};

const AGENTS: usize = 10;
const WATCHED: Duration = Duration::from_secs(10);
/// Ten CLIs take seconds to start, and vary by tenths of one.
const MOST_STARTS: usize = 11;

pub fn run(bench: &Bench<'_>, effort: Effort) {
    let sandbox = bench.sandbox;
    let (team, bare) = (Site::new(sandbox, "ten"), Site::new(sandbox, "bare-ten"));
    sandbox.trust(&[&team.folder, &bare.folder]);
    team.init(CLAUDE.command, AGENTS - 3, "");
    output(&mut team.shogun(&["up"]));
    team.wait_until_idle();
    // The CLIs go on working for a moment after they show their prompts, and the supervisor's
    // spare tmux clients wait for two seconds.
    sleep(Duration::from_secs(3));

    attempt("idle team of 10", "", || idle(sandbox, &team));
    compare(
        ("status, 10 live agents", ""),
        Target::Faster(2),
        effort,
        || time(&mut team.shogun(&["status", "--json"]), WORKER),
        ("hcom", || hcom_status(bench)),
    );
    stop(sandbox, &team, || {
        output(&mut team.shogun(&["down", "--now"]))
    });

    let ours = || {
        let taken = time_start(&team, || output(&mut team.shogun(&["up"])));
        stop(sandbox, &team, || {
            output(&mut team.shogun(&["down", "--now"]))
        });
        taken
    };
    let theirs = || {
        let more = " ; splitw claude ; selectl tiled".repeat(AGENTS - 1);
        let script = format!("new -d -x 240 -y 75 claude{more}");
        let taken = time_start(&bare, || bare.tmux(&script.split(' ').collect::<Vec<_>>()));
        stop(sandbox, &bare, || bare.tmux(&["kill-server"]));
        taken
    };
    let pairs: Vec<_> = (0..effort.rounds.min(MOST_STARTS))
        .map(|round| in_turn(round, ours, theirs))
        .collect();
    print_pairs(
        "up, 10 Claude Code agents",
        "",
        Target::Plus(300),
        "bare tmux",
        &pairs,
    );
}

/// Until `start` has returned and ten panes show a prompt.
fn time_start(site: &Site<'_>, start: impl FnOnce() -> String) -> Duration {
    let started = Instant::now();
    start();
    let panes = site.tmux(&["list-panes", "-a", "-F", "#{pane_id}"]);
    let captures: Vec<_> = panes
        .lines()
        .flat_map(|pane| {
            [
                "capture-pane",
                "-p",
                "-t",
                pane,
                ";",
                "display",
                "-p",
                "END OF PANE",
                ";",
            ]
        })
        .collect();
    let ready = || {
        let screens = site.tmux(&captures);
        screens
            .split("END OF PANE")
            .filter(|screen| CLAUDE.is_ready(screen))
            .count()
    };
    while ready() < AGENTS {
        assert!(
            started.elapsed() < PATIENCE,
            "only {} CLIs started",
            ready()
        );
        sleep(Duration::from_millis(25));
    }
    started.elapsed()
}

/// Waits until the CLIs are gone, so that the next start has the machine to itself.
fn stop(sandbox: &Sandbox, site: &Site<'_>, end: impl FnOnce() -> String) {
    let pids = numbers(&site.tmux(&["list-panes", "-a", "-F", "#{pane_pid}"]));
    end();
    wait_until("the CLIs to exit", || {
        !processes(sandbox)
            .iter()
            .any(|process| pids.contains(&process.pid))
    });
}

/// Counts what runs under the team's tmux server, but for the agents' own panes.
fn idle(sandbox: &Sandbox, team: &Site<'_>) {
    let mut pids = numbers(&team.tmux(&["list-panes", "-a", "-F", "#{?@agent_id,,#{pane_pid}}"]));
    let mut ours = processes(sandbox);
    let mut next = 0;
    while let Some(&parent) = pids.get(next) {
        pids.extend(
            ours.iter()
                .filter(|one| one.parent == parent)
                .map(|one| one.pid),
        );
        next += 1;
    }
    ours.retain(|process| pids.contains(&process.pid));
    assert!(!ours.is_empty(), "no supervisor runs");
    let mib = ours.iter().map(|process| process.kib).sum::<u64>() as f64 / 1024.0;
    print_figure(
        "idle team of 10: processes",
        &ours.len().to_string(),
        &verdict(1, ours.len() == 1),
    );
    print_figure(
        "idle team of 10: resident memory",
        &format!("{mib:.1} MiB"),
        &verdict("≤ 10 MiB", mib <= 10.0),
    );

    let all_sleeps = || pids.iter().copied().map(sleeps).sum::<u64>();
    let before = all_sleeps();
    sleep(WATCHED);
    let work = format!("idle team of 10: wake-ups in {} s", WATCHED.as_secs());
    print_figure(&work, &(all_sleeps() - before).to_string(), "");
}

struct Process {
    pid: u64,
    parent: u64,
    kib: u64,
}

/// Those that have exited, and so hold no memory, are left out.
fn processes(sandbox: &Sandbox) -> Vec<Process> {
    let listed = numbers(&sandbox.run("ps", &["-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="]));
    listed
        .chunks(3)
        .map(|row| Process {
            pid: row[0],
            parent: row[1],
            kib: row[2],
        })
        .filter(|process| process.kib > 0)
        .collect()
}

/// How often a process's threads have gone to sleep.
fn sleeps(pid: u64) -> u64 {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).expect("this row needs Linux's /proc");
    let statuses: String = threads
        .flatten()
        .filter_map(|thread| fs::read_to_string(thread.path().join("status")).ok())
        .collect();
    statuses
        .lines()
        .filter_map(|line| line.strip_prefix("voluntary_ctxt_switches:"))
        .flat_map(numbers)
        .sum()
}

fn numbers(text: &str) -> Vec<u64> {
    text.split_whitespace()
        .map(|word| word.parse().expect("a number"))
        .collect()
}
