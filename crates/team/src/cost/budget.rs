//! Holding a team to its budgets.
//!
//! The supervisor weighs the book against the settings and lists what is used up in
//! `run/spent.json`, so that a hook with nothing to hold pays for one missing file.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use shogun_ledger::{DecisionKind, NewDecision, OrderId, OrderStatus, Records, Snapshot};

use super::book::{Book, Standing};
use super::prices::Prices;
use super::{day_of, dollars, grouped};
use crate::verbs::decisions::yes_or_no;
use crate::{Change, Home, Result, SUPERVISOR, Team};

const WARNING_SHARE: f64 = 0.8;
/// The start of the keys of the decisions raised here.
const KEY: &str = "budget ";

/// How much of one budget is used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BudgetUse {
    /// `day`, or an order's id.
    pub scope: String,
    /// 1 when it is used up.
    pub share: f64,
    /// What is used, with its unit.
    pub used: String,
    /// The limit, with its unit.
    pub limit: String,
}

/// One budget, weighed.
pub(super) struct Weighed {
    order: Option<OrderId>,
    /// Its name in the book: the date, or the order's id.
    name: String,
    tokens: u64,
    usd: f64,
    has_unpriced: bool,
    pub usage: BudgetUse,
}

/// The budgets that are used up.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Spent {
    day: Option<Date>,
    orders: Vec<OrderId>,
    /// On a member, the agents that the hub holds, and why.
    #[serde(default)]
    held: BTreeMap<String, String>,
}

impl Spent {
    /// Why `agent` may not work. Only the budgets of orders need the `ledger`.
    fn hold<'a>(
        &self,
        agent: &str,
        ledger: impl FnOnce() -> Option<&'a Snapshot>,
    ) -> Option<String> {
        if let Some(why) = self.held.get(agent) {
            return Some(why.clone());
        }
        if self.day.is_some_and(|day| day == day_of(Timestamp::now())) {
            return Some("Today's budget is used up.".into());
        }
        if self.orders.is_empty() {
            return None;
        }
        let ledger = ledger()?;
        let tasks = ledger
            .open_tasks()
            .filter(|task| task.is_held_by(agent) || task.awaits(agent))
            .map(|task| task.order);
        let orders = ledger
            .open_orders()
            .filter(|order| order.manager == agent)
            .map(|order| Some(order.id));
        // An agent that also has work within its budget is needed for that.
        let work: Vec<_> = tasks.chain(orders).collect::<Option<_>>()?;
        let first = work
            .first()
            .filter(|_| work.iter().all(|order| self.orders.contains(order)))?;
        Some(format!("The budget of order {first} is used up."))
    }
}

impl Home {
    /// The file that exists while a budget is used up.
    pub fn spent(&self) -> PathBuf {
        self.run().join("spent.json")
    }
}

impl Team {
    /// Why an agent may not work now, if a budget holds it.
    pub fn hold(&self, agent: &str) -> Option<String> {
        self.holds([agent]).into_values().next()
    }

    /// Those of `agents` that a budget holds, and why.
    pub(crate) fn holds<'a>(
        &self,
        agents: impl IntoIterator<Item = &'a str>,
    ) -> BTreeMap<String, String> {
        let spent = self.spent();
        let ledger = LazyCell::new(|| self.snapshot().ok());
        let held = |agent: &str| Some((agent.to_owned(), spent.hold(agent, || ledger.as_ref())?));
        agents.into_iter().filter_map(held).collect()
    }

    /// Warns, stops and releases as the book, the settings and the person's answers require.
    /// Returns whether the day's budget is used up, which the clock alone ends.
    ///
    /// # Errors
    /// The book or the ledger can't be read or written.
    pub fn enforce_budgets(&self) -> Result<bool> {
        if self.member().is_some() {
            return Ok(false);
        }
        let budget = &self.settings().budget;
        let is_idle =
            [budget.day, budget.order] == [Default::default(); 2] && !self.home().spent().exists();
        let today = day_of(Timestamp::now());
        let mut spent = Spent::default();
        if !is_idle {
            self.take_grants(today)?;
            let book = self.book().read()?;
            let weighed = self.weigh(&book, &self.snapshot()?, today);
            for budget in weighed.iter().filter(|budget| budget.usage.share >= 1.0) {
                spent.orders.extend(budget.order);
                spent.day = spent.day.or(budget.order.is_none().then_some(today));
            }
            self.publish(&spent)?;
            self.tell_person(&book, &weighed)?;
            self.release_halted()?;
        }
        Ok(spent.day.is_some())
    }

    /// On a member, holds the agents that the hub's budgets hold, and releases the others.
    pub(crate) fn obey_holds(&self, held: BTreeMap<String, String>) -> Result<()> {
        let spent = Spent {
            held,
            ..Spent::default()
        };
        if spent == self.spent() {
            Ok(())
        } else {
            self.publish(&spent).and_then(|()| self.release_halted())
        }
    }

    pub(super) fn weigh(&self, book: &Book, ledger: &impl Records, today: Date) -> Vec<Weighed> {
        let (budget, prices) = (
            &self.settings().budget,
            Prices::new(&self.settings().prices),
        );
        let scopes = [None]
            .into_iter()
            .chain(ledger.open_orders().map(|order| Some(order.id)));
        let weigh = |order: Option<OrderId>| {
            let (limit, name) = order.map_or((budget.day, today.to_string()), |id| {
                (budget.order, id.to_string())
            });
            let rows = || {
                book.rows
                    .iter()
                    .filter(|row| order.map_or(row.key.day == today, |_| row.key.order == order))
            };
            let tokens = rows()
                .map(|row| row.tokens.total())
                .fold(0, u64::saturating_add);
            let usd = rows()
                .map(|row| prices.at_most(row))
                .fold(0.0, |sum, usd| sum + usd);
            let standing = book.standings.get(&name).cloned().unwrap_or_default();
            let (new_tokens, new_usd) = (
                tokens.saturating_sub(standing.forgiven_tokens),
                (usd - standing.forgiven_usd).max(0.0),
            );
            let share = |used: f64, limit: f64| if limit > 0.0 { used / limit } else { 1.0 };
            let in_tokens = limit.tokens.map(|most| {
                (
                    share(new_tokens as f64, most as f64),
                    grouped(new_tokens),
                    format!("{} tokens", grouped(most)),
                )
            });
            let in_usd = limit.usd.map(|most| {
                (
                    share(new_usd, most.get()),
                    dollars(new_usd),
                    dollars(most.get()),
                )
            });
            let has_unpriced = limit.usd.is_some() && rows().any(|row| prices.of(row).is_none());
            let (share, used, limit) = in_tokens
                .into_iter()
                .chain(in_usd)
                .max_by(|a, b| a.0.total_cmp(&b.0))?;
            let scope = order.map_or("day".into(), |id| id.to_string());
            Some(Weighed {
                order,
                name,
                tokens,
                usd,
                has_unpriced,
                usage: BudgetUse {
                    scope,
                    share,
                    used,
                    limit,
                },
            })
        };
        scopes.filter_map(weigh).collect()
    }

    /// A yes gives a budget afresh. The answer in the ledger is the truth; this only notes it.
    fn take_grants(&self, today: Date) -> Result<()> {
        let (mut writer, ledger) = (self.lock_book()?, self.snapshot()?);
        let mut standings = BTreeMap::new();
        for budget in self.weigh(writer.state(), &ledger, today) {
            let question = writer
                .state()
                .standings
                .get(&budget.name)
                .and_then(|standing| standing.question);
            let answer = question.and_then(|id| ledger.decision(id).ok()?.answer.clone());
            if answer.is_some_and(|answer| yes_or_no(&answer) == Some(true)) {
                standings.insert(
                    budget.name,
                    Standing {
                        forgiven_tokens: budget.tokens,
                        forgiven_usd: budget.usd,
                        ..Standing::default()
                    },
                );
            }
        }
        if !standings.is_empty() {
            writer.append(Book {
                standings,
                ..Book::default()
            })?;
        }
        Ok(())
    }

    fn tell_person(&self, book: &Book, weighed: &[Weighed]) -> Result<()> {
        let mut change = self.begin(SUPERVISOR)?;
        let (mut standings, mut current) = (BTreeMap::new(), Vec::new());
        for budget in weighed {
            let old = book
                .standings
                .get(&budget.name)
                .cloned()
                .unwrap_or_default();
            let new = budget.announce(&old, &mut change)?;
            current.extend(new.question.or(new.warning));
            if new != old {
                standings.insert(budget.name.clone(), new);
            }
        }
        change.withdraw(|open| {
            open.asked
                .key
                .as_ref()
                .is_some_and(|key| key.starts_with(KEY))
                && !current.contains(&open.id)
        })?;
        change.commit()?;
        if !standings.is_empty() {
            self.lock_book()?.append(Book {
                standings,
                ..Book::default()
            })?;
        }
        Ok(())
    }

    /// An agent whose turn was ended has no mail to wake it.
    fn release_halted(&self) -> Result<()> {
        for agent in self.roster().agents().iter().map(|agent| agent.id.as_str()) {
            if self.presence(agent).halted && self.hold(agent).is_none() {
                self.record(agent, crate::Deed::Remind("No budget holds you now. If your work is still open, go on from where you were stopped.".into()))?;
                self.edit_presence(agent, |presence| presence.halted = false)?;
            }
        }
        Ok(())
    }

    fn spent(&self) -> Spent {
        std::fs::read(self.home().spent())
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    fn publish(&self, spent: &Spent) -> Result<()> {
        let path = self.home().spent();
        match (*spent == self.spent(), *spent == Spent::default()) {
            (true, _) => Ok(()),
            (false, true) => std::fs::remove_file(&path).map_err(crate::Error::at("remove", &path)),
            (false, false) => Ok(shogun_store::replace_unsynced(
                &path,
                &serde_json::to_vec(spent)?,
            )?),
        }
    }
}

impl Weighed {
    /// Raises the warning or the question that is due, each once.
    fn announce(&self, old: &Standing, change: &mut Change<'_>) -> Result<Standing> {
        let BudgetUse {
            share, used, limit, ..
        } = &self.usage;
        let who = self
            .order
            .map_or("Today the team".into(), |id| format!("Order {id}"));
        let note = if self.has_unpriced {
            " (a model with no price counts as the dearest; add it to `prices`)"
        } else {
            ""
        };
        let asked = |kind, text, options: &[&str]| NewDecision {
            kind,
            from: SUPERVISOR.into(),
            text,
            options: options.iter().map(ToString::to_string).collect(),
            about: self.order.map(Into::into),
            key: Some(format!("{KEY}{}", self.name)),
            to: None,
        };
        let mut new = Standing {
            question: None,
            warning: old.warning.filter(|_| *share >= WARNING_SHARE),
            ..old.clone()
        };
        if *share >= 1.0 {
            // A no pauses an order, so one that runs again was resumed, and is asked about again.
            let was_refused = old
                .question
                .and_then(|id| change.decision(id).ok())
                .is_some_and(|decision| {
                    !decision.is_open()
                        && decision.answer.as_deref().and_then(yes_or_no) != Some(true)
                });
            let runs = self
                .order
                .and_then(|id| change.order(id).ok())
                .is_some_and(|order| order.status != OrderStatus::Paused);
            let text = format!(
                "{who} has used {used} of its budget of {limit}{note}, and work has stopped. Allow as much again?"
            );
            new.question = match old.question.filter(|_| !(was_refused && runs)) {
                None => Some(change.raise(asked(DecisionKind::Budget, text, &["yes", "no"]))?),
                asked_already => asked_already,
            };
        } else if *share >= WARNING_SHARE && old.warning.is_none() {
            let text = format!(
                "{who} has used {used} of its budget of {limit}{note}. Work stops when that is used up."
            );
            new.warning = Some(change.raise(asked(DecisionKind::Alert, text, &["ok"]))?);
        }
        Ok(new)
    }
}
