//! The rate limit of one cost group.

use std::time::{Duration, Instant};

use super::policy::doubled;

/// The first wait when nothing says how long a limit lasts.
const FIRST_GUESS: Duration = Duration::from_secs(60);
/// The first wait when the stated time has already passed.
const SHORTEST: Duration = Duration::from_secs(2);
const LONGEST_GUESS: Duration = Duration::from_secs(30 * 60);

#[derive(Debug, Default)]
pub(super) struct Limit {
    current: Option<Period>,
    /// Limits in close succession, which lengthen the guess.
    strikes: u32,
    last_ended: Option<Instant>,
}

#[derive(Debug)]
struct Period {
    since: Instant,
    until: Instant,
    stated: bool,
}

impl Limit {
    pub fn until(&self) -> Option<Instant> {
        self.current.as_ref().map(|period| period.until)
    }

    /// Starts a limit, or gives a running one the end that a CLI stated.
    pub fn hit(&mut self, now: Instant, resets_in: Option<Duration>) {
        let since = match &self.current {
            Some(period) if period.stated || resets_in.is_none() => return,
            Some(period) => period.since,
            None => {
                let recent = self.last_ended.is_some_and(|at| now < at + LONGEST_GUESS);
                self.strikes = if recent { self.strikes + 1 } else { 0 };
                now
            }
        };
        let wait = match resets_in {
            Some(stated) => stated.max(doubled(SHORTEST, self.strikes, LONGEST_GUESS)),
            None => doubled(FIRST_GUESS, self.strikes, LONGEST_GUESS),
        };
        self.current = Some(Period {
            since,
            until: now + wait,
            stated: resets_in.is_some(),
        });
    }

    pub fn end(&mut self, now: Instant) {
        self.current = None;
        self.last_ended = Some(now);
    }

    /// A turn that began under the limit and ended well shows that it is gone.
    pub fn turn_succeeded(&mut self, began: Instant) {
        if self
            .current
            .as_ref()
            .is_none_or(|period| period.since < began)
        {
            *self = Self::default();
        }
    }
}
