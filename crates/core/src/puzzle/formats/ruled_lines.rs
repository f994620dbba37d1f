//! Splits a group of lines at horizontal rules, such as `=====` or `---`, which separate grids.
//!
//! The difficulty is that `---`, `___` and `...` are also valid rows of white cells. Such a line
//! counts as a rule only if the rows around it use a different symbol for white:
//!
//! ```text
//! .1.                      -1-
//! ---   is a rule, but     ---   is a row.
//! ..#                      --x
//! ```

use std::cell::LazyCell;

use super::classify::{ClassifiedLine, Role};
use super::line::{Line, Spacing};
use super::symbols::Symbols;
use crate::puzzle::Cell;

/// The usual symbols for an empty white cell.
const WHITES: [char; 4] = ['.', '_', '-', '6'];

/// The number of lines on each side of a possible rule that are examined to see if it is a row.
const NEARBY_ROWS: usize = 4;

/// Splits `lines` at each horizontal rule, and returns the non-empty groups of lines between the
/// rules.
pub(super) fn split<'a, 'b>(lines: &'a [Line<'b>], symbols: &Symbols) -> Vec<&'a [Line<'b>]> {
    // This is lazy because it takes a pass over all the lines, and most grids do not need it.
    let used_whites = LazyCell::new(|| whites_in_rows(lines, symbols));

    let mut blocks = Vec::new();
    let mut start = 0;
    for (index, line) in lines.iter().enumerate() {
        let Some(character) = line.rule_character() else { continue };
        // `***` and `###` may be rows of walls, so they never split a grid here.
        if matches!(character, '*' | '#') {
            continue;
        }

        let is_rule = match symbols.cell(&character.to_string()) {
            None => true,
            Some(Cell::Wall | Cell::Clue(_)) => false,
            Some(Cell::White) => {
                let rows_use_other_white =
                    !used_whites.is_empty() && !used_whites.contains(&character);
                rows_use_other_white && !is_row_of_nearby_grid(lines, index, symbols)
            }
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

/// Returns the members of [`WHITES`] that occur in the rows among `lines`. Rows that look like
/// rules are not counted.
fn whites_in_rows(lines: &[Line<'_>], symbols: &Symbols) -> Vec<char> {
    let is_row = |line: Line<'_>| {
        line.rule_character().is_none() && ClassifiedLine::new(line, symbols).role == Role::Row
    };
    let is_used = |white: char| lines.iter().any(|&line| line.text.contains(white) && is_row(line));
    WHITES.into_iter().filter(|&white| is_used(white)).collect()
}

/// Returns whether the possible rule at `index` is really a row of the grid around it, even though
/// other grids in `lines` use a different symbol for white.
///
/// This is so if the adjacent rows of the same width have no white symbol of their own, as with
/// `---` between `x1x` and `xxx`.
fn is_row_of_nearby_grid<'a>(lines: &[Line<'a>], index: usize, symbols: &Symbols) -> bool {
    let classify = |line: &Line<'a>| ClassifiedLine::new(*line, symbols);
    let rule = classify(&lines[index]);
    let is_matching_row = |line: &ClassifiedLine<'_>| {
        line.is_all_cells && line.shape == rule.shape && !matches!(line.role, Role::Size(_))
    };
    let lines_above = lines[..index].iter().rev().take(NEARBY_ROWS);
    let lines_below = lines[index + 1..].iter().take(NEARBY_ROWS);
    let rows_above = lines_above.map(classify).take_while(is_matching_row);
    let rows_below = lines_below.map(classify).take_while(is_matching_row);

    let mut copies_of_rule = 0;
    let mut has_row_of_walls = false;
    for row in rows_above.chain(rows_below) {
        if row.source.rule_character() == rule.source.rule_character() {
            copies_of_rule += 1;
        } else if row.has_white(symbols) {
            return false;
        } else {
            has_row_of_walls = true;
        }
    }

    // Two lines of `-----` may be a double rule, but three are an all-white board. With separators,
    // as in `- - -`, two lines are already a board.
    let is_all_white_board = match rule.shape.spacing {
        Spacing::Touching => copies_of_rule >= 2,
        Spacing::Separated => copies_of_rule >= 1,
    };
    has_row_of_walls || is_all_white_board
}
