//! Works out why the exact search ran into a conflict.
//!
//! The search marks cells with lamps and crosses (no lamp), and the field lists those moves in
//! order on its *trail*. A mark is either a *choice* of the search, or was forced by earlier marks,
//! its *reasons*. The *depth* of a mark is the number of choices in effect when it was made.
//!
//! A conflict starts as a set of marks that contradict each other. Replacing one of them by its
//! reasons gives another such set. The analysis keeps replacing the newest mark, until only one
//! mark of the greatest depth is left (SAT solvers call it the "first unique implication point").
//! The resulting set is a *nogood*: a list of marks that cannot all be in an answer.

use std::collections::BinaryHeap;

use super::nogoods::{Fact, NogoodId, Nogoods};
use crate::solver::field::{CHOICE, CellState, Field, Mark, Spot};
use crate::solver::forcing::Conflict;

/// What the search remembers about one cell.
#[derive(Clone, Copy, Default)]
pub struct CellHistory {
    /// The depth of the cell's mark.
    pub depth: u32,
    /// The index on the trail of the move that marked the cell.
    pub trail_index: u32,
    /// The nogood that forced the cell's mark. Ignore this if a rule of the puzzle forced the mark.
    pub forced_by_nogood: Option<NogoodId>,
    /// The number of the last conflict that involved the cell.
    pub last_conflict: u32,
    /// Whether the cell is in the search's queue of cells to choose, with an up-to-date priority.
    pub is_queued: bool,
    /// The mark that the search tries when it next chooses this cell.
    pub preferred_mark: Mark,
}

/// A marked cell that is partly to blame for the conflict. Suspects are ordered by `trail_index`,
/// so a heap of them yields the newest mark first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Suspect {
    trail_index: u32,
    depth: u32,
    cell: Spot,
}

/// Returns the cells whose marks cause `conflict`, which the rules of the puzzle have found.
pub fn cells_in_conflict(field: &Field, conflict: Conflict) -> Vec<Spot> {
    let Conflict(spot) = conflict;
    let Some(wanted) = field.clue(spot) else {
        // The spot is a cell that cannot be lit, because everything in its sight is crossed out.
        return field.in_sight(spot).collect();
    };
    let has_too_many_lamps = field.count_around(spot).lamps > wanted;
    let culprit = if has_too_many_lamps { CellState::Lamp } else { CellState::Cross };
    neighbours_in_state(field, spot, culprit)
}

/// Derives a nogood from the contradicting marks of the `conflicting` cells, as the top of this
/// file describes. The nogood lists its newest mark first.
///
/// Every cell that the analysis visits gets `conflict_number` as its last conflict.
pub fn learn_nogood(
    conflicting: Vec<Spot>,
    conflict_number: u32,
    field: &Field,
    nogoods: &Nogoods,
    history: &mut [CellHistory],
) -> Vec<Fact> {
    let mut suspects = BinaryHeap::new();
    add_suspects(&conflicting, conflict_number, history, &mut suspects);

    loop {
        let newest = suspects.pop().expect("the last choice led to the conflict");
        let is_alone_at_its_depth = suspects.peek().is_none_or(|next| next.depth < newest.depth);
        if is_alone_at_its_depth {
            suspects.push(newest);
            break;
        }
        let reasons = reasons_for(newest.cell, field, nogoods, history);
        add_suspects(&reasons, conflict_number, history, &mut suspects);
    }

    let oldest_first = suspects.into_sorted_vec();
    oldest_first.iter().rev().map(|suspect| Fact::on(field, suspect.cell)).collect()
}

/// Adds `cells` to `suspects`. It skips a cell that this conflict has already visited, and a cell
/// that was marked before any choice, since that mark is certain.
fn add_suspects(
    cells: &[Spot],
    conflict_number: u32,
    history: &mut [CellHistory],
    suspects: &mut BinaryHeap<Suspect>,
) {
    for &cell in cells {
        let entry = &mut history[cell];
        if entry.depth == 0 || entry.last_conflict == conflict_number {
            continue;
        }
        entry.last_conflict = conflict_number;
        // The last conflict is the cell's priority in the queue, so it must be queued anew.
        entry.is_queued = false;
        suspects.push(Suspect { trail_index: entry.trail_index, depth: entry.depth, cell });
    }
}

/// Returns the cells whose earlier marks forced the mark of `cell`.
fn reasons_for(cell: Spot, field: &Field, nogoods: &Nogoods, history: &[CellHistory]) -> Vec<Spot> {
    let entry = history[cell];
    let cause = field.cause_of_move(entry.trail_index as usize);

    // The field knows nothing of nogoods, so it records a mark that one of them forced as a choice.
    let mut reasons = if cause == CHOICE
        && let Some(id) = entry.forced_by_nogood
    {
        nogoods.cells_of(id)
    } else {
        reasons_by_rule(cell, cause, field)
    };

    // Marks that were made later cannot have forced this one.
    reasons.retain(|&reason| history[reason].trail_index < entry.trail_index);
    reasons
}

/// Returns the cells that made a rule of the puzzle mark `cell`. `cause` is the clue, unlit cell or
/// lamp to which the rule was applied.
fn reasons_by_rule(cell: Spot, cause: Spot, field: &Field) -> Vec<Spot> {
    let is_caused_by_clue = field.clue(cause).is_some();
    match (Fact::on(field, cell).mark, is_caused_by_clue) {
        // The clue needed this lamp, because its other neighbours were crossed out.
        (Mark::Lamp, true) => neighbours_in_state(field, cause, CellState::Cross),
        // The clue already had all its lamps.
        (Mark::Cross, true) => neighbours_in_state(field, cause, CellState::Lamp),
        // The unlit cell needed this lamp, because all else in its sight was crossed out.
        (Mark::Lamp, false) => field.in_sight(cause).collect(),
        // The cause is a lamp that lights this cell.
        (Mark::Cross, false) => vec![cause],
    }
}

fn neighbours_in_state(field: &Field, clue: Spot, state: CellState) -> Vec<Spot> {
    field.neighbours(clue).into_iter().filter(|&cell| field.state(cell) == state).collect()
}
