//! What is measured, beside which peer, and against which target.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::json;

use crate::bench::{BEHIND, Bench, MANAGER, READER, REVIEWER, TEXT, WORKER, id_from, json_from};
use crate::landing;
use crate::launch;
use crate::measure::{output, time};
use crate::personal;

/// Does a piece of work once, and says how long the part that counts took.
type Side = fn(&Bench<'_>) -> Duration;

pub struct Row {
    pub name: &'static str,
    /// Runs once, before the rounds. What it leaves in the home stays for the later rows.
    pub prepare: fn(&Bench<'_>),
    pub ours: Side,
    pub peer: &'static str,
    pub theirs: Side,
    /// The target.
    pub times_faster: u8,
}

const fn row(
    name: &'static str,
    ours: Side,
    times_faster: u8,
    peer: &'static str,
    theirs: Side,
) -> Row {
    Row {
        name,
        prepare: |_| {},
        ours,
        peer,
        theirs,
        times_faster,
    }
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("send", send, 3, "hcom", hcom_send),
    row("send --key", send_keyed, 3, "hcom", hcom_send),
    row("inbox", inbox, 2, "hcom", hcom_inbox),
    row("send to reader's print", |bench| wake(bench).printed, 2, "hcom", |bench| hcom_wake(bench).printed),
    row("send to reader's exit", |bench| wake(bench).exited, 2, "hcom", |bench| hcom_wake(bench).exited),
    row("status", status, 2, "hcom", hcom_status),
    row("hook before a tool", |bench| hook(bench, "PreToolUse"), 1, "our send", send),
    row("hook after a tool", |bench| hook(bench, "PostToolUse"), 1, "our send", send),
    row("send, 1 MB", |bench| large_mail(bench).sent, 2, "hcom", |bench| hcom_large_mail(bench).sent),
    row("inbox, 1 MB", |bench| large_mail(bench).read, 2, "hcom", |bench| hcom_large_mail(bench).read),
    Row { prepare: launch::make_team, ..row("up, 10 agents", launch::up, 1, "tmux+300", launch::bare_tmux) },
    row("task", |bench| task_life(bench).made, 30, "ClawTeam", |bench| clawteam_task(bench).1),
    row("done", |bench| task_life(bench).done, 30, "ClawTeam", clawteam_done),
    Row { prepare: open_1000_tasks, ..row("tasks --json, 1,000 open", tasks, 10, "ClawTeam", clawteam_tasks) },

    Row { prepare: landing::start_small_team, ..row("a worktree and its pane", landing::spawn, 5, "ClawTeam", landing::clawteam_spawn) },
    Row { prepare: landing::make_large_project, ..row("next task, 20,000 files", landing::next_task, 2, "git", landing::new_worktree) },

    Row { prepare: personal::write_notes, ..row("recall, 10,000 notes", personal::recall, 1, "the limit", personal::limit) },
    Row { prepare: personal::add_todos, ..row("todo list, 10,000 to-dos", personal::todo_list, 1, "the limit", personal::limit) },
];

fn mail(bench: &Bench<'_>, to: &str) -> Command {
    bench.as_agent(MANAGER, &["send", to, TEXT])
}

fn hcom_mail(bench: &Bench<'_>, to: &str) -> Command {
    bench.hcom(&["send", "--name", MANAGER, &format!("@{to}"), "--", TEXT])
}

fn hcom_listen(bench: &Bench<'_>) -> Command {
    bench.hcom(&["listen", "--name", READER, "--timeout", "30", "--json"])
}

fn send(bench: &Bench<'_>) -> Duration {
    time(&mut mail(bench, BEHIND), "")
}

fn send_keyed(bench: &Bench<'_>) -> Duration {
    static NEXT_KEY: AtomicU64 = AtomicU64::new(0);
    let key = NEXT_KEY.fetch_add(1, Ordering::Relaxed).to_string();
    time(mail(bench, BEHIND).args(["--key", &key]), "")
}

fn hcom_send(bench: &Bench<'_>) -> Duration {
    time(&mut hcom_mail(bench, BEHIND), BEHIND)
}

fn inbox(bench: &Bench<'_>) -> Duration {
    output(&mut mail(bench, READER));
    time(&mut bench.as_agent(READER, &["inbox", "--json"]), TEXT)
}

fn hcom_inbox(bench: &Bench<'_>) -> Duration {
    output(&mut hcom_mail(bench, READER));
    time(&mut hcom_listen(bench), TEXT)
}

/// From the start of a sender to these moments of a reader that was blocked.
struct Wake {
    printed: Duration,
    exited: Duration,
}

fn wake(bench: &Bench<'_>) -> Wake {
    let reader = bench.as_agent(READER, &["inbox", "--wait", "--timeout", "30", "--json"]);
    time_wake(reader, mail(bench, READER))
}

fn hcom_wake(bench: &Bench<'_>) -> Wake {
    time_wake(hcom_listen(bench), hcom_mail(bench, READER))
}

fn time_wake(mut reader: Command, mut sender: Command) -> Wake {
    let mut reader = reader
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("the reader starts");
    let mut lines = BufReader::new(reader.stdout.take().expect("it is piped")).lines();
    // Several times what either reader needs to start and block.
    thread::sleep(Duration::from_millis(40));

    let started = Instant::now();
    let mut sender = sender
        .stdout(Stdio::null())
        .spawn()
        .expect("the sender starts");
    let arrived = lines.any(|line| line.is_ok_and(|line| line.contains(TEXT)));
    let printed = started.elapsed();
    let read = reader.wait().is_ok_and(|status| status.success());
    let exited = started.elapsed();
    let sent = sender.wait().is_ok_and(|status| status.success());
    assert!(
        sent && arrived && read,
        "sent: {sent}, arrived: {arrived}, reader succeeded: {read}"
    );
    Wake { printed, exited }
}

fn status(bench: &Bench<'_>) -> Duration {
    time(&mut bench.shogun(&["status", "--json"]), BEHIND)
}

fn hcom_status(bench: &Bench<'_>) -> Duration {
    time(&mut bench.hcom(&["list", "--json"]), BEHIND)
}

/// What Claude Code runs around each shell command.
fn hook(bench: &Bench<'_>, event: &str) -> Duration {
    let payload = json!({
        "session_id": "0b5e7c1a", "cwd": bench.path(""), "hook_event_name": event,
        "tool_name": "Bash", "tool_input": {"command": "cargo test --workspace 2>&1 | tail -20"},
    });
    let mut command = bench.as_agent(WORKER, &["hook", "claude", event]);
    time(command.stdin(bench.input(&payload.to_string())), "")
}

struct LargeMail {
    sent: Duration,
    read: Duration,
}

fn large_mail(bench: &Bench<'_>) -> LargeMail {
    let sender = bench.as_agent(MANAGER, &["send", READER, "-"]);
    time_large_mail(bench, sender, bench.as_agent(READER, &["inbox", "--json"]))
}

fn hcom_large_mail(bench: &Bench<'_>) -> LargeMail {
    let sender = bench.hcom(&["send", "--name", MANAGER, &format!("@{READER}")]);
    time_large_mail(bench, sender, hcom_listen(bench))
}

fn time_large_mail(bench: &Bench<'_>, mut sender: Command, mut reader: Command) -> LargeMail {
    let text = format!("{TEXT}\n").repeat(1_000_000 / (TEXT.len() + 1));
    let sent = time(sender.stdin(bench.input(&text)), "");
    LargeMail {
        sent,
        read: time(&mut reader, TEXT),
    }
}

/// Each includes the mail that it causes: the worker's brief, and the request for a review.
struct TaskLife {
    made: Duration,
    done: Duration,
}

fn task_life(bench: &Bench<'_>) -> TaskLife {
    let started = Instant::now();
    let id = id_from(&mut bench.as_agent(MANAGER, &["task", TEXT, "--to", WORKER, "--json"]));
    let made = started.elapsed();
    time(&mut bench.as_agent(WORKER, &["inbox"]), TEXT);
    let done = time(
        &mut bench.as_agent(WORKER, &["done", &id, TEXT, "--json"]),
        "review",
    );
    output(&mut bench.as_agent(REVIEWER, &["review", &id, "pass"]));
    TaskLife { made, done }
}

fn clawteam_task(bench: &Bench<'_>) -> (String, Duration) {
    let started = Instant::now();
    let id =
        id_from(&mut bench.clawteam(&["--json", "task", "create", "team", TEXT, "-o", WORKER]));
    (id, started.elapsed())
}

fn clawteam_done(bench: &Bench<'_>) -> Duration {
    let (id, _) = clawteam_task(bench);
    time(
        &mut bench.clawteam(&["--json", "task", "update", "team", &id, "-s", "completed"]),
        "completed",
    )
}

fn open_1000_tasks(bench: &Bench<'_>) {
    let count = |command: &mut Command| {
        json_from(command)
            .as_array()
            .expect("a list of tasks")
            .len()
    };
    bench.plan(1000 - count(&mut bench.shogun(&["tasks", "--json"])));

    // Copies of one task's file, since ClawTeam would take minutes to make them.
    let mut task = json_from(&mut bench.clawteam(&["--json", "task", "create", "team", TEXT]));
    let folder = bench.path(".clawteam/tasks/team");
    fs::remove_dir_all(&folder).expect("ClawTeam keeps its tasks here");
    for number in 0..1000 {
        task["id"] = format!("{number:08x}").into();
        bench.sandbox.write(
            folder.join(format!("task-{number:08x}.json")),
            task.to_string(),
        );
    }
    assert_eq!(count(&mut bench.shogun(&["tasks", "--json"])), 1000);
    assert_eq!(
        count(&mut bench.clawteam(&["--json", "task", "list", "team"])),
        1000
    );
}

fn tasks(bench: &Bench<'_>) -> Duration {
    time(&mut bench.shogun(&["tasks", "--json"]), TEXT)
}

fn clawteam_tasks(bench: &Bench<'_>) -> Duration {
    time(
        &mut bench.clawteam(&["--json", "task", "list", "team"]),
        TEXT,
    )
}
