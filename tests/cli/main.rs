//! Integration tests that need no browser. Each test runs the `lightup-bot` binary in a temporary
//! folder, as a user would, and checks its exit status, its output and the files that it writes.
//!
//! There is a module for each subcommand or topic, and `common` has the shared helpers. The tests
//! that need a real browser are in `tests/browser/`.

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
