//! The chore that counts tokens and keeps the budgets.

use std::thread;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use shogun_team::Team;

use super::{Chore, ChoreResult};

/// A CLI writes its record a moment after its hook, and a run of tool hooks reports only some.
const AFTERGLOW: SignedDuration = SignedDuration::from_secs(4);

pub(super) struct Spending;

impl Chore for Spending {
    fn name(&self) -> &'static str {
        "cost"
    }

    fn runs_on_members(&self) -> bool {
        true
    }

    fn follows_agents(&self) -> bool {
        true
    }

    fn run(&mut self, team: &Team) -> ChoreResult {
        // The mail of the same change gets the processor first.
        thread::sleep(Duration::from_millis(200));
        // One unreadable record must not lift the budgets.
        let collected = team.collect_usage();
        let day_is_spent = team.enforce_budgets()?;
        collected?;
        let mut signals = team
            .roster()
            .agents()
            .iter()
            .filter_map(|agent| team.presence(agent.id.as_str()).signal);
        Ok(
            if signals.any(|(_, at)| Timestamp::now().duration_since(at).abs() < AFTERGLOW) {
                Some(Duration::from_millis(800))
            } else {
                day_is_spent.then_some(Duration::from_secs(60))
            },
        )
    }
}
