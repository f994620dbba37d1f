//! The two-stage pack as Vincent Kurniawan published it in 2023.

mod encoding;
mod fitness;

use encoding::Domain;
use fitness::{FaultCounter, Faults};
use rand::seq::IndexedRandom;

use super::budget::{Budget, Deadline, population_within_memory};
use super::field::{Field, Spot};
use super::optimizer::coefficient_a;
use super::regions::Region;
use super::trace::{Candidate, Decision, Event, Move};
use super::wolves::{Leaders, Member, mean, pulls};
use super::{Evaluation, Rng, SearchResult, SolveOptions, Stage, StopReason, Tracer};
use crate::puzzle::Board;

const MAX_TRACED_MOVES: usize = 1 << 18;

/// The thesis has no budget. This one only keeps a huge board from taking hours.
fn default_budget(cells: usize) -> u64 {
    500_000_000 / cells.max(1) as u64
}

/// Hunts on the whole of `field`, and leaves the lamps there if they solve it.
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
    let (start, region) = (field.checkpoint(), Region::whole(field));
    let cells = || field.positions(region.cells.iter().copied());
    tracer.event(&|| Event::Region(cells()));
    let mut budget = Budget::after(0, deadline);
    budget.allow(options.budget.unwrap_or_else(|| default_budget(region.cells.len())));
    let mut hunt = Hunt {
        counter: FaultCounter::new(board, field, &region),
        budget,
        rng: super::rng(options.seed),
        field,
        region,
        options,
        tracer,
        best: f64::INFINITY,
        answer: None,
    };
    let candidates = hunt.stage_one();
    for (lamps, number) in candidates.iter().zip(1..) {
        if hunt.is_over() {
            break;
        }
        hunt.stage_two(lamps, number, candidates.len());
        hunt.field.undo_to(start);
    }

    let Hunt { answer, best, budget, .. } = hunt;
    let outcome = match answer {
        Some(lamps) => {
            lamps.iter().for_each(|&lamp| field.choose(lamp, true));
            tracer.event(&|| Event::RegionSolved { lamps: field.positions(lamps.clone()) });
            Ok(())
        }
        None => budget.check().and(Err(StopReason::Epochs)),
    };
    SearchResult { outcome, fitness: best, evaluations: budget.spent() }
}

fn cross_out_around_zeros(field: &mut Field) {
    for spot in field.spots() {
        if field.clue(spot) == Some(0) {
            field.check_clue(spot).expect("there is no lamp yet");
        }
    }
}

struct Hunt<'a, 'd> {
    field: &'a mut Field,
    region: Region,
    counter: FaultCounter,
    options: &'a SolveOptions,
    tracer: &'a mut dyn Tracer,
    rng: Rng,
    budget: Budget<'d>,
    /// The lowest fitness of any wolf.
    best: f64,
    answer: Option<Vec<Spot>>,
}

struct FinishedPack {
    leaders: Leaders<u8>,
    wolves: Vec<Member<u8>>,
}

impl Hunt<'_, '_> {
    fn is_over(&self) -> bool {
        self.answer.is_some() || self.budget.check().is_err()
    }

    /// Places lamps around the clues. Returns the candidates for stage two, best first.
    fn stage_one(&mut self) -> Vec<Vec<Spot>> {
        let clues = self.region.clues.iter();
        let domains: Vec<_> =
            clues.filter_map(|&clue| Domain::around_clue(self.field, clue)).collect();
        let FinishedPack { leaders, mut wolves } = self.pack(Stage::One, &domains, &[]);
        if self.is_over() {
            return Vec::new();
        }

        // The roulette weighs by rank: the worst wolf has one ticket, the next has two.
        wolves.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        let ranked: Vec<(&Member<u8>, u32)> = wolves.iter().zip(1..).collect();
        let draws = ((wolves.len() as f64 * self.options.rank).round() as usize).min(wolves.len());
        let drawn = ranked.sample_weighted(&mut self.rng, draws, |&(_, tickets)| tickets);
        let mut drawn: Vec<_> = drawn.expect("every wolf has a ticket").collect();
        drawn.sort_by_key(|&&(_, tickets)| std::cmp::Reverse(tickets));

        let mut candidates = Vec::new();
        for wolf in leaders.ranked().first().into_iter().chain(drawn.iter().map(|it| it.0)) {
            let mut lamps = Vec::new();
            decode(&domains, &wolf.position, &[], &mut lamps);
            let promising = self.counter.faults(&mut lamps).is_promising();
            lamps.sort_unstable();
            if candidates.is_empty() || promising && !candidates.contains(&lamps) {
                candidates.push(lamps);
            }
        }
        candidates
    }

    /// Tries to light what a `candidate` leaves dark.
    fn stage_two(&mut self, candidate: &[Spot], number: usize, total: usize) {
        let mut lamps = candidate.to_vec();
        let start = self.field.checkpoint();
        self.place_where_open(&lamps);
        if self.options.preprocess {
            // The thesis's preprocessing knows no conflicts, and carries on past them.
            while self.field.propagate().is_err() {}
            lamps.extend(self.field.lamps_since(start));
        }
        self.tracer.event(&|| Event::Candidate {
            number,
            total,
            lamps: self.field.positions(candidate.iter().copied()),
            forced: self
                .field
                .positions(lamps.iter().copied().filter(|lamp| !candidate.contains(lamp))),
        });
        self.counter.follow(self.field, &self.region);
        let is_free = |&&cell: &&Spot| self.field.is_open(cell) && !self.field.touches_clue(cell);
        let free = self.region.cells.iter().filter(is_free);
        let domains: Vec<_> = free.map(|&cell| Domain::on_cell(cell)).collect();
        let pack = self.pack(Stage::Two, &domains, &lamps);

        if let Some(alpha) = pack.leaders.ranked().first()
            && self.options.preprocess
            && self.answer.is_none()
        {
            let mut all = Vec::new();
            decode(&domains, &alpha.position, &lamps, &mut all);
            self.place_where_open(&all);
            // The last pass: a lamp on each open cell that sees no other.
            let field = &*self.field;
            all.extend(
                self.region
                    .cells
                    .iter()
                    .filter(|&&it| field.is_open(it) && field.lighters(it) == 1),
            );
            self.score(&mut all);
        }
    }

    fn place_where_open(&mut self, lamps: &[Spot]) {
        for &lamp in lamps {
            if self.field.is_open(lamp) {
                self.field.choose(lamp, true);
            }
        }
    }

    /// Runs one pack, whose wolves all have the `fixed` lamps beside their own.
    fn pack(&mut self, stage: Stage, domains: &[Domain], fixed: &[Spot]) -> FinishedPack {
        // With nothing to decide, one look is enough.
        let (population, epochs) = match domains {
            [] => (1, 0),
            _ => (self.options.population(), self.options.epochs()),
        };
        let mut wolves: Vec<Member<u8>> = (0..population_within_memory(population, domains.len()))
            .map(|_| domains.iter().map(|it| it.random(&mut self.rng)).collect())
            .map(|position| Member { position, fitness: f64::INFINITY, evaluation: 0 })
            .collect();
        let mut leaders = Leaders::default();
        self.tracer.event(&|| Event::Population {
            stage,
            size: wolves.len(),
            epochs,
            ways: domains.iter().map(|domain| domain.ways(self.field)).collect(),
        });
        let mut lamps = Vec::new();

        for epoch in 0..=epochs {
            if self.is_over() {
                break;
            }
            // The thesis lowers `a` after each epoch, and moves all wolves before it scores any.
            let a = coefficient_a(epoch.saturating_sub(1), epochs);
            let followed = leaders.ranking();
            let moves = match epoch {
                0 => Vec::new(),
                _ => self.step(&mut wolves, domains, &leaders, a),
            };
            for (member, wolf) in wolves.iter_mut().enumerate() {
                self.budget.spend();
                decode(domains, &wolf.position, fixed, &mut lamps);
                wolf.fitness = self.score(&mut lamps);
                wolf.evaluation = self.budget.spent();
                let rank = leaders.offer(&wolf.position, wolf.fitness, wolf.evaluation);
                self.tracer.evaluated(&Evaluation {
                    stage,
                    epoch,
                    member,
                    evaluations: wolf.evaluation,
                    fitness: wolf.fitness,
                    a,
                    followed,
                    may_lead: rank.is_some(),
                    candidate: &|| Candidate {
                        lamps: self.field.positions(lamps.iter().copied()),
                        decisions: decisions(self.field, domains, &wolf.position),
                        moves: moves.get(member).cloned().unwrap_or_default(),
                        faults: self.counter.locate(self.field, &lamps),
                    },
                });
                self.tracer.event(&|| Event::Ranked(stage, leaders.ranking()));
                if self.is_over() {
                    break;
                }
            }
        }
        FinishedPack { leaders, wolves }
    }

    /// Moves every wolf. Returns the moves, as far as they fit in memory, if the tracer wants them.
    fn step(
        &mut self,
        wolves: &mut [Member<u8>],
        domains: &[Domain],
        leaders: &Leaders<u8>,
        a: f32,
    ) -> Vec<Vec<Move>> {
        let traced = wolves.len().min(MAX_TRACED_MOVES / domains.len().max(1));
        let mut moves = vec![Vec::new(); if self.tracer.wants_moves() { traced } else { 0 }];
        let leaders = leaders.positions();
        for (index, domain) in domains.iter().enumerate() {
            let targets = leaders.map(|leader| f32::from(leader[index]));
            for (member, wolf) in wolves.iter_mut().enumerate() {
                let from = f32::from(wolf.position[index]);
                let pulls = pulls(from, targets, a, &mut self.rng);
                let mean = mean(pulls);
                wolf.position[index] = domain.nearest(mean);
                if let Some(moves) = moves.get_mut(member) {
                    moves.push(Move::Published { from, pulls, mean, to: wolf.position[index] });
                }
            }
        }
        moves
    }

    /// The fitness of `lamps`. A weight may be 0, so it is the faults that tell an answer.
    fn score(&mut self, lamps: &mut Vec<Spot>) -> f64 {
        let faults = self.counter.faults(lamps);
        if faults == Faults::default() {
            self.answer = Some(lamps.clone());
        }
        let fitness = faults.weighted(&self.options.weights);
        self.best = self.best.min(fitness);
        fitness
    }
}

/// Fills `lamps` with the `fixed` ones and those of a position.
fn decode(domains: &[Domain], position: &[u8], fixed: &[Spot], lamps: &mut Vec<Spot>) {
    fixed.clone_into(lamps);
    for (domain, &value) in domains.iter().zip(position) {
        domain.lamps(value).iter().for_each(|&lamp| lamps.push(lamp));
    }
}

/// There is no repair, so each coordinate gets the lamps that it asks for.
fn decisions(field: &Field, domains: &[Domain], position: &[u8]) -> Vec<Decision> {
    let decision = |(turn, (domain, &value)): (usize, (&Domain, &u8))| {
        let lamps = field.positions(domain.lamps(value).iter().copied());
        Decision {
            at: field.pos(domain.at),
            held: Some(lamps.clone()),
            proposed: lamps,
            turn,
            number: Some(value),
        }
    };
    domains.iter().zip(position).enumerate().map(decision).collect()
}
