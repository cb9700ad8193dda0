//! Shogun with no account: scripted stand-in agents, and a demo that they play.
//!
//! A [`StandIn`] is a small agent CLI with a script where the model would be. [`Demo`] starts a
//! team of them in a scratch project and gives it an order. Both reach Shogun only through the
//! `shogun` command, so what they show is the real supervisor, mailbox, ledger and git landing.
//!
//! ```
//! use shogun_demo::StandIn;
//!
//! // Add this to a team's settings, and any of its agents can have `cli: stand-in`.
//! let settings = StandIn::settings("/usr/bin/shogun".as_ref(), "/tmp/stage".as_ref());
//! assert!(settings.contains(r#"command: "/usr/bin/shogun stand-in""#));
//! ```

mod demo;
mod error;
mod process;
mod progress;
mod stand_in;

pub use demo::{Demo, Outcome};
pub use error::Error;
pub use stand_in::StandIn;
