//! The process that launches, wakes and restores a Shogun team.
