//! The mailbox, through its public API.

mod crashes;
mod delivery;
mod files;
mod keys;

use std::fs;
use std::path::Path;

use shogun_mailbox::{Draft, Mailbox, Message};
use tempfile::TempDir;

fn mailbox() -> (TempDir, Mailbox) {
    let folder = TempDir::new().unwrap();
    let mailbox = Mailbox::open(folder.path(), "bob").unwrap();
    (folder, mailbox)
}

fn send(mailbox: &Mailbox, text: &str) -> String {
    mailbox.send(Draft::new("alice", text)).unwrap().id
}

fn texts(messages: shogun_mailbox::Result<Vec<Message>>) -> Vec<String> {
    messages
        .unwrap()
        .into_iter()
        .map(|message| message.content)
        .collect()
}

/// Writes an inbox as a script would, with the texts and keys `0`, `1` and so on.
fn fill(mailbox: &Mailbox, count: usize) {
    let entry =
        |n| format!("- content: '{n}'\n  from: alice\n  id: m{n}\n  key: '{n}'\n  read: false\n");
    let entries: String = (0..count).map(entry).collect();
    fs::write(mailbox.path(), format!("messages:\n{entries}")).unwrap();
}

fn drop_cache(folder: &Path) {
    fs::remove_dir_all(folder.join(".cache")).unwrap();
}

/// Seeded, so that a run can be repeated. `PROPTEST_CASES` sets the number of cases.
fn seeded() -> proptest::test_runner::Config {
    let default = proptest::test_runner::Config::default();
    proptest::test_runner::Config {
        cases: default.cases / 4,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..default
    }
}
