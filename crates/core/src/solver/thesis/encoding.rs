//! How the thesis writes lamps as numbers.

use rand::seq::IndexedRandom;

use crate::solver::Rng;
use crate::solver::field::{Field, Spot};
use crate::solver::trace::{Way, steps_around};

/// For each count of lamps, the placements in the order of their numbers. The directions are
/// right, down, left and up.
const PLACEMENTS: [&[&[usize]]; 5] = [
    &[],
    &[&[0], &[1], &[2], &[3]],
    &[&[0, 1], &[1, 2], &[2, 3], &[3, 0], &[0, 2], &[1, 3]],
    &[&[0, 1, 2], &[1, 2, 3], &[2, 3, 0], &[3, 0, 1]],
    &[&[0, 1, 2, 3]],
];

/// The values that one coordinate of a wolf may take, and the lamps that each stands for.
pub struct Domain {
    /// The clue or the cell.
    pub at: Spot,
    allowed: Vec<u8>,
    lamps: Vec<Vec<Spot>>,
}

impl Domain {
    /// Stage one: the placements around a clue, if it needs lamps and has room for them.
    pub fn around_clue(field: &Field, clue: Spot) -> Option<Self> {
        let needed = field.clue(clue)?.saturating_sub(field.count_around(clue).0);
        let around = field.neighbours(clue);
        let lamps: Vec<Vec<Spot>> = PLACEMENTS[usize::from(needed)]
            .iter()
            .map(|directions| directions.iter().map(|&direction| around[direction]).collect())
            .collect();
        let is_allowed =
            |&number: &u8| lamps[usize::from(number)].iter().all(|&it| field.is_open(it));
        let allowed: Vec<u8> = (0..lamps.len() as u8).filter(is_allowed).collect();
        (!allowed.is_empty()).then_some(Self { at: clue, allowed, lamps })
    }

    /// Stage two: no lamp on a cell, or one.
    pub fn on_cell(cell: Spot) -> Self {
        Self { at: cell, allowed: vec![0, 1], lamps: vec![vec![], vec![cell]] }
    }

    pub fn random(&self, rng: &mut Rng) -> u8 {
        *self.allowed.choose(rng).expect("a coordinate has a value")
    }

    /// The value for the point `x` at which a step ended.
    pub fn nearest(&self, x: f32) -> u8 {
        self.allowed[usize::from(steps_around(x) % self.allowed.len() as u8)]
    }

    /// The allowed values in their order, for a tracer.
    pub fn ways(&self, field: &Field) -> Vec<Way> {
        let way =
            |&number: &u8| Way { number, lamps: field.positions(self.lamps(number).to_vec()) };
        self.allowed.iter().map(way).collect()
    }

    pub fn lamps(&self, value: u8) -> &[Spot] {
        &self.lamps[usize::from(value)]
    }
}
