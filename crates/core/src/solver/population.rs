//! A [`Population`] is one optimizer together with the guesses that it is improving.
//!
//! Each *member* of the population holds one guess, called a *position*. The members take turns:
//! in its turn a member gets a new position, and the optimizer is told that position's *fitness*
//! (lower is better). One turn for every member is an *epoch*. In epoch 0 the positions are random,
//! and in the later epochs the optimizer proposes them.

use super::trace::{Leader, Ranking};
use super::{Context, Coordinate, Optimizer, Rng, Stage};
use crate::puzzle::Pos;

/// An optimizer and its members, from their random start to their last epoch.
pub struct Population<'a> {
    optimizer: Box<dyn Optimizer + 'a>,
    stage: Stage,
    /// The clue or cell that each coordinate of a position decides.
    places: Vec<Pos>,
    /// The number of members.
    size: usize,
    /// The number of epochs after the random start.
    epochs: usize,
    /// If true, the population never finishes: after its last epoch it continues with epoch 1.
    repeats_epochs: bool,
    /// The positions of all members, stored one after another.
    positions: Vec<Coordinate>,
    /// The number of finished turns, which determines the current epoch and member.
    turns_finished: usize,
    /// The number of the evaluation that scores the current member, counted over the whole board.
    evaluation_number: u64,
    /// The best positions so far, for the demo to show.
    leaders: Ranking,
    best_fitness: f64,
}

/// Everything that is needed to call the optimizer for the current member.
pub struct Turn<'a> {
    pub optimizer: &'a mut dyn Optimizer,
    /// The current member's position.
    pub position: &'a mut [Coordinate],
    pub context: Context<'a>,
}

impl<'a> Population<'a> {
    pub fn new(
        optimizer: Box<dyn Optimizer + 'a>,
        stage: Stage,
        places: Vec<Pos>,
        size: usize,
        epochs: usize,
        repeats_epochs: bool,
    ) -> Self {
        Self {
            optimizer,
            stage,
            positions: vec![Coordinate::default(); size * places.len()],
            places,
            size,
            epochs,
            repeats_epochs,
            turns_finished: 0,
            evaluation_number: 0,
            leaders: Ranking::default(),
            best_fitness: f64::INFINITY,
        }
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn leaders(&self) -> Ranking {
        self.leaders
    }

    pub fn best_fitness(&self) -> f64 {
        self.best_fitness
    }

    /// Returns the current epoch. This number keeps growing even if the population repeats its
    /// epochs.
    pub fn epoch(&self) -> usize {
        self.turns_finished / self.size
    }

    /// Returns the epoch that the optimizer sees. After epoch 0 it counts from 1 to `self.epochs`,
    /// and then starts again from 1.
    fn epoch_for_optimizer(&self) -> usize {
        match self.epoch() {
            0 => 0,
            epoch => (epoch - 1) % self.epochs.max(1) + 1,
        }
    }

    pub fn is_in_last_epoch(&self) -> bool {
        self.epoch() == self.epochs
    }

    pub fn is_finished(&self) -> bool {
        !self.repeats_epochs && self.epoch() > self.epochs
    }

    /// Starts the current member's turn, and returns what the caller needs to give that member a
    /// new position.
    pub fn start_turn<'t>(&'t mut self, evaluation_number: u64, rng: &'t mut Rng) -> Turn<'t> {
        self.evaluation_number = evaluation_number;
        self.current_turn(&[], rng)
    }

    /// Tells the optimizer the fitness of the current member, and passes the turn to the next
    /// member. `faults` are the indices of the coordinates that failed.
    pub fn finish_turn(&mut self, fitness: f64, faults: &[usize], rng: &mut Rng) {
        let Turn { optimizer, position, mut context } = self.current_turn(faults, rng);
        optimizer.tell(position, fitness, &mut context);

        // A wolf pack reports its three leaders. For any other optimizer, the best position so far
        // counts as the only leader.
        if let Some(ranking) = context.ranking {
            self.leaders = ranking;
        } else if fitness <= self.best_fitness {
            let best = Leader { evaluation: self.evaluation_number, age: 0.0 };
            self.leaders = [Some(best), None, None];
        }
        self.best_fitness = self.best_fitness.min(fitness);
        self.turns_finished += 1;
    }

    /// Borrows the optimizer and the current member's position, and builds the optimizer's context.
    fn current_turn<'t>(&'t mut self, faults: &'t [usize], rng: &'t mut Rng) -> Turn<'t> {
        let member = self.turns_finished % self.size;
        let context = Context {
            member,
            population: self.size,
            epoch: self.epoch_for_optimizer(),
            epochs: self.epochs,
            places: &self.places,
            faults,
            rng,
            evaluation: self.evaluation_number,
            moves: None,
            ranking: None,
        };
        let start = member * self.places.len();
        let position = &mut self.positions[start..start + self.places.len()];
        Turn { optimizer: &mut *self.optimizer, position, context }
    }
}
