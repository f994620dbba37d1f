//! Wolves that encircle their faults: each copies a leader, and tries again only where that failed.

use super::Scored;
use crate::solver::ring::AGEING;
use crate::solver::search::Design;
use crate::solver::trace::{Move, Ranking};
use crate::solver::{Context, Coordinate, Optimizer};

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
        let rank = Some(rank).filter(|&rank| rank < self.design.leaders);
        if let Some(rank) = rank {
            self.leaders.insert(rank, Scored::new(position, fitness, context));
            self.leaders.truncate(self.design.leaders);
        }
        let age = |leader: &Scored| leader.fitness - leader.faults.len() as f64;
        let ages = [0, 1, 2].map(|rank| self.leaders.get(rank).map_or(0.0, age));
        context.ranking = Some(Ranking { rank, ages });
    }
}
