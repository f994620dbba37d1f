//! Sweeps over the solvers, and their statistics.

mod boards;
pub mod figures;
mod plan;
mod summary;
pub mod tables;

use rayon::prelude::*;

pub use boards::BoardSet;
pub use plan::Experiment;
use plan::Setting;

use crate::solver::{Evaluation, Solution, SolveOptions, Stage, solve_observed};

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
    pub experiment: Experiment,
    groups: Vec<Group<'a>>,
}

/// An experiment with its boards and seeds.
pub struct Plan<'a> {
    experiment: Experiment,
    sets: Vec<&'a BoardSet>,
    seeds: Vec<u64>,
}

impl Experiment {
    /// `seeds` is the number of runs of each board, if not the experiment's own.
    pub fn plan(self, sets: &[BoardSet], first_seed: u64, seeds: Option<u32>) -> Plan<'_> {
        // The thesis tried its settings on 10x10 normal, so that level is used alone if it is there.
        let sets = match sets.iter().find(|set| set.is_10x10_normal()) {
            Some(set) if self.is_on_one_level() => vec![set],
            _ => sets.iter().collect(),
        };
        let seeds = 0..seeds.unwrap_or(if self.is_published() { 1 } else { 5 });
        let seeds = seeds.map(|index| first_seed.wrapping_add(index.into())).collect();
        Plan { experiment: self, sets, seeds }
    }
}

impl<'a> Plan<'a> {
    /// How often [`Self::run`] will solve a board.
    pub fn runs(&self) -> u64 {
        let boards: usize = self.sets.iter().map(|set| set.boards.len()).sum();
        (self.experiment.settings().len() * self.seeds.len() * boards) as u64
    }

    /// Solves every board with every setting and seed, on all cores, and calls `tick` after each.
    /// Each run has its own seed, so the threads change nothing but the times.
    pub fn run(self, tick: impl Fn() + Sync) -> Results<'a> {
        let Self { experiment, sets, seeds } = self;
        let settings = experiment.settings();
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
        Results { experiment, groups: groups.collect() }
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
