//! `cost` and `usage`.

use std::collections::BTreeMap;

use clap::{Args, ValueEnum};
use jiff::Timestamp;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogun_cli_adapters::{LimitWindow, Tokens};
use shogun_ledger::{OrderId, Records, TaskId};

use super::book::{Book, Key, Row};
use super::collect::Work;
use super::prices::Prices;
use super::{BudgetUse, day_of};
use crate::settings::Dollars;
use crate::{Access, Call, Error, Result, Run, Team};

/// More than any one report can honestly hold.
const MAX_TOKENS: u64 = 1_000_000_000_000;

/// Show the tokens used and what they cost, the budgets, and the limits of subscriptions.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CostArgs {
    /// What the table's rows are; JSON has every grouping
    #[arg(long, value_enum, default_value_t)]
    #[serde(default)]
    pub by: Grouping,
    /// Count from this day on, as YYYY-MM-DD
    #[arg(long, value_name = "DATE")]
    #[schemars(with = "Option<String>")]
    pub since: Option<Date>,
    /// Count this order only
    #[arg(long, value_name = "ID")]
    pub order: Option<OrderId>,
}

/// A way to group what was spent.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "clap would print a line for each")]
pub enum Grouping {
    #[default]
    Agent,
    Model,
    Task,
    Order,
    Day,
}

/// What a team has spent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Costs {
    /// All of it.
    pub total: Sum,
    /// The grouping that was asked for.
    pub by: Grouping,
    /// By agent.
    pub by_agent: Vec<Group>,
    /// By model.
    pub by_model: Vec<Group>,
    /// By task.
    pub by_task: Vec<Group>,
    /// By order.
    pub by_order: Vec<Group>,
    /// By day, on the local clock.
    pub by_day: Vec<Group>,
    /// Whether a subscription covers some of it, so that the money is what the API would have charged.
    pub api_equivalent: bool,
    /// The date of the built-in prices.
    pub prices_as_of: Date,
    /// The limits of subscriptions, where a CLI reports them.
    pub limits: Vec<PlanLimit>,
    /// Today's budget, and those of the open orders.
    pub budgets: Vec<BudgetUse>,
}

/// What one agent, model, task, order or day used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    /// Its name or id; none for what belongs to no task or order.
    pub name: Option<String>,
    /// What it used.
    #[serde(flatten)]
    pub sum: Sum,
}

/// Tokens, and their cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sum {
    /// Each kind of token.
    #[serde(flatten)]
    pub kinds: Tokens,
    /// All kinds together.
    pub tokens: u64,
    /// The cost in US dollars; none if a model has no price.
    pub usd: Option<f64>,
    /// The cost of the models that have one.
    pub priced_usd: f64,
}

/// How much of a subscription is used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlanLimit {
    /// The CLI that reported it.
    pub cli: String,
    /// The period, and its use.
    #[serde(flatten)]
    pub window: LimitWindow,
}

impl Sum {
    const NOTHING: Self = Self {
        kinds: Tokens {
            input: 0,
            cache_read: 0,
            cache_write: 0,
            cache_write_1h: 0,
            output: 0,
        },
        tokens: 0,
        usd: Some(0.0),
        priced_usd: 0.0,
    };

    fn add(&mut self, (row, usd): &(Row, Option<f64>)) {
        self.kinds += row.tokens;
        self.tokens = self.kinds.total();
        self.priced_usd += usd.unwrap_or(0.0);
        self.usd = self.usd.and(*usd).map(|_| self.priced_usd);
    }
}

impl Run for CostArgs {
    type Output = Costs;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Costs> {
        let (team, now) = (call.team, Timestamp::now());
        // The CLIs' records are outside the folders that an agent's verb may touch.
        if call.agent.is_none() {
            team.collect_usage()?;
        }
        let (book, ledger) = (team.book().read()?, team.snapshot()?);
        // A day earlier, in case the clock's zone has changed since.
        let began = self
            .order
            .map(|id| ledger.order(id))
            .transpose()?
            .and_then(|order| day_of(order.created).yesterday().ok());
        let mut rows = team.rows_since(&book, self.since.max(began))?;
        rows.retain(|row| self.order.is_none() || row.key.order == self.order);

        let prices = Prices::new(&team.settings().prices);
        let rows: Vec<_> = rows
            .into_iter()
            .map(|row| (prices.of(&row), row))
            .map(|(usd, row)| (row, usd))
            .collect();
        let mut total = Sum::NOTHING;
        rows.iter().for_each(|row| total.add(row));
        let windows = |cli: &'_ str| {
            team.limits_of(cli)
                .into_iter()
                .map(|window| plan_limit(cli, window, now))
                .collect::<Vec<_>>()
        };
        let limits: Vec<_> = team
            .settings()
            .clis
            .names()
            .into_iter()
            .flat_map(windows)
            .collect();
        let clis = grouped_by(&rows, |key| Some(key.cli.clone()));
        Ok(Costs {
            total,
            by: self.by,
            by_agent: grouped_by(&rows, |key| Some(key.agent.clone())),
            by_model: grouped_by(&rows, |key| Some(key.model.clone())),
            by_task: grouped_by(&rows, |key| key.task),
            by_order: grouped_by(&rows, |key| key.order),
            by_day: grouped_by(&rows, |key| Some(key.day)),
            api_equivalent: clis
                .iter()
                .filter_map(|cli| cli.name.as_deref())
                .any(|cli| is_subscribed(team, cli, &limits)),
            prices_as_of: Prices::as_of(),
            budgets: team
                .weigh(&book, &ledger, day_of(now))
                .into_iter()
                .map(|budget| budget.usage)
                .collect(),
            limits,
        })
    }
}

fn grouped_by<K: Ord + ToString>(
    rows: &[(Row, Option<f64>)],
    name: impl Fn(&Key) -> Option<K>,
) -> Vec<Group> {
    let mut sums = BTreeMap::new();
    for row in rows {
        sums.entry(name(&row.0.key))
            .or_insert(Sum::NOTHING)
            .add(row);
    }
    sums.into_iter()
        .map(|(name, sum)| Group {
            name: name.map(|name| name.to_string()),
            sum,
        })
        .collect()
}

/// A window whose time has passed has started again, though no call has said so yet.
fn plan_limit(cli: &str, window: LimitWindow, now: Timestamp) -> PlanLimit {
    let is_over = window.resets_at.is_some_and(|time| time <= now);
    let window = if is_over {
        LimitWindow {
            used_percent: 0.0,
            resets_at: None,
            ..window
        }
    } else {
        window
    };
    PlanLimit {
        cli: cli.to_owned(),
        window,
    }
}

/// Only a subscription has limit windows. Otherwise the settings tell.
fn is_subscribed(team: &Team, cli: &str, limits: &[PlanLimit]) -> bool {
    limits.iter().any(|limit| limit.cli == cli)
        || team
            .settings()
            .subscriptions
            .iter()
            .any(|name| name.eq_ignore_ascii_case(cli))
}

/// Report tokens that were used, for a CLI whose own records Shogun can't read. Reports add up.
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct UsageArgs {
    /// The model; the agent's own if left out
    #[arg(long)]
    pub model: Option<String>,
    /// Input tokens, without the cached ones
    #[arg(long, value_name = "N", default_value_t)]
    pub input: u64,
    /// Output tokens
    #[arg(long, value_name = "N", default_value_t)]
    pub output: u64,
    /// Input tokens read from a cache
    #[arg(long, value_name = "N", default_value_t)]
    pub cache_read: u64,
    /// Input tokens written to a cache
    #[arg(long, value_name = "N", default_value_t)]
    pub cache_write: u64,
    /// What they cost in US dollars, in place of the model's price
    #[arg(long, value_name = "AMOUNT")]
    pub usd: Option<f64>,
    /// The task that they were for; the one in hand if left out
    #[arg(long, value_name = "ID")]
    pub task: Option<TaskId>,
}

impl Run for UsageArgs {
    type Output = Sum;
    const ACCESS: Access = Access::Anyone;

    fn run(self, call: &Call<'_>) -> Result<Sum> {
        let team = call.team;
        let agent = call.agent.ok_or_else(|| {
            Error::refused("usage belongs to an agent").with_hint("name it with --as AGENT")
        })?;
        if team.presence(agent.id.as_str()).usage.is_some() {
            return Err(Error::refused(format!(
                "the tokens of `{}` are read from its CLI's own records",
                agent.id
            ))
            .with_hint("a report would count them twice; `shogun cost` shows them"));
        }
        let Self {
            input,
            output,
            cache_read,
            cache_write,
            ..
        } = self;
        let tokens = Tokens {
            input,
            cache_read,
            cache_write,
            cache_write_1h: 0,
            output,
        };
        let usd = self
            .usd
            .map(Dollars::try_from)
            .transpose()
            .map_err(Error::refused)?
            .map(Dollars::get);
        if tokens.total() > MAX_TOKENS || (tokens.total() == 0 && usd.is_none()) {
            return Err(
                Error::refused("a report holds from 1 to 10^12 tokens, or a cost")
                    .with_hint("give --input and --output, or --usd"),
            );
        }
        let model = self
            .model
            .as_deref()
            .or(team.model_of(agent))
            .map_or("unknown".into(), |model| crate::text::one_line(model, 200));
        let made = shogun_cli_adapters::Call {
            at: Timestamp::now(),
            model,
            tokens,
        };
        let mut row = Row {
            usd,
            ..Work::read(team)?.row(agent.id.as_str(), team.cli_of(agent), made)
        };
        if let Some(id) = self.task {
            (row.key.order, row.key.task) = (team.snapshot()?.task(id)?.order, Some(id));
        }

        let mut writer = team.lock_book()?;
        if call
            .key
            .as_ref()
            .is_none_or(|key| !writer.state().keys.contains(key))
        {
            writer.append(Book {
                rows: vec![row.clone()],
                keys: call.key.iter().cloned().collect(),
                ..Book::default()
            })?;
            // The report is safe, and the next writer tidies again.
            let _ = team.tidy_book(&mut writer, row.key.day);
        }
        let mut sum = Sum::NOTHING;
        let usd = Prices::new(&team.settings().prices).of(&row);
        sum.add(&(row, usd));
        Ok(sum)
    }
}
