//! A Shogun team's home folder, settings and verbs as typed calls.
