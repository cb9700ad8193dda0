//! Waiting for an order or a task to end.

use std::time::{Duration, Instant};

use shogun_ledger::{Id, Snapshot};
use shogun_store::Watcher;

use crate::verbs::views::Subject;
use crate::{Error, ErrorKind, Result, Team};

impl Team {
    /// Blocks until `id` has ended, showing `progress` the ledger at the start and after each change.
    ///
    /// # Errors
    /// There is no such id, the ledger can't be read, or `timeout` has passed.
    pub fn wait_for(
        &self,
        id: Id,
        timeout: Option<Duration>,
        mut progress: impl FnMut(&Snapshot),
    ) -> Result<Subject> {
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        // Watch before the first read, or a change between the two would wake nobody.
        let watcher = Watcher::new(&[self.home().queue()])?;
        loop {
            let snapshot = self.snapshot()?;
            let subject = Subject::find(&snapshot, id)?;
            progress(&snapshot);
            if !subject.is_open() {
                return Ok(subject);
            }
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if left == Some(Duration::ZERO) {
                return Err(Error::new(
                    ErrorKind::TimedOut,
                    format!("`{id}` is still {}", subject.status()),
                )
                .with_hint("`shogun status` shows who is doing what"));
            }
            watcher.wait(left);
        }
    }
}
