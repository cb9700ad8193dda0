//! Each verb killed, or finding the disk full, at each of its writes.

use std::fs;
use std::process::Command;

use shogun_team::Verb;

use super::{LIFE, knowledge, project, shell};
use crate::support::Project;

/// The system calls that change a file.
const WRITING: [&str; 9] = [
    "write",
    "pwrite64",
    "fdatasync",
    "fsync",
    "ftruncate",
    "/^rename",
    "/^link",
    "/^unlink",
    "/^mkdir",
];

/// The verbs that write and take no key. Each sets one thing, so a repeat is harmless or refused.
#[rustfmt::skip]
const SETTING: &[&[&str]] = &[
    &["todo", "edit", "1", "--priority", "high"],
    &["todo", "frog", "2"],
    &["todo", "done", "1"],
    &["todo", "drop", "3"],
    &["forget", "Tabs"],
    &["project", "add", "shop", "."],
    &["project", "archive", "shop"],
    &["config", "set", "max_rounds", "5"],
];

/// The verbs that no test here kills, because they change nothing that the team keeps, or because
/// they need a server. `broadcast` and `inbox` have tests of their own.
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "status", "wait", "result", "orders", "tasks", "show", "dashboard", "cost", "decisions", "route",
    "brief", "recall", "skill", "screenshot", "phone", "notify", "broadcast", "inbox",
];

#[test]
fn no_verb_is_left_out() {
    for verb in Verb::ALL {
        let mut calls = LIFE.iter().chain(SETTING).chain([&OTHERS]);
        assert!(calls.any(|call| call.contains(&verb.name)), "{}", verb.name);
    }
}

/// Runs `args` with its `nth` call of `call` made to go wrong. Returns how it ended, if it got that far.
fn run_with_fault(
    project: &Project,
    args: &[&str],
    call: &str,
    nth: usize,
    fault: &str,
) -> Option<i32> {
    let (shogun, trace) = (project.command(args), project.path().join("../trace"));
    let mut strace = Command::new("strace");
    strace
        .args([
            "-f",
            "-e",
            &format!("trace={call}"),
            "-e",
            &format!("inject={call}:{fault}:when={nth}"),
            "-o",
        ])
        .arg(&trace);
    strace
        .arg(shogun.get_program())
        .args(shogun.get_args())
        .current_dir(project.path());
    let outcome = project.finish(
        strace.env_clear().envs(
            shogun
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        ),
        "",
    );
    let trace = fs::read_to_string(trace).unwrap();
    assert!(outcome.status != 101, "it panicked: {outcome}");
    (trace.contains("INJECTED") || trace.contains("killed by SIGKILL")).then_some(outcome.status)
}

/// After a fault at any write, a verb has happened whole or not at all, and repeating it makes it happen once.
fn survive_at_every_write(fault: &str) {
    let (project, mut faults) = (project(), 0);
    for (step, verb) in LIFE.iter().chain(SETTING).enumerate() {
        let key = step.to_string();
        let args = [&["--key", &key], *verb].concat();
        let before = knowledge(&project);
        shell(&project, "rm -rf ../before; cp -a .shogun ../before");
        project.run(&args).ok();
        let after = knowledge(&project);
        assert_ne!(before, after, "{verb:?}");
        for call in WRITING {
            for nth in 1.. {
                shell(&project, "rm -rf .shogun; cp -a ../before .shogun");
                let Some(status) = run_with_fault(&project, &args, call, nth, fault) else {
                    break;
                };
                let (now, place) = (knowledge(&project), format!("{verb:?} at {call} {nth}"));
                assert!(
                    now == after || (now == before && status != 0),
                    "{place} exited with {status}, and left\n{now}"
                );
                let repeat = project.run(&args);
                assert!(
                    repeat.status == 0 || (step >= LIFE.len() && now == after),
                    "{place}: {repeat}"
                );
                assert_eq!(knowledge(&project), after, "{place}, then repeated");
                faults += 1;
            }
        }
    }
    assert!(
        faults > 3 * LIFE.len(),
        "only {faults} faults were injected"
    );
}

#[test]
fn a_verb_killed_at_any_write_happens_once_or_not_at_all() {
    survive_at_every_write("signal=KILL");
}

#[test]
fn a_verb_that_finds_the_disk_full_at_any_write_happens_once_or_not_at_all() {
    survive_at_every_write("error=ENOSPC");
}

#[test]
fn a_broadcast_killed_at_any_write_and_repeated_reaches_everyone_once() {
    let project = project();
    for call in WRITING {
        for nth in 1.. {
            let text = format!("{call} {nth}");
            let args = ["--key", &text, "broadcast", &text];
            let killed = run_with_fault(&project, &args, call, nth, "signal=KILL");
            project.run(&args).ok();
            for agent in ["shogun", "karo", "gunshi", "ashigaru1"] {
                assert_eq!(project.letter(agent, "message"), text);
            }
            if killed.is_none() {
                break;
            }
        }
    }
}

#[test]
fn mail_is_never_lost_to_a_reader_killed_at_any_write() {
    let project = project();
    for call in WRITING {
        for nth in 1.. {
            let text = format!("{call} {nth}");
            project.run(&["send", "karo", &text]).ok();
            let (shogun, trace) = (
                env!("CARGO_BIN_EXE_shogun-e2e"),
                project.path().join("../trace"),
            );
            let mut strace = Command::new("strace");
            strace
                .args(["-e", &format!("inject={call}:signal=KILL:when={nth}"), "-o"])
                .arg(trace)
                .args([shogun, "--as", "karo", "inbox"]);
            let first = project.finish(strace.current_dir(project.path()).env_clear(), "");
            assert!(
                (first.stdout + &project.run_as("karo", &["inbox"]).ok()).contains(&text),
                "{text}"
            );
            if first.status == 0 {
                break;
            }
        }
    }
}
