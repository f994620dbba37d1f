//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983), with geometric cooling.
//!
//! The optimizer keeps one current position (a guess), and proposes small changes to it. It always
//! accepts a change that is no worse. It accepts a worse one with a probability that falls with
//! the *temperature*, and the temperature falls over the epochs.
//!
//! The first current position is the best of the random ones in epoch 0. The population size only
//! sets how many changes are tried in each later epoch.

use super::Scored;
use crate::solver::ring::AGEING;
use crate::solver::{Context, Coordinate, Optimizer, Ring};

/// At this temperature, a position whose fitness is worse by 1 is accepted about one time in three.
const FIRST_TEMPERATURE: f64 = 1.0;
/// At this temperature, a position whose fitness is worse by 1 is almost never accepted.
const LAST_TEMPERATURE: f64 = 0.05;

/// The optimizer behind `--solver anneal`.
pub struct Annealing {
    /// True with `--step encircle`. Changes are then made around the places where the current
    /// position failed, and its fitness worsens with each step so that it is replaced in the end.
    encircles: bool,
    current: Scored,
}

impl Annealing {
    pub fn new(encircles: bool) -> Self {
        Self { encircles, current: Scored::default() }
    }
}

impl Optimizer for Annealing {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        position.copy_from_slice(&self.current.position);
        if self.encircles {
            Ring::Shrinking.redraw(position, &self.current.faults, context);
        } else {
            let replacement = context.random_coordinate();
            let index = context.random_index(position.len());
            position[index] = replacement;
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        if self.encircles {
            self.current.fitness += AGEING;
        }

        // A lower fitness is better, so the chance is at least 1 if the new position is no worse.
        let improvement = self.current.fitness - fitness;
        let chance = (improvement / temperature(context)).exp();
        let may_accept_worse = context.epoch > 0;
        if chance >= 1.0 || (may_accept_worse && f64::from(context.random()) < chance) {
            self.current = Scored::new(position, fitness, context);
        }
    }
}

/// Returns the temperature of the current epoch. It falls by the same factor in every epoch.
fn temperature(context: &Context<'_>) -> f64 {
    let progress = context.epoch as f64 / context.epochs.max(1) as f64;
    FIRST_TEMPERATURE * (LAST_TEMPERATURE / FIRST_TEMPERATURE).powf(progress)
}
