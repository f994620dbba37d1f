//! The puzzle itself: boards, the rules, and the forms in which boards are written down.

mod board;
pub mod formats;
mod rules;

pub use board::{Board, BoardError, Cell, Pos};
pub use rules::Violation;
