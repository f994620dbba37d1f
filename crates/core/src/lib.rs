//! Light Up (Akari) with no browser: boards and their written forms, the rules, the site's levels,
//! the solvers and the generator. It uses no files, no network and no async.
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

// What is hidden serves the bot and the laboratory, and may change in any release.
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
