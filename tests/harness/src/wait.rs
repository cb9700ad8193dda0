use std::time::{Duration, Instant};

/// How long a wait lasts before the test fails. Generous, because test machines are loaded.
/// `SHOGUN_TEST_PATIENCE` gives another number of seconds.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Polls until `probe` yields a value. Panics, naming `what`, after [`PATIENCE`].
#[track_caller]
pub fn wait_for<T>(what: &str, probe: impl FnMut() -> Option<T>) -> T {
    let seconds = std::env::var("SHOGUN_TEST_PATIENCE")
        .ok()
        .and_then(|seconds| seconds.parse().ok());
    wait_within(seconds.map_or(PATIENCE, Duration::from_secs), what, probe)
}

/// Polls until `condition` holds. Panics, naming `what`, after [`PATIENCE`].
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

/// [`wait_for`] with a limit of the caller's choosing.
#[track_caller]
pub fn wait_within<T>(limit: Duration, what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        let waited = started.elapsed();
        assert!(waited < limit, "waited {limit:?} in vain for {what}");
        // Probes often start a process, so a long wait polls less and leaves the CPU to the CLIs.
        std::thread::sleep(
            (waited / 10).clamp(Duration::from_millis(5), Duration::from_millis(250)),
        );
    }
}
