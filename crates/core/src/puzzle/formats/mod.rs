//! Parses boards from the many formats in which people write and save them.
//! `docs/reference/boards.md` describes the formats for users.
//!
//! An input may hold any number of boards in any mix of formats, among titles, comments and source
//! code. The format is detected from the content. Each board becomes an [`Entry`], which holds
//! either the board or its error, so one bad board does not hide the others. Whenever a guess could
//! change a board, the parsers report an error instead of guessing.
//!
//! Parsing starts in `bytes`, which passes a Python pickle to `pickle` and text to `text`. The
//! `text` module then runs the other parsers in turn:
//!
//! 1. `saved_game` and `pzprv3` parse the multi-line files that other programs save.
//! 2. `inline` finds the boards that fit within a line, which `game_id`, `link` and `pzprv3` parse.
//! 3. `array` parses arrays in JSON or source code.
//! 4. `grid` parses the remaining lines as plain grids. Nothing marks where a grid starts or ends,
//!    so it needs the most heuristics: `line` and `classify` look at single lines, `ruled_lines`
//!    and `touching` separate one grid from the next, `block` finds a grid's first and last row,
//!    and `heading` tracks the size that is stated above a grid.
//!
//! Arrays and grids both end up as rows of symbols. `rows` turns those into a board, using the
//! meanings that `symbols` defines.

mod array;
mod block;
mod bytes;
mod classify;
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
mod rows;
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
