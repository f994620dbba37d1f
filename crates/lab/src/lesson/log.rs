//! Records a solver's trace as snapshots of its pack, in bounded memory however long it searches.
//!
//! The solver searches one *region* (an independent part of the board) after another. In each, it
//! starts a *population*: a pack of guesses, called wolves, whose three best are its *leaders*.
//! Stage one places the lamps around the clues. When a wolf gets those right, stage one pauses, and
//! a population of stage two tries to light the rest. If that fails, stage one resumes.
//!
//! The trace reports each wolf twice: first when it is scored, and then when it has been ranked
//! against the leaders. The log holds the wolf back in between, and records it with its rank.

use std::cmp::Reverse;
use std::rc::Rc;

use lightup_core::trace::{Candidate, Event, Forced, Move, Ranking, Way};
use lightup_core::{Board, Evaluation, Pos, Stage, Tracer};

use super::sample::Sample;
use super::scene::Point;
use super::snapshot::{Epoch, LastCandidate, RegionSearch, ScoredWolf, Snapshot, WolfMove};

/// The most points that the chart of fitness keeps.
const MAX_POINTS: usize = 1000;
/// The lesson draws only this many wolves of a pack, starting with the first.
const SHOWN_WOLVES: usize = 10;
/// Limits the epochs kept times the board's cells, since a larger board makes each epoch larger.
const MAX_EPOCH_CELLS: usize = 100_000;

/// The population that one stage is working with.
struct Population {
    pack: Snapshot,
    /// Every wolf that has been a leader during this epoch. The trace identifies a leader only by
    /// its evaluation number, which is looked up here.
    recent_leaders: Vec<Rc<ScoredWolf>>,
    /// The wolf that has been scored but not yet ranked, if the log needs that wolf.
    unranked: Option<Rc<ScoredWolf>>,
    /// The leaders that the latest wolf followed in its move.
    followed: Ranking,
}

impl Population {
    /// Returns the wolves that a ranking refers to, with the best first.
    fn leaders(&self, ranking: Ranking) -> Vec<Rc<ScoredWolf>> {
        let find = |number| self.recent_leaders.iter().rfind(|wolf| wolf.evaluation == number);
        ranking.iter().flatten().filter_map(|leader| find(leader.evaluation)).cloned().collect()
    }

    /// Returns the lamps that a wolf's move added, or none if its starting point was not recorded.
    ///
    /// With the encircling step (`Move::Ring`), a move starts from a copy of a leader. Any other
    /// move starts from the wolf's own earlier lamps.
    fn changed_lamps(&self, member: usize, candidate: &Candidate) -> Vec<Pos> {
        let origin = match candidate.moves.first() {
            Some(&Move::Ring { leader, .. }) => self.leaders(self.followed).get(leader).cloned(),
            _ => self.pack.wolves.get(member).cloned(),
        };
        let Some(origin) = origin else { return Vec::new() };
        let is_new = |lamp: &Pos| origin.candidate.lamps.binary_search(lamp).is_err();
        candidate.lamps.iter().copied().filter(is_new).collect()
    }

    /// Puts a wolf into the pack, and makes the wolves of `ranking` the pack's leaders.
    fn update_pack(&mut self, wolf: &Rc<ScoredWolf>, ranking: Ranking) {
        self.pack.leaders = self.leaders(ranking);
        self.pack.ages = ranking.map(|leader| leader.map_or(0.0, |leader| leader.age));
        if wolf.fitness < self.pack.best_fitness() {
            self.pack.best = Some(wolf.clone());
        }
        if let Some(earlier) = self.pack.wolves.get_mut(wolf.member) {
            *earlier = wolf.clone();
        } else if wolf.member < SHOWN_WOLVES {
            self.pack.wolves.push(wolf.clone());
        }
    }
}

/// Something that a story always shows when it first happens in a region.
#[derive(Clone, Copy, PartialEq)]
enum Milestone {
    WolvesMove,
    StageTwo,
    Restart,
}

impl Milestone {
    const ALL: [Self; 3] = [Self::WolvesMove, Self::StageTwo, Self::Restart];

    fn is_reached_by(self, pack: &Snapshot) -> bool {
        match self {
            Self::WolvesMove => pack.epoch > 0,
            Self::StageTwo => pack.stage == Stage::Two,
            Self::Restart => pack.restarts > 0,
        }
    }
}

/// A tracer that records what a story needs to know of one solver's work on one board.
pub struct Log {
    /// The moves that preprocessing made before any search.
    pub forced: Vec<Forced>,
    /// The lamps of the regions that have been solved.
    pub settled: Vec<Pos>,
    /// At most two searches: the longest of the earlier regions, and then the current region's.
    searches: Vec<RegionSearch>,
    /// The most epochs to keep of one region's search.
    max_epochs: usize,
    /// How many evaluations the solver has made on the whole board.
    evaluations: u64,
    /// How many populations have started on the whole board.
    populations: usize,
    /// The current region's latest population of each stage.
    stage_one: Option<Population>,
    stage_two: Option<Population>,
    /// The milestones that the current region's search has yet to reach.
    milestones_ahead: Vec<Milestone>,
}

impl Log {
    pub fn new(board: &Board) -> Self {
        Self {
            forced: Vec::new(),
            settled: Vec::new(),
            searches: Vec::new(),
            max_epochs: (MAX_EPOCH_CELLS / board.cells().len()).clamp(8, 256),
            evaluations: 0,
            populations: 0,
            stage_one: None,
            stage_two: None,
            milestones_ahead: Vec::new(),
        }
    }

    /// Returns the search that took the most evaluations, or `None` if no region was searched.
    pub fn longest_search(&self) -> Option<&RegionSearch> {
        self.searches.iter().max_by_key(|search| search.evaluations)
    }

    /// Returns the search of the last region. If the solver gave up, this is where it did so.
    pub fn last_search(&self) -> Option<&RegionSearch> {
        self.searches.last()
    }

    fn current_search(&mut self) -> &mut RegionSearch {
        self.searches.last_mut().expect("a region has begun")
    }

    fn population(&mut self, stage: Stage) -> &mut Population {
        let population = match stage {
            Stage::One => &mut self.stage_one,
            Stage::Two => &mut self.stage_two,
        };
        population.as_mut().expect("a population has started")
    }

    fn start_region(&mut self, cells: Vec<Pos>) {
        self.stage_one = None;
        self.stage_two = None;
        self.milestones_ahead = Milestone::ALL.into();

        // A story shows the longest search or the last, so only the longest so far is kept.
        self.searches.sort_by_key(|search| Reverse(search.evaluations));
        self.searches.truncate(1);
        self.searches.push(RegionSearch {
            cells,
            evaluations: 0,
            epochs: Sample::new(self.max_epochs),
            curve: Sample::new(MAX_POINTS),
            candidate: None,
        });
    }

    fn start_population(&mut self, stage: Stage, size: usize, epochs: usize, ways: Vec<Vec<Way>>) {
        // The solver ranks the wolf that starts stage two only if stage two fails. The story needs
        // that wolf in either case, so record it now, with the leaders unchanged.
        if let Some(Population { unranked: Some(wolf), followed, .. }) = &self.stage_one {
            self.record_wolf(Stage::One, wolf.clone(), *followed);
        }

        self.populations += 1;
        let pack = Snapshot {
            stage,
            epoch: 0,
            epochs,
            a: 0.0,
            size,
            pack_number: self.populations,
            restarts: self.restarts_of_new_population(stage),
            evaluations: 0,
            best: None,
            leaders: Vec::new(),
            ages: [0.0; 3],
            wolves: Vec::new(),
            ways: ways.into(),
        };
        let followed = Ranking::default();
        let population = Population { pack, recent_leaders: Vec::new(), unranked: None, followed };
        match stage {
            Stage::One => self.stage_one = Some(population),
            Stage::Two => self.stage_two = Some(population),
        }
    }

    /// Returns how many times the region's search has started over, if a population of this stage
    /// starts now. Going from stage one to stage two is not starting over.
    fn restarts_of_new_population(&self, stage: Stage) -> usize {
        let replaced = match stage {
            Stage::One => &self.stage_one,
            Stage::Two if self.stage_one.is_some() => return 0,
            Stage::Two => &self.stage_two,
        };
        replaced.as_ref().map_or(0, |earlier| earlier.pack.restarts + 1)
    }

    /// Updates the wolf of stage one that started stage two, after stage two has failed.
    ///
    /// The wolf's new `fitness` measures how far stage two got. To match that, the wolf takes the
    /// lamps, the faults and the failed choices of stage two's best wolf.
    fn fail_stage_two(&mut self, fitness: f64) {
        let (Some(one), Some(two)) = (&mut self.stage_one, &self.stage_two) else { return };
        let Some(wolf) = &mut one.unranked else { return };
        let Some(best_of_stage_two) = two.pack.leaders.first() else { return };

        let Candidate { lamps, faults, decisions, .. } = best_of_stage_two.candidate.clone();
        let failed_choices = decisions.into_iter().filter(|decision| decision.held.is_none());
        let mut candidate = Candidate { lamps, faults, ..wolf.candidate.clone() };
        candidate.decisions.extend(failed_choices);
        *wolf = Rc::new(ScoredWolf { fitness, candidate, changed: wolf.changed.clone(), ..**wolf });
    }

    /// Records a wolf in its pack, on the chart of fitness and in its epoch. `ranking` names the
    /// leaders after the wolf's move.
    fn record_wolf(&mut self, stage: Stage, wolf: Rc<ScoredWolf>, ranking: Ranking) {
        let evaluations = self.current_search().evaluations;
        // This is 0, unless a failed stage two ran between the wolf's scoring and its ranking.
        let evaluations_since = self.evaluations - wolf.evaluation;
        let rank = ranking.iter().flatten().position(|leader| leader.evaluation == wolf.evaluation);

        let population = self.population(stage);
        if rank.is_some() {
            population.recent_leaders.push(wolf.clone());
        }
        let before = Snapshot {
            evaluations: evaluations - evaluations_since - 1,
            leaders: population.leaders(population.followed),
            ..population.pack.clone()
        };
        population.update_pack(&wolf, ranking);
        population.pack.evaluations = evaluations;
        let after = population.pack.clone();

        self.current_search().curve.push(Point {
            evaluations,
            fitness: wolf.fitness,
            best: after.best_fitness(),
            stage: stage as usize,
            pack_number: after.pack_number,
        });

        // A wolf of the random start has not moved. The move of a wolf that started stage two was
        // recorded at that time.
        let is_new_move = after.epoch > 0 && evaluations_since == 0;
        let is_shown = wolf.member < SHOWN_WOLVES || wolf.fitness == 0.0;
        let mut moves = Vec::new();
        if is_new_move && is_shown {
            moves.push(WolfMove { before, after: after.clone(), wolf, rank });
        }
        self.add_to_epoch(after, moves);
    }

    /// Adds the pack's latest state and `moves` to the last epoch recorded. If the pack has gone on
    /// to another epoch, this starts a new record.
    fn add_to_epoch(&mut self, pack: Snapshot, moves: Vec<WolfMove>) {
        if let Some(last) = self.current_search().epochs.last_mut()
            && last.pack.pack_number == pack.pack_number
            && last.pack.epoch == pack.epoch
        {
            last.pack = pack;
            last.moves.extend(moves);
            return;
        }

        let is_reached = |milestone: &Milestone| milestone.is_reached_by(&pack);
        if self.milestones_ahead.iter().any(is_reached) {
            self.milestones_ahead.retain(|milestone| !is_reached(milestone));
            self.current_search().epochs.push_pinned(Epoch { pack, moves });
        } else {
            self.current_search().epochs.push(Epoch { pack, moves });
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
        self.current_search().evaluations += 1;

        let population = self.population(stage);
        population.pack.epoch = evaluation.epoch;
        population.pack.a = evaluation.a;
        population.followed = evaluation.followed;
        // The first wolf begins a new epoch, so the leaders that have been replaced can go.
        if member == 0 {
            population.recent_leaders.clone_from(&population.pack.leaders);
        }

        // Building a wolf's details is slow, so it is done only for a wolf that may become a
        // leader, is drawn, or ends its epoch.
        let ends_epoch = member + 1 == population.pack.size;
        if evaluation.may_lead || member < SHOWN_WOLVES || ends_epoch {
            let candidate = (evaluation.candidate)();
            let changed = population.changed_lamps(member, &candidate);
            let wolf = ScoredWolf { member, evaluation: evaluations, fitness, candidate, changed };
            population.unranked = Some(Rc::new(wolf));
        }
    }

    fn event(&mut self, event: &dyn Fn() -> Event) {
        match event() {
            Event::Preprocessed(moves) => self.forced = moves,
            Event::Region(cells) => self.start_region(cells),
            Event::Candidate { number, total, lamps, forced } => {
                // The next population to start is this candidate's stage two.
                let pack_number = self.populations + 1;
                self.current_search().candidate =
                    Some(LastCandidate { number, total, lamps, forced, pack_number });
            }
            Event::Population { stage, size, epochs, ways } => {
                self.start_population(stage, size, epochs, ways)
            }
            Event::Ranked(stage, ranking) => {
                if let Some(wolf) = self.population(stage).unranked.take() {
                    self.record_wolf(stage, wolf, ranking);
                }
            }
            Event::RegionSolved { lamps } => self.settled.extend(lamps),
            Event::StageTwoFailed { fitness } => self.fail_stage_two(fitness),
        }
    }
}

#[cfg(test)]
mod tests {
    use lightup_core::{Difficulty, SolveOptions, Solver, generate, solve_traced};

    use super::*;

    #[test]
    fn a_long_search_is_thinned_but_keeps_its_start_its_first_moves_and_its_end() {
        let options = SolveOptions {
            solver: Solver::Thesis,
            population: Some(3),
            epochs: Some(3_000),
            ..SolveOptions::default()
        };
        let board = generate(14, 14, Difficulty::Hard, 1).unwrap();
        let mut log = Log::new(&board);
        let solution = solve_traced(&board, &options, &mut log);
        assert!(solution.evaluations > 3 * 3_000, "the search should use all its epochs");

        let epochs = &log.last_search().unwrap().epochs;
        let packs: Vec<_> = epochs.iter().map(|epoch| &epoch.pack).collect();
        assert!((128..=256).contains(&packs.len()), "{} epochs were kept", packs.len());
        assert_eq!(packs[0].evaluations, 3, "the random start scores each wolf once");
        assert_eq!(packs[1].epoch, 1);
        assert_eq!(packs.last().unwrap().evaluations, solution.evaluations);
    }
}
