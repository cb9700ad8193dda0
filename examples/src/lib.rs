//! Programs that embed Shogun's crates.
