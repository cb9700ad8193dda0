//! Dates as people type them. Three languages share one set of tokens, and so one grammar.

mod clock;
mod day;
#[cfg(test)]
mod tests;
mod tokens;

use std::fmt;
use std::str::FromStr;

use jiff::civil::{Date, DateTime, Time};
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const LONGEST_TEXT: usize = 200;

/// A day, and perhaps a time, on the clock of wherever the person then is.
///
/// It is written, and parsed with `FromStr`, as `2027-03-05` or `2027-03-05T15:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Due {
    /// The day.
    pub date: Date,
    /// The time, to the minute.
    pub time: Option<Time>,
}

/// Why text is not one date.
enum Doubt {
    Unreadable(String),
    Either([String; 2]),
}

impl From<&str> for Doubt {
    fn from(cause: &str) -> Self {
        Self::Unreadable(cause.to_owned())
    }
}

impl From<jiff::Error> for Doubt {
    fn from(_: jiff::Error) -> Self {
        "there is no such day or time".into()
    }
}

impl Due {
    /// Reads a date as typed in English, Japanese or Thai, such as `friday 3pm`, `3日後` or
    /// `5 มี.ค. 2570`.
    ///
    /// A weekday, a time, or a date with no year is the next such, from today on. A week or a month
    /// means its last day, and weeks start on Monday.
    ///
    /// # Errors
    /// [`Error::Ambiguous`] for the likes of `3/4` and `at 5`, else [`Error::Date`].
    pub fn read(text: &str, now: &ZonedDateTime) -> Result<Self> {
        Self::interpret(text.trim(), now).map_err(|doubt| {
            let text = text.trim().chars().take(LONGEST_TEXT).collect();
            match doubt {
                Doubt::Unreadable(cause) => Error::Date { text, cause },
                Doubt::Either(readings) => Error::Ambiguous { text, readings },
            }
        })
    }

    fn interpret(text: &str, now: &ZonedDateTime) -> Result<Self, Doubt> {
        if text.len() > LONGEST_TEXT {
            return Err("it is too long".into());
        }
        if let Ok(instant) = text.parse::<Timestamp>() {
            return Ok(Self::at(now.time_zone().to_datetime(instant)));
        }
        if let Ok(exact) = text.parse::<Self>()
            && day::YEARS.contains(&exact.date.year())
        {
            return Ok(exact);
        }
        let mut tokens = tokens::read(text)?;
        if let Some(delay) = clock::delay(&tokens) {
            return Ok(Self::at(now.checked_add(delay)?.datetime()));
        }
        let time = clock::take(&mut tokens)?;
        let date = match time {
            Some(time) if tokens.is_empty() && time <= now.time() => now.date().tomorrow()?,
            Some(_) if tokens.is_empty() => now.date(),
            _ => day::read(&tokens, now.date())?,
        };
        Ok(Self { date, time })
    }

    fn at(moment: DateTime) -> Self {
        Self {
            date: moment.date(),
            time: Some(jiff::civil::time(moment.hour(), moment.minute(), 0, 0)),
        }
    }
}

impl FromStr for Due {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let moment: DateTime = text.parse().map_err(|_| Error::Date {
            text: text.to_owned(),
            cause: "here it must be like 2027-03-05 or 2027-03-05T15:00".to_owned(),
        })?;
        let has_time = text.contains(['T', 't', ' ']);
        Ok(if has_time {
            Self::at(moment)
        } else {
            Self {
                date: moment.date(),
                time: None,
            }
        })
    }
}

impl fmt::Display for Due {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.date)?;
        self.time.map_or(Ok(()), |time| {
            write!(f, "T{:02}:{:02}", time.hour(), time.minute())
        })
    }
}
