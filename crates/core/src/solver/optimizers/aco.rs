//! The Ant Colony System (Dorigo and Gambardella, 1997), with no heuristic information.

use super::Scored;
use crate::solver::{Context, Coordinate, Optimizer};

/// An ant chooses each number from this many ranges, which 2, 3, 4 and 6 placements all divide.
const BINS: usize = 12;
/// How often an ant takes the strongest trail, and does not draw one.
const GREED: f32 = 0.9;
/// For both the local and the global update.
const EVAPORATION: f32 = 0.1;

#[derive(Default)]
pub struct AntColony {
    /// For each coordinate, the pheromone on the bins of its pick and of its turn.
    trails: Vec<[[f32; BINS]; 2]>,
    initial: f32,
    best: Scored,
}

impl Optimizer for AntColony {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        for (coordinate, trails) in position.iter_mut().zip(&mut self.trails) {
            let [pick, turn] = trails.each_mut().map(|trail| {
                let bin = choose(trail, context);
                trail[bin] += EVAPORATION * (self.initial - trail[bin]);
                ((bin as f32 + context.random()) / BINS as f32).min(1.0_f32.next_down())
            });
            *coordinate = Coordinate { pick, turn };
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        self.best.keep_if_no_worse(position, fitness);
        if context.member + 1 < context.population {
            return;
        }
        // After each epoch, only the best ant so far lays pheromone.
        let deposit = 1.0 / self.best.fitness as f32;
        if context.epoch == 0 {
            self.initial = deposit / position.len() as f32;
            self.trails = vec![[[self.initial; BINS]; 2]; position.len()];
        }
        for (best, trails) in self.best.position.iter().zip(&mut self.trails) {
            for (value, trail) in [best.pick, best.turn].into_iter().zip(trails) {
                let bin = ((value * BINS as f32) as usize).min(BINS - 1);
                trail[bin] += EVAPORATION * (deposit - trail[bin]);
            }
        }
    }
}

/// The pseudorandom proportional rule.
fn choose(trail: &[f32; BINS], context: &mut Context<'_>) -> usize {
    let strongest = (0..BINS).max_by(|&a, &b| trail[a].total_cmp(&trail[b])).unwrap_or(0);
    if context.random() < GREED {
        return strongest;
    }
    let mut left = context.random() * trail.iter().sum::<f32>();
    let drawn = trail.iter().position(|pheromone| {
        left -= pheromone;
        left < 0.0
    });
    drawn.unwrap_or(strongest)
}
