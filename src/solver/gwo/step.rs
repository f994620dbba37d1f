//! How a wolf of the improved pack moves.

use super::decoder::Coordinate;
use crate::solver::Rng;
use crate::solver::pack::{Leaders, encircle, uniform_pair};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Takes each coordinate from a leader where `|A|` is small, and draws it afresh elsewhere.
    Discrete,
    /// The discrete step, with no beta or delta.
    AlphaOnly,
    /// The discrete step for the placements, in a random order.
    PicksOnly,
    /// The discrete step for the order, with random placements.
    TurnsOnly,
    /// The step as published: towards the mean of the leaders.
    Classic,
    /// Ignores the leaders. It starts each pack, and is the control in experiments.
    Random,
}

impl Step {
    pub fn take(
        self,
        position: &mut [Coordinate],
        leaders: &Leaders<Coordinate>,
        a: f32,
        rng: &mut Rng,
    ) {
        match self {
            Self::Discrete => follow(position, leaders.positions(), a, rng),
            Self::AlphaOnly => follow(position, [leaders.positions()[0]; 3], a, rng),
            Self::PicksOnly => {
                follow(position, leaders.positions(), a, rng);
                position.iter_mut().for_each(|it| it.turn = random(rng).turn);
            }
            Self::TurnsOnly => {
                follow(position, leaders.positions(), a, rng);
                position.iter_mut().for_each(|it| it.pick = random(rng).pick);
            }
            Self::Classic => {
                let leaders = leaders.positions();
                for (index, Coordinate { pick, turn }) in position.iter_mut().enumerate() {
                    *pick = encircle(*pick, leaders.map(|it| it[index].pick), a, rng).abs().fract();
                    *turn = encircle(*turn, leaders.map(|it| it[index].turn), a, rng).abs().fract();
                }
            }
            Self::Random => position.fill_with(|| random(rng)),
        }
    }
}

fn follow(position: &mut [Coordinate], leaders: [&[Coordinate]; 3], a: f32, rng: &mut Rng) {
    for (index, coordinate) in position.iter_mut().enumerate() {
        let [r1, r2] = uniform_pair(rng);
        let attacks = (2.0 * a * r1 - a).abs() < 1.0;
        *coordinate = if attacks { leaders[(r2 * 3.0) as usize][index] } else { random(rng) };
    }
}

fn random(rng: &mut Rng) -> Coordinate {
    let [pick, turn] = uniform_pair(rng);
    Coordinate { pick, turn }
}
