//! Particle swarm optimization, with a global best and constriction (Clerc and Kennedy, 2002).
//!
//! Each particle holds a position (a guess), which is a list of coordinates with two numbers each,
//! the pick and the turn. Every number has a velocity. In each step, that velocity is pulled
//! towards the particle's own best position and towards the best position of the whole swarm.

use super::Scored;
use crate::solver::{Context, Coordinate, Optimizer};

/// The factor that damps the velocity in each step. The value is the paper's.
const CONSTRICTION: f32 = 0.7298;
/// How strongly the two best positions attract a particle. The value is the paper's.
const ACCELERATION: f32 = 2.05;

/// The velocities of the two numbers of one coordinate.
struct Velocity {
    pick: f32,
    turn: f32,
}

/// What the swarm remembers about one member. The search loop stores its current position.
struct Particle {
    velocities: Vec<Velocity>,
    best: Scored,
}

impl Particle {
    /// Creates a particle whose starting velocity would carry it from `position` halfway to a
    /// random point.
    fn new(position: &[Coordinate], context: &mut Context<'_>) -> Self {
        let mut velocities = Vec::with_capacity(position.len());
        for coordinate in position {
            let pick = (context.random() - coordinate.pick) / 2.0;
            let turn = (context.random() - coordinate.turn) / 2.0;
            velocities.push(Velocity { pick, turn });
        }
        Self { velocities, best: Scored::default() }
    }
}

/// The optimizer behind `--solver pso`.
#[derive(Default)]
pub struct ParticleSwarm {
    particles: Vec<Particle>,
    best: Scored,
}

impl Optimizer for ParticleSwarm {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let particle = &mut self.particles[context.member];
        for (index, coordinate) in position.iter_mut().enumerate() {
            let velocity = &mut particle.velocities[index];
            let own_best = particle.best.position[index];
            let swarm_best = self.best.position[index];
            fly(&mut coordinate.pick, &mut velocity.pick, own_best.pick, swarm_best.pick, context);
            fly(&mut coordinate.turn, &mut velocity.turn, own_best.turn, swarm_best.turn, context);
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        // Epoch 0 introduces each member with its random starting position.
        if context.epoch == 0 {
            self.particles.push(Particle::new(position, context));
        }
        self.particles[context.member].best.keep_if_no_worse(position, fitness);
        self.best.keep_if_no_worse(position, fitness);
    }
}

/// Updates the velocity of one number `x`, and then moves `x` by that velocity.
fn fly(x: &mut f32, velocity: &mut f32, own_best: f32, swarm_best: f32, context: &mut Context<'_>) {
    let own_pull = context.random() * (own_best - *x);
    let swarm_pull = context.random() * (swarm_best - *x);
    *velocity = CONSTRICTION * (*velocity + ACCELERATION * (own_pull + swarm_pull));
    *x += *velocity;

    // A particle stops at the edge of the search space.
    if !(0.0..1.0).contains(x) {
        *x = x.clamp(0.0, 1.0_f32.next_down());
        *velocity = 0.0;
    }
}
