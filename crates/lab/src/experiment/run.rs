//! One board, solved once and watched.

use std::sync::Arc;

use lightup_core::{Evaluation, Solution, SolveOptions, Stage, Status, solve_observed};

use super::boards::Numbered;

pub(super) struct Run {
    pub board: Arc<Numbered>,
    pub seed: u64,
    /// Without its lamps.
    pub solution: Solution,
    /// Whether it has an answer that the rule checker accepts.
    pub is_solved: bool,
    /// The alpha's fitness after each epoch of the first stage-one pack.
    pub alpha: Vec<f32>,
    /// Whether any member moved from its random start.
    pub has_moved: bool,
    /// For each region, the moments at which its best fitness fell.
    regions: Vec<Vec<Best>>,
}

/// The best fitness from some moment on.
#[derive(Clone, Copy)]
pub struct Best {
    pub evaluations: u64,
    /// Counted from 1 through all populations, their random starts included.
    pub epoch: u64,
    pub fitness: f64,
}

impl Run {
    pub fn of(board: &Arc<Numbered>, options: &SolveOptions) -> Self {
        let mut alpha = Vec::<f32>::new();
        let mut regions = Vec::<Vec<Best>>::new();
        let mut epoch = 0;
        let mut has_moved = false;
        let mut solution = solve_observed(&board.board, options, &mut |scored: &Evaluation<'_>| {
            let &Evaluation { evaluations, fitness, .. } = scored;
            epoch += u64::from(scored.member == 0);
            has_moved |= scored.epoch > 0;
            if scored.stage == Stage::One && scored.epoch + 1 >= alpha.len() {
                let best = alpha.last().map_or(fitness as f32, |best| best.min(fitness as f32));
                alpha.truncate(scored.epoch);
                alpha.push(best);
            }
            let best = Best { evaluations, epoch, fitness };
            match regions.last_mut().filter(|region| region[region.len() - 1].fitness != 0.0) {
                Some(region) if fitness < region[region.len() - 1].fitness => region.push(best),
                Some(_) => {}
                None => regions.push(vec![best]),
            }
        });
        let is_solved =
            solution.status == Status::Solved && board.board.check(&solution.lamps).is_ok();
        solution.lamps = Vec::new();
        Self {
            board: board.clone(),
            seed: options.seed,
            solution,
            is_solved,
            alpha,
            has_moved,
            regions,
        }
    }

    pub fn has_searched(&self) -> bool {
        self.solution.evaluations > 0
    }

    pub fn percent_solved(&self) -> f64 {
        if self.is_solved { 100.0 } else { 0.0 }
    }

    /// The best that the search reached. `None` if there is neither an answer nor a search.
    pub fn fitness(&self) -> Option<f64> {
        if self.is_solved { Some(0.0) } else { self.solution.fitness }
    }

    /// The best fitness at the last moment that `is_past`. It is the sum over the regions, in which
    /// one that is yet to come counts with its first fitness, so it never rises. Until the whole
    /// board is solved it is at least 1.
    pub fn best(&self, is_past: impl Fn(&Best) -> bool) -> f64 {
        let Some(last) = self.regions.last().and_then(|region| region.last()) else { return 0.0 };
        // The thesis's last pass can end a run without an evaluation.
        if self.is_solved && is_past(&Best { evaluations: self.solution.evaluations, ..*last }) {
            return 0.0;
        }
        let best =
            |region: &Vec<Best>| region[region.partition_point(&is_past).saturating_sub(1)].fitness;
        self.regions.iter().map(best).sum::<f64>().max(1.0)
    }

    /// The epoch of its last improvement.
    pub fn last_epoch(&self) -> u64 {
        self.regions.iter().flatten().last().map_or(0, |best| best.epoch)
    }
}
