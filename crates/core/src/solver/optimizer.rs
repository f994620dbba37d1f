//! The interface between the search loop and an optimizer, such as a wolf pack.
//!
//! An optimizer knows nothing about Light Up. It proposes a *position*, which is a list of
//! [`Coordinate`]s. The search's *decoder* turns that into lamps, and the optimizer is told the
//! position's *fitness*, which measures how far it is from an answer. The optimizer works on a
//! *population* of positions, and moves each *member* of it once per *epoch*.

use rand::{Rng as _, RngExt};

use super::Rng;
use super::trace::{Move, Ranking};
use crate::puzzle::Pos;

/// One decision within a position. In stage one of a search it places the lamps around a clue, and
/// in stage two it decides whether a cell gets a lamp.
///
/// Both numbers should be in `0.0..1.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coordinate {
    /// Selects which of the possible placements of lamps the decoder tries first.
    pub pick: f32,
    /// Says when the decoder makes this decision. The coordinate with the lowest turn goes first.
    pub turn: f32,
}

/// A metaheuristic that proposes positions and is told their fitness.
///
/// The search creates a new optimizer for each population. In epoch 0 it scores a random position
/// for each member, and only calls [`tell`](Self::tell). In each later epoch it calls
/// [`propose`](Self::propose) and then `tell` for each member in turn. The search itself takes care
/// of splitting the board into regions, the two stages, restarts and the budget.
pub trait Optimizer {
    /// Writes the next position of the current member into `position`, which holds that member's
    /// previous position when this is called.
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>);

    /// Receives the current member's position and its fitness. Lower is better, and 0 is an answer.
    ///
    /// The position may differ from the proposed one, because the decoder repairs lamps that break
    /// a rule.
    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>);
}

/// Tells an optimizer how far the search has got, and provides its seeded random numbers.
#[derive(Debug)]
pub struct Context<'a> {
    /// The index of the current member of the population.
    pub member: usize,
    /// The number of members.
    pub population: usize,
    /// The current epoch. It runs from 0, the random start, up to and including `epochs`.
    pub epoch: usize,
    /// The number of this population's last epoch.
    pub epochs: usize,
    pub(super) places: &'a [Pos],
    pub(super) faults: &'a [usize],
    pub(super) rng: &'a mut Rng,
    /// The number of the evaluation that scores the current member, counted over the whole board.
    pub(super) evaluation: u64,
    /// If this is `Some`, a wolf pack records in it how the current wolf moved, for the demo.
    pub(super) moves: Option<&'a mut Vec<Move>>,
    /// A wolf pack stores its three best positions here in [`Optimizer::tell`], for the demo.
    pub(super) ranking: Option<Ranking>,
}

impl<'a> Context<'a> {
    /// Returns the clue or cell that each coordinate decides.
    pub fn places(&self) -> &'a [Pos] {
        self.places
    }

    /// Returns the indices of the coordinates for which every placement of lamps broke a rule.
    ///
    /// The list is filled only during [`Optimizer::tell`]. It is empty for a stage-one position
    /// that met all clues, even if stage two then failed.
    pub fn faults(&self) -> &'a [usize] {
        self.faults
    }

    /// Returns the value of [`coefficient_a`] for the current epoch.
    pub(super) fn a(&self) -> f32 {
        coefficient_a(self.epoch, self.epochs)
    }

    /// Returns a random number in `0.0..1.0`.
    pub fn random(&mut self) -> f32 {
        random_coordinate(self.rng).pick
    }

    /// Returns a random number in `0..count`.
    pub(super) fn random_index(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count)
    }

    /// Returns a coordinate with a random pick and a random turn.
    pub fn random_coordinate(&mut self) -> Coordinate {
        random_coordinate(self.rng)
    }

    /// Returns a copy of the search's random number generator, for an optimizer written in Python,
    /// which cannot hold a reference. Pass the copy to [`Self::take_back`] after using it.
    #[doc(hidden)]
    pub fn lend_random_numbers(&self) -> RandomNumbers {
        RandomNumbers(self.rng.clone())
    }

    /// Replaces the search's random number generator with the copy that was lent out, so that the
    /// search does not repeat the numbers that were drawn from the copy.
    #[doc(hidden)]
    pub fn take_back(&mut self, numbers: &RandomNumbers) {
        self.rng.clone_from(&numbers.0);
    }
}

/// A copy of a search's random number generator. See [`Context::lend_random_numbers`].
pub struct RandomNumbers(Rng);

impl RandomNumbers {
    /// Returns a random number, exactly as [`Context::random`] would.
    pub fn random(&mut self) -> f32 {
        random_coordinate(&mut self.0).pick
    }

    /// Returns a random coordinate, exactly as [`Context::random_coordinate`] would.
    pub fn random_coordinate(&mut self) -> Coordinate {
        random_coordinate(&mut self.0)
    }
}

fn random_coordinate(rng: &mut Rng) -> Coordinate {
    let [pick, turn] = uniform_pair(rng);
    Coordinate { pick, turn }
}

/// Returns the Grey Wolf Optimizer's step size `a`. It falls from 2 in epoch 0 to 0 in the last
/// epoch, so the wolves explore widely at first and stay near the best positions at the end.
pub(super) fn coefficient_a(epoch: usize, epochs: usize) -> f32 {
    2.0 * (1.0 - epoch as f32 / epochs.max(1) as f32)
}

/// Returns two random numbers in `0.0..1.0`. For speed, both come from a single 64-bit draw.
pub(super) fn uniform_pair(rng: &mut Rng) -> [f32; 2] {
    let bits = rng.next_u64();
    let high_half = (bits >> 32) as u32;
    let low_half = bits as u32;
    [to_fraction(high_half), to_fraction(low_half)]
}

/// Turns random bits into a number in `0.0..1.0`. Only the top 24 bits are used, because that is
/// the precision of an `f32`.
fn to_fraction(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}
