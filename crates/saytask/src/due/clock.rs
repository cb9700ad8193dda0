//! The time of day in a date.

use jiff::SignedDuration;
use jiff::civil::Time;

use super::Doubt;
use super::tokens::Token::{self, *};
use super::tokens::Unit;

/// "In two hours" and its like.
pub(super) fn delay(tokens: &[Token]) -> Option<SignedDuration> {
    let (hours, minutes) = match *tokens {
        [Number(minutes, _), Span(Unit::Minute)] => (0, minutes),
        [Number(hours, _), Span(Unit::Hour)] => (hours, 0),
        [Number(hours, _), Span(Unit::Hour), Half] => (hours, 30),
        [
            Number(hours, _),
            Span(Unit::Hour),
            Number(minutes, _),
            Span(Unit::Minute),
        ] => (hours, minutes),
        _ => return None,
    };
    Some(SignedDuration::from_mins(
        i64::from(hours) * 60 + i64::from(minutes),
    ))
}

/// Removes the time of day from `tokens`. A part of the day alone, like "evening", sets none.
pub(super) fn take(tokens: &mut Vec<Token>) -> Result<Option<Time>, Doubt> {
    let found = (0..tokens.len())
        .find_map(|start| Some((start, reading(&tokens[..start], &tokens[start..])?)));
    let clock = found.map(|(start, (clock, length))| {
        tokens.drain(start..start + length);
        clock
    });
    let parts: Vec<Token> = tokens
        .extract_if(.., |token| matches!(token, Am | Pm | Evening))
        .collect();
    tokens.retain(|token| *token != At);
    let Some(Clock {
        hour,
        minute,
        sure_from,
    }) = clock
    else {
        return Ok(None);
    };
    let hour = match (parts.first(), hour) {
        _ if parts
            .windows(2)
            .any(|pair| (pair[0] == Am) != (pair[1] == Am)) =>
        {
            return Err("it is both morning and evening".into());
        }
        (_, 1..=5) if parts.contains(&Evening) => hour + 18,
        _ if parts.contains(&Evening) => return Err("ทุ่ม counts from 1 to 5".into()),
        (Some(Am), 12) => 0,
        (Some(Am), 13..) => return Err("that hour is not in the morning".into()),
        (Some(Pm), 1..12) => hour + 12,
        (None, 1..) if hour < sure_from => {
            return Err(Doubt::Either(
                [hour, hour + 12].map(|hour| format!("{hour:02}:{minute:02}")),
            ));
        }
        _ => hour,
    };
    let small = |value| i8::try_from(value).unwrap_or(i8::MAX);
    Ok(Some(Time::new(small(hour), small(minute), 0, 0)?))
}

struct Clock {
    hour: i32,
    minute: i32,
    /// Below this hour, the way it was written may as well mean the afternoon.
    sure_from: i32,
}

/// The time at the start of `tokens`, and how many of them it takes.
fn reading(before: &[Token], tokens: &[Token]) -> Option<(Clock, usize)> {
    let (hour, digits, rest) = match *tokens {
        [Noon, Half, ..] => {
            return Some((
                Clock {
                    hour: 12,
                    minute: 30,
                    sure_from: 0,
                },
                2,
            ));
        }
        [Noon, ..] => {
            return Some((
                Clock {
                    hour: 12,
                    minute: 0,
                    sure_from: 0,
                },
                1,
            ));
        }
        [Number(hour, digits @ ..=2), ref rest @ ..] => (hour, digits, rest),
        _ => return None,
    };
    // The last number of `3/5` or `March 5`, before a word like "evening", is not an hour.
    if matches!(before.last(), Some(Slash | Dot))
        || matches!((before, rest), ([.., Month(_)], [Pm | Am, ..]))
            && !matches!(before, [.., Number(..), Month(_)])
    {
        return None;
    }
    let announced = matches!(before.last(), Some(At | Am | Pm));
    let (minute, length, on_the_clock) = match *rest {
        [Colon, Number(minute, 2), Colon, Number(_, 2), ..] => (minute, 4, true),
        [Colon | Dot, Number(minute, 2), OClock, ..] => (minute, 3, true),
        [Colon, Number(minute, 2), ..] | [Dot, Number(minute, 2), Am | Pm, ..] => (minute, 2, true),
        [Dot, Number(minute, 2), ..] if announced => (minute, 2, true),
        [OClock, Number(minute, _), Span(Unit::Minute), ..] => (minute, 3, true),
        [OClock, Half, ..] => (30, 2, true),
        [OClock, ..] => (0, 1, true),
        [Am | Pm | Evening, ..] => (0, 0, false),
        [] | [Near(_) | Named(_) | Ahead(_), ..] if announced => (0, 0, false),
        _ => return None,
    };
    let sure_from = if digits == 2 && (hour < 10 || on_the_clock) {
        0
    } else if on_the_clock {
        7
    } else {
        12
    };
    Some((
        Clock {
            hour,
            minute,
            sure_from,
        },
        1 + length,
    ))
}
