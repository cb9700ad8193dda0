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
use crate::measure::{Effort, compare, output, time};
use crate::personal;
use crate::report::Target::{self, Faster, Plus, Under};
use crate::report::{attempt, print_times};

/// Does a piece of work once, and says how long the part that counts took.
type Side = fn(&Bench<'_>) -> Duration;

pub struct Row {
    pub name: &'static str,
    /// If not, the row has a project of its own, and runs once.
    pub on_every_home: bool,
    /// Runs once, before the rounds. What it leaves in the home stays for the later rows.
    prepare: fn(&Bench<'_>),
    /// Stops what `prepare` started.
    finish: fn(&Bench<'_>),
    ours: Side,
    target: Target,
    peer: Option<(&'static str, Side)>,
}

impl Row {
    pub fn run(&self, bench: &Bench<'_>, effort: Effort) {
        let home = if self.on_every_home {
            bench.size.name
        } else {
            ""
        };
        attempt(self.name, home, || {
            (self.prepare)(bench);
            let ours = || (self.ours)(bench);
            match self.peer {
                Some((peer, theirs)) => compare(
                    (self.name, home),
                    self.target,
                    effort,
                    ours,
                    (peer, || theirs(bench)),
                ),
                None => print_times(self.name, home, self.target, &effort.repeat(|_| ours())),
            }
            (self.finish)(bench);
        });
    }

    const fn after(self, prepare: fn(&Bench<'_>)) -> Self {
        Self { prepare, ..self }
    }

    const fn then(self, finish: fn(&Bench<'_>)) -> Self {
        Self { finish, ..self }
    }

    const fn once(self) -> Self {
        Self {
            on_every_home: false,
            ..self
        }
    }
}

const fn alone(name: &'static str, ours: Side, target: Target) -> Row {
    Row {
        name,
        on_every_home: true,
        prepare: |_| {},
        finish: |_| {},
        ours,
        target,
        peer: None,
    }
}

const fn row(
    name: &'static str,
    ours: Side,
    target: Target,
    peer: &'static str,
    theirs: Side,
) -> Row {
    Row {
        peer: Some((peer, theirs)),
        ..alone(name, ours, target)
    }
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("send", send, Faster(3), "hcom", hcom_send),
    row("send --key", send_keyed, Faster(3), "hcom", hcom_send),
    row("inbox", inbox, Faster(2), "hcom", hcom_inbox),
    row("send to reader's print", |bench| wake(bench).printed, Faster(2), "hcom", |bench| hcom_wake(bench).printed),
    row("send to reader's exit", |bench| wake(bench).exited, Faster(2), "hcom", |bench| hcom_wake(bench).exited),
    row("status", status, Faster(2), "hcom", hcom_status),
    row("hook before a tool", |bench| hook(bench, "PreToolUse"), Faster(1), "our send", send),
    row("hook after a tool", |bench| hook(bench, "PostToolUse"), Faster(1), "our send", send),
    row("send, 1 MB", |bench| large_mail(bench).sent, Faster(2), "hcom", |bench| hcom_large_mail(bench).sent),
    row("inbox, 1 MB", |bench| large_mail(bench).read, Faster(2), "hcom", |bench| hcom_large_mail(bench).read),
    row("task", |bench| task_life(bench).made, Faster(30), "ClawTeam", |bench| clawteam_task(bench).1),
    row("done", |bench| task_life(bench).done, Faster(30), "ClawTeam", clawteam_done),
    row("tasks --json, 1,000 open", tasks, Faster(10), "ClawTeam", clawteam_tasks).after(open_1000_tasks),
    row("board --once, 1,000 open", board, Faster(10), "ClawTeam", clawteam_board).after(open_1000_tasks),

    row("up, 10 instant CLIs", launch::up, Plus(300), "bare tmux", launch::bare_tmux).after(launch::make_team).once(),
    row("a worktree and its pane", landing::spawn, Faster(5), "ClawTeam", landing::clawteam_spawn).after(landing::start_small_team).then(landing::stop_small_team).once(),
    row("next task, 20,000 files", landing::next_task, Faster(2), "git", landing::new_worktree).after(landing::make_large_project).once(),

    alone("recall, 10,000 notes", personal::recall, Under(50)).after(personal::write_notes).once(),
    alone("todo list, 10,000 to-dos", personal::todo_list, Under(50)).after(personal::add_todos).once(),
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
pub struct Wake {
    pub printed: Duration,
    exited: Duration,
}

fn wake(bench: &Bench<'_>) -> Wake {
    let reader = bench.as_agent(READER, &["inbox", "--wait", "--timeout", "30", "--json"]);
    time_wake(reader, mail(bench, READER))
}

fn hcom_wake(bench: &Bench<'_>) -> Wake {
    time_wake(hcom_listen(bench), hcom_mail(bench, READER))
}

pub fn time_wake(mut reader: Command, mut sender: Command) -> Wake {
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

pub fn hcom_status(bench: &Bench<'_>) -> Duration {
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

pub fn open_1000_tasks(bench: &Bench<'_>) {
    let count = |command: &mut Command| {
        json_from(command)
            .as_array()
            .expect("a list of tasks")
            .len()
    };
    let missing = 1000 - count(&mut bench.shogun(&["tasks", "--json"]));
    if missing == 0 {
        return;
    }
    bench.plan(missing);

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

fn board(bench: &Bench<'_>) -> Duration {
    time(&mut bench.shogun(&["board", "--once"]), "login")
}

fn clawteam_board(bench: &Bench<'_>) -> Duration {
    time(&mut bench.clawteam(&["board", "show", "team"]), "login")
}
