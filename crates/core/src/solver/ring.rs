//! The core of the encircling step: changing a guess only near the places where it failed.
//!
//! A guess (a *position*) has one coordinate for each clue or cell, and the coordinate's *pick*
//! selects the lamps there. A *fault* is a coordinate whose lamps could not be placed. Most of a
//! good guess is right, so the step keeps it, and draws new random picks only inside a circle
//! around each fault. That circle is the *ring*.
//!
//! The ring's radius grows with `|A|`, the Grey Wolf Optimizer's step size. `|A|` is a random
//! number between 0 and `a`, and `a` falls from 2 to 0 over the epochs, so the rings shrink.

use std::ops::Range;

use super::design::Ring;
use super::trace::radius;
use super::{Context, Coordinate};
use crate::puzzle::Pos;

/// Each evaluation adds this much to the fitness of the positions that an optimizer copies from.
/// Higher is worse, so even the best position is replaced in the end, and the search moves on.
pub const AGEING: f64 = 0.5;

/// The mean of `|A|` over all epochs, which [`Ring::Fixed`] uses throughout.
const MEAN_ABS_A: f32 = 0.5;

impl Ring {
    /// Draws new random picks in a ring around each of the `faults`, which are indices into
    /// `position`. Returns the `|A|` that set the radius.
    pub(super) fn redraw(
        self,
        position: &mut [Coordinate],
        faults: &[usize],
        context: &mut Context<'_>,
    ) -> f32 {
        let abs_a = if self == Self::Fixed { MEAN_ABS_A } else { context.a() * context.random() };
        if self == Self::Empty {
            return abs_a;
        }

        let places = context.places();
        for &fault in faults {
            for index_in_ring in indices_in_circle(places, places[fault], radius(abs_a)).flatten() {
                let index = if self == Self::Anywhere {
                    context.random_index(places.len())
                } else {
                    index_in_ring
                };
                position[index].pick = context.random();
            }
        }
        abs_a
    }
}

/// Returns the indices of the `places` that lie in a circle, as one range for each row of the
/// circle. `places` must be sorted in row order.
fn indices_in_circle(
    places: &[Pos],
    centre: Pos,
    radius: f32,
) -> impl Iterator<Item = Range<usize>> {
    let top_row = centre.row.saturating_sub(radius as usize);
    let bottom_row = centre.row + radius as usize;
    (top_row..=bottom_row).map(move |row| {
        // Pythagoras gives how far the circle extends to each side in this row.
        let rows_from_centre = row.abs_diff(centre.row);
        let half_width = (radius * radius - rows_from_centre.pow(2) as f32).sqrt() as usize;
        let leftmost = Pos { row, col: centre.col.saturating_sub(half_width) };
        let rightmost = Pos { row, col: centre.col + half_width };

        let start = places.partition_point(|&place| place < leftmost);
        let end = places.partition_point(|&place| place <= rightmost);
        start..end
    })
}
