//! Integration tests that play real games in Chrome and Firefox, on the built-in practice site.
//! `make test` installs the browsers. Without them, these tests fail and are not skipped.
//!
//! Most modules test one topic. The helpers are in `common`, which runs the binary, and in
//! `harness`, which starts drivers and proxies. `odd_site` makes the practice site misbehave,
//! `visitor` controls a browser as a person would, and `ntfy` runs a server that receives notices.
//!
//! Some modules run only on Linux, because they replace programs with shell scripts or read /proc.

mod adverts;
#[cfg(target_os = "linux")]
mod batches;
mod by_hand;
mod changes;
#[path = "../common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
mod confinement;
mod demo;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
mod failures;
#[cfg(target_os = "linux")]
mod fetching;
mod games;
mod grid;
mod harness;
mod hub;
#[cfg(target_os = "linux")]
mod lesson;
mod listen;
#[cfg(target_os = "linux")]
mod ntfy;
mod odd_pages;
mod odd_site;
#[cfg(target_os = "linux")]
mod proxies;
#[cfg(target_os = "linux")]
mod receivers;
mod replays;
mod screenshots;
#[cfg(target_os = "linux")]
mod server;
mod site;
mod unattended;
mod visitor;
#[cfg(target_os = "linux")]
mod watching;
