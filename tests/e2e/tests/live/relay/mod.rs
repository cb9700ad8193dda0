//! One team over several machines, on a real broker.

mod credentials;
mod faults;
mod network;
mod trespass;

use std::fs;

use shogun_demo::StandIn;

use self::network::{Host, Network, Running, lend_model};
use crate::support::*;

fn git(host: &Host, script: &str) -> String {
    let output = host.command("sh").args(["-c", script]).output().unwrap();
    assert!(
        output.status.success(),
        "{script}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn stand_ins(sandbox: &Sandbox) -> String {
    fs::create_dir_all(sandbox.home().join("stage")).unwrap();
    format!(
        "cli: stand-in\n{}",
        StandIn::settings(&sandbox.bin().join("shogun"), &sandbox.home().join("stage"))
    )
}

fn wait_for_status(host: &Host, id: &str, status: &str) {
    wait_until(&format!("{id} to be {status}"), || {
        host.json(&["show", id])["status"] == status
    });
}

#[test]
fn three_hosts_finish_an_order_in_git_with_a_real_cli_on_a_member() {
    live(&[Tool::Nats, Tool::Claude, Tool::Node], |sandbox| {
        Playbook::new("").play(sandbox);
        let checks = "checks: ['test -f seed.txt']";
        let network = Network::new(
            sandbox,
            1,
            ["ashigaru1", "ashigaru2,gunshi"],
            &format!("{checks}\n{}", stand_ins(sandbox)),
        );
        let (hub, [left, right]) = (&network.hub, &network.members);
        git(
            hub,
            "git init -q && echo seed > seed.txt && git add . && git commit -qm Seed",
        );
        // One member has a clone, and the other has nothing.
        git(left, "git clone -q ../desk .");
        sandbox.trust(&[&left.folder]);
        right.run(&["init"]);
        sandbox.write(
            right.home().settings(),
            sandbox.read(right.home().settings()) + &stand_ins(sandbox),
        );

        let _running = (network.start_broker(0), lend_model(sandbox, left));
        hub.run(&["up"]);
        let _members = [
            Running(
                network
                    .join(left)
                    .args(["--cli", "claude"])
                    .spawn()
                    .unwrap(),
            ),
            Running(network.join(right).spawn().unwrap()),
        ];
        network.members.iter().for_each(Host::wait_for_link);
        let plan = "Write three files\ntasks:\n\
            - {name: real, description: Write it, assignee: ashigaru1}\n\
            - {name: staged, description: \"/write staged.txt first\\n/reject Once more\", assignee: ashigaru2}\n\
            - {name: last, description: /write last.txt last, blocked_by: [real, staged], assignee: ashigaru3}";
        assert_eq!(left.json(&["order", plan])["from"], "left");
        let result = left.run(&["wait", "o1", "--timeout", "200"]);
        assert!(result.contains("merged as"), "{result}");
        assert_eq!(
            git(hub, "git ls-files"),
            "last.txt\nreal.txt\nseed.txt\nstaged.txt\n"
        );
        assert_eq!(
            hub.json(&["show", "t2"])["reviews"]
                .as_array()
                .unwrap()
                .len(),
            2
        );

        let agent = &right.json(&["status"])["agents"][3];
        assert_eq!(
            [&agent["id"], &agent["machine"], &agent["cli"]],
            ["ashigaru1", "left", "claude"]
        );
        assert!(left.team().settings().checks.is_empty());
        let screen = hub.home().join("run/screens/ashigaru1.json");
        wait_until("the member's screen on the hub", || {
            fs::read_to_string(&screen).is_ok_and(|screen| screen.contains("Claude Code"))
        });
        wait_until("the member's tokens on the hub", || {
            hub.json(&["cost"])["by_agent"]
                .to_string()
                .contains("ashigaru1")
        });
    });
}

#[test]
fn a_silent_members_task_moves_and_its_late_report_is_kept_but_does_not_count() {
    live(&[Tool::Nats], |sandbox| {
        let network = Network::new(sandbox, 1, ["ashigaru1", "ashigaru2"], "review: none");
        let (hub, [left, right]) = (&network.hub, &network.members);
        git(hub, "git init -q && git commit -q --allow-empty -m Seed");
        let _running = (
            network.start_broker(0),
            network.start_hub(),
            network.start_bare_member(0),
            network.start_bare_member(1),
        );
        network.members.iter().for_each(Host::wait_for_link);
        let work_and_report = |host: &Host, agent: &str, text: &str| {
            let workdir = host
                .team()
                .workdir(host.team().roster().get(agent).unwrap());
            fs::write(workdir.join("work.txt"), text).unwrap();
            host.json(&[
                "--as",
                agent,
                "done",
                "t1",
                text,
                "--attach",
                workdir.join("work.txt").to_str().unwrap(),
            ])
        };
        let take_brief = |host: &Host, agent: &str| {
            hub.run(&["land"]);
            let brief = host.run(&["--as", agent, "inbox", "--wait", "--timeout", "100"]);
            assert!(
                brief.contains(&format!("Work in {}", host.folder.display())),
                "{brief}"
            );
        };
        hub.run(&["task", "Write work.txt"]);
        take_brief(left, "ashigaru1");

        network.plug(left, false);
        wait_until("the task to move", || {
            hub.json(&["show", "t1"])["assignee"] == "ashigaru2"
        });
        wait_until("the member to notice", || {
            !shogun_team::remote::Spool::of(&left.home()).is_linked()
        });
        assert!(
            left.try_run(&["tasks"])
                .unwrap_err()
                .contains("the hub is out of reach")
        );
        assert_eq!(
            work_and_report(left, "ashigaru1", "From the old holder")["queued"],
            true
        );
        take_brief(right, "ashigaru2");
        assert_eq!(
            work_and_report(right, "ashigaru2", "From the new holder")["status"],
            "checking"
        );

        network.plug(left, true);
        wait_until("word of the refusal", || {
            left.run(&["--as", "ashigaru1", "inbox"])
                .contains("does not count")
        });
        hub.run(&["land"]);
        wait_for_status(hub, "t1", "done");
        hub.run(&["accept", "t1"]);
        assert_eq!(git(hub, "cat work.txt"), "From the new holder");
        let task = hub.json(&["show", "t1"]);
        assert_eq!(task["late_reports"][0]["text"], "From the old holder");
        assert_eq!(
            sandbox.read(
                hub.home()
                    .join(task["report"]["attachments"][0].as_str().unwrap())
            ),
            "From the new holder"
        );
        assert!(git(hub, "git log --all -p").contains("+From the old holder"));
        wait_until("the member to get work again", || {
            hub.json(&["status"])["agents"][3].get("away").is_none()
        });
    });
}

#[test]
fn on_loopback_a_hub_and_a_member_need_nothing_but_the_url() {
    live(&[Tool::Nats], |sandbox| {
        let start = |program: &str, words: &str| {
            Running(
                sandbox
                    .command(program)
                    .args(words.split(' '))
                    .spawn()
                    .unwrap(),
            )
        };
        let team = Setup::stand_ins().init(sandbox);
        let _broker = start("nats-server", "-js -a 127.0.0.1 -p 4222 -sd ../jetstream");
        wait_until("the broker", || {
            std::net::TcpStream::connect("127.0.0.1:4222").is_ok()
        });
        let _running = [
            start("shogun", "hub --nats nats://127.0.0.1:4222"),
            start(
                "shogun",
                "--home ../member/.shogun join --nats nats://127.0.0.1:4222 --agents ashigaru2 --setup-only",
            ),
        ];
        wait_until("the member", || {
            team.agent("ashigaru2")["machine"].is_string()
                && sandbox
                    .home()
                    .join("member/.shogun/run/member.lock")
                    .exists()
        });

        sandbox.sh(
            "yes 将軍 | head -c 1000006 > ../large; shogun --as karo send ashigaru2 - < ../large",
        );
        let on_member = "shogun --home ../member/.shogun --as ashigaru2";
        let mail: serde_json::Value = serde_json::from_str(
            &sandbox.sh(&format!("{on_member} --json inbox --wait --timeout 100")),
        )
        .unwrap();
        assert!(mail[0]["content"] == sandbox.read(sandbox.home().join("large")));
        sandbox.sh(&format!("{on_member} send karo - < ../large"));
        assert!(
            team.json(&["--as", "karo", "inbox", "--wait", "--timeout", "100"])[0]["content"]
                == mail[0]["content"]
        );

        let second = sandbox.sh("shogun --home ../other/.shogun init >/dev/null; ! shogun --home ../other/.shogun hub --nats nats://127.0.0.1:4222 2>&1");
        assert!(second.contains("another hub serves"), "{second}");
    });
}
