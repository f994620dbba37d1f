//! The Grey Wolf Optimizer: each wolf follows alpha, beta and delta.

use strum::{Display, VariantArray};

use crate::solver::optimizer::uniform_pair;
use crate::solver::trace::Move;
use crate::solver::wolves::{Leaders, mean, pulls};
use crate::solver::{Context, Coordinate, Optimizer};

/// How a wolf moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Step {
    /// Takes each coordinate from a leader where `|A|` is below 1, and draws it afresh elsewhere.
    #[default]
    Discrete,
    /// The step as published: towards the mean of the leaders.
    Classic,
    /// The discrete step, with no beta or delta.
    AlphaOnly,
    /// The discrete step for the placements, in a random order.
    PlacementsOnly,
    /// The discrete step for the order, with random placements.
    OrderOnly,
    /// Copies one leader, and draws afresh only in a ring around its faults, which shrinks as `a`
    /// falls. A position then holds both stages, and its population never restarts.
    /// [`Solver::Ga`](crate::Solver::Ga) and [`Solver::Anneal`](crate::Solver::Anneal) take it too.
    Encircle,
}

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
        let a = context.a();
        let leaders = self.leaders.positions();
        match self.step {
            Step::Discrete | Step::Encircle => follow(position, &leaders, a, context),
            Step::AlphaOnly => follow(position, &leaders[..1], a, context),
            Step::PlacementsOnly => {
                follow(position, &leaders, a, context);
                position.iter_mut().for_each(|it| it.turn = context.random_coordinate().turn);
            }
            Step::OrderOnly => {
                follow(position, &leaders, a, context);
                position.iter_mut().for_each(|it| it.pick = context.random_coordinate().pick);
                // No placement is a leader's any more.
                context.moves.iter_mut().for_each(|moves| moves.clear());
            }
            Step::Classic => {
                let mut step = |x, leaders| mean(pulls(x, leaders, a, context.rng)).abs().fract();
                for (index, Coordinate { pick, turn }) in position.iter_mut().enumerate() {
                    *pick = step(*pick, leaders.map(|it| it[index].pick));
                    *turn = step(*turn, leaders.map(|it| it[index].turn));
                }
            }
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        self.leaders.offer(position, fitness, context.evaluation);
        context.ranking = Some(self.leaders.ranking());
    }
}

/// The discrete step.
fn follow(position: &mut [Coordinate], leaders: &[&[Coordinate]], a: f32, context: &mut Context) {
    for (index, coordinate) in position.iter_mut().enumerate() {
        let [r1, r2] = uniform_pair(context.rng);
        let abs_a = (2.0 * a * r1 - a).abs();
        let leader = (abs_a < 1.0).then_some((r2 * leaders.len() as f32) as usize);
        *coordinate = leader.map_or_else(|| context.random_coordinate(), |it| leaders[it][index]);
        if let Some(moves) = &mut context.moves {
            moves.push(Move::Discrete { leader, abs_a });
        }
    }
}
