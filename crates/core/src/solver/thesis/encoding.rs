//! How the thesis solver writes lamps as numbers.
//!
//! A wolf's position has one whole number, a *coordinate*, for each clue or cell that it decides.
//! For a clue, the number selects a *placement*: one way to put the missing lamps around it. For a
//! cell, 1 means a lamp and 0 means none.

use rand::seq::IndexedRandom;

use crate::solver::Rng;
use crate::solver::field::{Field, Spot};
use crate::solver::trace::{Way, steps_around};

// The four directions are indices into the result of `Field::neighbours`.
const RIGHT: usize = 0;
const DOWN: usize = 1;
const LEFT: usize = 2;
const UP: usize = 3;

/// Entry `n` lists the placements of `n` lamps around a clue. A placement's number is its index in
/// that list.
const PLACEMENTS: [&[&[usize]]; 5] = [
    &[],
    &[&[RIGHT], &[DOWN], &[LEFT], &[UP]],
    &[&[RIGHT, DOWN], &[DOWN, LEFT], &[LEFT, UP], &[UP, RIGHT], &[RIGHT, LEFT], &[DOWN, UP]],
    &[&[RIGHT, DOWN, LEFT], &[DOWN, LEFT, UP], &[LEFT, UP, RIGHT], &[UP, RIGHT, DOWN]],
    &[&[RIGHT, DOWN, LEFT, UP]],
];

/// The values that one coordinate may take, and the lamps that each value means.
pub struct Domain {
    /// The clue or the cell that the coordinate decides.
    pub at: Spot,
    /// The values whose lamps all fall on undecided cells, in ascending order. Never empty.
    allowed: Vec<u8>,
    /// The lamps of each value, allowed or not, indexed by the value.
    lamps: Vec<Vec<Spot>>,
}

impl Domain {
    /// Returns the domain of a clue, or `None` if the clue needs no more lamps or has no room for
    /// them.
    pub fn around_clue(field: &Field, clue: Spot) -> Option<Self> {
        let needed = field.clue(clue)?.saturating_sub(field.count_around(clue).lamps);
        let neighbours = field.neighbours(clue);

        let mut domain = Self { at: clue, allowed: Vec::new(), lamps: Vec::new() };
        for (value, directions) in PLACEMENTS[usize::from(needed)].iter().enumerate() {
            let lamps: Vec<Spot> =
                directions.iter().map(|&direction| neighbours[direction]).collect();
            if lamps.iter().all(|&lamp| field.is_open(lamp)) {
                domain.allowed.push(value as u8);
            }
            domain.lamps.push(lamps);
        }
        if domain.allowed.is_empty() { None } else { Some(domain) }
    }

    /// Returns the domain of a single cell: 0 for no lamp, and 1 for a lamp.
    pub fn on_cell(cell: Spot) -> Self {
        Self { at: cell, allowed: vec![0, 1], lamps: vec![vec![], vec![cell]] }
    }

    pub fn random_value(&self, rng: &mut Rng) -> u8 {
        *self.allowed.choose(rng).expect("a coordinate has a value")
    }

    /// Converts the real number `x`, at which a wolf's step ended, to an allowed value. `|x|` is
    /// rounded, and used as an index into the allowed values that wraps around at their end.
    pub fn value_for(&self, x: f32) -> u8 {
        let index = steps_around(x) % self.allowed.len() as u8;
        self.allowed[usize::from(index)]
    }

    /// Lists the allowed values with their lamps, for the demo.
    pub fn ways(&self, field: &Field) -> Vec<Way> {
        let mut ways = Vec::new();
        for &number in &self.allowed {
            ways.push(Way { number, lamps: field.positions(self.lamps(number).iter().copied()) });
        }
        ways
    }

    /// Returns the cells on which `value` puts lamps.
    pub fn lamps(&self, value: u8) -> &[Spot] {
        &self.lamps[usize::from(value)]
    }
}

/// Replaces the contents of `lamps` with the `fixed` lamps, followed by the lamps of `position`.
/// `domains` holds the domain of each coordinate of `position`.
pub fn decode(domains: &[Domain], position: &[u8], fixed: &[Spot], lamps: &mut Vec<Spot>) {
    fixed.clone_into(lamps);
    for (domain, &value) in domains.iter().zip(position) {
        for &lamp in domain.lamps(value) {
            lamps.push(lamp);
        }
    }
}
