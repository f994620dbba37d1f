//! The numbers above a grid, and the size that they state.

use super::line::{Classified, Line, Role, StatedSize};

/// The lines of numbers since the last grid.
#[derive(Clone, Copy, Default)]
pub(super) struct Heading<'a> {
    /// The last size that stood on one line.
    pair: Option<(Line<'a>, StatedSize)>,
    /// The last line that had a single number.
    last: Option<(Line<'a>, usize)>,
    before_last: Option<(Line<'a>, usize)>,
}

impl<'a> Heading<'a> {
    /// Takes note of a line, if it is one of numbers.
    pub fn add(&mut self, line: &Classified<'a>) {
        match line.role {
            Role::Size(size) => self.pair = Some((line.line, size)),
            Role::Number(number) => self.before_last = self.last.replace((line.line, number)),
            Role::Tag | Role::Text | Role::Row => {}
        }
    }

    /// The size that a grid must match, and its line. It is a pair of numbers on one line, or else
    /// on two in a row.
    pub fn size(&self) -> Option<(Line<'a>, StatedSize)> {
        if self.pair.is_some() {
            return self.pair;
        }
        let (first_line, first) = self.before_last?;
        let (second_line, second) = self.last?;
        (first_line.number + 1 == second_line.number)
            .then_some((first_line, StatedSize(first, second)))
    }

    /// The last number, if there is no size. It may be the side of a square, or anything else.
    pub fn lone_number(&self) -> Option<usize> {
        let (_, number) = self.last?;
        self.size().is_none().then_some(number)
    }
}
