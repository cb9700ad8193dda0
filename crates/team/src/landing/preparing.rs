//! Saving the work of tasks that left a worktree, and putting worktrees on new tasks.

use std::thread;

use shogun_ledger::{Action, Intent, Records, Snapshot, Task, TaskId, TaskStatus};
use shogun_worktrees::{Basis, name_some};

use super::merging::warn_landed_anyway;
use super::site::uncommitted_note;
use super::{Lander, alert, title_of, unit_of};
use crate::{Result, SUPERVISOR};

impl Lander<'_> {
    pub(super) fn prepare(&self) -> Result<()> {
        let ledger = self.team.snapshot()?;
        for intent in ledger.intents() {
            if let Action::SaveWork { task } = intent.action {
                self.attempt("save the work on", task.into(), || {
                    self.save(&ledger, intent, task)
                })?;
            }
        }
        let tasks = self.tasks_in(&ledger, TaskStatus::Preparing);
        // Git steps take turns, but set-up commands run side by side.
        thread::scope(|scope| {
            let started: Vec<_> = tasks
                .iter()
                .map(|task| {
                    scope.spawn(move || {
                        self.attempt("prepare", task.id.into(), || {
                            self.start(&self.team.snapshot()?, task)
                        })
                    })
                })
                .collect();
            started.into_iter().try_for_each(|thread| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn save(&self, ledger: &Snapshot, intent: &Intent, id: TaskId) -> Result<()> {
        let task = ledger.task(id)?;
        let (mut saved, mut landed) = (None, false);
        // A landed task's worktree is saved by its next start, and one that is back at work is in use.
        let superseded = task.status == TaskStatus::Done
            || (task.is_held_by(&intent.agent) && task.status != TaskStatus::Preparing);
        if !superseded && let Some(repository) = self.team.site_of(ledger, id.into())?.repository {
            if task.status == TaskStatus::Checking {
                repository.submit(&id.to_string(), &title_of(&task))?;
            }
            // A start in the same worktree follows at once, and saves it with one look at the files less.
            let moves_on = ledger.task_held_by(&intent.agent).is_some_and(|next| {
                next.status == TaskStatus::Preparing && next.order == task.order
            });
            if !moves_on {
                saved = repository.release(&intent.agent, &id.to_string())?;
            }
            landed = !task.status.is_open()
                && task.evidence.is_some()
                && repository.has_landed(&unit_of(&task).to_string(), Some(&id.to_string()))?;
        }
        let mut change = self.team.begin(SUPERVISOR)?;
        if landed {
            warn_landed_anyway(&mut change, &task)?;
        }
        change.fulfil(intent.id);
        change.commit()?;
        self.note(match saved {
            Some(saved) => format!(
                "{id}: what {} left is saved as {}",
                intent.agent, saved.name
            ),
            None => format!("{id}: {} has left it", intent.agent),
        });
        Ok(())
    }

    fn start(&self, ledger: &Snapshot, task: &Task) -> Result<()> {
        let (id, site) = (task.id, self.team.site_of(ledger, task.id.into())?);
        let (Some(repository), Some(agent)) = (&site.repository, &task.assignee) else {
            let workdir = site.dir.display().to_string();
            return self.record(task, "ready in the shared folder", |change| {
                Ok(change.brief(id, Some(workdir))?)
            });
        };
        let opens_unit = !repository.has_unit(&unit_of(task).to_string());
        let started = repository.start(agent, &id.to_string(), Some(&basis_of(ledger, task)?))?;
        if opens_unit && let Some(note) = uncommitted_note(repository)? {
            self.note(format!("{}: {note}", unit_of(task)));
        }

        let mut notes = vec![
            "It is your own git worktree. Shogun commits and merges whatever you leave there."
                .to_owned(),
        ];
        // Asked of the branch, since an earlier, killed call may have made the merge.
        let unresolved = if task.attempt > 1 {
            repository.unresolved(&unit_of(task).to_string(), &id.to_string())?
        } else {
            Vec::new()
        };
        let conflicts = if started.conflicts.is_empty() {
            unresolved
        } else {
            started.conflicts
        };
        if !conflicts.is_empty() {
            notes.push(format!(
                "First resolve the merge conflicts in {}.",
                name_some(&conflicts)
            ));
        }
        let setup_failure = started
            .setup_failure
            .map(|failure| format!("The set-up command {failure}"));
        notes.extend(setup_failure.clone());
        let step = format!(
            "ready for {agent}{}",
            setup_failure
                .as_ref()
                .map(|failure| format!(". {failure}"))
                .unwrap_or_default()
        );
        self.record(task, &step, |change| {
            if let Some(failure) = setup_failure {
                alert(change, "set-up", id.into(), failure)?;
            }
            change.edit_task(id)?.workdir_note = Some(notes.join("\n"));
            Ok(change.brief(id, Some(started.workdir.display().to_string()))?)
        })
    }
}

/// A task builds on its unit, and on what it waited for in other units, which may not be merged yet.
pub(super) fn basis_of(ledger: &impl Records, task: &Task) -> Result<Basis> {
    let mut basis = Basis::new(unit_of(task).to_string());
    for &blocker in &task.blocked_by {
        let blocker = ledger.task(blocker)?;
        if blocker.status == TaskStatus::Done && unit_of(&blocker) != unit_of(task) {
            basis.needs.extend(
                blocker
                    .evidence
                    .as_ref()
                    .and_then(|found| found.commit.clone()),
            );
        }
    }
    Ok(basis)
}
