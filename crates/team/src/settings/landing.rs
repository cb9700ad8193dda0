//! Where finished work goes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What happens to an order's branch when the order is closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LandingMode {
    /// It is merged into the branch that it started from, if `checks` are set and that is safe.
    #[default]
    Merge,
    /// It is left as it is, for a pull request or `shogun accept`.
    Branch,
}
