//! The results of parsing an input, and the limits on their size.
//!
//! An input can hold many boards. Each one becomes an [`Entry`], whether it could be parsed or not.

use std::fmt;

use super::error::{ParseError, refuse};
use crate::puzzle::{Board, Cell};

/// The maximum number of lines in one text. It also limits the number of lists in one pickle.
pub(super) const MAX_LINES: usize = 2_000_000;
/// The maximum number of cells in all the boards of one input. The size of the input is not enough
/// of a limit, because a few bytes such as `500x500:` can describe a huge board.
const MAX_CELLS: usize = 50_000_000;
/// The maximum number of bad boards in one input. An input with more is probably not a file of
/// boards, and is rejected as a whole.
pub(super) const MAX_BAD_BOARDS: usize = 1000;

/// The location of a board, or of its error, in an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// A line number in a text, counted from 1.
    Line(usize),
    /// The number of a board, counted from 1, in an input without lines: a pickle or a saved page.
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

/// The result of parsing one board of an input.
#[derive(Debug)]
pub struct Entry {
    /// The location of the board, or of its error if it has one.
    pub place: Place,
    /// The board, or the reason why it could not be parsed.
    pub board: Result<Board, ParseError>,
    /// Signs that the board, although it was parsed, may not be the one that the user meant.
    pub warnings: Vec<ParseError>,
    /// Whether the board was written as a plain grid, with one row on each line. This is false for
    /// a grid that consists only of digits.
    pub is_plain_grid: bool,
    /// A byte offset that is only used to sort the boards of one line from left to right.
    pub(super) offset: usize,
}

impl Entry {
    /// Creates an entry without warnings.
    pub fn new(place: Place, board: Result<Board, ParseError>) -> Self {
        Self { place, board, warnings: Vec::new(), is_plain_grid: false, offset: 0 }
    }

    /// Returns the board, or its error with the location in front, as in `line 4: ...`.
    pub fn into_board(self) -> Result<Board, ParseError> {
        self.board.map_err(|error| error.at(self.place))
    }

    /// Creates the entry for a [`PaddedBoard`], with a warning if cells had to be added to it.
    pub(super) fn from_padded(place: Place, result: Result<PaddedBoard, ParseError>) -> Self {
        let padded = match result {
            Ok(padded) => padded,
            Err(error) => return Self::new(place, Err(error)),
        };
        let mut entry = Self::new(place, Ok(padded.board));
        if padded.was_padded {
            entry.warn("the board stops short and the rest is white; was it cut off?");
        }
        entry
    }

    /// Adds a warning to the entry.
    pub(super) fn warn(&mut self, message: impl ToString) {
        self.warnings.push(ParseError::new(message));
    }
}

/// A multi-line file, such as a saved game, that was found within a text.
pub(super) struct EmbeddedFile {
    /// The number of lines that the file occupies.
    pub line_count: usize,
    pub boards: Vec<Entry>,
}

/// A board from a game ID or a URL. Those formats may omit the white cells at the end of the board.
pub(super) struct PaddedBoard {
    pub board: Board,
    /// Whether cells were missing at the end, and were filled in as white.
    pub was_padded: bool,
}

impl PaddedBoard {
    /// Creates a board of the given size. Missing cells become white, and extra cells are dropped.
    pub(super) fn new(
        width: usize,
        height: usize,
        mut cells: Vec<Cell>,
    ) -> Result<Self, ParseError> {
        let area = Board::area(width, height)?;
        let was_padded = cells.len() < area;
        cells.resize(area, Cell::White);
        Ok(Self { board: Board::new(width, height, cells)?, was_padded })
    }
}

/// Collects the entries of one input, and enforces [`MAX_CELLS`] and [`MAX_BAD_BOARDS`].
#[derive(Default)]
pub(super) struct Entries {
    pub list: Vec<Entry>,
    /// The number of cells in all the good boards so far.
    pub total_cells: usize,
    /// The number of entries so far that hold an error.
    bad_boards: usize,
}

impl Entries {
    /// Adds an entry. Fails if the input then has too many cells or too many bad boards.
    pub(super) fn push(&mut self, entry: Entry) -> Result<(), ParseError> {
        match &entry.board {
            Ok(board) => self.total_cells += board.cells().len(),
            Err(error) => {
                if self.bad_boards == MAX_BAD_BOARDS {
                    refuse!(
                        "more than {MAX_BAD_BOARDS} boards are bad; the last error is at {}: {error}",
                        entry.place
                    );
                }
                self.bad_boards += 1;
            }
        }
        check_total_cells(self.total_cells)?;
        self.list.push(entry);
        Ok(())
    }

    /// Adds several entries, and fails at the first one that exceeds a limit.
    pub(super) fn extend(&mut self, entries: Vec<Entry>) -> Result<(), ParseError> {
        for entry in entries {
            self.push(entry)?;
        }
        Ok(())
    }
}

/// Fails if `total_cells` is more than the boards of one input may have in all.
pub(super) fn check_total_cells(total_cells: usize) -> Result<(), ParseError> {
    if total_cells > MAX_CELLS {
        refuse!("the boards have more than {MAX_CELLS} cells in all; split the file");
    }
    Ok(())
}
