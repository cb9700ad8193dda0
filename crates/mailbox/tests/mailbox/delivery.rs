use std::fs;
use std::time::Duration;

use proptest::prelude::*;
use shogun_mailbox::{Draft, Error, MAX_CONTENT_BYTES, Mailbox, broadcast};

use crate::{drop_cache, fill, mailbox, send, texts};

#[test]
fn any_text_comes_back_byte_for_byte() {
    let (_folder, bob) = mailbox();
    let large = "語\n".repeat(250_000);
    let sent = [
        "''' \" \\n $(x) `y`",
        "yes",
        "1:30",
        " ",
        "a\r\nb\n\n",
        "将軍 ผู้จัดการ 🏯",
        "\0\x1b[2J",
        "a\n  read: false\n- content: b\n  id: c\n# 10+99\n---\n",
        "two\n\n    lines\n",
        "a\n  read: true\n#",
        &large,
    ];
    sent.iter().for_each(|text| drop(send(&bob, text)));
    assert_eq!(bob.unread_count().unwrap(), sent.len());
    assert!(texts(bob.peek()) == sent);
    assert!(texts(bob.read()) == sent);
    assert_eq!(bob.unread_count().unwrap(), 0);
    assert!(texts(bob.history()) == sent);
    assert_eq!(fs::read_to_string(bob.path()).unwrap(), "messages:\n");
}

#[test]
fn a_bad_name_or_draft_is_refused_and_makes_no_file() {
    let (folder, bob) = mailbox();
    for name in ["", "..", "../x", "a/b", "a\\b", ".cache", "a b", "a\n"] {
        assert!(
            matches!(Mailbox::open(folder.path(), name), Err(Error::Name(_))),
            "{name}"
        );
    }
    let refusal = |draft| bob.send(draft).unwrap_err().to_string();
    assert_eq!(
        refusal(Draft::new("bob", "hi")),
        "`bob` cannot send mail to itself"
    );
    assert_eq!(
        refusal(Draft::new("alice", "")),
        "the message's text is empty"
    );
    assert_eq!(
        refusal(Draft::new("alice", "hi").kind("a\nb")),
        "the message's type must be one line of plain text"
    );
    assert!(
        refusal(Draft::new("alice", "x".repeat(MAX_CONTENT_BYTES + 1)))
            .ends_with("the limit is 4194304")
    );
    assert!(bob.read().unwrap().is_empty());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_long_queue_arrives_in_order_and_read_mail_is_archived() {
    let (_folder, bob) = mailbox();
    fill(&bob, 5000);
    send(&bob, "5000");
    let expected: Vec<_> = (0..=5000).map(|n| n.to_string()).collect();
    assert!(texts(bob.read()) == expected);
    assert_eq!(fs::read_to_string(bob.path()).unwrap(), "messages:\n");
    assert!(texts(bob.history()) == expected);
}

#[cfg(unix)]
#[test]
fn sending_and_marking_touch_only_their_own_bytes() {
    use std::os::unix::fs::MetadataExt;
    let (_folder, bob) = mailbox();
    fill(&bob, 100);
    send(&bob, "tidies the file");
    let (old, before) = (
        fs::File::open(bob.path()).unwrap(),
        fs::read_to_string(bob.path()).unwrap(),
    );
    bob.send(Draft::new("alice", "more").key("new")).unwrap();
    assert_eq!(bob.mark_read(&["m0", "unknown"]).unwrap(), 1);
    assert_eq!(
        fs::metadata(bob.path()).unwrap().ino(),
        old.metadata().unwrap().ino()
    );
    let after = fs::read_to_string(bob.path()).unwrap();
    assert!(after.starts_with(&before.replacen("false", "true ", 1)));
}

#[test]
fn mail_is_delivered_again_as_a_repeat_even_from_the_archive() {
    let (_folder, bob) = mailbox();
    fill(&bob, 40);
    bob.read().unwrap();
    let recent = send(&bob, "recent");
    bob.read().unwrap();
    let fresh = send(&bob, "fresh");
    assert_eq!(
        bob.mark_unread(&[&recent, "m7", "m3", &fresh, "unknown"])
            .unwrap(),
        3
    );
    let again = bob.read().unwrap();
    let again: Vec<_> = again
        .iter()
        .map(|message| (&*message.content, message.repeat))
        .collect();
    assert_eq!(
        again,
        [("3", true), ("7", true), ("recent", true), ("fresh", false)]
    );
    assert_eq!(bob.history().unwrap().len(), 42);
}

#[test]
fn a_reader_wakes_for_its_own_mail_only() {
    let (folder, bob) = mailbox();
    let carol = Mailbox::open(folder.path(), "carol").unwrap();
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| bob.wait(Some(Duration::from_secs(60))).unwrap());
        scope.spawn(|| send(&carol, "not for bob"));
        assert!(!bob.wait(Some(Duration::from_millis(100))).unwrap());
        send(&bob, "wake up");
        assert!(reader.join().unwrap());
    });
    assert!(bob.wait(Some(Duration::ZERO)).unwrap());
}

#[test]
fn a_broadcast_skips_its_sender_and_passes_a_damaged_inbox() {
    let (folder, _) = mailbox();
    let team = ["alice", "bob", "carol"].map(|name| Mailbox::open(folder.path(), name).unwrap());
    fs::write(team[1].path(), "messages: [").unwrap();
    let outcomes = broadcast(&team, &Draft::new("alice", "all hands"));
    let outcomes: Vec<_> = outcomes
        .iter()
        .map(|(name, outcome)| (*name, outcome.is_ok()))
        .collect();
    assert_eq!(outcomes, [("bob", false), ("carol", true)]);
    assert_eq!(texts(team[2].read()), ["all hands"]);
}

#[derive(Clone, Debug)]
enum Step {
    Send(String, Option<u8>),
    Read,
    MarkRead(prop::sample::Index),
    DropCache,
    AddComment,
}

fn step() -> impl Strategy<Value = Step> {
    let pieces = &[
        "\n",
        "\n- ",
        "\n  read: false\n",
        "\n  id: x",
        "\n# 1+1\n",
        " ",
        "word",
        "語",
        "\r",
    ][..];
    let text =
        prop::collection::vec(prop::sample::select(pieces), 1..40).prop_map(|text| text.concat());
    prop_oneof![
        16 => (text, prop::option::of(0..40_u8)).prop_map(|(text, key)| Step::Send(text, key)),
        2 => Just(Step::Read),
        4 => any::<prop::sample::Index>().prop_map(Step::MarkRead),
        1 => Just(Step::DropCache),
        1 => Just(Step::AddComment),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_mailbox_acts_like_a_list(steps in prop::collection::vec(step(), 0..80)) {
        let (folder, bob) = mailbox();
        let mut unread = vec![(send(&bob, "first"), "first".to_owned())];
        let (mut stored, mut keys) = (1, std::collections::HashMap::new());
        for step in steps {
            match step {
                Step::Send(text, key) => {
                    let draft = key.iter().fold(Draft::new("alice", &text), |draft, key| draft.key(key.to_string()));
                    let receipt = bob.send(draft).unwrap();
                    let earlier = key.and_then(|key| keys.insert(key, receipt.id.clone()));
                    prop_assert_eq!(receipt.repeat.then(|| receipt.id.clone()), earlier);
                    if !receipt.repeat {
                        unread.push((receipt.id, text));
                        stored += 1;
                    }
                }
                Step::Read => {
                    let expected: Vec<_> = unread.drain(..).map(|(_, text)| text).collect();
                    prop_assert_eq!(texts(bob.read()), expected);
                }
                Step::MarkRead(_) if unread.is_empty() => {}
                Step::MarkRead(which) => {
                    let (id, _) = unread.remove(which.index(unread.len()));
                    prop_assert_eq!(bob.mark_read(&[id]).unwrap(), 1);
                }
                Step::DropCache => drop_cache(folder.path()),
                Step::AddComment => fs::write(bob.path(), fs::read_to_string(bob.path()).unwrap() + "# hi").unwrap(),
            }
            prop_assert_eq!(bob.unread_count().unwrap(), unread.len());
        }
        let waiting: Vec<_> = bob.peek().unwrap().into_iter().map(|message| (message.id, message.content)).collect();
        prop_assert_eq!(waiting, unread);
        prop_assert_eq!(bob.history().unwrap().len(), stored);
    }
}
