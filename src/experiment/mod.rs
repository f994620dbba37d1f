//! Sweeps over the solvers, and their statistics.

pub mod figures;
mod plan;
mod summary;
pub mod tables;

use rayon::prelude::*;

pub use plan::Experiment;
use plan::Setting;

use crate::puzzle::Board;
use crate::solver::{Evaluation, Solution, SolveOptions, Stage, solve_observed};

/// Boards that are reported together, such as those of one level.
pub struct BoardSet {
    pub name: String,
    pub boards: Vec<Board>,
}

/// One board, solved once.
struct Run {
    /// Its place in its set, from 1.
    board: usize,
    seed: u64,
    /// Without its lamps.
    solution: Solution,
    /// The alpha's fitness after each epoch of the first stage-one pack.
    curve: Vec<f32>,
}

/// The runs of one setting on one set.
struct Group<'a> {
    set: &'a str,
    setting: Setting,
    runs: Vec<Run>,
}

/// All that an experiment measured.
pub struct Results<'a> {
    experiment: Experiment,
    groups: Vec<Group<'a>>,
}

impl Experiment {
    /// How often [`Self::run`] will solve a board.
    pub fn runs(self, sets: &[&BoardSet], seeds: usize) -> usize {
        self.settings().len() * seeds * sets.iter().map(|set| set.boards.len()).sum::<usize>()
    }

    /// Solves every board with every setting and seed, on all cores, and calls `tick` after each.
    /// Each run has its own seed, so the threads change nothing but the times.
    pub fn run<'a>(
        self,
        sets: &[&'a BoardSet],
        seeds: &[u64],
        tick: impl Fn() + Sync,
    ) -> Results<'a> {
        let settings = self.settings();
        let pairs: Vec<_> = sets
            .iter()
            .flat_map(|&set| settings.iter().map(move |setting| (set, setting)))
            .collect();
        let groups = pairs.into_par_iter().map(|(set, setting)| {
            let runs = (0..set.boards.len() * seeds.len()).into_par_iter().map(|index| {
                let run = Run::of(set, index / seeds.len(), setting, seeds[index % seeds.len()]);
                tick();
                run
            });
            Group { set: &set.name, setting: setting.clone(), runs: runs.collect() }
        });
        Results { experiment: self, groups: groups.collect() }
    }
}

impl Run {
    fn of(set: &BoardSet, index: usize, setting: &Setting, seed: u64) -> Self {
        let options = SolveOptions { seed, ..setting.options.clone() };
        let mut curve: Vec<f32> = Vec::new();
        let solution = solve_observed(&set.boards[index], &options, &mut |it: &Evaluation<'_>| {
            if it.stage == Stage::One && it.epoch + 1 >= curve.len() {
                let best =
                    curve.last().map_or(it.fitness as f32, |best| best.min(it.fitness as f32));
                curve.truncate(it.epoch);
                curve.push(best);
            }
        });
        Self { board: index + 1, seed, solution: Solution { lamps: Vec::new(), ..solution }, curve }
    }

    /// The best that the wolves reached; 0 where they were not needed.
    fn fitness(&self) -> f64 {
        self.solution.fitness.unwrap_or(0.0)
    }
}
