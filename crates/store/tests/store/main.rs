//! The store, through its public API.

mod files;
mod journal;
mod yaml;

/// Seeded, so that a run can be repeated. `PROPTEST_CASES` sets the number of cases.
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
