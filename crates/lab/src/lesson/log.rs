//! The solver's trace as snapshots of the pack, kept within bounds however long the hunt.

use std::cmp::Reverse;
use std::rc::Rc;

use lightup_core::trace::{Candidate, Event, Forced, Move, Ranking, Way};
use lightup_core::{Board, Evaluation, Pos, Stage, Tracer};

use super::sample::Sample;
use super::scene::Point;

const MAX_POINTS: usize = 1000;
/// The first so many members of a pack are shown.
const SHOWN_WOLVES: usize = 10;

/// A wolf as the solver scored it.
pub struct ScoredWolf {
    pub member: usize,
    /// The number of the evaluation that scored it.
    pub evaluation: u64,
    pub fitness: f64,
    pub candidate: Candidate,
    /// The lamps that its move has brought. They are known only for a wolf that is shown.
    pub changed: Vec<Pos>,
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
    /// Those of this region's hunt.
    pub evaluations: u64,
    /// The best that this population has had. With ageing it need not lead any more.
    pub best: Option<Rc<ScoredWolf>>,
    pub leaders: Vec<Rc<ScoredWolf>>,
    pub ages: [f64; 3],
    /// The first few members.
    pub wolves: Vec<Rc<ScoredWolf>>,
    /// The list of each coordinate, if the solver is `thesis`.
    pub ways: Rc<[Vec<Way>]>,
}

impl Snapshot {
    pub fn best_fitness(&self) -> f64 {
        self.best.as_ref().map_or(f64::INFINITY, |wolf| wolf.fitness)
    }

    /// A fitness of 0 does not show this, since a weight may be 0.
    pub fn has_answer(&self) -> bool {
        self.best.as_ref().is_some_and(|wolf| wolf.candidate.faults.is_empty())
    }
}

pub struct WolfMove {
    pub before: Snapshot,
    pub after: Snapshot,
    pub wolf: Rc<ScoredWolf>,
    /// Its rank among the leaders, if it got one.
    pub rank: Option<usize>,
}

impl WolfMove {
    pub fn wins(&self) -> bool {
        self.wolf.candidate.faults.is_empty()
    }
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

    /// The lamps that a member has and its origin lacked. An encircling wolf starts from a copy of
    /// a leader, and any other from where it stood.
    fn changed_lamps(&self, member: usize, candidate: &Candidate) -> Vec<Pos> {
        let origin = match candidate.moves.first() {
            Some(&Move::Ring { leader, .. }) => self.leaders(self.followed).get(leader).cloned(),
            _ => self.pack.wolves.get(member).cloned(),
        };
        let Some(origin) = origin else { return Vec::new() };
        let is_new = |lamp: &Pos| origin.candidate.lamps.binary_search(lamp).is_err();
        candidate.lamps.iter().copied().filter(is_new).collect()
    }
}

/// The hunt in one part of the board that stands alone.
pub struct RegionHunt {
    pub cells: Vec<Pos>,
    pub evaluations: u64,
    pub epochs: Sample<Epoch>,
    pub curve: Sample<Point>,
    /// The last one that `thesis` tried.
    pub candidate: Option<LastCandidate>,
    /// Which of these have been seen: a move, stage two, a restart.
    seen: [bool; 3],
}

pub struct LastCandidate {
    pub number: usize,
    pub total: usize,
    pub lamps: Vec<Pos>,
    pub forced: Vec<Pos>,
    /// Its stage two.
    pub population: usize,
}

pub struct Log {
    pub forced: Vec<Forced>,
    /// The lamps of the solved regions.
    pub settled: Vec<Pos>,
    /// The longest of the earlier ones, and the current one.
    hunts: Vec<RegionHunt>,
    max_epochs: usize,
    evaluations: u64,
    populations: usize,
    /// One for each stage.
    running: [Option<Running>; 2],
}

impl Log {
    pub fn new(board: &Board) -> Self {
        Self {
            forced: Vec::new(),
            settled: Vec::new(),
            hunts: Vec::new(),
            max_epochs: (100_000 / board.cells().len()).clamp(8, 256),
            evaluations: 0,
            populations: 0,
            running: [None, None],
        }
    }

    /// The one that a story tells: the longest, or else the one that failed.
    pub fn main_hunt(&self, has_failed: bool) -> Option<&RegionHunt> {
        let longest = self.hunts.iter().max_by_key(|hunt| hunt.evaluations);
        if has_failed { self.hunts.last() } else { longest }
    }

    fn hunt(&mut self) -> &mut RegionHunt {
        self.hunts.last_mut().expect("a region has begun")
    }

    fn start_region(&mut self, cells: Vec<Pos>) {
        self.running = [None, None];
        self.hunts.sort_by_key(|hunt| Reverse(hunt.evaluations));
        self.hunts.truncate(1);
        self.hunts.push(RegionHunt {
            cells,
            evaluations: 0,
            epochs: Sample::new(self.max_epochs),
            curve: Sample::new(MAX_POINTS),
            candidate: None,
            seen: [false; 3],
        });
    }

    fn start_population(&mut self, stage: Stage, size: usize, epochs: usize, ways: Vec<Vec<Way>>) {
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
            evaluations: 0,
            best: None,
            leaders: Vec::new(),
            ages: [0.0; 3],
            wolves: Vec::new(),
            ways: ways.into(),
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
        *wolf = Rc::new(ScoredWolf { fitness, candidate, changed: wolf.changed.clone(), ..**wolf });
        Some(())
    }

    fn running(&mut self, stage: Stage) -> &mut Running {
        self.running[stage as usize].as_mut().expect("a population has started")
    }

    /// Puts a wolf into its pack, and the pack into the log.
    fn show(&mut self, stage: Stage, wolf: Rc<ScoredWolf>, ranking: Ranking) {
        let evaluations = self.hunt().evaluations;
        let since = self.evaluations - wolf.evaluation;
        let running = self.running(stage);
        let rank = ranking.iter().flatten().position(|leader| leader.evaluation == wolf.evaluation);
        running.known.extend(rank.map(|_| wolf.clone()));
        let leaders = running.leaders(running.followed);
        let before =
            Snapshot { evaluations: evaluations - since - 1, leaders, ..running.pack.clone() };
        running.pack.leaders = running.leaders(ranking);
        let pack = &mut running.pack;
        pack.evaluations = evaluations;
        if wolf.fitness < pack.best_fitness() {
            pack.best = Some(wolf.clone());
        }
        pack.ages = ranking.map(|leader| leader.map_or(0.0, |leader| leader.age));
        match pack.wolves.get_mut(wolf.member) {
            Some(place) => *place = wolf.clone(),
            None if wolf.member < SHOWN_WOLVES => pack.wolves.push(wolf.clone()),
            None => {}
        }

        let pack = pack.clone();
        let Snapshot { population, epoch, .. } = pack;
        let best = pack.best_fitness();
        let hunt = self.hunt();
        let point =
            Point { evaluations, fitness: wolf.fitness, best, stage: stage as usize, population };
        hunt.curve.push(point, false);
        let is_told =
            epoch > 0 && since == 0 && (wolf.member < SHOWN_WOLVES || wolf.fitness == 0.0);
        let moved = is_told.then(|| WolfMove { before, after: pack.clone(), wolf, rank });
        match hunt.epochs.last_mut() {
            Some(last) if (last.pack.population, last.pack.epoch) == (population, epoch) => {
                last.pack = pack;
                last.moves.extend(moved);
            }
            _ => {
                let kinds = [epoch > 0, stage == Stage::Two, pack.restarts > 0];
                let is_first = (0..3).any(|kind| kinds[kind] && !hunt.seen[kind]);
                hunt.seen = [0, 1, 2].map(|kind| kinds[kind] || hunt.seen[kind]);
                hunt.epochs.push(Epoch { pack, moves: moved.into_iter().collect() }, is_first);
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
        self.hunt().evaluations += 1;
        let running = self.running(stage);
        running.pack.epoch = evaluation.epoch;
        running.pack.a = evaluation.a;
        running.followed = evaluation.followed;
        if member == 0 {
            running.known.clone_from(&running.pack.leaders);
        }
        if evaluation.may_lead || member < SHOWN_WOLVES || member + 1 == running.pack.size {
            let candidate = (evaluation.candidate)();
            let changed = running.changed_lamps(member, &candidate);
            let wolf = ScoredWolf { member, evaluation: evaluations, fitness, candidate, changed };
            running.scored = Some(Rc::new(wolf));
        }
    }

    fn event(&mut self, event: &dyn Fn() -> Event) {
        match event() {
            Event::Preprocessed(moves) => self.forced = moves,
            Event::Region(cells) => self.start_region(cells),
            Event::Candidate { number, total, lamps, forced } => {
                let population = self.populations + 1;
                self.hunt().candidate =
                    Some(LastCandidate { number, total, lamps, forced, population });
            }
            Event::Population { stage, size, epochs, ways } => {
                self.start_population(stage, size, epochs, ways)
            }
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
        let epochs = &log.main_hunt(true).unwrap().epochs;
        let packs: Vec<_> = epochs.iter().map(|epoch| &epoch.pack).collect();
        assert!(solution.evaluations > 3 * 3_000 && (128..=256).contains(&packs.len()));
        assert_eq!((packs[0].evaluations, packs[1].epoch), (3, 1));
        assert_eq!(packs.last().unwrap().evaluations, solution.evaluations);
    }
}
