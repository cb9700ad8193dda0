//! Teams that run: real tmux, the real supervisor, and real agent CLIs or scripted stand-ins.

#![cfg(unix)]

mod board;
mod cost;
mod delivery;
mod demo;
mod headless;
mod inspect;
mod landing;
mod launch;
mod learning;
mod manual;
mod orders;
mod phone;
mod real_delivery;
mod real_hooks;
mod recovery;
mod relay;
#[path = "../repository/mod.rs"]
mod repository;
mod restore;
mod shapes;
mod soak;
mod staffing;
mod stand_in;
mod support;
mod web;
