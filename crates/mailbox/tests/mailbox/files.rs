//! Inboxes that scripts and people wrote.

use std::fs;

use shogun_mailbox::Draft;

use crate::{mailbox, send, texts};

const IRREGULAR: &str = "\
# kept by hand
owner: bob
messages:
    - {id: 7, from: carol, content: old news, read: Yes}
    - content: 1.10
      id: 7
      read: false
      links: [a, b]
    - from: cron
      timestamp: 2026-03-04 08:30:00
      content: |-
        it said
        read: true
";

#[test]
fn an_irregular_inbox_is_read_unchanged_and_rewritten_with_its_fields() {
    let utf16 = format!("\u{feff}{IRREGULAR}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let windows = format!("\u{feff}{}", IRREGULAR.replace('\n', "\r\n")).into_bytes();
    for bytes in [IRREGULAR.as_bytes().to_vec(), windows, utf16] {
        let (_folder, bob) = mailbox();
        fs::write(bob.path(), &bytes).unwrap();
        assert_eq!(bob.unread_count().unwrap(), 2);
        let mail = bob.peek().unwrap();
        assert_eq!(fs::read(bob.path()).unwrap(), bytes);

        assert_eq!(bob.mark_read(&[&mail[0].id]).unwrap(), 1);
        assert_eq!(bob.peek().unwrap(), mail[1..]);
        assert_eq!(
            texts(bob.history()),
            ["old news", "1.10", "it said\nread: true"]
        );
        let text = fs::read_to_string(bob.path()).unwrap();
        assert!(
            text.starts_with("owner: bob\nmessages:\n- ") && text.contains("  links:\n  - a\n"),
            "{text}"
        );
    }
}

#[test]
fn every_empty_form_takes_mail() {
    for text in [
        "",
        "messages:",
        "messages: []\n",
        "messages: null\n",
        "# nothing\n",
    ] {
        let (_folder, bob) = mailbox();
        fs::write(bob.path(), text).unwrap();
        assert_eq!(bob.unread_count().unwrap(), 0, "{text}");
        send(&bob, "hi");
        assert_eq!(texts(bob.read()), ["hi"]);
    }
}

#[test]
fn a_damaged_inbox_is_named_with_its_line_and_kept() {
    for (text, place) in [
        ("messages:\n- content: \"C:\\dir\"\n", "bob.yaml:2:"),
        (
            "messages:\n- content: a\n- content: b\n  read: perhaps\n",
            "bob.yaml:4:",
        ),
        ("mesages:\n- content: a\n", "missing field `messages`"),
    ] {
        let (_folder, bob) = mailbox();
        send(&bob, "makes an index");
        fs::write(bob.path(), text).unwrap();
        let send = bob.send(Draft::new("alice", "hi")).err();
        for error in [
            bob.unread_count().err(),
            bob.peek().err(),
            bob.read().err(),
            send,
        ] {
            let error = error.unwrap().to_string();
            assert!(error.contains(place), "{error}");
        }
        assert_eq!(fs::read_to_string(bob.path()).unwrap(), text);
    }
}

#[test]
fn a_message_edited_by_hand_is_not_taken_for_torn() {
    let check = |old: &str, new: &str, unread: &[&str]| {
        let (_folder, bob) = mailbox();
        send(&bob, "a text that is rather longer than a line");
        let edited = fs::read_to_string(bob.path()).unwrap().replace(old, new);
        fs::write(bob.path(), edited).unwrap();
        assert_eq!(texts(bob.peek()), unread);
        send(&bob, "next");
        assert_eq!(bob.history().unwrap().len(), 2);
    };
    check("false\n", "true", &[]);
    check(" that is rather longer than a line", "", &["a text"]);
    check(
        "  read: false\n",
        "",
        &["a text that is rather longer than a line"],
    );
}

#[test]
fn the_layout_suits_readers_that_go_by_lines() {
    let (_folder, bob) = mailbox();
    let id = send(&bob, "yes");
    let time = &bob.peek().unwrap()[0].timestamp;
    let expected = format!(
        "messages:\n# 10+117\n- content: \"yes\"\n  from: alice\n  id: {id}\n  timestamp: \"{time}\"\n  type: message\n  read: false\n"
    );
    assert_eq!(fs::read_to_string(bob.path()).unwrap(), expected);
    let shape = |text: &str| text.replace(|c: char| c.is_ascii_hexdigit(), "0");
    assert_eq!(
        (shape(&id), shape(time)),
        (
            "msg_00000000_000000_00000000".into(),
            "0000-00-00T00:00:00".into()
        )
    );
}

#[test]
fn no_flag_lies_across_two_sectors() {
    let (_folder, bob) = mailbox();
    (0..300).for_each(|n| drop(send(&bob, &"x".repeat(1 + n % 7))));
    let text = fs::read_to_string(bob.path()).unwrap();
    assert!(text.contains("\n#\n"), "no flag needed moving");
    assert!(
        text.match_indices("false")
            .all(|(at, _)| at / 512 == (at + 4) / 512)
    );
}
