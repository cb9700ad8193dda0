//! The team at one moment, cut down to what a board shows.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;
use shogun_team::cost::{CostArgs, Sum};
use shogun_team::ledger::{
    Decision, Order, OrderId, OrderStatus, Records, Task, TaskId, TaskStatus,
};
use shogun_team::text::one_line;
use shogun_team::verbs::status::{AgentStatus, StatusArgs};
use shogun_team::{Caller, Result, Team};

/// How many of the tasks and orders that have ended a board still shows.
const RECENT: usize = 30;

/// All that a board shows at once.
#[derive(Clone, Debug, Serialize)]
pub struct Board {
    /// The project's name.
    pub name: String,
    /// The team's language.
    pub locale: String,
    /// The agent that talks with the person.
    pub commander: Option<String>,
    /// Differs whenever the ledger does, so that a page knows to fetch its details again.
    pub revision: String,
    /// Whether a supervisor runs.
    pub running: bool,
    /// What the team has spent today.
    pub today: Sum,
    /// Every agent.
    pub agents: Vec<Member>,
    /// The open orders, then the latest that ended.
    pub orders: Vec<OrderCard>,
    /// The open tasks, oldest first, then the latest that ended.
    pub tasks: Vec<Card>,
    /// What waits for the person.
    pub decisions: Vec<Decision>,
}

/// An agent on the board.
#[derive(Clone, Debug, Serialize)]
pub struct Member {
    /// Its name in the team's language.
    pub name: String,
    /// How it is doing.
    #[serde(flatten)]
    pub status: AgentStatus,
}

/// An order on the board.
#[derive(Clone, Debug, Serialize)]
pub struct OrderCard {
    /// Its id.
    pub id: OrderId,
    /// The start of its text.
    pub text: String,
    /// Where it stands.
    pub status: OrderStatus,
    /// How many tasks it has.
    pub tasks: usize,
    /// How many of those have ended.
    pub ended: usize,
}

/// A task on the board.
#[derive(Clone, Debug, Serialize)]
pub struct Card {
    /// Its id.
    pub id: TaskId,
    /// Its order.
    pub order: Option<OrderId>,
    /// Its name.
    pub name: String,
    /// Where it stands.
    pub status: TaskStatus,
    /// The column for that status.
    pub lane: Lane,
    /// Who has it.
    pub assignee: Option<String>,
    /// The tasks that it still waits for.
    pub waiting_for: Vec<TaskId>,
}

/// A column of the kanban.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Lane {
    /// Blocked, pending or paused.
    Queued,
    /// In an agent's hands.
    Working,
    /// Being checked, reviewed or landed.
    Verifying,
    /// Done, failed or cancelled.
    Ended,
}

impl Lane {
    /// Every lane, from left to right, with the key of its title.
    pub(crate) const ALL: [(Self, &str); 4] = [
        (Self::Queued, "lane.queued"),
        (Self::Working, "lane.working"),
        (Self::Verifying, "lane.verifying"),
        (Self::Ended, "lane.ended"),
    ];

    fn of(status: TaskStatus) -> Self {
        match status {
            _ if status.is_active() => Self::Working,
            _ if status.is_reported() => Self::Verifying,
            _ if status.is_open() => Self::Queued,
            _ => Self::Ended,
        }
    }
}

impl Board {
    /// The board as it is now.
    ///
    /// # Errors
    /// The ledger or the theme can't be read.
    pub fn read(team: &Team) -> Result<Self> {
        let revision = shogun_store::Stamp::of(&team.ledger().path())?
            .0
            .to_string();
        let (ledger, words) = (team.snapshot()?, team.words()?);
        let status = team.call(&Caller::Person, StatusArgs::default())?;
        let ended = ledger.ended_tasks(RECENT)?;
        let mut open_tasks = HashMap::<_, usize>::new();
        for task in ledger.open_tasks() {
            *open_tasks.entry(task.order).or_default() += 1;
        }
        let order_card = |order: &Order| OrderCard {
            id: order.id,
            text: one_line(&order.text, 200),
            status: order.status,
            tasks: order.tasks.len(),
            ended: order
                .tasks
                .len()
                .saturating_sub(open_tasks.get(&Some(order.id)).copied().unwrap_or(0)),
        };
        let mut orders: Vec<_> = ledger
            .open_orders()
            .chain(&ledger.ended_orders(RECENT)?)
            .map(order_card)
            .collect();
        orders.sort_by_key(|order| (!order.status.is_open(), Reverse(order.id)));
        let members = team.roster().agents().iter().zip(status.agents);
        Ok(Self {
            name: team
                .project()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            locale: words.locale().to_owned(),
            commander: team
                .roster()
                .commander()
                .map(|commander| commander.id.to_string()),
            revision,
            today: team
                .call(
                    &Caller::Person,
                    CostArgs {
                        since: Some(jiff::ZonedDateTime::now().date()),
                        ..CostArgs::default()
                    },
                )?
                .total,
            running: status.supervisor.is_some(),
            agents: members
                .map(|(agent, status)| Member {
                    name: words.agent_name(agent),
                    status,
                })
                .collect(),
            orders,
            tasks: ledger.open_tasks().chain(&ended).map(card).collect(),
            decisions: ledger
                .open_decisions()
                .filter(|decision| decision.asked.to.is_none())
                .cloned()
                .collect(),
        })
    }

    /// The cards of one lane.
    pub fn lane(&self, lane: Lane) -> impl Iterator<Item = &Card> {
        self.tasks.iter().filter(move |card| card.lane == lane)
    }
}

fn card(task: &Task) -> Card {
    Card {
        id: task.id,
        order: task.order,
        name: one_line(&task.name, 100),
        status: task.status,
        lane: Lane::of(task.status),
        assignee: task.assignee.clone(),
        waiting_for: task.waiting_for.clone(),
    }
}
