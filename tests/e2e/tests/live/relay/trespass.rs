//! What a member is refused, by its own machine, by the hub and by the broker.

use std::fs;

use super::network::{Host, Network};
use crate::support::*;

fn refusal(command: &mut std::process::Command) -> String {
    let output = command.arg("--setup-only").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_member_acts_only_as_its_own_agents() {
    live(&[Tool::Nats], |sandbox| {
        let network = Network::new(sandbox, 1, ["ashigaru1", "ashigaru2"], "");
        let (hub, [left, right]) = (&network.hub, &network.members);
        let _running = (
            network.start_broker(0),
            network.start_hub(),
            network.start_bare_member(0),
        );
        left.wait_for_link();
        hub.run(&["order", "The owner's"]);
        hub.run(&["task", "The other member's", "--to", "ashigaru2"]);

        assert!(
            refusal(&mut network.join_as(right, "right", "right", "ashigaru1"))
                .contains("runs on left")
        );
        assert!(
            refusal(&mut network.join_as(right, "right", "right", "ashigaru2,karo"))
                .contains("runs on the hub")
        );
        assert!(
            refusal(&mut network.join_as(right, "left", "right", "ashigaru1"))
                .contains("authorization violation")
        );
        assert!(
            left.try_run(&["--as", "ashigaru2", "done", "t1", "Mine"])
                .unwrap_err()
                .contains("does not run on this machine")
        );
        for words in [
            "done t1 Mine",
            "cancel o1",
            "task More",
            "send karo Hello --from ashigaru2",
        ] {
            assert!(
                left.try_run(&words.split(' ').collect::<Vec<_>>())
                    .unwrap_err()
                    .contains("may not use"),
                "{words}"
            );
        }
        // A member that claims the agent in its own settings gets past itself, and not past the hub.
        let settings = left.home().settings();
        left.run(&["config", "set", "relay.hosts", "[ashigaru1, ashigaru2]"]);
        assert!(
            left.try_run(&["--as", "ashigaru2", "done", "t1", "Mine"])
                .unwrap_err()
                .contains("not an agent of `left`"),
            "{}",
            sandbox.read(settings)
        );
        assert_eq!(hub.json(&["show", "t1"])["status"], "assigned");
    });
}

/// Speaks NATS as `left`, and returns all that the broker says to `lines`.
fn speak_as_left(network: &Network, host: &Host, lines: &str) -> String {
    let login = serde_json::json!({ "user": "left", "pass": fs::read_to_string(network.password_file("left")).unwrap() });
    let (said, ca) = (
        serde_json::json!(format!("CONNECT {login}\r\n{lines}PING\r\n")),
        serde_json::json!(network.certificate()),
    );
    let script = format!(
        "const socket = net.connect(4222, '10.77.0.1').once('data', () => {{
           const secure = tls.connect({{socket, host: '10.77.0.1', ca: fs.readFileSync({ca})}}, () => secure.write({said}));
           secure.on('data', heard => {{ process.stdout.write(heard); if (heard.includes('PONG')) process.exit(); }});
         }})"
    );
    String::from_utf8(
        host.command("node")
            .args(["-e", &script])
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap()
}

#[test]
fn the_printed_configuration_keeps_a_member_from_other_members_and_teams() {
    live(&[Tool::Nats, Tool::Node], |sandbox| {
        let network = Network::new(sandbox, 1, ["ashigaru1", "ashigaru2"], "");
        let (_broker, left) = (network.start_broker(0), &network.members[0]);
        let own = speak_as_left(
            &network,
            left,
            "SUB shogun.shogun.inbox.left.x 1\r\nPUB shogun.shogun.up.left 0\r\n\r\n",
        );
        assert!(own.contains("PONG") && !own.contains("-ERR"), "{own}");
        for lines in [
            "SUB shogun.> 1\r\n",
            "SUB shogun.other.down.left 1\r\n",
            "SUB shogun.shogun.down.right 1\r\n",
            "SUB shogun.shogun.inbox.right.> 1\r\n",
            "PUB shogun.other.up.left 0\r\n\r\n",
            "PUB shogun.shogun.up.right 0\r\n\r\n",
            "PUB $JS.API.CONSUMER.MSG.NEXT.shogun-6-shogun-right.member 0\r\n\r\n",
            "PUB $JS.API.STREAM.MSG.GET.OBJ_shogun-5-other-left 0\r\n\r\n",
        ] {
            assert!(
                speak_as_left(&network, left, lines).contains("Permissions Violation"),
                "{lines}"
            );
        }

        for flags in [
            &["--nats", "nats://left:secret@10.77.0.1"],
            &["--nats", "tls://10.77.0.1"],
        ] {
            let said = refusal(
                left.command("shogun")
                    .args(["join", "--agents", "ashigaru1"])
                    .args(flags),
            );
            assert!(
                said.contains("needs credentials and TLS") && !said.contains("secret"),
                "{said}"
            );
        }
    });
}
