//! `shogun serve`: its routes, and a page that is open in Chromium.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use shogun_harness::Tool;

use crate::bench::{Bench, json_from};
use crate::measure::{Effort, PATIENCE, output};
use crate::report::{Target, print_figure, print_times, survive};
use crate::rows::open_1000_tasks;
use crate::site::Running;

/// A running `shogun serve`.
pub struct Served {
    _server: Running,
    link: String,
}

impl Served {
    /// Returns once the server has printed its link.
    pub fn start(bench: &Bench<'_>) -> Self {
        let mut server = Running::start(
            bench
                .shogun(&["serve", "--port", "0"])
                .stdout(Stdio::piped())
                .stderr(Stdio::null()),
        );
        let mut link = String::new();
        let printed = server.0.stdout.as_mut().expect("it is piped");
        let _ = BufReader::new(printed).read_line(&mut link);
        assert!(link.starts_with("http"), "`shogun serve` printed no link");
        Self {
            _server: server,
            link: link.trim().into(),
        }
    }

    /// From connecting until the end of the response, or of a stream's first event.
    pub fn time(&self, request: &str, body: &[u8]) -> Duration {
        let address = self.link.split('/').nth(2).expect("the link has a host");
        let (_, token) = self
            .link
            .split_once("#token=")
            .expect("the link has a token");
        let head = format!(
            "{request} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        let sent = [head.as_bytes(), body].concat();
        let exchange = || -> std::io::Result<(String, Vec<u8>)> {
            let mut stream = TcpStream::connect(address)?;
            stream.set_read_timeout(Some(PATIENCE))?;
            stream.write_all(&sent)?;
            let mut stream = BufReader::new(stream);
            let (mut head, mut body) = (String::new(), Vec::new());
            while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head)? > 0 {}
            if head.contains("text/event-stream") {
                while !body.starts_with(b"data:") {
                    body.clear();
                    assert!(
                        stream.read_until(b'\n', &mut body)? > 0,
                        "{request} sent no event"
                    );
                }
            } else {
                stream.read_to_end(&mut body)?;
            }
            Ok((head, body))
        };
        let started = Instant::now();
        let (head, body) = exchange().expect("the server answers");
        let taken = started.elapsed();
        assert!(
            head.starts_with("HTTP/1.1 2"),
            "{request}: {head}{}",
            String::from_utf8_lossy(&body)
        );
        taken
    }
}

/// The web app's sources.
pub fn app() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crates/board/app")
}

/// Must run before the sandbox is entered, since that has no network.
pub fn install_browser_driver() {
    if !app().join("node_modules/playwright-core").exists() {
        survive(|| {
            let node = Tool::Node.path();
            output(
                Command::new(&node)
                    .arg(node.with_file_name("npm"))
                    .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"])
                    .current_dir(app()),
            )
        });
    }
}

pub fn open_page(bench: &Bench<'_>, _: Effort) {
    open_1000_tasks(bench);
    let served = Served::start(bench);
    let seen = json_from(
        bench
            .command("node", &[])
            .arg(app().join("tests/push.ts"))
            .env("SHOGUN_TEST_LINK", &served.link)
            .env("SHOGUN_TEST_CHROMIUM", bench.sandbox.bin().join("chromium")),
    );
    let pushes: Vec<_> = (seen["pushes"].as_array().expect("a list of times").iter())
        .map(|ms| Duration::try_from_secs_f64(ms.as_f64().expect("a time") / 1000.0))
        .collect::<Result<_, _>>()
        .expect("each change reaches the page before the next is made");
    print_times(
        "a change to an open page, 1,000 open",
        "",
        Target::Under(50),
        &pushes,
    );
    let frame = seen["longestFrame"].as_f64().expect("a time");
    print_figure("that page's longest frame", &format!("{frame:.1} ms"), "");
}
