//! The solver's trace as snapshots of the pack, kept within bounds however long the hunt.

use std::rc::Rc;

use super::scene::Point;
use crate::puzzle::{Board, Pos};
use crate::solver::trace::{Candidate, Event, Forced, TRACED_WOLVES, Tracer};
use crate::solver::wolves::Leaders;
use crate::solver::{Evaluation, Stage};

const MAX_POINTS: usize = 1000;

/// A wolf as the solver scored it.
pub struct ScoredWolf {
    pub member: usize,
    pub fitness: f64,
    pub candidate: Candidate,
}

/// A pack after one epoch, or at the moment when it was interrupted.
#[derive(Clone)]
pub struct Snapshot {
    pub stage: Stage,
    pub epoch: usize,
    pub epochs: usize,
    pub size: usize,
    /// Tells one population from another.
    pub population: usize,
    /// How many populations have failed in this region's first stage.
    pub restarts: usize,
    pub region: usize,
    /// How many of [`Log::settled`] belong to earlier regions.
    pub settled: usize,
    pub evaluations: u64,
    pub leaders: Vec<Rc<ScoredWolf>>,
    /// The first few members.
    pub wolves: Vec<Rc<ScoredWolf>>,
}

/// The move of an epoch's first wolf.
pub struct FirstMove {
    pub before: Snapshot,
    pub after: Snapshot,
    /// Its rank among the leaders, if it got one.
    pub rank: Option<usize>,
}

pub struct Epoch {
    pub pack: Snapshot,
    pub first_move: Option<FirstMove>,
}

/// A population that is running. It ranks its leaders by the solver's own rule.
#[derive(Clone)]
struct Running {
    pack: Snapshot,
    leaders: Leaders<f32>,
}

impl Running {
    /// The candidate is built only if it is to be shown.
    fn offer(
        &mut self,
        position: &[f32],
        member: usize,
        fitness: f64,
        candidate: impl Fn() -> Candidate,
    ) -> Option<usize> {
        let rank = self.leaders.offer(position, fitness);
        if rank.is_none() && member >= TRACED_WOLVES {
            return None;
        }
        let wolf = Rc::new(ScoredWolf { member, fitness, candidate: candidate() });
        let Snapshot { leaders, wolves, .. } = &mut self.pack;
        if let Some(rank) = rank {
            leaders.insert(rank, wolf.clone());
            leaders.truncate(3);
        }
        match wolves.get_mut(member) {
            Some(place) => *place = wolf,
            None if member < TRACED_WOLVES => wolves.push(wolf),
            None => {}
        }
        rank
    }
}

pub struct Log {
    pub forced: Vec<Forced>,
    pub regions: Vec<Vec<Pos>>,
    pub total_regions: usize,
    /// The lamps of the solved regions.
    pub settled: Vec<Pos>,
    pub epochs: Sample<Epoch>,
    pub curve: Sample<Point>,
    populations: usize,
    /// One for each stage.
    running: [Option<Running>; 2],
    /// The last wolf that met every clue, and its pack before it. If stage two fails, the wolf is
    /// ranked again.
    promising: Option<(Running, Vec<f32>, usize, Candidate)>,
    /// Which of these have been seen: a move, stage two, a restart.
    seen: [bool; 3],
}

impl Log {
    pub fn new(board: &Board) -> Self {
        Self {
            forced: Vec::new(),
            regions: Vec::new(),
            total_regions: 0,
            settled: Vec::new(),
            epochs: Sample::new((100_000 / board.cells().len()).clamp(8, 256)),
            curve: Sample::new(MAX_POINTS),
            populations: 0,
            running: [None, None],
            promising: None,
            seen: [false; 3],
        }
    }

    fn start_population(&mut self, stage: Stage, size: usize, epochs: usize) {
        let follows_stage_one = stage == Stage::Two && self.running[0].is_some();
        let earlier = self.running[stage as usize].as_ref().filter(|_| !follows_stage_one);
        self.populations += 1;
        let pack = Snapshot {
            stage,
            epoch: 0,
            epochs,
            size,
            population: self.populations,
            restarts: earlier.map_or(0, |it| it.pack.restarts + 1),
            region: self.regions.len() - 1,
            settled: self.settled.len(),
            evaluations: 0,
            leaders: Vec::new(),
            wolves: Vec::new(),
        };
        self.running[stage as usize] = Some(Running { pack, leaders: Leaders::default() });
    }

    /// The wolf now shows how far stage two got, since that is what its fitness tells.
    fn rank_again(&mut self, fitness: f64) -> Option<()> {
        let (mut running, position, member, wolf) = self.promising.take()?;
        let Candidate { lamps, faults, .. } = &self.running[1].as_ref()?.pack.leaders[0].candidate;
        let wolf = || Candidate { lamps: lamps.clone(), faults: faults.clone(), ..wolf.clone() };
        running.offer(&position, member, fitness, wolf);
        self.running[0] = Some(running);
        Some(())
    }
}

impl Tracer for Log {
    fn wants_moves(&self) -> bool {
        true
    }

    fn evaluated(&mut self, evaluation: &Evaluation<'_>) {
        let &Evaluation { stage, epoch, member, evaluations, fitness, candidate, .. } = evaluation;
        let running = self.running[stage as usize].as_mut().expect("a population has started");
        let before = (member == 0 && epoch > 0)
            .then(|| Snapshot { evaluations: evaluations - 1, ..running.pack.clone() });
        (running.pack.epoch, running.pack.evaluations) = (epoch, evaluations);
        let position = (evaluation.position)();
        if stage == Stage::One && fitness < 1.0 {
            self.promising = Some((running.clone(), position.clone(), member, candidate()));
        }
        let rank = running.offer(&position, member, fitness, candidate);

        let pack = running.pack.clone();
        let (best, population) = (pack.leaders[0].fitness, pack.population);
        let point = Point { evaluations, fitness, best, stage: stage as usize, population };
        self.curve.push(point, false);
        match self.epochs.last_mut() {
            Some(last) if member > 0 && last.pack.population == population => last.pack = pack,
            _ => {
                let kinds = [epoch > 0, stage == Stage::Two, pack.restarts > 0];
                let is_first = (0..3).any(|kind| kinds[kind] && !self.seen[kind]);
                self.seen = [0, 1, 2].map(|kind| kinds[kind] || self.seen[kind]);
                let first_move =
                    before.map(|before| FirstMove { before, after: pack.clone(), rank });
                self.epochs.push(Epoch { pack, first_move }, is_first);
            }
        }
    }

    fn event(&mut self, event: &dyn Fn() -> Event) {
        match event() {
            Event::Preprocessed(moves) => self.forced = moves,
            Event::Region { total, cells, .. } => {
                (self.total_regions, self.running) = (total, [None, None]);
                self.regions.push(cells);
            }
            Event::Population { stage, size, epochs } => self.start_population(stage, size, epochs),
            Event::RegionSolved { lamps } => self.settled.extend(lamps),
            Event::StageTwoFailed { fitness } => drop(self.rank_again(fitness)),
        }
    }
}

/// An even sample of a series, with its last item and those that are pinned.
pub struct Sample<T> {
    /// Each with its place in the series. A pinned item has 0, which every stride keeps.
    items: Vec<(usize, T)>,
    limit: usize,
    stride: usize,
    /// The length of the whole series.
    pub seen: usize,
}

impl<T> Sample<T> {
    fn new(limit: usize) -> Self {
        Self { items: Vec::new(), limit, stride: 1, seen: 0 }
    }

    fn push(&mut self, item: T, is_pinned: bool) {
        self.items.pop_if(|(place, _)| !place.is_multiple_of(self.stride));
        if self.items.len() >= self.limit {
            self.stride *= 2;
            self.items.retain(|(place, _)| place.is_multiple_of(self.stride));
        }
        self.items.push((if is_pinned { 0 } else { self.seen }, item));
        self.seen += 1;
    }

    fn last_mut(&mut self) -> Option<&mut T> {
        self.items.last_mut().map(|(_, item)| item)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter().map(|(_, item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{Difficulty, SolveOptions, Solver, generate, solve_traced};

    #[test]
    fn a_long_hunt_keeps_a_bounded_sample_with_its_first_move_and_its_end() {
        let (solver, population, epochs) = (Solver::Thesis, Some(3), Some(3_000));
        let options = SolveOptions { solver, population, epochs, ..SolveOptions::default() };
        let board = generate(14, 14, Difficulty::Hard, 1).unwrap();
        let mut log = Log::new(&board);
        let solution = solve_traced(&board, &options, &mut log);
        let packs: Vec<_> = log.epochs.iter().map(|epoch| &epoch.pack).collect();
        assert!(log.epochs.seen > 3_000 && (128..=256).contains(&packs.len()));
        assert_eq!((packs[0].evaluations, packs[1].epoch), (3, 1));
        assert_eq!(packs.last().unwrap().evaluations, solution.evaluations);
    }
}
