//! The boards of an experiment.

use std::ops::RangeInclusive;
use std::sync::Arc;

use lightup_core::{Board, Cell, GenerateError, Level, Pos, practice_board};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

/// Boards that are reported together, such as those of one level.
#[derive(Clone)]
pub struct BoardSet {
    pub name: String,
    /// Where it comes from. The sets of one collection are also reported together.
    pub collection: String,
    pub(super) boards: Vec<Arc<Numbered>>,
}

pub(super) struct Numbered {
    /// Its place in its file, from 1.
    pub number: usize,
    pub board: Board,
    pub game_id: String,
}

impl BoardSet {
    pub fn new(name: String, collection: String, boards: Vec<Board>) -> Self {
        let numbered = |(board, number): (Board, usize)| {
            Arc::new(Numbered { number, game_id: board.game_id(), board })
        };
        Self { name, collection, boards: boards.into_iter().zip(1..).map(numbered).collect() }
    }

    /// Large open boards with many answers, on which preprocessing does little.
    pub(super) fn random(side: usize, count: usize, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let boards = (0..count).map(|_| random_board(side, &mut rng));
        let name = format!("random-{side}x{side}");
        Self::new(name.clone(), name, boards.collect())
    }

    /// Every second board from the one at index `first`, and `most` at most.
    pub(super) fn half(&self, first: usize, most: usize) -> Self {
        let boards = self.boards.iter().skip(first).step_by(2).take(most).cloned();
        Self { boards: boards.collect(), ..self.clone() }
    }

    pub fn generated(level: Level, count: u32, seed: u64) -> Result<Self, GenerateError> {
        let seeds = (0..count).into_par_iter().map(|index| seed.wrapping_add(index.into()));
        let boards = seeds.map(|seed| practice_board(level, seed));
        Ok(Self::new(level.to_string(), "generated".into(), boards.collect::<Result<_, _>>()?))
    }

    /// Keeps the first `count` boards with so many cells, and says whether any are left.
    pub fn narrow(&mut self, cells: &RangeInclusive<usize>, count: Option<u32>) -> bool {
        self.boards.retain(|it| cells.contains(&it.board.cells().len()));
        self.boards.truncate(count.map_or(usize::MAX, |count| count as usize));
        !self.boards.is_empty()
    }

    /// From small boards to large, and from easy to hard.
    pub fn sort_key(&self) -> impl Ord + use<> {
        let difficulty = ["easy", "normal", "hard"].iter().position(|it| self.name.contains(it));
        (self.boards.first().map(|it| it.board.cells().len()), difficulty, self.name.clone())
    }
}

/// Walls on 10 to 20% of the cells, lamps at random, and clues on half to all of the walls.
fn random_board(side: usize, rng: &mut impl Rng) -> Board {
    let board = |cells| Board::new(side, side, cells).expect("the side is within the limit");
    let (walls, clues) = (rng.random_range(0.1..0.2), rng.random_range(0.5..1.0));
    let cell = |_| if rng.random_bool(walls) { Cell::Wall } else { Cell::White };
    let bare = board((0..side * side).map(cell).collect());

    let mut whites: Vec<Pos> =
        bare.iter().filter(|it| it.1 == Cell::White).map(|it| it.0).collect();
    whites.shuffle(rng);
    let mut is_lamp = vec![false; side * side];
    for pos in whites {
        is_lamp[bare.index(pos)] = !bare.seen_from(pos).any(|seen| is_lamp[bare.index(seen)]);
    }
    let lamps_beside = |pos| bare.neighbours(pos).filter(|&it| is_lamp[bare.index(it)]).count();
    let cells = bare.iter().map(|(pos, cell)| match cell {
        Cell::Wall if rng.random_bool(clues) => Cell::Clue(lamps_beside(pos) as u8),
        cell => cell,
    });
    board(cells.collect())
}
