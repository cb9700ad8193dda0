//! Cases that the captures don't hold.

use shogun_cli_adapters::{Catalog, Dialog, Reading, State, reset_time};

fn read(cli: &str, screen: &str) -> Reading {
    Catalog::default().get(cli).unwrap().read_screen(screen)
}

const CLAUDE_BOX: &str = "\n────────\n❯\n────────\n  ⏸ manual mode on";

#[test]
fn an_old_spinner_or_limit_above_a_later_answer_is_history() {
    for old in [
        "✻ Thinking…",
        "  ⎿  You've hit your 5-hour limit · resets 3pm",
    ] {
        assert_eq!(
            read(
                "claude",
                &format!("{old}\n\n❯ go on\n\n● Done.{CLAUDE_BOX}")
            )
            .state,
            State::Idle
        );
    }
}

#[test]
fn a_draft_under_a_limit_notice_is_not_typed_over() {
    let notice = "∷ Usage limit reached · resets 3pm";
    assert!(read("claude", &format!("{notice}{CLAUDE_BOX}")).can_type);
    let reading = read(
        "claude",
        &format!("{notice}{}", CLAUDE_BOX.replace('❯', "❯ wait")),
    );
    assert_eq!((reading.state, reading.can_type), (State::Limited, false));
}

#[test]
fn a_dim_suggestion_is_no_draft_but_a_letter_under_the_cursor_is() {
    let draft = |input: &str| {
        read(
            "claude",
            &CLAUDE_BOX.replace('❯', &format!("❯\u{a0}{input}\x1b[0m")),
        )
        .draft
    };
    assert_eq!(draft("\x1b[7mr\x1b[0;2mun the tests"), None);
    assert_eq!(draft("\x1b[7mr").as_deref(), Some("r"));
    assert_eq!(
        draft("/model \x1b[2m[name]").as_deref(),
        Some("/model [name]")
    );
}

#[test]
fn a_blank_pane_is_starting_and_a_strange_one_is_unknown() {
    assert_eq!(read("claude", "\n\n\n").state, State::Starting);
    let reading = read("claude", "~\n~\n\"notes.txt\" 3L, 40B");
    assert_eq!((reading.state, reading.can_type), (State::Unknown, false));
}

#[test]
fn an_unlisted_notice_still_needs_a_person() {
    assert_eq!(
        read(
            "claude",
            "● Done.\n\n────────\n  Something new\n\n  It goes on past the"
        )
        .state,
        State::Waiting
    );
}

#[test]
fn a_dialog_is_the_same_wherever_its_cursor_is_and_its_keys_follow() {
    let dialog = |command: &str, [yes, no]: [&str; 2]| -> Dialog {
        let screen = format!(
            "────────\n {command}\n 1. first step\n Do you want to proceed?\n {yes} 1. Yes\n {no} 2. No\n\n esc to cancel"
        );
        read("claude", &screen).dialog.unwrap()
    };
    let (first, moved) = (dialog("make", ["❯", " "]), dialog("make", [" ", "❯"]));
    assert_eq!(first.fingerprint, moved.fingerprint);
    assert_ne!(first.fingerprint, dialog("rm x", ["❯", " "]).fingerprint);
    assert_eq!(first.options.len(), 2);
    assert_eq!(first.approve.unwrap(), ["Enter"]);
    assert_eq!(moved.approve.unwrap(), ["Up", "Enter"]);
}

#[test]
fn a_reset_time_is_read_as_each_cli_writes_it() {
    let now = "2027-12-31T22:30:00+09:00[Asia/Tokyo]".parse().unwrap();
    for (notice, expected) in [
        (
            "You've hit your limit · resets 11:15pm",
            Some("2027-12-31T14:16:00Z"),
        ),
        ("resets\n   12am (Asia/Tokyo)", Some("2027-12-31T15:01:00Z")),
        ("resets 3pm (UTC)", Some("2027-12-31T15:01:00Z")),
        ("resets Jan 3 at 9am", Some("2028-01-03T00:01:00Z")),
        (
            "or try again at Jan 5th, 2028 9:05 AM.",
            Some("2028-01-05T00:06:00Z"),
        ),
        ("5h limit · resets at 23:45", Some("2027-12-31T14:46:00Z")),
        (
            "Retrying (2/10) · rate_limit · in 90s",
            Some("2027-12-31T13:31:30Z"),
        ),
        (
            "Please try again in 2 hours and 5 minutes.",
            Some("2027-12-31T15:35:00Z"),
        ),
        ("resets 9pm", None),
        ("resets 25:99", None),
        ("429 Too Many Requests. Try again later.", None),
    ] {
        assert_eq!(
            reset_time(notice, &now)
                .map(|time| time.to_string())
                .as_deref(),
            expected,
            "{notice}"
        );
    }
}
