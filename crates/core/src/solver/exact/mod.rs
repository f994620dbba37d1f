//! The exact solver, which finds an answer or proves that there is none. It is the fallback of the
//! other solvers, and it also checks whether an answer is unique.
//!
//! It works on a `Field`, the working copy of a board, to which the forcing rules have already been
//! applied (*preprocessing*). First it *looks ahead*: it tries a lamp and no lamp on single cells,
//! and rules out whichever leads to a conflict. That finishes nearly every published board. It then
//! splits what is left into independent *regions*, and searches each with a [`Backtracker`].
//!
//! `backtracking.rs` has the loop of that search and explains its idea. `analysis.rs` works out why
//! a conflict happened, and `nogoods.rs` keeps the search from repeating it.

mod analysis;
mod backtracking;
mod nogoods;

use std::time::Duration;

use backtracking::Backtracker;

use super::StopReason;
use super::budget::Deadline;
use super::field::{Field, Spot};
use super::forcing::Conflict;
use super::regions::Region;
use crate::puzzle::{Board, Pos};

/// How long [`quickly_refutes`] may take.
const QUICK_CHECK_TIME: Duration = Duration::from_millis(50);

/// The result of an exact search that did not run out of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The search found an answer, and left its lamps on the field.
    Solved,
    /// The search proved that there is no answer.
    NoAnswer,
}

/// Solves the rest of a preprocessed field. An error means that the deadline expired.
pub fn finish(field: &mut Field, deadline: Deadline) -> Result<Outcome, StopReason> {
    let Ok(regions) = look_ahead_and_split(field, deadline) else {
        return Ok(Outcome::NoAnswer);
    };
    // Usually nothing is left, and then the backtracker's memory need not be allocated.
    if regions.is_empty() {
        return Ok(Outcome::Solved);
    }

    let mut backtracker = Backtracker::new(field, deadline);
    for region in &regions {
        if backtracker.solve(field, &region.cells)? == Outcome::NoAnswer {
            return Ok(Outcome::NoAnswer);
        }
    }
    Ok(Outcome::Solved)
}

/// Returns true if a brief search proves that `board` has no answer. False means that the board has
/// an answer, or that the proof would take longer.
pub fn quickly_refutes(board: &Board, deadline: Deadline) -> bool {
    let mut field = Field::new(board);
    let deadline = deadline.within(QUICK_CHECK_TIME);
    field.preprocess().is_err() || finish(&mut field, deadline) == Ok(Outcome::NoAnswer)
}

/// Returns an answer to `board` that differs from `answer`, or `None` if `answer` is the only one.
/// `answer` must be in row order. An error means that the deadline expired.
pub fn second_answer(
    board: &Board,
    answer: &[Pos],
    deadline: Deadline,
) -> Result<Option<Vec<Pos>>, StopReason> {
    let mut field = Field::new(board);
    if field.preprocess().is_err() {
        return Ok(None);
    }
    let Ok(regions) = look_ahead_and_split(&mut field, deadline) else { return Ok(None) };

    // The regions are independent, so it is enough to find different lamps for any one of them.
    let mut backtracker = Backtracker::new(&field, deadline);
    for region in regions {
        let is_in_answer = |&cell: &Spot| answer.binary_search(&field.pos(cell)).is_ok();
        let known_lamps: Vec<Spot> = region.cells.iter().copied().filter(is_in_answer).collect();
        let outcome = backtracker.solve_differently(&mut field, &region.cells, &known_lamps)?;
        if outcome == Outcome::Solved {
            // The other regions get their lamps from the first answer.
            let first_answer: Vec<Spot> = answer.iter().map(|&lamp| field.spot(lamp)).collect();
            field.place_lamps_where_open(&first_answer);
            return Ok(Some(field.lamps()));
        }
    }
    Ok(None)
}

/// Decides all cells that lookahead can, and returns the regions that are left to search. An error
/// means that the board has no answer.
fn look_ahead_and_split(field: &mut Field, deadline: Deadline) -> Result<Vec<Region>, Conflict> {
    // Only the cells beside a clue are tried. Elsewhere a trial seldom finds a conflict, and in a
    // large empty area it is slow. The `&` avoids a branch in a hot loop.
    let beside_clues = field.spots_where(|spot| field.is_open(spot) & field.touches_clue(spot));
    field.look_ahead(&beside_clues, deadline)?;
    Ok(Region::split(field))
}
