//! Random search, which ignores every score and always proposes a new random guess. Experiments use
//! it as the baseline that the real optimizers must beat.

use crate::solver::{Context, Coordinate, Optimizer};

/// The optimizer behind `--solver random`.
pub struct RandomSearch;

impl Optimizer for RandomSearch {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        position.fill_with(|| context.random_coordinate());
    }

    fn tell(&mut self, _: &[Coordinate], _: f64, _: &mut Context<'_>) {}
}
