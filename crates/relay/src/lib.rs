//! One Shogun team over several machines, on NATS JetStream.
//!
//! A [`Hub`] serves the home that has the ledger. A [`Member`] hosts some of its agents on another
//! machine. What the two say to each other is the team crate's business; this crate carries it:
//!
//! - errands go up as requests, repeated under one key until they are answered;
//! - parcels of mail come down through a durable consumer, and are acknowledged once on disk;
//! - git bundles, attachments and whatever is too large for a message go through an object store.
//!
//! Each side keeps what it sends until the other has stored it, so the broker may lose everything.
//! Leases run on the hub's own monotonic clock.
//!
//! ```
//! use shogun_team::{Home, Init, Team};
//!
//! # let project = tempfile::tempdir()?;
//! let team = Team::init(Home::within(project.path()), &Init::default())?;
//! let team = team.home().set_setting("agents.ashigaru1.machine", Some("laptop"))?;
//!
//! let configuration = shogun_relay::server_configuration(&team, &team.settings().relay)?;
//! assert!(configuration.contains("shogun.shogun.up.laptop"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod broker;
mod hub;
mod member;
mod names;
mod options;
mod server_configuration;
mod wire;

pub use hub::Hub;
pub use member::{Capture, Member};
pub use options::Options;
pub use server_configuration::server_configuration;

/// Takes one line for each thing that happens, from any thread.
pub type Log = std::sync::Arc<dyn Fn(&str) + Send + Sync>;
