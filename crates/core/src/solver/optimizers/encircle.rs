//! Wolves that encircle their faults: each copies a leader, and tries again only where that failed.

use super::Scored;
use crate::solver::ring::AGEING;
use crate::solver::trace::{Leader, Move};
use crate::solver::{Context, Coordinate, Design, Optimizer};

pub struct EncirclingWolves {
    design: Design,
    /// Alpha first.
    leaders: Vec<Scored>,
}

impl EncirclingWolves {
    pub fn new(design: Design) -> Self {
        Self { design, leaders: Vec::new() }
    }
}

impl Optimizer for EncirclingWolves {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let rank = context.random_index(self.leaders.len());
        let leader = &self.leaders[rank];
        // The turns come along, and in them the leader's faults are already at the front.
        position.copy_from_slice(&leader.position);
        let abs_a = self.design.ring.redraw(position, &leader.faults, context);
        if let Some(moves) = &mut context.moves {
            moves.push(Move::Ring { leader: rank, abs_a });
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        if self.design.ageing {
            self.leaders.iter_mut().for_each(|leader| leader.fitness += AGEING);
        }
        let rank = self.leaders.partition_point(|leader| leader.fitness < fitness);
        if rank < self.design.leaders {
            self.leaders.insert(rank, Scored::new(position, fitness, context));
            self.leaders.truncate(self.design.leaders);
        }
        context.ranking = Some([0, 1, 2].map(|rank| {
            let Scored { evaluation, fitness, faults, .. } = self.leaders.get(rank)?;
            Some(Leader { evaluation: *evaluation, age: fitness - faults.len() as f64 })
        }));
    }
}
