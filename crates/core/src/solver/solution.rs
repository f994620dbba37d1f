//! What a solver hands back.

use std::time::Duration;

use serde::Serialize;

use super::SolvedBy;
use crate::puzzle::Pos;

/// How a solver's run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The lamps solve the board.
    Solved,
    /// The exact solver proved that nothing does.
    Unsolvable,
    /// The wolves found no answer, or time ran out. There may still be one.
    GaveUp,
}

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopReason {
    /// It used up [`SolveOptions::budget`](crate::SolveOptions::budget).
    Budget,
    /// [`Solver::Thesis`](crate::Solver::Thesis) ran all its epochs for all its candidates.
    Epochs,
    /// It met a clue or cell that no position can satisfy, or learnt that there is no answer.
    Contradiction,
    /// It ran into [`SolveOptions::time_limit`](crate::SolveOptions::time_limit).
    TimeLimit,
}

/// The result of solving one board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether there is an answer.
    pub status: Status,
    /// Who found it; `None` without one.
    pub solved_by: Option<SolvedBy>,
    /// Whether the search gave up and the exact solver took over.
    pub fell_back: bool,
    /// Why the search gave up, if it did, or that time ran out.
    pub stop_reason: Option<StopReason>,
    /// The answer in row order; empty without one. It stays if only the test of uniqueness gave up.
    pub lamps: Vec<Pos>,
    /// How many positions were scored.
    pub evaluations: u64,
    /// The best fitness that the wolves reached, if they ran: 0 if they found the answer.
    pub fitness: Option<f64>,
    /// Whether this is the only answer, if that was asked and there is one.
    pub unique: Option<bool>,
    /// A second answer, when `unique` is `Some(false)`.
    pub second: Option<Vec<Pos>>,
    /// The cell or clue at which preprocessing met a contradiction, if it did.
    pub contradiction: Option<Pos>,
    /// All the work on the board, set-up included.
    pub elapsed: Duration,
}
