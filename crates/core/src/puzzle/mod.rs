//! The puzzle itself: boards, the rules, the levels, and the forms in which boards are written down.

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
