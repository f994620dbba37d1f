//! The options that control how a board is solved.
//!
//! Every solver but the exact one *searches*: it keeps a *population* of guesses, and moves each of
//! them once per *epoch*. In the wolf solvers a guess is a *wolf*, and the population is a *pack*.
//! Scoring one guess is an *evaluation*. `docs/algorithm.md` explains each option in depth.

use std::time::Duration;

use super::budget::Cancellation;
use super::design::Design;
use super::{Solver, Step};

/// The options for solving a board. Start from [`SolveOptions::default`] and change fields.
#[derive(Clone, Debug, PartialEq)]
pub struct SolveOptions {
    /// The solver to run first.
    pub solver: Solver,
    /// The seed of the random numbers. The same seed and options repeat a search exactly.
    pub seed: u64,
    /// Whether [`Solver::Exact`] takes over when the search gives up.
    pub fallback: bool,
    /// Whether the search uses the three forcing rules, which fill in the cells that need no
    /// guessing. [`Solver::Exact`] always uses them.
    pub preprocess: bool,
    /// Whether to look for a second solution.
    pub unique: bool,
    /// The size of the population, or `None` for the solver's default. The size is raised to 1 if
    /// it is 0, and lowered if the population would not fit in about 128 MB.
    pub population: Option<usize>,
    /// How many times each population moves, or `None` for the solver's default.
    pub epochs: Option<usize>,
    /// The number of evaluations after which the search gives up. For [`Solver::Thesis`] the limit
    /// applies to the whole board, and for the other solvers to each independent region of it.
    /// With `None`, the limit depends on the size of the board or region.
    pub budget: Option<u64>,
    /// The longest time to spend on one board. When it runs out, the result is
    /// [`Status::GaveUp`](crate::Status::GaveUp).
    pub time_limit: Option<Duration>,
    /// The share of the pack, from 0 to 1, that [`Solver::Thesis`] carries over from its first
    /// stage (the clues) as starting points for its second stage (the remaining cells).
    pub rank: f64,
    /// The penalty that [`Solver::Thesis`] adds to a guess's score for each kind of fault:
    ///
    /// 1. a lamp that sees another lamp
    /// 2. a clue with the wrong number of lamps
    /// 3. an unlit cell
    /// 4. an unmet 2 in a corner, or an unmet 3 on an edge
    /// 5. an unlit cell with no white neighbour
    /// 6. an unlit cell that may not hold a lamp, and that no other cell can still light
    pub weights: [f64; 6],
    /// How a wolf of [`Solver::Gwo`] moves.
    pub step: Step,
    /// Whether a guess is repaired while it is scored. If some of its lamps break a rule, the
    /// repair tries other places for them, and stores the ones that work in the guess.
    pub repair: bool,
    /// Switches with which experiments turn off single parts of the search.
    #[doc(hidden)]
    pub design: Design,
    /// Whether `budget` applies to the whole board instead of to each region. This makes a fair
    /// comparison possible with outside optimizers, which do not split a board into regions.
    #[doc(hidden)]
    pub regions_share_budget: bool,
    /// Lets the caller stop the solver early, with the same result as reaching the time limit.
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
    /// Returns whether [`Step::Encircle`] is selected and the solver supports it.
    pub fn encircles(&self) -> bool {
        self.step == Step::Encircle
            && matches!(self.solver, Solver::Gwo | Solver::Ga | Solver::Anneal)
    }

    /// Returns whether the value of `step` has any effect on the selected solver.
    pub fn uses_step(&self) -> bool {
        self.solver == Solver::Gwo || self.encircles()
    }

    /// Returns whether there are so few epochs that the wolves would only ever copy their leaders.
    ///
    /// The discrete step tries new random values only while its step size `a` is above 1. `a` falls
    /// from 2 to 0 over the epochs, so with two epochs it is already 1 at the first move.
    pub fn never_explores(&self) -> bool {
        self.solver == Solver::Gwo && self.step == Step::Discrete && self.epochs() <= 2
    }

    /// Returns the population size that was set, or else the solver's default.
    pub fn population(&self) -> usize {
        self.population.unwrap_or(self.solver.info().population)
    }

    /// Returns the number of epochs that was set, or else the solver's default.
    pub fn epochs(&self) -> usize {
        self.epochs.unwrap_or(self.solver.info().epochs)
    }

    /// Returns whether every option, except perhaps the time limit, has its default value.
    pub fn is_default(&self) -> bool {
        *self == Self { time_limit: self.time_limit, ..Self::default() }
    }
}
