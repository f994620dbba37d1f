//! Runs one wolf pack of the thesis solver. Both of that solver's stages use this loop.
//!
//! Each wolf holds a guess, its *position*, which has one whole number for each clue or cell to be
//! decided. A [`Domain`] lists the values that one such number may take. In epoch 0 the positions
//! are random. In each later epoch, all wolves first move towards the *leaders* (the three best
//! positions so far), and then all of them are scored. The step size `a` falls from 2 towards 0.
//!
//! The *tracer* is told about each step, so that the demo can show it.

use super::Search;
use super::encoding::{Domain, decode};
use crate::solver::budget::population_within_memory;
use crate::solver::field::{Field, Spot};
use crate::solver::optimizer::coefficient_a;
use crate::solver::trace::{Candidate, Decision, Event, Move};
use crate::solver::wolves::{Leaders, Wolf, mean_target, pulls};
use crate::solver::{Evaluation, Stage};

/// At most this many moves are recorded for the tracer in one epoch, to limit the memory used.
const MAX_TRACED_MOVES: usize = 1 << 18;

/// The wolves of a pack, and the best positions that they have found.
pub struct Pack {
    pub wolves: Vec<Wolf<u8>>,
    pub leaders: Leaders<u8>,
    /// Holds the lamps of the wolf being scored. It is kept here to reuse its allocation.
    lamp_buffer: Vec<Spot>,
}

impl Search<'_, '_> {
    /// Runs a new pack until its last epoch, or until the search is over, and returns the pack.
    /// Each wolf's lamps are scored together with the `fixed_lamps`.
    pub(super) fn run_pack(
        &mut self,
        stage: Stage,
        domains: &[Domain],
        fixed_lamps: &[Spot],
    ) -> Pack {
        // If there is nothing to decide, all wolves would be the same, so one is scored once.
        let size = if domains.is_empty() { 1 } else { self.options.population() };
        let epochs = if domains.is_empty() { 0 } else { self.options.epochs() };

        let mut pack = self.random_pack(population_within_memory(size, domains.len()), domains);
        self.tracer.event(&|| Event::Population {
            stage,
            size: pack.wolves.len(),
            epochs,
            ways: domains.iter().map(|domain| domain.ways(self.field)).collect(),
        });

        for number in 0..=epochs {
            if self.is_over() {
                break;
            }
            // The thesis lowers `a` only after a move, so the first move (in epoch 1) has `a` = 2.
            let a = coefficient_a(number.saturating_sub(1), epochs);
            let moves =
                if number == 0 { Vec::new() } else { self.move_wolves(&mut pack, domains, a) };
            self.score_wolves(&mut pack, domains, fixed_lamps, &Epoch { stage, number, a, moves });
        }
        pack
    }

    /// Creates `size` wolves at random positions. They have not been scored yet.
    fn random_pack(&mut self, size: usize, domains: &[Domain]) -> Pack {
        let mut wolves = Vec::with_capacity(size);
        for _ in 0..size {
            let position =
                domains.iter().map(|domain| domain.random_value(&mut self.rng)).collect();
            wolves.push(Wolf { position, fitness: f64::INFINITY, evaluation: 0 });
        }
        Pack { wolves, leaders: Leaders::default(), lamp_buffer: Vec::new() }
    }

    /// Moves every wolf towards the leaders.
    ///
    /// If the tracer wants them, this returns the moves of each wolf, for as many wolves as
    /// [`MAX_TRACED_MOVES`] allows. Otherwise it returns an empty list.
    fn move_wolves(&mut self, pack: &mut Pack, domains: &[Domain], a: f32) -> Vec<Vec<Move>> {
        let mut moves_by_wolf = Vec::new();
        if self.tracer.wants_moves() {
            let traced_wolves = pack.wolves.len().min(MAX_TRACED_MOVES / domains.len().max(1));
            moves_by_wolf.resize(traced_wolves, Vec::new());
        }

        let leaders = pack.leaders.positions();
        for (index, domain) in domains.iter().enumerate() {
            let leader_values = leaders.map(|leader| f32::from(leader[index]));
            for (member, wolf) in pack.wolves.iter_mut().enumerate() {
                let from = f32::from(wolf.position[index]);
                let pulls = pulls(from, leader_values, a, &mut self.rng);
                let mean = mean_target(pulls);
                let to = domain.value_for(mean);
                wolf.position[index] = to;

                if let Some(moves) = moves_by_wolf.get_mut(member) {
                    moves.push(Move::Published { from, pulls, mean, to });
                }
            }
        }
        moves_by_wolf
    }

    /// Scores each wolf, updates the leaders, and reports both to the tracer. Stops early if the
    /// search is over.
    fn score_wolves(
        &mut self,
        pack: &mut Pack,
        domains: &[Domain],
        fixed_lamps: &[Spot],
        epoch: &Epoch,
    ) {
        let leaders_during_move = pack.leaders.ranking();
        let lamps = &mut pack.lamp_buffer;

        for (member, wolf) in pack.wolves.iter_mut().enumerate() {
            self.budget.spend();
            decode(domains, &wolf.position, fixed_lamps, lamps);
            wolf.fitness = self.score(lamps);
            wolf.evaluation = self.budget.spent();
            let is_leader = pack.leaders.offer(&wolf.position, wolf.fitness, wolf.evaluation);

            self.tracer.evaluated(&Evaluation {
                stage: epoch.stage,
                epoch: epoch.number,
                member,
                evaluations: wolf.evaluation,
                fitness: wolf.fitness,
                a: epoch.a,
                followed: leaders_during_move,
                may_lead: is_leader,
                candidate: &|| Candidate {
                    lamps: self.field.positions(lamps.iter().copied()),
                    decisions: decisions(self.field, domains, &wolf.position),
                    moves: epoch.moves.get(member).cloned().unwrap_or_default(),
                    faults: self.counter.locate(self.field, lamps),
                },
            });
            self.tracer.event(&|| Event::Ranked(epoch.stage, pack.leaders.ranking()));

            if self.is_over() {
                break;
            }
        }
    }
}

/// The details of the current epoch that the tracer is told.
struct Epoch {
    stage: Stage,
    number: usize,
    a: f32,
    /// How each wolf moved in this epoch, as far as that was recorded.
    moves: Vec<Vec<Move>>,
}

/// Describes each number of `position` for the tracer. This solver repairs nothing, so the lamps
/// that were placed are always the lamps that were proposed.
fn decisions(field: &Field, domains: &[Domain], position: &[u8]) -> Vec<Decision> {
    let mut decisions = Vec::with_capacity(domains.len());
    for (index, domain) in domains.iter().enumerate() {
        let value = position[index];
        let lamps = field.positions(domain.lamps(value).iter().copied());
        decisions.push(Decision {
            at: field.pos(domain.at),
            held: Some(lamps.clone()),
            proposed: lamps,
            turn: index,
            number: Some(value),
        });
    }
    decisions
}
