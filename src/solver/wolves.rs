//! What both wolf solvers share: the three leaders, and the step that follows them.

use super::Rng;
use super::optimizer::uniform_pair;

/// A position in the search space, and how good it is. Lower fitness is better.
#[derive(Clone, Debug)]
pub struct Member<T> {
    pub position: Vec<T>,
    pub fitness: f64,
}

/// Alpha, beta and delta: the three best positions seen, best first.
#[derive(Clone, Default)]
pub struct Leaders<T>(Vec<Member<T>>);

impl<T: Copy + PartialEq> Leaders<T> {
    /// Lets a wolf take its rank among the leaders. Returns that rank, from 0, if it has one.
    /// On a tie the newcomer wins, so that the pack can drift across a plateau.
    pub fn offer(&mut self, position: &[T], fitness: f64) -> Option<usize> {
        let rank = self.0.iter().take_while(|leader| leader.fitness < fitness).count();
        if rank == 3 || self.0.iter().any(|leader| leader.position == position) {
            return None;
        }
        let spare = if self.0.len() == 3 { self.0.pop() } else { None };
        let mut kept = spare.map_or_else(Vec::new, |wolf| wolf.position);
        position.clone_into(&mut kept);
        self.0.insert(rank, Member { position: kept, fitness });
        Some(rank)
    }

    pub fn ranked(&self) -> &[Member<T>] {
        &self.0
    }

    /// The positions of alpha, beta and delta, once a wolf has been offered. While there are fewer
    /// than three leaders, the last stands in for the rest.
    pub fn positions(&self) -> [&[T]; 3] {
        [0, 1, 2].map(|rank| &*self.0[rank.min(self.0.len() - 1)].position)
    }
}

/// The optimizer's `a`, which falls from 2 to 0 as the pack turns from searching to attacking.
pub fn coefficient_a(epoch: usize, epochs: usize) -> f32 {
    2.0 * (1.0 - epoch as f32 / epochs.max(1) as f32)
}

/// Where one leader draws a coordinate `x`: to `leader - A·|C·leader - x|`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Pull {
    /// `r1` and `r2`.
    pub random: [f32; 2],
    pub leader: f32,
    pub big_a: f32,
    pub big_c: f32,
    pub target: f32,
}

/// The wolf step of Mirjalili, Mirjalili and Lewis (2014). `x` goes to the [`mean`] of these.
pub fn pulls(x: f32, leaders: [f32; 3], a: f32, rng: &mut Rng) -> [Pull; 3] {
    leaders.map(|leader| {
        let [r1, r2] = uniform_pair(rng);
        let (big_a, big_c) = (2.0 * a * r1 - a, 2.0 * r2);
        Pull {
            random: [r1, r2],
            leader,
            big_a,
            big_c,
            target: leader - big_a * (big_c * leader - x).abs(),
        }
    })
}

pub fn mean(pulls: [Pull; 3]) -> f32 {
    pulls.iter().map(|pull| pull.target).sum::<f32>() / 3.0
}
