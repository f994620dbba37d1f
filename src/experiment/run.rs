//! One board, solved once and watched.

use std::sync::Arc;

use super::boards::Numbered;
use crate::solver::{Evaluation, Solution, SolveOptions, Stage, Status, solve_observed};

pub(super) struct Run {
    pub board: Arc<Numbered>,
    pub seed: u64,
    /// Without its lamps.
    pub solution: Solution,
    /// Whether it has an answer that the rule checker accepts.
    pub is_solved: bool,
    /// The alpha's fitness after each epoch of the first stage-one pack.
    pub alpha: Vec<f32>,
    /// For each region, the evaluations at which its best fitness fell, and that fitness.
    regions: Vec<Vec<(u64, f64)>>,
}

impl Run {
    pub fn of(board: &Arc<Numbered>, options: &SolveOptions) -> Self {
        let (mut alpha, mut regions) = (Vec::<f32>::new(), Vec::<Vec<(u64, f64)>>::new());
        let solution = solve_observed(&board.board, options, &mut |it: &Evaluation<'_>| {
            if it.stage == Stage::One && it.epoch + 1 >= alpha.len() {
                let best =
                    alpha.last().map_or(it.fitness as f32, |best| best.min(it.fitness as f32));
                alpha.truncate(it.epoch);
                alpha.push(best);
            }
            match regions.last().and_then(|region| region.last()) {
                None | Some((_, 0.0)) => regions.push(vec![(it.evaluations, it.fitness)]),
                Some(&(_, best)) if it.fitness < best => {
                    regions.last_mut().expect("it has a best").push((it.evaluations, it.fitness));
                }
                Some(_) => {}
            }
        });
        let is_solved =
            solution.status == Status::Solved && board.board.check(&solution.lamps).is_ok();
        let solution = Solution { lamps: Vec::new(), ..solution };
        Self { board: board.clone(), seed: options.seed, solution, is_solved, alpha, regions }
    }

    pub fn has_searched(&self) -> bool {
        self.solution.evaluations > 0
    }

    /// The best that the search reached. `None` if there is neither an answer nor a search.
    pub fn fitness(&self) -> Option<f64> {
        if self.is_solved { Some(0.0) } else { self.solution.fitness }
    }

    /// The best fitness against evaluations, up to the last. It is the sum over the regions, in
    /// which one that is yet to come counts with its first fitness, so it never rises.
    pub fn curve(&self) -> Vec<(u64, f64)> {
        let (mut curve, mut later) = (Vec::new(), 0.0);
        for region in self.regions.iter().rev() {
            curve.extend(region.iter().rev().map(|&(at, fitness)| (at, fitness + later)));
            later += region[0].1;
        }
        curve.reverse();
        let end = (self.solution.evaluations, self.fitness().unwrap_or_default());
        if let Some(&(_, best)) = curve.last() {
            curve.pop_if(|last| last.0 == end.0);
            curve.push((end.0, best.min(end.1)));
        }
        curve
    }
}
