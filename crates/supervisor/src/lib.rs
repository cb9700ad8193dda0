//! The process that launches, wakes and restores a Shogun team.

mod backend;
pub mod machine;

pub use backend::{
    Backend, BackendError, BackendEvent, Life, Listener, Presence, Snapshot, Start, TurnOutcome,
};
