//! The harness against the real CLIs, and the seal of its sandbox.

use std::time::Duration;

use shogun_harness::{Gate, Pane, Reply, Sandbox, Tool, sealed, wait_until};

/// Makes the model write a file, run a command on it, and repeat the command's output.
fn script_a_small_job(sandbox: &Sandbox) {
    let note = sandbox.project().join("note.txt");
    let mut steps = [
        Reply::write(&note, "written by the model\n"),
        Reply::shell(format!("tr a-z A-Z < '{}'", note.display())),
        Reply::say("The job is finished."),
    ]
    .into_iter();
    sandbox.model().script(move |_| {
        steps
            .next()
            .unwrap_or_else(|| Reply::say("Nothing is left."))
    });
}

fn assert_the_job_was_done(sandbox: &Sandbox) {
    let turns = sandbox.model().turns();
    assert_eq!(turns.len(), 3);
    assert!(turns[0].request.new_text().contains("Do the small job"));
    assert!(!turns[0].request.system.is_empty());
    assert!(!turns[2].request.new_input().contains("Do the small job"));
    assert!(turns[2].request.tool_results()[0].contains("WRITTEN BY THE MODEL"));
    assert_eq!(sandbox.read("note.txt"), "written by the model\n");
    assert_eq!(sandbox.model().served(|_| true).output, 3 * 70);
}

fn check_terminal(tool: Tool, command: &str, ready: &str, dialog: &str, limit: &str) {
    sealed(&[tool], |sandbox| {
        let pane = sandbox.open_pane(command, 120, 40);
        pane.wait_for_text(ready);
        script_a_small_job(sandbox);
        ask(&pane, "Do the small job");
        pane.wait_for_text("The job is finished.");
        assert_the_job_was_done(sandbox);

        let gate = Gate::new();
        let mut steps = [
            Reply::say("Half of an answer.\n\nMore follows.\n\n")
                .and(Reply::dialog("rm -rf ../gone"))
                .stream_until(&gate),
            Reply::say("It was approved."),
        ]
        .into_iter();
        sandbox.model().script(move |_| {
            steps
                .next()
                .unwrap_or_else(|| Reply::rate_limit(Duration::from_secs(3600)))
        });
        ask(&pane, "Ask me something");
        wait_until("a streaming answer", || gate.waiting() == 1);
        assert!(!pane.screen().contains(dialog));
        gate.open();
        pane.wait_for_text(dialog);
        wait_until("the approved command to run", || {
            pane.press(&["Enter"]);
            pane.screen().contains("It was approved.")
        });
        ask(&pane, "Go on");
        pane.wait_for_text(limit);
    });
}

fn ask(pane: &Pane, prompt: &str) {
    pane.paste(prompt);
    pane.wait_for_text(prompt);
    pane.press(&["Enter"]);
}

fn check_headless(tool: Tool, command: &str) {
    sealed(&[tool], |sandbox| {
        script_a_small_job(sandbox);
        let output = sandbox.sh(&format!("{command} 'Do the small job'"));
        assert!(output.contains("The job is finished."), "{output}");
        assert_the_job_was_done(sandbox);
    });
}

#[test]
fn claude_code_works_asks_and_hits_a_limit() {
    let command = "claude --permission-mode acceptEdits --allowedTools 'Bash(tr *)'";
    check_terminal(
        Tool::Claude,
        command,
        "accept edits on",
        "Do you want to proceed?",
        "hit your",
    );
}

#[test]
fn codex_works_asks_and_hits_a_limit() {
    let command = "codex --no-daemon -s workspace-write -a on-request";
    check_terminal(
        Tool::Codex,
        command,
        "my app",
        "Would you like to run",
        "usage limit",
    );
}

#[test]
fn copilot_works_asks_and_hits_a_limit() {
    let command = "copilot --allow-tool=write '--allow-tool=shell(tr:*)'";
    check_terminal(
        Tool::Copilot,
        command,
        "/ commands",
        "Do you want to",
        "✗ 429",
    );
}

#[test]
fn kimi_works_asks_and_hits_a_limit() {
    let command = "KIMI_CODE_TRUST_WORKSPACE=1 kimi -y";
    check_terminal(Tool::Kimi, command, "│ >", "Approve", "rate_limit");
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn opencode_does_a_job() {
    check_headless(Tool::OpenCode, "opencode run");
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn gemini_does_a_job() {
    check_headless(Tool::Gemini, "gemini --approval-mode yolo -p");
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn openclaw_does_a_job() {
    check_headless(Tool::OpenClaw, "openclaw agent --local --agent main -m");
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn hermes_does_a_job() {
    check_headless(Tool::Hermes, "hermes chat --yolo -Q -q");
}

#[test]
fn a_sandbox_has_only_the_tools_that_it_asked_for() {
    sealed(&[Tool::PyYaml], |sandbox| {
        assert_eq!(
            sandbox.run(
                "python3",
                &["-c", "import yaml; print(yaml.safe_load('on'))"]
            ),
            "True\n"
        );
        assert_eq!(
            sandbox.sh("bash -lc 'echo $PATH'").trim(),
            sandbox.bin().to_str().unwrap()
        );
        assert_eq!(sandbox.sh("command -v claude codex node cargo || true"), "");
        assert_eq!(std::env::var_os("CARGO"), None);
        assert_eq!(std::env::home_dir(), Some(sandbox.home()));
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_sandbox_has_only_loopback_where_the_system_allows_namespaces() {
    sealed(&[], |sandbox| {
        if sandbox.sh("cat /proc/1/cmdline").contains("sandbox") {
            assert_eq!(sandbox.read("/proc/net/route").lines().skip(1).count(), 0);
            assert_eq!(sandbox.sh("stat -f -c %T /tmp"), "tmpfs\n");
            assert_eq!(sandbox.sh("id -u"), "1000\n");
        } else {
            let mut unshare = sandbox.command("/usr/bin/unshare");
            let tried = unshare
                .args([
                    "-rnpf",
                    "--mount-proc",
                    "/bin/ip",
                    "link",
                    "set",
                    "lo",
                    "up",
                ])
                .output();
            assert!(
                !tried.is_ok_and(|run| run.status.success()),
                "namespaces work, and were not used"
            );
        }
    });
}

#[test]
#[should_panic(expected = "failed in its sandbox")]
fn a_failure_in_a_later_sandbox_fails_the_test() {
    sealed(&[], |_| {});
    sealed(&[], |_| panic!("on purpose"));
}
