//! Installs the pinned tools, or runs a shell script among them in a sandbox.

use std::time::Duration;

use anyhow::{Result, bail};
use shogun_harness::{Gate, Reply, Request, Tool, sealed};

const USAGE: &str = "usage: sandbox install TOOL,TOOL...
       sandbox run TOOL,TOOL... SCRIPT

In a sandbox, the model obeys a prompt that ends in `mock: shell COMMAND`, `mock: dialog COMMAND`,
`mock: write PATH`, `mock: stall`, `mock: stream` or `mock: limit`. With SHOGUN_TEST_KEEP set, the
scratch folder stays, and requests.jsonl in it holds what the model was sent.";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let tools = |names: &str| {
        names
            .split_terminator(',')
            .map(str::parse)
            .collect::<Result<Vec<Tool>>>()
    };
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["install", names] => tools(names)?
            .into_iter()
            .for_each(|tool| println!("{}", tool.path().display())),
        ["run", names, script] => sealed(&tools(names)?, |sandbox| {
            sandbox.model().script(obey);
            let status = sandbox
                .command("bash")
                .args(["-c", script])
                .status()
                .expect("bash runs");
            if std::env::var_os("SHOGUN_TEST_KEEP").is_some() {
                let bodies = sandbox
                    .model()
                    .log()
                    .into_iter()
                    .map(|exchange| format!("{}\n", exchange.request.body));
                sandbox.write(
                    sandbox.root().join("requests.jsonl"),
                    bodies.collect::<String>(),
                );
            }
            assert!(status.success(), "the script failed ({status})");
        }),
        _ => bail!(USAGE),
    }
    Ok(())
}

fn obey(request: &Request) -> Reply {
    let text = request.new_text();
    let order = text
        .rsplit_once("mock: ")
        .and_then(|(_, rest)| rest.lines().next())
        .unwrap_or_default();
    match order.split_once(' ').unwrap_or((order, "")) {
        ("shell", command) => Reply::shell(command),
        ("dialog", command) => Reply::dialog(command),
        ("write", path) => Reply::write(path, "Written by the mock model.\n"),
        ("stall", _) => Reply::say("").stall(&Gate::new()),
        ("stream", _) => Reply::say("Here is the first line.\n").stream_until(&Gate::new()),
        ("limit", _) => Reply::rate_limit(Duration::from_secs(3600)),
        _ => Reply::say(format!("Understood. {}", request.tool_results().join("\n"))),
    }
}
