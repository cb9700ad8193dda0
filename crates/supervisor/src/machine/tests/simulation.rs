//! Seeded schedules of everything that can go wrong, against the whole machine.

use super::world::{Tally, World};

/// The checks are in the world: each action is judged against the truth as it is performed.
#[test]
fn ten_thousand_schedules_harm_nothing_and_end_every_task() {
    let mut tally = Tally::new();
    for seed in 0..10_000 {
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
