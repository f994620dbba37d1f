//! Sweeps over the solvers, and their statistics.

mod boards;
mod comparison;
mod csv_files;
pub mod figures;
mod plan;
pub mod rivals;
mod run;
mod statistics;
mod summary;
pub mod tables;

use rayon::prelude::*;

pub use boards::BoardSet;
pub use plan::{Experiment, Variant};
use run::Run;

use crate::solver::SolveOptions;

/// The runs of one setting on one set.
struct Group {
    set: String,
    variant: Variant,
    /// For each board, a run for each seed.
    boards: Vec<Vec<Run>>,
}

/// All that an experiment measured.
pub struct Results {
    pub experiment: Experiment,
    /// What the settings' values stand for.
    varies: Option<String>,
    groups: Vec<Group>,
}

/// An experiment with its boards and settings.
pub struct Plan {
    pub experiment: Experiment,
    varies: Option<String>,
    pairs: Vec<(BoardSet, Variant)>,
}

impl Plan {
    /// One of the experiments whose settings are fixed.
    pub fn fixed(experiment: Experiment, sets: &[BoardSet]) -> Self {
        let varies = experiment.varies().map(String::from);
        Self { experiment, varies, pairs: pairs(sets, &experiment.variants()) }
    }

    pub fn sweep(varies: String, sets: &[BoardSet], variants: &[Variant]) -> Self {
        Self { experiment: Experiment::Sweep, varies: Some(varies), pairs: pairs(sets, variants) }
    }

    /// How often [`Self::run`] will solve a board for each seed.
    pub fn runs(&self) -> usize {
        self.pairs.iter().map(|(set, _)| set.boards.len()).sum()
    }

    /// Solves every board with every setting and `seeds` seeds, on all cores, and calls `tick`
    /// after each. `given` has the first seed, and may set a budget and a time limit for all.
    /// Each run has its own seed, so the threads change nothing but the times.
    pub fn run(self, given: &SolveOptions, seeds: u32, tick: impl Fn() + Sync) -> Results {
        let Self { experiment, varies, pairs } = self;
        let groups = pairs.into_par_iter().map(|(set, mut variant)| {
            let options = &mut variant.options;
            if experiment != Experiment::Sweep {
                options.budget = given.budget.or(options.budget);
                options.time_limit = given.time_limit;
            }
            let boards = set.boards.par_iter().map(|board| {
                let seeds = (0..seeds).into_par_iter().map(|it| given.seed.wrapping_add(it.into()));
                let runs =
                    seeds.map(|seed| Run::of(board, &SolveOptions { seed, ..options.clone() }));
                runs.inspect(|_| tick()).collect()
            });
            Group { boards: boards.collect(), set: set.name, variant }
        });
        Results { experiment, varies, groups: groups.collect() }
    }
}

fn pairs(sets: &[BoardSet], variants: &[Variant]) -> Vec<(BoardSet, Variant)> {
    let sets = sets.iter().filter(|set| !set.boards.is_empty());
    sets.flat_map(|set| variants.iter().map(|variant| (set.clone(), variant.clone()))).collect()
}

impl Results {
    /// The headings of a setting's series and value.
    fn headings(&self) -> Vec<&str> {
        let series = if self.varies.as_deref() == Some("solver") { "Settings" } else { "Solver" };
        [series].into_iter().chain(self.varies.as_deref()).collect()
    }

    /// Each key once, in the order of the groups.
    fn distinct<'a, K: PartialEq>(&'a self, key: impl Fn(&'a Group) -> K) -> Vec<K> {
        let mut keys = Vec::new();
        for key in self.groups.iter().map(key) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    /// The boards of all the groups that are wanted, each with its runs.
    fn pool(&self, is_wanted: impl Fn(&Group) -> bool) -> Vec<&[Run]> {
        let groups = self.groups.iter().filter(|group| is_wanted(group));
        groups.flat_map(Group::boards).collect()
    }
}

impl Group {
    fn boards(&self) -> Vec<&[Run]> {
        self.boards.iter().map(Vec::as_slice).collect()
    }
}
