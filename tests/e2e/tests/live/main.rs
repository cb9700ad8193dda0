//! Teams that run: real tmux, the real supervisor, and real agent CLIs or scripted stand-ins.

#![cfg(unix)]

#[allow(dead_code, unused_imports)]
mod shapes;
mod support;

mod landing;
mod learning;
mod phone;
mod stand_in;
