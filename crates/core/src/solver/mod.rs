//! The solvers and the generator.
//!
//! Every board goes through the same steps, which `pipeline.rs` runs in order. First comes
//! *preprocessing*, which applies three forcing rules (`forcing.rs`) to a working copy of the
//! board (`field/`). Next the chosen solver searches for the remaining lamps. If that search gives
//! up, the exact solver (`exact/`) takes over as the *fallback*.
//!
//! Most solvers are *optimizers* (`optimizers/`). An optimizer knows nothing of Light Up: it
//! proposes a *position*, which is a list of numbers, and gets back a *fitness*, which is 0 for an
//! answer and higher for a worse guess. Scoring one position is an *evaluation*. All optimizers
//! share one loop (`search.rs`), which splits the board into independent regions (`regions.rs`)
//! and turns each position into lamps (`decoder.rs`). The solver in `thesis/` has its own loop,
//! because it reproduces a published program.
//!
//! The generator (`generator/`) uses the same forcing rules to make boards with one solution.
//! `docs/algorithm.md` describes all of this for users.

mod budget;
mod choice;
mod decoder;
#[doc(hidden)]
mod design;
mod exact;
mod field;
mod forcing;
mod generator;
mod observer;
mod optimizer;
mod optimizers;
mod options;
mod pipeline;
mod population;
mod problem;
mod regions;
mod ring;
mod search;
#[doc(hidden)]
pub mod settings;
mod solution;
mod thesis;
#[doc(hidden)]
pub mod trace;
#[doc(hidden)]
pub mod whole_board;
mod wolves;

pub use budget::Cancellation;
pub use design::{Design, Ring};
pub use generator::{GenerateError, generate, practice_board};
pub use observer::{Evaluation, Observer, Tracer};
pub use optimizer::{Context, Coordinate, Optimizer, RandomNumbers};
pub use optimizers::{SOLVERS, SolvedBy, Solver, SolverInfo, Step};
pub use options::SolveOptions;
use pipeline::Method;
use rand::SeedableRng;
pub use solution::{Solution, Status, StopReason};
pub use trace::Stage;

use crate::puzzle::Board;

/// A random number generator that produces the same numbers for a seed on every platform.
type Rng = rand::rngs::Xoshiro256PlusPlus;

fn seeded_rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// Solves a board.
///
/// ```
/// use lightup_core::{Board, SolveOptions, Status, solve};
///
/// let board: Board = "3x3:d2cB".parse()?;
/// let solution = solve(&board, &SolveOptions::default());
/// assert_eq!(solution.status, Status::Solved);
/// assert_eq!(board.check(&solution.lamps), Ok(()));
/// # Ok::<(), lightup_core::ParseError>(())
/// ```
pub fn solve(board: &Board, options: &SolveOptions) -> Solution {
    // `()` is the observer that ignores everything.
    solve_traced(board, options, &mut ())
}

/// Solves a board, and calls `observer` after each evaluation.
pub fn solve_observed(
    board: &Board,
    options: &SolveOptions,
    observer: &mut impl Observer,
) -> Solution {
    solve_traced(board, options, observer)
}

/// Solves a board with your own [`Optimizer`] in place of [`SolveOptions::solver`].
///
/// The search restarts with a new population from time to time, and calls `new_optimizer` once for
/// each population.
pub fn solve_with<O: Optimizer>(
    board: &Board,
    options: &SolveOptions,
    new_optimizer: impl Fn() -> O,
    observer: &mut impl Observer,
) -> Solution {
    let method = Method::Optimizer {
        solved_by: SolvedBy::Custom,
        new_optimizer: &|| Box::new(new_optimizer()),
    };
    // A custom optimizer gets the default population size and number of epochs of `gwo`.
    let options = SolveOptions { solver: Solver::Gwo, ..options.clone() };
    pipeline::run(board, &options, method, observer)
}

/// Solves a board, and reports each evaluation and each other event to `tracer`.
pub fn solve_traced(board: &Board, options: &SolveOptions, tracer: &mut dyn Tracer) -> Solution {
    let info = options.solver.info();
    let method = if let Some(constructor) = info.optimizer {
        Method::Optimizer {
            solved_by: info.solved_by,
            new_optimizer: &move || constructor(options),
        }
    } else if options.solver == Solver::Thesis {
        Method::Thesis
    } else {
        Method::Exact
    };
    pipeline::run(board, options, method, tracer)
}
