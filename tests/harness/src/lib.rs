//! Runs real agent CLIs in tests, with only the model mocked.
//!
//! [`sealed`] installs the pinned [`Tool`]s that a test names and runs the test in a [`Sandbox`]:
//! a scratch home, a cleared environment, a private tmux server and, on Linux, its own network
//! and process namespaces. Every CLI in it talks to one [`Model`], whose script turns a
//! [`Request`] into a [`Reply`] in terms that are the same for every CLI.
//!
//! ```no_run
//! use shogun_harness::{Reply, Tool, sealed};
//!
//! sealed(&[Tool::Claude], |sandbox| {
//!     sandbox.model().script(|_| Reply::say("All is well."));
//!     let pane = sandbox.open_pane("claude", 120, 40);
//!     pane.wait_for_text("❯");
//!     pane.submit("Report");
//!     pane.wait_for_text("All is well.");
//! });
//! ```
//!
//! This is test code, so a failure panics with its cause. The crate knows nothing of Shogun.

mod model;
mod ntfy;
mod sandbox;
mod tools;
mod wait;

pub use model::{Api, Entry, Exchange, Gate, Model, Reply, Request, Usage};
pub use ntfy::NtfyServer;
pub use sandbox::{Pane, Sandbox, sealed};
pub use tools::Tool;
pub use wait::{PATIENCE, wait_for, wait_until, wait_within};
