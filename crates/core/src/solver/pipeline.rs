//! The steps by which every board is solved, whichever solver was chosen.
//!
//! 1. Preprocessing applies the forcing rules, which is enough for an easy board.
//! 2. The chosen solver searches for the remaining lamps. A search uses random numbers, and may
//!    give up.
//! 3. The exact solver runs if the user chose it, or as the fallback after a search gave up.
//! 4. If the user asked whether the answer is unique, the exact solver looks for a second one.
//!
//! The steps share a [`Field`], the working copy of the board on which they place their lamps.

use std::time::{Duration, Instant};

use super::budget::Deadline;
use super::field::Field;
use super::forcing::Conflict;
use super::search::{self, NewOptimizer};
use super::trace::Event;
use super::{Solution, SolveOptions, SolvedBy, Status, StopReason, Tracer, exact, thesis};
use crate::puzzle::Board;

/// The solver that runs first after preprocessing.
#[derive(Clone, Copy)]
pub enum Method<'a> {
    /// An optimizer in the shared search loop. If it succeeds, it is reported as `solved_by`.
    Optimizer {
        solved_by: SolvedBy,
        new_optimizer: NewOptimizer<'a>,
    },
    Thesis,
    Exact,
}

/// The result of a search by an optimizer or by the thesis solver.
pub struct SearchResult {
    /// This is `Ok` if the search solved the board, and otherwise says why it gave up.
    pub outcome: Result<(), StopReason>,
    /// The best (lowest) fitness that the search reached.
    pub fitness: f64,
    /// How many guesses the search scored.
    pub evaluations: u64,
}

/// Solves `board` by the four steps that the top of this file lists.
pub fn run(
    board: &Board,
    options: &SolveOptions,
    method: Method<'_>,
    tracer: &mut dyn Tracer,
) -> Solution {
    let started = Instant::now();
    let mut pipeline = Pipeline::new(board, options);

    if pipeline.prepare(tracer).is_ok() {
        if options.preprocess && pipeline.field.is_full() {
            pipeline.solution.solved_by = Some(SolvedBy::Rules);
        } else {
            pipeline.search(method, tracer);
        }
    }
    if pipeline.needs_exact_solver(method) {
        pipeline.run_exact_solver();
    }
    pipeline.conclude();
    if options.unique && pipeline.solution.status == Status::Solved {
        pipeline.check_uniqueness();
    }
    Solution { elapsed: started.elapsed(), ..pipeline.solution }
}

/// The state that the steps share while they solve one board.
struct Pipeline<'a> {
    board: &'a Board,
    options: &'a SolveOptions,
    deadline: Deadline<'a>,
    field: Field,
    /// The result so far. Its status is "gave up" until a step finds out more.
    solution: Solution,
}

impl<'a> Pipeline<'a> {
    fn new(board: &'a Board, options: &'a SolveOptions) -> Self {
        Self {
            board,
            options,
            deadline: Deadline::new(options.time_limit, &options.cancellation),
            field: Field::new(board),
            solution: Solution {
                status: Status::GaveUp,
                solved_by: None,
                fell_back: false,
                stop_reason: None,
                lamps: Vec::new(),
                evaluations: 0,
                fitness: None,
                unique: None,
                second: None,
                contradiction: None,
                elapsed: Duration::ZERO,
            },
        }
    }

    /// Prepares the field for a search, by preprocessing it unless that is turned off. An error
    /// means that the board has no answer, so a search would be pointless.
    fn prepare(&mut self, tracer: &mut dyn Tracer) -> Result<(), Conflict> {
        let prepared = self.field.prepare(self.options.preprocess);
        if self.options.preprocess {
            if let Err(Conflict(spot)) = prepared {
                self.solution.contradiction = Some(self.field.pos(spot));
            }
            tracer.event(&|| Event::Preprocessed(self.field.forced_moves()));
        }
        prepared
    }

    /// Runs the search of an optimizer or of the thesis solver, and records its result. Does
    /// nothing for the exact solver, which has its own step.
    fn search(&mut self, method: Method<'_>, tracer: &mut dyn Tracer) {
        let (board, options, deadline) = (self.board, self.options, self.deadline);
        let field = &mut self.field;

        let (solver, result) = match method {
            Method::Optimizer { solved_by, new_optimizer } => {
                // Without the fallback, the user wants no help from the exact solver at all.
                let is_unsolvable = || options.fallback && exact::quickly_refutes(board, deadline);
                let result =
                    search::run(field, options, new_optimizer, deadline, &is_unsolvable, tracer);
                (solved_by, result)
            }
            Method::Thesis => {
                (SolvedBy::Thesis, thesis::run(board, field, options, deadline, tracer))
            }
            Method::Exact => return,
        };

        self.solution.evaluations = result.evaluations;
        self.solution.fitness = Some(result.fitness);
        match result.outcome {
            Ok(()) => self.solution.solved_by = Some(solver),
            Err(reason) => self.solution.stop_reason = Some(reason),
        }
    }

    fn needs_exact_solver(&self, method: Method<'_>) -> bool {
        let is_solved = self.solution.solved_by.is_some();
        let is_out_of_time = self.solution.stop_reason == Some(StopReason::TimeLimit);
        let is_allowed = self.options.fallback || matches!(method, Method::Exact);
        is_allowed && !is_solved && !is_out_of_time
    }

    /// Lets the exact solver finish the field or prove that it has no answer, and records which.
    fn run_exact_solver(&mut self) {
        let search_has_run = self.solution.fitness.is_some();
        self.solution.fell_back = search_has_run;

        // The exact solver needs a preprocessed field, even if the search had to do without one.
        if !self.options.preprocess
            && let Err(Conflict(spot)) = self.field.preprocess()
        {
            self.solution.contradiction = Some(self.field.pos(spot));
        }
        if self.solution.contradiction.is_some() {
            self.solution.status = Status::Unsolvable;
            return;
        }

        match exact::finish(&mut self.field, self.deadline) {
            Ok(exact::Outcome::Solved) => self.solution.solved_by = Some(SolvedBy::Exact),
            Ok(exact::Outcome::NoAnswer) => self.solution.status = Status::Unsolvable,
            Err(reason) => self.solution.stop_reason = Some(reason),
        }
    }

    /// Completes the solution with the lamps if a solver found them, or with a reason for giving
    /// up.
    fn conclude(&mut self) {
        if self.solution.solved_by.is_some() {
            self.solution.status = Status::Solved;
            self.solution.lamps = self.field.lamps();
        } else if self.solution.status == Status::GaveUp && self.solution.stop_reason.is_none() {
            // No solver has run, because `prepare` found a conflict and the fallback is off.
            self.solution.stop_reason = Some(StopReason::Contradiction);
        }
    }

    /// Looks for a second answer. If time runs out first, the status changes to "gave up", but the
    /// solution keeps the lamps of the first answer.
    fn check_uniqueness(&mut self) {
        match exact::second_answer(self.board, &self.solution.lamps, self.deadline) {
            Ok(second) => {
                self.solution.unique = Some(second.is_none());
                self.solution.second = second;
            }
            Err(reason) => {
                self.solution.status = Status::GaveUp;
                self.solution.stop_reason = Some(reason);
            }
        }
    }
}
