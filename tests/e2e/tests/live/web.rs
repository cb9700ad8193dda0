//! `shogun serve`: its lock, and the app in a real Chromium.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Once;

use crate::support::*;

/// A running `shogun serve`.
struct Served {
    child: Child,
    link: String,
}

impl Served {
    fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let mut child = sandbox
            .command("shogun")
            .args(["serve", "--port", "0"])
            .args(flags)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let link = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .expect("a link")
            .unwrap();
        Self { child, link }
    }

    fn address(&self) -> &str {
        self.link.split('/').nth(2).unwrap()
    }

    fn authorisation(&self) -> String {
        format!(
            "Authorization: Bearer {}",
            self.link.split_once("#token=").unwrap().1
        )
    }

    fn open(&self, request: &str, headers: &[&str], body: &str) -> TcpStream {
        let mut lines = vec![
            format!("{request} HTTP/1.1"),
            "Connection: close".into(),
            "Content-Type: application/json".into(),
        ];
        lines.extend(
            (!headers.iter().any(|header| header.starts_with("Host:")))
                .then(|| format!("Host: {}", self.address())),
        );
        lines.extend(headers.iter().map(|header| (*header).to_owned()));
        let mut stream = TcpStream::connect(self.address()).unwrap();
        // A server that refuses early need not read the rest.
        let _ = write!(
            stream,
            "{}\r\nContent-Length: {}\r\n\r\n{body}",
            lines.join("\r\n"),
            body.len()
        );
        stream
    }

    /// The status and the whole response.
    fn ask(&self, request: &str, headers: &[&str], body: &str) -> (u16, String) {
        let mut response = Vec::new();
        let _ = self.open(request, headers, body).read_to_end(&mut response);
        let response = String::from_utf8_lossy(&response).into_owned();
        (response[9..12].parse().unwrap(), response)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

const ORDER: &str = r#"{"order": {"text": "From the web"}}"#;

#[test]
fn nothing_is_read_or_changed_without_the_token_or_from_another_site() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().init(sandbox);
        team.order("A secret order");
        let served = Served::start(sandbox, &[]);
        let token = served.authorisation();
        let reads = [
            "status",
            "board",
            "events",
            "screens",
            "dashboard",
            "cost",
            "orders/o1",
            "tasks/t1",
            "diff/o1",
            "words/en",
        ];
        let writes = [
            "POST /api/verb",
            "POST /api/upload",
            "POST /api/panes/shogun",
            "DELETE /api/token",
        ];
        for request in reads
            .map(|path| format!("GET /api/{path}"))
            .into_iter()
            .chain(writes.map(String::from))
        {
            for (headers, expected) in [
                (&[][..], 401),
                (&["Authorization: Bearer wrong"], 401),
                (&[&token, "Origin: http://other.invalid"], 403),
                (&[&token, "Origin: http://127.0.0.1:1"], 403),
                (&[&token, "Origin: null"], 403),
                (&[&token, "Host: other.invalid"], 403),
            ] {
                let (status, response) = served.ask(&request, headers, ORDER);
                assert!(
                    status == expected && !response.contains("secret"),
                    "{request} {headers:?}: {response}"
                );
            }
        }
        assert_eq!(team.json(&["orders"]).as_array().unwrap().len(), 1);

        let (_, response) = served.ask("GET /api/status", &[&token], "");
        assert!(
            response.contains("content-security-policy: default-src 'none'"),
            "{response}"
        );
        assert!(
            response.ends_with(&team.json(&["status"]).to_string()),
            "{response}"
        );
        for _ in 0..2 {
            assert_eq!(
                served
                    .ask("POST /api/verb", &[&token, "Idempotency-Key: once"], ORDER)
                    .0,
                200
            );
        }
        assert_eq!(team.json(&["orders"]).as_array().unwrap().len(), 2);
    });
}

#[test]
fn a_link_outlives_its_server_until_it_is_revoked_and_is_stored_nowhere() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().init(sandbox);
        let token = Served::start(sandbox, &[]).authorisation();
        let served = Served::start(sandbox, &[]);
        let mut stream = BufReader::new(served.open("GET /api/events", &[&token], ""))
            .lines()
            .map_while(Result::ok);
        team.order("Pushed while paired");
        assert!(stream.any(|line| line.contains("Pushed while paired")));
        sandbox.sh(&format!(
            "! grep -rqF -e '{}' .shogun",
            token.rsplit(' ').next().unwrap()
        ));

        team.run(&["serve", "--revoke"]);
        team.order("Pushed after that");
        assert!(!stream.any(|line| line.contains("Pushed after that")));
        assert_eq!(served.ask("GET /api/status", &[&token], "").0, 401);
    });
}

#[test]
fn size_and_rate_are_limited_and_guessing_does_not_lock_the_owner_out() {
    live(&[], |sandbox| {
        let _team = Setup::stand_ins().init(sandbox);
        let served = Served::start(sandbox, &[]);
        let token = served.authorisation();
        assert_eq!(
            served
                .ask("POST /api/verb", &[&token], &" ".repeat(9 << 20))
                .0,
            413
        );
        assert_eq!(
            served.ask("POST /api/upload", &[&token], "#!/bin/sh").0,
            400
        );
        assert!((0..5_000).any(|_| served.ask("GET /api/status", &[], "").0 == 429));
        assert_eq!(served.ask("GET /api/status", &[&token], "").0, 200);
    });
}

#[test]
fn plain_http_off_loopback_is_refused() {
    live(&[], |sandbox| {
        let _team = Setup::stand_ins().init(sandbox);
        for flags in [
            ["--bind", "0.0.0.0"],
            ["--public-url", "http://desk.invalid"],
        ] {
            let refusal = sandbox
                .command("shogun")
                .arg("serve")
                .args(flags)
                .output()
                .unwrap();
            assert!(
                refusal.status.code() == Some(1)
                    && String::from_utf8_lossy(&refusal.stderr).contains("--private-network")
            );
        }
        assert!(
            Served::start(sandbox, &["--public-url", "https://desk.invalid"])
                .link
                .starts_with("https://desk.invalid/#token=")
        );
    });
}

/// The app's folder, with its npm packages in place.
fn app() -> PathBuf {
    static INSTALL: Once = Once::new();
    let app = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crates/board/app");
    INSTALL.call_once(|| {
        if !app.join("node_modules/playwright-core").exists() {
            let node = Tool::Node.path();
            let mut npm = Command::new(&node);
            npm.arg(node.with_file_name("npm")).args([
                "ci",
                "--ignore-scripts",
                "--no-audit",
                "--no-fund",
            ]);
            assert!(
                npm.current_dir(&app).status().unwrap().success(),
                "npm cannot install the browser tests' packages"
            );
        }
    });
    app
}

fn steer_in_a_browser(shape: &str) {
    let app = app();
    live(&[Tool::Claude, Tool::Chromium], |sandbox| {
        let dialog = |duty: &Duty| match duty {
            Duty::Work { task, .. } => Some(vec![
                Reply::dialog("make clean"),
                shogun_call(&["done", task, "Removed the **old** build"]),
            ]),
            _ => None,
        };
        Playbook::new("").with(dialog).play(sandbox);
        let team = Setup::stand_ins()
            .workers(7)
            .cli("ashigaru1", "claude")
            .settings("checks: ['true']")
            .in_git()
            .up(sandbox);
        let served = Served::start(sandbox, &[]);
        let mut node = sandbox.command("node");
        node.arg(app.join("tests/steer.ts"))
            .arg(shape)
            .env("SHOGUN_TEST_LINK", &served.link);
        assert!(
            node.env("SHOGUN_TEST_CHROMIUM", sandbox.bin().join("chromium"))
                .status()
                .unwrap()
                .success()
        );

        assert!(
            team.recorded("shogun", "prompt")
                .iter()
                .any(|prompt| prompt == "/say $(date) 将軍")
        );
        for note in ["The logo is off", "From the share menu"] {
            let mail = wait_for(note, || {
                team.recorded("shogun", "mail")
                    .into_iter()
                    .find(|mail| mail.contains(note))
            });
            let image = mail
                .lines()
                .find_map(|line| line.split_once("Look at it: "))
                .unwrap()
                .1;
            assert_eq!(
                std::fs::read(image).unwrap(),
                std::fs::read(app.join("../assets/icon.png")).unwrap()
            );
        }
    });
}

#[test]
fn a_person_steers_the_team_from_a_phone() {
    steer_in_a_browser("phone");
}

#[test]
fn a_person_steers_the_team_from_a_desk() {
    steer_in_a_browser("desk");
}
