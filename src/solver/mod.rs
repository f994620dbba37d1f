//! The solvers and the generator.

mod exact;
mod field;
mod forcing;
mod generator;
pub mod gwo;
mod options;
mod pack;
mod regions;
mod search;
mod solution;
pub mod thesis;
pub mod trace;
mod watch;

use std::time::Instant;

use rand::SeedableRng;

pub use generator::{GenerateError, generate};
pub use options::{Difficulty, SolveOptions, Solver};
pub use solution::{Solution, SolvedBy, Status};

use crate::puzzle::Board;
use field::Field;
use forcing::Conflict;
use trace::{Event, Observer};

/// A generator that gives the same numbers for a seed on every platform.
type Rng = rand::rngs::Xoshiro256PlusPlus;

fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// Solves a board.
///
/// ```
/// use lightup_bot::{Board, SolveOptions, Status, solve};
///
/// let board: Board = "3x3:d2cB".parse()?;
/// let solution = solve(&board, &SolveOptions::default());
/// assert_eq!(solution.status, Status::Solved);
/// assert_eq!(board.check(&solution.lamps), Ok(()));
/// # Ok::<(), lightup_bot::ParseError>(())
/// ```
pub fn solve(board: &Board, options: &SolveOptions) -> Solution {
    solve_observed(board, options, &mut ())
}

/// Solves a board, and tells `observer` each thing that the solver does.
pub fn solve_observed(
    board: &Board,
    options: &SolveOptions,
    observer: &mut impl Observer,
) -> Solution {
    solve_with_design(board, options, gwo::Design::FULL, observer).0
}

/// How the wolves fared.
struct Hunted {
    solved: bool,
    /// The best fitness that they reached.
    fitness: f64,
    evaluations: u64,
}

/// Solves with any design of the improved pack. Also returns the wolves' last fitness, if they ran.
pub fn solve_with_design(
    board: &Board,
    options: &SolveOptions,
    design: gwo::Design,
    observer: &mut impl Observer,
) -> (Solution, Option<f64>) {
    let started = Instant::now();
    let mut field = Field::new(board);
    let mut conflict = None;
    if options.preprocess {
        conflict = field.preprocess().err();
        field.report_forced(observer);
    }

    let (mut solved_by, mut hunted) = (None, None);
    if conflict.is_none() {
        if options.preprocess && field.is_full() {
            solved_by = Some(SolvedBy::Rules);
        } else if let Some((by, hunt)) =
            release_wolves(board, &mut field, options, design, observer)
        {
            solved_by = hunt.solved.then_some(by);
            hunted = Some(hunt);
        }
    }

    let is_exact = options.solver == Solver::Exact;
    let fell_back = solved_by.is_none() && !is_exact && options.fallback;
    if fell_back {
        observer.see(Event::Fallback);
    }
    if solved_by.is_none() && conflict.is_none() && (is_exact || fell_back) {
        if !options.preprocess {
            conflict = field.preprocess().err();
        }
        solved_by = (conflict.is_none() && exact::finish(&mut field)).then_some(SolvedBy::Exact);
    }

    let (status, lamps) = match solved_by {
        Some(_) => (Status::Solved, field.lamps()),
        None if is_exact || fell_back => (Status::Unsolvable, Vec::new()),
        None => (Status::GaveUp, Vec::new()),
    };
    let judged = options.unique && status == Status::Solved;
    let second = if judged { exact::second_answer(board, &lamps) } else { None };
    let solution = Solution {
        status,
        solved_by,
        fell_back,
        lamps,
        evaluations: hunted.as_ref().map_or(0, |hunt| hunt.evaluations),
        unique: judged.then_some(second.is_none()),
        second,
        contradiction: conflict.map(|Conflict(spot)| field.pos(spot)),
        elapsed: started.elapsed(),
    };
    (solution, hunted.map(|hunt| hunt.fitness))
}

/// Runs the chosen pack, if one was chosen and can run.
fn release_wolves(
    board: &Board,
    field: &mut Field,
    options: &SolveOptions,
    design: gwo::Design,
    observer: &mut impl Observer,
) -> Option<(SolvedBy, Hunted)> {
    // A clue without room belongs to no region, and without preprocessing nobody has looked at it.
    let lacks_room = |spot| field.clue(spot).is_some_and(|clue| clue > field.count_around(spot).1);
    if !options.preprocess && field.spots().any(lacks_room) {
        return None;
    }
    match options.solver {
        Solver::Gwo => Some((SolvedBy::Gwo, gwo::hunt(field, options, design, observer))),
        Solver::Thesis => Some((SolvedBy::Thesis, thesis::hunt(board, field, options, observer))),
        Solver::Exact => None,
    }
}
