use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

/// How much was finished on each day, by the calendar of the place where it was finished.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Days {
    /// A count of 0 is a date that travel skipped: it neither adds to a streak nor ends it.
    counts: BTreeMap<Date, u32>,
    latest: Option<Timestamp>,
    /// The longest streak from before these records.
    record: u32,
}

/// One thing finished.
#[derive(Serialize, Deserialize)]
pub(crate) struct Finish {
    pub at: Timestamp,
    pub date: Date,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Date>,
}

/// A streak brought from another list.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Carried {
    pub current: u16,
    pub last_date: Option<Date>,
    pub longest: u32,
}

impl Days {
    pub fn finish(&self, now: &ZonedDateTime) -> Finish {
        Finish {
            at: now.timestamp(),
            date: now.date(),
            skipped: self.skipped(now),
        }
    }

    pub fn add(&mut self, finish: &Finish) {
        if let Some(date) = finish.skipped {
            self.counts.entry(date).or_default();
        }
        *self.counts.entry(finish.date).or_default() += 1;
        self.latest = self.latest.max(Some(finish.at));
    }

    pub fn carry(&mut self, streak: &Carried) {
        for date in days_back(streak.last_date).take(streak.current.into()) {
            self.counts.entry(date).or_insert(1);
        }
        self.record = self.record.max(streak.longest);
    }

    pub fn finished_on(&self, date: Date) -> u32 {
        self.counts.get(&date).copied().unwrap_or(0)
    }

    /// The run of days that today has joined, or still can.
    pub fn streak(&self, now: &ZonedDateTime) -> u32 {
        let (today, skipped) = (now.date(), self.skipped(now));
        // After a flight west, the last recorded date may lie ahead.
        let ahead = today
            .tomorrow()
            .ok()
            .filter(|date| self.counts.contains_key(date));
        let unbroken = |date: &Date| {
            self.counts.contains_key(date) || *date == today || Some(*date) == skipped
        };
        days_back(ahead.or(Some(today)))
            .take_while(unbroken)
            .map(|date| self.finished_on(date).min(1))
            .sum()
    }

    pub fn longest(&self) -> u32 {
        let (mut longest, mut run, mut previous) = (self.record, 0, None);
        for (date, count) in &self.counts {
            run = if date.yesterday().ok() == previous {
                run
            } else {
                0
            } + count.min(&1);
            longest = longest.max(run);
            previous = Some(*date);
        }
        longest
    }

    /// The date here of the latest finish, if it was made further west on the date before.
    fn skipped(&self, now: &ZonedDateTime) -> Option<Date> {
        let here = now.time_zone().to_datetime(self.latest?).date();
        (!self.counts.contains_key(&here)).then_some(here)
    }
}

fn days_back(from: Option<Date>) -> impl Iterator<Item = Date> {
    std::iter::successors(from, |date| date.yesterday().ok())
}
