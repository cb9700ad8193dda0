//! Teams that run: real tmux, the real supervisor, and real agent CLIs or scripted stand-ins.

#![cfg(unix)]

mod cost;
mod shapes;
mod support;

mod board;
mod demo;
mod headless;
mod inspect;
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
mod relay;
mod soak;
mod speed;
mod web;
