//! Takes screens of the real CLIs anew, as `CLI/STATE-what-WxH.ansi` beside this file:
//!
//! ```sh
//! cargo run -p shogun-cli-adapters --example capture -- claude codex
//! ```
//!
//! A file's state is the one that was staged, never what the rules made of it. The waits are
//! fixed, so use a quiet machine and look through the diff.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../adapters/session.rs"]
mod session;

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use shogun_harness::{Gate, Reply, Tool, sealed, wait_until};

use session::Session;

const SIZES: [(u16, u16); 4] = [(47, 12), (64, 16), (200, 50), (100, 30)];

/// Answers that quote what each CLI shows when it is busy, asks, or meets a limit.
const QUOTES: [(&str, &str); 3] = [
    (
        "spinner",
        "Working (3s • esc to interrupt)\n\n✻ Thinking… (esc to cancel, 3s)\n\n🌔 ⠼ Working for 4s",
    ),
    (
        "permission",
        "Do you want to proceed?\n\n```\n❯ 1. Yes\n› 1. Yes, proceed (y)\n▶ 1. Approve once\n```",
    ),
    (
        "limit",
        "You've hit your usage limit · resets 11:01am\n\nError: [provider.rate_limit] 429 Too Many Requests",
    ),
];

fn main() {
    for name in std::env::args().skip(1) {
        let tool = Tool::ALL
            .into_iter()
            .find(|tool| tool.command() == name)
            .expect("the name of a pinned CLI");
        sealed(&[tool], |sandbox| {
            tour(&mut Session::new(sandbox, tool), tool)
        });
    }
}

/// Stages each state by the mock and by fixed waits, since the rules are what is under test.
fn tour(session: &mut Session<'_>, tool: Tool) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/screens")
        .join(tool.command());
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    if tool == Tool::Claude {
        // Auto mode would ask a model where this asks the person.
        session.request.args = vec!["--permission-mode".into(), "manual".into()];
    }
    session.request.allow = vec!["sleep".into()];
    session.open(100, 30);
    let session = &*session;
    let (pane, model) = (session.pane(), session.sandbox.model());
    let save = |name: &str| {
        sleep(Duration::from_secs(2));
        for (width, height) in SIZES {
            session.sandbox.tmux(&[
                "resize-window",
                "-t",
                pane.id(),
                "-x",
                &width.to_string(),
                "-y",
                &height.to_string(),
            ]);
            sleep(Duration::from_millis(1200));
            fs::write(
                folder.join(format!("{name}-{width}x{height}.ansi")),
                pane.ansi(),
            )
            .unwrap();
        }
    };
    let ask = |prompt: &str, reply: Reply| {
        session.script([reply]);
        pane.paste(prompt);
        sleep(Duration::from_secs(1));
        pane.press(&["Enter"]);
        model.wait_for_input(prompt);
    };
    let erase = || (0..12).for_each(|_| pane.press(&["C-u", "BSpace"]));

    sleep(Duration::from_secs(
        if matches!(tool, Tool::Claude | Tool::Codex) {
            5
        } else {
            25
        },
    ));
    save("idle-fresh");
    pane.paste("構文解析器を直して");
    save("drafting-japanese");
    pane.paste("\n────────\n❯ 1. Yes");
    save("drafting-like-a-dialog");
    erase();
    ask(
        "状況を報告せよ",
        Reply::say(
            "はっ！すべての試験に合格しました。次の任務をお待ちしております。全角の行は折り返されます。",
        ),
    );
    pane.wait_for_text("はっ");
    save("idle-japanese");
    for (name, quote) in QUOTES {
        ask(&format!("Quote the {name}"), Reply::say(quote));
        save(&format!("idle-quotes-{name}"));
    }

    let gate = Gate::new();
    ask("Think it over", Reply::say("考えました。").stall(&gate));
    save("busy-thinking");
    pane.paste("and then");
    save("busy-with-draft");
    erase();
    gate.open();
    pane.wait_for_text("考えました");
    sleep(Duration::from_secs(2));

    let gate = Gate::new();
    ask(
        "Explain the design",
        Reply::say("第一に、字句解析。\n\n第二に、構文解析。\n\n").stream_until(&gate),
    );
    save("busy-streaming");
    gate.open();
    sleep(Duration::from_secs(2));

    let turns = model.turns().len();
    ask("Run the long test", Reply::shell("sleep 12"));
    save("busy-tool");
    wait_until("the command to end", || model.turns().len() == turns + 2);
    sleep(Duration::from_secs(2));

    if tool != Tool::OpenClaw {
        ask("Clear the build", Reply::dialog("rm -rf ../build"));
        sleep(Duration::from_secs(2));
        save("waiting-permission");
        pane.press(&["Enter"]);
        sleep(Duration::from_secs(4));
    }

    if matches!(
        tool,
        Tool::Claude | Tool::Codex | Tool::Copilot | Tool::Kimi
    ) {
        model.script(|_| Reply::rate_limit(Duration::from_secs(7200)));
        pane.submit("Start the next task");
        sleep(Duration::from_secs(12));
        save("limited-usage");
        if tool == Tool::Kimi {
            pane.press(&["Escape"]);
            sleep(Duration::from_secs(1));
        }
    }
    for step in session.adapter.exit() {
        if let shogun_cli_adapters::Step::Submit(text) = step {
            pane.paste(text);
            sleep(Duration::from_secs(1));
            pane.press(&["Enter"]);
        }
    }
    pane.wait_for_text("app$");
    save("exited");
}
