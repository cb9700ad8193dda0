//! What a task or a unit changes.

use std::io::Read;
use std::path::PathBuf;
use std::process::Stdio;

use serde::Serialize;

use crate::Repository;
use crate::error::Result;
use crate::repository::checked;
use crate::session::Session;

/// No program from the configuration runs, and the person's taste in output changes nothing.
const PLAIN_DIFF: [&str; 4] = ["diff-tree", "-r", "--no-ext-diff", "--no-textconv"];

/// A change, as a person reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Diff {
    /// Every file that changes, from the top of the repository.
    pub files: Vec<String>,
    /// A summary of the files, then the patch.
    pub patch: String,
    /// Whether `patch` was cut short.
    pub truncated: bool,
}

impl Repository {
    /// A task's change against its unit, or with no task the unit's change since it started.
    /// The patch is cut at `max_bytes`.
    pub fn diff(&self, unit: &str, task: Option<&str>, max_bytes: usize) -> Result<Diff> {
        let (from, to) = self.reader().span(unit, task)?;
        let files = self
            .git
            .paths(&[&PLAIN_DIFF[..], &["-z", "--name-only", &from, &to]].concat())?;
        let args = [
            &["-c", "core.quotePath=false"],
            &PLAIN_DIFF[..],
            &[
                "-M",
                "--stat=100",
                "--stat-count=200",
                "--patch",
                &from,
                &to,
            ],
        ]
        .concat();
        let read = || {
            let mut child = self
                .git
                .command(&args)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()?;
            let mut patch = Vec::new();
            if let Some(stdout) = child.stdout.take() {
                stdout
                    .take((max_bytes as u64).saturating_add(1))
                    .read_to_end(&mut patch)?;
            }
            match child.wait()? {
                status if status.success() || patch.len() > max_bytes => Ok(patch),
                status => Err(std::io::Error::other(status.to_string())),
            }
        };
        let mut patch = read().map_err(|source| self.git.unstartable(source))?;
        let truncated = patch.len() > max_bytes;
        patch.truncate(max_bytes);
        Ok(Diff {
            files: files
                .iter()
                .map(|path| path.display().to_string())
                .collect(),
            patch: String::from_utf8_lossy(&patch).into_owned(),
            truncated,
        })
    }

    /// The files of a task that still hold the conflict markers that [`branch`](Self::branch) put there.
    pub fn unresolved(&self, unit: &str, task: &str) -> Result<Vec<PathBuf>> {
        let (from, to) = self.reader().span(unit, Some(task))?;
        self.git.paths(
            &[
                &PLAIN_DIFF[..],
                &[
                    "-z",
                    "--name-only",
                    "-G^(<{7}|>{7}) [0-9a-f]{40}",
                    &from,
                    &to,
                ],
            ]
            .concat(),
        )
    }
}

impl Session<'_> {
    fn span(&self, unit: &str, task: Option<&str>) -> Result<(String, String)> {
        let base = self.origin(unit)?.base;
        let work = self.existing_tip(&self.repository.unit_branch(unit))?;
        let Some(task) = task else {
            return Ok((base, work));
        };
        let branch = self.repository.task_branch(checked(task)?);
        if let Some(landing) = self.landing_of(&branch, &base, &work)? {
            return Ok((format!("{landing}^"), landing));
        }
        let tip = self.existing_tip(&branch)?;
        Ok((
            self.git.ask(&["merge-base", &work, &tip])?.unwrap_or(base),
            tip,
        ))
    }
}

/// Lists paths for a message: the first twenty, and how many more.
pub fn name_some(paths: &[PathBuf]) -> String {
    let names: Vec<_> = paths
        .iter()
        .take(20)
        .map(|path| path.display().to_string())
        .collect();
    match paths.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
