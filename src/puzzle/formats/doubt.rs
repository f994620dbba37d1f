//! The warning for a grid that was read, and contradicts itself.

use super::symbols::{Row, listed};
use super::{Advice, ParseError, Symbols};
use crate::puzzle::{Board, Cell};

/// A clue with too few white cells beside it suggests that the symbols mean something else.
pub(super) fn contradiction(
    board: &Board,
    rows: &[Row<'_>],
    symbols: &Symbols,
) -> Option<ParseError> {
    let whites = |pos| board.neighbours(pos).filter(|&it| board.get(it) == Some(Cell::White));
    let (pos, _) = board.iter().find(
        |&(pos, cell)| matches!(cell, Cell::Clue(clue) if whites(pos).count() < usize::from(clue)),
    )?;
    let taken_as = |name: &str, is_meant: fn(Cell) -> bool| {
        let list = listed(rows, |it| symbols.cell(it).is_some_and(is_meant));
        (!list.is_empty()).then(|| format!("{} as {name}", list.join(", ")))
    };
    let meanings = [
        taken_as("white", |it| it == Cell::White),
        taken_as("walls", |it| it == Cell::Wall),
        taken_as("clues", |it| matches!(it, Cell::Clue(_))),
    ];
    let message = format!(
        "the {} in row {}, column {} has too few white cells beside it; the grid was read with {}",
        rows[pos.row].symbols[pos.col],
        pos.row + 1,
        pos.col + 1,
        meanings.into_iter().flatten().collect::<Vec<_>>().join(" and "),
    );
    Some(ParseError::new(message).with(Advice::NameSymbols))
}
