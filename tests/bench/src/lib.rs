//! Shogun's speed beside its peers.
