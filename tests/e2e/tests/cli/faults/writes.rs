//! Each verb killed, or finding the disk full, at each of its writes.

use std::fs;
use std::net::TcpListener;
use std::process::Command;

use shogun_team::{Home, Team, Verb};

use super::{LIFE, knowledge, project, shell};
use crate::support::{Outcome, Project};

const FAULTS: [&str; 2] = [KILL, FULL_DISK];
const KILL: &str = "signal=KILL";
const FULL_DISK: &str = "error=ENOSPC";
/// Given to every verb, for the one that reads a token.
const INPUT: &str = "tk_new";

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

/// The verbs with a test of their own below.
const APART: &[&str] = &["broadcast", "inbox", "notify", "phone", "skill"];

/// The verbs that change nothing that the team keeps.
#[rustfmt::skip]
const LOOKING: &[&str] = &[
    "status", "wait", "result", "orders", "tasks", "show", "dashboard", "cost", "decisions", "route",
    "brief", "recall", "screenshot",
];

#[test]
fn no_verb_is_left_out() {
    let verb_of = |call: &&[&'static str]| call[if call[0] == "--as" { 2 } else { 0 }];
    let in_turn: Vec<_> = LIFE.iter().chain(SETTING).map(verb_of).collect();
    for verb in Verb::ALL {
        let is_listed = [&in_turn, APART, LOOKING].concat().contains(&verb.name);
        assert!(is_listed, "{}", verb.name);
    }
}

/// Runs `args` with its `nth` call of `call` made to go wrong. Returns how it ended, if it got that far.
fn run_with_fault(
    project: &Project,
    args: &[&str],
    (call, nth): (&str, usize),
    fault: &str,
) -> Option<Outcome> {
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
        INPUT,
    );
    let trace = fs::read_to_string(trace).unwrap();
    assert!(outcome.status != 101, "it panicked: {outcome}");
    (trace.contains("INJECTED") || trace.contains("killed by SIGKILL")).then_some(outcome)
}

/// Runs `args` once for each of its writes, each time from the home as it is now, and has `check`
/// look at what the fault left. Returns how many there were.
fn at_every_write(
    project: &Project,
    args: &[&str],
    fault: &str,
    mut check: impl FnMut(Outcome, &str),
) -> usize {
    let mut faults = 0;
    shell(project, "rm -rf ../before; cp -a .shogun ../before");
    for call in WRITING {
        for nth in 1.. {
            shell(project, "rm -rf .shogun; cp -a ../before .shogun");
            let Some(outcome) = run_with_fault(project, args, (call, nth), fault) else {
                break;
            };
            check(outcome, &format!("{args:?} with {fault} at {call} {nth}"));
            faults += 1;
        }
    }
    assert!(faults > 0, "{args:?} wrote nothing");
    faults
}

/// After a fault at any write, a verb has happened whole or not at all, and repeating it makes it happen once.
fn survive_at_every_write(fault: &str) {
    let (project, mut faults) = (project(), 0);
    for (step, verb) in LIFE.iter().chain(SETTING).enumerate() {
        let key = step.to_string();
        let args = [&["--key", &key], *verb].concat();
        let before = knowledge(&project);
        shell(&project, "cp -a .shogun ../untouched");
        project.run(&args).ok();
        let after = knowledge(&project);
        assert_ne!(before, after, "{verb:?}");
        shell(&project, "rm -r .shogun; mv ../untouched .shogun");
        faults += at_every_write(&project, &args, fault, |Outcome { status, .. }, place| {
            let now = knowledge(&project);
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
        });
    }
    assert!(
        faults > 3 * LIFE.len(),
        "only {faults} faults were injected"
    );
}

#[test]
fn a_verb_killed_at_any_write_happens_once_or_not_at_all() {
    survive_at_every_write(KILL);
}

#[test]
fn a_verb_that_finds_the_disk_full_at_any_write_happens_once_or_not_at_all() {
    survive_at_every_write(FULL_DISK);
}

#[test]
fn a_broadcast_cut_short_at_any_write_and_repeated_reaches_everyone_once() {
    for fault in FAULTS {
        let (project, args) = (project(), ["--key", "k", "broadcast", "Hello"]);
        at_every_write(&project, &args, fault, |_, place| {
            project.run(&args).ok();
            for agent in ["shogun", "karo", "gunshi", "ashigaru1"] {
                assert_eq!(project.letter(agent, "message"), "Hello", "{place}");
            }
        });
    }
}

#[test]
fn mail_is_never_lost_to_a_reader_cut_short_at_any_write() {
    // The thirtieth message that is read moves them all to the archive.
    for (fault, earlier) in FAULTS.into_iter().flat_map(|it| [(it, 0), (it, 29)]) {
        let (project, args) = (project(), ["--as", "karo", "inbox"]);
        for _ in 0..earlier {
            project.run(&["send", "karo", "Earlier"]).ok();
        }
        project.run(&args).ok();
        project.run(&["send", "karo", "Hello"]).ok();
        at_every_write(&project, &args, fault, |first, place| {
            let printed = first.stdout + &project.run(&args).ok();
            assert!(printed.contains("Hello"), "{place}");
            assert!(!printed.contains("Earlier"), "{place}");
            let team = Team::open(Home::within(project.path())).unwrap();
            let history = team.mailbox("karo").unwrap().history().unwrap();
            assert_eq!(history.len(), earlier + 1, "{place}");
        });
        let inbox = project.read(".shogun/queue/inbox/karo.yaml");
        assert_eq!(inbox.contains("Hello"), earlier == 0, "{inbox}");
    }
}

#[test]
fn a_push_cut_short_at_any_write_and_repeated_waits_once() {
    // A server that hangs up, so that every push stays in the outbox.
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.local_addr().unwrap());
    std::thread::spawn(move || server.incoming().for_each(drop));
    for fault in FAULTS {
        let (project, args) = (project(), ["--key", "k", "notify", "Hello"]);
        project.run(&["phone", "setup", "--server", &url]).ok();
        at_every_write(&project, &args, fault, |_, place| {
            project.run(&args).refused();
            assert_eq!(project.json(&["phone", "status"])["waiting"], 1, "{place}");
        });
    }
}

#[test]
fn a_move_of_the_phone_cut_short_at_any_write_never_gives_one_server_the_others_token() {
    let setup = |server| ["phone", "setup", "--token-stdin", "--server", server];
    let (old, new) = (setup("https://old.invalid"), setup("https://new.invalid"));
    for fault in FAULTS {
        let project = project();
        project.finish(&mut project.command(&old), "tk_old").ok();
        let link = || {
            let server = project.json(&["phone", "status"])["server"].to_string();
            server + &project.read(".shogun/config/ntfy_auth.env")
        };
        at_every_write(&project, &new, fault, |_, place| {
            let left = link();
            let is_mixed = left.contains("old") && left.contains("new");
            assert!(!is_mixed, "{place} left {left}");
            project.finish(&mut project.command(&new), INPUT).ok();
            assert_eq!(
                link(),
                "\"https://new.invalid\"NTFY_TOKEN=tk_new\n",
                "{place}"
            );
        });
    }
}

#[test]
fn a_skill_cut_short_at_any_write_is_whole_once_repeated() {
    let approved = "---\nname: seed\ndescription: Seed it\n---\n\nRun make.\n";
    let (list, install) = (
        ["skill", "list"],
        [
            "skill",
            "install",
            "--cli",
            "claude",
            "--dir",
            ".shogun/own",
        ],
    );
    for fault in FAULTS {
        let project = Project::with("review: none");
        project.run(&["task", "Work", "--to", "ashigaru1"]).ok();
        let proposal = ["done", "t1", "Did it", "--skill", "seed: Seed it"];
        project.run_as("ashigaru1", &proposal).ok();
        project.run(&["answer", "d1", "yes"]).ok();
        project.complete("t2", "Run make.");
        at_every_write(&project, &list, fault, |_, place| {
            project.run(&list).ok();
            let installed = project.read(".shogun/skills/seed/SKILL.md");
            assert_eq!(installed, approved, "{place}");
        });
        // It refuses to replace a file that differs, as half of one would.
        at_every_write(&project, &install, fault, |_, _| {
            project.run(&install).ok();
        });
    }
}
