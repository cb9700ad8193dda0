//! The crate through its public API. `real_clis` and `captures` run the pinned CLIs.

mod captures;
mod catalog;
mod fuzz;
mod hooks;
mod launch;
mod real_clis;
mod screens;
mod session;
mod usage;
