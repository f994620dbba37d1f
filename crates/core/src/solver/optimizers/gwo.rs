//! The Grey Wolf Optimizer, which is the default solver.
//!
//! Each wolf holds a guess called a *position*, and moves by following the *leaders*: the three
//! best positions so far, named alpha, beta and delta. A position has one coordinate for each clue
//! or cell. The coordinate's *pick* selects a placement of lamps there, and its *turn* sets the
//! order in which the placements are made.
//!
//! For each coordinate, a wolf draws a step size `A` between `-a` and `a`, where `a` falls from 2
//! to 0 over the epochs. If `|A|` is below 1, the wolf closes in on the leaders, and otherwise it
//! explores. The published step moves to a mean of the leaders, but the mean of three placements is
//! meaningless. So the default step is *discrete*: it copies a leader, or draws a random value.

use strum::{Display, VariantArray};

use crate::solver::optimizer::uniform_pair;
use crate::solver::trace::Move;
use crate::solver::wolves::{Leaders, mean_target, pulls};
use crate::solver::{Context, Coordinate, Optimizer, Rng};

/// How a wolf moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Step {
    /// The wolf copies a coordinate from one of the three leaders if the random step size `|A|` is
    /// below 1, and otherwise draws a random value for it.
    #[default]
    Discrete,
    /// The wolf moves towards the mean of the leaders, as in the published method.
    Classic,
    /// The wolf makes the discrete step, but only ever copies from the best leader.
    AlphaOnly,
    /// The wolf makes the discrete step for the placements of lamps, but makes them in a random
    /// order.
    PlacementsOnly,
    /// The wolf makes the discrete step for the order, but uses random placements of lamps.
    OrderOnly,
    /// The wolf copies one leader, and draws random placements only in a shrinking ring around the
    /// places where that leader failed. One position then decides both the clues and the cells, and
    /// the pack never restarts. [`Solver::Ga`](crate::Solver::Ga) and
    /// [`Solver::Anneal`](crate::Solver::Anneal) support this step too.
    Encircle,
}

/// The optimizer behind `--solver gwo`, for every step but the encircling one (see `encircle.rs`).
pub struct GreyWolves {
    step: Step,
    leaders: Leaders<Coordinate>,
}

impl GreyWolves {
    pub fn new(step: Step) -> Self {
        Self { step, leaders: Leaders::default() }
    }
}

impl Optimizer for GreyWolves {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let leaders = self.leaders.positions();
        match self.step {
            Step::Discrete | Step::Encircle => discrete_step(position, &leaders, context),
            Step::Classic => classic_step(position, leaders, context),
            Step::AlphaOnly => discrete_step(position, &leaders[..1], context),
            Step::PlacementsOnly => {
                discrete_step(position, &leaders, context);
                for coordinate in position {
                    coordinate.turn = context.random_coordinate().turn;
                }
            }
            Step::OrderOnly => {
                discrete_step(position, &leaders, context);
                for coordinate in position {
                    coordinate.pick = context.random_coordinate().pick;
                }
                // The recorded moves say which leader each placement came from. That is no longer
                // true, so the demo must not show them.
                if let Some(moves) = &mut context.moves {
                    moves.clear();
                }
            }
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        self.leaders.offer(position, fitness, context.evaluation);
        context.ranking = Some(self.leaders.ranking());
    }
}

/// Copies each coordinate from a random one of `leaders` if its `|A|` is below 1, and otherwise
/// gives it a random value.
fn discrete_step(position: &mut [Coordinate], leaders: &[&[Coordinate]], context: &mut Context) {
    let a = context.a();
    for (index, coordinate) in position.iter_mut().enumerate() {
        let [r1, r2] = uniform_pair(context.rng);
        let abs_a = (2.0 * a * r1 - a).abs();

        let mut copied_leader = None;
        if abs_a < 1.0 {
            let rank = (r2 * leaders.len() as f32) as usize;
            *coordinate = leaders[rank][index];
            copied_leader = Some(rank);
        } else {
            *coordinate = context.random_coordinate();
        }

        if let Some(moves) = &mut context.moves {
            moves.push(Move::Discrete { leader: copied_leader, abs_a });
        }
    }
}

/// Moves the pick and the turn of each coordinate by the published formula.
fn classic_step(position: &mut [Coordinate], leaders: [&[Coordinate]; 3], context: &mut Context) {
    let a = context.a();
    for (index, coordinate) in position.iter_mut().enumerate() {
        let leader_picks = leaders.map(|leader| leader[index].pick);
        let leader_turns = leaders.map(|leader| leader[index].turn);
        coordinate.pick = move_number(coordinate.pick, leader_picks, a, context.rng);
        coordinate.turn = move_number(coordinate.turn, leader_turns, a, context.rng);
    }
}

/// Returns the point to which the three leaders pull the number `x`, wrapped into `0.0..1.0`.
fn move_number(x: f32, leaders: [f32; 3], a: f32, rng: &mut Rng) -> f32 {
    mean_target(pulls(x, leaders, a, rng)).abs().fract()
}
