//! The slow work that verbs leave in the ledger: worktrees, checks and merges.
//!
//! Every step does its git work first and tells the ledger after. Both can be repeated, so
//! whatever a killed process left is simply still waiting.

mod by_hand;
mod checking;
mod cleanup;
mod merging;
mod preparing;
mod site;
mod travel;

use std::collections::BTreeSet;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use shogun_ledger::{Action, DecisionKind, Id, NewDecision, Records, Snapshot, Task, TaskStatus};
use shogun_store::Lock;

pub use by_hand::SavedWork;
pub use cleanup::Cleanup;
pub(crate) use merging::settle_merge;
pub use shogun_worktrees::{Diff, Saved, suggest_checks};
pub(crate) use site::does_tasks;

use crate::{Change, Error, Result, SUPERVISOR, Team};

/// Another process's checks may hold the lock for long.
const PATIENCE: Duration = Duration::from_secs(6 * 3600);
/// How often, while a check runs, new tasks are looked for.
const GLANCE: Duration = Duration::from_millis(100);

/// What one call of [`Team::land`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct LandReport {
    /// One line for each step taken.
    pub steps: Vec<String>,
    /// The steps that could not be taken. Each is also among the person's decisions, and the next call tries it again.
    pub errors: Vec<Error>,
}

/// One call of [`Team::land`].
struct Lander<'a> {
    team: &'a Team,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    report: LandReport,
    /// What has failed in this call, and is left alone for the rest of it.
    stuck: BTreeSet<String>,
}

impl Team {
    fn has_landing_work(ledger: &Snapshot) -> bool {
        use TaskStatus::*;
        ledger
            .intents()
            .any(|intent| matches!(intent.action, Action::SaveWork { .. }))
            || ledger
                .open_tasks()
                .any(|task| matches!(task.status, Preparing | Checking | Landing))
            || !merging::due(ledger).is_empty()
    }

    /// Saves, prepares, checks and merges until nothing waits. It takes as long as the checks do.
    ///
    /// # Errors
    /// The ledger can't be read or written. A step that git fails is in the report instead.
    pub fn land(&self) -> Result<LandReport> {
        self.require_hub()?;
        let ledger = self.snapshot()?;
        // Mail is left in the outbox by a call that was killed just after its last step.
        if !Self::has_landing_work(&ledger) && ledger.outbox().is_empty() {
            return Ok(LandReport::default());
        }
        let _alone = self.landing_lock()?;
        let lander = Lander {
            team: self,
            progress: Mutex::default(),
        };
        // It delivers that mail, and moves on the stages that changed settings no longer hold up.
        self.settle()?;
        loop {
            let taken = lander.progress().report.steps.len();
            lander.prepare()?;
            lander.while_preparing(|| {
                lander.land_passed()?;
                lander.merge_closed()?;
                lander.check_reported()
            })?;
            let mut progress = lander.progress();
            if progress.report.steps.len() == taken {
                return Ok(std::mem::take(&mut progress.report));
            }
        }
    }

    fn landing_lock(&self) -> Result<Lock> {
        Ok(Lock::acquire(
            &self.home().run().join("landing.lock"),
            PATIENCE,
        )?)
    }
}

impl Lander<'_> {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, step: String) {
        self.progress().report.steps.push(step);
    }

    /// Does `slow` work while another thread goes on giving free agents their worktrees.
    fn while_preparing(&self, slow: impl FnOnce() -> Result<()>) -> Result<()> {
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                // An error here is met again, and returned, by the next round.
                while ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout)
                    && self.prepare().is_ok()
                {}
            });
            let done = slow();
            drop(running);
            done
        })
    }

    fn tasks_in(&self, ledger: &Snapshot, status: TaskStatus) -> Vec<Task> {
        let mut tasks: Vec<_> = ledger
            .open_tasks()
            .filter(|task| task.status == status)
            .cloned()
            .collect();
        tasks.sort_by_key(Task::updated);
        tasks
    }

    /// Takes one step. If it fails, the person is told and everything else goes on.
    fn attempt(&self, doing: &str, id: Id, step: impl FnOnce() -> Result<()>) -> Result<()> {
        let key = format!("{doing} {id}");
        if self.progress().stuck.contains(&key) {
            return Ok(());
        }
        let is_its_alert = |asked: &NewDecision| {
            asked.kind == DecisionKind::Alert && asked.key.as_ref() == Some(&key)
        };
        let Err(error) = step() else {
            if self
                .team
                .snapshot()?
                .open_decisions()
                .any(|open| is_its_alert(&open.asked))
            {
                let mut change = self.team.begin(SUPERVISOR)?;
                change.withdraw(|open| is_its_alert(&open.asked))?;
                change.commit()?;
            }
            return Ok(());
        };
        let error = Error {
            message: format!("cannot {key}: {}", error.message),
            ..error
        };
        let mut change = self.team.begin(SUPERVISOR)?;
        let hint = error.hint.as_deref().unwrap_or("mend the cause");
        alert(
            &mut change,
            &key,
            id,
            format!(
                "{}\nNothing is lost. To go on, {hint}, and run `shogun land`.",
                error.message
            ),
        )?;
        change.commit()?;
        let mut progress = self.progress();
        progress.stuck.insert(key);
        progress.report.errors.push(error);
        Ok(())
    }

    /// Tells the ledger of a step on `task`, unless the task has moved on meanwhile.
    fn record(
        &self,
        task: &Task,
        step: &str,
        tell: impl FnOnce(&mut Change<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut change = self.team.begin(SUPERVISOR)?;
        if !is_unchanged(&*change, task) {
            self.note(format!("{}: changed meanwhile", task.id));
            return Ok(());
        }
        tell(&mut change)?;
        change.commit()?;
        self.note(format!("{}: {step}", task.id));
        Ok(())
    }

    fn send_back(&self, task: &Task, why: &str) -> Result<()> {
        let step = format!("goes back. {}", why.lines().next().unwrap_or_default());
        self.record(task, &step, |change| {
            Ok(change.send_back(task.id, why, self.team.settings().max_rounds)?)
        })
    }
}

fn is_unchanged(ledger: &impl Records, task: &Task) -> bool {
    ledger
        .task(task.id)
        .is_ok_and(|now| (now.status, now.attempt) == (task.status, task.attempt))
}

fn alert(change: &mut Change<'_>, key: &str, about: Id, text: String) -> Result<()> {
    change.raise(NewDecision {
        kind: DecisionKind::Alert,
        from: SUPERVISOR.into(),
        text,
        about: Some(about),
        key: Some(key.to_owned()),
        ..NewDecision::default()
    })?;
    Ok(())
}

/// What a task lands with: its order, or else the task alone.
fn unit_of(task: &Task) -> Id {
    task.order.map_or(task.id.into(), Id::from)
}

/// The subject of a task's commits.
fn title_of(task: &Task) -> String {
    format!("{} ({})", crate::text::one_line(&task.name, 70), task.id)
}
