//! Locked, crash-safe YAML files with errors that give the place.
