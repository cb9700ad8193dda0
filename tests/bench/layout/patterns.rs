//! Short patterns that match the functions which ran, and little else.
//!
//! A list of the functions themselves would be ten times as long, and out of date at the next edit.

use std::collections::HashSet;

use crate::functions::Function;

/// A pattern is narrow enough once this much of what it matches ran.
const GOOD_SHARE: f64 = 0.8;
/// Or once it matches no more than this many other bytes.
const FEW_BYTES: f64 = 1000.0;
/// One that can't be narrowed further may match this many.
const MOST_BYTES: f64 = 8000.0;

/// A function, and whether it ran.
type Sample<'a> = (&'a Function, bool);

/// Takes out of `functions` all that the patterns match. A pattern is words that come in that order.
pub fn take(functions: &mut Vec<Function>, ran: &HashSet<String>) -> Vec<Vec<String>> {
    let has_run = |function: &Function| function.aliases.iter().any(|symbol| ran.contains(symbol));
    let mut left: Vec<Sample<'_>> = functions.iter().map(|one| (one, has_run(one))).collect();
    let mut patterns = Vec::new();
    while let Some((seed, _)) = left
        .iter()
        .filter(|(_, ran)| *ran)
        .max_by_key(|(function, _)| function.size)
    {
        let pattern = narrow(seed, &left);
        left.retain(|(function, _)| !matches(&pattern, function));
        patterns.push(pattern);
    }
    functions.retain(|function| !patterns.iter().any(|pattern| matches(pattern, function)));
    patterns.sort();
    patterns
}

/// Adds the most telling of the seed's words, one at a time.
fn narrow(seed: &Function, samples: &[Sample<'_>]) -> Vec<String> {
    let spell = |places: &[usize]| -> Vec<String> {
        places
            .iter()
            .map(|&place| seed.words[place].clone())
            .collect()
    };
    let (mut places, mut matched) = (Vec::new(), samples.to_vec());
    loop {
        let (ran, all) = bytes(&matched);
        if !places.is_empty() && (ran / all >= GOOD_SHARE || all - ran <= FEW_BYTES) {
            return spell(&places);
        }
        let unused = (0..seed.words.len()).filter(|place| !places.contains(place));
        let tries = unused.map(|place| {
            let mut longer = [&places[..], &[place]].concat();
            longer.sort_unstable();
            let (pattern, mut fewer) = (spell(&longer), matched.clone());
            fewer.retain(|(function, _)| matches(&pattern, function));
            let (still_ran, still_all) = bytes(&fewer);
            let gain = still_ran * ((still_ran / still_all) / (ran / all)).ln();
            (gain, longer, fewer)
        });
        match tries.max_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((gain, longer, fewer)) if gain > 0.0 => (places, matched) = (longer, fewer),
            _ if all - ran <= MOST_BYTES && !places.is_empty() => return spell(&places),
            // Its words are too common, so it goes by its whole symbol.
            _ => return vec![seed.symbol.clone()],
        }
    }
}

fn matches(pattern: &[String], function: &Function) -> bool {
    let mut words = function.words.iter();
    pattern[0] == function.symbol
        || pattern
            .iter()
            .all(|wanted| words.any(|word| word == wanted))
}

/// The size of those that ran, and of all.
fn bytes(samples: &[Sample<'_>]) -> (f64, f64) {
    let size = |(function, _): &Sample<'_>| function.size.max(1) as f64;
    let ran = samples.iter().filter(|(_, ran)| *ran).map(size).sum();
    (ran, samples.iter().map(size).sum())
}
