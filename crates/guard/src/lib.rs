//! Judge a shell command against a destructive-operation policy.
