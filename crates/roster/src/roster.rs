use std::borrow::Borrow;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::{Agent, AgentId, Capability, Error, Member, Sessions, Theme};

/// Senders and audiences that are not agents; an agent of such a name could be mistaken for them.
const RESERVED: [&str; 3] = ["person", "supervisor", "all"];

/// The agents of one team and their chain of command.
///
/// It is small and serialisable, so that a program can cache it instead of reading the theme on
/// every start. Deserialise only what was serialised: the checks are in [`Roster::new`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    theme: String,
    sessions: Sessions,
    agents: Vec<Agent>,
}

impl Roster {
    /// The most agents that a team may have.
    pub const MAX_AGENTS: usize = 500;

    /// Fills the roles of a theme.
    ///
    /// A member that names no superior gets the agent with the fewest such reports in the role
    /// that its own reports to. If that role is unfilled, the next one up stands in.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] for a role or superior that does not exist. [`Error::Unworkable`] if an
    /// id is repeated or reserved, nobody plans, nobody takes tasks, two agents command, the
    /// chain has a cycle, or a worker has no planner above it.
    pub fn new(
        theme: impl Borrow<Theme>,
        members: impl IntoIterator<Item = Member>,
    ) -> Result<Self, Error> {
        let theme = theme.borrow();
        theme.check()?;
        let agents = members.into_iter().map(|member| enlist(theme, member));
        let mut roster = Self {
            theme: theme.name.clone(),
            sessions: theme.sessions.clone(),
            agents: agents.collect::<Result<_, _>>()?,
        };
        roster.check_ids()?;
        for index in 0..roster.agents.len() {
            roster.agents[index].reports_to = roster.pick_superior(theme, &roster.agents[index])?;
        }
        roster.check_cycles()?;
        roster.check_duties()?;
        Ok(roster)
    }

    /// The name of the theme that it was made from.
    pub fn theme_name(&self) -> &str {
        &self.theme
    }

    /// The names of the team's tmux sessions.
    pub fn sessions(&self) -> &Sessions {
        &self.sessions
    }

    /// Every agent, in the order given.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// The agents that have a capability.
    pub fn with(&self, capability: Capability) -> impl Iterator<Item = &Agent> {
        self.agents
            .iter()
            .filter(move |agent| agent.can(capability))
    }

    /// The agent of this name, in any letter case, if there is one.
    pub fn find(&self, name: impl AsRef<str>) -> Option<&Agent> {
        self.agents
            .iter()
            .find(|agent| agent.id.as_str().eq_ignore_ascii_case(name.as_ref()))
    }

    /// The agent of this name, in any letter case.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`], whose hint suggests the nearest name and lists them all.
    pub fn get(&self, name: impl AsRef<str>) -> Result<&Agent, Error> {
        let name = name.as_ref();
        let known = || self.agents.iter().map(|agent| &agent.id);
        self.find(name)
            .ok_or_else(|| Error::unknown("agent", name, known()))
    }

    fn check_ids(&self) -> Result<(), Error> {
        if self.agents.len() > Self::MAX_AGENTS {
            return Err(Error::unworkable(
                format!("it has more than {} agents", Self::MAX_AGENTS),
                "split it into several teams",
            ));
        }
        // Ids become file names, and some file systems ignore letter case.
        let mut seen = HashSet::new();
        for Agent { id, .. } in &self.agents {
            let folded = id.as_str().to_ascii_lowercase();
            if RESERVED.contains(&folded.as_str()) {
                let reason = format!("`{id}` is reserved and cannot name an agent");
                return Err(Error::unworkable(reason, "choose another id"));
            }
            if !seen.insert(folded) {
                let reason = format!("two agents have the id `{id}`");
                return Err(Error::unworkable(reason, "rename one of them"));
            }
        }
        Ok(())
    }

    fn pick_superior(&self, theme: &Theme, agent: &Agent) -> Result<Option<AgentId>, Error> {
        if let Some(named) = &agent.reports_to {
            return Ok(Some(self.get(named)?.id.clone()));
        }
        let load = |boss: &&Agent| {
            self.reports(boss)
                .filter(|report| report.role == agent.role)
                .count()
        };
        let mut role = theme.role(&agent.role)?;
        // Bounded, because unfilled roles may form a cycle.
        for _ in &theme.roles {
            let Some(above) = &role.reports_to else { break };
            role = theme.role(above)?;
            let bosses = self.agents.iter().filter(|boss| boss.role == role.name);
            if let Some(boss) = bosses.min_by_key(load) {
                return Ok(Some(boss.id.clone()));
            }
        }
        Ok(None)
    }

    fn check_cycles(&self) -> Result<(), Error> {
        for agent in &self.agents {
            let Some(length) = self.superiors(agent).position(|boss| boss.id == agent.id) else {
                continue;
            };
            let path: Vec<_> = self
                .superiors(agent)
                .take(length + 1)
                .map(|boss| boss.id.as_str())
                .collect();
            return Err(Error::unworkable(
                format!(
                    "the reporting lines form a cycle: {} → {}",
                    agent.id,
                    path.join(" → ")
                ),
                "change `reports_to` so that one of them is at the top",
            ));
        }
        Ok(())
    }

    fn check_duties(&self) -> Result<(), Error> {
        if self.with(Capability::Plan).next().is_none() {
            return Err(Error::unworkable(
                "no agent plans",
                "add an agent whose role can `plan`",
            ));
        }
        if !self.agents.iter().any(Agent::takes_tasks) {
            let fix = "add an agent whose role can `work` or `analyse`";
            return Err(Error::unworkable("no agent takes tasks", fix));
        }
        if let [first, second, ..] = self.with(Capability::Command).collect::<Vec<_>>()[..] {
            return Err(Error::unworkable(
                format!("both `{}` and `{}` command", first.id, second.id),
                "leave `command` to one agent; several may `plan`",
            ));
        }
        if let Some(commander) = self.commander()
            && let Some(boss) = &commander.reports_to
        {
            return Err(Error::unworkable(
                format!("`{}` commands, yet reports to `{boss}`", commander.id),
                "remove its `reports_to`: the commander answers to the person",
            ));
        }
        let adrift = self.agents.iter().find(|agent| {
            agent.takes_tasks() && !agent.can(Capability::Plan) && self.manager(agent).is_none()
        });
        match adrift {
            Some(agent) => Err(Error::unworkable(
                format!("`{}` takes tasks, but nobody above it plans", agent.id),
                format!(
                    "set `reports_to: {}` on it or on its role",
                    self.top_planner().role
                ),
            )),
            None => Ok(()),
        }
    }
}

fn enlist(theme: &Theme, member: Member) -> Result<Agent, Error> {
    let role = theme.role(&member.role)?;
    let mut capabilities = role.can.clone();
    if role.can.contains(&Capability::Command) && !role.can.contains(&Capability::KeepContext) {
        capabilities.push(Capability::KeepContext);
    }
    Ok(Agent {
        id: member.id,
        role: role.name.clone(),
        reports_to: member.reports_to,
        model_tier: role.model_tier,
        capabilities,
        talks_to: role.talks_to.clone(),
    })
}
