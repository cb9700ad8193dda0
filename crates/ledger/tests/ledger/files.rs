//! What is on disk: commits, archives and hand edits.

use std::fs;

use jiff::Timestamp;
use shogun_ledger::{Error, Ledger, MAX_PLAN_TASKS, NewTask, Records, TaskStatus, Transaction};

fn commit<T>(ledger: &Ledger, change: impl FnOnce(&mut Transaction) -> T) -> T {
    let mut transaction = ledger.begin("lead", Timestamp::now()).unwrap();
    let value = change(&mut transaction);
    transaction.commit().unwrap().tidy(Vec::new()).unwrap();
    value
}

#[test]
fn what_has_ended_leaves_the_live_file_and_is_still_found() {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new(folder.path());
    let ids = commit(&ledger, |change| {
        change.keep_reply("key".into(), "first".into());
        change.post("worker", "lead", "note", "Not delivered yet".into());
        let ids = change
            .add_tasks(None, "lead", vec![NewTask::new("Sweep"); 250])
            .unwrap();
        ids[1..]
            .iter()
            .for_each(|&id| change.cancel_task(id).unwrap());
        ids
    });
    assert!(fs::metadata(ledger.path()).unwrap().len() < 1_000);

    let snapshot = ledger.read().unwrap();
    assert_eq!(
        snapshot.task(ids[249]).unwrap().status,
        TaskStatus::Cancelled
    );
    assert_eq!(
        (snapshot.all_tasks().unwrap().len(), snapshot.outbox().len()),
        (250, 1)
    );
    commit(&ledger, |change| {
        assert_eq!(change.reply_to("key").unwrap().as_deref(), Some("first"));
        assert_eq!(
            change
                .add_tasks(None, "lead", vec![NewTask::new("Next")])
                .unwrap()[0]
                .to_string(),
            "t251"
        );
        change.retry_task(ids[120], None).unwrap();
    });
    assert_eq!(
        ledger.read().unwrap().all_tasks().unwrap()[120].status,
        TaskStatus::Pending
    );
}

#[test]
fn a_commit_cut_anywhere_is_there_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new(folder.path());
    let add = |change: &mut Transaction| {
        change.post("worker", "lead", "note", "Two more".into());
        change
            .add_tasks(None, "lead", vec![NewTask::new("Sweep"); 2])
            .unwrap();
    };
    commit(&ledger, add);
    let first = fs::read(ledger.path()).unwrap().len();
    commit(&ledger, add);
    let bytes = fs::read(ledger.path()).unwrap();
    for end in first..bytes.len() {
        fs::write(ledger.path(), &bytes[..end]).unwrap();
        let snapshot = ledger.read().unwrap();
        assert!(
            matches!(
                (snapshot.open_tasks().count(), snapshot.outbox().len()),
                (2, 1) | (4, 2)
            ),
            "cut at {end}"
        );
    }
}

#[test]
fn a_repair_by_hand_wins_over_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new(folder.path()).cache_in(folder.path().join("cache"));
    let ids = commit(&ledger, |change| {
        change
            .add_tasks(None, "lead", vec![NewTask::new("Sweep"); 200])
            .unwrap()
    });
    ledger.read().unwrap();
    fs::write(
        ledger.path(),
        fs::read_to_string(ledger.path())
            .unwrap()
            .replace("Sweep", "Mop the floor"),
    )
    .unwrap();
    assert_eq!(
        ledger.read().unwrap().task(ids[0]).unwrap().description,
        "Mop the floor"
    );
}

#[test]
fn the_longest_chain_is_accepted_and_one_task_more_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut change = Ledger::new(folder.path())
        .begin("lead", Timestamp::now())
        .unwrap();
    let chain = |length: usize| {
        let link = |n| NewTask {
            name: Some(format!("step{n}")),
            blocked_by: (n < length)
                .then(|| format!("step{}", n + 1))
                .into_iter()
                .collect(),
            ..NewTask::new("Step")
        };
        (1..=length).map(link).collect()
    };
    assert!(matches!(
        change.add_tasks(None, "lead", chain(MAX_PLAN_TASKS + 1)),
        Err(Error::TooManyTasks(_))
    ));
    change
        .add_tasks(None, "lead", chain(MAX_PLAN_TASKS))
        .unwrap();
    assert_eq!(change.ready().len(), 1);
}
