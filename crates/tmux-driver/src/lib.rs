//! Drive tmux sessions, grids and panes, with text that stays text.
//!
//! A [`Tmux`] is one server. An [`Owner`] opens [`Grid`]s of named panes on it, each running a
//! [`Program`], and touches nothing that it did not make. A [`Pane`] is what tmux reports of one
//! pane, and a [`Capture`] adds its screen.
//!
//! ```
//! use shogun_tmux_driver::{Grid, PaneSpec, Program, Tmux};
//!
//! let folder = tempfile::tempdir()?;
//! let tmux = Tmux::new().socket_path(folder.path().join("socket")).config("/dev/null");
//! let owner = tmux.owner("my-app");
//!
//! let echo = PaneSpec::new("echo", Program::new(["cat"], folder.path()));
//! let panes = owner.open(&Grid::new("work", "main"), &[echo])?;
//! tmux.paste(&panes[0], "$(nothing) runs; #{here}")?;
//! while !tmux.capture(&panes[0])?.ansi.contains("$(nothing) runs; #{here}") {}
//!
//! owner.close_all()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each operation is one `tmux` call, or a fixed few, however many panes it covers, and works
//! under the user's own `tmux.conf`. `examples/grid.rs` is a longer tour.

mod error;
mod input;
mod owner;
mod pane;
mod prepared;
mod program;
mod script;
mod server;
mod watch;

pub use error::Error;
pub use owner::{Grid, Owner, PaneSpec};
pub use pane::{Capture, Pane, PaneId, Process};
pub use prepared::Prepared;
pub use program::Program;
pub use server::Tmux;
