//! Carries out an experiment: solves every board with every variant and every seed.
//!
//! A *variant* is a solver with particular options, and a *search* is one variant's work on one
//! board with one seed. The results hold a [`Group`] of searches for each variant on each board
//! set.

use std::sync::Arc;

use lightup_core::{Board, SolveOptions, solve_observed};
use rayon::prelude::*;

use super::boards::NumberedBoard;
use super::files::unfinished_file_name;
use super::search::{Outcome, Progress, Search};
use super::{BoardSet, Experiment, Group, Results, SearchRow, Variant, Varies};
use crate::folder::{FolderError, FolderWriter};

/// An experiment that is ready to run, because its boards and variants have been chosen.
pub struct Trials {
    pub experiment: &'static Experiment,
    /// What differs between the variants. A caller that supplies its own variants may set this.
    pub varies: Varies,
    /// The work to do. Each pair is a board set and a variant that is to solve its boards.
    pairs: Vec<(BoardSet, Variant)>,
}

/// An error that stopped the trials, with the searches that had finished before it.
///
/// These searches can be saved, but no statistics are computed from them, because some variants
/// have solved more boards than others.
pub struct Unfinished<E> {
    pub error: E,
    finished: Results,
}

impl Trials {
    /// Prepares to run every variant on every board set.
    pub fn new(experiment: &'static Experiment, sets: &[BoardSet], variants: &[Variant]) -> Self {
        let mut trials = Self::empty(experiment);
        for set in sets {
            trials.add(set, variants);
        }
        trials
    }

    pub(super) fn empty(experiment: &'static Experiment) -> Self {
        Self { experiment, varies: experiment.varies, pairs: Vec::new() }
    }

    /// Adds the work of running each of the `variants` on `set`. An empty board set is skipped.
    pub(super) fn add(&mut self, set: &BoardSet, variants: &[Variant]) {
        if set.is_empty() {
            return;
        }
        for variant in variants {
            self.pairs.push((set.clone(), variant.clone()));
        }
    }

    /// Returns the number of searches that the trials will make with each seed.
    pub fn searches_per_seed(&self) -> usize {
        self.pairs.iter().map(|(set, _)| set.boards.len()).sum()
    }

    /// Applies `change` to the options of every variant.
    pub fn change_options(&mut self, change: impl Fn(&mut SolveOptions)) {
        for (_, variant) in &mut self.pairs {
            change(&mut variant.options);
        }
    }

    /// Runs all the searches in parallel with the built-in solvers, and calls `on_search_done`
    /// after each search. Each board is solved with `seeds` consecutive seeds, starting at
    /// `first_seed`.
    ///
    /// A search depends only on its own seed, so the number of threads affects only the timings.
    pub fn run(self, first_seed: u64, seeds: u32, on_search_done: impl Fn() + Sync) -> Results {
        let seeds = consecutive_seeds(first_seed, seeds);
        let search_with_each_seed = |board: &Arc<NumberedBoard>, variant: &Variant| {
            let searches = seeds.par_iter().map(|&seed| {
                let search = built_in_search(board, variant, seed);
                on_search_done();
                search
            });
            searches.collect::<Vec<Search>>()
        };

        let groups = self.pairs.into_par_iter().map(|(set, variant)| {
            let boards =
                set.boards.par_iter().map(|board| search_with_each_seed(board, &variant)).collect();
            Arc::new(Group { set: set.name, collection: set.collection, variant, boards })
        });
        Results { experiment: self.experiment, varies: self.varies, groups: groups.collect() }
    }

    /// Runs the same searches as [`Self::run`], but on the current thread, and calls `solve` to
    /// carry out each search. The first error from `solve` stops the trials.
    pub fn run_with<E>(
        self,
        first_seed: u64,
        seeds: u32,
        solve: impl FnMut(&Variant, &Board, &SolveOptions) -> Result<Outcome, E>,
    ) -> Result<Results, Unfinished<E>> {
        let mut groups = Vec::new();
        for (set, variant) in &self.pairs {
            groups.push(Group {
                set: set.name.clone(),
                collection: set.collection.clone(),
                variant: variant.clone(),
                boards: Vec::new(),
            });
        }

        let filled = self.fill_groups(&mut groups, &consecutive_seeds(first_seed, seeds), solve);

        let groups = groups.into_iter().map(Arc::new).collect();
        let results = Results { experiment: self.experiment, varies: self.varies, groups };
        match filled {
            Ok(()) => Ok(results),
            Err(error) => Err(Unfinished { error, finished: results }),
        }
    }

    /// Runs the searches with `solve`, and adds each to its group. `groups` must hold one empty
    /// group for each of `self.pairs`.
    ///
    /// All variants solve the first board before any of them starts on the second. A bug in one
    /// variant therefore shows up early, and not after the other variants have done all their work.
    fn fill_groups<E>(
        &self,
        groups: &mut [Group],
        seeds: &[u64],
        mut solve: impl FnMut(&Variant, &Board, &SolveOptions) -> Result<Outcome, E>,
    ) -> Result<(), E> {
        let most_boards = self.pairs.iter().map(|(set, _)| set.boards.len()).max().unwrap_or(0);
        for board_index in 0..most_boards {
            for ((set, variant), group) in self.pairs.iter().zip(groups.iter_mut()) {
                let Some(board) = set.boards.get(board_index) else { continue };
                group.boards.push(Vec::new());
                for &seed in seeds {
                    let options = SolveOptions { seed, ..variant.options.clone() };
                    let outcome = solve(variant, &board.board, &options)?;
                    group.boards[board_index].push(Search::new(board, seed, outcome));
                }
            }
        }
        Ok(())
    }
}

impl<E> Unfinished<E> {
    /// Returns a row for each search that finished.
    pub fn rows(&self) -> Vec<SearchRow<'_>> {
        self.finished.rows()
    }

    /// Writes the finished searches as CSV, and returns the name of the file.
    pub fn write(&self, writer: &mut FolderWriter) -> Result<String, FolderError> {
        let name = unfinished_file_name(self.finished.experiment.name);
        writer.write(&name, self.finished.searches_csv())?;
        Ok(name)
    }
}

fn consecutive_seeds(first: u64, count: u32) -> Vec<u64> {
    (0..count).map(|offset| first.wrapping_add(offset.into())).collect()
}

/// Solves one board with the built-in solver that the variant's options name.
fn built_in_search(board: &Arc<NumberedBoard>, variant: &Variant, seed: u64) -> Search {
    let options = SolveOptions { seed, ..variant.options.clone() };
    let mut progress = Progress::default();
    let solution = solve_observed(&board.board, &options, &mut progress);
    Search::new(board, seed, Outcome::from_solution(solution, progress))
}
