use std::fs;
use std::time::Duration;

use shogun_store::{Error, Lock, Watcher, cached, read_text, replace};
use tempfile::TempDir;

#[test]
fn text_is_decoded_or_its_first_bad_byte_named() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("new/folder/a.txt");
    assert_eq!(read_text(&path).unwrap(), None);
    replace(&path, b"\xff\xfea\0").unwrap();
    assert_eq!(read_text(&path).unwrap().unwrap(), "a");
    replace(&path, b"one\ncaf\xe9").unwrap();
    assert!(matches!(
        read_text(&path),
        Err(Error::Invalid {
            line: 2,
            column: 4,
            ..
        })
    ));
}

#[cfg(unix)]
#[test]
fn replacing_keeps_the_permissions_and_follows_no_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = TempDir::new().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o750)).unwrap();
    symlink(&target, &link).unwrap();
    replace(&link, b"new").unwrap();
    assert_eq!(fs::read(&target).unwrap(), b"old");
    replace(&target, b"new").unwrap();
    assert_eq!(fs::read(&target).unwrap(), b"new");
    assert_eq!(
        fs::metadata(&target).unwrap().permissions().mode() & 0o777,
        0o750
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_lock_excludes_until_it_is_dropped() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("run/a.lock");
    assert!(!Lock::is_held(&path).unwrap());
    let lock = Lock::try_acquire(&path).unwrap().unwrap();
    assert!(Lock::is_held(&path).unwrap());
    assert!(Lock::try_acquire(&path).unwrap().is_none());
    let late = Lock::acquire(&path, Duration::from_millis(20));
    assert!(matches!(late, Err(Error::Locked { .. })));
    drop(lock);
    // The waiter that gave up must not keep the lock when its turn comes.
    let _again = Lock::acquire(&path, Duration::from_secs(60)).unwrap();
}

#[test]
fn a_cached_file_is_parsed_again_only_when_it_changes() {
    let folder = TempDir::new().unwrap();
    let (source, cache) = (
        folder.path().join("source"),
        folder.path().join("run/cache"),
    );
    let mut parses = 0;
    let mut load = || {
        let parse = |text: &str| {
            parses += 1;
            Ok::<_, Error>(text.to_uppercase())
        };
        cached(&source, &cache, parse).unwrap()
    };
    assert_eq!(load(), None);
    for text in ["long text", "long text", "one", "two", "two"] {
        fs::write(&source, text).unwrap();
        assert_eq!(load(), Some(text.to_uppercase()));
    }
    assert_eq!(parses, 3);
}

#[test]
fn a_watcher_wakes_for_a_write_and_not_for_a_read() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a");
    fs::write(&path, "old").unwrap();
    let watcher = Watcher::new(&[folder.path()]).unwrap();
    assert!(!watcher.is_polling());
    fs::read(&path).unwrap();
    assert!(watcher.wait(Some(Duration::from_millis(50))).is_empty());
    fs::write(&path, "new").unwrap();
    assert_eq!(watcher.wait(Some(Duration::from_secs(60))), [path]);
}

#[test]
fn both_kinds_of_watcher_report_a_replaced_file_and_a_removed_folder() {
    let patience = Duration::from_secs(60);
    let scratch = TempDir::new().unwrap();
    let folder = scratch.path().join("made by the watcher");
    let waiting = Watcher::new(&[&folder]).unwrap();
    let (sender, calls) = std::sync::mpsc::channel();
    let _calling = Watcher::with_callback(&[&folder], move |path| drop(sender.send(path))).unwrap();
    let expect = |path: std::path::PathBuf| {
        assert!(waiting.wait(Some(patience)).contains(&path));
        while calls.recv_timeout(patience).unwrap() != path {}
    };
    replace(&folder.join("a"), b"new").unwrap();
    expect(folder.join("a"));
    fs::remove_dir_all(&folder).unwrap();
    expect(folder);
}

#[test]
fn a_published_file_is_whole_and_alone_in_its_new_folder() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("out/1.json");
    shogun_store::publish(&path, b"{}").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"{}");
    assert_eq!(folder.path().join("out").read_dir().unwrap().count(), 1);
}
