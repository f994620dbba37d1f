//! The Ant Colony System (Dorigo and Gambardella, 1997), without heuristic information.
//!
//! A position is a list of coordinates, and each coordinate has two numbers from 0 to 1, its pick
//! and its turn. The range of each number is divided into *bins*, and a *trail* stores how much
//! pheromone lies on each bin. An ant builds a position by choosing a bin for every number, usually
//! the one with the most pheromone. There are two updates:
//!
//! - The *local* update weakens each bin that an ant chooses, so that the next ant tries others.
//! - The *global* update, after each epoch, strengthens the bins of the best position so far.

use super::Scored;
use crate::solver::{Context, Coordinate, Optimizer};

/// The number of bins in a trail. A pick chooses among 2, 3, 4 or 6 placements of lamps, and 12 is
/// a multiple of all those, so no bin straddles two placements.
const BINS: usize = 12;
/// The probability that an ant takes the bin with the most pheromone, instead of drawing one.
const GREED: f32 = 0.9;
/// The share of a bin's pheromone that an update replaces, in both the local and the global update.
const EVAPORATION: f32 = 0.1;

/// The pheromone on each bin of one number.
type Trail = [f32; BINS];

/// The trails for the two numbers of one coordinate.
#[derive(Clone)]
struct CoordinateTrails {
    pick: Trail,
    turn: Trail,
}

/// The optimizer behind `--solver aco`.
#[derive(Default)]
pub struct AntColony {
    trails: Vec<CoordinateTrails>,
    /// The pheromone with which every bin starts. The local update moves a bin back towards this.
    initial_pheromone: f32,
    best: Scored,
}

impl Optimizer for AntColony {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        for (coordinate, trails) in position.iter_mut().zip(&mut self.trails) {
            coordinate.pick = follow_trail(&mut trails.pick, self.initial_pheromone, context);
            coordinate.turn = follow_trail(&mut trails.turn, self.initial_pheromone, context);
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        self.best.keep_if_no_worse(position, fitness);
        let is_end_of_epoch = context.member + 1 >= context.population;
        if !is_end_of_epoch {
            return;
        }

        // A lower fitness is better, and lays more pheromone.
        let deposit = 1.0 / self.best.fitness as f32;
        if context.epoch == 0 {
            self.initial_pheromone = deposit / position.len() as f32;
            let trail = [self.initial_pheromone; BINS];
            self.trails = vec![CoordinateTrails { pick: trail, turn: trail }; position.len()];
        }
        for (best, trails) in self.best.position.iter().zip(&mut self.trails) {
            lay_pheromone(&mut trails.pick, best.pick, deposit);
            lay_pheromone(&mut trails.turn, best.turn, deposit);
        }
    }
}

/// Chooses a bin of `trail`, applies the local update to it, and returns a random number within it.
fn follow_trail(trail: &mut Trail, initial_pheromone: f32, context: &mut Context<'_>) -> f32 {
    let bin = choose_bin(trail, context);
    trail[bin] += EVAPORATION * (initial_pheromone - trail[bin]);

    let number = (bin as f32 + context.random()) / BINS as f32;
    // Rounding could make the number exactly 1, which is out of range.
    number.min(1.0_f32.next_down())
}

/// Applies the global update to the bin that contains `number`.
fn lay_pheromone(trail: &mut Trail, number: f32, deposit: f32) {
    let bin = ((number * BINS as f32) as usize).min(BINS - 1);
    trail[bin] += EVAPORATION * (deposit - trail[bin]);
}

/// Chooses a bin by the paper's "pseudorandom proportional rule". Usually that is the bin with the
/// most pheromone. Otherwise it is a random bin, with odds in proportion to the pheromone.
fn choose_bin(trail: &Trail, context: &mut Context<'_>) -> usize {
    let strongest = (0..BINS).max_by(|&a, &b| trail[a].total_cmp(&trail[b])).unwrap_or(0);
    if context.random() < GREED {
        return strongest;
    }

    let mut remaining = context.random() * trail.iter().sum::<f32>();
    for (bin, pheromone) in trail.iter().enumerate() {
        remaining -= pheromone;
        if remaining < 0.0 {
            return bin;
        }
    }
    // Rounding errors can leave a little over after the last bin.
    strongest
}
