//! The function that a user's own optimization loop minimizes.
//!
//! The loop proposes *positions*. A position is a list of numbers from 0 to 1, which the decoder in
//! [`WholeBoard`] turns into lamps. Scoring one position is an *evaluation*. The score is called
//! the fitness, and a fitness of 0 means that the lamps solve the board. We cannot see inside the
//! loop, so all that an experiment learns about it is recorded here.

use std::time::Instant;

use lightup_core::whole_board::{NoAnswer, PositionError, WholeBoard};
use lightup_core::{Board, Coordinate, Pos, SolveOptions, SolvedBy, Status};

use super::search::{Improvement, Outcome, Progress};

/// A [`WholeBoard`] that counts its evaluations and records each improvement of the fitness.
pub struct Objective {
    whole_board: WholeBoard,
    options: SolveOptions,
    started: Instant,
    evaluations: u64,
    improvements: Vec<Improvement>,
    /// The lamps that solve the board, once they have been found.
    answer: Option<Vec<Pos>>,
    /// The last position that was evaluated, as the decoder repaired it.
    repaired: Vec<Coordinate>,
}

impl Objective {
    /// Prepares the board, and starts the clock for the time limit. Returns an error if the board
    /// breaks a rule before any guess is made.
    pub fn new(board: &Board, options: &SolveOptions) -> Result<Self, NoAnswer> {
        let started = Instant::now();
        let whole_board = WholeBoard::new(board, options)?;
        let is_solved_by_preprocessing = whole_board.dimension() == 0;
        let answer = if is_solved_by_preprocessing { Some(whole_board.lamps()) } else { None };
        Ok(Self {
            whole_board,
            options: options.clone(),
            started,
            evaluations: 0,
            improvements: Vec::new(),
            answer,
            repaired: Vec::new(),
        })
    }

    pub fn whole_board(&self) -> &WholeBoard {
        &self.whole_board
    }

    /// Returns the number of evaluations that the loop may make, or `None` if there is no limit.
    pub fn budget(&self) -> Option<u64> {
        self.options.budget
    }

    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    /// Returns the last position that was evaluated, with the changes that the decoder made to
    /// avoid breaking rules. The slice is empty before the first evaluation.
    pub fn repaired(&self) -> &[Coordinate] {
        &self.repaired
    }

    /// Returns the fitness of a position, and counts one evaluation.
    pub fn evaluate(&mut self, position: &[f64]) -> Result<f64, PositionError> {
        let fitness = self.whole_board.evaluate(position)?;
        self.evaluations += 1;
        self.whole_board.repaired().clone_into(&mut self.repaired);

        let is_best_so_far = self.improvements.last().is_none_or(|best| fitness < best.fitness);
        if is_best_so_far {
            // The user's loop reports no epochs, so the epoch is always 0.
            let improvement = Improvement { evaluations: self.evaluations, epoch: 0, fitness };
            self.improvements.push(improvement);
            if fitness == 0.0 {
                self.answer = Some(self.whole_board.lamps());
            }
        }
        Ok(fitness)
    }

    /// Returns the lamps that a position decodes to. This does not count as an evaluation.
    pub fn lamps(&mut self, position: &[f64]) -> Result<Vec<Pos>, PositionError> {
        self.whole_board.evaluate(position)?;
        Ok(self.whole_board.lamps())
    }

    /// Returns whether the loop should stop, because it has found an answer or has used up its
    /// budget or its time.
    pub fn is_over(&self) -> bool {
        self.answer.is_some()
            || self.options.budget.is_some_and(|budget| self.evaluations >= budget)
            || self.options.time_limit.is_some_and(|limit| self.started.elapsed() >= limit)
    }

    /// Returns the result of the user's loop, as if the loop ended now.
    pub fn outcome(&self) -> Outcome {
        let (status, solved_by) = if self.answer.is_none() {
            (Status::GaveUp, None)
        } else if self.evaluations == 0 {
            (Status::Solved, Some(SolvedBy::Rules))
        } else {
            (Status::Solved, Some(SolvedBy::Custom))
        };

        // A failed loop is charged its whole budget. Otherwise a loop could look efficient in the
        // statistics merely by giving up early on the hard boards.
        let charged_evaluations = match (&self.answer, self.options.budget) {
            (None, Some(budget)) => budget,
            _ => self.evaluations,
        };

        Outcome {
            status,
            solved_by,
            lamps: self.answer.clone().unwrap_or_default(),
            evaluations: self.evaluations,
            charged_evaluations,
            fitness: self.improvements.last().map(|best| best.fitness),
            elapsed: self.started.elapsed(),
            progress: Progress::for_function(&self.improvements, self.evaluations),
        }
    }
}
