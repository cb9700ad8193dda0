//! One Shogun team over several machines, on NATS JetStream.
