//! The solvers and the generator.

mod options;
mod solution;
pub mod trace;

pub use options::{Difficulty, SolveOptions, Solver};
pub use solution::{Solution, SolvedBy, Status};

use crate::puzzle::Board;

/// Solves a board.
pub fn solve(board: &Board, options: &SolveOptions) -> Solution {
    solve_observed(board, options, &mut ())
}

/// Solves a board, and tells `observer` each thing that the solver does.
pub fn solve_observed(_: &Board, _: &SolveOptions, _: &mut impl trace::Observer) -> Solution {
    unimplemented!()
}

/// Why no board was made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {}

/// Makes a board with one solution.
pub fn generate(
    _width: usize,
    _height: usize,
    _: Difficulty,
    _seed: u64,
) -> Result<Board, GenerateError> {
    unimplemented!()
}
