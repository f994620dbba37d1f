//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983): one chain, with geometric cooling.
//!
//! The chain starts from the best random member, and takes `population` steps in each epoch.

use super::Scored;
use crate::solver::ring::AGEING;
use crate::solver::{Context, Coordinate, Optimizer, Ring};

/// At first one more fault is accepted about once in three tries, and at the end almost never.
const FIRST_TEMPERATURE: f64 = 1.0;
const LAST_TEMPERATURE: f64 = 0.05;

pub struct Annealing {
    /// Whether it draws afresh around its faults, and lets its position age.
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
            position[context.random_index(position.len())] = context.random_coordinate();
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        if self.encircles {
            self.current.fitness += AGEING;
        }
        let progress = context.epoch as f64 / context.epochs.max(1) as f64;
        let temperature = FIRST_TEMPERATURE * (LAST_TEMPERATURE / FIRST_TEMPERATURE).powf(progress);
        let chance = ((self.current.fitness - fitness) / temperature).exp();
        if chance >= 1.0 || (context.epoch > 0 && f64::from(context.random()) < chance) {
            self.current = Scored::new(position, fitness, context);
        }
    }
}
