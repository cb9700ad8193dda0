//! What the team has spent.

use jiff::tz::TimeZone;
use shogun_team::cost::{Costs, Grouping, PlanLimit, Sum, dollars, grouped};

use super::table::table;

const BAR_CELLS: usize = 20;

pub fn costs(costs: &Costs) -> String {
    let (heading, groups) = match costs.by {
        Grouping::Agent => ("AGENT", &costs.by_agent),
        Grouping::Model => ("MODEL", &costs.by_model),
        Grouping::Task => ("TASK", &costs.by_task),
        Grouping::Order => ("ORDER", &costs.by_order),
        Grouping::Day => ("DAY", &costs.by_day),
    };
    let named = groups
        .iter()
        .map(|group| (group.name.as_deref().unwrap_or("(none)"), &group.sum));
    let rows = named
        .chain((!groups.is_empty()).then_some(("total", &costs.total)))
        .map(|(name, sum)| {
            let kinds = sum.kinds;
            let written = kinds.cache_write.saturating_add(kinds.cache_write_1h);
            [
                name.to_owned(),
                grouped(kinds.input),
                grouped(kinds.cache_read),
                grouped(written),
                grouped(kinds.output),
                money(sum),
            ]
        });
    let mut parts = vec![table(
        [
            heading,
            "INPUT",
            "CACHE READ",
            "CACHE WRITE",
            "OUTPUT",
            "COST",
        ],
        rows,
        "No tokens have been counted.",
    )];

    if !groups.is_empty() {
        let mut notes = vec![match costs.api_equivalent {
            true => format!(
                "Costs are API-equivalent, at list prices of {}: a subscription covers some or all.",
                costs.prices_as_of
            ),
            false => format!("Costs are at list prices of {}.", costs.prices_as_of),
        }];
        let unpriced: Vec<_> = costs
            .by_model
            .iter()
            .filter(|model| model.sum.usd.is_none())
            .filter_map(|model| model.name.as_deref())
            .collect();
        if !unpriced.is_empty() {
            notes.push(format!(
                "No price is known for {}; add one under `prices` in the settings.",
                unpriced.join(", ")
            ));
        }
        parts.push(notes.join("\n"));
    }
    let budgets = costs.budgets.iter().map(|budget| {
        [
            format!("budget {}", budget.scope),
            bar(budget.share),
            format!("{} of {}", budget.used, budget.limit),
        ]
    });
    parts.push(table(
        ["LIMIT", "USED", ""],
        budgets.chain(costs.limits.iter().map(limit_row)),
        "",
    ));
    parts.join("\n\n").trim_end().to_owned()
}

pub fn reported(sum: &Sum) -> String {
    format!(
        "Counted {} tokens; cost {}.",
        grouped(sum.tokens),
        money(sum)
    )
}

fn money(sum: &Sum) -> String {
    match sum.usd {
        Some(usd) => dollars(usd),
        None if sum.priced_usd > 0.0 => format!("{} + unknown", dollars(sum.priced_usd)),
        None => "unknown".into(),
    }
}

fn limit_row(limit: &PlanLimit) -> [String; 3] {
    let period = match limit.window.minutes {
        10_080 => "week".into(),
        minutes if minutes % 60 == 0 => format!("{} hours", minutes / 60),
        minutes => format!("{minutes} minutes"),
    };
    let resets = limit.window.resets_at.map(|time| {
        TimeZone::system()
            .to_datetime(time)
            .strftime("resets %a %H:%M")
            .to_string()
    });
    [
        format!("{} {period}", limit.cli),
        bar(limit.window.used_percent / 100.0),
        resets.unwrap_or_default(),
    ]
}

fn bar(share: f64) -> String {
    let full = (share.clamp(0.0, 1.0) * BAR_CELLS as f64) as usize;
    format!(
        "{}{} {:.0}%",
        "█".repeat(full),
        "░".repeat(BAR_CELLS - full),
        (share * 100.0).floor()
    )
}
