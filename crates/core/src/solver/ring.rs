//! The heart of the encircling step: drawing afresh only around the places where a position failed.

use std::ops::Range;

use super::design::Ring;
use super::trace::radius;
use super::{Context, Coordinate};
use crate::puzzle::Pos;

/// By how much a position that others follow gets worse at each evaluation.
pub const AGEING: f64 = 0.5;

impl Ring {
    /// Draws the picks around these coordinates afresh, and leaves every turn. Returns its `|A|`.
    pub(super) fn redraw(
        self,
        position: &mut [Coordinate],
        faults: &[usize],
        context: &mut Context<'_>,
    ) -> f32 {
        let abs_a = if self == Self::Fixed { 0.5 } else { context.a() * context.random() };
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
