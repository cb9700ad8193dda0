//! The chain of command: who stands above whom, and what follows from it.

use std::collections::{HashSet, VecDeque};
use std::iter::successors;

use crate::{Agent, Capability, Error, Roster};

impl Roster {
    /// The agent that talks with the person, if the team has one.
    pub fn commander(&self) -> Option<&Agent> {
        self.with(Capability::Command).next()
    }

    /// The agent that gets new orders: the first planner with no planner above it.
    pub fn top_planner(&self) -> &Agent {
        self.with(Capability::Plan)
            .find(|planner| self.manager(planner).is_none())
            .expect("a roster has a planner and no cycle")
    }

    /// An agent's direct superior.
    pub fn superior(&self, agent: &Agent) -> Option<&Agent> {
        self.find(agent.reports_to.as_ref()?)
    }

    /// The nearest planner above an agent: the one who answers its questions.
    pub fn manager(&self, agent: &Agent) -> Option<&Agent> {
        self.superiors(agent)
            .find(|boss| boss.can(Capability::Plan))
    }

    /// The agents that report directly to `boss`.
    pub fn reports<'a>(&'a self, boss: &'a Agent) -> impl Iterator<Item = &'a Agent> {
        self.agents()
            .iter()
            .filter(|agent| agent.reports_to.as_ref() == Some(&boss.id))
    }

    /// Whether `boss` is anywhere above `agent`. Nobody is under themselves.
    pub fn is_under(&self, agent: &Agent, boss: &Agent) -> bool {
        self.superiors(agent).any(|above| above.id == boss.id)
    }

    /// Checks that one agent may write to another.
    ///
    /// Mail may go both ways between an agent and its superior or its [manager](Self::manager),
    /// between the commander and a top planner, and between roles joined by `talks_to`. A planner
    /// may also write down to anyone under it, and agents with no superior may write with the
    /// top planners.
    ///
    /// # Errors
    ///
    /// [`Error::SelfMail`], or [`Error::OutsideChain`] naming the first step of the right route.
    pub fn check_mail(&self, from: &Agent, to: &Agent) -> Result<(), Error> {
        if from.id == to.id {
            return Err(Error::SelfMail(from.id.clone()));
        }
        if self.may_mail(from, to) {
            return Ok(());
        }
        let via = self
            .first_step(from, |agent| agent.id == to.id)
            .map(|via| via.id.clone());
        Err(Error::OutsideChain {
            from: from.id.clone(),
            to: to.id.clone(),
            via,
        })
    }

    /// Everyone that an agent may write to.
    pub fn contacts<'a>(&'a self, from: &'a Agent) -> impl Iterator<Item = &'a Agent> {
        self.agents()
            .iter()
            .filter(|to| to.id != from.id && self.may_mail(from, to))
    }

    /// Checks that an agent has a capability.
    ///
    /// # Errors
    ///
    /// [`Error::NotCapable`], naming who has it and whom to write to.
    pub fn require(&self, agent: &Agent, capability: Capability) -> Result<(), Error> {
        if agent.can(capability) {
            return Ok(());
        }
        Err(Error::NotCapable {
            agent: agent.id.clone(),
            capability,
            holders: self
                .with(capability)
                .map(|holder| holder.id.clone())
                .collect(),
            via: self
                .first_step(agent, |other| other.can(capability))
                .map(|via| via.id.clone()),
        })
    }

    /// Everyone above an agent, nearest first. Bounded, as it is also what finds cycles.
    pub(crate) fn superiors(&self, agent: &Agent) -> impl Iterator<Item = &Agent> {
        successors(self.superior(agent), |boss| self.superior(boss)).take(self.agents().len())
    }

    fn may_mail(&self, from: &Agent, to: &Agent) -> bool {
        self.linked(from, to)
            || self.linked(to, from)
            || from.can(Capability::Plan) && self.is_under(to, from)
    }

    fn linked(&self, agent: &Agent, other: &Agent) -> bool {
        let manager = self.manager(agent);
        let top = agent.can(Capability::Plan) && manager.is_none();
        agent.reports_to.as_ref() == Some(&other.id)
            || manager.is_some_and(|manager| manager.id == other.id)
            || top && (other.can(Capability::Command) || other.reports_to.is_none())
            || agent
                .talks_to
                .iter()
                .any(|role| role.eq_ignore_ascii_case(&other.role))
    }

    /// The first agent on the shortest permitted route from `from` to any `goal`.
    fn first_step<'a>(
        &'a self,
        from: &'a Agent,
        goal: impl Fn(&Agent) -> bool,
    ) -> Option<&'a Agent> {
        let mut steps: Vec<_> = self.contacts(from).collect();
        // Among equally short routes, the one up the chain is the proper one.
        steps.sort_by_key(|step| from.reports_to.as_ref() != Some(&step.id));
        let mut seen: HashSet<_> = steps
            .iter()
            .map(|step| &step.id)
            .chain([&from.id])
            .collect();
        let mut queue: VecDeque<_> = steps.into_iter().map(|step| (step, step)).collect();
        while let Some((first, reached)) = queue.pop_front() {
            if goal(reached) {
                return Some(first);
            }
            let unseen: Vec<_> = self
                .agents()
                .iter()
                .filter(|next| !seen.contains(&next.id))
                .collect();
            for next in unseen
                .into_iter()
                .filter(|next| self.may_mail(reached, next))
            {
                seen.insert(&next.id);
                queue.push_back((first, next));
            }
        }
        None
    }
}
