//! Giving an order, and reading its outcome.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_ledger::{NewOrder, Order, OrderId, Priority, Records, Task};
use shogun_roster::{Agent, Capability};

pub use crate::attachments::Attachment;
use crate::{Access, Call, Result, Run};

/// The largest attachment that `result` prints; larger ones are named.
const PRINTED_BYTES: usize = 4 << 20;

/// Give an order. The manager splits it into tasks, and the commander gets the result.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OrderArgs {
    /// What you want, or - to read it from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// low, medium, high or urgent
    #[arg(long)]
    pub priority: Option<Priority>,
    /// The registered project to work in
    #[arg(long, value_name = "ID")]
    pub project: Option<String>,
    /// The manager that is to plan it, where there are several
    #[arg(long, value_name = "AGENT")]
    pub to: Option<String>,
    /// Wait for it to end, and exit with its outcome
    #[arg(long)]
    #[serde(default)]
    pub wait: bool,
    /// Give up waiting after this long
    #[arg(long, value_name = "SECONDS", requires = "wait")]
    pub timeout: Option<f64>,
}

impl Run for OrderArgs {
    type Output = Order;
    const ACCESS: Access = Access::Any(&[Capability::Command]);

    fn run(self, call: &Call<'_>) -> Result<Order> {
        let (roster, timeout) = (call.team.roster(), super::timeout(self.timeout)?);
        let mut change = call.begin()?;
        let manager = match &self.to {
            Some(name) => roster.get(name)?,
            None => {
                let load = |planner: &&Agent| {
                    change
                        .open_orders()
                        .filter(|order| planner.id == order.manager.as_str())
                        .count()
                };
                let top = roster
                    .with(Capability::Plan)
                    .filter(|planner| roster.manager(planner).is_none());
                top.min_by_key(load).unwrap_or_else(|| roster.top_planner())
            }
        };
        roster.require(manager, Capability::Plan)?;
        if let Some(id) = &self.project {
            call.team.check_active(id)?;
        }
        let new = NewOrder {
            text: self.text,
            manager: manager.id.to_string(),
            priority: self.priority.unwrap_or_default(),
            project: self.project,
        };
        let id = change.add_order(new)?;
        let order = change.finish(|ledger| Ok(ledger.order(id)?.into_owned()))?;
        if !self.wait {
            return Ok(order);
        }
        call.team.wait_for(id.into(), timeout, |_| ())?;
        Ok(call.team.snapshot()?.order(id)?.into_owned())
    }

    fn text(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

/// Print what came of an order: the manager's result, each task's report, and their attachments.
#[derive(Clone, Debug, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResultArgs {
    /// The order
    pub order: OrderId,
}

/// All that came of an order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// The order, with its result.
    #[serde(flatten)]
    pub order: Order,
    /// Its tasks, with their reports.
    pub reports: Vec<Task>,
    /// The result's attachments, then the reports'.
    pub attachments: Vec<Attachment>,
}

impl Run for ResultArgs {
    type Output = Outcome;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Outcome> {
        let ledger = call.team.snapshot()?;
        let order = ledger.order(self.order)?.into_owned();
        let reports = order
            .tasks
            .iter()
            .map(|&id| Ok(ledger.task(id)?.into_owned()))
            .collect::<Result<Vec<_>>>()?;
        let kept = order
            .result
            .iter()
            .chain(reports.iter().flat_map(|task| &task.report))
            .flat_map(|report| &report.attachments);
        let attachments = kept
            .map(|kept| call.team.attachment(kept, PRINTED_BYTES))
            .collect::<Result<_>>()?;
        Ok(Outcome {
            order,
            reports,
            attachments,
        })
    }
}
