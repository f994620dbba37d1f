//! The wolf pack of `--step encircle`.
//!
//! The pack remembers its best positions (guesses) as *leaders*, each with its *faults*: the clues
//! or cells where its lamps could not be placed. A wolf copies one leader, and chooses new random
//! lamps only in a ring around each fault, so the parts that already work are kept.
//!
//! This pack never restarts. To keep it from getting stuck, the leaders *age*: their fitness gets
//! worse with each evaluation, until newer positions replace them.

use super::Scored;
use crate::solver::ring::AGEING;
use crate::solver::trace::{Leader, Move, Ranking};
use crate::solver::{Context, Coordinate, Design, Optimizer};

/// The optimizer behind `--solver gwo --step encircle`.
pub struct EncirclingWolves {
    design: Design,
    /// The leaders, sorted with the best (lowest) fitness first.
    leaders: Vec<Scored>,
}

impl EncirclingWolves {
    pub fn new(design: Design) -> Self {
        Self { design, leaders: Vec::new() }
    }

    /// Describes the leaders for the demo.
    fn ranking(&self) -> Ranking {
        let mut ranking = Ranking::default();
        for (entry, leader) in ranking.iter_mut().zip(&self.leaders) {
            // A leader's fitness starts as its number of faults, so the rest is due to ageing.
            let age = leader.fitness - leader.faults.len() as f64;
            *entry = Some(Leader { evaluation: leader.evaluation, age });
        }
        ranking
    }
}

impl Optimizer for EncirclingWolves {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let rank = context.random_index(self.leaders.len());
        let leader = &self.leaders[rank];

        // The copy includes the order in which the leader's clues and cells are decided. The repair
        // has moved the faults to the front of that order, so this wolf deals with them first.
        position.copy_from_slice(&leader.position);
        let abs_a = self.design.ring.redraw(position, &leader.faults, context);

        if let Some(moves) = &mut context.moves {
            moves.push(Move::Ring { leader: rank, abs_a });
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        if self.design.ageing {
            for leader in &mut self.leaders {
                leader.fitness += AGEING;
            }
        }

        let rank = self.leaders.partition_point(|leader| leader.fitness < fitness);
        if rank < self.design.leaders {
            self.leaders.insert(rank, Scored::new(position, fitness, context));
            self.leaders.truncate(self.design.leaders);
        }
        context.ranking = Some(self.ranking());
    }
}
