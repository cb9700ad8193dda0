//! The phone, both ways, against the real ntfy server.

use std::collections::BTreeMap;
use std::process::Output;

use crate::support::*;

const TOPIC: &str = "team_9fK2mQ7xLp4ZvB8n";
const CREDENTIALS: &str = ".shogun/config/ntfy_auth.env";

/// Every test names its own server, so that none can fall back on the public one.
fn linked(setup: Setup, server: &NtfyServer) -> Setup {
    setup.settings(&format!(
        "ntfy_server: {}\nntfy_topic: {TOPIC}",
        server.url()
    ))
}

fn start(team: &Team<'_>, arguments: &[&str]) {
    team.run(&[&["up"], arguments].concat());
    wait_until("the listener", || {
        team.json(&["phone", "status"])["listening"] == true
    });
}

fn attempt(sandbox: &Sandbox, arguments: &[&str]) -> Output {
    sandbox.command("shogun").args(arguments).output().unwrap()
}

fn commanders_mail(team: &Team<'_>) -> Vec<String> {
    let mail = team.json(&["--as", "shogun", "inbox", "--peek"]);
    mail.as_array()
        .unwrap()
        .iter()
        .map(|message| message["content"].as_str().unwrap().to_owned())
        .collect()
}

fn pushed(server: &NtfyServer) -> String {
    server
        .pushes(TOPIC)
        .iter()
        .map(|push| format!("{}\n", push["message"].as_str().unwrap()))
        .collect()
}

fn an_order_by_phone_comes_back_as_a_push(sandbox: &Sandbox, cli: &str, server: &NtfyServer) {
    Playbook::new("tasks: [{name: haiku, description: Write it}]").play(sandbox);
    let team = linked(Setup::on(cli).workers(1).settings("review: none"), server).init(sandbox);
    if let Some(token) = server.token() {
        sandbox.write(CREDENTIALS, format!("NTFY_TOKEN={token}\n"));
    }
    start(&team, &[]);
    server.post(TOPIC, "Please write a haiku");
    server.wait_for_push(TOPIC, "Received: Please write a haiku");
    let result = server.wait_for_push(TOPIC, "o1 is done: Every task is done");
    assert!(
        result["message"].as_str().unwrap().contains("1-day streak"),
        "{result}"
    );
    assert_eq!(team.json(&["orders", "--all"]).as_array().unwrap().len(), 1);
    assert_eq!(sandbox.read("haiku.txt"), "haiku\n");
    if let Some(token) = server.token() {
        let holders = sandbox.sh(&format!(
            "grep -rls {token} .shogun /proc/[0-9]*/environ || true"
        ));
        assert_eq!(holders.trim(), CREDENTIALS);
    }
}

#[test]
fn claude_takes_an_order_from_an_open_server() {
    live(&[Tool::Claude, Tool::Ntfy], |sandbox| {
        an_order_by_phone_comes_back_as_a_push(sandbox, "claude", &NtfyServer::open(&[]))
    });
}

#[test]
fn codex_takes_an_order_from_a_private_server() {
    live(&[Tool::Codex, Tool::Ntfy], |sandbox| {
        an_order_by_phone_comes_back_as_a_push(sandbox, "codex", &NtfyServer::private())
    });
}

fn two_hundred_messages_arrive_once(sandbox: &Sandbox, mut server: NtfyServer) {
    let team = linked(Setup::stand_ins(), &server).init(sandbox);
    if server.token().is_some() {
        sandbox.write(
            CREDENTIALS,
            format!(
                "NTFY_USER={}\nNTFY_PASS='{}'\n",
                NtfyServer::USER,
                NtfyServer::PASSWORD
            ),
        );
    }
    server.post(TOPIC, "an order from before the first start");
    start(&team, &["--setup-only"]);
    for number in 0..200 {
        server.post(TOPIC, &format!("message {number}."));
        match number % 50 {
            10 => {
                server.stop();
                server.start();
            }
            20 => wait_until("a reconnect", || commanders_mail(&team).len() > number - 5),
            25 => {
                sandbox.sh(&format!(
                    "kill -9 {}",
                    team.json(&["status"])["supervisor"]["pid"]
                ));
                wait_until("the supervisor's end", || {
                    team.json(&["status"])["supervisor"].is_null()
                });
            }
            40 => drop(team.run(&["up", "--setup-only"])),
            _ => {}
        }
    }
    wait_until("every message", || commanders_mail(&team).len() >= 200);
    wait_until("every receipt", || {
        (0..200).all(|number| pushed(&server).contains(&format!("Received: message {number}.")))
    });
    let mut counts = BTreeMap::new();
    for text in commanders_mail(&team) {
        *counts.entry(text).or_insert(0) += 1;
    }
    assert_eq!(
        counts,
        (0..200)
            .map(|number| (format!("message {number}."), 1))
            .collect()
    );
    assert!(server.pushes(TOPIC).len() < 60, "receipts are grouped");
}

#[test]
fn messages_arrive_once_across_restarts_of_an_open_server() {
    live(&[Tool::Ntfy], |sandbox| {
        two_hundred_messages_arrive_once(sandbox, NtfyServer::open(&[]))
    });
}

#[test]
fn messages_arrive_once_across_restarts_of_a_private_server() {
    live(&[Tool::Ntfy], |sandbox| {
        two_hundred_messages_arrive_once(sandbox, NtfyServer::private())
    });
}

#[test]
fn decisions_are_answered_by_button_and_by_reply() {
    live(&[Tool::Ntfy], |sandbox| {
        let server = NtfyServer::open(&[]);
        let team = linked(Setup::stand_ins(), &server).init(sandbox);
        start(&team, &["--setup-only"]);
        team.run(&[
            "--as",
            "karo",
            "ask",
            "Which colour?",
            "--option",
            "red",
            "--option",
            "deep blue",
        ]);
        let question = server.wait_for_push(TOPIC, "d1 needs you: Which colour?");
        server.press(&question, "deep blue");
        assert!(
            team.run(&["--as", "karo", "inbox", "--timeout", "120"])
                .contains("deep blue")
        );
        server.press(&question, "red");
        server.wait_for_push(TOPIC, "❌");

        team.run(&["task", "Paint it", "--to", "ashigaru1"]);
        team.run(&["--as", "ashigaru1", "fail", "t1", "No paint"]);
        assert!(
            server.wait_for_push(TOPIC, "No paint")["tags"]
                .to_string()
                .contains("failure")
        );
        server.post(TOPIC, "D2: cancel");
        wait_until("the answer", || {
            team.json(&["show", "t1"])["status"] == "cancelled"
        });

        server.post(TOPIC, "D2 charts look wrong");
        server.wait_for_push(TOPIC, "Received: D2 charts look wrong");
        assert_eq!(
            commanders_mail(&team).last().unwrap(),
            "D2 charts look wrong"
        );
    });
}

#[test]
fn pushes_and_reminders_wait_for_a_server_that_is_away() {
    live(&[Tool::Ntfy], |sandbox| {
        let mut server = NtfyServer::open(&[]);
        let team = linked(Setup::stand_ins(), &server).init(sandbox);
        server.stop();
        assert_eq!(
            attempt(sandbox, &["notify", "With no team, nobody would send this"])
                .status
                .code(),
            Some(1)
        );
        // Added long ago, so today's digest is overdue.
        sandbox.write(
            ".shogun/saytask/todos.yaml",
            "todos: [{id: 1, title: Taxes, priority: frog}]\n",
        );
        team.run(&["config", "set", "saytask.digest", "00:00"]);
        team.run(&["up", "--setup-only"]);
        assert_eq!(team.json(&["notify", "Later will do"])["sent"], false);
        wait_until("the digest", || {
            team.json(&["phone", "status"])["waiting"] == 2
        });
        server.start();
        server.wait_for_push(TOPIC, "Later will do");
        team.run(&["down", "--now"]);
        start(&team, &["--setup-only"]);
        team.run(&["todo", "done", "1"]);
        server.wait_for_push(TOPIC, "Frog eaten: Taxes");
        assert_eq!(pushed(&server).matches("🐸 VF-001 Taxes").count(), 1);
        assert!(!pushed(&server).contains("nobody"));
        assert_eq!(commanders_mail(&team), [""; 0]);
    });
}

#[test]
fn a_guessable_topic_is_pushed_to_but_not_listened_to_until_setup_replaces_it() {
    live(&[Tool::Ntfy], |sandbox| {
        let server = NtfyServer::open(&[]);
        let settings = format!(
            "# ntfy_topic: old-one\nntfy_topic: 'my-team' # mine\nntfy_server: \"{}/\"",
            server.url()
        );
        let team = Setup::stand_ins().settings(&settings).init(sandbox);
        team.run(&["up", "--setup-only"]);
        team.run(&["notify", "Hello"]);
        server.wait_for_push("my-team", "Hello");
        wait_until("the refusal", || {
            team.run(&["phone", "status"]).contains("could be guessed")
        });
        team.run(&["down", "--now"]);

        let url = team.json(&["phone", "setup"])["url"]
            .as_str()
            .unwrap()
            .to_owned();
        let shown = team.run(&["phone", "setup"]);
        assert!(shown.contains(&url) && shown.contains('█'), "{shown}");
        assert!(
            sandbox
                .read(".shogun/config/settings.yaml")
                .contains("# ntfy_topic: old-one\n")
        );
        start(&team, &["--setup-only"]);
        server.post("my-team", "from a stranger");
        server.post(
            url.strip_prefix(&format!("{}/", server.url())).unwrap(),
            "from the person",
        );
        wait_until("the message", || {
            commanders_mail(&team) == ["from the person"]
        });
    });
}

#[test]
fn a_rejected_push_is_an_error_and_the_token_shows_nowhere() {
    live(&[Tool::Ntfy], |sandbox| {
        let (server, wrong) = (NtfyServer::private(), "tk_wrongwrongwrongwrongwrongwron");
        let team = linked(Setup::stand_ins(), &server).init(sandbox);
        sandbox.sh(&format!("echo {wrong} | shogun phone setup --token-stdin"));
        assert_eq!(
            sandbox.run("stat", &["-c", "%a", CREDENTIALS]).trim(),
            "600"
        );
        team.run(&["up", "--setup-only"]);
        let refusal = attempt(sandbox, &["notify", "Hello"]);
        let said = String::from_utf8(refusal.stderr).unwrap();
        assert!(
            refusal.status.code() == Some(1) && said.contains("401") && !said.contains(wrong),
            "{said}"
        );
        wait_until("the log", || {
            sandbox.sh("cat .shogun/logs/*").contains("answered 401")
        });
        assert_eq!(
            sandbox.sh(&format!("grep -rl {wrong} .shogun")).trim(),
            CREDENTIALS
        );
        assert!(!sandbox.sh("cat .shogun/logs/*").contains(TOPIC));

        // Mended credentials are taken up by the running team.
        sandbox.write(
            CREDENTIALS,
            format!("NTFY_TOKEN={}", server.token().unwrap()),
        );
        wait_until("the listener", || {
            team.json(&["phone", "status"])["listening"] == true
        });
    });
}

#[test]
fn a_rate_limit_is_pushed() {
    live(&[Tool::Ntfy], |sandbox| {
        let server = NtfyServer::open(&[]);
        let team = linked(Setup::stand_ins().workers(1), &server).up(sandbox);
        team.run(&["task", "/limit 3600", "--to", "ashigaru1"]);
        let push = server.wait_for_push(TOPIC, "ashigaru1 gets no work for now");
        assert!(push["message"].to_string().contains("limit"), "{push}");
    });
}
