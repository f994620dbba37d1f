//! The built-in practice site: a Light Up game with the markup and behaviour of the real site.
//! Users and tests play on it without a network.
//!
//! `server.rs` runs the HTTP server, and `game.rs` answers each request for a game's page. The
//! boards come from `puzzles.rs`, `judge.rs` checks a submitted answer, and `page.rs` renders the
//! HTML. The game itself runs in the browser, from the scripts in `assets/`.
//!
//! A [`Quirk`] is a difficulty that can be switched on to test a bot, such as a consent dialog or
//! an outage. `trouble.rs` implements the quirks in which the server fails. Most of the others are
//! in the page and its scripts.

mod game;
mod judge;
mod page;
mod puzzles;
mod quirk;
mod server;
mod trouble;

pub use puzzles::own_label;
pub use quirk::Quirk;
pub use server::{PlayerEvent, PracticeSite, Setup};
