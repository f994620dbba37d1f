//! Finds the first and the last row of the grid in a block. A block is a group of consecutive
//! non-blank lines that holds at most one grid:
//!
//! ```text
//! Puzzle 12        skipped
//! 2 4              skipped
//! ..1.             the first row
//! #...             the last row
//! Solved in 12 s   skipped
//! ```
//!
//! Each line arrives with a [`Shape`], which is its width and whether it has separators between its
//! cells, and with a [`Role`], which is a guess based on that line alone. The guess is least
//! reliable in a "digit grid", where `6` is a white cell and `5` a wall, because its rows look like
//! numbers.
//!
//! This module first works out the shape of the grid's rows. It then skips the lines at the top and
//! the bottom that cannot be rows of that shape. Every line in between counts as a row, so that a
//! damaged row causes an error later and is not silently dropped.

use std::collections::BTreeMap;
use std::ops::Range;

use super::classify::{self, ClassifiedLine, Role, Shape};
use super::line::{self, Line, Spacing};
use super::symbols::{Format, Symbols};
use crate::puzzle::Board;

/// What the text has around a block. This helps to decide whether lines of numbers are a grid.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    /// The first line of the next block, if it is known.
    pub next_line: Option<Line<'a>>,
    /// Whether the text has nothing but this block.
    pub is_only_block: bool,
}

/// A group of consecutive lines that holds at most one grid.
pub(super) struct Block<'a, 'b> {
    lines: &'b [ClassifiedLine<'a>],
    symbols: &'b Symbols,
    /// Whether any line has the role [`Role::Row`].
    has_clear_rows: bool,
    /// Whether the grid may be a digit grid. It may unless a [`Role::Row`] line has other symbols.
    may_be_digit_grid: bool,
}

/// A shape, and the number of lines that have it.
struct ShapeCount {
    shape: Shape,
    count: usize,
}

impl<'a, 'b> Block<'a, 'b> {
    pub fn new(lines: &'b [ClassifiedLine<'a>], symbols: &'b Symbols) -> Self {
        let has_clear_rows = lines.iter().any(|line| line.role == Role::Row);
        let may_be_digit_grid =
            lines.iter().filter(|line| line.role == Role::Row).all(|row| row.is_all_digits);
        Self { lines, symbols, has_clear_rows, may_be_digit_grid }
    }

    /// Returns the indexes of the lines that form the grid, or `None` if the block has no grid.
    pub fn find_grid(&self, surroundings: Surroundings<'_>) -> Option<Range<usize>> {
        let shape = self.row_shape(surroundings)?;
        let first = (0..self.lines.len()).find(|&index| self.is_row(index, shape))?;
        let last = (first..self.lines.len()).rfind(|&index| self.is_row(index, shape))?;
        Some(first..last + 1)
    }

    /// Returns the shape of the grid's rows, or `None` if the block has no grid.
    fn row_shape(&self, surroundings: Surroundings<'_>) -> Option<Shape> {
        // Usually some lines are clearly rows.
        if let Some(rows) = self.commonest_shape(|role| role == Role::Row) {
            return Some(rows.shape);
        }

        // If most of the block is equally wide lines of text, such as `WWW`, `WOW` and `WWW`, it is
        // probably a grid with unknown symbols.
        if let Some(text) = self.commonest_shape(|role| role == Role::Text)
            && text.count >= 3
            && 2 * text.count > self.lines.len()
        {
            return Some(text.shape);
        }

        // Only lines of numbers are left. They are a digit grid or the heading of a later grid. If
        // they fill the block, and the user chose a format or gave nothing else, they are a grid.
        let numbers = self.commonest_shape(|role| role != Role::Text)?;
        let expects_grid = surroundings.is_only_block || self.symbols.format != Format::Auto;
        if numbers.count == self.lines.len() && expects_grid {
            return Some(numbers.shape);
        }
        if self.is_heading(numbers.shape, surroundings.next_line) {
            None
        } else {
            Some(numbers.shape)
        }
    }

    /// Returns the most common shape among the lines whose role satisfies `is_wanted`, or `None` if
    /// there are no such lines. In a tie, the widest shape wins.
    fn commonest_shape(&self, is_wanted: fn(Role) -> bool) -> Option<ShapeCount> {
        let mut counts = BTreeMap::new();
        for line in self.lines.iter().filter(|line| is_wanted(line.role)) {
            *counts.entry(line.shape).or_insert(0) += 1;
        }
        let (shape, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
        Some(ShapeCount { shape, count })
    }

    /// Returns whether the lines of numbers with this `shape` are a heading, such as a size or a
    /// level's number, and not a small digit grid. `next_line` is the first line of the next block.
    fn is_heading(&self, shape: Shape, next_line: Option<Line<'_>>) -> bool {
        // In a narrow grid, rows such as `#0` and `0.` look like labels, so they are examined too.
        let is_narrow = shape.spacing == Spacing::Touching && shape.width <= 3;
        let candidates: Vec<&ClassifiedLine<'_>> = self
            .lines
            .iter()
            .filter(|line| line.shape == shape)
            .filter(|line| line.role.is_numeric() || (is_narrow && line.is_all_cells))
            .collect();
        let has_white = candidates.iter().any(|line| line.has_white(self.symbols));
        let are_all_numeric = candidates.iter().all(|line| line.role.is_numeric());

        match candidates.len() {
            0 | 1 => {
                // One line is a grid only if it is a long number with a white cell, such as `616`.
                let is_grid = shape.width > 2 && has_white && are_all_numeric;
                !is_grid
            }
            2 => {
                // Two lines such as `16` and `12` may be the size of the grid in the next block.
                let states_next_width = next_line.is_some_and(|next_line| {
                    let next_width = ClassifiedLine::new(next_line, self.symbols).shape.width;
                    candidates.iter().any(|line| line.role == Role::Number(next_width))
                });
                states_next_width || !has_white
            }
            _ => {
                // Three or more lines are too many for a size.
                let is_grid = has_white || are_all_numeric;
                !is_grid
            }
        }
    }

    /// Returns whether the line at `index` counts as a row, valid or damaged, of a grid whose rows
    /// have this `shape`. The grid extends from the first such line to the last.
    fn is_row(&self, index: usize, shape: Shape) -> bool {
        let line = self.lines[index];
        match line.role {
            Role::Row => {
                let is_below_text = index > 0 && self.lines[index - 1].role == Role::Text;
                let underlines_title = line.shape != shape && is_below_text && line.is_underline();
                !underlines_title
            }
            Role::Text => {
                let has_unknown_symbols =
                    !self.has_clear_rows && self.is_in_text_rectangle(index, shape);
                has_unknown_symbols
                    || classify::resembles_row(line::trim(line.source.text), shape, self.symbols)
            }
            Role::Size(size) => {
                if size.matches(shape.width, self.count_rows_below(index, shape)) {
                    // The line is the size of the grid below it, unless it is also a plausible row
                    // of a digit grid, such as `2 6`.
                    self.may_be_digit_grid && has_six(line) && self.fits_grid(index, shape)
                } else {
                    self.is_last(index) || self.fits_grid(index, shape)
                }
            }
            Role::Number(number) => {
                self.is_damaged_digit_row(index, number, shape) || self.fits_grid(index, shape)
            }
            Role::Tag => {
                // If a file was cut off, the start of its last row, such as `#1`, can look like a
                // tag.
                let is_too_short = line::split(line.source.text, shape.spacing).len() < shape.width;
                if self.is_last(index) && is_too_short {
                    line.shape.spacing == shape.spacing && line.is_all_cells
                } else {
                    self.fits_grid(index, shape)
                }
            }
        }
    }

    /// Returns whether the line at `index`, which holds `number`, may be a row of a digit grid that
    /// has lost or gained a cell. An example is `661` among rows such as `6656`.
    fn is_damaged_digit_row(&self, index: usize, number: usize, shape: Shape) -> bool {
        /// Smaller numbers than this, such as 6 or 16, are common as sizes and as numbers of
        /// levels.
        const SMALLEST_UNUSUAL_NUMBER: usize = 60;

        if !self.may_be_digit_grid {
            return false;
        }
        let has_white = has_six(self.lines[index]);
        if number >= SMALLEST_UNUSUAL_NUMBER && number != shape.width {
            let has_four_digits = number >= 1000;
            has_white || has_four_digits
        } else {
            // A small number is suspicious only at the end, where the file may have been cut off.
            has_white && self.is_last(index)
        }
    }

    /// Returns whether the line at `index` would be a valid row: it has the rows' `shape`, all its
    /// symbols are cells, and it is not clearly a date.
    fn fits_grid(&self, index: usize, shape: Shape) -> bool {
        let line = self.lines[index];
        line.shape == shape && line.is_all_cells && !self.is_clearly_date(line)
    }

    /// Returns whether a line such as `2024-03-11`, which could also be a row, is clearly a date.
    /// It is if it contains a `-` or a `.` that none of the other possible rows use.
    fn is_clearly_date(&self, line: ClassifiedLine<'_>) -> bool {
        // Shorter tags, such as `12.`, are not dates.
        if line.role != Role::Tag || line.shape.width <= 3 {
            return false;
        }
        let is_in_other_row = |symbol: &str| {
            self.lines
                .iter()
                .take(Board::MAX_SIDE)
                .filter(|other| {
                    other.source.number != line.source.number && other.role != Role::Text
                })
                .any(|other| other.source.text.contains(symbol))
        };
        let parts = line::split(line.source.text, line.shape.spacing);
        parts.into_iter().any(|part| matches!(part, "." | "-") && !is_in_other_row(part))
    }

    /// Returns whether the line at `index` and a line directly above or below it are both text with
    /// this `shape`.
    fn is_in_text_rectangle(&self, index: usize, shape: Shape) -> bool {
        let is_matching_text = |index: usize| {
            self.lines.get(index).is_some_and(|line| line.role == Role::Text && line.shape == shape)
        };
        let matches_above = index > 0 && is_matching_text(index - 1);
        let matches_below = is_matching_text(index + 1);
        is_matching_text(index) && (matches_above || matches_below)
    }

    /// Counts the lines below `index` that may be rows with this `shape`.
    fn count_rows_below(&self, index: usize, shape: Shape) -> usize {
        let may_be_row = |line: &&ClassifiedLine<'_>| match line.role {
            Role::Row => true,
            Role::Text => false,
            Role::Size(_) | Role::Number(_) | Role::Tag => {
                if self.may_be_digit_grid {
                    line.source.text.len() >= shape.width
                } else {
                    line.shape == shape
                }
            }
        };
        self.lines[index + 1..].iter().take(Board::MAX_SIDE + 1).filter(may_be_row).count()
    }

    /// Returns whether `index` is that of the block's last line.
    fn is_last(&self, index: usize) -> bool {
        index + 1 == self.lines.len()
    }
}

/// Returns whether a line contains a `6`, which is the white cell of a digit grid.
fn has_six(line: ClassifiedLine<'_>) -> bool {
    line.source.text.contains('6')
}
