use std::cell::Cell;
use std::fs;
use std::time::Duration;

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use shogun_store::{Error, Fold, Journal, with_suffix};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Notes(Vec<String>);

#[derive(Serialize, Deserialize)]
struct Note {
    text: String,
}

thread_local!(static APPLIED: Cell<usize> = const { Cell::new(0) });

impl Fold for Notes {
    type Entry = Note;
    fn apply(&mut self, note: Note) {
        APPLIED.set(APPLIED.get() + 1);
        self.0.push(note.text);
    }
}

fn journal_of(texts: &[&str]) -> (TempDir, Journal<Notes>) {
    let folder = TempDir::new().unwrap();
    let journal = Journal::new(folder.path().join("queue/notes.yaml"))
        .cached_at(folder.path().join("run/cache"));
    texts.iter().for_each(|text| add(&journal, text));
    (folder, journal)
}

fn add(journal: &Journal<Notes>, text: &str) {
    let text = text.to_owned();
    journal
        .lock(PATIENCE)
        .unwrap()
        .append_unsynced(Note { text })
        .unwrap();
}

fn edit(journal: &Journal<Notes>, change: impl FnOnce(String) -> String) {
    fs::write(
        journal.path(),
        change(fs::read_to_string(journal.path()).unwrap()),
    )
    .unwrap();
}

fn damaged_line(journal: &Journal<Notes>) -> usize {
    let before = fs::read(journal.path()).unwrap();
    assert!(journal.lock(PATIENCE).is_err());
    assert_eq!(fs::read(journal.path()).unwrap(), before);
    match journal.read() {
        Err(Error::Invalid { line, .. }) => line,
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_entry_cut_at_any_byte_is_whole_or_set_aside() {
    let last = "二\n---\n...\nend";
    let (_folder, journal) = journal_of(&["one"]);
    let first = fs::read(journal.path()).unwrap().len();
    add(&journal, last);
    let whole = fs::read(journal.path()).unwrap();
    for (cut, zeros) in
        (first + 1..whole.len()).flat_map(|cut| [(cut, 0), (cut, whole.len() - cut)])
    {
        let bytes = [&whole[..cut], &vec![0; zeros]].concat();
        fs::write(journal.path(), &bytes).unwrap();
        let mut expected = journal.read().unwrap().0;
        add(&journal, "three");
        if expected == ["one"] {
            let kept = fs::read(with_suffix(journal.path(), ".torn")).unwrap();
            assert!(
                kept.ends_with(&[&bytes[first..], b"\n"].concat()),
                "cut at {cut}"
            );
        } else {
            assert_eq!(expected, ["one", last], "cut at {cut}");
        }
        expected.push("three".into());
        assert_eq!(journal.read().unwrap().0, expected);
    }
}

#[test]
fn damage_before_the_end_names_its_line_and_is_left_alone() {
    let (_folder, journal) = journal_of(&["one", "two", "three"]);
    edit(&journal, |text| text.replace("two", "a: b"));
    assert_eq!(damaged_line(&journal), 5);
    edit(&journal, |text| text.replace("a: b\n...\n", "t\n"));
    assert_eq!(damaged_line(&journal), 4);
}

#[test]
fn a_hand_edited_journal_reads_right_and_takes_more() {
    let check = |change: fn(String) -> String, expected: &[&str]| {
        let (_folder, journal) = journal_of(&["a long first note", "two\nlines"]);
        edit(&journal, change);
        assert_eq!(journal.read().unwrap().0[1..], *expected);
        add(&journal, "more");
        assert_eq!(
            journal.read().unwrap().0[1..],
            [expected, &["more"]].concat()
        );
    };
    check(
        |text| format!("\u{feff}# mine\n{text}\n# end").replace('\n', "\r\n"),
        &["two\nlines"],
    );
    check(|text| text + "---\ntext: added", &["two\nlines", "added"]);
    check(|text| text + "text: added\n", &["two\nlines", "added"]);
    check(
        |text| text + "--- # 0+24\ntext: copied\n",
        &["two\nlines", "copied"],
    );
    check(|text| text.replace("lines", "l"), &["two\nl"]);
    check(|text| text.replace("...\n", ""), &["two\nlines"]);
}

#[test]
fn a_journal_saved_as_utf16_is_not_taken_for_torn() {
    let (_folder, journal) = journal_of(&["one"]);
    let text = format!("\u{feff}{}", fs::read_to_string(journal.path()).unwrap());
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(journal.path(), bytes).unwrap();
    add(&journal, "two");
    assert_eq!(journal.read().unwrap().0, ["one", "two"]);
}

#[test]
fn the_cache_saves_parsing_but_never_hides_an_edit() {
    let (folder, journal) = journal_of(&["same"; 500]);
    APPLIED.set(0);
    assert_eq!(journal.read().unwrap().0.len(), 500);
    assert!(APPLIED.get() < 50, "{} entries were parsed", APPLIED.get());

    edit(&journal, |text| text.replacen("same", "edit", 1));
    assert_eq!(journal.read().unwrap().0[0], "edit");

    let cache = folder.path().join("run/cache");
    let mut bytes = fs::read(&cache).unwrap();
    bytes[27] ^= 1;
    fs::write(&cache, bytes).unwrap();
    assert_eq!(journal.read().unwrap().0[0], "edit");

    edit(&journal, |text| text + "---\ntxt: wrong\n");
    assert_eq!(damaged_line(&journal), 1502);
}

#[test]
fn a_cache_that_cannot_be_written_is_harmless() {
    let (folder, journal) = journal_of(&[]);
    fs::write(folder.path().join("run"), "in the way").unwrap();
    (0..100).for_each(|_| add(&journal, "note"));
    assert_eq!(journal.read().unwrap().0.len(), 100);
}

#[test]
fn a_rewrite_replaces_the_state_and_takes_appends() {
    let (_folder, journal) = journal_of(&["old"; 100]);
    let mut writer = journal.lock(PATIENCE).unwrap();
    writer.rewrite([Note { text: "new".into() }]).unwrap();
    writer
        .append(Note {
            text: "next".into(),
        })
        .unwrap();
    assert_eq!(writer.len(), fs::metadata(journal.path()).unwrap().len());
    assert_eq!(writer.state().0, ["new", "next"]);
    assert_eq!(journal.read().unwrap().0, ["new", "next"]);
}

#[test]
fn writers_take_turns_and_readers_see_whole_prefixes() {
    let (_folder, journal) = journal_of(&[]);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..50 {
                    let mut writer = journal.lock(PATIENCE).unwrap();
                    let text = writer.state().0.len().to_string();
                    writer.append_unsynced(Note { text }).unwrap();
                    drop(writer);
                    let notes = journal.read().unwrap().0;
                    assert!(
                        notes
                            .iter()
                            .enumerate()
                            .all(|(at, text)| *text == at.to_string())
                    );
                }
            });
        }
    });
    assert_eq!(journal.read().unwrap().0.len(), 200);
}

/// The test runs itself again under a file size limit, which fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_append_leaves_nothing_behind() {
    if std::env::var_os("SIZE_IS_LIMITED").is_none() {
        let output = std::process::Command::new("sh")
            .args([
                "-c",
                r#"trap "" XFSZ; ulimit -f 8; exec "$0" a_failed_append"#,
            ])
            .arg(std::env::current_exe().unwrap())
            .env("SIZE_IS_LIMITED", "1")
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    let (_folder, journal) = journal_of(&["one"]);
    let before = fs::read(journal.path()).unwrap();
    let mut writer = journal.lock(PATIENCE).unwrap();
    assert!(
        writer
            .append(Note {
                text: "x".repeat(100_000)
            })
            .is_err()
    );
    assert_eq!(fs::read(journal.path()).unwrap(), before);
    writer.append(Note { text: "two".into() }).unwrap();
    assert_eq!(writer.state().0, ["one", "two"]);
    assert_eq!(journal.read().unwrap().0, ["one", "two"]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn whatever_reads_can_be_appended_to(
        pieces in prop::collection::vec(prop::sample::select(
            &["---", "...", "\n", "\n", "\r\n", " ", "# 0+9", "text: a\n", "text: ", "-", ".", "\0", "\u{feff}"][..]
        ), 0..9)
    ) {
        let (_folder, journal) = journal_of(&["seed"]);
        fs::write(journal.path(), pieces.concat()).unwrap();
        if let Ok(Notes(mut expected)) = journal.read() {
            add(&journal, "more");
            expected.push("more".into());
            prop_assert_eq!(journal.read().unwrap().0, expected);
        }
    }
}

#[test]
fn a_shared_read_parses_only_what_was_added_and_never_misses_a_change() {
    let (_folder, journal) = journal_of(&["one", "two"]);
    let other = Journal::<Notes>::new(journal.path());
    let read = || {
        let before = APPLIED.get();
        let notes = journal.read_shared().unwrap();
        (notes.0.join(" "), APPLIED.get() - before)
    };
    let earlier = journal.read_shared().unwrap();
    assert_eq!(read(), ("one two".into(), 0));
    add(&other, "three");
    assert_eq!(read(), ("one two three".into(), 1));
    add(&journal.clone(), "four");
    assert_eq!(read(), ("one two three four".into(), 0));
    assert_eq!(earlier.0, ["one", "two"]);

    edit(&journal, |text| text.replace("one", "uno"));
    assert_eq!(read(), ("uno two three four".into(), 4));
    edit(&journal, |text| text + "---\ntext: fi");
    assert_eq!(read().0, "uno two three four fi");
    edit(&journal, |text| text + "ve\n");
    assert_eq!(read().0, "uno two three four five");
    let text = "anew".to_owned();
    other
        .lock(PATIENCE)
        .unwrap()
        .rewrite([Note { text }])
        .unwrap();
    assert_eq!(read(), ("anew".into(), 1));
    fs::remove_file(journal.path()).unwrap();
    assert_eq!(read().0, "");
}
