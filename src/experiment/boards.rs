//! The boards of an experiment.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::puzzle::Board;
use crate::solver::{Difficulty, GenerateError, generate};

/// Boards that are reported together, such as those of one level.
pub struct BoardSet {
    pub name: String,
    pub boards: Vec<Board>,
}

impl BoardSet {
    /// `count` boards of each of the twelve ordinary levels.
    pub fn generated(count: u32, seed: u64) -> Result<Vec<Self>, GenerateError> {
        let mut sets = Vec::new();
        for side in [7, 10, 14, 25] {
            for difficulty in [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard] {
                let seeds = (0..count).into_par_iter().map(|index| seed.wrapping_add(index.into()));
                let boards = seeds.map(|seed| generate(side, side, difficulty, seed));
                let name = format!("{side}x{side}-{difficulty}");
                sets.push(Self { name, boards: boards.collect::<Result<_, _>>()? });
            }
        }
        Ok(sets)
    }

    /// Keeps the first `count` boards with so many cells, and says whether any are left.
    pub fn narrow(&mut self, cells: &RangeInclusive<usize>, count: Option<u32>) -> bool {
        self.boards.retain(|board| cells.contains(&board.cells().len()));
        self.boards.truncate(count.map_or(usize::MAX, |count| count as usize));
        !self.boards.is_empty()
    }

    /// From small boards to large, and from easy to hard.
    pub fn sort_key(&self) -> impl Ord + use<> {
        let difficulty = ["easy", "normal", "hard"].iter().position(|it| self.name.contains(it));
        (self.boards.first().map(|board| board.cells().len()), difficulty, self.name.clone())
    }

    pub(super) fn is_10x10_normal(&self) -> bool {
        self.name.to_lowercase().contains("normal")
            && self.boards.iter().all(|board| (board.width(), board.height()) == (10, 10))
    }
}
