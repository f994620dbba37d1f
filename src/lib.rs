//! Plays Light Up (Akari) in a real browser, with a two-stage Grey Wolf Optimizer.

mod puzzle;

mod solver;

mod experiment;

mod browser;

mod site;

mod practice;

mod play;

mod report;

mod games;

#[doc(hidden)]
pub mod cli;

pub use browser::Browser;
pub use play::{Outcome, PlayError, PlayOptions, Record, Site, Timings, play};
pub use puzzle::formats::ParseError;
pub use puzzle::{Board, BoardError, Cell, Pos, Violation};
pub use site::{Level, LevelError};
pub use solver::{
    Difficulty, GenerateError, Solution, SolveOptions, SolvedBy, Solver, Status, generate, solve,
};
