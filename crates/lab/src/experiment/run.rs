//! One board, solved once and watched.

use std::sync::Arc;
use std::time::Duration;

use lightup_core::{Evaluation, Observer, Pos, Solution, SolvedBy, Solver, Stage, Status};

use super::boards::Numbered;

/// How a search ended, by its own account.
pub struct Outcome {
    pub(super) status: Status,
    pub(super) solved_by: Option<SolvedBy>,
    pub(super) lamps: Vec<Pos>,
    pub(super) evaluations: u64,
    /// What the run costs in the expected running time, which is never less than its evaluations.
    pub(super) charged: u64,
    pub(super) fitness: Option<f64>,
    pub(super) elapsed: Duration,
    pub(super) progress: Progress,
}

/// What the charts need to know of a search's evaluations.
#[derive(Default)]
pub struct Progress {
    /// The alpha's fitness after each epoch of the first stage-one pack.
    pub(super) alpha: Vec<f32>,
    /// Whether any member moved from its random start.
    pub(super) has_moved: bool,
    /// Counted from 1 through all populations, their random starts included.
    epoch: u64,
    /// For each region, the moments at which its best fitness fell.
    regions: Vec<Vec<Best>>,
}

/// The best fitness from some moment on.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub evaluations: u64,
    pub epoch: u64,
    pub fitness: f64,
}

/// An outcome that the rule checker has judged.
pub(super) struct Run {
    pub board: Arc<Numbered>,
    pub seed: u64,
    /// Without its lamps.
    pub outcome: Outcome,
    /// Whether it has an answer that the rule checker accepts.
    pub is_solved: bool,
}

impl Outcome {
    /// Of a search in our own loop, which `progress` has observed.
    pub fn of_search(solution: Solution, progress: Progress) -> Self {
        let Solution { status, solved_by, lamps, evaluations, fitness, elapsed, .. } = solution;
        // A search that was stopped just as it began a region has an infinite fitness.
        let fitness = fitness.filter(|fitness| fitness.is_finite());
        Self {
            status,
            solved_by,
            lamps,
            evaluations,
            charged: evaluations,
            fitness,
            elapsed,
            progress,
        }
    }

    /// Of a function whose board breaks a rule from the start. Our own searches give up there too,
    /// because only the exact solver may call a board unsolvable.
    pub fn of_broken_board() -> Self {
        Self {
            status: Status::GaveUp,
            solved_by: None,
            lamps: Vec::new(),
            evaluations: 0,
            charged: 0,
            fitness: None,
            elapsed: Duration::ZERO,
            progress: Progress::default(),
        }
    }
}

impl Progress {
    /// Of a loop that is not ours. Its moves cannot be seen, so it is taken to have moved once it
    /// has made more guesses than a pack of ours starts with.
    pub(super) fn of_function(improvements: &[Best], evaluations: u64) -> Self {
        let has_moved = evaluations > Solver::Gwo.info().population as u64;
        let regions = if improvements.is_empty() { vec![] } else { vec![improvements.to_vec()] };
        Self { has_moved, regions, ..Self::default() }
    }
}

impl Observer for Progress {
    fn evaluated(&mut self, scored: &Evaluation<'_>) {
        let &Evaluation { evaluations, fitness, .. } = scored;
        self.epoch += u64::from(scored.member == 0);
        self.has_moved |= scored.epoch > 0;
        if scored.stage == Stage::One && scored.epoch + 1 >= self.alpha.len() {
            let best = self.alpha.last().map_or(fitness as f32, |best| best.min(fitness as f32));
            self.alpha.truncate(scored.epoch);
            self.alpha.push(best);
        }
        let best = Best { evaluations, epoch: self.epoch, fitness };
        match self.regions.last_mut().filter(|region| region[region.len() - 1].fitness != 0.0) {
            Some(region) if fitness < region[region.len() - 1].fitness => region.push(best),
            Some(_) => {}
            None => self.regions.push(vec![best]),
        }
    }
}

impl Run {
    pub fn new(board: &Arc<Numbered>, seed: u64, mut outcome: Outcome) -> Self {
        let lamps = std::mem::take(&mut outcome.lamps);
        let is_solved = outcome.status == Status::Solved && board.board.check(&lamps).is_ok();
        Self { board: board.clone(), seed, outcome, is_solved }
    }

    pub fn evaluations(&self) -> u64 {
        self.outcome.evaluations
    }

    pub fn milliseconds(&self) -> f64 {
        self.outcome.elapsed.as_secs_f64() * 1e3
    }

    pub fn alpha(&self) -> &[f32] {
        &self.outcome.progress.alpha
    }

    pub fn has_searched(&self) -> bool {
        self.evaluations() > 0
    }

    pub fn has_moved(&self) -> bool {
        self.outcome.progress.has_moved
    }

    pub fn percent_solved(&self) -> f64 {
        if self.is_solved { 100.0 } else { 0.0 }
    }

    /// The best that the search reached. `None` if there is neither an answer nor a search.
    pub fn fitness(&self) -> Option<f64> {
        if self.is_solved { Some(0.0) } else { self.outcome.fitness }
    }

    /// The best fitness at the last moment that `is_past`. It is the sum over the regions, in which
    /// one that is yet to come counts with its first fitness, so it never rises. Until the whole
    /// board is solved it is at least 1.
    pub fn best(&self, is_past: impl Fn(&Best) -> bool) -> f64 {
        let regions = &self.outcome.progress.regions;
        let Some(last) = regions.last().and_then(|region| region.last()) else { return 0.0 };
        // The thesis's last pass can end a run without an evaluation.
        if self.is_solved && is_past(&Best { evaluations: self.evaluations(), ..*last }) {
            return 0.0;
        }
        let best =
            |region: &Vec<Best>| region[region.partition_point(&is_past).saturating_sub(1)].fitness;
        regions.iter().map(best).sum::<f64>().max(1.0)
    }

    /// The epoch of its last improvement.
    pub fn last_epoch(&self) -> u64 {
        self.outcome.progress.regions.iter().flatten().last().map_or(0, |best| best.epoch)
    }
}
