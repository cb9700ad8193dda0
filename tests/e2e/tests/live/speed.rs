//! The supervisor's benchmark: it prints figures and asserts no time.
//!
//! `cargo test --release -p shogun-e2e --test live speed -- --ignored --nocapture --test-threads 1`

use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::support::*;

const WORKER: &str = "ashigaru1";
const ROUNDS: usize = 15;

fn wake_up_times(tool: Tool) {
    live(&[tool], |sandbox| {
        let (sender, requests) = mpsc::channel();
        sandbox.model().script(move |request| {
            let _ = sender.send((Instant::now(), request.new_text()));
            Reply::say("Noted.")
        });
        let setup = Setup::stand_ins().workers(1).cli(WORKER, tool.command());
        let team = setup.settings("review: none").up(sandbox);
        let pane = team.pane(WORKER);
        // From the start of a command to the model request that holds `text`.
        let time = |text: &str, program: &str, arguments: &[&str]| {
            team.wait_until_idle();
            // Lets the CLI finish what it does after a turn, and the looks that `status` asked for pass.
            std::thread::sleep(Duration::from_millis(700));
            let started = Instant::now();
            sandbox.run(program, arguments);
            loop {
                let (at, input) = requests.recv_timeout(PATIENCE).expect("a model request");
                if input.contains(text) {
                    pane.wait_for_text("Noted.");
                    return at - started;
                }
            }
        };
        let (mut pasted, mut mailed, mut tasked) = (Vec::new(), Vec::new(), Vec::new());
        for round in 1..=ROUNDS {
            let text = format!("pasted {round}.");
            let paste = [
                "set-buffer",
                &text,
                ";",
                "paste-buffer",
                "-p",
                "-t",
                pane.id(),
                ";",
                "send-keys",
                "-t",
                pane.id(),
                "Enter",
            ];
            pasted.push(time(&text, "tmux", &paste));
            let text = format!("mailed {round}.");
            mailed.push(time(&text, "shogun", &["send", WORKER, &text]));
        }
        for round in 1..=ROUNDS {
            let text = format!("tasked {round}.");
            tasked.push(time(&text, "shogun", &["task", &text]));
            team.run(&["done", &format!("t{round}"), "Done", "--as", WORKER]);
        }
        for (name, mut times) in [
            ("bare paste", pasted),
            ("mail", mailed),
            ("new task, with a reset", tasked),
        ] {
            times.sort();
            let [low, median, high] =
                [1, 2, 3].map(|quarter| times[ROUNDS * quarter / 4].as_millis());
            println!(
                "{} {name}: {median} ms (quartiles {low} to {high})",
                tool.command()
            );
        }
    });
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn waking_claude() {
    wake_up_times(Tool::Claude);
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn waking_codex() {
    wake_up_times(Tool::Codex);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "long: run by .ci/slow"]
fn memory_of_an_idle_team() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().workers(7).up(sandbox);
        team.wait_for_status(&team.order("Say hello"), "done");
        team.wait_until_idle();
        let pid = team.json(&["status"])["supervisor"]["pid"].clone();
        print!(
            "{}",
            sandbox.sh(&format!(
                "grep -E '^(VmRSS|RssAnon|RssFile|Threads)' /proc/{pid}/status"
            ))
        );
    });
}
