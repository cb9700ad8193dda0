//! The crate against real git repositories.

mod fixture;
mod landing;
mod odd_repositories;
mod reachability;
mod working;
