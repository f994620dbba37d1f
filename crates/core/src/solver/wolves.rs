//! The parts of the Grey Wolf Optimizer that the solvers `gwo` and `thesis` share.
//!
//! In that method (Mirjalili, Mirjalili and Lewis, 2014), each wolf holds a guess called a
//! *position*, which is a list of coordinates. The three best positions so far are the *leaders*,
//! named alpha, beta and delta. In each step, every leader *pulls* a wolf's coordinate towards a
//! point near its own, and the wolf moves to the mean of those three points.

use super::Rng;
use super::optimizer::uniform_pair;
use super::trace::{Leader, Pull, Ranking};

const LEADER_COUNT: usize = 3;

/// A position and its score. `T` is the type of one coordinate.
#[derive(Clone, Debug)]
pub struct Wolf<T> {
    pub position: Vec<T>,
    /// Lower is better.
    pub fitness: f64,
    /// The number of the evaluation that scored this position, by which the demo identifies it.
    pub evaluation: u64,
}

/// Alpha, beta and delta: the three best different positions so far, best first.
#[derive(Clone, Default)]
pub struct Leaders<T>(Vec<Wolf<T>>);

impl<T: Copy + PartialEq> Leaders<T> {
    /// Makes `position` a leader if it is among the best three and is not a leader already.
    /// Returns true if it became a leader.
    ///
    /// On a tie the new position wins, so that the pack keeps moving when no wolf improves.
    pub fn offer(&mut self, position: &[T], fitness: f64, evaluation: u64) -> bool {
        let rank = self.0.iter().take_while(|leader| leader.fitness < fitness).count();
        if rank == LEADER_COUNT || self.0.iter().any(|leader| leader.position == position) {
            return false;
        }

        // If the last leader must make room, its buffer is reused to save an allocation.
        let mut buffer = Vec::new();
        if self.0.len() == LEADER_COUNT {
            buffer = self.0.remove(LEADER_COUNT - 1).position;
        }
        position.clone_into(&mut buffer);
        self.0.insert(rank, Wolf { position: buffer, fitness, evaluation });
        true
    }

    /// Returns the best leader, or `None` if no position has been offered yet.
    pub fn alpha(&self) -> Option<&Wolf<T>> {
        self.0.first()
    }

    /// Describes the leaders for the demo.
    pub fn ranking(&self) -> Ranking {
        let mut ranking = Ranking::default();
        for (entry, leader) in ranking.iter_mut().zip(&self.0) {
            *entry = Some(Leader { evaluation: leader.evaluation, age: 0.0 });
        }
        ranking
    }

    /// Returns the positions of alpha, beta and delta. While there are fewer than three leaders,
    /// the last one is repeated. Panics if there is no leader yet.
    pub fn positions(&self) -> [&[T]; LEADER_COUNT] {
        let last_rank = self.0.len() - 1;
        std::array::from_fn(|rank| self.0[rank.min(last_rank)].position.as_slice())
    }
}

/// Computes where each of the three leaders pulls the coordinate `x`, by the published formula.
///
/// `leaders` holds the leaders' values of the same coordinate. `a` falls from 2 to 0 during a
/// search, and limits how far from its leader a target can be.
pub fn pulls(x: f32, leaders: [f32; 3], a: f32, rng: &mut Rng) -> [Pull; 3] {
    leaders.map(|leader| {
        let [r1, r2] = uniform_pair(rng);
        let big_a = 2.0 * a * r1 - a;
        let big_c = 2.0 * r2;
        let target = leader - big_a * (big_c * leader - x).abs();
        Pull { random: [r1, r2], leader, big_a, big_c, target }
    })
}

/// Returns the mean of the three targets, which is where the wolf moves.
pub fn mean_target(pulls: [Pull; 3]) -> f32 {
    pulls.iter().map(|pull| pull.target).sum::<f32>() / 3.0
}
