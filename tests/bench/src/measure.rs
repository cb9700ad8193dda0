//! Running a row's two sides in turn, and printing how they compare.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::bench::Bench;
use crate::rows::Row;

/// The first rounds fill caches, both the system's and the programs' own.
const WARM_UP_ROUNDS: usize = 3;
/// A slow row stops after this long, once it has had `FEWEST_ROUNDS`.
const TIME_FOR_A_ROW: Duration = Duration::from_secs(6);
const FEWEST_ROUNDS: usize = 15;

/// Runs a command that must succeed, and gives what it printed.
pub fn output(command: &mut Command) -> String {
    let output = command.output().expect("the program starts");
    let [printed, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap_or_default());
    assert!(
        // A hook reports its failures only on standard error.
        output.status.success() && !errors.contains("shogun hook:"),
        "{command:?} failed:\n{printed}{errors}"
    );
    printed
}

/// Times a command from its start to its exit. It must succeed and print `expected`.
pub fn time(command: &mut Command, expected: &str) -> Duration {
    let started = Instant::now();
    let printed = output(command);
    let taken = started.elapsed();
    assert!(
        printed.contains(expected),
        "{command:?} did not print {expected:?}:\n{printed}"
    );
    taken
}

pub fn print_heading() {
    println!(
        "Times are in ms. A ratio is the median of Shogun's time over the peer's in each round,"
    );
    println!(
        "with the quartiles of those in brackets. The mean includes rare work such as archiving.\n"
    );
    println!(
        "| Work                     | Home  | Median |   Mean | Peer     | Median | Ratio               | Target       |"
    );
    println!(
        "|--------------------------|-------|-------:|-------:|----------|-------:|---------------------|--------------|"
    );
}

pub fn run(row: &Row, bench: &Bench<'_>, rounds: usize) {
    (row.prepare)(bench);
    // The sides take turns to go first, so that neither always finds the machine as the other left it.
    let round = |number: usize| {
        let (ours, theirs) = (|| (row.ours)(bench), || (row.theirs)(bench));
        let pair = if number.is_multiple_of(2) {
            [ours(), theirs()]
        } else {
            swapped([theirs(), ours()])
        };
        pair.map(|taken| taken.as_secs_f64() * 1000.0)
    };
    for number in 0..WARM_UP_ROUNDS {
        round(number);
    }
    let started = Instant::now();
    let has_time = |number: &usize| *number < FEWEST_ROUNDS || started.elapsed() < TIME_FOR_A_ROW;
    let pairs: Vec<_> = (0..rounds).take_while(has_time).map(round).collect();

    let [_, ours, _] = quartiles(pairs.iter().map(|[ours, _]| *ours));
    let [_, theirs, _] = quartiles(pairs.iter().map(|[_, theirs]| *theirs));
    let [low, ratio, high] = quartiles(pairs.iter().map(|[ours, theirs]| ours / theirs));
    let mean = pairs.iter().map(|[ours, _]| ours).sum::<f64>() / pairs.len() as f64;
    let verdict = if ratio * f64::from(row.times_faster) <= 1.0 {
        "met"
    } else {
        "MISSED"
    };
    let target = format!("1/{} {verdict}", row.times_faster);
    println!(
        "| {:24} | {:5} | {ours:6.2} | {mean:6.2} | {:8} | {theirs:6.2} | {ratio:.3} [{low:.3} {high:.3}] | {target:12} |",
        row.name, bench.size.name, row.peer
    );
}

fn swapped<T>([first, second]: [T; 2]) -> [T; 2] {
    [second, first]
}

fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[values.len() * quarter / 4])
}
