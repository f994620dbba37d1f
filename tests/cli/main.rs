//! The commands that need no browser, run as a user runs them.

mod collect;
#[path = "../common/mod.rs"]
mod common;
mod demo;
mod experiment;
mod formats;
mod games;
mod generate;
mod listen;
mod overwriting;
mod report;
mod results;
mod resume;
mod server;
mod settings;
mod setup;
mod solve;
mod watch;
