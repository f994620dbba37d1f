//! What a caller can ask of the solvers and the generator.

use std::time::Duration;

use super::budget::Cancellation;
use super::design::Design;
use super::{Solver, Step};

/// How to solve. Start from [`SolveOptions::default`] and change fields.
#[derive(Clone, Debug, PartialEq)]
pub struct SolveOptions {
    /// The solver to run first.
    pub solver: Solver,
    /// The same seed gives the same hunt.
    pub seed: u64,
    /// Whether [`Solver::Exact`] takes over when the wolves give up.
    pub fallback: bool,
    /// Whether the three forcing rules help the wolves. [`Solver::Exact`] always uses them.
    pub preprocess: bool,
    /// Whether to look for a second solution.
    pub unique: bool,
    /// The wolves in a pack; `None` for the solver's own default. A pack has at least one wolf,
    /// and no more than fit in about 128 MB.
    pub population: Option<usize>,
    /// How often a pack moves; `None` for the solver's own default.
    pub epochs: Option<usize>,
    /// The evaluations after which the wolves give up: on one region for [`Solver::Gwo`], on the
    /// board for [`Solver::Thesis`]. `None` lets the size of the region or board decide.
    pub budget: Option<u64>,
    /// How long all the work on a board may take, before it ends as [`Status::GaveUp`](crate::Status::GaveUp).
    pub time_limit: Option<Duration>,
    /// The share of its pack, 0 to 1, that [`Solver::Thesis`] draws as candidates for stage two.
    pub rank: f64,
    /// What [`Solver::Thesis`] charges for a lamp that sees another, a wrong clue, an unlit cell,
    /// an unmet 2 in a corner or 3 on an edge, an unlit enclosed cell, and a trapped cross.
    pub weights: [f64; 6],
    /// How a wolf of [`Solver::Gwo`] moves.
    pub step: Step,
    /// Whether the decoder tries other placements after one fails, and writes them back.
    pub repair: bool,
    #[doc(hidden)]
    pub design: Design,
    /// Whether `budget` is for the whole board, as it must be in a comparison with optimizers that
    /// know no regions.
    #[doc(hidden)]
    pub regions_share_budget: bool,
    /// Ends the work early, as the time limit does.
    #[doc(hidden)]
    pub cancellation: Cancellation,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            solver: Solver::Gwo,
            seed: 180_820,
            fallback: true,
            preprocess: true,
            unique: false,
            population: None,
            epochs: None,
            budget: None,
            time_limit: None,
            rank: 0.1,
            weights: [5.0, 20.0, 1.0, 100.0, 100.0, 100.0],
            step: Step::default(),
            repair: true,
            design: Design::FULL,
            regions_share_budget: false,
            cancellation: Cancellation::default(),
        }
    }
}

#[doc(hidden)]
impl SolveOptions {
    /// Whether the search joins the two stages, and redraws only around the faults.
    pub fn encircles(&self) -> bool {
        self.step == Step::Encircle
            && matches!(self.solver, Solver::Gwo | Solver::Ga | Solver::Anneal)
    }

    /// Whether the solver takes any notice of `step`.
    pub fn uses_step(&self) -> bool {
        self.solver == Solver::Gwo || self.encircles()
    }

    /// Whether `a` has fallen to 1 by a pack's first move, so that no wolf ever draws afresh.
    pub fn never_explores(&self) -> bool {
        self.solver == Solver::Gwo && self.step == Step::Discrete && self.epochs() <= 2
    }

    pub fn population(&self) -> usize {
        self.population.unwrap_or(self.solver.info().population)
    }

    pub fn epochs(&self) -> usize {
        self.epochs.unwrap_or(self.solver.info().epochs)
    }

    /// Whether nothing has been set but the time limit.
    pub fn is_default(&self) -> bool {
        *self == Self { time_limit: self.time_limit, ..Self::default() }
    }
}
