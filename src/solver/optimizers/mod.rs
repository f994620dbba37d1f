//! The built-in optimizers, and the names of all solvers.
//!
//! A new optimizer needs a file in this folder, a variant in both enums, and a row in [`SOLVERS`].

mod gwo;
mod random;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use gwo::Step;

use super::{Optimizer, SolveOptions, search, thesis};

/// Which solver to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Solver {
    /// The improved two-stage wolf pack.
    #[default]
    Gwo,
    /// The wolf pack as the thesis published it.
    Thesis,
    /// Lookahead and search, with no chance in it.
    Exact,
    /// Random positions through the decoder of [`Solver::Gwo`].
    Random,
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
    /// The optimizer that was given to [`solve_with`](crate::solve_with).
    Custom,
    /// Random search.
    Random,
}

type Constructor = fn(&SolveOptions) -> Box<dyn Optimizer>;

/// What the rest of the program needs to know of a solver.
pub struct SolverInfo {
    pub solver: Solver,
    pub solved_by: SolvedBy,
    pub about: &'static str,
    /// The defaults.
    pub population: usize,
    pub epochs: usize,
    /// `None` for a solver with a loop of its own.
    pub optimizer: Option<Constructor>,
}

pub const SOLVERS: &[SolverInfo] = &[
    SolverInfo {
        solver: Solver::Gwo,
        solved_by: SolvedBy::Gwo,
        about: "The improved two-stage wolf pack",
        population: search::POPULATION,
        epochs: search::EPOCHS,
        optimizer: Some(|options| Box::new(gwo::GreyWolves::new(options.step))),
    },
    SolverInfo {
        solver: Solver::Thesis,
        solved_by: SolvedBy::Thesis,
        about: "The wolf pack as the thesis published it",
        population: thesis::POPULATION,
        epochs: thesis::EPOCHS,
        optimizer: None,
    },
    SolverInfo {
        solver: Solver::Exact,
        solved_by: SolvedBy::Exact,
        about: "Lookahead and search, with no chance in it",
        population: 0,
        epochs: 0,
        optimizer: None,
    },
    SolverInfo {
        solver: Solver::Random,
        solved_by: SolvedBy::Random,
        about: "Random positions through gwo's decoder: the control",
        population: search::POPULATION,
        epochs: search::EPOCHS,
        optimizer: Some(|_| Box::new(random::RandomSearch)),
    },
];

impl Solver {
    pub(crate) fn info(self) -> &'static SolverInfo {
        SOLVERS.iter().find(|info| info.solver == self).expect("every solver has a row")
    }
}

impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info().solved_by.fmt(f)
    }
}

impl fmt::Display for SolvedBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
