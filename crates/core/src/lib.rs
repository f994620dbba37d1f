//! Parses, checks, solves and generates Light Up (Akari) puzzles. This crate uses no browser, no
//! files, no network and no async.
//!
//! A [`Board`] is a grid of white cells and walls. To solve it, place lamps on white cells so that
//! every white cell is lit, no lamp shines on another, and each numbered wall has that many lamps
//! beside it. You get a board by parsing text or from [`generate`]. Then [`solve`] searches for its
//! lamps, and [`Board::check`] verifies them independently of the solver.
//!
//! ```
//! use lightup_core::{Difficulty, SolveOptions, generate, solve};
//!
//! let board = generate(10, 10, Difficulty::Hard, 1)?;
//! board.check(&solve(&board, &SolveOptions::default()).lamps)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod puzzle;
mod solver;

pub use puzzle::formats::ParseError;
pub use puzzle::{Board, BoardError, Cell, Difficulty, Level, LevelError, Pos, Size, Violation};
pub use solver::{
    Context, Coordinate, Evaluation, GenerateError, Observer, Optimizer, Solution, SolveOptions,
    SolvedBy, Solver, Stage, Status, Step, StopReason, generate, solve, solve_observed, solve_with,
};

// The hidden items below are public only so that the other crates of this workspace can use them.
// They may change in any release.
#[doc(hidden)]
pub mod stats;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub use puzzle::{formats, picture};
#[doc(hidden)]
pub use solver::{
    Cancellation, Design, RandomNumbers, Ring, SOLVERS, SolverInfo, Tracer, practice_board,
    settings, solve_traced, trace, whole_board,
};
