//! Real games in real browsers, on the practice site. `make test` installs the browsers; without
//! them these tests fail, and none is skipped.

// The modules for Linux alone put scripts in the place of programs, or look into /proc.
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
mod pictures;
#[cfg(target_os = "linux")]
mod proxies;
#[cfg(target_os = "linux")]
mod receivers;
mod replays;
#[cfg(target_os = "linux")]
mod server;
mod site;
mod unattended;
mod visitor;
#[cfg(target_os = "linux")]
mod watching;
