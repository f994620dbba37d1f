//! One line of a grid's block: how it splits into symbols, and whether it is a row, a number or text.

use super::entry::Place;
use super::error::{ParseError, refuse};
use super::symbols::Symbols;
use crate::puzzle::{Board, Cell};

/// The word with which that format begins.
pub(super) const PZPRV3: &str = "pzprv3";

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn place(self) -> Place {
        Place::Line(self.number)
    }

    pub fn is_blank(self) -> bool {
        trim(self.text).is_empty()
    }

    /// The symbol of a line such as `---` or `* * *`.
    pub fn ruled_with(self) -> Option<char> {
        let mut symbols = trim(self.text).chars().filter(|&symbol| symbol != ' ');
        let first = symbols.next().filter(|&first| "-._=~*#".contains(first))?;
        (symbols.clone().nth(1).is_some() && symbols.all(|symbol| symbol == first)).then_some(first)
    }

    /// Whether it is such as `1-2` or `1.2`, which also reads as a row of three cells.
    pub fn is_like_level_number(self) -> bool {
        let Some((chapter, level)) = trim(self.text).split_once(['-', '.']) else { return false };
        chapter.parse::<u8>().is_ok() && level.parse::<u8>().is_ok()
    }

    /// Whether it may go on with the grid above it. Every other form has one of these marks.
    pub fn may_be_row(self) -> bool {
        !self.is_blank() && !self.text.contains(['[', '{', ':', '/']) && !self.text.contains(PZPRV3)
    }
}

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';' | '"')
}

/// A line without the padding, quotes and empty columns at its ends.
pub(super) fn trim(line: &str) -> &str {
    line.trim_matches(is_separator)
}

pub(super) fn is_spaced(line: &str) -> bool {
    !is_one_ascii_word(line) && trim(line).contains(is_separator)
}

/// Whether a line is ASCII with no separator, as most rows are. It avoids branches for speed.
fn is_one_ascii_word(line: &str) -> bool {
    line.bytes().fold(true, |all, it| all & matches!(it, b'#' | b'*' | b'-'..=b':' | b'A'..=b'z'))
}

/// The line's words if `spaced`, and else its characters. It stops once a row is too long.
pub(super) fn split(line: &str, spaced: bool) -> Vec<&str> {
    if !spaced && line.len() <= Board::MAX_SIDE && is_one_ascii_word(line) {
        return (0..line.len()).map(|at| &line[at..=at]).collect();
    }
    let words = line.split(is_separator).filter(|word| !word.is_empty());
    let mut parts = Vec::new();
    for part in words.flat_map(|word| word.split_inclusive(|_| !spaced)).take(Board::MAX_SIDE + 1) {
        match part {
            // Editors turn three dots into an ellipsis.
            "…" => parts.extend(["."; 3]),
            _ => parts.push(part),
        }
    }
    if spaced { without_decimals(parts) } else { parts }
}

/// NumPy and pandas write a 6 as `6.`, `6.0` or `6.00e+00`. That counts only in a row that is mostly
/// such words, since one alone may be the cells `6`, `.` and `0`.
pub(super) fn without_decimals<'a>(mut words: Vec<&'a str>) -> Vec<&'a str> {
    let whole = |word: &'a str| {
        let (whole, _) = word.split_once('.')?;
        (word.parse::<f64>().ok()? == f64::from(whole.parse::<i8>().ok()?)).then_some(whole)
    };
    let count = words.iter().filter_map(|it| whole(it)).count();
    if count > 1 && 2 * count >= words.len() {
        words.iter_mut().for_each(|word| *word = whole(word).unwrap_or(word));
    }
    words
}

/// The symbols of a row, whose cells either all touch or all stand apart.
pub(super) fn row<'a>(line: &'a str, symbols: &Symbols) -> Result<Vec<&'a str>, ParseError> {
    let (line, spaced) = (trim(line), is_spaced(line));
    if spaced && line.contains(": ") {
        refuse!("a label stands before this row; put it on a line of its own");
    }
    let delimiters: &[char] = if line.contains([',', ';']) { &[',', ';'] } else { &['\t'] };
    if spaced && line.split(delimiters).any(|field| trim(field).is_empty()) {
        refuse!("this row has an empty cell; write `.` for a white one");
    }
    Ok(split(line, spaced || symbols.named(line).is_some()))
}

/// What the rows of one grid have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    pub width: usize,
    pub spaced: bool,
}

/// The two sides of a board, in either order.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct StatedSize(pub usize, pub usize);

impl StatedSize {
    pub fn fits(self, width: usize, height: usize) -> bool {
        self == Self(width, height) || self == Self(height, width)
    }
}

/// A line, with all that can be told from it alone.
#[derive(Clone, Copy)]
pub(super) struct Classified<'a> {
    pub line: Line<'a>,
    pub role: Role,
    pub shape: Shape,
    pub is_digits: bool,
    /// Each of its symbols can stand for a cell.
    pub is_cells: bool,
}

impl<'a> Classified<'a> {
    pub fn new(line: Line<'a>, symbols: &Symbols) -> Self {
        let spaced = is_spaced(line.text);
        let parts = split(line.text, spaced);
        let cells = parts.iter().filter(|it| symbols.cell(it).is_some()).count();
        Self {
            line,
            role: Role::of(trim(line.text), cells, parts.len(), symbols),
            shape: Shape { width: parts.len(), spaced },
            is_digits: parts.iter().all(|part| part.bytes().all(|it| it.is_ascii_digit())),
            is_cells: cells == parts.len(),
        }
    }

    pub fn has_white(self, symbols: &Symbols) -> bool {
        let parts = split(self.line.text, self.shape.spaced);
        parts.iter().any(|symbol| symbols.cell(symbol) == Some(Cell::White))
    }

    pub fn is_underline(self) -> bool {
        !self.shape.spaced && matches!(self.line.ruled_with(), Some('-' | '_'))
    }

    /// This line as a row, if it is a label and then a row like the one `below`.
    fn as_labelled_row(self, below: Self, symbols: &Symbols) -> Option<Self> {
        let (label, text) = self.line.text.split_once(": ").or(self.line.text.split_once(' '))?;
        let is_numbered = label.len() > 1 && (label.ends_with('.') || label.starts_with('#'));
        let row = Self::new(Line { text, ..self.line }, symbols);
        let is_row = row.role == Role::Row || (row.is_digits && row.is_cells && below.is_digits);
        let is_labelled = is_numbered || (self.line.text.contains(": ") && !text.contains(':'));
        let is_alike = is_labelled && is_row && row.shape == below.shape && below.is_cells;
        is_alike.then_some(Self { line: self.line, role: Role::Row, ..row })
    }
}

/// Classifies the lines of a block. It stops at a grid with one row too many, which is enough to
/// refuse it.
pub(super) fn classify<'a>(lines: &[Line<'a>], symbols: &Symbols) -> Vec<Classified<'a>> {
    let mut classified: Vec<Classified<'a>> = Vec::new();
    let mut rows = 0;
    for &line in lines {
        let line = Classified::new(line, symbols);
        if let Some(above) = classified.last_mut()
            && above.shape != line.shape
            && line.shape.width > 1
            && let Some(row) = above.as_labelled_row(line, symbols)
        {
            *above = row;
        }
        classified.push(line);
        rows = if line.role == Role::Row { rows + 1 } else { 0 };
        if rows > Board::MAX_SIDE + 1 {
            break;
        }
    }
    classified
}

/// What a line is, taken by itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Such as `7 4` or `7x4`.
    Size(StatedSize),
    Number(usize),
    /// A date, `1.`, or `#` with nothing but numbers after it.
    Tag,
    /// It has a word, or half of its symbols are no cells.
    Text,
    Row,
}

impl Role {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Size(_) | Self::Number(_))
    }

    fn of(line: &str, cells: usize, width: usize, symbols: &Symbols) -> Self {
        let is_cell = |symbol: &&str| symbols.cell(symbol).is_some();
        let is_word = |word: &str| {
            word.chars().nth(1).is_some()
                && !is_cell(&word)
                && !split(word, false).iter().all(is_cell)
        };
        let is_tag = |rest: &str| rest.is_empty() || Self::of_numbers(rest).is_some();
        if line.strip_prefix('#').map(trim).is_some_and(is_tag) {
            return Self::Tag;
        }
        let has_word = || line.split(|it: char| !it.is_alphabetic()).any(is_word);
        let is_mostly_cells = || 2 * cells > width && !has_word() && !line.starts_with("//");
        let is_row = cells == width || is_cell(&line) || is_mostly_cells();
        Self::of_numbers(line).unwrap_or(if is_row { Self::Row } else { Self::Text })
    }

    fn of_numbers(line: &str) -> Option<Self> {
        if !line.starts_with(|it: char| it.is_ascii_digit()) {
            return None;
        }
        let number = |text: &str| trim(text).parse::<usize>().ok().filter(|_| !text.contains('+'));
        let is_ordinal = line.len() < 4 && line.strip_suffix('.').and_then(number).is_some();
        let size = || {
            let (a, b) = line.split_once(['x', 'X', '×']).or(line.split_once(is_separator))?;
            Some(StatedSize(number(a)?, number(b)?)).filter(|&StatedSize(a, b)| a > 0 && b > 0)
        };
        size()
            .map(Self::Size)
            .or(number(line).map(Self::Number))
            .or((is_date(line) || is_ordinal).then_some(Self::Tag))
    }
}

/// Whether the first word is a date, with its year first or last.
fn is_date(line: &str) -> bool {
    let word = line.split([' ', 'T']).next().unwrap_or_default();
    let parts: Option<Vec<u32>> =
        word.splitn(4, ['-', '/', '.']).map(|it| it.parse().ok()).collect();
    matches!(parts.as_deref(), Some([1900..2100, 1..=31, 1..=31] | [1..=31, 1..=31, 1900..2100]))
        || (word.contains('/') && parts.is_some())
}

/// Whether a line of text may be a damaged row of a grid. To pass over that would change the board.
pub(super) fn resembles_row(line: &str, shape: Shape, symbols: &Symbols) -> bool {
    let Shape { width, spaced } = shape;
    let parts = split(line, spaced);
    let mut unknown: Vec<_> = parts.iter().filter(|it| symbols.cell(it).is_none()).collect();
    let is_mostly_cells = 2 * unknown.len() < parts.len();
    unknown.sort_unstable();
    unknown.dedup();
    let is_row = |run: &[&str]| {
        let cells: Option<Vec<Cell>> = run.iter().map(|it| symbols.cell(it)).collect();
        cells.is_some_and(|cells| {
            cells.len() > 2 && cells.iter().filter(|&&it| it == Cell::White).count() > 1
        })
    };
    let is_short = unknown.iter().all(|it| it.chars().count() == 1 || it.parse::<i8>().is_ok());
    let is_comment = line.starts_with(['=', '/', '`'])
        || line.starts_with("**")
        || (!spaced && line.starts_with("# "));
    !is_comment
        && ((parts.len().abs_diff(width) <= 1 && is_mostly_cells)
            || (parts.len() == width
                && unknown.len() <= 2
                && is_short
                && spaced == is_spaced(line))
            || parts.windows(width).any(is_row))
}
