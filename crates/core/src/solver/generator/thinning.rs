//! The generator's second step: it removes the clues that a board does not need.
//!
//! The obvious way is to remove one clue at a time, solve the board from scratch, and put the clue
//! back if that fails. That takes quadratic time. This file gets the same result faster, by divide
//! and conquer.
//!
//! It starts by hiding all the clues in question, and splits them into two halves. It reveals the
//! second half, works out once what follows from it, and finds by recursion which clues of the
//! first half are still needed. It then reveals only those, and finds in the same way which clues
//! of the second half are needed.

use super::Reasoning;
use crate::puzzle::{Board, Cell, Pos};
use crate::solver::field::{Field, Spot};

/// A clue that has been taken off its wall.
#[derive(Clone, Copy)]
struct HiddenClue {
    wall: Spot,
    number: u8,
}

/// Goes through the clues at `candidates` in order, and removes each one if `reasoning` can still
/// solve the board without it. Returns the resulting board.
pub fn thin(board: &Board, candidates: &[Pos], reasoning: Reasoning) -> Board {
    let mut field = Field::new(board);
    let mut hidden = Vec::new();
    for &pos in candidates {
        let wall = field.spot(pos);
        if let Some(number) = field.clue(wall) {
            field.remove_clue(wall);
            hidden.push(HiddenClue { wall, number });
        }
    }

    field.preprocess().expect("the clues come from a solution");
    let dark = field.dark_cells();
    let undecided = reasoning.apply(&mut field, &dark);
    for clue in needed_clues(&mut field, &hidden, &undecided, reasoning) {
        field.set_clue(clue.wall, clue.number);
    }

    let cells = board.iter().map(|(pos, cell)| match cell {
        Cell::White => Cell::White,
        _ => field.clue(field.spot(pos)).map_or(Cell::Wall, Cell::Clue),
    });
    Board::new(board.width(), board.height(), cells.collect()).expect("the size is unchanged")
}

/// Returns those of the `hidden` clues that are needed to decide the `undecided` cells. All the
/// hidden clues together must be enough for that. The field is left unchanged.
fn needed_clues(
    field: &mut Field,
    hidden: &[HiddenClue],
    undecided: &[Spot],
    reasoning: Reasoning,
) -> Vec<HiddenClue> {
    if undecided.is_empty() {
        return Vec::new();
    }
    // Some cells are still undecided, so if only one clue is left, it must be needed.
    if hidden.len() <= 1 {
        return hidden.to_vec();
    }

    let (first_half, second_half) = hidden.split_at(hidden.len() / 2);
    let mut needed = needed_after_revealing(field, second_half, first_half, undecided, reasoning);
    let from_second_half =
        needed_after_revealing(field, &needed, second_half, undecided, reasoning);
    needed.extend(from_second_half);
    needed
}

/// Works like [`needed_clues`], but with the `revealed` clues put back on the field for the
/// duration of the call.
fn needed_after_revealing(
    field: &mut Field,
    revealed: &[HiddenClue],
    hidden: &[HiddenClue],
    undecided: &[Spot],
    reasoning: Reasoning,
) -> Vec<HiddenClue> {
    let before = field.checkpoint();
    for clue in revealed {
        field.set_clue(clue.wall, clue.number);
        field.apply_clue_rules(clue.wall).expect("the clues come from a solution");
    }

    let still_undecided = reasoning.apply(field, undecided);
    let needed = needed_clues(field, hidden, &still_undecided, reasoning);

    field.undo_to(before);
    for clue in revealed {
        field.remove_clue(clue.wall);
    }
    needed
}
