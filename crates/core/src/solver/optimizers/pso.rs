//! Particle swarm optimization with a global best and constriction (Clerc and Kennedy, 2002).

use super::Scored;
use crate::solver::{Context, Coordinate, Optimizer};

const CONSTRICTION: f32 = 0.7298;
const ACCELERATION: f32 = 2.05;

struct Particle {
    velocity: Vec<[f32; 2]>,
    best: Scored,
}

#[derive(Default)]
pub struct ParticleSwarm {
    particles: Vec<Particle>,
    best: Scored,
}

impl Optimizer for ParticleSwarm {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let Particle { velocity, best } = &mut self.particles[context.member];
        let mut fly = |x: &mut f32, velocity: &mut f32, own: f32, global: f32| {
            let pull = context.random() * (own - *x) + context.random() * (global - *x);
            *velocity = CONSTRICTION * (*velocity + ACCELERATION * pull);
            *x += *velocity;
            // A particle stops at the edge of the search space.
            if !(0.0..1.0).contains(x) {
                (*x, *velocity) = (x.clamp(0.0, 1.0_f32.next_down()), 0.0);
            }
        };
        for (index, Coordinate { pick, turn }) in position.iter_mut().enumerate() {
            let (own, global) = (best.position[index], self.best.position[index]);
            fly(pick, &mut velocity[index][0], own.pick, global.pick);
            fly(turn, &mut velocity[index][1], own.turn, global.turn);
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        if context.epoch == 0 {
            let mut towards_random = |x: f32| (context.random() - x) / 2.0;
            let velocity = position.iter().map(|it| [it.pick, it.turn].map(&mut towards_random));
            self.particles.push(Particle { velocity: velocity.collect(), best: Scored::default() });
        }
        self.particles[context.member].best.keep_if_no_worse(position, fitness);
        self.best.keep_if_no_worse(position, fitness);
    }
}
