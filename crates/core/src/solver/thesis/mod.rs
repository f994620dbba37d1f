//! The solver from Vincent Kurniawan's thesis of 2023, reproduced as it was published.
//!
//! It is a Grey Wolf Optimizer: a *pack* of *wolves*, each of which holds a guess (a *position*),
//! moves towards its three best guesses. A guess's *fitness* is a weighted count of its faults, so
//! lower is better. The solver works on the whole board at once, in two stages:
//!
//! 1. In stage one, a pack places the lamps around the clues. Its best wolf and a few others become
//!    the *candidates*.
//! 2. In stage two, each candidate in turn gets a new pack, which places lamps on the cells that
//!    are still *open* (undecided) and touch no clue.
//!
//! This file has the two stages, and `pack.rs` runs one pack. `encoding.rs` turns a position into
//! lamps, and `fitness.rs` counts their faults. `docs/algorithm.md` lists the few places where this
//! solver departs from the published program.

mod encoding;
mod fitness;
mod pack;

use encoding::{Domain, decode};
use fitness::FaultCounter;
use rand::seq::IndexedRandom;

use super::budget::{Budget, Deadline};
use super::field::{Field, Spot};
use super::pipeline::SearchResult;
use super::regions::Region;
use super::trace::Event;
use super::wolves::Wolf;
use super::{Rng, SolveOptions, Stage, StopReason, Tracer, seeded_rng};
use crate::puzzle::Board;

/// Searches the whole of `field`. If it finds an answer, it leaves the lamps on `field`.
pub(super) fn run(
    board: &Board,
    field: &mut Field,
    options: &SolveOptions,
    deadline: Deadline,
    tracer: &mut dyn Tracer,
) -> SearchResult {
    if !options.preprocess {
        cross_out_around_zeros(field);
        tracer.event(&|| Event::Preprocessed(field.forced_moves()));
    }
    let region = Region::whole(field);
    tracer.event(&|| Event::Region(field.positions(region.cells.iter().copied())));

    let mut budget = Budget::after(0, deadline);
    budget.allow(options.budget.unwrap_or_else(|| default_budget(region.cells.len())));
    let mut search = Search {
        counter: FaultCounter::new(board, field, &region),
        budget,
        rng: seeded_rng(options.seed),
        field,
        region,
        options,
        tracer,
        best_fitness: f64::INFINITY,
        answer: None,
    };
    search.run_both_stages();
    search.finish()
}

/// Returns how many guesses may be scored on a board with this many unlit cells. The thesis has no
/// such limit, and this one only keeps a huge board from taking hours.
fn default_budget(cells: usize) -> u64 {
    500_000_000 / cells.max(1) as u64
}

/// Rules out a lamp on every neighbour of a 0. The thesis does this even without preprocessing.
fn cross_out_around_zeros(field: &mut Field) {
    for spot in field.spots() {
        if field.clue(spot) == Some(0) {
            field.apply_clue_rules(spot).expect("there is no lamp yet");
        }
    }
}

/// The state of the thesis solver while it works on one board.
struct Search<'a, 'deadline> {
    field: &'a mut Field,
    /// The cells that preprocessing left unlit, and the clues beside them.
    region: Region,
    counter: FaultCounter,
    options: &'a SolveOptions,
    tracer: &'a mut dyn Tracer,
    rng: Rng,
    budget: Budget<'deadline>,
    /// The lowest fitness so far.
    best_fitness: f64,
    /// The lamps that complete the board, once they have been found.
    answer: Option<Vec<Spot>>,
}

impl Search<'_, '_> {
    /// Returns whether the search has found an answer, or has run out of budget or time.
    fn is_over(&self) -> bool {
        self.answer.is_some() || self.budget.check().is_err()
    }

    /// Runs stage one, and then stage two for each candidate until the search is over.
    fn run_both_stages(&mut self) {
        let start = self.field.checkpoint();
        let candidates = self.stage_one();
        for (index, candidate) in candidates.iter().enumerate() {
            if self.is_over() {
                break;
            }
            self.stage_two(candidate, index + 1, candidates.len());
            self.field.undo_to(start);
        }
    }

    /// Puts the answer on the field, if there is one, and returns the result of the search.
    fn finish(self) -> SearchResult {
        let outcome = if let Some(lamps) = &self.answer {
            self.field.place_lamps_where_open(lamps);
            self.tracer
                .event(&|| Event::RegionSolved { lamps: self.field.positions(lamps.clone()) });
            Ok(())
        } else if let Err(reason) = self.budget.check() {
            Err(reason)
        } else {
            Err(StopReason::Epochs)
        };
        SearchResult { outcome, fitness: self.best_fitness, evaluations: self.budget.spent() }
    }

    /// Runs the pack that places lamps around the clues. Returns the lamps of each candidate for
    /// stage two, best first.
    fn stage_one(&mut self) -> Vec<Vec<Spot>> {
        let clues = self.region.clues.iter();
        let domains: Vec<Domain> =
            clues.filter_map(|&clue| Domain::around_clue(self.field, clue)).collect();
        let mut pack = self.run_pack(Stage::One, &domains, &[]);
        if self.is_over() {
            return Vec::new();
        }

        let mut chosen = Vec::new();
        if let Some(alpha) = pack.leaders.alpha() {
            chosen.push(alpha);
        }
        chosen.extend(draw_by_roulette(&mut pack.wolves, self.options.rank, &mut self.rng));

        // The best wolf is always a candidate. Any other must be new, and worth completing.
        let mut candidates = Vec::new();
        for wolf in chosen {
            let mut lamps = Vec::new();
            decode(&domains, &wolf.position, &[], &mut lamps);
            let is_promising = self.counter.count(&mut lamps).is_promising();
            lamps.sort_unstable();
            if candidates.is_empty() || (is_promising && !candidates.contains(&lamps)) {
                candidates.push(lamps);
            }
        }
        candidates
    }

    /// Tries to light the cells that the lamps of `candidate` leave unlit. The demo shows this as
    /// candidate `number` of `total`.
    fn stage_two(&mut self, candidate: &[Spot], number: usize, total: usize) {
        let fixed_lamps = self.place_candidate(candidate);
        self.tracer.event(&|| {
            let forced = fixed_lamps.iter().copied().filter(|lamp| !candidate.contains(lamp));
            Event::Candidate {
                number,
                total,
                lamps: self.field.positions(candidate.iter().copied()),
                forced: self.field.positions(forced),
            }
        });
        self.counter.update_dark_cells(self.field, &self.region);

        let mut domains = Vec::new();
        for &cell in &self.region.cells {
            if self.field.is_open(cell) && !self.field.touches_clue(cell) {
                domains.push(Domain::on_cell(cell));
            }
        }
        let pack = self.run_pack(Stage::Two, &domains, &fixed_lamps);

        if self.answer.is_none()
            && self.options.preprocess
            && let Some(alpha) = pack.leaders.alpha()
        {
            let mut lamps = Vec::new();
            decode(&domains, &alpha.position, &fixed_lamps, &mut lamps);
            self.last_pass(lamps);
        }
    }

    /// Puts the lamps of `candidate` on the field, and applies the forcing rules unless
    /// preprocessing is off. Returns the candidate's lamps together with the forced ones, possibly
    /// with duplicates.
    fn place_candidate(&mut self, candidate: &[Spot]) -> Vec<Spot> {
        let start = self.field.checkpoint();
        self.field.place_lamps_where_open(candidate);

        let mut lamps = candidate.to_vec();
        if self.options.preprocess {
            // `propagate` stops at a conflict, but the thesis ignores conflicts here. Each further
            // call continues after the previous conflict.
            while self.field.propagate().is_err() {}
            lamps.extend(self.field.lamps_since(start));
        }
        lamps
    }

    /// Makes the thesis's last try at completing `lamps`, the best guess of stage two. It adds a
    /// lamp on each unlit cell that only a lamp of its own could light, and scores the result.
    fn last_pass(&mut self, mut lamps: Vec<Spot>) {
        self.field.place_lamps_where_open(&lamps);
        for &cell in &self.region.cells {
            if self.field.is_open(cell) && self.field.open_in_sight(cell) == 1 {
                lamps.push(cell);
            }
        }
        self.score(&mut lamps);
    }

    /// Returns the fitness of `lamps`, and stores them as the answer if they have no faults.
    fn score(&mut self, lamps: &mut Vec<Spot>) -> f64 {
        let faults = self.counter.count(lamps);
        // The user may set a weight to 0, so a fitness of 0 would not prove an answer.
        if faults.is_empty() {
            self.answer = Some(lamps.clone());
        }
        let fitness = faults.weighted_sum(&self.options.weights);
        self.best_fitness = self.best_fitness.min(fitness);
        fitness
    }
}

/// Draws a `share` (from 0 to 1) of `wolves` at random, and returns them best first.
///
/// Better wolves are more likely to be drawn: the worst wolf has one ticket, the second worst has
/// two, and so on.
fn draw_by_roulette<'a>(
    wolves: &'a mut [Wolf<u8>],
    share: f64,
    rng: &mut Rng,
) -> Vec<&'a Wolf<u8>> {
    // After this sort the worst wolf is first, so a wolf's tickets are its index plus 1.
    wolves.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
    let indices: Vec<usize> = (0..wolves.len()).collect();

    let count = ((wolves.len() as f64 * share).round() as usize).min(wolves.len());
    let drawn = indices.sample_weighted(rng, count, |&index| index as u32 + 1);
    let mut drawn: Vec<usize> = drawn.expect("every wolf has a ticket").copied().collect();

    drawn.sort_unstable();
    drawn.iter().rev().map(|&index| &wolves[index]).collect()
}
