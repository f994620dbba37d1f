//! Parts the grids that stand in one block, with no blank line between them.
//!
//! A file for a programming contest has one level after another, each with a title, a size, the
//! rows, and perhaps a count of lamps with their coordinates. A stated size says where its grid
//! ends. Without one, a line among rows may be the title of the next board or a remark within one
//! board. Then the rows on both sides of it are reported, and neither part is solved.

use std::ops::Range;

use super::error::ParseError;
use super::heading::Heading;
use super::line::{self, Classified, Role, Shape, StatedSize};
use super::symbols::Symbols;
use crate::puzzle::Board;

/// Some lines of a block, among which there is at most one grid.
pub(super) struct Piece {
    pub lines: Range<usize>,
    /// Why its rows may be only a part of a board.
    pub doubt: Option<ParseError>,
}

/// The rows of one grid.
struct Rows {
    lines: Range<usize>,
    limit: Limit,
}

/// What says that some rows end where they do.
#[derive(Clone, Copy, PartialEq)]
enum Limit {
    /// A size above them, which they match.
    Size,
    /// One number above them, which is their width and their height. It may mean the width alone.
    Side,
    /// Only that the next line is no row.
    Unstated,
}

/// Splits a block into pieces. `heading` has the numbers that stood above the block.
pub(super) fn split<'a>(
    lines: &[Classified<'a>],
    mut heading: Heading<'a>,
    symbols: &Symbols,
) -> Vec<Piece> {
    let block = Splitter { lines, symbols };
    let mut pieces: Vec<Piece> = Vec::new();
    let mut above: Option<Rows> = None;
    let mut start = 0;
    while let Some(rows) = block.next_rows(start, std::mem::take(&mut heading)) {
        let mut doubt = None;
        if let (Some(above), Some(piece_above)) = (&above, pieces.last_mut()) {
            let line_between = lines[above.lines.end].line.number;
            match (above.limit, rows.limit) {
                (Limit::Size, Limit::Unstated) if above.lines.end == rows.lines.start => {
                    doubt = Some(past_the_size());
                }
                (Limit::Side | Limit::Unstated, Limit::Unstated) => {
                    doubt = Some(no_size_between(line_between));
                    piece_above.doubt = doubt.clone();
                }
                (Limit::Unstated, _) if above.lines.len() == 1 => {
                    piece_above.doubt = Some(lone_row())
                }
                _ => {}
            }
        }
        // A ruled line or a level's number could be a row, unless the size rules that out.
        let is_no_row = |&index: &usize| block.is_rule(index) || block.is_level_number(index);
        if rows.limit != Limit::Unstated
            && let Some(last) = (start..rows.lines.start).rfind(is_no_row)
        {
            start = last + 1;
        }
        pieces.push(Piece { lines: start..rows.lines.end, doubt });
        start = block.end_of_notes(&rows);
        above = Some(rows);
    }

    match (above, pieces.last_mut()) {
        // Without a size, what follows the last rows may be a damaged row of theirs.
        (Some(rows), Some(last)) if rows.limit == Limit::Unstated && rows.lines.end == start => {
            last.lines.end = lines.len();
        }
        // A size at the very end is that of the grid in the next block.
        (Some(_), _) => {
            if let [.., Classified { role: Role::Size(_), .. }] = lines[start..] {
                pieces.push(Piece { lines: lines.len() - 1..lines.len(), doubt: None });
            }
        }
        (None, _) => pieces.push(Piece { lines: 0..lines.len(), doubt: None }),
    }
    pieces
}

fn no_size_between(line: usize) -> ParseError {
    ParseError::new(format!(
        "it is unclear where this board begins or ends, because line {line} is no row; put a blank \
         line between two boards, or take that line out of one"
    ))
}

fn past_the_size() -> ParseError {
    ParseError::new(
        "the size above says that its grid ends before this row; put a blank line between two \
         boards, or correct the size",
    )
}

fn lone_row() -> ParseError {
    ParseError::new(
        "this may be a title or a board of one row; put a word into a title, or a blank line \
         below a board",
    )
}

struct Splitter<'a, 'b> {
    lines: &'b [Classified<'a>],
    symbols: &'b Symbols,
}

impl<'a> Splitter<'a, '_> {
    /// The first rows from line `start` on.
    fn next_rows(&self, start: usize, mut heading: Heading<'a>) -> Option<Rows> {
        for top in start..self.lines.len() {
            if let Some(rows) = self.rows_of_stated_size(top, &heading) {
                return Some(rows);
            }
            if self.is_surely_a_row(top) {
                let end = self.end_without_size(top, &heading);
                return Some(Rows { lines: top..end, limit: Limit::Unstated });
            }
            heading.add(&self.lines[top]);
        }
        None
    }

    /// The rows that begin at `top`, if they have exactly the size in their heading.
    fn rows_of_stated_size(&self, top: usize, heading: &Heading<'_>) -> Option<Rows> {
        let (size, limit) = match (heading.size(), heading.lone_number()) {
            (Some((_, size)), _) => (size, Limit::Size),
            (None, Some(side)) => (StatedSize(side, side), Limit::Side),
            (None, None) => return None,
        };
        let end = self.end_of_rectangle(top, size)?;
        let rows = Rows { lines: top..end, limit };
        let Some(next) = self.lines.get(end) else { return Some(rows) };

        let shape = self.lines[top].shape;
        if !self.may_be_row(next, shape) || self.is_size_of_rows(end) || self.is_level_number(end) {
            return Some(rows);
        }
        // A row of another shape is no part of this grid. But one number may also be a count or
        // the width alone, so it does not rule out a damaged row.
        (limit == Limit::Size && next.shape != shape).then_some(rows)
    }

    /// The line after a rectangle of this size, in either order, if one begins at `top`.
    fn end_of_rectangle(&self, top: usize, StatedSize(a, b): StatedSize) -> Option<usize> {
        let first = self.lines.get(top)?;
        let height = match first.shape.width {
            width if width == a => b,
            width if width == b => a,
            _ => return None,
        };
        // One or two lines of text that happen to be as wide are a title.
        if height == 0 || height > Board::MAX_SIDE || (height <= 2 && first.role == Role::Text) {
            return None;
        }
        let rows = self.lines.get(top..top + height)?;
        if !rows.iter().all(|row| row.shape == first.shape) {
            return None;
        }
        // Lines of numbers are more of the heading, unless they read as the thesis's digits.
        let are_numbers = rows.iter().all(|row| row.role.is_number());
        let are_digits =
            || first.shape.width > 1 && rows.iter().any(|row| row.has_white(self.symbols));
        (!are_numbers || are_digits()).then_some(top + height)
    }

    /// Whether a line begins a size that the rows below it have.
    fn is_size_of_rows(&self, index: usize) -> bool {
        let fits = |top: usize, size: StatedSize| self.end_of_rectangle(top, size).is_some();
        match (self.lines[index].role, self.lines.get(index + 1).map(|below| below.role)) {
            (Role::Size(size), _) => fits(index + 1, size),
            (Role::Number(a), Some(Role::Number(b))) if fits(index + 2, StatedSize(a, b)) => true,
            (Role::Number(side), _) => fits(index + 1, StatedSize(side, side)),
            _ => false,
        }
    }

    /// Where the rows that begin at `top` end, when no size says so.
    fn end_without_size(&self, top: usize, heading: &Heading<'_>) -> usize {
        let shape = self.lines[top].shape;
        for (index, line) in self.lines.iter().enumerate().skip(top + 1) {
            let is_size = match line.role {
                Role::Size(_) if line.shape != shape => true,
                // `3x2` is no sound row, because its 3 would have too few white cells beside it.
                Role::Size(StatedSize(2.., 2..)) if !shape.spaced => {
                    let mut own_heading = Heading::default();
                    own_heading.add(line);
                    self.rows_of_stated_size(index + 1, &own_heading).is_some()
                }
                // In a grid of two columns, `2 2` or `11` is a sound row. It is taken for a size
                // only if this grid has stated a size too, which it does not match.
                _ if line.shape == shape && heading.size().is_none() => false,
                _ => self.is_size_of_rows(index),
            };
            let shape_above = self.lines[index - 1].shape;
            if is_size || !(self.may_be_row(line, shape) || self.may_be_row(line, shape_above)) {
                return index;
            }
            // A ruled line of another length may part two boards, or be a damaged row. It stays
            // with the rows above, which are then reported.
            if line.is_underline() && line.shape != shape && index + 1 < self.lines.len() {
                return index + 1;
            }
        }
        self.lines.len()
    }

    /// Whether a line may be a row of this shape, sound or damaged.
    fn may_be_row(&self, line: &Classified<'_>, shape: Shape) -> bool {
        line.role == Role::Row
            || (line.is_cells && line.shape.width == shape.width)
            || line::resembles_row(line::trim(line.line.text), shape, self.symbols)
    }

    /// Whether a line is a row whatever stands around it, and so neither a heading nor a note.
    fn is_surely_a_row(&self, index: usize) -> bool {
        let line = self.lines[index];
        let is_below_text = index > 0 && self.lines[index - 1].role == Role::Text;
        match line.role {
            Role::Row if is_below_text && line.is_underline() => false,
            Role::Row => {
                line.shape.width > 1 && !self.is_rule(index) && !self.is_level_number(index)
            }
            Role::Size(_) | Role::Number(_) => self.begins_digit_rows(index),
            Role::Tag | Role::Text => false,
        }
    }

    /// Whether lines that read as numbers are narrow rows of the thesis's digits. Two of them could
    /// still be a size, unless one is larger than any side.
    fn begins_digit_rows(&self, index: usize) -> bool {
        let shape = self.lines[index].shape;
        if shape.width == 1 || self.is_size_of_rows(index) {
            return false;
        }
        let is_alike =
            |line: &&Classified<'_>| line.is_cells && line.role.is_number() && line.shape == shape;
        let is_no_side = |line: &&Classified<'_>| matches!(line.role, Role::Number(number) if number > Board::MAX_SIDE);
        let rows: Vec<&Classified<'_>> =
            self.lines[index..].iter().take(3).take_while(is_alike).collect();
        let are_enough = rows.len() == 3 || (rows.len() == 2 && rows.iter().any(is_no_side));
        are_enough && rows.iter().any(|row| row.has_white(self.symbols))
    }

    /// The line after what belongs below some rows: a count with as many pairs of coordinates, and
    /// a ruled line.
    fn end_of_notes(&self, rows: &Rows) -> usize {
        let end = self.end_of_coordinates(rows.lines.end).unwrap_or(rows.lines.end);
        if rows.limit != Limit::Unstated && self.is_rule(end) { end + 1 } else { end }
    }

    /// The line after a count that stands at `index`, if exactly so many pairs follow it.
    fn end_of_coordinates(&self, index: usize) -> Option<usize> {
        let Role::Number(count) = self.lines.get(index)?.role else { return None };
        let pairs = self.lines[index + 1..].get(..count)?;
        let pair = Shape { width: 2, spaced: true };
        if !pairs.iter().all(|line| line.is_digits && line.shape == pair) {
            return None;
        }
        // A pair right above a row is that grid's size, and the count was the level's number.
        let end = index + 1 + count;
        (count == 0 || !self.begins_rows(end)).then_some(end)
    }

    /// Whether a line is the top row of a grid, and not a part of its heading.
    fn begins_rows(&self, index: usize) -> bool {
        let Some(line) = self.lines.get(index) else { return false };
        if self.is_rule(index) || self.is_size_of_rows(index) || self.is_level_number(index) {
            return false;
        }
        // Narrow rows of the thesis's digits are told from numbers only by their size.
        self.is_surely_a_row(index) || (line.is_cells && self.is_size_of_rows(index - 1))
    }

    /// Whether a line is a number such as `1-2` or `1.2`, with the size of a grid right below it.
    fn is_level_number(&self, index: usize) -> bool {
        self.lines[index].line.is_like_level_number()
            && index + 1 < self.lines.len()
            && self.is_size_of_rows(index + 1)
    }

    /// Whether a line is ruled, and is unlike the line below it.
    fn is_rule(&self, index: usize) -> bool {
        let Some(line) = self.lines.get(index) else { return false };
        let is_unlike_below = self
            .lines
            .get(index + 1)
            .is_none_or(|below| below.shape != line.shape || self.is_size_of_rows(index + 1));
        line.line.ruled_with().is_some() && is_unlike_below
    }
}
