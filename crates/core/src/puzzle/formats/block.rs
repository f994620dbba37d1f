//! Which lines of a block are its grid. A block is a run of lines with no blank one among them, and
//! `touching.rs` has split it further if it held several grids.
//!
//! Its rows have one shape. Numbers and text at its top and bottom are passed over, unless they may
//! be rows of that shape. All the lines in between must be rows.

use std::collections::BTreeMap;
use std::ops::Range;

use super::line::{self, Classified, Line, Role, Shape};
use super::symbols::{Format, Symbols};
use crate::puzzle::{Board, Cell};

pub(super) struct Block<'a, 'b> {
    lines: &'b [Classified<'a>],
    symbols: &'b Symbols,
    has_rows: bool,
    /// No sure row holds anything but digits.
    may_be_digits: bool,
}

impl<'a, 'b> Block<'a, 'b> {
    pub fn new(lines: &'b [Classified<'a>], symbols: &'b Symbols) -> Self {
        let rows = lines.iter().filter(|it| it.role == Role::Row);
        let has_rows = rows.clone().next().is_some();
        let may_be_digits = rows.clone().all(|it| it.is_digits);
        Self { lines, symbols, has_rows, may_be_digits }
    }

    /// The lines of the grid, if there is one. `next` is the first line of the block
    /// after, and `is_alone` says that the text has no other block.
    pub fn grid(&self, next: Option<Line<'_>>, is_alone: bool) -> Option<Range<usize>> {
        let shape = self.shape(next, is_alone)?;
        let top = (0..self.lines.len()).find(|&it| self.is_row(it, shape))?;
        let bottom = (top..self.lines.len()).rfind(|&it| self.is_row(it, shape))?;
        Some(top..bottom + 1)
    }

    /// The shape of the sure rows. With none, it is that of a rectangle of unknown symbols, or else
    /// of numbers and tags that are too much like rows to be a heading.
    fn shape(&self, next: Option<Line<'_>>, is_alone: bool) -> Option<Shape> {
        let total = self.lines.len();
        let of_unknown_symbols = || {
            self.commonest_shape(|role| role == Role::Text)
                .filter(|&(_, count)| count > 2 && 2 * count > total)
        };
        let of_numbers = || {
            self.commonest_shape(|role| role != Role::Text).filter(|&(shape, count)| {
                let is_all = count == total && (is_alone || self.symbols.format != Format::Auto);
                is_all || !self.is_heading(shape, next)
            })
        };
        let rows = self.commonest_shape(|role| role == Role::Row);
        rows.or_else(of_unknown_symbols).or_else(of_numbers).map(|it| it.0)
    }

    /// The commonest shape among the lines with a wanted role, and how many have it.
    fn commonest_shape(&self, is_wanted: fn(Role) -> bool) -> Option<(Shape, usize)> {
        let mut counts = BTreeMap::new();
        for line in self.lines.iter().filter(|it| is_wanted(it.role)) {
            *counts.entry(line.shape).or_insert(0) += 1;
        }
        counts.into_iter().max_by_key(|&(_, count)| count)
    }

    /// Whether the numbers and tags of a shape are a size, a count or a date, and not a small grid.
    fn is_heading(&self, shape: Shape, next: Option<Line<'_>>) -> bool {
        let is_narrow = !shape.spaced && shape.width <= 3;
        let lines = self
            .lines
            .iter()
            .filter(|it| it.shape == shape && (it.role.is_number() || (is_narrow && it.is_cells)));
        let mut parts = lines.clone().flat_map(|it| line::split(it.line.text, shape.spaced));
        let has_white = parts.any(|it| self.symbols.cell(it) == Some(Cell::White));
        let next_width = next.map(|it| Role::Number(Classified::new(it, self.symbols).shape.width));
        let are_numbers = lines.clone().all(|it| it.role.is_number());
        match lines.clone().count() {
            0 | 1 => shape.width <= 2 || !has_white || !are_numbers,
            2 => !has_white || lines.clone().any(|it| Some(it.role) == next_width),
            _ => !has_white && !are_numbers,
        }
    }

    /// Whether a line belongs to the grid even if it stands at its edge.
    fn is_row(&self, index: usize, shape: Shape) -> bool {
        let this @ Classified { line, role, .. } = self.lines[index];
        let is_last = index + 1 == self.lines.len();
        let is_below_text = index > 0 && self.lines[index - 1].role == Role::Text;
        match role {
            Role::Row => this.shape == shape || !(is_below_text && this.is_underline()),
            Role::Text => {
                (!self.has_rows && self.is_in_rectangle(index, shape))
                    || line::resembles_row(line::trim(line.text), shape, self.symbols)
            }
            // As a row, a size that fits would put a clue in a corner with too few white cells.
            Role::Size(size) if size.fits(shape.width, self.rows_below(index, shape)) => {
                self.may_be_digits && line.text.contains('6') && self.is_like_rows(index, shape)
            }
            Role::Size(_) if is_last => true,
            // The last row of a file that was cut off can look like a tag.
            Role::Tag if is_last && line::split(line.text, shape.spaced).len() < shape.width => {
                self.lines[index].shape.spaced == shape.spaced && self.lines[index].is_cells
            }
            // Among digits, a long number or one with a white cell in it may be a damaged row.
            Role::Number(number @ 60..) if self.may_be_digits && number != shape.width => {
                number > 999 || line.text.contains('6') || self.is_like_rows(index, shape)
            }
            Role::Number(_) if self.may_be_digits && is_last && line.text.contains('6') => true,
            _ => self.is_like_rows(index, shape),
        }
    }

    /// It has the rows' shape and only cells. A date's `.` or `-` must also be in some other row.
    fn is_like_rows(&self, index: usize, shape: Shape) -> bool {
        let this = self.lines[index];
        let is_in_other_row = |symbol: &str| {
            let lines = self.lines.iter().take(Board::MAX_SIDE);
            lines
                .filter(|it| it.line.number != this.line.number && it.role != Role::Text)
                .any(|it| it.line.text.contains(symbol))
        };
        let is_date = || {
            let parts = line::split(this.line.text, shape.spaced);
            let is_foreign = |it: &&str| matches!(*it, "." | "-") && !is_in_other_row(it);
            this.role == Role::Tag && parts.len() > 3 && parts.iter().any(is_foreign)
        };
        this.shape == shape && this.is_cells && !is_date()
    }

    /// A line of text has the rows' shape, and so has one just above or below it.
    fn is_in_rectangle(&self, index: usize, shape: Shape) -> bool {
        let is_part = |index: usize| {
            self.lines.get(index).is_some_and(|it| it.role == Role::Text && it.shape == shape)
        };
        is_part(index) && (is_part(index.wrapping_sub(1)) || is_part(index + 1))
    }

    /// How many of the lines below may be rows.
    fn rows_below(&self, index: usize, shape: Shape) -> usize {
        let may_be_row = |it: &&Classified<'_>| match it.role {
            Role::Row => true,
            Role::Text => false,
            _ if !self.may_be_digits => it.shape == shape,
            _ => it.line.text.len() >= shape.width,
        };
        self.lines[index + 1..].iter().take(Board::MAX_SIDE + 1).filter(may_be_row).count()
    }
}
