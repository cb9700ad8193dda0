//! Giving ready tasks to agents, one task an agent at a time.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path};

use shogun_bloom_router::{Bloom, Candidate, Job};
use shogun_ledger::{Action, Records, Task, TaskId, TaskStatus};
use shogun_roster::Agent;

use crate::{Change, Result};

/// How much it costs to give an agent a task now, cheapest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Load {
    Free,
    /// It keeps its context for a task that may come back.
    Reserved,
    Taken,
}

type Loads<'a> = HashMap<&'a str, Load>;

/// An agent, and the model that it must first move to.
type Pick<'a> = (&'a Agent, Option<String>);

impl<'a> Change<'a> {
    pub(super) fn assign_ready(&mut self) -> Result<()> {
        self.recall_from_departed()?;
        let mut loads = self.loads();
        // A long queue holds few sorts of task, and each is routed in vain only once.
        let mut unplaced = HashSet::new();
        for id in self.ready().iter().map(|task| task.id).collect::<Vec<_>>() {
            if loads.values().all(|load| *load == Load::Taken) {
                break;
            }
            let task = self.task(id)?;
            if task
                .assignee
                .as_deref()
                .is_some_and(|named| loads.get(named) == Some(&Load::Taken))
            {
                continue;
            }
            let sort = (
                task.bloom,
                task.rounds,
                task.manager.clone(),
                task.assignee.clone(),
            );
            if unplaced.contains(&sort) || self.shares_files(&task)? {
                continue;
            }
            match self.pick(&task, &loads)? {
                Some((agent, model)) => {
                    loads.insert(agent.id.as_str(), Load::Taken);
                    self.hand_over(id, agent, model)?;
                }
                None => drop(unplaced.insert(sort)),
            }
        }
        self.brief_in_shared_folder()
    }

    fn recall_from_departed(&mut self) -> Result<()> {
        let present: HashSet<_> = self
            .team
            .roster()
            .agents()
            .iter()
            .map(|agent| agent.id.as_str())
            .collect();
        let movable = |task: &&Task| task.status.is_active() || task.status == TaskStatus::Pending;
        let departed = |task: &&Task| {
            task.assignee
                .as_ref()
                .is_some_and(|name| !present.contains(name.as_str()))
        };
        for id in self
            .open_tasks()
            .filter(movable)
            .filter(departed)
            .map(|task| task.id)
            .collect::<Vec<_>>()
        {
            self.reassign(id, None, None)?;
        }
        Ok(())
    }

    fn loads(&self) -> Loads<'a> {
        let takers = self
            .team
            .roster()
            .agents()
            .iter()
            .filter(|agent| agent.takes_tasks());
        let names = takers.map(|agent| agent.id.as_str());
        let mut loads: Loads<'a> = names
            .map(|name| {
                (
                    name,
                    if self.away(name).is_some() || self.is_retiring(name) {
                        Load::Taken
                    } else {
                        Load::Free
                    },
                )
            })
            .collect();
        let mut raise = |name: &Option<String>, to: Load| {
            if let Some(load) = name.as_deref().and_then(|name| loads.get_mut(name)) {
                *load = to.max(*load);
            }
        };
        for task in self.open_tasks() {
            if task.reserved {
                // Until it is checked, the work exists only where the agent left it.
                let unsaved = task.paused_from.unwrap_or(task.status) == TaskStatus::Checking;
                raise(
                    &task.assignee,
                    if task.status.is_active() || unsaved {
                        Load::Taken
                    } else {
                        Load::Reserved
                    },
                );
            }
            if task.status == TaskStatus::Review {
                raise(&task.reviewer, Load::Taken);
            }
        }
        loads
    }

    fn pick(&self, task: &Task, loads: &Loads<'_>) -> Result<Option<Pick<'a>>> {
        let (roster, policy) = (self.team.roster(), self.team.settings().policy());
        let job = job_of(task)?;
        let takers = || roster.agents().iter().filter(|agent| agent.takes_tasks());
        if let Some(named) = &task.assignee {
            let agent = takers()
                .find(|agent| agent.id == named.as_str() && loads[named.as_str()] < Load::Taken);
            return Ok(
                agent.map(|agent| (agent, policy.switch_for(&job, &self.candidate(agent, true))))
            );
        }
        let manager = roster.find(&task.manager);
        let in_branch = |agent: &&Agent| {
            manager.is_some_and(|boss| boss == *agent || roster.is_under(agent, boss))
        };
        let mut pool: Vec<_> = takers().filter(in_branch).collect();
        if pool.is_empty() {
            pool.extend(takers());
        }
        for most in [Load::Free, Load::Reserved] {
            let candidates: Vec<_> = pool
                .iter()
                .map(|agent| self.candidate(agent, loads[agent.id.as_str()] <= most))
                .collect();
            if let Some(choice) = policy.assign(&job, &candidates) {
                return Ok(Some((roster.get(&choice.agent)?, choice.switch_to)));
            }
        }
        Ok(None)
    }

    fn candidate<'b>(&'b self, agent: &'b Agent, free: bool) -> Candidate<'b> {
        self.team
            .candidate(agent, self.routed_model(agent.id.as_str()), free)
    }

    fn hand_over(&mut self, id: TaskId, agent: &Agent, switch_to: Option<String>) -> Result<()> {
        let model = self.move_to(agent, switch_to);
        Ok(self.assign(id, agent.id.as_str(), model.as_deref())?)
    }

    /// Routes a task that comes back to its assignee, since rejections may call for a stronger model.
    pub(super) fn reroute(&mut self, id: TaskId) -> Result<()> {
        let (team, task) = (self.team, self.task(id)?);
        let Some(agent) = task
            .assignee
            .as_ref()
            .and_then(|name| team.roster().find(name))
        else {
            return Ok(());
        };
        let policy = team.settings().policy();
        let job = job_of(&task)?;
        let switch_to = policy
            .switch_for(&job, &self.candidate(agent, true))
            .filter(|_| policy.need(&job) > job.bloom);
        self.edit_task(id)?.model = self.move_to(agent, switch_to);
        Ok(())
    }

    /// Has an agent switched, if a model is given, and returns the model that it will be on.
    fn move_to(&mut self, agent: &Agent, switch_to: Option<String>) -> Option<String> {
        let name = agent.id.as_str();
        if switch_to.is_some() {
            self.set_routed_model(name, switch_to.as_deref());
            self.intend(
                name,
                Action::Switch {
                    cli: None,
                    model: switch_to,
                    thinking: None,
                    keep: false,
                },
            );
        }
        self.candidate(agent, true).model.map(str::to_owned)
    }

    /// Whether unfinished work in the same folder has declared one of this task's files.
    fn shares_files(&self, task: &Task) -> Result<bool> {
        if task.files.is_empty() {
            return Ok(false);
        }
        let under_way = self
            .open_tasks()
            .filter(|other| other.reserved || other.status.is_reported());
        for other in under_way.filter(|other| {
            other
                .files
                .iter()
                .any(|a| task.files.iter().any(|b| overlap(a, b)))
        }) {
            let pipeline = self.pipeline_of(task.id)?;
            if !pipeline.worktrees && pipeline == self.pipeline_of(other.id)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn brief_in_shared_folder(&mut self) -> Result<()> {
        let preparing = self
            .open_tasks()
            .filter(|task| task.status == TaskStatus::Preparing);
        for id in preparing.map(|task| task.id).collect::<Vec<_>>() {
            let pipeline = self.pipeline_of(id)?;
            if !pipeline.worktrees {
                self.brief(id, Some(pipeline.project.display().to_string()))?;
            }
        }
        Ok(())
    }
}

fn job_of(task: &Task) -> Result<Job> {
    Ok(Job {
        bloom: Bloom::new(task.bloom)?,
        rejections: task.rounds,
    })
}

/// Whether two declared paths may name one file: one holds the other, and a wildcard matches anything.
fn overlap(a: &str, b: &str) -> bool {
    fn parts(path: &str) -> impl Iterator<Item = &str> {
        let parts = Path::new(path)
            .components()
            .filter(|part| *part != Component::CurDir);
        parts
            .filter_map(|part| part.as_os_str().to_str())
            .take_while(|part| !part.contains(['*', '?']))
    }
    parts(a)
        .zip(parts(b))
        .all(|(a, b)| a.eq_ignore_ascii_case(b))
}
