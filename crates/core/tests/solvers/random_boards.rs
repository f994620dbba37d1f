//! Random boards for the tests. Unlike the generator's boards, these may have many solutions or
//! none.

use lightup_core::{Board, Cell};
use proptest::prelude::*;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

/// Describes a random board.
pub struct Recipe {
    pub width: usize,
    pub height: usize,
    /// The probability that a cell is a wall.
    pub wall_chance: f64,
    /// The probability that a wall has a clue.
    pub clue_chance: f64,
    /// How many walls get a clue that is off by one, which often makes the board unsolvable.
    pub false_clues: usize,
    pub seed: u64,
}

impl Recipe {
    /// Scatters walls, lights the board with random lamps, and writes clues that count those lamps.
    pub fn build(&self) -> Board {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let mut cells = vec![Cell::White; self.width * self.height];
        for cell in &mut cells {
            if rng.random_bool(self.wall_chance) {
                *cell = Cell::Wall;
            }
        }
        let walls_only = Board::new(self.width, self.height, cells.clone()).unwrap();

        let mut random_order: Vec<usize> = (0..cells.len()).collect();
        random_order.shuffle(&mut rng);
        let is_lamp = light_board(&walls_only, &random_order);

        random_order.retain(|&index| cells[index] == Cell::Wall);
        for (walls_done, index) in random_order.into_iter().enumerate() {
            let neighbours = walls_only.neighbours(walls_only.pos(index));
            let lamps = neighbours.filter(|&pos| is_lamp[walls_only.index(pos)]).count() as u8;
            if walls_done < self.false_clues {
                cells[index] = Cell::Clue(if lamps == 0 { 1 } else { lamps - 1 });
            } else if rng.random_bool(self.clue_chance) {
                cells[index] = Cell::Clue(lamps);
            }
        }
        Board::new(self.width, self.height, cells).unwrap()
    }
}

/// Visits the cells in the given `order` of their indices, and puts a lamp on each white cell that
/// is still unlit. Returns for each cell whether it got a lamp.
fn light_board(board: &Board, order: &[usize]) -> Vec<bool> {
    let mut is_lamp = vec![false; board.cells().len()];
    for &index in order {
        if board.cells()[index] == Cell::White {
            let is_lit = board.seen_from(board.pos(index)).any(|pos| is_lamp[board.index(pos)]);
            is_lamp[index] = !is_lit;
        }
    }
    is_lamp
}

/// Returns a proptest strategy for random boards with sides of up to `max_side` cells.
pub fn boards_up_to(max_side: usize) -> impl Strategy<Value = Board> {
    let sides = 1..=max_side;
    let wall_chances = 0.05..0.45;
    let clue_chances = 0.2..=1.0;
    let false_clue_counts = 0..4_usize;
    (sides.clone(), sides, wall_chances, clue_chances, false_clue_counts, any::<u64>()).prop_map(
        |(width, height, wall_chance, clue_chance, false_clues, seed)| {
            Recipe { width, height, wall_chance, clue_chance, false_clues, seed }.build()
        },
    )
}
