//! What a team spends, and the budgets that stop it.

mod book;
mod budget;
mod collect;
mod halt;
mod mail_loop;
mod prices;
#[cfg(test)]
mod tests;
mod verbs;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use shogun_ledger::{Id, NewDecision, OrderStatus, Records};

pub(crate) use book::Book;
pub use budget::BudgetUse;
pub use verbs::{CostArgs, Costs, Group, Grouping, PlanLimit, Sum, UsageArgs};

use crate::verbs::decisions::yes_or_no;
use crate::{Change, Error, Result};

/// An amount as people read it. One too small for cents does not show as nothing.
pub fn dollars(amount: f64) -> String {
    match amount {
        0.0 => "$0.00".into(),
        ..0.0001 => "<$0.0001".into(),
        ..0.1 => format!("${amount:.4}"),
        _ => format!("${amount:.2}"),
    }
}

/// A count with a comma between thousands.
pub fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// Acts on the person's answer to a stop. A yes is read from the ledger by whatever was stopped.
pub(crate) fn settle(change: &mut Change<'_>, asked: &NewDecision, answer: &str) -> Result<()> {
    match (yes_or_no(answer), asked.about) {
        (None, _) => Err(Error::refused("a stop takes yes or no")
            .with_hint("to choose the amount, change `budget` in the settings")),
        // Its workers are then free for other orders.
        (Some(false), Some(Id::Order(order)))
            if change.order(order)?.status != OrderStatus::Paused =>
        {
            Ok(change.pause_order(order)?)
        }
        _ => Ok(()),
    }
}

fn day_of(time: Timestamp) -> Date {
    TimeZone::system().to_datetime(time).date()
}
