//! The solver's trace as epochs, kept within bounds however long the hunt.

use std::collections::BTreeMap;

use crate::puzzle::Pos;
use crate::solver::trace::{Event, Forced, Tracer};
use crate::solver::wolves::Leaders;
use crate::solver::{Evaluation, Stage};

/// When this many epochs are held, every other one is dropped.
const MAX_EPOCHS: usize = 2000;

/// The pack after one epoch, or at the moment when it stopped.
#[derive(Clone)]
pub struct Epoch {
    pub stage: Stage,
    pub epoch: usize,
    pub evaluations: u64,
    /// An index into [`Log::regions`].
    pub region: usize,
    /// How many of [`Log::settled`] belong to earlier regions.
    pub settled: usize,
    /// The fitness of alpha, beta and delta.
    pub leaders: Vec<f64>,
    pub alpha: Vec<Pos>,
    /// How many wolves of this epoch have a lamp on each cell.
    pub lamps: BTreeMap<Pos, usize>,
    pub wolves: usize,
}

/// Keeps an even sample of the epochs, and the last one.
#[derive(Default)]
pub struct Log {
    pub forced: Vec<Forced>,
    pub regions: Vec<Vec<Pos>>,
    pub total_regions: usize,
    /// The lamps of the solved regions.
    pub settled: Vec<Pos>,
    pub epochs: Vec<Epoch>,
    /// All epochs, kept or not.
    pub epochs_seen: usize,
    halvings: u32,
    /// For each stage, its leaders and the alpha's lamps.
    packs: [(Leaders<f32>, Vec<Pos>); 2],
}

impl Log {
    fn start_epoch(&mut self, evaluation: &Evaluation<'_>) {
        if !self.epochs_seen.saturating_sub(1).is_multiple_of(1 << self.halvings) {
            self.epochs.pop();
        }
        if self.epochs.len() == MAX_EPOCHS {
            self.epochs = std::mem::take(&mut self.epochs).into_iter().step_by(2).collect();
            self.halvings += 1;
        }
        self.epochs_seen += 1;
        self.epochs.push(Epoch {
            stage: evaluation.stage,
            epoch: evaluation.epoch,
            evaluations: 0,
            region: self.regions.len() - 1,
            settled: self.settled.len(),
            leaders: Vec::new(),
            alpha: Vec::new(),
            lamps: BTreeMap::new(),
            wolves: 0,
        });
    }
}

impl Tracer for Log {
    fn evaluated(&mut self, evaluation: &Evaluation<'_>) {
        if evaluation.member == 0
            || self.epochs.last().is_none_or(|it| it.stage != evaluation.stage)
        {
            self.start_epoch(evaluation);
        }
        let epoch = self.epochs.last_mut().expect("one was started");
        let (leaders, alpha) = &mut self.packs[evaluation.stage as usize];
        let wolf = (evaluation.candidate)();
        wolf.lamps.iter().for_each(|&lamp| *epoch.lamps.entry(lamp).or_default() += 1);
        if leaders.offer(&wolf.position, evaluation.fitness) == Some(0) {
            *alpha = wolf.lamps;
        }
        epoch.leaders = leaders.ranked().iter().map(|leader| leader.fitness).collect();
        epoch.alpha.clone_from(alpha);
        (epoch.evaluations, epoch.wolves) = (evaluation.evaluations, epoch.wolves + 1);
    }

    fn event(&mut self, event: &dyn Fn() -> Event) {
        match event() {
            Event::Preprocessed(moves) => self.forced = moves,
            Event::Region { total, cells, .. } => {
                self.total_regions = total;
                self.regions.push(cells);
            }
            Event::Population { stage, .. } => self.packs[stage as usize] = Default::default(),
            Event::RegionSolved { lamps } => self.settled.extend(lamps),
            Event::StageTwoFailed { .. } => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{Difficulty, SolveOptions, Solver, generate, solve_traced};

    #[test]
    fn a_long_hunt_keeps_a_bounded_sample_and_its_end() {
        let (solver, population, epochs) = (Solver::Thesis, Some(3), Some(5_000));
        let options = SolveOptions { solver, population, epochs, ..SolveOptions::default() };
        let mut log = Log::default();
        let board = generate(14, 14, Difficulty::Hard, 1).unwrap();
        let solution = solve_traced(&board, &options, &mut log);
        assert!(log.epochs_seen > 5_000);
        assert!((MAX_EPOCHS / 2..=MAX_EPOCHS).contains(&log.epochs.len()));
        assert_eq!(log.epochs[0].evaluations, 3);
        assert_eq!(log.epochs.last().unwrap().evaluations, solution.evaluations);
    }
}
