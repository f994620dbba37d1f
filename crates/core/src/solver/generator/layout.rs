//! The generator's first step: it lays out walls and lamps, and writes a clue on every wall.
//!
//! The walls are scattered at random. Lamps are then placed at random until every cell is lit, and
//! each wall gets the number of lamps beside it as its clue. Even with all those clues, some parts
//! of the board may not be solvable without guessing. The lamps in those parts are placed again,
//! and if that keeps failing, each such part gets an extra wall.

use rand::seq::{IndexedRandom, SliceRandom};

use super::Reasoning;
use crate::puzzle::{Board, Cell, Pos};
use crate::solver::Rng;
use crate::solver::field::{Field, Spot};
use crate::solver::regions::Region;

/// Each unsolvable part of the board gets an extra wall after this many tries with new lamps.
const TRIES_PER_EXTRA_WALL: usize = 6;

/// Says whether the walls form a symmetric pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symmetry {
    /// A square board looks the same after a quarter turn. Any other board looks the same when it
    /// is mirrored left to right or top to bottom.
    FourFold,
    Asymmetric,
}

/// Returns how many walls a board with `area` cells has on puzzle-light-up.com. Walls make up a
/// fifth of its small boards, and two fifths of its largest.
fn typical_wall_count(area: usize) -> f64 {
    let share = (0.2 + area as f64 / 6_000.0).min(0.4);
    share * area as f64
}

/// Returns a board that has a clue on every wall, and that `reasoning` can solve without guessing.
/// Returns `None` if that would take too many walls.
pub fn fully_clued(
    width: usize,
    height: usize,
    symmetry: Symmetry,
    reasoning: Reasoning,
    rng: &mut Rng,
) -> Option<Board> {
    let mut walls = Walls::scatter(width, height, symmetry, rng);
    let mut lamps = Vec::new();
    let mut tries = 0;
    while !walls.are_too_many() {
        tries += 1;
        let board = walls.place_lamps_and_write_clues(&mut lamps, rng);

        let mut field = Field::new(&board);
        field.preprocess().ok()?;
        let dark = field.dark_cells();
        let undecided = reasoning.apply(&mut field, &dark);
        if undecided.is_empty() {
            return Some(board);
        }

        // The next try keeps only the lamps that the reasoning found.
        lamps.retain(|&lamp| !field.is_open(lamp));
        if tries % TRIES_PER_EXTRA_WALL == 0 {
            for unsolved_part in Region::split(&field) {
                let random_cell = *unsolved_part.cells.choose(rng)?;
                walls.add(field.pos(random_cell));
            }
        }
    }
    None
}

/// A board that has walls, but no clues yet.
struct Walls {
    width: usize,
    height: usize,
    symmetry: Symmetry,
    /// All cells of the board, row by row.
    cells: Vec<Cell>,
    /// The number of walls in `cells`.
    count: usize,
}

impl Walls {
    /// Scatters walls at random over an empty board.
    fn scatter(width: usize, height: usize, symmetry: Symmetry, rng: &mut Rng) -> Self {
        let area = width * height;
        let mut walls = Self { width, height, symmetry, cells: vec![Cell::White; area], count: 0 };
        let mut places: Vec<Pos> = walls.to_board().iter().map(|(pos, _)| pos).collect();
        places.shuffle(rng);

        // This stops a little short of the typical count, because extra walls may be added later.
        let target = (0.98 * typical_wall_count(area)) as usize;
        for pos in places {
            if walls.count + 1 >= target {
                break;
            }
            walls.add(pos);
        }
        walls
    }

    /// Returns whether this layout should be abandoned because of its number of walls.
    fn are_too_many(&self) -> bool {
        let area = self.cells.len();
        if self.count == area {
            return true;
        }
        // An asymmetric layout is the generator's last resort, so it need not look typical.
        let typical = typical_wall_count(area);
        let limit = (typical + 4.0).max(1.25 * typical);
        self.symmetry == Symmetry::FourFold && self.count as f64 > limit
    }

    /// Adds a wall at `pos`, and the other three walls that the symmetry requires, if there is one.
    fn add(&mut self, pos: Pos) {
        let Pos { row, col } = pos;
        self.add_single(row, col);
        if self.symmetry == Symmetry::Asymmetric {
            return;
        }

        let mirrored_row = self.height - 1 - row;
        let mirrored_col = self.width - 1 - col;
        self.add_single(mirrored_row, mirrored_col);
        if self.width == self.height {
            // These are the quarter turns to the right and to the left.
            self.add_single(col, mirrored_row);
            self.add_single(mirrored_col, row);
        } else {
            self.add_single(row, mirrored_col);
            self.add_single(mirrored_row, col);
        }
    }

    fn add_single(&mut self, row: usize, col: usize) {
        let cell = &mut self.cells[row * self.width + col];
        if *cell == Cell::White {
            *cell = Cell::Wall;
            self.count += 1;
        }
    }

    fn to_board(&self) -> Board {
        Board::new(self.width, self.height, self.cells.clone()).expect("the size was checked")
    }

    /// Adds random lamps to `lamps` until the board is lit, and returns the board with a matching
    /// clue on every wall. Any old lamp that a new wall has covered is dropped from `lamps`.
    fn place_lamps_and_write_clues(&self, lamps: &mut Vec<Spot>, rng: &mut Rng) -> Board {
        let without_clues = self.to_board();
        let mut field = Field::new(&without_clues);
        field.place_lamps_where_open(lamps);

        let mut dark = field.dark_cells();
        dark.shuffle(rng);
        field.place_lamps_where_open(&dark);
        *lamps = field.lamps_since(0).collect();

        let cells = without_clues.iter().map(|(pos, cell)| match cell {
            Cell::White => Cell::White,
            _ => Cell::Clue(field.count_around(field.spot(pos)).lamps),
        });
        Board::new(self.width, self.height, cells.collect()).expect("the size was checked")
    }
}
