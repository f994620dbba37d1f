//! The exact solver: the fallback of the other solvers, and the test of uniqueness.

mod backtracking;

use backtracking::Backtracker;

use super::field::{Field, Spot};
use super::regions::Region;
use crate::puzzle::{Board, Pos};

/// Finishes a preprocessed field. Returns `false` if it has no answer.
pub fn finish(field: &mut Field) -> bool {
    let Some(regions) = narrow(field) else { return false };
    let mut search = None;
    regions.iter().all(|region| {
        search.get_or_insert_with(|| Backtracker::new(field)).solve(field, &region.cells, None)
    })
}

/// An answer to `board` other than `answer`, if there is one.
pub fn second_answer(board: &Board, answer: &[Pos]) -> Option<Vec<Pos>> {
    let mut field = Field::new(board);
    field.preprocess().ok()?;
    let regions = narrow(&mut field)?;
    let mut search = Backtracker::new(&field);
    let differs = regions.iter().any(|region| {
        let in_answer = |&cell: &Spot| answer.binary_search(&field.pos(cell)).is_ok();
        let known: Vec<Spot> = region.cells.iter().copied().filter(in_answer).collect();
        search.solve(&mut field, &region.cells, Some(&known))
    });
    differs.then(|| {
        // The other regions keep their lamps.
        for &lamp in answer {
            if field.is_open(field.spot(lamp)) {
                field.choose(field.spot(lamp), true);
            }
        }
        field.lamps()
    })
}

/// Looks ahead, and returns the regions that are left to search, or `None` on a conflict.
fn narrow(field: &mut Field) -> Option<Vec<Region>> {
    // Far from any clue a trial seldom fails, and in a wide room it is slow.
    let beside_clues = field.spots_where(|spot| field.is_open(spot) & field.touches_clue(spot));
    field.look_ahead(&beside_clues).ok()?;
    Some(Region::split(field))
}
