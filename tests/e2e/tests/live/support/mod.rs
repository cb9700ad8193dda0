//! What the live tests share.

mod commands;
mod playbook;
mod team;

use std::fs;

pub use commands::{all_panes, refusal};
pub use playbook::{Duty, Playbook, shogun_call};
pub use shogun_harness::*;
pub use team::{Setup, Team};

/// Runs `body` in a sandbox that has `shogun` and `tools` on its PATH.
pub fn live(tools: &[Tool], body: impl FnOnce(&Sandbox)) {
    sealed(tools, |sandbox| {
        // Not a symlink: the program tells hooks its own path, which should end in `shogun`.
        let (built, installed) = (
            env!("CARGO_BIN_EXE_shogun-e2e"),
            sandbox.bin().join("shogun"),
        );
        fs::hard_link(built, &installed)
            .or_else(|_| fs::copy(built, &installed).map(drop))
            .unwrap();
        body(sandbox);
    });
}
