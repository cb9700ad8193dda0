//! Concurrent random verbs, against a model that is too simple to be wrong.

use std::sync::Mutex;

use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shogun_ledger::TaskStatus::{self, *};
use shogun_ledger::{Ledger, NewTask, Report, Result, TaskId, Transaction, Verdict};

const MAX_ROUNDS: u32 = 2;

#[derive(Clone, Copy, Debug)]
enum Verb {
    Add {
        after: bool,
    },
    /// Whatever comes next for the task, so that many get far.
    Advance,
    Assign(u8),
    Report,
    Fail,
    Reject,
    Pause,
    Resume,
    Cancel,
    Retry,
    Reassign,
}

#[derive(Clone, Debug, Default)]
struct Modelled {
    status: TaskStatus,
    blocker: Option<usize>,
    holder: Option<u8>,
    rounds: u32,
    paused_from: TaskStatus,
}

#[derive(Debug, Default)]
struct Model(Vec<Modelled>);

impl Model {
    /// Applies a verb to the task at `at`, and says whether it is legal.
    fn apply(&mut self, verb: Verb, at: usize) -> bool {
        if let Verb::Add { after } = verb {
            let blocker = (after && !self.0.is_empty()).then_some(at);
            if blocker.is_some_and(|at| matches!(self.0[at].status, Failed | Cancelled)) {
                return false;
            }
            self.0.push(Modelled {
                blocker,
                ..Modelled::default()
            });
        } else {
            let Some(mut task) = self.0.get(at).cloned() else {
                return false;
            };
            let dead_blocker = task
                .blocker
                .is_some_and(|at| matches!(self.0[at].status, Failed | Cancelled));
            task.status = match (verb, task.status) {
                (Verb::Assign(agent), Pending) => {
                    match self.0.iter_mut().find(|other| other.holder == Some(agent)) {
                        Some(other) if other.status == Assigned => return false,
                        Some(other) => other.holder = None,
                        None => {}
                    }
                    task.holder = Some(agent);
                    Assigned
                }
                (Verb::Report | Verb::Advance, Assigned) => Review,
                (Verb::Advance, Review) => Done,
                (Verb::Fail, Assigned) => Failed,
                (Verb::Reject, Review) => {
                    task.rounds += 1;
                    if task.rounds == MAX_ROUNDS {
                        Failed
                    } else {
                        task.holder.map_or(Pending, |_| Assigned)
                    }
                }
                (Verb::Pause, Blocked | Pending | Assigned | Review) => {
                    task.paused_from = task.status;
                    Paused
                }
                (Verb::Resume, Paused) if task.paused_from == Review || task.holder.is_some() => {
                    task.paused_from
                }
                (Verb::Resume, Paused) | (Verb::Reassign, Blocked | Pending | Assigned) => Pending,
                (Verb::Resume, Blocked) if dead_blocker => {
                    task.blocker = None;
                    Pending
                }
                (Verb::Cancel, status) if !matches!(status, Done | Cancelled) => Cancelled,
                (Verb::Retry, Failed | Cancelled) => {
                    task.rounds = 0;
                    Pending
                }
                _ => return false,
            };
            task.holder = task
                .holder
                .filter(|_| matches!(task.status, Assigned | Review | Paused));
            self.0[at] = task;
        }
        for at in 0..self.0.len() {
            if matches!(self.0[at].status, Blocked | Pending) {
                let waits = self.0[at]
                    .blocker
                    .is_some_and(|blocker| self.0[blocker].status != Done);
                self.0[at].status = if waits { Blocked } else { Pending };
            }
        }
        true
    }
}

fn perform(
    change: &mut Transaction,
    verb: Verb,
    id: TaskId,
    model: &Model,
    at: usize,
) -> Result<()> {
    let report = Report::new("worker", "text");
    let in_review = model.0.get(at).is_some_and(|task| task.status == Review);
    match verb {
        Verb::Add { after } => {
            let blocked_by = (after && !model.0.is_empty())
                .then(|| id.to_string())
                .into_iter()
                .collect();
            change
                .add_tasks(
                    None,
                    "lead",
                    vec![NewTask {
                        blocked_by,
                        ..NewTask::new("text")
                    }],
                )
                .map(drop)
        }
        Verb::Assign(agent) => change
            .assign(id, &format!("agent{agent}"), None)
            .and_then(|()| change.brief(id, None)),
        Verb::Advance if in_review => change
            .review(id, Verdict::Pass, "", MAX_ROUNDS)
            .and_then(|()| change.landed(id)),
        Verb::Report | Verb::Advance => change
            .report(id, None, report)
            .and_then(|()| change.checked(id, None)),
        Verb::Fail => change.report_failure(id, None, report),
        Verb::Reject => change.review(id, Verdict::Reject, "no", MAX_ROUNDS),
        Verb::Pause => change.pause_task(id),
        Verb::Resume => change.resume_task(id),
        Verb::Cancel => change.cancel_task(id),
        Verb::Retry => change.retry_task(id, None),
        Verb::Reassign => change.reassign(id, None, None),
    }
}

fn verbs() -> impl Strategy<Value = Vec<(Verb, usize)>> {
    use Verb::*;
    let verb = prop_oneof![
        2 => any::<bool>().prop_map(|after| Add { after }),
        5 => (0..4u8).prop_map(Assign),
        5 => Just(Advance),
        8 => prop::sample::select(vec![Report, Fail, Reject, Reject, Pause, Resume, Resume, Cancel, Retry, Reassign]),
    ];
    // Mostly the newest tasks, and now and then one that may be archived.
    prop::collection::vec((verb, prop_oneof![5 => 0..3usize, 1 => 0..60usize]), 300)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases / 32,
        rng_seed: RngSeed::Fixed(7),
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    })]

    #[test]
    fn concurrent_verbs_agree_with_the_model(writers in prop::collection::vec(verbs(), 3)) {
        let folder = tempfile::tempdir().unwrap();
        let ledger = Ledger::new(folder.path()).cache_in(folder.path().join("cache"));
        let model = Mutex::new(Model::default());
        std::thread::scope(|scope| {
            for verbs in &writers {
                scope.spawn(|| for &(verb, back) in verbs.iter() {
                    let mut change = ledger.begin("lead", Timestamp::now()).unwrap();
                    // Only the ledger's own lock orders the writers: had it failed, so would this.
                    let mut model = model.try_lock().unwrap();
                    let at = model.0.len().saturating_sub(back + 1);
                    let outcome = perform(&mut change, verb, format!("t{}", at + 1).parse().unwrap(), &model, at);
                    assert_eq!(outcome.is_ok(), model.apply(verb, at), "{verb:?} on t{}: {outcome:?}", at + 1);
                    drop(model);
                    if outcome.is_ok() {
                        change.commit().unwrap().tidy(Vec::new()).unwrap();
                    }
                });
            }
        });

        let expected: Vec<_> = model.into_inner().unwrap().0.iter().map(|task| (task.status, task.holder.is_some())).collect();
        for ledger in [ledger, Ledger::new(folder.path())] {
            let tasks = ledger.read().unwrap().all_tasks().unwrap();
            prop_assert_eq!(tasks.iter().map(|task| (task.status, task.reserved)).collect::<Vec<_>>(), expected.clone());
        }
    }
}
