use std::sync::LazyLock;

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use regex::{Captures, Regex};

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:resets?|again|automatically)\ (?:at\ |on\ )?
          (?:(?<month>[a-z]{3})[a-z]*\ (?<day>[0-9]{1,2})(?:st|nd|rd|th)?,?\ (?:(?<year>[0-9]{4}),?\ )?(?:at\ )?)?
          (?<hour>[0-9]{1,2})(?::(?<minute>[0-9]{2}))?\ ?(?<half>[ap]m)?
          (?:\ ?\((?<zone>[a-z0-9_/+-]+)\))?",
    )
});
static DELAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:resets?|again|retry|retrying|·)\ (?:in|after)\ ((?:[0-9]{1,6}\ ?[dhms][a-z]*(?:,?\ (?:and\ )?)?)+)",
    )
});
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9]+)\ ?(ms|[dhms])"));

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?ix){text}")).expect("the pattern is valid")
}

/// Finds when a limit ends, in a notice such as `resets 3pm (Asia/Tokyo)` or `try again in 5 minutes`.
///
/// A time of day with no zone is in the zone of `now`. Notices drop the seconds, so the result is
/// the end of the minute named. `None` if no time is named, or it has passed: a notice stays on
/// screen after its time, and must not be read as naming the same hour tomorrow.
pub fn reset_time(notice: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    let notice = super::dialog::one_line(notice);
    let from_clock = CLOCK
        .captures_iter(&notice)
        .find_map(|found| clock_time(&found, now));
    let time = from_clock.or_else(|| now.timestamp().checked_add(delay(&notice)?).ok())?;
    (time > now.timestamp()).then_some(time)
}

fn clock_time(found: &Captures<'_>, now: &ZonedDateTime) -> Option<Timestamp> {
    let text = |name| found.name(name).map(|group| group.as_str());
    let number = |name| text(name)?.parse::<i8>().ok();
    let hour = match text("half").map(str::to_lowercase).as_deref() {
        Some(half) => number("hour")? % 12 + if half == "pm" { 12 } else { 0 },
        None => number("minute").and(number("hour"))?,
    };
    let time = Time::new(hour, number("minute").unwrap_or(0), 0, 0).ok()?;
    let zone = text("zone")
        .and_then(|name| TimeZone::get(name).ok())
        .unwrap_or_else(|| now.time_zone().clone());
    let today = now.with_time_zone(zone.clone()).date();
    let dates: Vec<Date> = match text("month") {
        None => vec![today.yesterday().ok()?, today, today.tomorrow().ok()?],
        Some(name) => {
            let month = MONTHS
                .iter()
                .position(|month| name.eq_ignore_ascii_case(month))? as i8
                + 1;
            let years = text("year")
                .and_then(|year| year.parse().ok())
                .map_or(today.year() - 1..=today.year() + 1, |year| year..=year);
            years
                .filter_map(|year| Date::new(year, month, number("day")?).ok())
                .collect()
        }
    };
    let times = dates
        .into_iter()
        .filter_map(|date| zone.to_timestamp(date.to_datetime(time)).ok());
    let nearest = times.min_by_key(|time| time.duration_since(now.timestamp()).abs())?;
    nearest.checked_add(SignedDuration::from_mins(1)).ok()
}

fn delay(notice: &str) -> Option<SignedDuration> {
    let (_, [amounts]) = DELAY.captures(notice)?.extract();
    AMOUNT
        .captures_iter(amounts)
        .try_fold(SignedDuration::ZERO, |sum, found| {
            let (_, [count, unit]) = found.extract();
            let millis = match unit.to_lowercase().as_str() {
                "d" => 86_400_000,
                "h" => 3_600_000,
                "m" => 60_000,
                "s" => 1000,
                _ => 1,
            };
            sum.checked_add(SignedDuration::from_millis(
                count.parse::<i64>().ok()? * millis,
            ))
        })
}
