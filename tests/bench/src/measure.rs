//! Timing commands, and running a row's two sides in turn.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::report::{self, Target};

/// A row has this many rounds even when its time is up.
const FEWEST_ROUNDS: usize = 5;
/// How long to wait for something before its row fails.
pub const PATIENCE: Duration = Duration::from_secs(45);

/// How long a row goes on.
#[derive(Clone, Copy)]
pub struct Effort {
    pub rounds: usize,
    pub time: Duration,
}

impl Effort {
    /// For rows whose rounds are long.
    pub fn times(self, factor: u32) -> Self {
        Self {
            time: self.time * factor,
            ..self
        }
    }

    /// Repeats `round`, after one that fills the system's caches and the programs' own.
    pub fn repeat<T>(self, mut round: impl FnMut(usize) -> T) -> Vec<T> {
        round(0);
        let started = Instant::now();
        let has_time = |number: &usize| *number < FEWEST_ROUNDS || started.elapsed() < self.time;
        (0..self.rounds).take_while(has_time).map(round).collect()
    }
}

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

/// Runs both sides once. They take turns to go first, so that neither always finds the machine as
/// the other left it.
pub fn in_turn(
    round: usize,
    ours: impl Fn() -> Duration,
    theirs: impl Fn() -> Duration,
) -> [Duration; 2] {
    if round.is_multiple_of(2) {
        [ours(), theirs()]
    } else {
        let theirs = theirs();
        [ours(), theirs]
    }
}

/// Measures and prints a row that has a peer.
pub fn compare(
    (work, home): (&str, &str),
    target: Target,
    effort: Effort,
    ours: impl Fn() -> Duration,
    (peer, theirs): (&str, impl Fn() -> Duration),
) {
    report::attempt(work, home, || {
        let pairs = effort.repeat(|round| in_turn(round, &ours, &theirs));
        report::print_pairs(work, home, target, peer, &pairs);
    });
}
