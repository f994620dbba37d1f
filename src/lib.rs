//! Plays Light Up (Akari) in a real browser, with a two-stage Grey Wolf Optimizer.

mod puzzle;

mod solver;

mod experiment;

mod browser;

mod site;

mod report;

mod games;

#[doc(hidden)]
pub mod cli;

pub use puzzle::formats::ParseError;
pub use puzzle::{Board, BoardError, Cell, Pos, Violation};
pub use solver::{
    Difficulty, GenerateError, Solution, SolveOptions, SolvedBy, Solver, Status, generate, solve,
};
