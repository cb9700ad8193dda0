//! Orders, tasks, reviews and decisions in a crash-safe YAML journal.
