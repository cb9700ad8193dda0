//! A hub and its members, on a real NATS server on loopback.
//!
//! Members join with `--setup-only`, and the benchmark plays their agents through the command line.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use shogun_harness::Sandbox;

use crate::bench::{Bench, MANAGER, TEXT, id_from, json_from};
use crate::measure::{Effort, PATIENCE, compare, output};
use crate::report::{Target, print_figure};
use crate::rows::time_wake;
use crate::site::{Running, Site, wait_until};

const MEMBERS: usize = 4;
const AGENTS_A_MEMBER: usize = 50;
const TASKS_AN_AGENT: usize = 3;
/// A slower hub is rated on what it has finished by then.
const TIME_FOR_TASKS: Duration = Duration::from_secs(40);

struct Network<'a> {
    /// First, so that they end before the sites do.
    _processes: Vec<Running>,
    hub: Site<'a>,
    members: Vec<Site<'a>>,
}

fn worker(index: usize) -> String {
    format!("ashigaru{}", index + 1)
}

impl<'a> Network<'a> {
    fn start(sandbox: &'a Sandbox, name: &str, members: usize, agents_each: usize) -> Self {
        let hub = Site::new(sandbox, name);
        hub.init("claude", members * agents_each, "review: none\n");
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .and_then(|free| free.local_addr())
            .expect("a free port");
        let url = format!("nats://{address}");
        let mut processes = vec![Running::start(
            sandbox
                .command("nats-server")
                .args([
                    "-js",
                    "-a",
                    "127.0.0.1",
                    "-p",
                    &address.port().to_string(),
                    "-sd",
                ])
                .arg(hub.folder.join("broker"))
                .stderr(Stdio::null()),
        )];
        wait_until("the broker", || TcpStream::connect(address).is_ok());
        let mut start =
            |mut command: Command| processes.push(Running::start(command.stdout(Stdio::null())));
        start(hub.shogun(&["hub", "--nats", &url]));
        let join = |index: usize| {
            let name = format!("{name}-{index}");
            let member = Site::new(sandbox, &name);
            let agents: Vec<_> = (index * agents_each..)
                .take(agents_each)
                .map(worker)
                .collect();
            let agents = agents.join(",");
            start(member.shogun(&[
                "join",
                "--nats",
                &url,
                "--name",
                &name,
                "--agents",
                &agents,
                "--setup-only",
            ]));
            wait_until("a member to reach the hub", || {
                let asked = member.shogun(&["orders"]).output();
                asked.is_ok_and(|asked| asked.status.success())
            });
            member
        };
        let members = (0..members).map(join).collect();
        Self {
            _processes: processes,
            hub,
            members,
        }
    }
}

fn reader(site: &Site<'_>, agent: &str, patience: Duration) -> Command {
    let seconds = (patience.as_secs() + 1).to_string();
    site.as_agent(agent, &["inbox", "--wait", "--timeout", &seconds, "--json"])
}

pub fn mail(bench: &Bench<'_>, effort: Effort) {
    let network = Network::start(bench.sandbox, "relay", 1, 1);
    let remote = worker(0);
    let (at_hub, at_member) = (
        (&network.hub, MANAGER),
        (&network.members[0], remote.as_str()),
    );
    let wake = |from: (&Site<'_>, &str), to: (&Site<'_>, &str)| {
        time_wake(
            reader(to.0, to.1, PATIENCE),
            from.0.as_agent(from.1, &["send", to.1, TEXT]),
        )
        .printed
    };
    for (work, from, to) in [
        ("send to reader's print, hub to member", at_hub, at_member),
        ("send to reader's print, member to hub", at_member, at_hub),
    ] {
        compare(
            (work, ""),
            Target::Under(5),
            effort.times(4),
            || wake(from, to),
            ("on one machine", || wake((&network.hub, "shogun"), at_hub)),
        );
    }
}

pub fn throughput(bench: &Bench<'_>, _: Effort) {
    let network = Network::start(bench.sandbox, "hub", MEMBERS, AGENTS_A_MEMBER);
    let hub = &network.hub;
    let agents = MEMBERS * AGENTS_A_MEMBER;
    let count = agents * TASKS_AN_AGENT;
    let task = |n: usize| json!({"description": TEXT, "assignee": worker(n % agents)});
    let plan = bench.input(&json!({"tasks": (0..count).map(task).collect::<Value>()}).to_string());
    let order = id_from(&mut hub.shogun(&["order", TEXT, "--json"]));
    let finished = || {
        let tasks = json_from(&mut hub.shogun(&["tasks", "--all", "--json"]));
        let tasks = tasks.as_array().expect("a list of tasks").iter();
        tasks.filter(|task| task["status"] == "done").count()
    };

    let started = Instant::now();
    output(hub.as_agent(MANAGER, &["plan", &order]).stdin(plan));
    let left = || TIME_FOR_TASKS.saturating_sub(started.elapsed());
    let (done, taken) = thread::scope(|scope| {
        let play = |index: usize| {
            let member = &network.members[index / AGENTS_A_MEMBER];
            scope.spawn(move || work(member, &worker(index), left))
        };
        let players: Vec<_> = (0..agents).map(play).collect();
        // Listing the tasks takes CPU from the hub, so that waits for the agents.
        while !left().is_zero() && !players.iter().all(|player| player.is_finished()) {
            thread::sleep(Duration::from_millis(10));
        }
        loop {
            let done = finished();
            if done == count || left().is_zero() {
                break (done, started.elapsed());
            }
        }
    });
    assert!(done > 0, "the hub finished no task in {taken:?}");
    let rate = done as f64 / taken.as_secs_f64();
    let work = format!("one hub, {agents} scripted agents on {MEMBERS} members");
    print_figure(&work, &format!("{rate:.1} tasks/s ({done} of {count})"), "");
}

/// Reads each brief and reports its task done at once, while there is time `left`.
fn work(member: &Site<'_>, agent: &str, left: impl Fn() -> Duration) {
    let mut reported = 0;
    while reported < TASKS_AN_AGENT && !left().is_zero() {
        let mail = reader(member, agent, left())
            .output()
            .expect("the reader starts");
        assert!(
            mail.status.success() || left().is_zero(),
            "{agent} cannot read: {mail:?}"
        );
        let mail = String::from_utf8_lossy(&mail.stdout);
        if let Some((id, _)) = mail
            .split_once("# Task ")
            .and_then(|(_, rest)| rest.split_once(':'))
        {
            output(&mut member.as_agent(agent, &["done", id, TEXT]));
            reported += 1;
        }
    }
}
