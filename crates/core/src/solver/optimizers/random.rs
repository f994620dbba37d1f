//! Random search: the control in experiments. It learns nothing.

use crate::solver::{Context, Coordinate, Optimizer};

pub struct RandomSearch;

impl Optimizer for RandomSearch {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        position.fill_with(|| context.random_coordinate());
    }

    fn tell(&mut self, _: &[Coordinate], _: f64, _: &mut Context<'_>) {}
}
