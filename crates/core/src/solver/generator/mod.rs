//! Generates boards that have exactly one solution.
//!
//! One attempt has three steps:
//!
//! 1. `layout.rs` scatters walls and lamps, and writes a clue on every wall.
//! 2. `thinning.rs` removes clues, as long as the board can still be solved without guessing. A
//!    board that needs no guess has only one solution.
//! 3. [`grade`] measures the difficulty. If that is not the requested one, the generator starts
//!    over.
//!
//! Solving without guessing uses two kinds of [`Reasoning`]. The three *forcing rules* fill in the
//! cells that follow directly from a clue or from an unlit cell. *Lookahead* tries a lamp or no
//! lamp on a cell, and rules that out if the forcing rules then find a conflict. The more cells
//! need lookahead, the harder a board is.

mod layout;
mod thinning;

use layout::Symmetry;
use rand::seq::SliceRandom;

use super::budget::Deadline;
use super::field::{Field, Spot};
use super::{Rng, seeded_rng};
use crate::puzzle::{Board, BoardError, Cell, Difficulty, Level, Pos};

/// Says why a board could not be generated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The width or the height is outside the allowed range.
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

/// Returns the board that the practice site serves for this level and puzzle ID. The ID is used as
/// the seed.
pub fn practice_board(level: Level, id: u64) -> Result<Board, GenerateError> {
    let (width, height) = level.size().dimensions();
    generate(width, height, level.difficulty(), id)
}

/// Generates a board with exactly one solution. The same arguments always return the same board.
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
    let attempts = max_attempts(Board::area(width, height)?);
    let mut rng = seeded_rng(seed);
    let reasoning =
        if difficulty == Difficulty::Hard { Reasoning::Lookahead } else { Reasoning::Rules };

    for attempt in 0..attempts {
        // A tiny board has few symmetric layouts, so the second half of the attempts does without.
        let symmetry =
            if attempt < attempts / 2 { Symmetry::FourFold } else { Symmetry::Asymmetric };
        let Some(full) = layout::fully_clued(width, height, symmetry, reasoning, &mut rng) else {
            continue;
        };
        let board = remove_clues(&full, difficulty, &mut rng);
        if grade(&board) == Some(difficulty) {
            return Ok(board);
        }
    }
    Err(GenerateError::TooSmall { width, height, difficulty })
}

/// Returns how often to try for a board with `area` cells. A small board gets more attempts,
/// because they are cheap and often miss the difficulty.
fn max_attempts(area: usize) -> usize {
    const CELLS_IN_ALL_ATTEMPTS: usize = 400_000;
    (CELLS_IN_ALL_ATTEMPTS / area).clamp(8, 4_000)
}

/// The reasoning that a player may need to solve a board. Neither kind guesses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reasoning {
    /// The player uses only the three forcing rules.
    Rules,
    /// The player uses the forcing rules and lookahead.
    Lookahead,
}

impl Reasoning {
    /// Decides as much of `field` as this reasoning can, and returns those of `cells` that are
    /// still open (undecided). Panics if the field turns out to have no solution.
    fn apply(self, field: &mut Field, cells: &[Spot]) -> Vec<Spot> {
        field.propagate().expect("the clues come from a solution");
        let mut open: Vec<Spot> =
            cells.iter().copied().filter(|&cell| field.is_open(cell)).collect();
        if self == Self::Lookahead {
            field.look_ahead(&open, Deadline::default()).expect("the clues come from a solution");
            open.retain(|&cell| field.is_open(cell));
        }
        open
    }
}

/// Removes clues in random order from `full`, which has one on every wall, to aim at `difficulty`.
fn remove_clues(full: &Board, difficulty: Difficulty, rng: &mut Rng) -> Board {
    let clues = shuffled_clues(full, rng);
    match difficulty {
        Difficulty::Easy => thinning::thin(full, &clues, Reasoning::Rules),
        Difficulty::Normal => {
            // A normal board needs only a little lookahead. So this makes an easy board, and then
            // tries to remove just a quarter of its clues with lookahead allowed.
            let easy = thinning::thin(full, &clues, Reasoning::Rules);
            let remaining = shuffled_clues(&easy, rng);
            let quarter = &remaining[..remaining.len().div_ceil(4)];
            thinning::thin(&easy, quarter, Reasoning::Lookahead)
        }
        Difficulty::Hard => thinning::thin(full, &clues, Reasoning::Lookahead),
    }
}

/// Returns the places of all clues on `board`, in random order.
fn shuffled_clues(board: &Board, rng: &mut Rng) -> Vec<Pos> {
    let clues = board.iter().filter(|(_, cell)| matches!(cell, Cell::Clue(_)));
    let mut places: Vec<Pos> = clues.map(|(pos, _)| pos).collect();
    places.shuffle(rng);
    places
}

/// Returns how many cells must be decided by lookahead to solve `board`, or `None` if lookahead
/// cannot solve it.
fn lookahead_steps(board: &Board) -> Option<usize> {
    let mut field = Field::new(board);
    field.preprocess().ok()?;
    let steps = field.look_ahead(&field.dark_cells(), Deadline::default()).ok()?;
    let is_solved = field.dark_cells().is_empty();
    is_solved.then_some(steps)
}

/// Returns the difficulty of `board`, judged by how much lookahead it needs for its size.
///
/// Returns `None` if lookahead cannot solve the board, or if the board falls in the gap between
/// normal and hard. That gap keeps the two difficulties clearly apart.
fn grade(board: &Board) -> Option<Difficulty> {
    let white_cells = board.cells().iter().filter(|&&cell| cell == Cell::White).count();
    let most_for_normal = 2 + white_cells / 50;
    let fewest_for_hard = 4 + white_cells / 30;

    let steps = lookahead_steps(board)?;
    if steps == 0 {
        Some(Difficulty::Easy)
    } else if steps <= most_for_normal {
        Some(Difficulty::Normal)
    } else if steps >= fewest_for_hard {
        Some(Difficulty::Hard)
    } else {
        None
    }
}
