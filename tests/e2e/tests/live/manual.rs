//! The `shogun` commands that the manual shows are run, a page at a time and in its order.

use crate::repository::{commands, pages};
use crate::support::*;

/// What a page takes for granted: a script to run before its first command that starts so.
/// Otherwise a page has a team of stand-ins in a git project, and nothing runs.
#[rustfmt::skip]
const BEFORE: &[(&str, &str, &str)] = &[
    ("README.ja.md", "shogun up", "rm -r .shogun"),
    ("README.ja.md", "shogun order", STAND_INS),
    ("clis.md", "", "echo '❯' > pane.ansi"),
    ("cost.md", "", "shogun order Build; for n in 1 2 3 4 5 6 7; do shogun task Part --order o1 --to ashigaru3; done"),
    ("delivery.md", "", "shogun up; shogun send ashigaru1 Hello; shogun --as karo ask 'May I?'"),
    ("landing.md", "", "shogun up; shogun order 'tasks: [{description: /write a a}, {description: /write b b}, {description: /write c c}]' --wait; shogun down"),
    ("landing.md", "shogun checkpoint", "shogun task More --to ashigaru1; shogun land; echo half > .shogun/worktrees/ashigaru1/more"),
    ("landing.md", "shogun saved", "shogun cancel t4; shogun land"),
    ("machines.md", "", "nats-server -js -a 127.0.0.1 -sd ../jetstream >/dev/null 2>&1 & until bash -c ': </dev/tcp/127.0.0.1/4222'; do sleep 0.1; done"),
    ("memory.md", "", r#"echo '{"type": "entity", "name": "Shop", "entityType": "project", "observations": ["Sells tea"]}' > memory.jsonl"#),
    ("moving-in.md", "", "rm -r .shogun; mkdir -p ~/multi-agent-shogun/config; echo 'language: en' > ~/multi-agent-shogun/config/settings.yaml"),
    ("orders.md", "shogun wait", "shogun done o1 Done"),
    ("orders.md", "shogun amend", "rm -r .shogun/queue; shogun order Build; shogun plan o1 '[{description: A}, {description: B}, {description: C}]'"),
    ("phone.md", "", "shogun config set ntfy_server \"$NTFY\""),
    ("phone.md", "shogun phone setup --server", "shogun down"),
    ("projects.md", "", "mkdir -p ~/src/shop ~/shots; touch ~/shots/one.png; shogun config set screenshot.path ~/shots"),
    ("projects.md", "shogun project archive", "shogun cancel o1"),
    ("running.md", "shogun up --backend", STAND_INS),
    ("running.md", "shogun explain karo", "shogun up; echo '❯' > capture.txt; tmux new -d -s work"),
    ("skills.md", "", "shogun --as karo ask First; shogun --as karo ask Second; mkdir -p .shogun/skills/seed-db; printf -- '---\\nname: seed-db\\ndescription: Seed it\\n---\\nRun make.\\n' > .shogun/skills/seed-db/SKILL.md"),
    ("templates.md", "", "rm -r .shogun"),
    ("templates.md", "shogun wait", "shogun down --now; for t in $(shogun tasks | grep -o '^t[0-9]*'); do shogun cancel $t; done; shogun done o1 Done"),
    ("themes.md", "shogun init --theme thai", "rm -r .shogun"),
    ("themes.md", "shogun init --theme mine", "rm -r .shogun"),
];

/// Puts the team back to the stand-ins that it began as.
const STAND_INS: &str = "shogun down --now; cp ../settings.yaml .shogun/config/; case $PAGE in README*) shogun up;; esac";

/// Commands that go on until they are stopped, each with what it then shows.
const STAYING: &[(&str, &str)] = &[
    ("shogun attach", "stand-in"),
    ("shogun board", "Karo"),
    ("shogun hub --nats", "Serving the team"),
    ("shogun join", "The hub is in reach"),
    ("shogun log ashigaru1 --follow", "woken"),
    ("shogun serve", "#token="),
];

/// What the commands that read standard input are given.
#[rustfmt::skip]
const INPUT: &[(&str, &str)] = &[
    ("shogun mcp", r#"{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}"#),
    ("shogun models setup", "1"),
    ("shogun phone setup --server", "tk_example"),
];

/// It would reach for a host that is only an example.
const NOT_RUN: &str = "shogun join --nats tls://broker.example.com";

fn follow(sandbox: &Sandbox, page: &str, commands: &[String]) {
    let ntfy = NtfyServer::open(&[]);
    let team = Setup::stand_ins().workers(7).in_git().init(sandbox);
    sandbox.write(
        "../settings.yaml",
        sandbox.read(team.home().join("config/settings.yaml")),
    );
    let mut scripts: Vec<_> = BEFORE.iter().filter(|(name, ..)| *name == page).collect();
    for line in commands {
        println!("{page}: {line}");
        for (_, _, script) in scripts.extract_if(.., |(_, start, _)| line.starts_with(start)) {
            sandbox.sh(&format!(
                "set -e; PAGE={page} NTFY={}; {script}",
                ntfy.url()
            ));
        }
        match STAYING.iter().find(|(start, _)| line.starts_with(start)) {
            Some((start, shown)) => {
                let elsewhere = if *start == "shogun join" {
                    "mkdir ../member; cd ../member;"
                } else {
                    ""
                };
                let pane = sandbox.open_pane(&format!("unset TMUX; {elsewhere} {line}"), 200, 50);
                pane.wait_for_text(shown);
                if *start == "shogun serve" {
                    pane.press(&["C-c"]);
                    wait_until("its port to be free", || pane.format("#{pane_dead}") == "1");
                }
            }
            None => {
                let input = INPUT.iter().find(|(start, _)| line.starts_with(start));
                sandbox.write(
                    "../input",
                    format!("{}\n", input.map_or("", |(_, text)| text)),
                );
                sandbox.sh(&format!("exec < ../input; {line}"));
            }
        }
    }
    assert!(scripts.is_empty(), "{page} no longer needs {scripts:?}");
}

#[test]
fn every_command_in_the_manual_works() {
    let mut count = 0;
    for page in pages() {
        let (name, mut commands) = (page.file_name().unwrap().to_str().unwrap(), commands(&page));
        commands.retain(|line| !line.starts_with(NOT_RUN));
        count += commands.len();
        if !commands.is_empty() {
            live(&[Tool::Claude, Tool::Nats, Tool::Ntfy], |sandbox| {
                follow(sandbox, name, &commands)
            });
        }
    }
    assert!(count > 100, "only {count} commands were found");
}
