//! Experiments that compare the solvers, with their statistics, tables and charts.
//!
//! An [`Experiment`] is a row of the table in `catalog.rs`. [`Trials`] carries it out: it solves
//! every board of each [`BoardSet`] with each [`Variant`] and with several seeds, and returns the
//! [`Results`]. The other modules only read those results. `comparison` tests the variants against
//! each other, `finding` puts the outcome into sentences, `columns` builds the tables, `figures`
//! builds the charts, and `files` collects everything that is written to disk.
//!
//! These words are used throughout:
//!
//! - A *variant* is a solver with particular options, such as `gwo` with a population of 5.
//! - A *search* is one variant's work on one board with one seed.
//! - An *evaluation* is the scoring of one guess. A search's cost is measured in evaluations.
//! - The *ERT*, or expected running time, is the evaluations of all searches divided by the number
//!   of searches that solved their board.
//! - A *board set* is a list of boards, such as those of one file or one level.
//! - A *collection* is all the board sets from one source, such as one folder of files.
//! - A *family* is a group of variants that are tested against each other.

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
mod fixed_variants;
mod latex;
mod objective;
mod published;
mod rivals;
mod search;
pub(crate) mod statistics;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod trials;
mod variant;

use std::sync::Arc;

pub use boards::BoardSet;
pub use catalog::{EXPERIMENTS, Experiment, PYTHON, StartedBy, TUNING, Variants, Varies};
pub use comparison::Standing;
pub use csv_files::SearchRow;
pub use objective::Objective;
pub use rivals::Rivals;
use search::Search;
pub use search::{Outcome, Progress};
use summary::SearchesByBoard;
pub use trials::{Trials, Unfinished};
pub use variant::{Method, Variant};

/// All the searches of one variant on one board set.
struct Group {
    /// The name of the board set.
    set: String,
    /// The name of the collection that the board set belongs to.
    collection: String,
    variant: Variant,
    /// One list for each board, which holds one search for each seed.
    boards: Vec<Vec<Search>>,
}

/// Everything that an experiment measured.
pub struct Results {
    pub experiment: &'static Experiment,
    /// What differs between the variants, such as the size of the population.
    varies: Varies,
    groups: Vec<Arc<Group>>,
}

impl Results {
    /// Splits the results into one part for each collection of boards. Boards from different
    /// sources can differ greatly, so no statistic mixes two collections.
    pub fn by_collection(&self) -> Vec<Self> {
        let mut parts = Vec::new();
        for collection in self.distinct(|group| &group.collection) {
            let groups = self.groups.iter().filter(|group| group.collection == *collection);
            parts.push(Self { groups: groups.cloned().collect(), ..*self });
        }
        parts
    }

    /// Returns the name of the collection. Call this only on a part from [`Self::by_collection`].
    fn collection(&self) -> &str {
        &self.groups[0].collection
    }

    /// Returns the distinct values that `key_of` has for the groups, in order of first appearance.
    fn distinct<'a, K: PartialEq>(&'a self, key_of: impl Fn(&'a Group) -> K) -> Vec<K> {
        let mut keys = Vec::new();
        for group in &self.groups {
            let key = key_of(group);
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    /// Returns the searches of all the groups for which `is_wanted` returns true.
    fn searches_where(&self, is_wanted: impl Fn(&Group) -> bool) -> SearchesByBoard<'_> {
        let mut boards = Vec::new();
        for group in &self.groups {
            if is_wanted(group) {
                boards.extend(group.searches().boards);
            }
        }
        SearchesByBoard { boards }
    }
}

impl Group {
    fn searches(&self) -> SearchesByBoard<'_> {
        SearchesByBoard { boards: self.boards.iter().map(Vec::as_slice).collect() }
    }
}
