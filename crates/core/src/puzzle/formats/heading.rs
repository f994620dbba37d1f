//! Tracks the numbers above a grid, which may state the grid's size.
//!
//! A size is written on one line (`7 4` or `7x4`), or as two numbers on consecutive lines. A single
//! number is less certain: it may be the side of a square grid, or just the number of the level.

use super::classify::{ClassifiedLine, Role, StatedSize};
use super::line::Line;

/// The lines of numbers that have been seen since the previous grid.
#[derive(Clone, Copy, Default)]
pub(super) struct Heading<'a> {
    /// The most recent line that held a whole size, such as `7 4`, and that size.
    size_line: Option<(Line<'a>, StatedSize)>,
    /// The most recent line that held a single number, and that number.
    last_number: Option<(Line<'a>, usize)>,
    /// The value that `last_number` had before its latest update.
    previous_number: Option<(Line<'a>, usize)>,
}

impl<'a> Heading<'a> {
    /// Records a line if it holds a size or a single number. Any other line is ignored.
    pub fn add(&mut self, line: &ClassifiedLine<'a>) {
        match line.role {
            Role::Size(size) => self.size_line = Some((line.source, size)),
            Role::Number(number) => {
                self.previous_number = self.last_number;
                self.last_number = Some((line.source, number));
            }
            Role::Tag | Role::Text | Role::Row => {}
        }
    }

    /// Returns the size that the heading states and the line on which it starts, or `None` if it
    /// states no size. A size on one line takes priority over a size on two lines.
    pub fn size(&self) -> Option<(Line<'a>, StatedSize)> {
        if self.size_line.is_some() {
            return self.size_line;
        }
        let (first_line, first) = self.previous_number?;
        let (second_line, second) = self.last_number?;
        let are_consecutive = first_line.number + 1 == second_line.number;
        if are_consecutive { Some((first_line, StatedSize(first, second))) } else { None }
    }

    /// Returns the heading's last single number, or `None` if it has none or states a whole size.
    pub fn lone_number(&self) -> Option<usize> {
        if self.size().is_some() {
            return None;
        }
        self.last_number.map(|(_, number)| number)
    }
}
