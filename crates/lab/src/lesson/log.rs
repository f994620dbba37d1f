//! The solver's trace as snapshots of the pack, kept within bounds however long the hunt.

use std::rc::Rc;

use lightup_core::trace::{Candidate, Event, Forced, Ranking};
use lightup_core::{Board, Evaluation, Pos, Stage, Tracer};

use super::scene::Point;

const MAX_POINTS: usize = 1000;
/// The first so many members of a pack are shown.
const SHOWN_WOLVES: usize = 8;

/// A wolf as the solver scored it.
pub struct ScoredWolf {
    pub member: usize,
    /// The number of the evaluation that scored it.
    pub evaluation: u64,
    pub fitness: f64,
    pub candidate: Candidate,
}

/// A pack at one moment.
#[derive(Clone)]
pub struct Snapshot {
    pub stage: Stage,
    pub epoch: usize,
    pub epochs: usize,
    pub a: f32,
    pub size: usize,
    /// Tells one population from another.
    pub population: usize,
    /// How many populations have failed in this region's first stage.
    pub restarts: usize,
    pub region: usize,
    /// How many of [`Log::settled`] belong to earlier regions.
    pub settled: usize,
    pub evaluations: u64,
    /// The best fitness that this population has had.
    pub best: f64,
    pub leaders: Vec<Rc<ScoredWolf>>,
    pub ages: [f64; 3],
    /// The first few members.
    pub wolves: Vec<Rc<ScoredWolf>>,
}

pub struct WolfMove {
    pub before: Snapshot,
    pub after: Snapshot,
    pub wolf: Rc<ScoredWolf>,
    /// Its rank among the leaders, if it got one.
    pub rank: Option<usize>,
}

pub struct Epoch {
    /// At its end, or at the moment when it was interrupted.
    pub pack: Snapshot,
    /// Of the wolves that are shown, and of one that wins.
    pub moves: Vec<WolfMove>,
}

struct Running {
    pack: Snapshot,
    /// Those that have led in this epoch, which the trace names by their evaluations.
    known: Vec<Rc<ScoredWolf>>,
    /// The wolf that waits to be ranked, unless it will not be shown.
    scored: Option<Rc<ScoredWolf>>,
    /// The leaders by which it moved.
    followed: Ranking,
}

impl Running {
    fn leaders(&self, ranking: Ranking) -> Vec<Rc<ScoredWolf>> {
        let known = |number| self.known.iter().rfind(|wolf| wolf.evaluation == number).cloned();
        ranking.iter().flatten().filter_map(|leader| known(leader.evaluation)).collect()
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
    evaluations: u64,
    populations: usize,
    /// One for each stage.
    running: [Option<Running>; 2],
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
            evaluations: 0,
            populations: 0,
            running: [None, None],
            seen: [false; 3],
        }
    }

    fn start_population(&mut self, stage: Stage, size: usize, epochs: usize) {
        let follows_stage_one = stage == Stage::Two && self.running[0].is_some();
        // The wolf that starts stage two is shown now, and ranked only if that fails.
        if let Some(Running { scored: Some(wolf), followed, .. }) = &self.running[0] {
            self.show(Stage::One, wolf.clone(), *followed);
        }
        let earlier = self.running[stage as usize].as_ref().filter(|_| !follows_stage_one);
        self.populations += 1;
        let pack = Snapshot {
            stage,
            epoch: 0,
            epochs,
            a: 0.0,
            size,
            population: self.populations,
            restarts: earlier.map_or(0, |earlier| earlier.pack.restarts + 1),
            region: self.regions.len() - 1,
            settled: self.settled.len(),
            evaluations: 0,
            best: f64::INFINITY,
            leaders: Vec::new(),
            ages: [0.0; 3],
            wolves: Vec::new(),
        };
        self.running[stage as usize] =
            Some(Running { pack, known: Vec::new(), scored: None, followed: Ranking::default() });
    }

    /// The wolf now shows how far stage two got, since that is what its fitness tells.
    fn fail_stage_two(&mut self, fitness: f64) -> Option<()> {
        let [Some(one), Some(two)] = &mut self.running else { return None };
        let Candidate { lamps, faults, decisions, .. } =
            two.pack.leaders.first()?.candidate.clone();
        let wolf = one.scored.as_mut()?;
        let failed = decisions.into_iter().filter(|decision| decision.held.is_none());
        let decisions = wolf.candidate.decisions.iter().cloned().chain(failed).collect();
        let candidate = Candidate { lamps, faults, decisions, ..wolf.candidate.clone() };
        *wolf = Rc::new(ScoredWolf { fitness, candidate, ..**wolf });
        Some(())
    }

    fn running(&mut self, stage: Stage) -> &mut Running {
        self.running[stage as usize].as_mut().expect("a population has started")
    }

    /// Puts a wolf into its pack, and the pack into the log.
    fn show(&mut self, stage: Stage, wolf: Rc<ScoredWolf>, ranking: Ranking) {
        let evaluations = self.evaluations;
        let running = self.running(stage);
        let rank = ranking.iter().flatten().position(|leader| leader.evaluation == wolf.evaluation);
        running.known.extend(rank.map(|_| wolf.clone()));
        let leaders = running.leaders(running.followed);
        let before = Snapshot { evaluations: wolf.evaluation - 1, leaders, ..running.pack.clone() };
        running.pack.leaders = running.leaders(ranking);
        let pack = &mut running.pack;
        pack.evaluations = evaluations;
        pack.best = pack.best.min(wolf.fitness);
        pack.ages = ranking.map(|leader| leader.map_or(0.0, |leader| leader.age));
        match pack.wolves.get_mut(wolf.member) {
            Some(place) => *place = wolf.clone(),
            None if wolf.member < SHOWN_WOLVES => pack.wolves.push(wolf.clone()),
            None => {}
        }

        let pack = pack.clone();
        let Snapshot { best, population, epoch, .. } = pack;
        let point =
            Point { evaluations, fitness: wolf.fitness, best, stage: stage as usize, population };
        self.curve.push(point, false);
        let is_told = epoch > 0
            && wolf.evaluation == evaluations
            && (wolf.member < SHOWN_WOLVES || wolf.fitness == 0.0);
        let moved = is_told.then(|| WolfMove { before, after: pack.clone(), wolf, rank });
        match self.epochs.last_mut() {
            Some(last) if (last.pack.population, last.pack.epoch) == (population, epoch) => {
                last.pack = pack;
                last.moves.extend(moved);
            }
            _ => {
                let kinds = [epoch > 0, stage == Stage::Two, pack.restarts > 0];
                let is_first = (0..3).any(|kind| kinds[kind] && !self.seen[kind]);
                self.seen = [0, 1, 2].map(|kind| kinds[kind] || self.seen[kind]);
                self.epochs.push(Epoch { pack, moves: moved.into_iter().collect() }, is_first);
            }
        }
    }
}

impl Tracer for Log {
    fn wants_moves(&self) -> bool {
        true
    }

    fn evaluated(&mut self, evaluation: &Evaluation<'_>) {
        let &Evaluation { stage, member, evaluations, fitness, .. } = evaluation;
        self.evaluations = evaluations;
        let running = self.running(stage);
        running.pack.epoch = evaluation.epoch;
        running.pack.a = evaluation.a;
        running.followed = evaluation.followed;
        if member == 0 {
            running.known.clone_from(&running.pack.leaders);
        }
        if evaluation.may_lead || member < SHOWN_WOLVES || member + 1 == running.pack.size {
            let candidate = (evaluation.candidate)();
            let wolf = ScoredWolf { member, evaluation: evaluations, fitness, candidate };
            running.scored = Some(Rc::new(wolf));
        }
    }

    fn event(&mut self, event: &dyn Fn() -> Event) {
        match event() {
            Event::Preprocessed(moves) => self.forced = moves,
            Event::Region { total, cells, .. } => {
                self.total_regions = total;
                self.running = [None, None];
                self.regions.push(cells);
            }
            Event::Population { stage, size, epochs } => self.start_population(stage, size, epochs),
            Event::Ranked(stage, ranking) => {
                if let Some(wolf) = self.running(stage).scored.take() {
                    self.show(stage, wolf, ranking);
                }
            }
            Event::RegionSolved { lamps } => self.settled.extend(lamps),
            Event::StageTwoFailed { fitness } => drop(self.fail_stage_two(fitness)),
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
    use lightup_core::{Difficulty, SolveOptions, Solver, generate, solve_traced};

    use super::*;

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
