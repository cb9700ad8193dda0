//! Whatever is done in whatever order, what a worker left can be reached from a ref.

use std::collections::BTreeMap;

use proptest::prelude::*;
use shogun_worktrees::{Basis, Checks, Error, Landing};

use crate::fixture::{Project, sh};

#[derive(Clone, Debug)]
enum Step {
    /// A new task, or a reassignment.
    Start {
        task: u8,
    },
    Write {
        file: u8,
        commit: bool,
    },
    Cancel,
    Land,
    Merge,
    Undo {
        task: u8,
    },
    CleanUp,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        3 => (0..4_u8).prop_map(|task| Step::Start { task }),
        5 => (0..3_u8, any::<bool>()).prop_map(|(file, commit)| Step::Write { file, commit }),
        1 => Just(Step::Cancel),
        3 => Just(Step::Land),
        1 => Just(Step::Merge),
        2 => (0..4_u8).prop_map(|task| Step::Undo { task }),
        1 => Just(Step::CleanUp),
    ]
}

fn play(steps: &[(u8, Step)]) {
    let project = Project::new();
    let repository = &project.repository;
    let mut tasks = BTreeMap::from([
        ("w0".to_owned(), "t0".to_owned()),
        ("w1".to_owned(), "t1".to_owned()),
    ]);
    tasks
        .iter()
        .for_each(|(worker, task)| drop(project.start(worker, task)));
    // A worker may overwrite its own file; the content counts as left once anything else happens to that worker.
    let mut written = BTreeMap::new();
    let mut left = Vec::new();
    for (n, (worker, step)) in steps.iter().enumerate() {
        let worker = format!("w{worker}");
        let saves = matches!(step, Step::Start { .. } | Step::CleanUp)
            || (matches!(step, Step::Cancel | Step::Land) && tasks.contains_key(&worker));
        if saves {
            left.extend(
                written
                    .extract_if(.., |(writer, _): &(String, u8), _| *writer == worker)
                    .map(|(_, content)| content),
            );
        }
        match step {
            Step::Start { task } => {
                let task = format!("t{task}");
                project.start(&worker, &task);
                tasks.retain(|_, held| *held != task);
                tasks.insert(worker, task);
            }
            Step::Write { file, commit } => {
                let content = format!("content {n}.");
                let commit = if *commit {
                    "; git add -A; git commit -qm mine"
                } else {
                    ""
                };
                sh(
                    &repository.worktree(&worker).unwrap(),
                    &format!("echo {content} > f{file}{commit}"),
                );
                written.insert((worker, *file), content);
            }
            Step::Cancel => drop(
                tasks
                    .remove(&worker)
                    .map(|task| repository.release(&worker, &task).unwrap()),
            ),
            Step::Land => {
                if let Some(task) = tasks.get(&worker)
                    && project.land(&[project.submit(task)], &Checks::none()) != [Landing::Landed]
                {
                    repository.branch(task, &Basis::new("o1")).unwrap();
                }
            }
            Step::Merge => drop(project.merge()),
            Step::Undo { task } => {
                let undone =
                    repository.undo("o1", Some(&format!("t{task}")), "Undo", &Checks::none());
                assert!(
                    matches!(undone, Ok(_) | Err(Error::NotFound(_))),
                    "{undone:?}"
                );
            }
            Step::CleanUp => {
                repository.remove_worktree(&worker).unwrap();
                tasks
                    .remove(&worker)
                    .map(|task| repository.retire_task(&task).unwrap());
                repository.retire_unit("o1").unwrap();
            }
        }
    }
    repository
        .workers()
        .iter()
        .for_each(|worker| drop(repository.remove_worktree(worker).unwrap()));
    let reachable = project.sh("git fsck --no-dangling; git rev-list --all --objects | cut -d' ' -f1 | git cat-file --batch");
    for content in left.iter().chain(written.values()) {
        assert!(reachable.contains(content), "`{content}` is lost");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases.div_ceil(16),
        rng_seed: prop::test_runner::RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_content_that_a_worker_left_stays_reachable(steps in prop::collection::vec((0..2_u8, step()), 5..30)) {
        play(&steps);
    }
}
