//! Waiting for an order or a task to end.

use std::time::{Duration, Instant};

use shogun_ledger::{Id, Snapshot};
use shogun_store::Watcher;

use crate::verbs::views::{ShowArgs, Subject};
use crate::{Caller, Error, ErrorKind, Result, Team};

const ASK_AGAIN: Duration = Duration::from_millis(500);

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
            let subject = match self.member() {
                Some(_) => self.call(&Caller::Person, ShowArgs { id })?,
                None => Subject::find(&snapshot, id)?,
            };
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
            // A member's mirror holds only its own agents' records, so it must ask again.
            watcher.wait(
                left.into_iter()
                    .chain(self.member().map(|_| ASK_AGAIN))
                    .min(),
            );
        }
    }
}
