//! Clients that are started before their calls. Most of a call is that start.

use std::collections::VecDeque;
use std::process::Child;
use std::sync::{MutexGuard, PoisonError};

use crate::Tmux;

/// Clients that [`Tmux::prepare`] started. Dropping it ends those that were not used.
#[derive(Debug)]
#[must_use = "the clients end when it is dropped"]
pub struct Prepared(Tmux);

impl Prepared {
    /// Starts or ends clients until there is one for each of the next `calls`.
    pub fn renew(&self, calls: usize) {
        let mut ready = self.0.ready();
        let kept = ready.len().min(calls);
        for mut client in ready.drain(kept..) {
            // Waiting closes its input, and an empty script does nothing.
            let _ = client.wait();
        }
        // One that can't start is reported by the call that tries again.
        ready.extend((kept..calls).flat_map(|_| self.0.client(&[])));
    }
}

impl Drop for Prepared {
    fn drop(&mut self) {
        self.renew(0);
    }
}

impl Tmux {
    /// Starts the clients for the next `calls` now, side by side.
    pub fn prepare(&self, calls: usize) -> Prepared {
        let prepared = Prepared(self.clone());
        prepared.renew(calls);
        prepared
    }

    /// The client that has waited longest. One that has ended knows nothing of a later server.
    pub(crate) fn take_client(&self) -> Option<Child> {
        let mut ready = self.ready();
        ready.retain_mut(|client| matches!(client.try_wait(), Ok(None)));
        ready.pop_front()
    }

    fn ready(&self) -> MutexGuard<'_, VecDeque<Child>> {
        self.ready.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
