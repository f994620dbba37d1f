//! Sweeps over the solvers, and their statistics.
//!
//! [`Trials`] runs each [`Variant`] on each [`BoardSet`], and gives [`Results`]. Everything else
//! here reads those results: the tests, the finding, the tables, the charts and the files.

mod boards;
mod catalog;
mod charts;
mod columns;
mod comparison;
mod csv_files;
mod figure;
mod figures;
mod files;
mod finding;
mod latex;
mod objective;
mod rivals;
mod run;
pub(crate) mod statistics;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod trials;
mod variant;

use std::sync::Arc;

pub use boards::BoardSet;
pub use catalog::{EXPERIMENTS, Experiment, PYTHON, Settings, TUNING};
pub use comparison::Standing;
pub use csv_files::RunRow;
pub use objective::Objective;
pub use rivals::Rivals;
use run::Run;
pub use run::{Outcome, Progress};
pub use trials::{Trials, Unfinished};
pub use variant::{Method, Variant};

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

impl Results {
    /// The results of each collection of boards. No figure pools two of them.
    pub fn by_collection(&self) -> Vec<Self> {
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
