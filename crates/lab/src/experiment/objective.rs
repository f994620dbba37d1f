//! The function that a caller's own loop minimizes, with the count of what that loop has spent.

use std::time::Instant;

use lightup_core::whole_board::{NoAnswer, PositionError, WholeBoard};
use lightup_core::{Board, Coordinate, Pos, SolveOptions, SolvedBy, Status};

use super::run::{Best, Outcome, Progress};

/// A [`WholeBoard`] that counts its evaluations and remembers each improvement.
pub struct Objective {
    whole_board: WholeBoard,
    options: SolveOptions,
    started: Instant,
    evaluations: u64,
    improvements: Vec<Best>,
    answer: Option<Vec<Pos>>,
    /// The last position that was evaluated, as the decoder repaired it.
    repaired: Vec<Coordinate>,
}

impl Objective {
    pub fn new(board: &Board, options: &SolveOptions) -> Result<Self, NoAnswer> {
        let started = Instant::now();
        let whole_board = WholeBoard::new(board, options)?;
        let answer = (whole_board.dimension() == 0).then(|| whole_board.lamps());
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

    pub fn budget(&self) -> Option<u64> {
        self.options.budget
    }

    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    /// Empty before the first evaluation.
    pub fn repaired(&self) -> &[Coordinate] {
        &self.repaired
    }

    /// Scores a position, and counts that as an evaluation.
    pub fn evaluate(&mut self, numbers: &[f64]) -> Result<f64, PositionError> {
        let fitness = self.whole_board.evaluate(numbers)?;
        self.evaluations += 1;
        self.whole_board.repaired().clone_into(&mut self.repaired);
        if self.improvements.last().is_none_or(|best| fitness < best.fitness) {
            self.improvements.push(Best { evaluations: self.evaluations, epoch: 0, fitness });
            if fitness == 0.0 {
                self.answer = Some(self.whole_board.lamps());
            }
        }
        Ok(fitness)
    }

    /// The lamps of a position. This is no evaluation.
    pub fn lamps(&mut self, numbers: &[f64]) -> Result<Vec<Pos>, PositionError> {
        self.whole_board.evaluate(numbers)?;
        Ok(self.whole_board.lamps())
    }

    /// Whether there is an answer, or the budget or the time is used up.
    pub fn is_over(&self) -> bool {
        self.answer.is_some()
            || self.options.budget.is_some_and(|budget| self.evaluations >= budget)
            || self.options.time_limit.is_some_and(|limit| self.started.elapsed() >= limit)
    }

    /// What the caller's loop has reached by now.
    pub fn outcome(&self) -> Outcome {
        let finder = if self.evaluations == 0 { SolvedBy::Rules } else { SolvedBy::Custom };
        // Otherwise a loop that soon gave up on the hard boards would get the ERT of the easy ones.
        let charged = match (&self.answer, self.options.budget) {
            (None, Some(budget)) => budget,
            _ => self.evaluations,
        };
        Outcome {
            status: if self.answer.is_some() { Status::Solved } else { Status::GaveUp },
            solved_by: self.answer.as_ref().map(|_| finder),
            lamps: self.answer.clone().unwrap_or_default(),
            evaluations: self.evaluations,
            charged,
            fitness: self.improvements.last().map(|best| best.fitness),
            elapsed: self.started.elapsed(),
            progress: Progress::of_function(&self.improvements, self.evaluations),
        }
    }
}
