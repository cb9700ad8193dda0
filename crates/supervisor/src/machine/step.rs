//! The surroundings of one agent's step.

use std::time::Instant;

use super::limit::Limit;
use super::{Action, Policy};

/// The time, the policy and the cost group's limit going in; actions and the
/// next deadline coming out.
pub(super) struct Step<'a> {
    pub now: Instant,
    pub policy: &'a Policy,
    pub limit: &'a mut Limit,
    /// The step was set off by a look, so the screen is current.
    pub just_looked: bool,
    /// The person is already asked another agent's first-run dialog of the same CLI.
    pub first_run_asked: bool,
    actions: Vec<Action>,
    deadline: Option<Instant>,
}

impl<'a> Step<'a> {
    pub fn new(now: Instant, policy: &'a Policy, limit: &'a mut Limit) -> Self {
        Self {
            now,
            policy,
            limit,
            just_looked: false,
            first_run_asked: false,
            actions: Vec::new(),
            deadline: None,
        }
    }

    /// Whether `at` has come. If not, the agent is stepped again when it has,
    /// so no code can wait for a time and forget its timer.
    pub fn reached(&mut self, at: Instant) -> bool {
        if at > self.now {
            self.deadline = Some(self.deadline.map_or(at, |sooner| sooner.min(at)));
        }
        at <= self.now
    }

    pub fn push(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn finish(self) -> (Vec<Action>, Option<Instant>) {
        (self.actions, self.deadline)
    }
}
