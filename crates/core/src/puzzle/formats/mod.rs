//! The forms in which boards are written down.

mod array;
mod block;
mod bytes;
mod entry;
mod error;
pub mod game_id;
mod grid;
mod heading;
mod inline;
mod line;
pub mod link;
mod pickle;
mod pzprv3;
mod ruled_lines;
mod saved_game;
mod symbols;
#[cfg(test)]
mod tests;
mod text;
mod touching;

pub use bytes::{MAX_BYTES, read_bytes};
pub use entry::{Entry, Place};
pub use error::{Advice, ParseError};
pub use symbols::{Format, Symbols};
pub use text::{read, resembles_board};
