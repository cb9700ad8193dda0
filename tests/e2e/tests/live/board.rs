//! `shogun board` in a real terminal.

use crate::support::*;

#[test]
fn keys_give_an_order_open_a_task_and_answer() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().init(sandbox);
        let pane = sandbox.open_pane(
            "NO_COLOR=1 shogun board; echo left with $?; sleep 600",
            120,
            30,
        );
        pane.wait_for_text("Agents");
        pane.press(&["o"]);
        pane.wait_for_text("Give an order");
        pane.submit("Paint the fence");
        pane.wait_for_text("0/0");

        team.run(&[
            "task",
            "Buy 白い paint\u{1b}[2J",
            "--order",
            "o1",
            "--acceptance",
            "Two tins",
        ]);
        team.run(&["--as", "karo", "ask", "Matt or gloss?"]);
        pane.wait_for_text("Matt or gloss?");
        assert!(
            pane.screen().contains("Buy 白い paint␛[2J")
                && !pane.ansi().replace("\u{1b}[39m", "").contains("\u{1b}[3"),
            "{}",
            pane.ansi()
        );
        pane.press(&["Tab", "Tab", "Enter"]);
        pane.wait_for_text("Two tins");
        pane.press(&["q", "a"]);
        pane.wait_for_text("Answer");
        pane.submit("Matt");
        wait_until("the answer", || {
            team.run(&["--as", "karo", "inbox", "--peek"])
                .ends_with("Matt\n")
        });
        pane.press(&["q"]);
        pane.wait_for_text("left with 0");
    });
}

#[test]
fn a_key_jumps_to_an_agents_pane() {
    live(&[], |sandbox| {
        let _team = Setup::stand_ins().up(sandbox);
        let pane = sandbox.open_pane("env -u TMUX shogun board", 120, 30);
        pane.wait_for_text("Agents");
        pane.press(&["Down", "j"]);
        wait_until("a client on the manager's pane", || {
            sandbox.tmux(&["list-clients", "-F", "#{@agent_id}"]).trim() == "karo"
        });
    });
}
