//! The table of rows that have targets, printed as Markdown a line at a time.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

static FAILURES: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy)]
pub enum Target {
    /// This many times faster than the peer.
    Faster(u8),
    /// At most the peer's time and this many milliseconds.
    Plus(u16),
    /// At most this many milliseconds.
    Under(u16),
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Faster(1) => write!(out, "≤ peer"),
            Self::Faster(times) => write!(out, "≤ 1/{times}"),
            Self::Plus(ms) => write!(out, "≤ peer + {ms} ms"),
            Self::Under(ms) => write!(out, "≤ {ms} ms"),
        }
    }
}

pub fn failures() -> usize {
    FAILURES.load(Ordering::Relaxed)
}

/// Runs `work`, and counts a panic as a failure. Its cause has then gone to standard error.
pub fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).ok();
    FAILURES.fetch_add(outcome.is_none().into(), Ordering::Relaxed);
    outcome
}

/// [`survive`], with a row for the failure.
pub fn attempt<T>(name: &str, home: &str, work: impl FnOnce() -> T) -> Option<T> {
    let outcome = survive(work);
    if outcome.is_none() {
        println!("| {name} | {home} | **failed** | | | | | |");
    }
    outcome
}

pub fn print_heading() {
    println!("| Work | Home | Median | Mean | Peer | Ratio [quartiles] | Rounds | Target |");
    println!("|---|---|---:|---:|---|---|---:|---|");
}

/// A row with Shogun's time and its peer's in each round.
pub fn print_pairs(work: &str, home: &str, target: Target, peer: &str, pairs: &[[Duration; 2]]) {
    let over = |figure: fn(f64, f64) -> f64| {
        quartiles(
            pairs
                .iter()
                .map(|[ours, theirs]| figure(ms(*ours), ms(*theirs))),
        )
    };
    let [low, ratio, high] = over(|ours, theirs| ours / theirs);
    let met = match target {
        Target::Faster(times) => ratio * f64::from(times) <= 1.0,
        Target::Plus(ms) => over(|ours, theirs| ours - theirs)[1] <= ms.into(),
        Target::Under(ms) => over(|ours, _| ours)[1] <= ms.into(),
    };
    let theirs = over(|_, theirs| theirs)[1];
    let ours: Vec<_> = pairs.iter().map(|[ours, _]| *ours).collect();
    println!(
        "| {work} | {home} | {} | {peer}, {theirs:.2} ms | {ratio:.3} [{low:.3} {high:.3}] | {} | {} |",
        median_and_mean(&ours),
        pairs.len(),
        verdict(target, met)
    );
}

/// A row that has no peer.
pub fn print_times(work: &str, home: &str, target: Target, times: &[Duration]) {
    let met = matches!(target, Target::Under(limit) if median(times) <= limit.into());
    println!(
        "| {work} | {home} | {} | | | {} | {} |",
        median_and_mean(times),
        times.len(),
        verdict(target, met)
    );
}

/// A row for something that is measured once.
pub fn print_figure(work: &str, figure: &str, verdict: &str) {
    println!("| {work} | | {figure} | | | | 1 | {verdict} |");
}

pub fn verdict(target: impl fmt::Display, met: bool) -> String {
    format!("{target}, {}", if met { "met" } else { "**missed**" })
}

/// In milliseconds.
pub fn median(times: &[Duration]) -> f64 {
    quartiles(times.iter().copied().map(ms))[1]
}

fn median_and_mean(times: &[Duration]) -> String {
    let mean = ms(times.iter().sum()) / times.len() as f64;
    format!("{:.2} ms | {mean:.2} ms", median(times))
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[values.len() * quarter / 4])
}
