//! Plays Light Up (Akari) in a real browser, with a two-stage Grey Wolf Optimizer.
//!
//! [`solve`] answers a [`Board`], [`generate`] makes one, and [`play()`] wins a game on a site.
//! A [`Batch`] plays many, and [`solve_with`] runs an [`Optimizer`] of your own.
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

// Much that the command line needs has no other user.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
#![warn(missing_docs)]

mod browser;
mod clock;
mod files;
mod input;
mod lock;
mod play;
mod practice;
mod records;
#[cfg(feature = "cli")]
mod report;
mod run;
#[cfg(feature = "cli")]
mod service;
#[cfg(all(test, feature = "cli"))]
mod simulation;
mod site;
mod web;

// Public only for the binary; it is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use browser::{Browser, BrowserOptions, WindowSize};
pub use input::read_boards;
pub use lightup_core::{
    Board, BoardError, Cell, Context, Coordinate, Difficulty, Evaluation, GenerateError, Level,
    LevelError, Observer, Optimizer, ParseError, Pos, Solution, SolveOptions, SolvedBy, Solver,
    Stage, Status, Step, StopReason, Violation, generate, solve, solve_observed, solve_with,
};
pub use records::{KeepScreenshots, Outcome, Record, Timings};
pub use run::{
    Batch, BatchOptions, Count, ErrorKind, PlayError, PlayOptions, Site, StopHandle, play,
};
pub use site::Input;
