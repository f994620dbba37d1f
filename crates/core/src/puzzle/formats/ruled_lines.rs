//! Ruled lines such as `---`, which part two grids unless they are rows of white cells.

use std::cell::LazyCell;

use super::line::{Classified, Line, Role};
use super::symbols::Symbols;
use crate::puzzle::Cell;

/// The usual symbols for a white cell, except the star, which is a lamp.
const WHITES: [char; 4] = ['.', '_', '-', '6'];

/// So many rows on each side of a ruled line are looked at, to tell whether it is one of them.
const NEARBY_ROWS: usize = 4;

/// Splits at each ruled line whose symbol is no cell, or is not the one that the rows have for white.
pub(super) fn split<'a, 'b>(lines: &'a [Line<'b>], symbols: &Symbols) -> Vec<&'a [Line<'b>]> {
    let is_row = |line: &Line<'_>| {
        line.ruled_with().is_none() && Classified::new(*line, symbols).role == Role::Row
    };
    let is_in_use =
        |&symbol: &char| lines.iter().any(|line| line.text.contains(symbol) && is_row(line));
    // Finding them takes a pass over all the lines, which most grids do not need.
    let whites = LazyCell::new(|| WHITES.into_iter().filter(is_in_use).collect::<Vec<char>>());

    let mut blocks = Vec::new();
    let mut start = 0;
    for (index, line) in lines.iter().enumerate() {
        let is_rule = match line.ruled_with() {
            None | Some('*' | '#') => false,
            Some(symbol) => match symbols.cell(symbol.encode_utf8(&mut [0; 4])) {
                Some(Cell::White) => {
                    let is_foreign = !whites.is_empty() && !whites.contains(&symbol);
                    is_foreign && !has_only_whites_of_grid(lines, index, symbols)
                }
                Some(_) => false,
                None => true,
            },
        };
        if is_rule {
            blocks.push(&lines[start..index]);
            start = index + 1;
        }
    }
    blocks.push(&lines[start..]);
    blocks.retain(|block| !block.is_empty());
    blocks
}

/// Whether a ruled line stands among rows of its own shape that have no other white cells. It is
/// then a row, whichever symbol the other grids of the text use for white.
fn has_only_whites_of_grid<'a>(lines: &[Line<'a>], index: usize, symbols: &Symbols) -> bool {
    let rule = Classified::new(lines[index], symbols);
    let classify = |line: &Line<'a>| Classified::new(*line, symbols);
    let is_alike = |line: &Classified<'_>| {
        line.is_cells && line.shape == rule.shape && !matches!(line.role, Role::Size(_))
    };
    let above = lines[..index].iter().rev().take(NEARBY_ROWS).map(classify).take_while(is_alike);
    let below = lines[index + 1..].iter().take(NEARBY_ROWS).map(classify).take_while(is_alike);
    let mut copies = 0;
    let mut has_solid_row = false;
    for row in above.chain(below) {
        if row.line.ruled_with() == rule.line.ruled_with() {
            copies += 1;
        } else if row.has_white(symbols) {
            return false;
        } else {
            has_solid_row = true;
        }
    }
    // Two lines such as `-----` may be a double rule. More of them are an empty board.
    has_solid_row || copies >= 2 || (copies == 1 && rule.shape.spaced)
}
