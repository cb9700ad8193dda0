//! From mail, or a new task, to the model request of a real agent CLI that was idle.

use std::cell::Cell;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;
use shogun_harness::{Entry, Request, Sandbox, wait_within};

use crate::bench::{Bench, MANAGER, id_from, json_from};
use crate::measure::{Effort, PATIENCE, compare, output};
use crate::report::Target;
use crate::site::{Site, wait_until};

const STAND_INS: &str = include_str!("../../../crates/demo/src/stand_in/settings.yaml");
const WORKER: &str = "ashigaru1";
/// The first pane of a tmux server.
const BARE_PANE: &str = "%0";
/// Lets a CLI finish drawing the last turn, so that each round finds it at rest.
const REST: Duration = Duration::from_millis(250);
/// After this long with no agent at work, the supervisor has no tmux client ready.
const QUIET: Duration = Duration::from_millis(2200);
/// Begins every text that is sent.
const MARK: &str = "Remark";

pub struct Cli {
    pub command: &'static str,
    title: &'static str,
    prompt: &'static str,
}

pub const CLAUDE: Cli = Cli {
    command: "claude",
    title: "Claude Code",
    prompt: "❯",
};
pub const CODEX: Cli = Cli {
    command: "codex",
    title: "Codex",
    prompt: "› Ask Codex",
};

impl Cli {
    pub fn is_ready(&self, screen: &str) -> bool {
        screen.contains(self.prompt)
            && !screen.contains("esc to int")
            && !screen.contains("loading")
    }
}

pub fn run(bench: &Bench<'_>, effort: Effort, cli: &Cli) {
    let sandbox = bench.sandbox;
    let team = Site::new(sandbox, cli.command);
    let bare = Site::new(sandbox, &format!("bare-{}", cli.command));
    sandbox.trust(&[&team.folder, &bare.folder]);
    let stand_ins = STAND_INS
        .replace("$COMMAND", "shogun stand-in")
        .replace("$STAGE", &json!(team.folder).to_string());
    team.init(cli.command, 1, &format!("{stand_ins}review: none\n"));
    for (key, value) in [("cli", "stand-in"), ("agents.ashigaru1.cli", cli.command)] {
        output(&mut team.shogun(&["config", "set", key, value]));
    }
    output(&mut team.shogun(&["up"]));
    let own_pane = open_twin(&team, &bare, cli);
    let pair = Pair {
        sandbox,
        cli,
        team,
        bare,
        sent: Cell::new(0),
    };
    pair.rest();

    let bare_paste = || pair.time(|text| paste(&pair.bare, BARE_PANE, text));
    let own_paste = || pair.time(|text| paste(&pair.team, &own_pane, text));
    let mail = || {
        pair.time(|text| {
            drop(output(
                &mut pair.team.as_agent(MANAGER, &["send", WORKER, text]),
            ))
        })
    };
    let after_quiet = |send: &dyn Fn() -> Duration| {
        sleep(QUIET);
        send()
    };
    let (work, target) = (format!("mail to {}'s request", cli.title), Target::Plus(15));
    // This is first, since the next row is quick enough to use up Claude Code's channel.
    compare(
        (&format!("{work}, in a team at rest"), ""),
        target,
        effort.times(90),
        || after_quiet(&mail),
        ("bare paste", || after_quiet(&bare_paste)),
    );
    compare(
        (&work, ""),
        target,
        effort.times(30),
        mail,
        ("bare paste", bare_paste),
    );
    compare(
        (&work, ""),
        target,
        effort.times(10),
        mail,
        ("paste into its own pane", own_paste),
    );
    compare(
        (
            &format!("task to {}'s request, with a reset", cli.title),
            "",
        ),
        Target::Under(1000),
        effort,
        || pair.task(),
        ("bare reset", || pair.bare_reset()),
    );
}

/// Starts the plain CLI on the worker's model and at its size, since a CLI's own time depends on
/// both. Returns the worker's pane.
fn open_twin(team: &Site<'_>, bare: &Site<'_>, cli: &Cli) -> String {
    let status = json_from(&mut team.shogun(&["status", "--json"]));
    let mut agents = status["agents"].as_array().into_iter().flatten();
    let worker = agents.find(|agent| agent["id"] == WORKER);
    let [pane, model] = ["pane", "model"].map(|key| {
        let value = worker.and_then(|worker| worker[key].as_str());
        value.expect("the worker has a pane and a model")
    });
    let format = "-x #{pane_width} -y #{pane_height}";
    let size = team.tmux(&["display", "-p", "-t", pane, "-F", format]);
    let call = format!("new -d {size} {} --model {model}", cli.command);
    bare.tmux(&call.split_whitespace().collect::<Vec<_>>());
    pane.to_owned()
}

/// One CLI in a team whose other agents are stand-ins, and the same CLI alone in a pane.
struct Pair<'a> {
    sandbox: &'a Sandbox,
    cli: &'a Cli,
    team: Site<'a>,
    bare: Site<'a>,
    sent: Cell<u32>,
}

impl Pair<'_> {
    fn time(&self, send: impl FnOnce(&str)) -> Duration {
        let (taken, _) = self.request(send);
        self.rest();
        taken
    }

    /// Sends a new text, and waits for the first request that holds it.
    fn request(&self, send: impl FnOnce(&str)) -> (Duration, Request) {
        let number = self.sent.replace(self.sent.get() + 1);
        let text = format!("{MARK} {number} is here");
        let earlier = self.sandbox.model().turns().len();
        let started = Instant::now();
        send(&text);
        let request = wait_within(PATIENCE, &format!("a request with {text:?}"), || {
            let turns = self.sandbox.model().turns();
            let turn = turns[earlier..]
                .iter()
                .find(|turn| turn.request.contains(&text))?;
            Some(turn.request.clone())
        });
        (request.arrived - started, request)
    }

    fn task(&self) -> Duration {
        let mut id = String::new();
        let (taken, request) = self.request(|text| {
            id = id_from(
                &mut self
                    .team
                    .as_agent(MANAGER, &["task", text, "--to", WORKER, "--json"]),
            );
        });
        output(&mut self.team.as_agent(WORKER, &["done", &id, "Done"]));
        self.rest();
        expect_fresh(&request);
        taken
    }

    fn bare_reset(&self) -> Duration {
        let (taken, request) = self.request(|text| {
            paste(&self.bare, BARE_PANE, "/clear");
            wait_until("a cleared screen", || {
                let screen = self.screen();
                !screen.contains(MARK) && self.cli.is_ready(&screen)
            });
            paste(&self.bare, BARE_PANE, text);
        });
        self.rest();
        expect_fresh(&request);
        taken
    }

    fn screen(&self) -> String {
        self.bare.tmux(&["capture-pane", "-p"])
    }

    fn rest(&self) {
        self.team.wait_until_idle();
        wait_until("the bare CLI's prompt", || {
            self.cli.is_ready(&self.screen())
        });
        sleep(REST);
    }
}

/// Pastes and presses Enter, in one tmux call.
fn paste(site: &Site<'_>, pane: &str, text: &str) {
    let rest = format!("; paste-buffer -p -d -t {pane} ; send-keys -t {pane} Enter");
    site.tmux(
        &["set-buffer", text]
            .into_iter()
            .chain(rest.split(' '))
            .collect::<Vec<_>>(),
    );
}

fn expect_fresh(request: &Request) {
    let is_answer = |entry: &Entry| matches!(entry, Entry::Assistant(_));
    assert!(
        !request.history.iter().any(is_answer),
        "the context was not reset"
    );
}
