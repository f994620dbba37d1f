//! Drops every clue that a board can do without.
//!
//! Solving the board anew for each clue would take quadratic time. Instead the clues are halved
//! again and again: what follows from one half is worked out once, and serves every trial in the
//! other half.

use super::Reasoning;
use crate::puzzle::{Board, Cell, Pos};
use crate::solver::field::{Field, Spot};

/// Drops each of `candidates` in turn, if `reasoning` still solves the board without it.
pub fn thin(board: &Board, candidates: &[Pos], reasoning: Reasoning) -> Board {
    let mut field = Field::new(board);
    let spots = candidates.iter().map(|&pos| field.spot(pos));
    let hidden: Vec<PlacedClue> =
        spots.filter_map(|wall| Some((wall, field.clue(wall)?))).collect();
    hidden.iter().for_each(|&(wall, _)| field.set_clue(wall, None));
    field.preprocess().expect("the clues come from a solution");
    let dark = field.dark_cells();
    let open = reasoning.leaves_open(&mut field, &dark);

    for (wall, clue) in needed(&mut field, &hidden, &open, reasoning) {
        field.set_clue(wall, Some(clue));
    }
    let cells = board.iter().map(|(pos, cell)| match cell {
        Cell::White => Cell::White,
        _ => field.clue(field.spot(pos)).map_or(Cell::Wall, Cell::Clue),
    });
    Board::new(board.width(), board.height(), cells.collect()).expect("the size is unchanged")
}

type PlacedClue = (Spot, u8);

/// Those of the `hidden` clues that it takes to decide the `open` cells.
fn needed(
    field: &mut Field,
    hidden: &[PlacedClue],
    open: &[Spot],
    reasoning: Reasoning,
) -> Vec<PlacedClue> {
    if open.is_empty() {
        return Vec::new();
    }
    if hidden.len() <= 1 {
        return hidden.to_vec();
    }
    let mut needed_beside = |shown: &[PlacedClue], hidden: &[PlacedClue]| {
        let before = field.checkpoint();
        for &(wall, clue) in shown {
            field.set_clue(wall, Some(clue));
            field.check_clue(wall).expect("the clues come from a solution");
        }
        let open = reasoning.leaves_open(field, open);
        let kept = needed(field, hidden, &open, reasoning);
        field.undo_to(before);
        shown.iter().for_each(|&(wall, _)| field.set_clue(wall, None));
        kept
    };
    let (first, second) = hidden.split_at(hidden.len() / 2);
    let mut kept = needed_beside(second, first);
    kept.extend(needed_beside(&kept, second));
    kept
}
