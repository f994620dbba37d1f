//! What both wolf solvers share: the three leaders, and the step that follows them.

use super::Rng;
use super::optimizer::uniform_pair;
use super::trace::{Leader, Pull, Ranking};

/// A position in the search space, and how good it is. Lower fitness is better.
#[derive(Clone, Debug)]
pub struct Member<T> {
    pub position: Vec<T>,
    pub fitness: f64,
    /// The number of the evaluation that scored it.
    pub evaluation: u64,
}

/// Alpha, beta and delta: the three best positions seen, best first.
#[derive(Clone, Default)]
pub struct Leaders<T>(Vec<Member<T>>);

impl<T: Copy + PartialEq> Leaders<T> {
    /// Lets a wolf take its rank among the leaders. Returns that rank, from 0, if it has one.
    /// On a tie the newcomer wins, so that the pack can drift across a plateau.
    pub fn offer(&mut self, position: &[T], fitness: f64, evaluation: u64) -> Option<usize> {
        let rank = self.0.iter().take_while(|leader| leader.fitness < fitness).count();
        if rank == 3 || self.0.iter().any(|leader| leader.position == position) {
            return None;
        }
        let spare = if self.0.len() == 3 { self.0.pop() } else { None };
        let mut kept = spare.map_or_else(Vec::new, |wolf| wolf.position);
        position.clone_into(&mut kept);
        self.0.insert(rank, Member { position: kept, fitness, evaluation });
        Some(rank)
    }

    pub fn ranked(&self) -> &[Member<T>] {
        &self.0
    }

    pub fn ranking(&self) -> Ranking {
        [0, 1, 2].map(|rank| Some(Leader { evaluation: self.0.get(rank)?.evaluation, age: 0.0 }))
    }

    /// The positions of alpha, beta and delta, once a wolf has been offered. While there are fewer
    /// than three leaders, the last stands in for the rest.
    pub fn positions(&self) -> [&[T]; 3] {
        [0, 1, 2].map(|rank| &*self.0[rank.min(self.0.len() - 1)].position)
    }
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
