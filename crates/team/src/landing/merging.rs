//! Landing passed tasks on their unit's branch, and merging finished units into the person's.

use std::collections::BTreeMap;

use shogun_ledger::{DecisionKind, Id, Merge, NewDecision, Records, Snapshot, Task, TaskStatus};
use shogun_worktrees::{Delivery, Landing, Submission, name_some};

use super::preparing::basis_of;
use super::site::Site;
use super::{Lander, alert, is_unchanged, title_of, unit_of};
use crate::settings::LandingMode;
use crate::text::one_line;
use crate::verbs::decisions::yes_or_no;
use crate::{Change, Result, SUPERVISOR, Team};

impl Lander<'_> {
    pub(super) fn land_passed(&self) -> Result<()> {
        let ledger = self.team.snapshot()?;
        let mut units = BTreeMap::<_, Vec<_>>::new();
        for task in self.tasks_in(&ledger, TaskStatus::Landing) {
            units
                .entry(unit_of(&task).to_string())
                .or_default()
                .push(task);
        }
        units.values().try_for_each(|tasks| {
            let unit = unit_of(&tasks[0]);
            self.attempt("land the tasks of", unit, || {
                self.land_unit(&ledger, unit, tasks)
            })
        })
    }

    fn land_unit(&self, ledger: &Snapshot, unit: Id, tasks: &[Task]) -> Result<()> {
        let mut queue = Vec::new();
        for task in tasks {
            match task
                .evidence
                .as_ref()
                .and_then(|found| found.commit.clone())
            {
                Some(commit) => queue.push(Submission {
                    task: task.id.to_string(),
                    commit,
                    title: format!("Land {}", title_of(task)),
                }),
                None => self.record(task, "done, with nothing to merge", |change| {
                    Ok(change.landed(task.id)?)
                })?,
            }
        }
        if queue.is_empty() {
            return Ok(());
        }
        let site = self.team.site_of(ledger, unit)?;
        let task_of = |submission: &Submission| {
            tasks
                .iter()
                .find(|task| task.id.to_string() == submission.task)
                .expect("the queue is made from the tasks")
        };
        let wanted = |submission: &Submission| {
            self.team
                .snapshot()
                .is_ok_and(|now| is_unchanged(&now, task_of(submission)))
        };
        let mut recorded = Ok(());
        site.git()?.land(
            &unit.to_string(),
            &queue,
            &site.checks,
            wanted,
            |submission, landing| {
                if recorded.is_ok() {
                    recorded = self.settle(ledger, &site, task_of(submission), landing);
                }
            },
        )?;
        recorded
    }

    fn settle(&self, ledger: &Snapshot, site: &Site, task: &Task, landing: Landing) -> Result<()> {
        let why = match landing {
            Landing::Landed => return self.landed(ledger, site, task),
            Landing::Conflict(files) => format!(
                "It conflicts with work that has landed since, in {}.\nThat work is merged into your worktree now. Where the lines clash, both sides stand between conflict markers: edit them into one.",
                name_some(&files)
            ),
            Landing::Failed(failure) => format!(
                "It fails together with work that has landed since.\nThat work is merged into your worktree now. On the merged tree, the check {failure}"
            ),
        };
        // The worker may have no way to run git, so the merge is made for it.
        site.git()?
            .branch(&task.id.to_string(), &basis_of(ledger, task)?)?;
        self.send_back(task, &why)
    }

    fn landed(&self, ledger: &Snapshot, site: &Site, task: &Task) -> Result<()> {
        let id = task.id;
        // A task of no order is merged in the same step, so that whoever waits for it finds its work.
        let merge = task
            .order
            .is_none()
            .then(|| self.team.deliver_unit(ledger, site, id.into(), false))
            .transpose()?;
        let mut change = self.team.begin(SUPERVISOR)?;
        if is_unchanged(&*change, task) {
            change.landed(id)?;
        } else if change.task(id)?.status != TaskStatus::Paused {
            warn_landed_anyway(&mut change, task)?;
        }
        if let Some(merge) = &merge {
            record_merge(&mut change, id.into(), merge.clone())?;
        }
        change.commit()?;
        self.note(format!(
            "{id}: landed{}",
            merge
                .map(|merge| format!(", {}", describe(&merge)))
                .unwrap_or_default()
        ));
        Ok(())
    }

    pub(super) fn merge_closed(&self) -> Result<()> {
        let ledger = self.team.snapshot()?;
        due(&ledger).into_iter().try_for_each(|(id, accepted)| {
            self.attempt("merge", id, || {
                let merge = self.team.deliver_unit(
                    &ledger,
                    &self.team.site_of(&ledger, id)?,
                    id,
                    accepted,
                )?;
                let mut change = self.team.begin(SUPERVISOR)?;
                // The person may have merged it by hand meanwhile.
                if merge_of(&*change, id)?.is_some_and(|merge| merge.is_open()) {
                    record_merge(&mut change, id, merge.clone())?;
                }
                change.commit()?;
                self.note(format!("{id}: {}", describe(&merge)));
                Ok(())
            })
        })
    }
}

impl Team {
    /// Merges a unit into the person's branch if that is allowed and safe, and says where it is.
    pub(super) fn deliver_unit(
        &self,
        ledger: &Snapshot,
        site: &Site,
        id: Id,
        accepted: bool,
    ) -> Result<Merge> {
        let (repository, unit) = (site.git()?, id.to_string());
        let waiting = |why: &dyn std::fmt::Display| Merge::Waiting {
            why: format!(
                "its work is on the branch {}, because {why}",
                repository.unit_branch(&unit)
            ),
        };
        let title = match id {
            Id::Order(order) => {
                format!("Merge {} ({id})", one_line(&ledger.order(order)?.text, 70))
            }
            Id::Task(task) => format!("Merge {}", title_of(&*ledger.task(task)?)),
        };
        let delivery = if accepted {
            repository.accept(&unit, &title, &site.checks)?
        } else if self.settings().landing == LandingMode::Branch {
            return Ok(waiting(&"the settings say `landing: branch`"));
        } else if site.checks.commands().is_empty() {
            return Ok(waiting(&"no `checks` are set to vouch for it"));
        } else {
            repository.merge(&unit, &title, &site.checks)?
        };
        Ok(match delivery {
            Delivery::Done { commit, .. } => Merge::Merged { commit },
            Delivery::Blocked(obstacle) => waiting(&obstacle),
        })
    }
}

/// Tells the person of a task that was taken back between the move of the branch and the ledger hearing of it.
pub(super) fn warn_landed_anyway(change: &mut Change<'_>, task: &Task) -> Result<()> {
    let id = task.id;
    let text =
        format!("{id} had already landed when it was taken back. `shogun undo {id}` reverts it.");
    alert(change, &format!("late {id}"), unit_of(task), text)
}

/// The units to merge now, and whether the person has accepted each.
pub(super) fn due(ledger: &Snapshot) -> Vec<(Id, bool)> {
    let orders = ledger
        .live_orders()
        .map(|order| (Id::from(order.id), &order.merge));
    let tasks = ledger
        .live_tasks()
        .map(|task| (Id::from(task.id), &task.merge));
    let due = orders
        .chain(tasks)
        .filter(|(_, merge)| matches!(merge, Some(Merge::Queued | Merge::Accepted)));
    due.map(|(id, merge)| (id, *merge == Some(Merge::Accepted)))
        .collect()
}

pub(super) fn merge_of(ledger: &impl Records, id: Id) -> Result<Option<Merge>> {
    Ok(match id {
        Id::Order(order) => ledger.order(order)?.merge.clone(),
        Id::Task(task) => ledger.task(task)?.merge.clone(),
    })
}

/// Notes where a unit's work is, and keeps the person's decision about it in step.
pub(super) fn record_merge(change: &mut Change<'_>, id: Id, merge: Merge) -> Result<()> {
    change
        .withdraw(|open| open.asked.kind == DecisionKind::Merge && open.asked.about == Some(id))?;
    if let Merge::Waiting { why } = &merge {
        change.raise(NewDecision {
            kind: DecisionKind::Merge,
            from: SUPERVISOR.into(),
            text: format!("{id} is not merged: {why}\n`shogun diff {id}` shows it, and `shogun accept {id}` merges it."),
            options: vec!["accept".into(), "leave".into()],
            about: Some(id),
            ..NewDecision::default()
        })?;
    }
    match id {
        Id::Order(order) if change.order(order)?.merge.is_some() => {
            change.set_merge(order, merge)?
        }
        Id::Order(order) => change.edit_order(order)?.merge = Some(merge),
        Id::Task(task) => change.edit_task(task)?.merge = Some(merge),
    }
    Ok(())
}

/// Acts on the person's answer about work that waits on its branch.
pub(crate) fn settle_merge(
    change: &mut Change<'_>,
    asked: &NewDecision,
    answer: &str,
) -> Result<()> {
    match asked.about {
        Some(id) if yes_or_no(answer) == Some(true) => record_merge(change, id, Merge::Accepted),
        _ => Ok(()),
    }
}

fn describe(merge: &Merge) -> String {
    match merge {
        Merge::Merged { commit } => format!("merged as {commit:.10}"),
        Merge::Waiting { why } => format!("not merged: {why}"),
        Merge::Queued | Merge::Accepted | Merge::Undone { .. } => "not merged".to_owned(),
    }
}
