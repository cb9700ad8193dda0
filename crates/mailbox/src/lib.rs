//! Durable message queues between processes, in plain YAML files.
