//! Killed writers, power loss and outside scripts.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, SystemTime};

use shogun_mailbox::{Draft, Mailbox};

use crate::{fill, mailbox, send, texts};

const MESSAGES: usize = 200;

fn claim(folder: &Path) -> PathBuf {
    folder.join("bob.yaml.lock.d")
}

/// Run as a test, it does nothing. `start_writer` runs it as a process that sends numbered mail.
#[test]
#[ignore = "a process for the other tests to start"]
fn writer() {
    let Ok(job) = std::env::var("WRITER") else {
        return;
    };
    let [from, first, folder] = job.splitn(3, ' ').collect::<Vec<_>>()[..] else {
        panic!("{job}")
    };
    let bob = Mailbox::open(folder.as_ref(), "bob").unwrap();
    for number in first.parse().unwrap()..MESSAGES {
        let text = format!(
            "{number}\n{}",
            "語".repeat(if number % 50 == 7 { 3000 } else { 3 })
        );
        bob.send(Draft::new(from, text).key(number.to_string()))
            .unwrap();
        println!("\nsent {number}");
    }
}

/// Starts a writer, and gives the numbers that it acknowledges.
fn start_writer(
    folder: &Path,
    from: &str,
    first: usize,
) -> (Child, impl Iterator<Item = usize> + use<>) {
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args(["crashes::writer", "--exact", "--ignored", "--nocapture"])
        .env("WRITER", format!("{from} {first} {}", folder.display()))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    (
        child,
        lines.filter_map(|line| line.unwrap().strip_prefix("sent ")?.parse().ok()),
    )
}

/// Kills a writer somewhere in a send, and gives the first number that it did not acknowledge.
fn kill_a_writer(folder: &Path, from: &str, first: usize) -> usize {
    let (mut child, mut sent) = start_writer(folder, from, first);
    let early = sent.next();
    thread::sleep(Duration::from_micros(fastrand::u64(..3000)));
    child.kill().unwrap();
    child.wait().unwrap();
    sent.last().or(early).map_or(first, |last| last + 1)
}

fn start_script(inbox: &Path, from: &str, count: usize, locks: &str) -> Child {
    Command::new(shogun_harness::Tool::PyYaml.path())
        .args(["-c", include_str!("outside_writer.py")])
        .arg(inbox)
        .args([from, &count.to_string(), locks])
        .spawn()
        .unwrap()
}

#[test]
fn racing_and_killed_writers_lose_nothing_and_store_nothing_twice() {
    let (folder, bob) = mailbox();
    let folder = folder.path();
    fill(&bob, 0);
    let mut received = Vec::new();
    thread::scope(|scope| {
        let ours = (0..8).map(|writer| {
            scope.spawn(move || {
                let from = format!("writer{writer}");
                // Each successor starts after the last acknowledgement, so a lost message leaves
                // a gap, and a forgotten key a double.
                let first = (0..writer).fold(0, |first, _| kill_a_writer(folder, &from, first));
                let (mut child, sent) = start_writer(folder, &from, first);
                assert_eq!(sent.count(), MESSAGES - first);
                assert!(child.wait().unwrap().success());
            })
        });
        let scripts = ["flock", "mkdir"].map(|locks| {
            let mut script = start_script(bob.path(), locks, 20, locks);
            scope.spawn(move || assert!(script.wait().unwrap().success()))
        });
        let writers: Vec<_> = ours.chain(scripts).collect();
        while !writers.iter().all(|writer| writer.is_finished()) {
            bob.wait(Some(Duration::from_millis(100))).unwrap();
            received.extend(bob.read().unwrap());
        }
    });
    received.extend(bob.read().unwrap());

    let mut numbers = BTreeMap::<_, Vec<usize>>::new();
    for message in &received {
        let number = message.content.lines().next().unwrap().parse().unwrap();
        numbers
            .entry(message.from.as_str())
            .or_default()
            .push(number);
    }
    assert_eq!(numbers.len(), 10);
    for (from, numbers) in numbers {
        let count = if from.starts_with("writer") {
            MESSAGES
        } else {
            20
        };
        assert_eq!(numbers, Vec::from_iter(0..count), "{from}");
    }
    assert!(bob.history().unwrap() == received);
}

#[test]
fn a_killed_writer_never_blocks_the_next() {
    let (folder, bob) = mailbox();
    let mut left_behind = 0;
    for round in 0..30 {
        kill_a_writer(folder.path(), &format!("writer{round}"), 0);
        left_behind += usize::from(claim(folder.path()).exists());
        // A look is enough to let scripts in again.
        if round % 2 == 0 {
            drop(send(&bob, "next"))
        } else {
            drop(bob.peek().unwrap())
        }
        assert!(!claim(folder.path()).exists());
    }
    assert!(left_behind > 0, "no writer was killed inside the lock");
}

#[test]
fn a_live_script_is_waited_for_and_readers_go_on() {
    let (folder, bob) = mailbox();
    send(&bob, "one");
    fs::create_dir(claim(folder.path())).unwrap();
    thread::scope(|scope| {
        let sender = scope.spawn(|| send(&bob, "two"));
        thread::sleep(Duration::from_millis(300));
        assert_eq!(texts(bob.peek()), ["one"]);
        assert!(!sender.is_finished());
        fs::remove_dir(claim(folder.path())).unwrap();
    });
    assert_eq!(texts(bob.peek()), ["one", "two"]);
}

#[cfg(unix)]
#[test]
fn a_dead_scripts_directory_is_reclaimed() {
    let (folder, bob) = mailbox();
    fs::create_dir(claim(folder.path())).unwrap();
    let long_ago = SystemTime::now() - Duration::from_secs(3600);
    fs::File::open(claim(folder.path()))
        .unwrap()
        .set_modified(long_ago)
        .unwrap();
    send(&bob, "through");
    assert!(!claim(folder.path()).exists());
}

#[test]
fn a_message_cut_at_any_byte_is_whole_or_set_aside() {
    let (folder, bob) = mailbox();
    let last = "二\n  read: true\n- content: x";
    send(&bob, "one");
    let first = fs::read(bob.path()).unwrap().len();
    send(&bob, last);
    let whole = fs::read(bob.path()).unwrap();
    for (cut, zeros) in (first..whole.len()).flat_map(|cut| [(cut, 0), (cut, whole.len() - cut)]) {
        fs::write(bob.path(), [&whole[..cut], &vec![0; zeros]].concat()).unwrap();
        let mail = bob.peek().unwrap();
        let is_whole = mail.len() == 2 && mail[1].content == last && mail[1].kind == "message";
        assert!(mail.len() == 1 || is_whole, "cut at {cut}: {mail:?}");
        send(&bob, "three");
        assert_eq!(bob.peek().unwrap()[..mail.len()], mail);
        assert_eq!(bob.unread_count().unwrap(), mail.len() + 1);
    }
    let aside = fs::read(folder.path().join("bob.yaml.torn")).unwrap();
    assert!(String::from_utf8_lossy(&aside).contains("二"));
}

#[test]
fn an_interrupted_move_to_the_archive_is_finished_without_doubles() {
    let (folder, bob) = mailbox();
    fill(&bob, 40);
    let marked = fs::read_to_string(bob.path())
        .unwrap()
        .replace("false", "true");
    bob.read().unwrap();
    fs::write(bob.path(), marked).unwrap();
    send(&bob, "more");
    bob.read().unwrap();
    let archive = fs::read_to_string(folder.path().join("archive/bob/000001.yaml")).unwrap();
    assert_eq!(archive.matches("- content:").count(), 41);
}
