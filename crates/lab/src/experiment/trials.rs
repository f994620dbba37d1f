//! Running every setting on every board, with each seed.

use std::sync::Arc;

use lightup_core::{Board, SolveOptions, solve_observed};
use rayon::prelude::*;

use super::files::unfinished_file;
use super::run::{Outcome, Progress, Run};
use super::{BoardSet, Experiment, Group, Results, RunRow, Variant};
use crate::folder::{FolderError, FolderWriter};

/// An experiment with its boards and settings.
pub struct Trials {
    pub experiment: &'static Experiment,
    pub varies: Option<&'static str>,
    pub(super) pairs: Vec<(BoardSet, Variant)>,
}

/// The runs that had ended when an error stopped the trials. They give no statistics, because the
/// settings have not met the same boards.
pub struct Unfinished<E> {
    pub error: E,
    runs: Results,
}

impl Trials {
    /// Each setting on each set.
    pub fn new(experiment: &'static Experiment, sets: &[BoardSet], variants: &[Variant]) -> Self {
        let mut pairs = Vec::new();
        for set in sets.iter().filter(|set| !set.boards.is_empty()) {
            pairs.extend(variants.iter().map(|variant| (set.clone(), variant.clone())));
        }
        Self { experiment, varies: experiment.varies, pairs }
    }

    /// How often a board will be solved for each seed.
    pub fn runs(&self) -> usize {
        self.pairs.iter().map(|(set, _)| set.boards.len()).sum()
    }

    /// Changes every setting.
    pub fn adjust(&mut self, change: impl Fn(&mut SolveOptions)) {
        for (_, variant) in &mut self.pairs {
            change(&mut variant.options);
        }
    }

    /// Solves every board with every setting and `seeds` seeds, on all cores, and calls `tick`
    /// after each. Each run has its own seed, so the threads change nothing but the times.
    pub fn run(self, first_seed: u64, seeds: u32, tick: impl Fn() + Sync) -> Results {
        let Self { experiment, varies, pairs } = self;
        let groups = pairs.into_par_iter().map(|(set, variant)| {
            let boards = set.boards.par_iter().map(|board| {
                let runs = (0..seeds).into_par_iter().map(|number| {
                    let options = seeded(&variant, first_seed, number);
                    let mut progress = Progress::default();
                    let solution = solve_observed(&board.board, &options, &mut progress);
                    Run::new(board, options.seed, Outcome::of_search(solution, progress))
                });
                runs.inspect(|_| tick()).collect()
            });
            let boards = boards.collect();
            Arc::new(Group { boards, set: set.name, collection: set.collection, variant })
        });
        Results { experiment, varies, groups: groups.collect() }
    }

    /// The same on this thread, for a caller that does the solving itself and may fail at it.
    /// Every setting meets a board before the next board comes, so a fault in one shows early.
    pub fn run_with<E>(
        self,
        first_seed: u64,
        seeds: u32,
        mut solve: impl FnMut(&Variant, &Board, &SolveOptions) -> Result<Outcome, E>,
    ) -> Result<Results, Unfinished<E>> {
        let Self { experiment, varies, pairs } = self;
        let mut groups: Vec<Group> = Vec::new();
        for (set, variant) in &pairs {
            let BoardSet { name, collection, .. } = set.clone();
            groups.push(Group { set: name, collection, variant: variant.clone(), boards: vec![] });
        }
        let most_boards = pairs.iter().map(|(set, _)| set.boards.len()).max().unwrap_or(0);
        let mut fill_groups = || {
            for index in 0..most_boards {
                for ((set, variant), group) in pairs.iter().zip(&mut groups) {
                    let Some(board) = set.boards.get(index) else { continue };
                    group.boards.push(Vec::new());
                    for number in 0..seeds {
                        let options = seeded(variant, first_seed, number);
                        let outcome = solve(variant, &board.board, &options)?;
                        group.boards[index].push(Run::new(board, options.seed, outcome));
                    }
                }
            }
            Ok(())
        };
        let filled = fill_groups();
        let runs =
            Results { experiment, varies, groups: groups.into_iter().map(Arc::new).collect() };
        match filled {
            Ok(()) => Ok(runs),
            Err(error) => Err(Unfinished { error, runs }),
        }
    }
}

impl<E> Unfinished<E> {
    pub fn rows(&self) -> Vec<RunRow<'_>> {
        self.runs.rows()
    }

    /// Writes the runs as CSV, and returns the name of the file.
    pub fn write(&self, writer: &mut FolderWriter) -> Result<String, FolderError> {
        let name = unfinished_file(self.runs.experiment.name);
        writer.write(&name, self.runs.runs_csv())?;
        Ok(name)
    }
}

/// The options of a setting's run with this number.
fn seeded(variant: &Variant, first_seed: u64, number: u32) -> SolveOptions {
    SolveOptions { seed: first_seed.wrapping_add(number.into()), ..variant.options.clone() }
}
