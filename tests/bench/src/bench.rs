//! The homes that are measured, and the commands that act on them.

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use shogun_harness::Sandbox;

use crate::measure::output;
use crate::place::Place;

/// How much a home holds.
pub struct Size {
    pub name: &'static str,
    agents: usize,
    unread: usize,
    archived: usize,
    finished_tasks: usize,
    open_tasks: usize,
}

#[rustfmt::skip]
pub const SIZES: &[Size] = &[
    Size { name: "empty", agents: 10, unread: 0, archived: 0, finished_tasks: 0, open_tasks: 0 },
    Size { name: "usual", agents: 10, unread: 1_000, archived: 10_000, finished_tasks: 1_000, open_tasks: 20 },
    Size { name: "large", agents: 100, unread: 10_000, archived: 100_000, finished_tasks: 10_000, open_tasks: 200 },
];

pub const MANAGER: &str = "karo";
pub const REVIEWER: &str = "gunshi";
/// Has the archived mail, and all the unread.
pub const BEHIND: &str = "ashigaru1";
/// Has as large an archive, and reads its mail.
pub const READER: &str = "ashigaru2";
/// Is free for a task.
pub const WORKER: &str = "ashigaru3";
/// Has all the open tasks waiting for it.
const OVERWORKED: &str = "ashigaru4";

pub const TEXT: &str = "The login route is in. A bad password gives 401, and the tests pass.";

/// A Shogun home of some size, and its peers' homes.
///
/// The peers get as many agents but none of the history, which is their best case.
pub struct Bench<'a> {
    place: Place<'a>,
    pub size: &'static Size,
}

impl<'a> Deref for Bench<'a> {
    type Target = Place<'a>;

    fn deref(&self) -> &Place<'a> {
        &self.place
    }
}

impl<'a> Bench<'a> {
    fn at(sandbox: &'a Sandbox, size: &'static Size, folder: PathBuf) -> Self {
        let variable = ("HOME", folder.clone());
        Self {
            place: Place {
                sandbox,
                folder,
                variable,
            },
            size,
        }
    }

    pub fn new(sandbox: &'a Sandbox, size: &'static Size) -> Self {
        let folder = sandbox.home().join(size.name);
        // The flag makes hcom skip its look for updates.
        sandbox.write(folder.join(".hcom/.tmp/flags/update_check"), "");
        let bench = Self::at(sandbox, size, folder);

        let workers = (size.agents - 3).to_string();
        output(&mut bench.shogun(&["init", "--cli", "claude", "--workers", &workers]));
        for _ in 0..size.finished_tasks / 1000 {
            let order = bench.plan(1000);
            output(&mut bench.shogun(&["cancel", &order]));
        }
        if size.open_tasks > 0 {
            bench.plan(size.open_tasks);
        }
        for agent in [BEHIND, READER] {
            for batch in 0..size.archived / 5000 {
                bench.fill_inbox(agent, &format!("old{batch}"), 5000);
                output(&mut bench.as_agent(agent, &["inbox", "--json"]));
            }
        }
        bench.fill_inbox(BEHIND, "new", size.unread);

        let others = (3..size.agents).map(|number| format!("agent{number}"));
        for name in [MANAGER, BEHIND, READER]
            .map(String::from)
            .into_iter()
            .chain(others)
        {
            output(&mut bench.hcom(&["start", "--as", &name]));
        }
        output(&mut bench.clawteam(&["team", "spawn-team", "team", "-n", MANAGER]));
        output(
            sandbox
                .command("cp")
                .arg("-a")
                .args([&bench.folder, &bench.untouched().folder]),
        );
        // Or the first rows would pay for writing all this out.
        sandbox.run("/bin/sync", &[]);
        bench
    }

    /// A copy of this home as it was made.
    pub fn untouched(&self) -> Self {
        Self::at(self.sandbox, self.size, self.folder.with_extension("copy"))
    }

    pub fn hcom(&self, args: &[&str]) -> Command {
        self.command("hcom", args)
    }

    pub fn clawteam(&self, args: &[&str]) -> Command {
        self.command("clawteam", args)
    }

    /// A path in the folder that is both the project and the peers' `HOME`.
    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    /// `text` as a command's standard input.
    pub fn input(&self, text: &str) -> fs::File {
        self.sandbox.write(self.path("input"), text);
        fs::File::open(self.path("input")).expect("it was just written")
    }

    /// Makes an order with `count` open tasks, and gives its id.
    pub fn plan(&self, count: usize) -> String {
        let order = id_from(&mut self.shogun(&["order", TEXT, "--json"]));
        let task =
            |n| json!({"name": format!("part{n}"), "description": TEXT, "assignee": OVERWORKED});
        let plan = json!({"tasks": (0..count).map(task).collect::<Value>()});
        output(
            self.as_agent(MANAGER, &["plan", &order])
                .stdin(self.input(&plan.to_string())),
        );
        order
    }

    /// Writes an inbox of keyed, unread mail, as a script would.
    fn fill_inbox(&self, agent: &str, batch: &str, count: usize) {
        let message = |n| {
            let id = format!("msg_{batch}_{n:019}");
            json!({"id": id, "key": id, "from": MANAGER, "type": "note", "timestamp": "2026-03-01T09:15:00", "content": TEXT})
        };
        let inbox = json!({"messages": (0..count).map(message).collect::<Value>()});
        let path = self.path(&format!(".shogun/queue/inbox/{agent}.yaml"));
        self.sandbox.write(path, inbox.to_string());
    }
}

/// Runs a command that prints JSON.
pub fn json_from(command: &mut Command) -> Value {
    serde_json::from_str(&output(command)).expect("the command prints JSON")
}

/// Runs a command that prints what it made, and gives that thing's id.
pub fn id_from(command: &mut Command) -> String {
    let made = json_from(command);
    made["id"].as_str().expect("it has an id").to_owned()
}
