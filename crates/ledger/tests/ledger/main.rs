//! The ledger through its public API.

mod files;
mod model;
