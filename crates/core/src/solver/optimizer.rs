//! The interface between the search loop and a metaheuristic.

use rand::{Rng as _, RngExt};

use super::Rng;
use super::trace::{Move, Ranking};
use crate::puzzle::Pos;

/// One decision of a position: a clue in stage one, an open cell in stage two.
///
/// Both parts belong in `0.0..1.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coordinate {
    /// Which placement of lamps the decoder tries first.
    pub pick: f32,
    /// When the decoder makes this decision: the lowest goes first.
    pub turn: f32,
}

/// A metaheuristic that proposes positions and is told their fitness.
///
/// The search makes a new optimizer for each population. In epoch 0 it scores a random position
/// for each member, and only calls [`tell`](Self::tell). In each later epoch it calls
/// [`propose`](Self::propose) and then `tell` for each member in turn. Regions, the two stages,
/// restarts and the budget are the search's business.
pub trait Optimizer {
    /// Changes `position`, which holds this member's last one, into the next to score.
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>);

    /// Takes a position as the decoder repaired it, and its fitness. Lower is better, and 0 ends
    /// the search.
    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>);
}

/// Where the search stands, and its seeded random numbers.
#[derive(Debug)]
pub struct Context<'a> {
    /// Whose turn it is, from 0.
    pub member: usize,
    /// How many members there are.
    pub population: usize,
    /// From 0, the random start, up to and including `epochs`.
    pub epoch: usize,
    /// The last epoch of this population.
    pub epochs: usize,
    pub(super) places: &'a [Pos],
    pub(super) faults: &'a [usize],
    pub(super) rng: &'a mut Rng,
    /// The number of the evaluation that scores this member.
    pub(super) evaluation: u64,
    /// Where the wolves note how they moved, if a tracer wants to know.
    pub(super) moves: Option<&'a mut Vec<Move>>,
    /// Where they note who leads, once they have been told a position.
    pub(super) ranking: Option<Ranking>,
}

impl<'a> Context<'a> {
    /// The clue or cell that each coordinate decides.
    pub fn places(&self) -> &'a [Pos] {
        self.places
    }

    /// In [`Optimizer::tell`], the indices of the position's coordinates for which no placement
    /// held. A stage-one position that fails only in stage two has none.
    pub fn faults(&self) -> &'a [usize] {
        self.faults
    }

    pub(super) fn a(&self) -> f32 {
        coefficient_a(self.epoch, self.epochs)
    }

    /// A random number in `0.0..1.0`.
    pub fn random(&mut self) -> f32 {
        random_coordinate(self.rng).pick
    }

    /// A random number in `0..count`.
    pub(super) fn random_index(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count)
    }

    /// A random coordinate.
    pub fn random_coordinate(&mut self) -> Coordinate {
        random_coordinate(self.rng)
    }

    /// A copy of the search's random numbers, for a caller that cannot hold a reference.
    #[doc(hidden)]
    pub fn lend_random_numbers(&self) -> RandomNumbers {
        RandomNumbers(self.rng.clone())
    }

    /// Lets the search go on from where the borrower of its random numbers stopped.
    #[doc(hidden)]
    pub fn take_back(&mut self, numbers: &RandomNumbers) {
        self.rng.clone_from(&numbers.0);
    }
}

/// The random numbers of a [`Context`], while they are lent out.
pub struct RandomNumbers(Rng);

impl RandomNumbers {
    /// The same as [`Context::random`].
    pub fn random(&mut self) -> f32 {
        random_coordinate(&mut self.0).pick
    }

    /// The same as [`Context::random_coordinate`].
    pub fn random_coordinate(&mut self) -> Coordinate {
        random_coordinate(&mut self.0)
    }
}

fn random_coordinate(rng: &mut Rng) -> Coordinate {
    let [pick, turn] = uniform_pair(rng);
    Coordinate { pick, turn }
}

/// The wolves' `a`, which falls from 2 to 0 as the pack turns from searching to attacking.
pub(super) fn coefficient_a(epoch: usize, epochs: usize) -> f32 {
    2.0 * (1.0 - epoch as f32 / epochs.max(1) as f32)
}

/// Two numbers in `0.0..1.0` from one draw.
pub(super) fn uniform_pair(rng: &mut Rng) -> [f32; 2] {
    let bits = rng.next_u64();
    [bits >> 40, bits >> 8 & 0xff_ffff].map(|part| part as f32 / (1 << 24) as f32)
}
