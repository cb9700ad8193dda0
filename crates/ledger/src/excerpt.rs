//! The part of a ledger that concerns some agents, to be mirrored where they run.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::ledger::LOCK_TIMEOUT;
use crate::state::Commit;
use crate::{Decision, Intent, Ledger, Order, Records, Result, Snapshot, Task};

/// All that some agents' briefs, hooks and supervisor read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    /// The tasks that they hold, review or manage, and those that these wait for.
    pub tasks: Vec<Task>,
    orders: Vec<Order>,
    decisions: Vec<Decision>,
    intents: Vec<Intent>,
    away: BTreeMap<String, Option<String>>,
}

impl Snapshot {
    /// What concerns `agents`.
    pub fn excerpt(&self, agents: &BTreeSet<&str>) -> Result<Excerpt> {
        let among =
            |name: &Option<String>| name.as_deref().is_some_and(|name| agents.contains(name));
        let theirs = self
            .open_tasks()
            .filter(|task| task.reserved && among(&task.assignee) || among(&task.reviewer));
        let managed = self
            .open_orders()
            .filter(|order| agents.contains(order.manager.as_str()));
        let (mut tasks, mut orders) = (BTreeSet::new(), BTreeSet::new());
        for task in theirs {
            tasks.extend(task.blocked_by.iter().chain([&task.id]));
            orders.extend(task.order);
        }
        for order in managed {
            tasks.extend(&order.tasks);
            orders.insert(order.id);
        }
        let decisions = self
            .open_decisions()
            .filter(|open| agents.contains(open.asked.from.as_str()) || among(&open.asked.to));
        let away = self
            .away()
            .iter()
            .filter(|(agent, _)| agents.contains(agent.as_str()));
        Ok(Excerpt {
            tasks: tasks
                .into_iter()
                .map(|&id| Ok(self.task(id)?.into_owned()))
                .collect::<Result<_>>()?,
            orders: orders
                .into_iter()
                .map(|id| Ok(self.order(id)?.into_owned()))
                .collect::<Result<_>>()?,
            decisions: decisions.cloned().collect(),
            intents: self
                .intents()
                .filter(|intent| agents.contains(intent.agent.as_str()))
                .cloned()
                .collect(),
            away: away
                .map(|(agent, why)| (agent.clone(), Some(why.clone())))
                .collect(),
        })
    }
}

impl Ledger {
    /// Makes this ledger hold `excerpt` and nothing else.
    ///
    /// # Errors
    /// The file can't be written.
    pub fn mirror(&self, excerpt: Excerpt) -> Result<()> {
        let Excerpt {
            tasks,
            orders,
            decisions,
            intents,
            away,
        } = excerpt;
        let commit = Commit {
            tasks,
            orders,
            decisions,
            intents,
            away,
            ..Commit::default()
        };
        let mut writer = self.journal.lock(LOCK_TIMEOUT)?;
        let stored = writer.state();
        let same = stored.tasks.values().eq(&commit.tasks)
            && stored.orders.values().eq(&commit.orders)
            && stored.decisions.values().eq(&commit.decisions)
            && stored.intents.values().eq(&commit.intents)
            && stored
                .away
                .iter()
                .map(|(agent, why)| (agent, Some(why)))
                .eq(commit.away.iter().map(|(agent, why)| (agent, why.as_ref())));
        Ok(if same {
            Ok(())
        } else {
            writer.rewrite([commit])
        }?)
    }
}
