//! The record of one search, which is one solver's work on one board with one seed.
//!
//! An optimizer keeps a population of guesses. It starts with random guesses, and moves each of
//! them once per *epoch*. Scoring one guess is an *evaluation*, and the score is its *fitness*.
//! A lower fitness is better. Most of our solvers split a board into independent *regions* and
//! solve one after another. A fitness of 0 means that the current region is solved.

use std::sync::Arc;
use std::time::Duration;

use lightup_core::{Evaluation, Observer, Pos, Solution, SolvedBy, Solver, Stage, Status};

use super::boards::NumberedBoard;

/// The result of a search as the solver reported it, before the rule checker has seen the lamps.
pub struct Outcome {
    pub(super) status: Status,
    pub(super) solved_by: Option<SolvedBy>,
    pub(super) lamps: Vec<Pos>,
    pub(super) evaluations: u64,
    /// The evaluations that the statistics count for this search. This equals `evaluations`, except
    /// that a user's function that fails is charged its whole budget.
    pub(super) charged_evaluations: u64,
    /// The best fitness that the search reached, or `None` if it has no fitness to report.
    pub(super) fitness: Option<f64>,
    pub(super) elapsed: Duration,
    pub(super) progress: Progress,
}

/// An observer that records how the fitness improves during a search, for the charts.
#[derive(Default)]
pub struct Progress {
    /// The fitness of the alpha (the best guess so far) after each epoch of stage one, the stage
    /// that places lamps around the clues. Only the charts of the solver `thesis` use this.
    alpha_fitness: Vec<f32>,
    /// Whether the search got past its random first guesses.
    has_moved: bool,
    /// The number of epochs begun so far, over all restarts. A random start counts as an epoch.
    total_epochs: u64,
    /// For each region so far, its first evaluation and every later one that improved its fitness.
    regions: Vec<Vec<Improvement>>,
}

/// An evaluation that had a better fitness than all earlier evaluations of the same region.
#[derive(Clone, Copy)]
pub(super) struct Improvement {
    /// The number of evaluations of the whole search so far, including this one.
    pub evaluations: u64,
    /// The number of epochs of the whole search so far, including the current one.
    pub epoch: u64,
    pub fitness: f64,
}

/// A finished search whose answer has been checked against the rules.
pub(super) struct Search {
    pub board: Arc<NumberedBoard>,
    pub seed: u64,
    /// What the solver reported. The lamps are removed after the check, to save memory.
    pub outcome: Outcome,
    /// Whether the search found an answer that the rule checker accepts.
    pub is_solved: bool,
}

impl Outcome {
    /// Builds the outcome of a search in our own search loop. `progress` must have observed it.
    pub fn from_solution(solution: Solution, progress: Progress) -> Self {
        let Solution { status, solved_by, lamps, evaluations, fitness, elapsed, .. } = solution;
        // A search that is stopped before the first evaluation of a region reports an infinite
        // fitness, which would spoil every mean.
        let fitness = fitness.filter(|fitness| fitness.is_finite());
        Self {
            status,
            solved_by,
            lamps,
            evaluations,
            charged_evaluations: evaluations,
            fitness,
            elapsed,
            progress,
        }
    }

    /// Returns the outcome for a user's function on a board that breaks a rule before any guess is
    /// made. The status is "gave up", as it is for our own optimizers on such a board, because only
    /// the exact solver may declare a board unsolvable.
    pub fn for_broken_board() -> Self {
        Self {
            status: Status::GaveUp,
            solved_by: None,
            lamps: Vec::new(),
            evaluations: 0,
            charged_evaluations: 0,
            fitness: None,
            elapsed: Duration::ZERO,
            progress: Progress::default(),
        }
    }
}

impl Progress {
    /// Builds the progress of a user's function, which treats the whole board as one region.
    pub(super) fn for_function(improvements: &[Improvement], evaluations: u64) -> Self {
        // We cannot see where the function's random first guesses end, so we assume that it makes
        // as many of them as our default solver does.
        let first_guesses = Solver::Gwo.info().population as u64;
        let regions = if improvements.is_empty() { vec![] } else { vec![improvements.to_vec()] };
        Self { has_moved: evaluations > first_guesses, regions, ..Self::default() }
    }

    /// Updates `alpha_fitness` with an evaluation that was made in `epoch` of stage one.
    fn record_alpha(&mut self, epoch: usize, fitness: f32) {
        // After a restart the epochs count from 0 again. They must not overwrite finished epochs.
        let is_finished_epoch = epoch + 1 < self.alpha_fitness.len();
        if is_finished_epoch {
            return;
        }

        let best = match self.alpha_fitness.last() {
            Some(best_so_far) => best_so_far.min(fitness),
            None => fitness,
        };
        // Replace this epoch's entry, or add the entry if the epoch has just begun.
        self.alpha_fitness.truncate(epoch);
        self.alpha_fitness.push(best);
    }

    /// Adds `latest` to `regions` if it is the first evaluation of a region, or its best so far.
    fn record_if_better(&mut self, latest: Improvement) {
        let Some(region) = self.regions.last_mut() else {
            self.regions.push(vec![latest]);
            return;
        };

        let best_fitness = region[region.len() - 1].fitness;
        if best_fitness == 0.0 {
            // The last region is solved, so this evaluation belongs to the next region.
            self.regions.push(vec![latest]);
        } else if latest.fitness < best_fitness {
            region.push(latest);
        }
    }
}

impl Observer for Progress {
    fn evaluated(&mut self, evaluation: &Evaluation<'_>) {
        let &Evaluation { stage, epoch, member, evaluations, fitness, .. } = evaluation;
        // Each epoch begins with the first member of the population.
        if member == 0 {
            self.total_epochs += 1;
        }
        // Epoch 0 only scores the random first guesses.
        if epoch > 0 {
            self.has_moved = true;
        }
        if stage == Stage::One {
            self.record_alpha(epoch, fitness as f32);
        }
        self.record_if_better(Improvement { evaluations, epoch: self.total_epochs, fitness });
    }
}

impl Search {
    /// Checks the outcome's lamps against the rules, and records the result.
    pub fn new(board: &Arc<NumberedBoard>, seed: u64, mut outcome: Outcome) -> Self {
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

    /// Returns the best fitness after each epoch of stage one. It is empty if that stage never ran.
    pub fn alpha_fitness(&self) -> &[f32] {
        &self.outcome.progress.alpha_fitness
    }

    /// Returns whether any guess was scored. No guess is scored if preprocessing or the exact
    /// solver settles the board.
    pub fn has_evaluated(&self) -> bool {
        self.evaluations() > 0
    }

    /// Returns whether the optimizer got past its random first guesses.
    pub fn has_moved(&self) -> bool {
        self.outcome.progress.has_moved
    }

    /// Returns 100 if the board was solved and 0 if not, so that a mean of these is a percentage.
    pub fn percent_solved(&self) -> f64 {
        if self.is_solved { 100.0 } else { 0.0 }
    }

    /// Returns the best fitness that the search reached, which is 0 if it solved the board.
    /// Returns `None` if the search failed without reaching any fitness.
    pub fn fitness(&self) -> Option<f64> {
        if self.is_solved { Some(0.0) } else { self.outcome.fitness }
    }

    /// Returns the whole board's best fitness after this many evaluations.
    pub fn fitness_after_evaluations(&self, evaluations: u64) -> f64 {
        // The solver `thesis` can finish a board in a last pass that makes no evaluation, so the
        // end of the search is checked here, and not the last improvement.
        if self.is_solved && self.evaluations() <= evaluations {
            return 0.0;
        }
        self.unsolved_fitness(|improvement| improvement.evaluations <= evaluations)
    }

    /// Returns the whole board's best fitness after this many epochs.
    pub fn fitness_after_epochs(&self, epochs: u64) -> f64 {
        if self.is_solved && self.last_improving_epoch() <= epochs {
            return 0.0;
        }
        self.unsolved_fitness(|improvement| improvement.epoch <= epochs)
    }

    /// Returns the whole board's best fitness at a moment when the board was not yet solved.
    /// `has_happened` says whether an improvement had been made by that moment.
    ///
    /// The result is the sum of the regions' best fitness. A region that had not been started
    /// counts with the fitness of its first evaluation, so that the sum never rises over time.
    fn unsolved_fitness(&self, has_happened: impl Fn(&Improvement) -> bool) -> f64 {
        let regions = &self.outcome.progress.regions;
        if regions.is_empty() {
            return 0.0;
        }

        let mut sum = 0.0;
        for improvements in regions {
            let count_so_far = improvements.partition_point(&has_happened);
            let latest_or_first = count_so_far.saturating_sub(1);
            sum += improvements[latest_or_first].fitness;
        }
        // In a chart, only a solved board may have a fitness below 1.
        f64::max(sum, 1.0)
    }

    /// Returns the epoch in which the fitness last improved, or 0 if no guess was scored.
    pub fn last_improving_epoch(&self) -> u64 {
        let last_improvement = self.outcome.progress.regions.iter().flatten().last();
        last_improvement.map_or(0, |improvement| improvement.epoch)
    }
}
