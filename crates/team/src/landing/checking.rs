//! Turning a report into evidence for the reviewer.

use shogun_ledger::{Evidence, Snapshot, Task, TaskStatus};
use shogun_worktrees::{Checks, name_some};

use super::{Lander, title_of, unit_of};
use crate::Result;

/// The part of a diff that is put into the reviewer's mail.
const DIFF_BYTES: usize = 24_000;

impl Lander<'_> {
    /// Checks the oldest report only, so that work which passes review meanwhile does not wait behind the rest.
    pub(super) fn check_reported(&self) -> Result<()> {
        let ledger = self.team.snapshot()?;
        for task in self.tasks_in(&ledger, TaskStatus::Checking) {
            let mut checked = false;
            self.attempt("check", task.id.into(), || {
                self.check(&ledger, &task).map(|()| checked = true)
            })?;
            // With no review, reports are all checked first so that they land as one batch.
            if checked && self.team.settings().review != crate::settings::ReviewMode::None {
                break;
            }
        }
        Ok(())
    }

    fn check(&self, ledger: &Snapshot, task: &Task) -> Result<()> {
        let site = self.team.site_of(ledger, task.id.into())?;
        let (id, unit) = (task.id.to_string(), unit_of(task).to_string());
        // A task that was begun before the project had worktrees has no branch.
        let Some(repository) = site
            .repository
            .as_ref()
            .filter(|repository| repository.has_unit(&unit))
        else {
            return match site.checks.run(&site.dir)? {
                Some(failure) => self.send_back(task, &format!("The check {failure}")),
                None => self.pass(
                    task,
                    Evidence {
                        summary: passed(&site.checks),
                        ..Evidence::default()
                    },
                ),
            };
        };

        let commit = repository.submit(&id, &title_of(task))?;
        let diff = repository.diff(&unit, Some(&id), DIFF_BYTES)?;
        if diff.files.is_empty() {
            let summary = "It changed no file, so the report is all there is to judge.".to_owned();
            return self.pass(
                task,
                Evidence {
                    summary,
                    ..Evidence::default()
                },
            );
        }
        let unresolved = repository.unresolved(&unit, &id)?;
        if !unresolved.is_empty() {
            return self.send_back(
                task,
                &format!("Conflict markers are left in {}.", name_some(&unresolved)),
            );
        }
        if let Some(failure) = repository.check(&commit, &site.checks)? {
            return self.send_back(
                task,
                &format!("On a clean checkout of your work, the check {failure}"),
            );
        }
        let rest = if diff.truncated {
            format!("\n[cut here; `shogun diff {id}` has the rest]")
        } else {
            String::new()
        };
        let summary = format!(
            "{}\nIts files are those of the commit {commit:.12}: `git show {commit:.12}:PATH` prints one.\n\n{}{rest}",
            passed(&site.checks),
            diff.patch.trim_end()
        );
        self.pass(
            task,
            Evidence {
                changed: true,
                summary,
                commit: Some(commit),
            },
        )
    }

    fn pass(&self, task: &Task, evidence: Evidence) -> Result<()> {
        self.record(task, "checked", |change| {
            let now = change.edit_task(task.id)?;
            if evidence.commit.is_some() && !now.reserved {
                // That worktree has gone on to another task, so the reviewer is not sent there.
                now.workdir = None;
            }
            Ok(change.checked(task.id, Some(evidence))?)
        })
    }
}

fn passed(checks: &Checks) -> String {
    match checks.commands() {
        [] => "No checks are set, so none ran.".to_owned(),
        commands => format!("The checks passed: `{}`.", commands.join("`, `")),
    }
}
