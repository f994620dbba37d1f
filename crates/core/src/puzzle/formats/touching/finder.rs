//! Locates the rows of each grid in lines that may hold several grids with no blank line between
//! them.
//!
//! ```text
//! 1-2      a level number
//! 2 3      the heading: numbers above a grid, which may state its size
//! ..1      the rows
//! #..
//! 1        the footer: the number of lamps, their coordinates, and a horizontal rule
//! 0 1
//! -----
//! ```
//!
//! Each line arrives with a [`Shape`], which is its width and whether it has separators between its
//! cells, and with a [`Role`], which is a guess based on that line alone. Many lines are ambiguous:
//! `1-2`, `2 3` and `-----` are all valid rows too. And in a "digit grid", where `6` is a white
//! cell and `5` a wall, the rows look like numbers. The methods here decide by looking at the
//! nearby lines.
//!
//! All positions in this file are indexes into [`GridFinder::lines`].

use std::ops::Range;

use crate::puzzle::Board;
use crate::puzzle::formats::classify::{self, ClassifiedLine, Role, Shape, StatedSize};
use crate::puzzle::formats::heading::Heading;
use crate::puzzle::formats::line::{self, Spacing};
use crate::puzzle::formats::symbols::Symbols;

/// The location of one grid's rows.
pub(super) struct GridRows {
    /// The indexes of the lines that are the rows.
    pub lines: Range<usize>,
    pub end_evidence: EndEvidence,
}

/// The evidence that a grid really ends at its last row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum EndEvidence {
    /// The heading states a width and a height, and the rows match them.
    FullSize,
    /// The heading is a single number, and the rows form a square with that side. This is weaker
    /// evidence, because the number may have been meant as the width only.
    SquareSide,
    /// No size matches the rows. They end only because the next line does not look like a row.
    NoSize,
}

/// Finds grids in a group of consecutive non-blank lines.
pub(super) struct GridFinder<'a, 'b> {
    pub lines: &'b [ClassifiedLine<'a>],
    pub symbols: &'b Symbols,
}

impl<'a> GridFinder<'a, '_> {
    /// Returns the first grid that begins at `start` or later, or `None` if there is none.
    /// `heading` holds the numbers that came before `start`.
    pub fn next_grid(&self, start: usize, mut heading: Heading<'a>) -> Option<GridRows> {
        for top in start..self.lines.len() {
            if let Some(grid) = self.grid_of_stated_size(top, &heading) {
                return Some(grid);
            }
            if self.is_clearly_row(top) {
                let end = self.end_without_size(top, &heading);
                return Some(GridRows { lines: top..end, end_evidence: EndEvidence::NoSize });
            }
            heading.add(&self.lines[top]);
        }
        None
    }

    /// Returns the first line that should be parsed together with `grid`. This is normally `start`,
    /// where the search for the grid began.
    ///
    /// But if the grid matches a stated size, then any horizontal rule or level number above it is
    /// left out, so that it cannot be mistaken for a row later.
    pub fn start_of_piece(&self, start: usize, grid: &GridRows) -> usize {
        if grid.end_evidence == EndEvidence::NoSize {
            return start;
        }
        let last_divider = (start..grid.lines.start)
            .rfind(|&index| self.is_rule(index) || self.is_level_number(index));
        match last_divider {
            Some(index) => index + 1,
            None => start,
        }
    }

    /// Returns the first line after a grid and its footer, if it has one. The footer is a list of
    /// lamps or, if the grid has a stated size, a horizontal rule, or both.
    pub fn end_of_footer(&self, grid: &GridRows) -> usize {
        let end = self.end_of_lamp_list(grid.lines.end).unwrap_or(grid.lines.end);
        let has_size = grid.end_evidence != EndEvidence::NoSize;
        if has_size && self.is_rule(end) { end + 1 } else { end }
    }

    /// Returns the grid that begins at `top` if it has exactly the size that `heading` states.
    /// Returns `None` if the heading has no size, or if the rows do not match it.
    fn grid_of_stated_size(&self, top: usize, heading: &Heading<'_>) -> Option<GridRows> {
        let (size, end_evidence) = if let Some((_, size)) = heading.size() {
            (size, EndEvidence::FullSize)
        } else {
            let side = heading.lone_number()?;
            (StatedSize(side, side), EndEvidence::SquareSide)
        };
        let end = self.end_of_rectangle(top, size)?;
        let grid = GridRows { lines: top..end, end_evidence };

        // The size is confirmed if no further row follows the rectangle.
        let Some(next) = self.lines.get(end) else { return Some(grid) };
        let shape = self.lines[top].shape;
        if !self.may_be_row(next, shape) || self.starts_size(end) || self.is_level_number(end) {
            return Some(grid);
        }

        // Another row follows. If its shape differs, a full size is enough to show that it belongs
        // to another grid. A single number is not enough, because the row may be a damaged row of
        // this grid.
        if end_evidence == EndEvidence::FullSize && next.shape != shape { Some(grid) } else { None }
    }

    /// If the lines from `top` on form a rectangle of this `size`, returns the first line after it.
    /// The size may have the width or the height first.
    fn end_of_rectangle(&self, top: usize, size: StatedSize) -> Option<usize> {
        let first = self.lines.get(top)?;
        let StatedSize(one_side, other_side) = size;
        let height = if first.shape.width == one_side {
            other_side
        } else if first.shape.width == other_side {
            one_side
        } else {
            return None;
        };

        // One or two lines of text are more likely a title that happens to have the right width.
        let is_title = height <= 2 && first.role == Role::Text;
        if height == 0 || height > Board::MAX_SIDE || is_title {
            return None;
        }
        let rows = self.lines.get(top..top + height)?;
        if !rows.iter().all(|row| row.shape == first.shape) {
            return None;
        }

        // Lines of numbers are still part of the heading, unless they look like a digit grid.
        if rows.iter().all(|row| row.role.is_numeric()) {
            let is_digit_grid =
                first.shape.width > 1 && rows.iter().any(|row| row.has_white(self.symbols));
            if !is_digit_grid {
                return None;
            }
        }
        Some(top + height)
    }

    /// Returns whether a size starts at `index` and is followed by rows that match it. The size may
    /// be on one line (`2 3`), on two lines, or a single number for a square.
    fn starts_size(&self, index: usize) -> bool {
        let has_rectangle =
            |top: usize, size: StatedSize| self.end_of_rectangle(top, size).is_some();
        match self.lines[index].role {
            Role::Size(size) => has_rectangle(index + 1, size),
            Role::Number(first) => {
                if let Some(below) = self.lines.get(index + 1)
                    && let Role::Number(second) = below.role
                    && has_rectangle(index + 2, StatedSize(first, second))
                {
                    return true;
                }
                has_rectangle(index + 1, StatedSize(first, first))
            }
            Role::Tag | Role::Text | Role::Row => false,
        }
    }

    /// Returns the first line after the grid that begins at `top`, for a grid that matches no size.
    fn end_without_size(&self, top: usize, heading: &Heading<'_>) -> usize {
        let shape = self.lines[top].shape;
        for index in top + 1..self.lines.len() {
            if self.is_size_of_next_grid(index, shape, heading) {
                return index;
            }

            // The top row may be the damaged one, so a line may also match the row just above it.
            let line = &self.lines[index];
            let shape_above = self.lines[index - 1].shape;
            if !self.may_be_row(line, shape) && !self.may_be_row(line, shape_above) {
                return index;
            }

            // A line such as `-----` with the wrong width may be a rule between two boards, or a
            // damaged row. It becomes this grid's last row, so that the grid is reported as an
            // error.
            if line.is_underline() && line.shape != shape && index + 1 < self.lines.len() {
                return index + 1;
            }
        }
        self.lines.len()
    }

    /// Returns whether the line at `index` is the size of the next grid, and not one more row of
    /// the current grid. `shape` and `heading` are those of the current grid.
    fn is_size_of_next_grid(&self, index: usize, shape: Shape, heading: &Heading<'_>) -> bool {
        let line = &self.lines[index];
        if let Role::Size(StatedSize(first, second)) = line.role {
            if line.shape != shape {
                return true;
            }
            // A line such as `3x2` is an unlikely row: its first clue, between the edge and the
            // wall `x`, has little room for lamps. So it is a size if the rows below match it.
            if shape.spacing == Spacing::Touching && first >= 2 && second >= 2 {
                let mut next_heading = Heading::default();
                next_heading.add(line);
                return self.grid_of_stated_size(index + 1, &next_heading).is_some();
            }
        }

        // In a grid with two columns, `2 2` and `11` are ordinary rows. They can be sizes only if
        // the file is known to use sizes, because the current grid has one in its heading.
        if line.shape == shape && heading.size().is_none() {
            return false;
        }
        self.starts_size(index)
    }

    /// Returns whether a line may be a row, valid or damaged, of a grid whose rows have this
    /// `shape`.
    fn may_be_row(&self, line: &ClassifiedLine<'_>, shape: Shape) -> bool {
        line.role == Role::Row
            || (line.is_all_cells && line.shape.width == shape.width)
            || classify::resembles_row(line::trim(line.source.text), shape, self.symbols)
    }

    /// Returns whether the line at `index` is recognizable as a row without the help of a stated
    /// size.
    fn is_clearly_row(&self, index: usize) -> bool {
        let line = self.lines[index];
        match line.role {
            Role::Row => {
                let is_below_text = index > 0 && self.lines[index - 1].role == Role::Text;
                let underlines_title = is_below_text && line.is_underline();
                line.shape.width > 1
                    && !underlines_title
                    && !self.is_rule(index)
                    && !self.is_level_number(index)
            }
            Role::Size(_) | Role::Number(_) => self.starts_digit_grid(index),
            Role::Tag | Role::Text => false,
        }
    }

    /// Returns whether the lines from `index` on, which look like numbers, are the rows of a digit
    /// grid, such as `666`, `626` and `665`.
    fn starts_digit_grid(&self, index: usize) -> bool {
        let shape = self.lines[index].shape;
        if shape.width == 1 || self.starts_size(index) {
            return false;
        }
        let rows: Vec<&ClassifiedLine<'_>> = self.lines[index..]
            .iter()
            .take(3)
            .take_while(|line| line.is_all_cells && line.role.is_numeric() && line.shape == shape)
            .collect();

        // Three lines are too many for a size. Two lines could be a width and a height, unless one
        // of the numbers is too large for that.
        let has_huge_number = rows
            .iter()
            .any(|row| matches!(row.role, Role::Number(number) if number > Board::MAX_SIDE));
        let cannot_be_size = rows.len() == 3 || (rows.len() == 2 && has_huge_number);
        cannot_be_size && rows.iter().any(|row| row.has_white(self.symbols))
    }

    /// If a list of lamps starts at `index`, returns the first line after it. Such a list is a
    /// count, followed by that many lines with two coordinates each.
    fn end_of_lamp_list(&self, index: usize) -> Option<usize> {
        let Role::Number(count) = self.lines.get(index)?.role else { return None };
        let coordinates = self.lines[index + 1..].get(..count)?;
        let pair = Shape { width: 2, spacing: Spacing::Separated };
        if !coordinates.iter().all(|line| line.is_all_digits && line.shape == pair) {
            return None;
        }

        // If a grid follows directly, this was not a list of lamps. The last pair of numbers is
        // that grid's size, and the "count" is the number of its level.
        let end = index + 1 + count;
        if count > 0 && self.is_top_row(end) { None } else { Some(end) }
    }

    /// Returns whether the line at `index` is the top row of a grid, and not part of a heading.
    fn is_top_row(&self, index: usize) -> bool {
        let Some(line) = self.lines.get(index) else { return false };
        if self.is_rule(index) || self.starts_size(index) || self.is_level_number(index) {
            return false;
        }
        // A row of a small digit grid looks like a number, and is recognized only by the size above
        // it.
        self.is_clearly_row(index) || (line.is_all_cells && self.starts_size(index - 1))
    }

    /// Returns whether the line at `index` is the number of a level: it looks like `1-2` or `1.2`,
    /// and the size of a grid follows directly below it.
    fn is_level_number(&self, index: usize) -> bool {
        self.lines[index].source.is_like_level_number()
            && index + 1 < self.lines.len()
            && self.starts_size(index + 1)
    }

    /// Returns whether the line at `index` is a horizontal rule: it looks like `-----`, and no row
    /// of the same shape follows it.
    fn is_rule(&self, index: usize) -> bool {
        let Some(line) = self.lines.get(index) else { return false };
        if line.source.rule_character().is_none() {
            return false;
        }
        match self.lines.get(index + 1) {
            Some(below) => below.shape != line.shape || self.starts_size(index + 1),
            None => true,
        }
    }
}
