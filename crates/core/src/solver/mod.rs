//! The solvers and the generator.

mod budget;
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

use std::time::Instant;

pub use budget::Cancellation;
use budget::Deadline;
pub use design::{Design, Ring};
use field::Field;
use forcing::Conflict;
pub use generator::{GenerateError, generate, practice_board};
pub use observer::{Evaluation, Observer, Tracer};
pub use optimizer::{Context, Coordinate, Optimizer, RandomNumbers};
pub use optimizers::{SOLVERS, SolvedBy, Solver, SolverInfo, Step};
pub use options::SolveOptions;
use rand::SeedableRng;
use search::NewOptimizer;
pub use solution::{Solution, Status, StopReason};
use trace::Event;
pub use trace::Stage;

use crate::puzzle::{Board, Difficulty};

/// A generator that gives the same numbers for a seed on every platform.
type Rng = rand::rngs::Xoshiro256PlusPlus;

fn rng(seed: u64) -> Rng {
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
    solve_traced(board, options, &mut ())
}

/// Solves a board, and tells `observer` of each evaluation.
pub fn solve_observed(
    board: &Board,
    options: &SolveOptions,
    observer: &mut impl Observer,
) -> Solution {
    solve_traced(board, options, observer)
}

/// Solves a board with your own [`Optimizer`] in place of [`SolveOptions::solver`].
///
/// `new_optimizer` is called once for each population.
pub fn solve_with<O: Optimizer>(
    board: &Board,
    options: &SolveOptions,
    new_optimizer: impl Fn() -> O,
    observer: &mut impl Observer,
) -> Solution {
    let method = Method::Optimizer(SolvedBy::Custom, &|| Box::new(new_optimizer()));
    // The default population and epochs are those of `gwo`.
    run(board, &SolveOptions { solver: Solver::Gwo, ..options.clone() }, method, observer)
}

/// Solves a board, and tells `tracer` of all that happens.
pub fn solve_traced(board: &Board, options: &SolveOptions, tracer: &mut dyn Tracer) -> Solution {
    let info = options.solver.info();
    match info.optimizer {
        Some(new) => {
            run(board, options, Method::Optimizer(info.solved_by, &|| new(options)), tracer)
        }
        None if options.solver == Solver::Thesis => run(board, options, Method::Thesis, tracer),
        None => run(board, options, Method::Exact, tracer),
    }
}

/// Who goes first after preprocessing.
#[derive(Clone, Copy)]
enum Method<'a> {
    Optimizer(SolvedBy, NewOptimizer<'a>),
    Thesis,
    Exact,
}

/// How an optimizer or the thesis's pack fared.
struct SearchResult {
    outcome: Result<(), StopReason>,
    /// The best that it reached.
    fitness: f64,
    evaluations: u64,
}

/// Preprocessing, the search, the exact solver if it is needed, and the test of uniqueness.
fn run(
    board: &Board,
    options: &SolveOptions,
    method: Method<'_>,
    tracer: &mut dyn Tracer,
) -> Solution {
    let started = Instant::now();
    let deadline = Deadline::new(options.time_limit, &options.cancellation);
    let mut field = Field::new(board);
    let prepared = field.prepare(options.preprocess);
    let mut conflict = None;
    if options.preprocess {
        conflict = prepared.err();
        tracer.event(&|| Event::Preprocessed(field.forced_moves()));
    }

    let (mut solved_by, mut searched) = (None, None);
    match method {
        _ if prepared.is_err() => {}
        _ if options.preprocess && field.is_full() => solved_by = Some(SolvedBy::Rules),
        Method::Optimizer(name, new) => {
            let is_unsolvable = || options.fallback && exact::quickly_refutes(board, deadline);
            let result = search::run(&mut field, options, new, deadline, &is_unsolvable, tracer);
            let result = searched.insert(result);
            solved_by = result.outcome.is_ok().then_some(name);
        }
        Method::Thesis => {
            let result = searched.insert(thesis::run(board, &mut field, options, deadline, tracer));
            solved_by = result.outcome.is_ok().then_some(SolvedBy::Thesis);
        }
        Method::Exact => {}
    }

    let mut stop_reason = searched.as_ref().and_then(|result| result.outcome.err());
    let may_run_exact = options.fallback || matches!(method, Method::Exact);
    let runs_exact =
        solved_by.is_none() && may_run_exact && stop_reason != Some(StopReason::TimeLimit);
    let mut status = Status::GaveUp;
    if runs_exact {
        if !options.preprocess {
            conflict = field.preprocess().err();
        }
        match conflict.map_or_else(|| exact::finish(&mut field, deadline), |_| Ok(false)) {
            Ok(true) => solved_by = Some(SolvedBy::Exact),
            Ok(false) => status = Status::Unsolvable,
            Err(reason) => stop_reason = Some(reason),
        }
    }

    let (mut lamps, mut unique, mut second) = (Vec::new(), None, None);
    if solved_by.is_some() {
        (status, lamps) = (Status::Solved, field.lamps());
        match options.unique.then(|| exact::second_answer(board, &lamps, deadline)) {
            Some(Ok(other)) => (unique, second) = (Some(other.is_none()), other),
            Some(Err(reason)) => (status, stop_reason) = (Status::GaveUp, Some(reason)),
            None => {}
        }
    } else if status == Status::GaveUp {
        stop_reason.get_or_insert(StopReason::Contradiction);
    }
    Solution {
        status,
        solved_by,
        fell_back: runs_exact && searched.is_some(),
        stop_reason,
        lamps,
        evaluations: searched.as_ref().map_or(0, |result| result.evaluations),
        fitness: searched.map(|result| result.fitness),
        unique,
        second,
        contradiction: conflict.map(|Conflict(spot)| field.pos(spot)),
        elapsed: started.elapsed(),
    }
}
