//! The Light Up puzzle itself, without any solver.
//!
//! `board` defines the grid of cells, which the other modules build on. `rules` checks whether a
//! set of lamps solves a board. `formats` parses boards from text and files, and `picture` draws a
//! board as SVG. `level` lists the sizes and difficulties that the puzzle's website offers.

mod board;
#[doc(hidden)]
pub mod formats;
mod level;
#[doc(hidden)]
pub mod picture;
mod rules;

pub use board::{Board, BoardError, Cell, Pos};
pub use level::{Difficulty, Level, LevelError, Size};
pub use rules::Violation;
