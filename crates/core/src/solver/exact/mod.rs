//! The exact solver: the fallback of the other solvers, and the test of uniqueness.

mod backtracking;

use std::time::Duration;

use backtracking::Backtracker;

use super::StopReason;
use super::budget::Deadline;
use super::field::{Field, Spot};
use super::regions::Region;
use crate::puzzle::{Board, Pos};

/// Finishes a preprocessed field. Returns `false` if it has no answer.
pub fn finish(field: &mut Field, deadline: Deadline) -> Result<bool, StopReason> {
    let Some(regions) = narrow(field, deadline) else { return Ok(false) };
    let mut search = None;
    for region in &regions {
        let search = search.get_or_insert_with(|| Backtracker::new(field, deadline));
        if !search.solve(field, &region.cells, None)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a moment's work proves that `board` has no answer.
pub fn quickly_refutes(board: &Board, deadline: Deadline) -> bool {
    let (mut field, deadline) = (Field::new(board), deadline.within(Duration::from_millis(50)));
    field.preprocess().is_err() || finish(&mut field, deadline) == Ok(false)
}

/// An answer to `board` other than `answer`, if there is one.
pub fn second_answer(
    board: &Board,
    answer: &[Pos],
    deadline: Deadline,
) -> Result<Option<Vec<Pos>>, StopReason> {
    let mut field = Field::new(board);
    let regions = field.preprocess().ok().and_then(|()| narrow(&mut field, deadline));
    let mut search = Backtracker::new(&field, deadline);
    for region in regions.unwrap_or_default() {
        let in_answer = |&cell: &Spot| answer.binary_search(&field.pos(cell)).is_ok();
        let known: Vec<Spot> = region.cells.iter().copied().filter(in_answer).collect();
        if search.solve(&mut field, &region.cells, Some(&known))? {
            // The other regions keep their lamps.
            for &lamp in answer {
                if field.is_open(field.spot(lamp)) {
                    field.choose(field.spot(lamp), true);
                }
            }
            return Ok(Some(field.lamps()));
        }
    }
    Ok(None)
}

/// Looks ahead, and returns the regions that are left to search, or `None` on a conflict.
fn narrow(field: &mut Field, deadline: Deadline) -> Option<Vec<Region>> {
    // Far from any clue a trial seldom fails, and in a wide room it is slow.
    let beside_clues = field.spots_where(|spot| field.is_open(spot) & field.touches_clue(spot));
    field.look_ahead(&beside_clues, deadline).ok()?;
    Some(Region::split(field))
}
