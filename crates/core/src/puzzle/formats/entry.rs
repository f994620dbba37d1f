//! The boards that a reader has found, and the limits on them.

use std::fmt;

use super::error::{ParseError, refuse};
use crate::puzzle::{Board, Cell};

/// The most lines that one text may have, and the most lists in one pickle.
pub(super) const MAX_LINES: usize = 2_000_000;
/// The most cells that the boards of one input may add up to. A few bytes can name a huge board.
const MAX_CELLS: usize = 50_000_000;
/// With more bad boards than this, an input is taken to be no file of boards at all.
pub(super) const MAX_FAULTS: usize = 1000;

/// Where a board, or its fault, stands in an input. Both count from 1, as editors do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// A line of a text.
    Line(usize),
    /// A board of a pickle or a saved page.
    Board(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Board(number) => write!(f, "board {number}"),
        }
    }
}

/// One board of an input, good or bad.
#[derive(Debug)]
pub struct Entry {
    pub place: Place,
    pub board: Result<Board, ParseError>,
    /// Reasons to think that the board, though it was read, is not the one that was meant.
    pub warnings: Vec<ParseError>,
    /// Whether it is a grid of one row a line, and not of digits.
    pub is_plain_grid: bool,
    /// It grows from left to right, and so orders the boards of one line.
    pub(super) offset: usize,
}

impl Entry {
    pub fn new(place: Place, board: Result<Board, ParseError>) -> Self {
        Self { place, board, warnings: Vec::new(), is_plain_grid: false, offset: 0 }
    }

    /// The board, or its error with the place in front.
    pub fn into_board(self) -> Result<Board, ParseError> {
        self.board.map_err(|error| error.at(self.place))
    }

    pub(super) fn of_runs(place: Place, runs: Result<Runs, ParseError>) -> Self {
        let stops_short = runs.as_ref().is_ok_and(|runs| runs.stops_short);
        let mut entry = Self::new(place, runs.map(|runs| runs.board));
        entry.warn_if(stops_short, "the board stops short and the rest is white; was it cut off?");
        entry
    }

    pub(super) fn warn_if(&mut self, condition: bool, message: &str) {
        self.warnings.extend(condition.then(|| ParseError::new(message)));
    }
}

/// The lines that a form takes from the start of a text, and the boards in them.
pub(super) struct Part {
    pub length: usize,
    pub boards: Vec<Entry>,
}

/// A board from a run-length form, which may leave out the white cells at its end.
pub(super) struct Runs {
    pub board: Board,
    pub stops_short: bool,
}

impl Runs {
    /// Fills `cells` up with white, or cuts them, to the size given.
    pub(super) fn new(
        width: usize,
        height: usize,
        mut cells: Vec<Cell>,
    ) -> Result<Self, ParseError> {
        let area = Board::area(width, height)?;
        let stops_short = cells.len() < area;
        cells.resize(area, Cell::White);
        Ok(Self { board: Board::new(width, height, cells)?, stops_short })
    }
}

/// The boards of one input, held to the limits.
#[derive(Default)]
pub(super) struct Entries {
    pub list: Vec<Entry>,
    pub cells: usize,
    faults: usize,
}

impl Entries {
    pub(super) fn push(&mut self, entry: Entry) -> Result<(), ParseError> {
        match &entry.board {
            Ok(board) => self.cells += board.cells().len(),
            Err(error) if self.faults == MAX_FAULTS => {
                refuse!("more than {MAX_FAULTS} boards are bad, as at {}: {error}", entry.place)
            }
            Err(_) => self.faults += 1,
        }
        Self::allow(self.cells)?;
        self.list.push(entry);
        Ok(())
    }

    pub(super) fn extend(
        &mut self,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Result<(), ParseError> {
        entries.into_iter().try_for_each(|entry| self.push(entry))
    }

    pub(super) fn allow(cells: usize) -> Result<(), ParseError> {
        if cells > MAX_CELLS {
            refuse!("the boards have more than {MAX_CELLS} cells in all; split the file");
        }
        Ok(())
    }
}
