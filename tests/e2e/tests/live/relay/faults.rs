//! Mail and tasks under partitions, broker restarts and `kill -9`.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use shogun_team::ledger::{Id, Records, TaskStatus};
use shogun_team::verbs::mail::{InboxArgs, SendArgs};
use shogun_team::verbs::reports::DoneArgs;
use shogun_team::verbs::tasks::TaskArgs;
use shogun_team::{Caller, Request, Team, kind};

use super::network::{Host, Network, system};
use crate::support::*;

const TASKS: usize = 500;
/// Up from each member, down to each, and from one to the other: 10,000 in all.
const ROUTES: [(&str, &str); 5] = [
    ("ashigaru1", "karo"),
    ("ashigaru3", "karo"),
    ("karo", "ashigaru2"),
    ("karo", "ashigaru4"),
    ("gunshi", "ashigaru3"),
];
const MESSAGES_A_ROUTE: usize = 2_000;
const FAULTS: usize = 21;

fn agent(name: &str) -> Caller {
    Caller::Agent(name.into())
}

/// The numbered notes that each reader got from each sender, and the manager's notices of finished tasks.
#[derive(Default)]
struct Heard {
    notes: BTreeMap<(String, String), Vec<usize>>,
    notices: Vec<String>,
}

/// Has every agent read its mail, and report each task that it is given.
fn take_turns(teams: &[Team], heard: &mut Heard) {
    for (team, reader) in teams
        .iter()
        .flat_map(|team| team.hosted().map(move |reader| (team, reader.id.as_str())))
    {
        for message in team.call(&agent(reader), InboxArgs::default()).unwrap() {
            let task = || message.content.split([' ', ':']).nth(2).unwrap().to_owned();
            match message.kind.as_str() {
                "note" => heard
                    .notes
                    .entry((message.from.clone(), reader.into()))
                    .or_default()
                    .push(message.content.parse().unwrap()),
                kind::TASK_DONE => heard.notices.push(task()),
                // A task that has moved meanwhile is refused, as it should be.
                kind::TASK_ASSIGNED => drop(team.submit(Request::new(
                    agent(reader),
                    DoneArgs::new(task().parse::<Id>().unwrap(), "Done"),
                ))),
                _ => {}
            }
        }
    }
}

fn lose_nothing_and_repeat_nothing(sandbox: &Sandbox, servers: usize) {
    let network = Network::new(
        sandbox,
        servers,
        ["ashigaru1,ashigaru2,gunshi", "ashigaru3,ashigaru4"],
        "review: none",
    );
    let mut brokers: Vec<_> = (0..servers)
        .map(|server| Some(network.start_broker(server)))
        .collect();
    let (mut hub, mut members) = (
        Some(network.start_hub()),
        [0, 1].map(|member| Some(network.start_bare_member(member))),
    );
    network.members.iter().for_each(Host::wait_for_link);
    let teams = [&network.hub, &network.members[0], &network.members[1]].map(Host::team);
    let faults_are_over = AtomicBool::new(false);

    thread::scope(|scope| {
        let agents = scope.spawn(|| {
            let mut heard = Heard::default();
            for number in 0..MESSAGES_A_ROUTE {
                for (from, to) in ROUTES {
                    let team = teams
                        .iter()
                        .find(|team| team.hosted().any(|hosted| hosted.id == from))
                        .unwrap();
                    let note = SendArgs {
                        to: to.into(),
                        text: number.to_string(),
                        kind: Some("note".into()),
                        from: None,
                    };
                    team.submit(Request::new(agent(from), note)).unwrap();
                }
                if number % (MESSAGES_A_ROUTE / TASKS) == 0 {
                    teams[0]
                        .call(
                            &Caller::Person,
                            TaskArgs {
                                text: "Sweep".into(),
                                ..TaskArgs::default()
                            },
                        )
                        .unwrap();
                    take_turns(&teams, &mut heard);
                }
            }
            wait_within(Duration::from_secs(900), "all the mail and tasks", || {
                take_turns(&teams, &mut heard);
                let notes: usize = heard.notes.values().map(Vec::len).sum();
                let drained = teams[1..].iter().all(|team| {
                    shogun_team::remote::Spool::of(team.home())
                        .waiting()
                        .unwrap()
                        .is_empty()
                });
                let all = notes >= ROUTES.len() * MESSAGES_A_ROUTE && heard.notices.len() >= TASKS;
                (all && drained && faults_are_over.load(Ordering::Relaxed)).then_some(())
            });
            take_turns(&teams, &mut heard);
            heard
        });

        for fault in 0..FAULTS {
            thread::sleep(Duration::from_millis(900 + 137 * (fault as u64 % 5)));
            let member = fault % 2;
            match fault % 7 {
                0 | 4 => {
                    hub.take();
                    hub = Some(network.start_hub());
                }
                1 | 5 => {
                    members[member].take();
                    members[member] = Some(network.start_bare_member(member));
                }
                // A cluster loses a node for good; a single server comes back, once with nothing.
                2 if servers > 1 => drop(brokers[0].take()),
                2 => {
                    brokers[0].take();
                    if fault == 9 {
                        std::fs::remove_dir_all(network.switch.folder.join("jetstream")).unwrap();
                    }
                    brokers[0] = Some(network.start_broker(0));
                }
                _ => {
                    let host = if fault % 7 == 3 {
                        &network.members[member]
                    } else {
                        &network.hub
                    };
                    network.plug(host, false);
                    // The first is longer than the lease, so that tasks move.
                    thread::sleep(Duration::from_secs(if fault == 3 { 6 } else { 1 }));
                    network.plug(host, true);
                }
            }
        }
        faults_are_over.store(true, Ordering::Relaxed);

        let mut heard = agents.join().unwrap();
        for (from, to) in ROUTES {
            assert!(
                heard.notes[&(from.into(), to.into())]
                    .iter()
                    .copied()
                    .eq(0..MESSAGES_A_ROUTE),
                "from {from} to {to}"
            );
        }
        heard.notices.sort();
        let mut ids: Vec<_> = (1..=TASKS).map(|number| format!("t{number}")).collect();
        ids.sort();
        assert_eq!(heard.notices, ids);
    });
    let ledger = teams[0].snapshot().unwrap();
    assert_eq!(ledger.open_tasks().count(), 0);
    for task in ledger.all_tasks().unwrap() {
        assert_eq!(
            task.history
                .iter()
                .filter(|step| step.status == TaskStatus::Done)
                .count(),
            1,
            "{task:#?}"
        );
    }
}

#[test]
fn on_one_server_nothing_is_lost_or_applied_twice() {
    live(&[Tool::Nats], |sandbox| {
        lose_nothing_and_repeat_nothing(sandbox, 1)
    });
}

/// The link takes mail before it is synced, so the hub may have what its sender was told had failed.
#[test]
fn mail_whose_sync_fails_on_a_member_arrives_once_when_repeated_with_its_key() {
    live(&[Tool::Nats], |sandbox| {
        let network = Network::new(sandbox, 1, ["ashigaru1", "ashigaru2"], "");
        let _running = (
            network.start_broker(0),
            network.start_hub(),
            network.start_bare_member(0),
        );
        let member = &network.members[0];
        member.wait_for_link();
        // The file's sync, then its folder's.
        for nth in ["1", "2"] {
            let send = ["--as", "ashigaru1", "--key", nth, "send", "karo", nth];
            let fault = format!("inject=fsync:error=EIO:when={nth}");
            let mut strace = member.command(system("strace"));
            strace.args(["-o", "/dev/null", "-e", &fault, "shogun"]);
            let failed = strace.args(send).output().unwrap();
            let error = String::from_utf8_lossy(&failed.stderr);
            assert!(error.contains("Input/output error"), "{error}");
            assert_eq!(failed.status.code(), Some(1));
            member.run(&send);
        }
        member.run(&["--as", "ashigaru1", "send", "karo", "last"]);

        let inbox = network.hub.team().mailbox("karo").unwrap();
        let texts = || -> Vec<_> {
            let mail = inbox.peek().unwrap().into_iter();
            mail.map(|message| message.content).collect()
        };
        wait_until("the last mail", || texts().contains(&"last".into()));
        assert_eq!(texts(), ["1", "2", "last"]);
    });
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn on_a_cluster_that_loses_a_node_nothing_is_lost_or_applied_twice() {
    live(&[Tool::Nats], |sandbox| {
        lose_nothing_and_repeat_nothing(sandbox, 3)
    });
}
