//! From tokens to dollars.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use jiff::civil::Date;
use serde::Deserialize;
use shogun_cli_adapters::Tokens;

use super::book::Row;
use crate::settings::{Dollars, Price};

#[derive(Deserialize)]
struct BuiltIn {
    as_of: Date,
    prices: Vec<Price>,
}

static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(|| {
    shogun_store::from_yaml(include_str!("prices.yaml"), Path::new("prices.yaml"))
        .expect("a test reads the built-in prices")
});

/// The built-in prices and the owner's, by model. In each list, a later price wins.
pub(super) struct Prices<'a>(HashMap<String, Vec<&'a Price>>);

impl<'a> Prices<'a> {
    pub fn new(own: &'a [Price]) -> Self {
        let mut own: Vec<_> = own.iter().collect();
        own.sort_by_key(|price| price.from);
        let mut by_model: HashMap<_, Vec<_>> = HashMap::new();
        for price in BUILT_IN.prices.iter().chain(own) {
            by_model
                .entry(plain_name(&price.model))
                .or_default()
                .push(price);
        }
        Self(by_model)
    }

    pub fn as_of() -> Date {
        BUILT_IN.as_of
    }

    /// What a row cost, if it was reported or its model has a price for that day.
    pub fn of(&self, row: &Row) -> Option<f64> {
        row.usd.or_else(|| {
            let prices = self.0.get(&plain_name(&row.key.model))?;
            Some(charge(
                prices
                    .iter()
                    .rfind(|price| price.from <= Some(row.key.day))?,
                row.tokens,
            ))
        })
    }

    /// The most that a row can have cost. A budget counts this, so no model slips past it.
    pub fn at_most(&self, row: &Row) -> f64 {
        let dearest = || {
            self.0
                .values()
                .flatten()
                .map(|price| charge(price, row.tokens))
                .fold(0.0, f64::max)
        };
        self.of(row).unwrap_or_else(dearest)
    }
}

fn charge(price: &Price, tokens: Tokens) -> f64 {
    let input = price.input.get();
    let rate = |own: Option<Dollars>, usual: f64| own.map_or(usual, Dollars::get);
    let parts = [
        (tokens.input, input),
        (tokens.cache_read, rate(price.cache_read, input)),
        (tokens.cache_write, rate(price.cache_write, input)),
        (
            tokens.cache_write_1h,
            rate(price.cache_write_1h, 2.0 * input),
        ),
        (tokens.output, price.output.get()),
    ];
    parts
        .into_iter()
        .map(|(count, rate)| count as f64 * rate)
        .sum::<f64>()
        / 1e6
}

/// CLIs spell one model as `anthropic/claude-haiku-4.5` and `claude-haiku-4-5-20251001`.
fn plain_name(model: &str) -> String {
    let name = model
        .rsplit('/')
        .next()
        .unwrap_or(model)
        .trim()
        .to_lowercase()
        .replace('.', "-");
    match name.rsplit_once('-') {
        Some((stem, date)) if date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit()) => {
            stem.to_owned()
        }
        _ => name,
    }
}
