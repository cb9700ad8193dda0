//! Crashes, full and read-only disks, torn files and a clock that goes back.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use shogun_team::cost::CostArgs;
use shogun_team::ledger::Records;
use shogun_team::{Caller, Home, Team, Verb};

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

/// Every verb that writes, in an order that takes an order from start to end.
#[rustfmt::skip]
const LIFE: &[&[&str]] = &[
    &["order", "Build the shop"],
    &["--as", "karo", "plan", "o1", "[{name: a, description: A}, {description: B, blocked_by: a}]"],
    &["--as", "karo", "send", "ashigaru1", "Mind the step"],
    &["--as", "ashigaru1", "ask", "Which colour?"],
    &["--as", "karo", "pass", "d1"],
    &["answer", "d1", "Blue"],
    &["--as", "ashigaru1", "propose", "Paint it"],
    &["--as", "karo", "answer", "d2", "yes"],
    &["--as", "ashigaru1", "usage", "--input", "1000", "--output", "100"],
    &["amend", "o1", "And quickly"],
    &["--as", "ashigaru1", "done", "t1", "Did A", "--attach", "notes.md"],
    &["--as", "gunshi", "review", "t1", "pass"],
    &["pause", "t2"],
    &["resume", "t2"],
    &["--as", "ashigaru1", "fail", "t2", "No way"],
    &["retry", "t2"],
    &["spawn", "ashigaru2"],
    &["switch", "ashigaru2", "--model", "opus"],
    &["reassign", "t2", "ashigaru2"],
    &["cancel", "t2"],
    &["retire", "ashigaru2"],
    &["--as", "karo", "done", "o1", "Built"],
    &["--as", "karo", "task", "Sweep up"],
    &["todo", "add", "Buy rice"],
    &["todo", "batch", "[{title: Buy tea}, {title: Buy salt}]"],
    &["remember", "Tabs, not spaces"],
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

fn project() -> Project {
    let project = Project::empty();
    project.run(&["init", "--workers", "1"]).ok();
    project.write("notes.md", "Notes");
    project
}

fn shell(project: &Project, script: &str) {
    let status = Command::new("sh")
        .args(["-ec", script])
        .current_dir(project.path())
        .status()
        .unwrap();
    assert!(status.success(), "{script}");
}

/// All that the team knows, without times and random ids.
fn knowledge(project: &Project) -> String {
    // What the supervisor does after a crash.
    let team = Team::open(Home::within(project.path())).unwrap();
    team.save_staffing().unwrap();
    let team = team.reopen().unwrap();
    team.settle().unwrap();
    let ledger = team.snapshot().unwrap();
    let mut lines: Vec<_> = ledger
        .all_orders()
        .unwrap()
        .iter()
        .map(|order| format!("{:?}", (order.status, &order.amendments)))
        .collect();
    lines.extend(ledger.all_tasks().unwrap().iter().map(|task| {
        format!(
            "{:?}",
            (
                task.status,
                task.attempt,
                &task.assignee,
                task.reviews.len()
            )
        )
    }));
    lines.extend(
        ledger
            .open_decisions()
            .map(|decision| format!("{} {:?}", decision.asked.text, decision.asked.to)),
    );
    for agent in team.roster().agents() {
        let mail = team.mailbox(agent.id.as_str()).unwrap().peek().unwrap();
        lines.extend(mail.iter().map(|message| {
            format!(
                "{} {} {}",
                agent.id,
                message.kind,
                message.content.lines().next().unwrap()
            )
        }));
    }
    let now = team.local_time().unwrap();
    let todos = team.todos();
    let frog = todos.today(&now).unwrap().frog.map(|frog| frog.id);
    lines.extend(todos.all().unwrap().iter().map(|todo| {
        format!(
            "{:?}",
            (
                &todo.title,
                todo.status,
                todo.priority,
                Some(todo.id) == frog
            )
        )
    }));
    let cost = team.call(&Caller::Person, CostArgs::default()).unwrap();
    lines.push(serde_json::to_string(&cost.total).unwrap());
    for file in ["memory/MEMORY.md", "config/settings.yaml"] {
        lines.push(fs::read_to_string(team.home().join(file)).unwrap_or_default());
    }
    lines.join("\n")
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

/// Runs a script with `shogun` on its PATH, where it may mount things for itself alone.
fn with_own_mounts(project: &Project, script: &str) -> String {
    let script = format!("shogun() {{ \"$0\" \"$@\" 2>&1; }}\n{script}");
    let mut unshare = Command::new("unshare");
    unshare.args([
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        &script,
        env!("CARGO_BIN_EXE_shogun-e2e"),
    ]);
    project
        .finish(
            unshare
                .current_dir(project.path())
                .env_clear()
                .env("PATH", "/usr/bin:/bin"),
            "",
        )
        .ok()
}

#[test]
fn a_full_disk_is_named_and_the_team_goes_on_once_there_is_room() {
    let printed = with_own_mounts(
        &Project::empty(),
        "mount -t tmpfs -o size=1m disk . && cd \"$PWD\" && shogun init >/dev/null && shogun order First || exit 1
         cat /dev/zero >filler 2>/dev/null
         shogun order \"$(seq 20000)\" && exit 1
         rm filler; shogun order Second && shogun --as karo inbox",
    );
    assert!(
        printed.contains("No space left") && printed.contains("hint:"),
        "{printed}"
    );
    assert!(
        printed.contains("Order o2 went")
            && printed.contains("\nFirst\n")
            && !printed.contains("19999"),
        "{printed}"
    );
}

#[test]
fn a_read_only_home_can_be_read_and_refuses_writes_by_name() {
    let project = project();
    project.plan("[{description: Sweep the yard}]");
    let printed = with_own_mounts(
        &project,
        "rm -r .shogun/run; mount --bind .shogun .shogun && mount -o remount,bind,ro .shogun || exit 1
         shogun tasks && shogun dashboard && shogun status && shogun show t1 && shogun --as ashigaru1 inbox --peek || exit 1
         shogun send karo Hello || shogun cancel t1 || true",
    );
    assert_eq!(
        printed.matches("Read-only file system").count(),
        2,
        "{printed}"
    );
    assert!(printed.contains("Sweep the yard"), "{printed}");
}

#[test]
#[ignore = "needs SSHFS: run by .ci/slow"]
fn a_reader_on_sshfs_wakes_for_mail_that_is_written_on_the_server() {
    let project = project();
    // SSHFS speaks to the file server over a pipe, so no network is needed.
    project.write("../ssh", "#!/bin/sh\nexec /usr/lib/openssh/sftp-server\n");
    let printed = with_own_mounts(
        &project,
        "chmod +x ../ssh; mkdir ../mounted; shogun send karo First >/dev/null
         sshfs -o \"ssh_command=$(realpath ../ssh),dir_cache=no,attr_timeout=0\" \"server:$PWD\" ../mounted || exit 1
         trap 'umount ../mounted' EXIT
         there='--home ../mounted/.shogun --as karo'
         shogun $there inbox && shogun $there task Sweep --to ashigaru1 || exit 1
         { sleep 1; shogun send karo Second >/dev/null; } &
         shogun $there inbox --wait --timeout 60",
    );
    assert!(
        printed.contains("First") && printed.contains("Second"),
        "{printed}"
    );
    assert_eq!(project.status("t1"), "assigned");
}

#[test]
fn deleting_every_cache_between_any_two_verbs_changes_nothing() {
    let (kept, wiped) = (project(), project());
    for (step, verb) in LIFE.iter().enumerate() {
        let key = step.to_string();
        let args = [&["--key", &key], *verb].concat();
        kept.run(&args).ok();
        for _ in 0..2 {
            shell(&wiped, "rm -rf .shogun/run");
            wiped.run(&args).ok();
        }
        assert_eq!(knowledge(&wiped), knowledge(&kept), "{verb:?}");
    }
}

#[test]
fn a_clock_that_goes_back_changes_nothing() {
    let (steady, behind) = (project(), project());
    for verb in LIFE {
        // Moving all that is stored a year on is, to the next verb, the clock going back a year.
        shell(
            &behind,
            r"find .shogun/queue -name '*.yaml' -exec perl -pi -e 's/\b(2\d{3})(?=-\d\d-\d\dT)/$1 + 1/ge' {} +",
        );
        steady.run(verb).ok();
        behind.run(verb).ok();
        assert_eq!(knowledge(&behind), knowledge(&steady), "{verb:?}");
    }
}

#[test]
fn a_tail_torn_by_power_loss_costs_only_the_write_that_was_never_acknowledged() {
    for (file, verb) in [
        ("ledger.yaml", ["task", "Second", "--json"]),
        ("inbox/karo.yaml", ["send", "karo", "Second"]),
    ] {
        let (project, file) = (project(), format!(".shogun/queue/{file}"));
        project.run(&["order", "First"]).ok();
        let (before, whole) = (knowledge(&project), project.read(&file).len());
        shell(&project, "cp -a .shogun ../before");
        project.run(&verb).ok();
        let torn = project.read(&file)[..whole + 90].to_owned();
        shell(&project, "rm -r .shogun; mv ../before .shogun");
        project.write(&file, torn);

        assert_eq!(knowledge(&project), before, "{file}");
        project.run(&verb).ok();
        assert_eq!(knowledge(&project).matches("Second").count(), 1, "{file}");
    }
}

#[test]
fn input_past_a_limit_is_refused_within_a_cap_on_memory_and_time() {
    let project = project();
    project.run(&["order", "Build it"]).ok();
    let aliases: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
        .collect();
    let inputs = [
        ("plan o1", "[".repeat(1_000_000)),
        ("plan o1", format!("a0: &a0 [x]\n{aliases}")),
        ("plan o1", "- description: x\n".repeat(5_001)),
        ("order -", "x".repeat((1 << 20) + 1)),
        ("send karo -", "x".repeat(40 << 20)),
    ];
    for (words, input) in inputs {
        let mut capped = Command::new("sh");
        capped.args([
            "-c",
            &format!("ulimit -v 1000000; ulimit -t 20; exec \"$0\" {words}"),
            env!("CARGO_BIN_EXE_shogun-e2e"),
        ]);
        assert!(
            project
                .finish(capped.current_dir(project.path()).env_clear(), input)
                .refused()
                .contains("hint:"),
            "{words}"
        );
    }
}
