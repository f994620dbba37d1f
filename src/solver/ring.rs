//! The heart of the encircling step: drawing afresh only around the places where a position failed.

use std::ops::Range;

use super::wolves::coefficient_a;
use super::{Context, Coordinate};
use crate::puzzle::Pos;

/// By how much a position that others follow gets worse at each evaluation.
pub const AGEING: f64 = 0.5;

/// Which picks are drawn afresh. All but the first are controls in experiments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ring {
    /// Those within [`radius`] of a fault.
    Shrinking,
    /// The same, with `|A|` always at its mean over a cycle.
    Fixed,
    /// As many as in the shrinking ring, from anywhere.
    Anywhere,
    /// None.
    Empty,
}

/// In cells, as the crow flies.
pub fn radius(abs_a: f32) -> f32 {
    1.0 + 2.0 * abs_a
}

impl Ring {
    /// Draws the picks around these coordinates afresh, and leaves every turn. Returns its `|A|`.
    pub fn redraw(
        self,
        position: &mut [Coordinate],
        faults: &[usize],
        context: &mut Context<'_>,
    ) -> f32 {
        let a = coefficient_a(context.epoch, context.epochs);
        let abs_a = if self == Self::Fixed { 0.5 } else { a * context.random() };
        let places = context.places();
        for &fault in faults.iter().filter(|_| self != Self::Empty) {
            for inside in within(places, places[fault], radius(abs_a)).flatten() {
                let index = if self == Self::Anywhere {
                    context.random_index(places.len())
                } else {
                    inside
                };
                position[index].pick = context.random();
            }
        }
        abs_a
    }
}

/// Row by row, the indices of the `places` in a circle. They must be in row order.
pub fn within(places: &[Pos], centre: Pos, radius: f32) -> impl Iterator<Item = Range<usize>> {
    let reach = radius as usize;
    (centre.row.saturating_sub(reach)..=centre.row + reach).map(move |row| {
        let half = (radius * radius - row.abs_diff(centre.row).pow(2) as f32).sqrt() as usize;
        let first = Pos { row, col: centre.col.saturating_sub(half) };
        let last = Pos { row, col: centre.col + half };
        places.partition_point(|&place| place < first)
            ..places.partition_point(|&place| place <= last)
    })
}
