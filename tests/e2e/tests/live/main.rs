//! Teams that run: real tmux, the real supervisor, and real agent CLIs or scripted stand-ins.

#![cfg(unix)]

mod cost;
mod shapes;
mod support;

mod demo;
mod headless;
mod board;
mod landing;
mod launch;
mod learning;
mod orders;
mod phone;
mod real_delivery;
mod restore;
mod staffing;
mod stand_in;

mod delivery;
mod real_hooks;
mod recovery;
mod soak;
mod relay;
mod web;
