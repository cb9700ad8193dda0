use std::fs;

use shogun_mailbox::{Draft, Mailbox, Receipt};

use crate::{drop_cache, fill, mailbox};

fn send_keyed(mailbox: &Mailbox, key: &str) -> Receipt {
    mailbox.send(Draft::new("alice", "text").key(key)).unwrap()
}

#[test]
fn a_key_holds_after_reading_archiving_and_losing_the_cache() {
    let (folder, bob) = mailbox();
    fill(&bob, 40);
    let id = send_keyed(&bob, "once").id;
    let check = || {
        assert_eq!(
            send_keyed(&bob, "once"),
            Receipt {
                id: id.clone(),
                repeat: true
            }
        )
    };
    check();
    assert_eq!(bob.read().unwrap().len(), 41);
    check();
    drop_cache(folder.path());
    check();
    for shard in fs::read_dir(folder.path().join(".cache/bob.keys")).unwrap() {
        let path = shard.unwrap().path();
        fs::write(&path, vec![0; fs::read(&path).unwrap().len()]).unwrap();
    }
    check();
    drop_cache(folder.path());
    fs::write(folder.path().join(".cache"), "in the way").unwrap();
    check();
    assert_eq!(bob.unread_count().unwrap(), 0);
}

#[test]
fn two_senders_may_use_one_key() {
    let (_folder, bob) = mailbox();
    send_keyed(&bob, "1");
    assert!(
        !bob.send(Draft::new("carol", "other").key("1"))
            .unwrap()
            .repeat
    );
}

#[test]
fn a_cache_that_outlives_the_mail_swallows_nothing() {
    let (folder, bob) = mailbox();
    fill(&bob, 40);
    bob.read().unwrap();
    send_keyed(&bob, "in the inbox");
    fs::remove_file(bob.path()).unwrap();
    assert!(!send_keyed(&bob, "in the inbox").repeat);
    assert!(send_keyed(&bob, "5").repeat);
    fs::remove_dir_all(folder.path().join("archive")).unwrap();
    assert!(!send_keyed(&bob, "5").repeat);
}

/// A damaged archive file shows whether the archive was read.
#[test]
fn keyed_sends_leave_the_archive_unread_even_after_a_writer_died() {
    let (folder, bob) = mailbox();
    fill(&bob, 40);
    send_keyed(&bob, "builds the table");
    bob.read().unwrap();
    fs::write(folder.path().join("archive/bob/000001.yaml"), "[").unwrap();

    let index = folder.path().join(".cache/bob.index");
    let before = fs::read(&index).unwrap();
    let id = send_keyed(&bob, "new").id;
    fs::write(&index, before).unwrap();
    assert_eq!(send_keyed(&bob, "new"), Receipt { id, repeat: true });
    assert_eq!(send_keyed(&bob, "5").id, "m5");
}

#[test]
fn long_mail_that_moves_to_the_archive_whole_keeps_its_text_and_its_key() {
    let folder = tempfile::tempdir().unwrap();
    let mailbox = shogun_mailbox::Mailbox::open(folder.path(), "reader").unwrap();
    let texts = ["first\n", "second\n"].map(|line| line.repeat(60_000));
    let send = |text: &str| {
        mailbox
            .send(shogun_mailbox::Draft::new("writer", text).key(&text[..5]))
            .unwrap()
    };
    let ids = texts.each_ref().map(|text| {
        let id = send(text).id;
        assert_eq!(mailbox.read().unwrap().len(), 1);
        assert_eq!(
            std::fs::read_to_string(mailbox.path()).unwrap(),
            "messages:\n"
        );
        id
    });
    assert!(texts.iter().all(|text| send(text).repeat));
    let history = mailbox.history().unwrap();
    assert!(history.iter().map(|message| &message.content).eq(&texts));

    assert_eq!(mailbox.mark_unread(&ids[..1]).unwrap(), 1);
    assert_eq!(mailbox.read().unwrap()[0].content, texts[0]);
}
