//! `shogun demo`

use crate::support::*;

#[track_caller]
fn assert_nothing_is_left(sandbox: &Sandbox) {
    assert_eq!(
        sandbox
            .sh(r#"ls -A "$TMPDIR" . | grep -v : || true"#)
            .trim(),
        ""
    );
    let program = sandbox.bin().join("shogun");
    wait_until("every process of the demo to end", || {
        let processes = sandbox.run("ps", &["-A", "-o", "args="]);
        !processes.contains(program.to_str().unwrap())
    });
}

#[test]
fn the_demo_lands_an_order_and_leaves_nothing() {
    live(&[], |sandbox| {
        let output = sandbox.run("shogun", &["demo", "--no-attach"]);
        let place = |text: &str| {
            output
                .find(text)
                .unwrap_or_else(|| panic!("no {text:?} in:\n{output}"))
        };
        assert!(
            place("style: goes to") < place("menu: passed"),
            "the first tasks run in parallel"
        );
        assert!(place("hours: rejected by gunshi: Sunday is missing.") < place("hours: passed"));
        assert!(place("hours: passed") < place("index: goes to"));
        assert!(
            place("merged into your branch")
                < place("check.sh, hours.html, index.html, map.html, menu.html, style.css")
        );
        assert_nothing_is_left(sandbox);
    });
}

#[test]
fn the_demo_shows_its_grid_from_inside_the_users_tmux() {
    live(&[], |sandbox| {
        let pane = sandbox.open_pane("shogun demo; echo exit $?; sleep 600", 120, 40);
        wait_until("a grid of stand-ins", || {
            pane.screen().matches("scripted stand-in").count() >= 4
        });
        assert_eq!(
            sandbox.tmux(&["list-panes", "-a"]).lines().count(),
            1,
            "the demo has a server of its own"
        );
        assert!(pane.wait_for_text("exit ").contains("exit 0"));
        assert_nothing_is_left(sandbox);
    });
}

#[test]
fn an_interrupted_demo_leaves_nothing() {
    live(&[], |sandbox| {
        let pane = sandbox.open_pane(
            "trap : INT; shogun demo --no-attach; echo exit $?; sleep 600",
            120,
            40,
        );
        pane.wait_for_text("goes to");
        pane.press(&["C-c"]);
        pane.wait_for_text("exit 1");
        assert_nothing_is_left(sandbox);
    });
}
