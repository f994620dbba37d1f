//! Plays Light Up (Akari) in a real browser, with a two-stage Grey Wolf Optimizer.
//!
//! [`solve`] answers a [`Board`], [`generate`] makes one, and [`play()`] wins a game on a site.
//!
//! ```
//! use lightup_bot::{Board, SolveOptions, Status, solve};
//!
//! let board: Board = "3x3:d2cB".parse()?;
//! let solution = solve(&board, &SolveOptions::default());
//! assert_eq!(solution.status, Status::Solved);
//! board.check(&solution.lamps)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Playing needs Chrome or Firefox with its driver, and a Tokio runtime:
//!
//! ```no_run
//! use lightup_bot::{PlayOptions, Site, play};
//!
//! # async fn game() -> Result<(), Box<dyn std::error::Error>> {
//! let record = play(&PlayOptions::new(Site::Practice, "25x25-easy".parse()?)).await?;
//! println!("{}: {}", record.outcome, record.message);
//! # Ok(())
//! # }
//! ```

mod browser;
mod experiment;
mod games;
mod play;
mod practice;
mod puzzle;
mod report;
mod site;
mod solver;

// Public only for the binary; it is no part of the library's interface.
#[doc(hidden)]
pub mod cli;

pub use browser::Browser;
pub use play::{Outcome, PlayError, PlayOptions, Record, Site, Timings, play};
pub use puzzle::formats::ParseError;
pub use puzzle::{Board, BoardError, Cell, Pos, Violation};
pub use site::{Level, LevelError};
pub use solver::{
    Context, Coordinate, Difficulty, Evaluation, GenerateError, Observer, Optimizer, Solution,
    SolveOptions, SolvedBy, Solver, Stage, Status, StopReason, generate, solve, solve_observed,
    solve_with,
};
