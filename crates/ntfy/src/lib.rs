//! Publish to and listen on an ntfy topic, losing and repeating nothing.
//!
//! A [`Client`] names a server, a [`Topic`] and its [`Auth`]. It publishes a [`Push`] at once,
//! or empties an [`Outbox`], which holds pushes in a file while the server is away. A
//! [`Subscription`] hands over each [`Incoming`] message, and resumes where it stopped.
//!
//! ```
//! use shogun_ntfy::{Outbox, Push};
//!
//! # let dir = tempfile::tempdir()?;
//! let outbox = Outbox::new(dir.path().join("outbox.yaml"));
//! outbox.queue(Some("build-7"), &Push::new("Build 7 passed"))?;
//! outbox.queue(Some("build-7"), &Push::new("Build 7 passed"))?;
//! assert_eq!(outbox.waiting()?.len(), 1);
//! // Then, whenever there is a network: `outbox.flush(&client)`.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! There is no default server. Redirects are not followed, so credentials reach only the server
//! that was named. Neither credentials nor the topic appear in an error or in `Debug` output.

mod auth;
mod client;
mod error;
mod outbox;
mod push;
mod subscription;
mod topic;

pub use auth::Auth;
pub use client::Client;
pub use error::{Error, Result};
pub use outbox::Outbox;
pub use push::{Button, Push};
pub use subscription::{Heard, Incoming, Subscription};
pub use topic::Topic;
