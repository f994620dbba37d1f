//! The result of solving a board.
//!
//! Solving has up to three phases. *Preprocessing* fills in the cells that need no guessing. A
//! *search* then scores random guesses, and may give up. Last, the *exact solver* may take over; it
//! finds an answer or proves that there is none, unless time runs out.

use std::time::Duration;

use serde::Serialize;

use super::SolvedBy;
use crate::puzzle::Pos;

/// Says whether a board was solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The lamps solve the board.
    Solved,
    /// The board has been proved to have no answer.
    Unsolvable,
    /// The search found no answer, or time ran out. The board may still have an answer.
    GaveUp,
}

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopReason {
    /// The search used up [`SolveOptions::budget`](crate::SolveOptions::budget).
    Budget,
    /// [`Solver::Thesis`](crate::Solver::Thesis) ran all of its epochs without success.
    Epochs,
    /// The search found a clue or cell that no guess can satisfy, or a quick check by the exact
    /// solver proved that the board has no answer.
    Contradiction,
    /// The solver reached [`SolveOptions::time_limit`](crate::SolveOptions::time_limit).
    TimeLimit,
}

/// The result of solving one board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether the board was solved, was proved unsolvable, or was given up on.
    pub status: Status,
    /// The solver that found the answer, or `None` if no answer was found.
    pub solved_by: Option<SolvedBy>,
    /// Whether the search gave up and the exact solver took over.
    pub fell_back: bool,
    /// Why the search gave up, even if the exact solver then found the answer. This is also set if
    /// the exact solver ran out of time.
    pub stop_reason: Option<StopReason>,
    /// The lamps of the answer in row order, or an empty list if no answer was found. If time ran
    /// out only while looking for a second answer, this still holds the first.
    pub lamps: Vec<Pos>,
    /// How many guesses the search scored.
    pub evaluations: u64,
    /// The best (lowest) score that the search reached, which is 0 if it found the answer. This is
    /// `None` if no search ran.
    pub fitness: Option<f64>,
    /// Whether the answer is the only one. This is `None` unless
    /// [`SolveOptions::unique`](crate::SolveOptions::unique) was set and the board was solved.
    pub unique: Option<bool>,
    /// A second answer, when `unique` is `Some(false)`.
    pub second: Option<Vec<Pos>>,
    /// The clue that cannot be met or the cell that cannot be lit, if preprocessing found one.
    pub contradiction: Option<Pos>,
    /// The total time spent on the board, including set-up.
    pub elapsed: Duration,
}
