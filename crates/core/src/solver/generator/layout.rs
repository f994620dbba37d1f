//! Lays out walls and lamps so that, with a clue on every wall, reasoning finds the lamps.

use rand::seq::{IndexedRandom, SliceRandom};

use super::Reasoning;
use crate::puzzle::{Board, Cell, Pos};
use crate::solver::Rng;
use crate::solver::field::{Field, Spot};
use crate::solver::regions::Region;

/// How often the lamps of an unclear region move before a wall is added to it.
const TRIES_PER_WALL: usize = 6;

/// The share of walls on puzzle-light-up.com: a fifth on small boards, two fifths on the largest.
fn wall_share(area: usize) -> f64 {
    (0.2 + area as f64 / 6_000.0).min(0.4)
}

/// A board with a clue on every wall that `reasoning` solves, unless that took too many walls.
pub fn fully_clued(
    width: usize,
    height: usize,
    symmetric: bool,
    reasoning: Reasoning,
    rng: &mut Rng,
) -> Option<Board> {
    let area = width * height;
    let mut walls = Walls { width, height, symmetric, cells: vec![Cell::White; area], count: 0 };
    let wanted = wall_share(area) * area as f64;
    let mut places: Vec<Pos> = walls.board().iter().map(|(pos, _)| pos).collect();
    places.shuffle(rng);
    for pos in places {
        if walls.count + 1 >= (0.98 * wanted) as usize {
            break;
        }
        walls.add(pos);
    }

    let too_many = (wanted + 4.0).max(1.25 * wanted);
    let mut lamps = Vec::new();
    for round in 1.. {
        if walls.count == area || symmetric && walls.count as f64 > too_many {
            break;
        }
        let board = walls.clued(&mut lamps, rng);
        let mut field = Field::new(&board);
        field.preprocess().ok()?;
        let dark = field.dark_cells();
        if reasoning.leaves_open(&mut field, &dark).is_empty() {
            return Some(board);
        }
        lamps.retain(|&lamp| !field.is_open(lamp));
        if round % TRIES_PER_WALL == 0 {
            for region in Region::split(&field) {
                walls.add(field.pos(*region.cells.choose(rng)?));
            }
        }
    }
    None
}

struct Walls {
    width: usize,
    height: usize,
    symmetric: bool,
    cells: Vec<Cell>,
    count: usize,
}

impl Walls {
    /// Adds a wall and its images: quarter turns on a square board, mirror images on any other.
    fn add(&mut self, Pos { row, col }: Pos) {
        let (far_row, far_col) = (self.height - 1 - row, self.width - 1 - col);
        let images = if self.width == self.height {
            [(row, col), (col, far_row), (far_row, far_col), (far_col, row)]
        } else {
            [(row, col), (row, far_col), (far_row, far_col), (far_row, col)]
        };
        for &(row, col) in &images[..if self.symmetric { 4 } else { 1 }] {
            let was = std::mem::replace(&mut self.cells[row * self.width + col], Cell::Wall);
            self.count += usize::from(was == Cell::White);
        }
    }

    fn board(&self) -> Board {
        Board::new(self.width, self.height, self.cells.clone()).expect("the size was checked")
    }

    /// Keeps what it can of `lamps`, lights the rest at random, and writes a clue on every wall.
    fn clued(&self, lamps: &mut Vec<Spot>, rng: &mut Rng) -> Board {
        let bare = self.board();
        let mut field = Field::new(&bare);
        let light = |field: &mut Field, cells: &[Spot]| {
            for &cell in cells {
                if field.is_open(cell) {
                    field.choose(cell, true);
                }
            }
        };
        light(&mut field, lamps);
        let mut dark = field.dark_cells();
        dark.shuffle(rng);
        light(&mut field, &dark);
        *lamps = field.lamps_since(0).collect();

        let cells = bare.iter().map(|(pos, cell)| match cell {
            Cell::White => Cell::White,
            _ => Cell::Clue(field.count_around(field.spot(pos)).0),
        });
        Board::new(self.width, self.height, cells.collect()).expect("the size was checked")
    }
}
