//! Sweeps over the solvers, and their statistics.

mod boards;
mod catalog;
mod charts;
mod comparison;
mod csv_files;
mod figures;
mod files;
mod rivals;
mod run;
pub(crate) mod statistics;
mod summary;
mod tables;
#[cfg(test)]
mod tests;
mod variant;

use std::sync::Arc;

pub use boards::BoardSet;
pub use catalog::{EXPERIMENTS, Experiment, Settings, TUNING};
use lightup_core::SolveOptions;
use rayon::prelude::*;
pub use rivals::Rivals;
use run::Run;
pub use variant::Variant;

/// The runs of one setting on one set.
struct Group {
    set: String,
    collection: String,
    variant: Variant,
    /// For each board, a run for each seed.
    boards: Vec<Vec<Run>>,
}

/// All that an experiment measured.
pub struct Results {
    pub experiment: &'static Experiment,
    /// What the settings' values stand for.
    varies: Option<&'static str>,
    groups: Vec<Arc<Group>>,
}

/// An experiment with its boards and settings.
pub struct Trials {
    pub experiment: &'static Experiment,
    pub varies: Option<&'static str>,
    pairs: Vec<(BoardSet, Variant)>,
}

impl Trials {
    /// Each setting on each set.
    pub fn new(experiment: &'static Experiment, sets: &[BoardSet], variants: &[Variant]) -> Self {
        let sets = sets.iter().filter(|set| !set.boards.is_empty());
        let pairs =
            sets.flat_map(|set| variants.iter().map(|variant| (set.clone(), variant.clone())));
        Self { experiment, varies: experiment.varies, pairs: pairs.collect() }
    }

    /// How often [`Self::run`] will solve a board for each seed.
    pub fn runs(&self) -> usize {
        self.pairs.iter().map(|(set, _)| set.boards.len()).sum()
    }

    /// Changes every setting.
    pub fn adjust(&mut self, change: impl Fn(&mut SolveOptions)) {
        self.pairs.iter_mut().for_each(|(_, variant)| change(&mut variant.options));
    }

    /// Solves every board with every setting and `seeds` seeds, on all cores, and calls `tick`
    /// after each. Each run has its own seed, so the threads change nothing but the times.
    pub fn run(self, first_seed: u64, seeds: u32, tick: impl Fn() + Sync) -> Results {
        let Self { experiment, varies, pairs } = self;
        let groups = pairs.into_par_iter().map(|(set, variant)| {
            let boards = set.boards.par_iter().map(|board| {
                let runs = (0..seeds).into_par_iter().map(|number| {
                    let seed = first_seed.wrapping_add(number.into());
                    Run::of(board, &SolveOptions { seed, ..variant.options.clone() })
                });
                runs.inspect(|_| tick()).collect()
            });
            let boards = boards.collect();
            Arc::new(Group { boards, set: set.name, collection: set.collection, variant })
        });
        Results { experiment, varies, groups: groups.collect() }
    }
}

impl Results {
    /// The headings of a setting's series and value.
    fn headings(&self) -> Vec<&str> {
        let series = if self.varies == Some("solver") { "Settings" } else { "Solver" };
        [series].into_iter().chain(self.varies).collect()
    }

    /// The results of each collection of boards. No figure pools two of them.
    fn by_collection(&self) -> Vec<Self> {
        let part = |name: &String| {
            let groups = self.groups.iter().filter(|group| group.collection == *name);
            Self { groups: groups.cloned().collect(), ..*self }
        };
        self.distinct(|group| &group.collection).into_iter().map(part).collect()
    }

    /// Each key once, in the order of the groups.
    fn distinct<'a, K: PartialEq>(&'a self, key: impl Fn(&'a Group) -> K) -> Vec<K> {
        let mut keys = Vec::new();
        for key in self.groups.iter().map(|group| key(group)) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    /// The boards of all the groups that are wanted, each with its runs.
    fn pool(&self, is_wanted: impl Fn(&Group) -> bool) -> Vec<&[Run]> {
        let groups = self.groups.iter().filter(|group| is_wanted(group));
        groups.flat_map(|group| group.boards()).collect()
    }
}

impl Group {
    fn boards(&self) -> Vec<&[Run]> {
        self.boards.iter().map(Vec::as_slice).collect()
    }
}
