//! Seeded schedules of everything that can go wrong, against the whole machine.

use super::world::{Tally, World};

#[test]
fn ten_thousand_schedules_harm_nothing_and_end_every_task() {
    simulate(0..10_000);
}

#[test]
#[ignore = "long: run by .ci/slow"]
fn so_do_two_hundred_thousand_more() {
    simulate(10_000..210_000);
}

/// The checks are in the world: each action is judged against the truth as it is performed.
fn simulate(seeds: std::ops::Range<u64>) {
    let mut tally = Tally::new();
    for seed in seeds {
        World::new(seed, &mut tally).run();
    }
    // A simulation in which nothing happens would pass too.
    for event in [
        "paste",
        "channel",
        "reset",
        "submit",
        "answer",
        "redeliver",
        "relaunch",
        "restart",
        "hand over",
        "unconfirmed",
        "ignored",
        "done",
        "supervisor died",
        "limit",
    ] {
        assert!(
            tally.get(event).is_some_and(|count| *count >= 100),
            "{event}: {tally:?}"
        );
    }
}
