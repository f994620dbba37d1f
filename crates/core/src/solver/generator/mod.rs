//! Makes boards with one solution: walls and lamps first, then as few clues as will do. A board
//! that misses its grade is made anew.

mod layout;
mod thinning;

use rand::seq::SliceRandom;

use super::budget::Deadline;
use super::field::{Field, Spot};
use super::{Difficulty, Rng};
use crate::puzzle::{Board, BoardError, Cell, Level};

/// Why no board was made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No board has this size.
    #[error(transparent)]
    Size(#[from] BoardError),
    /// The board is too small or too narrow to be this difficult.
    #[error(
        "found no {difficulty} board of {width}x{height}; make its sides longer, or ask for an \
         easier one"
    )]
    TooSmall {
        /// The width asked for.
        width: usize,
        /// The height asked for.
        height: usize,
        /// The difficulty asked for.
        difficulty: Difficulty,
    },
}

/// The board that the practice site serves at this level under this ID, which is its seed.
pub fn practice_board(level: Level, id: u64) -> Result<Board, GenerateError> {
    let (width, height) = level.size().dimensions();
    generate(width, height, level.difficulty(), id)
}

/// Makes a board with one solution. The same arguments give the same board.
///
/// ```
/// use lightup_core::{Difficulty, SolveOptions, SolvedBy, generate, solve};
///
/// let board = generate(10, 10, Difficulty::Easy, 1)?;
/// assert_eq!(solve(&board, &SolveOptions::default()).solved_by, Some(SolvedBy::Rules));
/// # Ok::<(), lightup_core::GenerateError>(())
/// ```
pub fn generate(
    width: usize,
    height: usize,
    difficulty: Difficulty,
    seed: u64,
) -> Result<Board, GenerateError> {
    let area = Board::area(width, height)?;
    let mut rng = super::rng(seed);
    let attempts = (400_000 / area).clamp(8, 4_000);
    let reasoning =
        if difficulty == Difficulty::Hard { Reasoning::Lookahead } else { Reasoning::Rules };
    for attempt in 0..attempts {
        // A tiny board has too few symmetric layouts to choose from.
        let symmetric = attempt < attempts / 2;
        let Some(full) = layout::fully_clued(width, height, symmetric, reasoning, &mut rng) else {
            continue;
        };
        let board = drop_clues(&full, difficulty, &mut rng);
        if grade(&board) == Some(difficulty) {
            return Ok(board);
        }
    }
    Err(GenerateError::TooSmall { width, height, difficulty })
}

/// What a player may use. Neither guesses, so a board that either finishes has one solution.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reasoning {
    Rules,
    Lookahead,
}

impl Reasoning {
    /// Reasons about `cells` on a field that has a solution, and returns those that stay open.
    fn leaves_open(self, field: &mut Field, cells: &[Spot]) -> Vec<Spot> {
        let still_open = |field: &Field, cells: &[Spot]| -> Vec<Spot> {
            cells.iter().copied().filter(|&cell| field.is_open(cell)).collect()
        };
        field.propagate().expect("the clues come from a solution");
        let open = still_open(field, cells);
        if self == Self::Rules {
            return open;
        }
        field.look_ahead(&open, Deadline::default()).expect("the clues come from a solution");
        still_open(field, &open)
    }
}

fn drop_clues(full: &Board, difficulty: Difficulty, rng: &mut Rng) -> Board {
    let shuffled_clues = |board: &Board, rng: &mut Rng| {
        let clues = board.iter().filter(|(_, cell)| matches!(cell, Cell::Clue(_)));
        let mut clues: Vec<_> = clues.map(|(pos, _)| pos).collect();
        clues.shuffle(rng);
        clues
    };
    let clues = shuffled_clues(full, rng);
    match difficulty {
        Difficulty::Easy => thinning::thin(full, &clues, Reasoning::Rules),
        Difficulty::Normal => {
            let easy = thinning::thin(full, &clues, Reasoning::Rules);
            let clues = shuffled_clues(&easy, rng);
            thinning::thin(&easy, &clues[..clues.len().div_ceil(4)], Reasoning::Lookahead)
        }
        Difficulty::Hard => thinning::thin(full, &clues, Reasoning::Lookahead),
    }
}

/// How many cells lookahead must decide to finish a board, if it can.
fn lookahead_steps(board: &Board) -> Option<usize> {
    let mut field = Field::new(board);
    field.preprocess().ok()?;
    let steps = field.look_ahead(&field.dark_cells(), Deadline::default()).ok()?;
    field.dark_cells().is_empty().then_some(steps)
}

/// A board between normal and hard has no grade, which keeps the two clearly apart.
fn grade(board: &Board) -> Option<Difficulty> {
    let whites = board.cells().iter().filter(|&&cell| cell == Cell::White).count();
    match lookahead_steps(board)? {
        0 => Some(Difficulty::Easy),
        steps if steps <= 2 + whites / 50 => Some(Difficulty::Normal),
        steps if steps >= 4 + whites / 30 => Some(Difficulty::Hard),
        _ => None,
    }
}
