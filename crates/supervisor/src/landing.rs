//! Worktrees, checks and merges, beside delivery.

use std::time::Duration;

use shogun_team::Team;

use crate::{Chore, ChoreResult};

/// What failed is among the person's decisions, and may have been mended with no change to the ledger.
const RETRY: Duration = Duration::from_secs(30);

pub(crate) struct Landing;

impl Chore for Landing {
    fn name(&self) -> &'static str {
        "landing"
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        let report = team.land()?;
        Ok((!report.errors.is_empty()).then_some(RETRY))
    }
}
