//! The forms in which boards are written down, and how they are told apart.

mod array;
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

use std::fmt;

pub use symbols::Symbols;

use super::{Board, BoardError, Cell};

/// The most lines that one text may have, and the most lists in one pickle.
const MAX_LINES: usize = 2_000_000;
/// The most bytes in a line: twice what the largest board needs in any form.
const MAX_LINE_BYTES: usize = 1 << 20;
/// The most cells that the boards of one input may add up to. A few bytes can name a huge board.
const MAX_CELLS: usize = 50_000_000;
/// With more bad boards than this, an input is taken to be no file of boards at all.
const MAX_FAULTS: usize = 1000;

/// Why some text holds no board.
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
    /// Say what these mean. The commonest comes first.
    NameSymbols(Vec<String>),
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
    /// A reason to think that the board, though sound, is not the one that was meant.
    pub warning: Option<&'static str>,
    /// Whether it is a grid of one row a line, and not of digits.
    pub is_plain_grid: bool,
}

impl Entry {
    pub fn new(place: Place, board: Result<Board, ParseError>) -> Self {
        Self { place, board, warning: None, is_plain_grid: false }
    }

    /// The board, or its error with the place in front.
    pub fn into_board(self) -> Result<Board, ParseError> {
        let place = self.place;
        self.board.map_err(|it| ParseError { message: format!("{place}: {}", it.message), ..it })
    }

    fn of_runs(line: Line, runs: Result<Runs, ParseError>) -> Self {
        let stops_short = runs.as_ref().is_ok_and(|runs| runs.stops_short);
        let warning =
            stops_short.then_some("the board stops short and the rest is white; was it cut off?");
        Self { warning, ..Self::new(line.place(), runs.map(|runs| runs.board)) }
    }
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

    fn kind(self) -> Kind {
        let text = line::trim(self.text);
        if text.is_empty() {
            Kind::Blank
        } else if pzprv3::begins(text) {
            Kind::Pzprv3
        } else if text.starts_with("SAVEFILE:") {
            Kind::SavedGame
        } else if link::addresses(text).next().is_some() {
            Kind::Links
        } else if game_id::resembles(text) {
            Kind::GameId
        } else {
            Kind::Other
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Blank,
    Pzprv3,
    SavedGame,
    Links,
    GameId,
    /// A row of a grid, its size or its title.
    Other,
}

/// Reads every board of a text whose lines end in `\n`. A bad board does not hide the others.
pub fn read(text: &str, symbols: &Symbols) -> Result<Vec<Entry>, ParseError> {
    if text.lines().nth(MAX_LINES).is_some() {
        refuse!("there are more than {MAX_LINES} lines; split the file");
    }
    let mut lines: Vec<Line> =
        text.lines().zip(1..).map(|(text, number)| Line { number, text }).collect();
    if let Some(line) = lines.iter().find(|line| line.text.len() > MAX_LINE_BYTES) {
        refuse!("{} is over the limit of {} MiB a line", line.place(), MAX_LINE_BYTES >> 20);
    }

    if let Some(error) = not_a_board(text.trim())
        .filter(|_| symbols.format == Format::Auto && symbols.white.is_empty())
    {
        return Err(error);
    }

    let mut entries = Entries::default();
    if saved_game::has_sections(&lines) {
        saved_game::sections(&lines, symbols).try_for_each(|entry| entries.push(entry))?;
        return Ok(entries.list);
    }
    // The history in a pzprv3 file is an array too.
    let arrays = if text.contains("pzprv3") { Vec::new() } else { array::read(text, symbols) };
    let (other_data, arrays): (Vec<_>, Vec<_>) =
        arrays.into_iter().partition(|it| it.is_other_data);
    for array in &arrays {
        let inside = lines.iter_mut().take(*array.lines.end()).skip(array.lines.start() - 1);
        inside.for_each(|line| line.text = "");
    }
    let is_code = !arrays.is_empty();
    arrays.into_iter().try_for_each(|array| entries.push(array.entry))?;
    read_lines(&lines, symbols, &mut |entry| {
        // Around arrays stands code, of which only a sound grid is more than noise.
        let is_noise =
            is_code && !entry.board.as_ref().is_ok_and(|it| it.height().min(it.width()) > 1);
        if is_noise { Ok(()) } else { entries.push(entry) }
    })?;
    entries.list.sort_by_key(|entry| entry.place);

    if !is_code
        && entries.cells == 0
        && let Some(array) = other_data.into_iter().next()
    {
        return Ok(vec![array.entry]);
    }
    if entries.list.is_empty() {
        let Some(line) = lines.iter().find(|line| line.kind() != Kind::Blank) else {
            refuse!("it is empty; give a grid, a game ID or a puzz.link address");
        };
        refuse!("there is no grid, game ID or puzz.link address in {}", quote(line.text));
    }
    Ok(entries.list)
}

fn read_lines(
    lines: &[Line<'_>],
    symbols: &Symbols,
    found: &mut dyn FnMut(Entry) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    let mut kinds: Vec<Kind> = lines.iter().map(|line| line.kind()).collect();
    let mut below = Kind::Blank;
    for (kind, line) in kinds.iter_mut().zip(lines).rev().filter(|it| *it.0 != Kind::Blank) {
        let is_title =
            *kind == Kind::GameId && game_id::is_title(line::trim(line.text), below == Kind::Other);
        *kind = if is_title { Kind::Blank } else { *kind };
        below = *kind;
    }

    let (mut grids, mut start) = (grid::Reader::new(symbols), 0);
    let first = kinds.iter().position(|&kind| kind != Kind::Blank);
    while let Some(&line) = lines.get(start) {
        let is_block = matches!(kinds[start], Kind::Pzprv3 | Kind::SavedGame | Kind::Other);
        let more = kinds[start + 1..].iter().take_while(|&&kind| is_block && kind == Kind::Other);
        let (block, text) = (&lines[start..=start + more.count()], line::trim(line.text));
        match kinds[start] {
            Kind::Blank => {}
            Kind::GameId => found(Entry::of_runs(line, game_id::read(text)))?,
            Kind::Links => link::addresses(text)
                .try_for_each(|it| found(Entry::of_runs(line, link::read(it))))?,
            Kind::Pzprv3 => found(pzprv3::read(block))?,
            Kind::SavedGame => found(Entry::of_runs(line, saved_game::tatham(block)))?,
            Kind::Other => {
                let next = (start + block.len()..lines.len()).find(|&it| kinds[it] != Kind::Blank);
                let is_alone = next.is_none() && first == Some(start);
                grids
                    .read(block, next.map(|it| lines[it]), is_alone)
                    .map_or(Ok(()), &mut *found)?;
            }
        }
        start += block.len();
    }
    Ok(())
}

/// The error for one word that people take for a board: a puzzle's number, or a bare task string.
pub fn not_a_board(word: &str) -> Option<ParseError> {
    let digits = word.matches(|it: char| it.is_ascii_digit()).count();
    let is_number = word
        .split(',')
        .enumerate()
        .all(|(nth, it)| it.parse::<u32>().is_ok() && (nth == 0 || it.len() == 3));
    if is_number && digits > 3 && 2 * word.matches('6').count() < digits {
        let message = format!(
            "{} looks like the ID of a puzzle, which only the site can look up",
            quote(word)
        );
        return Some(ParseError::new(message).with(Advice::PlayId));
    }
    let is_task = word.chars().all(|it| matches!(it, 'a'..='z' | 'B' | '0'..='4'))
        && word.contains(|it: char| it.is_ascii_lowercase() && it != 'x')
        && (digits > 0 || word.contains('B'));
    is_task.then(|| {
        ParseError::new(format!(
            "{} looks like a task string; put its size in front, width first, as in 3x3:d2cB",
            quote(word)
        ))
    })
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

    fn allow(cells: usize) -> Result<(), ParseError> {
        if cells > MAX_CELLS {
            refuse!("the boards have more than {MAX_CELLS} cells in all; split the file");
        }
        Ok(())
    }
}

/// Whether `text` is written like a board, and so is hardly the name of a file.
pub fn resembles_board(text: &str) -> bool {
    let is_id = |text: &str| game_id::resembles(text) && text.contains([':', '#']);
    text.contains('\n')
        || is_id(text)
        || text.starts_with("[[")
        || matches!(Line { number: 1, text }.kind(), Kind::Links | Kind::Pzprv3)
}

/// Reads one board in any text form.
impl std::str::FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match <[Entry; 1]>::try_from(read(&crate::text::normalize(text), &Symbols::default())?) {
            Ok([entry]) => entry.board,
            Err(entries) => refuse!("one board is wanted, and there are {}", entries.len()),
        }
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
