//! Real games in real browsers, on the practice site. `make test` installs the browsers; without
//! them these tests fail, and none is skipped.

mod adverts;
#[cfg(target_os = "linux")]
mod batches;
mod changes;
#[path = "../common/mod.rs"]
mod common;
mod demo;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(unix)]
mod failures;
mod games;
mod grid;
mod harness;
mod site;
mod unattended;
