//! The boards that an experiment solves.
//!
//! Boards come in *board sets*, such as the boards of one file or of one level. The board sets from
//! one source, such as one folder, form a *collection*. An experiment reports on each board set,
//! and on each collection as a whole.

use std::ops::RangeInclusive;
use std::sync::Arc;

use lightup_core::{Board, Cell, GenerateError, Level, Pos, practice_board};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

/// A named list of boards that are reported together, such as the boards of one level.
#[derive(Clone)]
pub struct BoardSet {
    pub name: String,
    /// The name of the boards' source, such as a folder or "generated".
    pub collection: String,
    pub(super) boards: Vec<Arc<NumberedBoard>>,
}

/// A board, with the number and the game ID that identify it in the CSV file of results.
pub(super) struct NumberedBoard {
    /// The board's position in its board set before any boards were filtered out, counted from 1.
    pub number: usize,
    pub board: Board,
    pub game_id: String,
}

impl NumberedBoard {
    pub fn cell_count(&self) -> usize {
        self.board.cells().len()
    }
}

impl BoardSet {
    pub fn new(name: String, collection: String, boards: Vec<Board>) -> Self {
        let mut numbered = Vec::new();
        for (index, board) in boards.into_iter().enumerate() {
            let game_id = board.game_id();
            numbered.push(Arc::new(NumberedBoard { number: index + 1, board, game_id }));
        }
        Self { name, collection, boards: numbered }
    }

    /// Generates `count` boards of a level. The first board is made from `seed`, and each further
    /// board from the next seed.
    pub fn generated(level: Level, count: u32, seed: u64) -> Result<Self, GenerateError> {
        let boards = (0..count)
            .into_par_iter()
            .map(|index| practice_board(level, seed.wrapping_add(index.into())))
            .collect::<Result<_, _>>()?;
        Ok(Self::new(level.to_string(), "generated".into(), boards))
    }

    /// Makes `count` random square boards, which form a collection of their own. Such boards have
    /// few walls and many answers, so preprocessing settles little and leaves a long search.
    pub(super) fn random(side: usize, count: usize, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut boards = Vec::new();
        for _ in 0..count {
            boards.push(random_board(side, &mut rng));
        }
        let name = format!("random-{side}x{side}");
        Self::new(name.clone(), name, boards)
    }

    /// Returns a copy with only the first, third, fifth (and so on) board, up to `limit` boards.
    pub(super) fn odd_boards(&self, limit: usize) -> Self {
        let boards = self.boards.iter().step_by(2).take(limit).cloned().collect();
        Self { boards, ..self.clone() }
    }

    /// Returns a copy with only the second, fourth, sixth (and so on) board.
    pub(super) fn even_boards(&self) -> Self {
        let boards = self.boards.iter().skip(1).step_by(2).cloned().collect();
        Self { boards, ..self.clone() }
    }

    /// Removes the boards whose number of cells is outside `cell_range`. If there is a `limit`,
    /// only that many of the remaining boards are kept.
    pub fn narrow(&mut self, cell_range: &RangeInclusive<usize>, limit: Option<u32>) {
        self.boards.retain(|board| cell_range.contains(&board.cell_count()));
        if let Some(limit) = limit {
            self.boards.truncate(limit as usize);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.boards.is_empty()
    }

    /// Returns a key that sorts board sets by the size of their first board, then by the difficulty
    /// that their name mentions, and then by name.
    pub fn sort_key(&self) -> impl Ord + use<> {
        let size = self.boards.first().map(|board| board.cell_count());
        let difficulty =
            ["easy", "normal", "hard"].iter().position(|word| self.name.contains(word));
        (size, difficulty, self.name.clone())
    }
}

/// Returns a random square board that has at least one answer.
///
/// Walls cover 10 to 20% of the cells. Lamps are placed at random until the board is lit, and 50 to
/// 100% of the walls then get the clue that matches those lamps.
fn random_board(side: usize, rng: &mut impl Rng) -> Board {
    let square_board = |cells| Board::new(side, side, cells).expect("the side is within the limit");
    let wall_share = rng.random_range(0.1..0.2);
    let clue_share = rng.random_range(0.5..1.0);

    let mut cells = Vec::new();
    for _ in 0..side * side {
        cells.push(if rng.random_bool(wall_share) { Cell::Wall } else { Cell::White });
    }
    let layout = square_board(cells);
    let is_lamp = random_lamps(&layout, rng);

    let mut cells_with_clues = Vec::new();
    for (pos, cell) in layout.iter() {
        if cell == Cell::Wall && rng.random_bool(clue_share) {
            let lamps = layout.neighbours(pos).filter(|&beside| is_lamp[layout.index(beside)]);
            cells_with_clues.push(Cell::Clue(lamps.count() as u8));
        } else {
            cells_with_clues.push(cell);
        }
    }
    square_board(cells_with_clues)
}

/// Visits the white cells in a random order, and puts a lamp on each cell that is still dark.
/// Returns whether each cell has a lamp, indexed by [`Board::index`].
fn random_lamps(board: &Board, rng: &mut impl Rng) -> Vec<bool> {
    let mut white_cells: Vec<Pos> =
        board.iter().filter(|&(_, cell)| cell == Cell::White).map(|(pos, _)| pos).collect();
    white_cells.shuffle(rng);

    let mut is_lamp = vec![false; board.cells().len()];
    for pos in white_cells {
        let is_lit = board.seen_from(pos).any(|seen| is_lamp[board.index(seen)]);
        if !is_lit {
            is_lamp[board.index(pos)] = true;
        }
    }
    is_lamp
}
