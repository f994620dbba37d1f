//! The forms in which boards are written down, and what their readers share.

mod array;
mod block;
pub mod game_id;
mod grid;
mod line;
pub mod link;
pub mod pickle;
mod pzprv3;
mod saved_game;
mod symbols;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;

pub use symbols::Symbols;
pub use text::read;
#[cfg(feature = "cli")]
pub use text::resembles_board;

use super::{Board, BoardError, Cell};

/// The most lines that one text may have, and the most lists in one pickle.
const MAX_LINES: usize = 2_000_000;
/// The most cells that the boards of one input may add up to. A few bytes can name a huge board.
const MAX_CELLS: usize = 50_000_000;
/// With more bad boards than this, an input is taken to be no file of boards at all.
const MAX_FAULTS: usize = 1000;

/// Why some text holds no board, or may not hold the one that was meant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    message: String,
    advice: Option<Advice>,
}

/// A setting that would get a refused input read. The command line turns it into its flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Say whether `-` is white or a wall.
    SettleDash,
    /// Name the format, so that nothing has to be guessed.
    NameFormat,
    /// Say which symbols are white cells and which are walls.
    NameSymbols,
    /// It is the number of a puzzle on the site.
    PlayId,
    /// It is an address of the site.
    PlayAddress,
}

impl ParseError {
    pub(crate) fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), advice: None }
    }

    fn with(self, advice: Advice) -> Self {
        Self { advice: Some(advice), ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn advice(&self) -> Option<&Advice> {
        self.advice.as_ref()
    }
}

impl From<BoardError> for ParseError {
    fn from(error: BoardError) -> Self {
        Self::new(error)
    }
}

/// Returns a [`ParseError`] with a formatted message.
macro_rules! refuse {
    ($advice:expr => $($message:tt)*) => {
        return Err($crate::puzzle::formats::ParseError::new(format!($($message)*)).with($advice))
    };
    ($($message:tt)*) => {
        return Err($crate::puzzle::formats::ParseError::new(format!($($message)*)))
    };
}
use refuse;

/// How to read the symbols of a grid. Every other form names itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Tell from the grid, and refuse it if that would be a guess
    #[default]
    Auto,
    /// `.`, `_` and `-` are white; `#`, `x`, `X` and `B` are walls
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a flag chooses it"))]
    Grid,
    /// The thesis's digits: `6` is white and `5` a wall
    Digits,
    /// `.`, `+` and `#` are white; `-` is a wall
    Pzprv3,
}

/// Where a board, or its fault, stands in an input. Both count from 1, as editors do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// A line of a text.
    Line(usize),
    /// A board of a pickle or a saved page.
    Board(usize),
}

impl Place {
    fn number(self) -> usize {
        let (Self::Line(number) | Self::Board(number)) = self;
        number
    }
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
}

impl Entry {
    pub fn new(place: Place, board: Result<Board, ParseError>) -> Self {
        Self { place, board, warnings: Vec::new(), is_plain_grid: false }
    }

    /// The board, or its error with the place in front.
    pub fn into_board(self) -> Result<Board, ParseError> {
        let place = self.place;
        self.board.map_err(|it| ParseError { message: format!("{place}: {}", it.message), ..it })
    }

    fn of_runs(line: Line, runs: Result<Runs, ParseError>) -> Self {
        let stops_short = runs.as_ref().is_ok_and(|runs| runs.stops_short);
        let mut entry = Self::new(line.place(), runs.map(|runs| runs.board));
        entry.warn_if(stops_short, "the board stops short and the rest is white; was it cut off?");
        entry
    }

    fn warn_if(&mut self, condition: bool, message: &str) {
        self.warnings.extend(condition.then(|| ParseError::new(message)));
    }
}

/// The lines that a form takes from the start of a text, and the boards in them.
struct Part {
    length: usize,
    boards: Vec<Entry>,
}

/// A board from a run-length form, which may leave out the white cells at its end.
struct Runs {
    board: Board,
    stops_short: bool,
}

impl Runs {
    /// Fills `cells` up with white, or cuts them, to the size given.
    fn new(width: usize, height: usize, mut cells: Vec<Cell>) -> Result<Self, ParseError> {
        let area = Board::area(width, height)?;
        let stops_short = cells.len() < area;
        cells.resize(area, Cell::White);
        Ok(Self { board: Board::new(width, height, cells)?, stops_short })
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn place(self) -> Place {
        Place::Line(self.number)
    }

    fn is_blank(self) -> bool {
        line::trim(self.text).is_empty()
    }

    /// The symbol of a line such as `---` or `* * *`.
    fn ruled_with(self) -> Option<char> {
        let mut symbols = line::trim(self.text).chars().filter(|&symbol| symbol != ' ');
        let first = symbols.next().filter(|&first| "-._=~*#".contains(first))?;
        (symbols.clone().nth(1).is_some() && symbols.all(|symbol| symbol == first)).then_some(first)
    }

    /// Whether it may go on with the grid above it. Every other form has one of these marks.
    fn may_be_row(self) -> bool {
        !self.is_blank()
            && !self.text.contains(['[', '{', ':', '/'])
            && !self.text.contains(pzprv3::NAME)
    }
}

/// The boards of one input, held to the limits.
#[derive(Default)]
struct Entries {
    list: Vec<Entry>,
    cells: usize,
    faults: usize,
}

impl Entries {
    fn push(&mut self, entry: Entry) -> Result<(), ParseError> {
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

    fn extend(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<(), ParseError> {
        entries.into_iter().try_for_each(|entry| self.push(entry))
    }

    fn allow(cells: usize) -> Result<(), ParseError> {
        if cells > MAX_CELLS {
            refuse!("the boards have more than {MAX_CELLS} cells in all; split the file");
        }
        Ok(())
    }
}

/// Reads the length of a side.
fn side(text: &str) -> Result<usize, ParseError> {
    let Ok(side) = text.parse() else {
        refuse!("{} is no side of a board; a side is 1 to {}", quote(text), Board::MAX_SIDE);
    };
    Ok(side)
}

/// The start of `text` in quotes, with nothing in it that a terminal would obey.
fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
