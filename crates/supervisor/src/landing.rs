//! Worktrees, checks and merges, beside delivery.

use std::time::Duration;

use shogun_team::Team;

use crate::{Chore, ChoreResult};

/// What failed is among the person's decisions, and may have been mended with no change to the ledger.
const RETRY: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(crate) struct Landing {
    remarks: Vec<String>,
}

impl Chore for Landing {
    fn name(&self) -> &'static str {
        "landing"
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        let report = team.land()?;
        self.remarks = report.steps;
        self.remarks
            .extend(report.errors.iter().map(|error| format!("error: {error}")));
        Ok((!report.errors.is_empty()).then_some(RETRY))
    }

    fn take_remarks(&mut self) -> Vec<String> {
        std::mem::take(&mut self.remarks)
    }
}
