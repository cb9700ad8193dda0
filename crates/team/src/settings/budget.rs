//! What a team may spend, and what its models cost.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a team may spend. At 80% of a limit you are warned; at 100% work stops and you are asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    /// The limit for each order.
    pub order: Limit,
    /// The limit for the whole team in one day, by the local clock.
    pub day: Limit,
    /// How often two agents may answer each other by mail while none of their tasks moves; 0 for no limit.
    pub mail_loop: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            order: Limit::default(),
            day: Limit::default(),
            mail_loop: 20,
        }
    }
}

/// A limit in money, in tokens, or in whichever comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a limit such as `{usd: 20}` or `{tokens: 5000000}`"
)]
pub struct Limit {
    /// US dollars, at list prices.
    pub usd: Option<Dollars>,
    /// Tokens of every kind, cached ones included.
    pub tokens: Option<u64>,
}

/// What a model costs, in US dollars for a million tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Price {
    /// The model, as `shogun cost --by model` names it.
    pub model: String,
    /// The first day on which this price holds; always if unset.
    #[schemars(with = "Option<String>")]
    pub from: Option<Date>,
    /// Input.
    pub input: Dollars,
    /// Output, reasoning included.
    pub output: Dollars,
    /// Input read from a cache; as `input` if unset.
    pub cache_read: Option<Dollars>,
    /// Input written to a cache; as `input` if unset.
    pub cache_write: Option<Dollars>,
    /// Input written to a cache that lasts an hour; twice `input` if unset.
    pub cache_write_1h: Option<Dollars>,
}

/// An amount of US dollars, zero or more.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(inline, extend("minimum" = 0))]
pub struct Dollars(f64);

impl Dollars {
    /// The amount.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Dollars {
    type Error = String;

    fn try_from(amount: f64) -> Result<Self, String> {
        if (0.0..1e12).contains(&amount) {
            Ok(Self(amount))
        } else {
            Err(format!("{amount} is no amount of dollars"))
        }
    }
}
