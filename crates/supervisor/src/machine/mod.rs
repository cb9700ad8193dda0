//! The supervisor's decisions, with no clock and no I/O.

mod action;
mod agent;
mod errands;
mod event;
mod first_run;
mod limit;
mod observe;
mod policy;
mod recovery;
mod reminders;
mod step;
#[cfg(test)]
mod tests;
mod wake;

use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;

pub use action::{Action, Away, Concern, Health, Hold, Reminder, Status};
pub use event::{
    Dialog, Duty, Errand, ErrandKind, Event, HookReport, Input, Profile, ResetStyle, Screen, Sight,
    Unread, Work,
};
pub use policy::{Policy, Typing};
pub use shogun_cli_adapters::State;
pub use shogun_team::presence::Signal;

use agent::Agent;
use first_run::FirstRun;
use limit::Limit;
use step::Step;

/// Decides when to wake, reset, remind, relaunch and report each agent.
///
/// A driver repeats three things: it passes in what happened
/// ([`handle_event`](Self::handle_event), [`handle_timeout`](Self::handle_timeout)),
/// performs what [`poll_action`](Self::poll_action) yields, and sleeps until
/// [`poll_timeout`](Self::poll_timeout) or the next event.
///
/// The machine keeps nothing that it cannot learn again, so a new one can take
/// over from one that died.
#[derive(Debug, Default)]
pub struct Machine {
    policy: Policy,
    agents: BTreeMap<String, Agent>,
    limits: BTreeMap<String, Limit>,
    actions: VecDeque<(String, Action)>,
}

impl Machine {
    /// A machine with no agents.
    pub fn new(policy: Policy) -> Self {
        Self {
            policy,
            ..Self::default()
        }
    }

    /// Changes the policy, from each agent's next step on.
    pub fn set_policy(&mut self, policy: Policy) {
        self.policy = policy;
    }

    /// Takes in news about an agent. News of one that has not joined is ignored.
    pub fn handle_event(&mut self, now: Instant, agent: &str, event: Event) {
        match &event {
            Event::Joined(profile) if !self.agents.contains_key(agent) => {
                self.agents
                    .insert(agent.to_owned(), Agent::new(now, profile.clone()));
            }
            Event::Left => {
                self.agents.remove(agent);
                self.actions.retain(|(id, _)| id != agent);
            }
            _ => {}
        }
        self.run(now, agent, Some(event));
    }

    /// Acts on every timer that has run out.
    pub fn handle_timeout(&mut self, now: Instant) {
        for id in self.ids(|agent| agent.deadline.is_some_and(|at| at <= now)) {
            self.run(now, &id, None);
        }
    }

    /// The next thing to do, and the agent that it concerns.
    pub fn poll_action(&mut self) -> Option<(String, Action)> {
        self.actions.pop_front()
    }

    /// When to call [`handle_timeout`](Self::handle_timeout). An idle team has no timer.
    pub fn poll_timeout(&self) -> Option<Instant> {
        self.agents
            .values()
            .filter_map(|agent| agent.deadline)
            .min()
    }

    /// What the machine believes about an agent.
    pub fn status(&self, agent: &str) -> Option<Status> {
        self.agents.get(agent).map(Agent::status)
    }

    fn ids(&self, wanted: impl Fn(&Agent) -> bool) -> Vec<String> {
        let agents = self.agents.iter().filter(|(_, agent)| wanted(agent));
        agents.map(|(id, _)| id.clone()).collect()
    }

    /// Advances one agent, and then the others that its step affects.
    fn run(&mut self, now: Instant, id: &str, event: Option<Event>) {
        let first_run_asked = self.first_run_asked_elsewhere(id);
        let Some(agent) = self.agents.get_mut(id) else {
            return;
        };
        let group = match &event {
            Some(Event::Joined(profile)) => profile.cost_group.clone(),
            _ => agent.profile.cost_group.clone(),
        };
        let limit = self.limits.entry(group.clone()).or_default();
        let (limit_before, was_free) = (limit.until(), agent.is_free());

        let mut step = Step::new(now, &self.policy, limit);
        step.first_run_asked = first_run_asked;
        agent.advance(&mut step, event);
        let (actions, deadline) = step.finish();
        agent.deadline = deadline;

        let owned = actions.iter().map(|action| (id.to_owned(), action.clone()));
        if actions.iter().any(Action::types) {
            // Keys jump the queue, so that the look which allowed them is still true.
            owned
                .rev()
                .for_each(|action| self.actions.push_front(action));
        } else {
            self.actions.extend(owned);
        }

        let became_free = agent.is_free() && !was_free;
        let limit_changed = limit.until() != limit_before;
        if agent.first_run == FirstRun::JustAnswered {
            self.share_first_run(now, id);
        }
        if limit_changed {
            for peer in self.ids(|peer| peer.profile.cost_group == group) {
                self.run(now, &peer, None);
            }
        }
        if became_free {
            for stranded in self.ids(|peer| peer.offered_task) {
                self.agents
                    .entry(stranded.clone())
                    .and_modify(|peer| peer.offered_task = false);
                self.run(now, &stranded, None);
            }
        }
    }
}
