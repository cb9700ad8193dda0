//! Durable message queues between processes, in plain YAML files.
//!
//! A [`Mailbox`] holds one recipient's mail. Any process can [`send`](Mailbox::send) it a
//! [`Draft`], [`wait`](Mailbox::wait) for mail, and [`read`](Mailbox::read) the [`Message`]s.
//!
//! ```
//! use shogun_mailbox::{Draft, Mailbox};
//!
//! # let folder = tempfile::tempdir()?;
//! let bob = Mailbox::open(folder.path(), "bob")?;
//! let draft = Draft::new("alice", "The build is green").key("build-41");
//! bob.send(draft.clone())?;
//! assert!(bob.send(draft)?.repeat); // A retry stores nothing.
//!
//! let mail = bob.read()?;
//! assert_eq!(mail.len(), 1);
//! assert_eq!(mail[0].content, "The build is green");
//! assert_eq!(bob.unread_count()?, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The repository's `examples/examples/mailbox.rs` is a whole program.
//!
//! # Guarantees
//!
//! - Once `send` returns, the message survives `kill -9` and power loss. Its text comes back byte
//!   for byte, in the order of sending.
//! - Unread mail is never dropped. Read mail moves to an archive, and is never deleted.
//! - The cost of a send does not depend on how much mail is waiting or archived.
//! - A killed writer blocks nobody for long, and what it half wrote is never delivered.
//! - A damaged inbox is an [`Error`] that names the line. It is never taken as empty or overwritten.
//!
//! # Files
//!
//! `NAME.yaml` is a list under `messages:`, in the format and under the lock of multi-agent-shogun,
//! so its scripts can work beside this crate. The archive has the same format. The cache can be
//! deleted at any time.

mod archive;
mod error;
mod format;
mod inbox;
mod index;
mod keys;
mod lock;
mod mailbox;
mod message;
mod tidy;

pub use error::{Error, Result};
pub use mailbox::{Mailbox, broadcast};
pub use message::{Draft, MAX_CONTENT_BYTES, Message, Receipt};
