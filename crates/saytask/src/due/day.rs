//! The day in a date.

use std::ops::RangeInclusive;

use jiff::Span as Length;
use jiff::civil::{Date, Weekday};

use super::Doubt;
use super::tokens::Token::{self, *};
use super::tokens::Unit;

/// Years of the common era that a to-do may name. Later ones are Buddhist.
pub(super) const YEARS: RangeInclusive<i16> = 1900..=2399;
const BUDDHIST_ERA: i32 = 543;

pub(super) fn read(tokens: &[Token], today: Date) -> Result<Date, Doubt> {
    let weekdays: Vec<Weekday> = tokens
        .iter()
        .filter_map(|token| {
            if let Named(day) = token {
                Some(*day)
            } else {
                None
            }
        })
        .collect();
    let rest: Vec<Token> = tokens
        .iter()
        .copied()
        .filter(|token| !matches!(token, Named(_)))
        .collect();
    let weekday = match weekdays[..] {
        [] => return without_weekday(&rest, today),
        [weekday] => weekday,
        _ => return Err("it names two weekdays".into()),
    };
    let coming = add(today, weekday.since(today.weekday()).into(), Unit::Day)?;
    let in_week = |ahead: i8| {
        add(
            today,
            i32::from(ahead) * 7
                + i32::from(
                    weekday.to_monday_zero_offset() - today.weekday().to_monday_zero_offset(),
                ),
            Unit::Day,
        )
    };
    match rest[..] {
        [] | [Ahead(0)] => Ok(coming),
        [Ahead(ahead), Span(Unit::Week)] | [Span(Unit::Week), Ahead(ahead)] => in_week(ahead),
        // To some "next Friday" is the first to come, and to others the one of next week.
        [Ahead(1)] if coming == today => in_week(1),
        [Ahead(1)] => one_of(coming, in_week(1)?),
        _ => match without_weekday(&rest, today)? {
            date if date.weekday() == weekday => Ok(date),
            date => Err(Doubt::Unreadable(format!(
                "{date} is a {:?}, not a {weekday:?}",
                date.weekday()
            ))),
        },
    }
}

fn without_weekday(tokens: &[Token], today: Date) -> Result<Date, Doubt> {
    let on = |year, month, day| calendar(year, month, day, today);
    if tokens.iter().any(|token| matches!(token, Month(_))) {
        return with_month_name(tokens, today);
    }
    match *tokens {
        [] => Err("it names no day".into()),
        [Near(days)] => add(today, days.into(), Unit::Day),
        [Number(count, _), Span(unit)] => add(today, count, unit),
        [End, Span(unit)] => last_day(today, unit),
        [MonthMark, End] => last_day(today, Unit::Month),
        [Ahead(ahead), Span(unit)]
        | [Span(unit), Ahead(ahead)]
        | [End, Ahead(ahead), Span(unit)]
        | [End, Span(unit), Ahead(ahead)]
        | [Ahead(ahead), End, Span(unit)]
        | [Ahead(ahead), Span(unit), End] => last_day(add(today, ahead.into(), unit)?, unit),
        [Ahead(ahead), Span(Unit::Month), Number(day, _), DayMark]
        | [Number(day, _), DayMark, Ahead(ahead), Span(Unit::Month)]
        | [DayMark, Number(day, _), Span(Unit::Month), Ahead(ahead)] => {
            let month = add(today, ahead.into(), Unit::Month)?;
            on(Some(month.year().into()), month.month().into(), day)
        }
        [Number(day, _), DayMark] | [DayMark, Number(day, _)] => (0..3)
            .filter_map(|ahead| {
                add(today, ahead, Unit::Month)
                    .ok()?
                    .with()
                    .day(day.try_into().ok()?)
                    .build()
                    .ok()
            })
            .find(|date| *date >= today)
            .ok_or("no month has that day".into()),
        [Number(month, _), MonthMark, End] => Ok(end_of_month(month, today)?),
        [Number(month, _), MonthMark, Number(day, _), DayMark] => on(None, month, day),
        [
            Ahead(ahead),
            Span(Unit::Year),
            Number(month, _),
            MonthMark,
            Number(day, _),
            DayMark,
        ] => on(Some(i32::from(today.year()) + i32::from(ahead)), month, day),
        [
            Number(year, _),
            YearMark,
            Number(month, _),
            MonthMark,
            Number(day, _),
            DayMark,
        ]
        | [
            Number(year, 4),
            Slash | Dot,
            Number(month, _),
            Slash | Dot,
            Number(day, _),
        ] => on(Some(year), month, day),
        [
            Number(a, _),
            Slash | Dot,
            Number(b, _),
            Slash | Dot,
            Number(year, _),
        ] => either_order(Some(year), a, b, today),
        [Number(a, _), Slash | Dot, Number(b, _)] => either_order(None, a, b, today),
        _ => Err("its words do not make one day".into()),
    }
}

fn with_month_name(tokens: &[Token], today: Date) -> Result<Date, Doubt> {
    let plain: Vec<Token> = tokens
        .iter()
        .copied()
        .filter(|token| !matches!(token, DayMark | Slash | Dot))
        .collect();
    let (year, month, day) = match plain[..] {
        [End, Month(month)] | [End, Span(Unit::Month), Month(month)] => {
            return end_of_month(month.into(), today);
        }
        [Month(month), Number(day, ..=2)] | [Number(day, ..=2), Month(month)] => (None, month, day),
        [Number(year, 4), Month(month), Number(day, _)]
        | [Month(month), Number(day, _), Number(year, _)]
        | [Number(day, _), Month(month), Number(year, _)] => (Some(year), month, day),
        _ => return Err("a month needs one day".into()),
    };
    calendar(year, month.into(), day, today)
}

fn either_order(year: Option<i32>, a: i32, b: i32, today: Date) -> Result<Date, Doubt> {
    match (calendar(year, a, b, today), calendar(year, b, a, today)) {
        (Ok(first), Ok(second)) => one_of(first, second),
        (first, second) => first.or(second),
    }
}

fn one_of(first: Date, second: Date) -> Result<Date, Doubt> {
    if first == second {
        Ok(first)
    } else {
        Err(Doubt::Either([first, second].map(|date| date.to_string())))
    }
}

/// With no year, the next such day.
fn calendar(year: Option<i32>, month: i32, day: i32, today: Date) -> Result<Date, Doubt> {
    let in_year = |year: i16| Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok();
    let date = match year {
        // 29 February may be eight years off.
        None => (0..=8)
            .filter_map(|ahead| in_year(today.year() + ahead))
            .find(|date| *date >= today),
        Some(..100) => return Err("its year needs four digits".into()),
        Some(year) => [year, year - BUDDHIST_ERA]
            .into_iter()
            .filter_map(|year| year.try_into().ok())
            .find(|year| YEARS.contains(year))
            .and_then(in_year),
    };
    date.ok_or("there is no such day".into())
}

fn end_of_month(month: i32, today: Date) -> Result<Date, Doubt> {
    Ok(calendar(None, month, 1, today.first_of_month())?.last_of_month())
}

fn add(date: Date, count: i32, unit: Unit) -> Result<Date, Doubt> {
    let length = match unit {
        Unit::Minute | Unit::Hour => {
            return Err("hours from now cannot be joined with a day or a time".into());
        }
        Unit::Day => Length::new().try_days(count),
        Unit::Week => Length::new().try_weeks(count),
        Unit::Month => Length::new().try_months(count),
        Unit::Year => Length::new().try_years(count),
    };
    Ok(date.checked_add(length?)?)
}

fn last_day(date: Date, unit: Unit) -> Result<Date, Doubt> {
    match unit {
        Unit::Week => add(
            date,
            Weekday::Sunday.since(date.weekday()).into(),
            Unit::Day,
        ),
        Unit::Month => Ok(date.last_of_month()),
        Unit::Year => Ok(date.last_of_year()),
        _ => add(date, 0, unit),
    }
}
