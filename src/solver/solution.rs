//! What a solver hands back.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::puzzle::Pos;

/// How a solver's run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The lamps solve the board.
    Solved,
    /// The exact solver proved that nothing does.
    Unsolvable,
    /// The wolves found no answer. There may still be one.
    GaveUp,
}

/// Who found the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SolvedBy {
    /// Preprocessing alone.
    Rules,
    /// The improved wolf pack.
    Gwo,
    /// The thesis's wolf pack.
    Thesis,
    /// The exact solver, by choice or as the fallback.
    Exact,
}

impl std::fmt::Display for SolvedBy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Rules => "rules",
            Self::Gwo => "gwo",
            Self::Thesis => "thesis",
            Self::Exact => "exact",
        })
    }
}

/// The result of solving one board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether there is an answer.
    pub status: Status,
    /// Who found it; `None` without one.
    pub solved_by: Option<SolvedBy>,
    /// Whether the wolves gave up and the exact solver took over.
    pub fell_back: bool,
    /// The answer in row order; empty without one.
    pub lamps: Vec<Pos>,
    /// How many wolves were scored.
    pub evaluations: u64,
    /// Whether this is the only answer, if that was asked and there is one.
    pub unique: Option<bool>,
    /// A second answer, when `unique` is `Some(false)`.
    pub second: Option<Vec<Pos>>,
    /// The cell or clue at which preprocessing met a contradiction, if it did.
    pub contradiction: Option<Pos>,
    /// All the work on the board, set-up included.
    pub elapsed: Duration,
}
