//! What both wolf solvers share: the three leaders, and the step that follows them.

use rand::Rng as _;

use super::Rng;

/// A position in the search space, and how good it is. Lower fitness is better.
#[derive(Clone, Debug)]
pub struct Wolf<T> {
    pub position: Vec<T>,
    pub fitness: f64,
}

/// Alpha, beta and delta: the three best positions seen, best first.
#[derive(Clone)]
pub struct Leaders<T>(Vec<Wolf<T>>);

impl<T: Copy + PartialEq> Leaders<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Lets a wolf take its rank among the leaders. Returns whether it is the new alpha.
    /// On a tie the newcomer wins, so that the pack can drift across a plateau.
    pub fn offer(&mut self, position: &[T], fitness: f64) -> bool {
        let rank = self.0.iter().take_while(|leader| leader.fitness < fitness).count();
        if rank == 3 || self.fitness_of(position).is_some() {
            return false;
        }
        let spare = if self.0.len() == 3 { self.0.pop() } else { None };
        let mut kept = spare.map_or_else(Vec::new, |wolf| wolf.position);
        position.clone_into(&mut kept);
        self.0.insert(rank, Wolf { position: kept, fitness });
        rank == 0
    }

    /// The fitness of the leader that stands at `position`, if one does.
    pub fn fitness_of(&self, position: &[T]) -> Option<f64> {
        self.0.iter().find(|leader| leader.position == position).map(|leader| leader.fitness)
    }

    pub fn ranked(&self) -> &[Wolf<T>] {
        &self.0
    }

    /// The positions of alpha, beta and delta, once a wolf has been offered. While there are fewer
    /// than three leaders, the last stands in for the rest.
    pub fn positions(&self) -> [&[T]; 3] {
        [0, 1, 2].map(|rank| &*self.0[rank.min(self.0.len() - 1)].position)
    }
}

/// The optimizer's `a`, which falls from 2 to 0 as the pack turns from searching to attacking.
pub fn reach(epoch: usize, epochs: usize) -> f32 {
    2.0 * (1.0 - epoch as f32 / epochs.max(1) as f32)
}

/// The wolf step of Mirjalili, Mirjalili and Lewis (2014), for one coordinate `x`.
pub fn encircle(x: f32, leaders: [f32; 3], a: f32, rng: &mut Rng) -> f32 {
    let pulls = leaders.map(|leader| {
        let [r1, r2] = uniform_pair(rng);
        leader - (2.0 * a * r1 - a) * (2.0 * r2 * leader - x).abs()
    });
    pulls.iter().sum::<f32>() / 3.0
}

/// Two numbers in [0, 1) for the price of one draw.
pub fn uniform_pair(rng: &mut Rng) -> [f32; 2] {
    let bits = rng.next_u64();
    [bits >> 40, bits >> 8 & 0xff_ffff].map(|part| part as f32 / (1 << 24) as f32)
}

/// The population that was asked for, held to what fits in memory with so many coordinates.
pub fn population_within_memory(population: usize, coordinates: usize) -> usize {
    const MOST_COORDINATES: usize = 1 << 24;
    population.min(MOST_COORDINATES / coordinates.max(16)).max(1)
}
