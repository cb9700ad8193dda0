//! Looking at the ledger.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_ledger::{Id, Order, OrderId, OrderStatus, Records, Task, TaskStatus};

use crate::{Access, Call, Result, Run};

/// An order or a task.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Subject {
    /// An order.
    Order(Box<Order>),
    /// A task.
    Task(Box<Task>),
}

impl Subject {
    /// The order or task with that id.
    ///
    /// # Errors
    /// There is none.
    pub fn find(ledger: &impl Records, id: Id) -> Result<Self> {
        Ok(match id {
            Id::Order(id) => Self::Order(ledger.order(id)?.into_owned().into()),
            Id::Task(id) => Self::Task(ledger.task(id)?.into_owned().into()),
        })
    }

    /// Its id.
    pub fn id(&self) -> Id {
        match self {
            Self::Order(order) => order.id.into(),
            Self::Task(task) => task.id.into(),
        }
    }

    /// Its status, as files spell it.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Order(order) => order.status.as_str(),
            Self::Task(task) => task.status.as_str(),
        }
    }

    /// Whether it has not ended.
    pub fn is_open(&self) -> bool {
        match self {
            Self::Order(order) => order.status.is_open(),
            Self::Task(task) => task.status.is_open(),
        }
    }

    /// Whether it ended well.
    pub fn is_done(&self) -> bool {
        match self {
            Self::Order(order) => order.status == OrderStatus::Done,
            Self::Task(task) => task.status == TaskStatus::Done,
        }
    }
}

/// List the open orders.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OrdersArgs {
    /// Add those that have ended
    #[arg(long)]
    #[serde(default)]
    pub all: bool,
}

impl Run for OrdersArgs {
    type Output = Vec<Order>;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Vec<Order>> {
        let ledger = call.team.snapshot()?;
        Ok(if self.all {
            ledger.all_orders()?
        } else {
            ledger.open_orders().cloned().collect()
        })
    }
}

/// List the open tasks.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TasksArgs {
    /// Add those that have ended
    #[arg(long)]
    #[serde(default)]
    pub all: bool,
    /// Only those of this order
    #[arg(long, value_name = "ID")]
    pub order: Option<OrderId>,
}

impl Run for TasksArgs {
    type Output = Vec<Task>;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Vec<Task>> {
        let ledger = call.team.snapshot()?;
        let Some(order) = self.order else {
            return Ok(if self.all {
                ledger.all_tasks()?
            } else {
                ledger.open_tasks().cloned().collect()
            });
        };
        let mut tasks = ledger
            .order(order)?
            .tasks
            .iter()
            .map(|&id| Ok(ledger.task(id)?.into_owned()))
            .collect::<Result<Vec<_>>>()?;
        tasks.retain(|task| self.all || task.status.is_open());
        Ok(tasks)
    }
}

/// Show an order or a task in full.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowArgs {
    /// The order or the task
    pub id: Id,
}

impl Run for ShowArgs {
    type Output = Subject;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Subject> {
        Subject::find(&call.team.snapshot()?, self.id)
    }
}

/// Wait for an order or a task to end. The exit status is 0 if it is done, and 1 if it failed or was cancelled.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaitArgs {
    /// The order or the task
    pub id: Id,
    /// Give up after this long, with exit status 124
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<f64>,
}

impl Run for WaitArgs {
    type Output = Subject;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Subject> {
        call.team
            .wait_for(self.id, super::timeout(self.timeout)?, |_| ())
    }
}

/// Print the dashboard, and refresh dashboard.md.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DashboardArgs {}

/// A page of text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Page {
    /// The page, as Markdown.
    pub text: String,
}

impl Run for DashboardArgs {
    type Output = Page;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Page> {
        let text = call.team.dashboard(&call.team.snapshot()?)?;
        // The file lies outside the folders that an agent's sandbox may write.
        if call.agent.is_none() {
            // It is only a copy, and a home that is read-only can still be looked at.
            let _ = call.team.save_dashboard(&text);
        }
        Ok(Page { text })
    }
}
