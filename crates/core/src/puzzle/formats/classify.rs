//! Guesses what each line around a grid is: a row of the grid, a size, a number, a tag or text.
//!
//! ```text
//! Puzzle of the day    text
//! 2024-03-15           tag
//! 12                   number
//! 2 4                  size
//! ..1.                 row
//! #...                 row
//! ```
//!
//! This guess is the line's [`Role`], and it is based on that line alone. It can be wrong: some
//! grids use `6` for a white cell and `5` for a wall, so the "number" `665` may well be a row.
//! Other modules make the final decision by comparing a line with its neighbours.
//!
//! A "symbol" is the text of one cell: a character, or a word if the line has separators.

use super::line::{self, Line, Spacing};
use super::symbols::Symbols;
use crate::puzzle::{Board, Cell};

/// The layout of a line. All the rows of one grid have the same shape.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    /// The number of symbols in the line.
    pub width: usize,
    pub spacing: Spacing,
}

/// The two sides in a size such as `7 4`. Files differ in whether the width or the height comes
/// first.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct StatedSize(pub usize, pub usize);

impl StatedSize {
    /// Returns whether the two sides are this width and this height, in either order.
    pub fn matches(self, width: usize, height: usize) -> bool {
        self == Self(width, height) || self == Self(height, width)
    }
}

/// What a line appears to be, judged without its neighbours.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Two positive numbers, such as `7 4` or `7x4`.
    Size(StatedSize),
    /// A single number, such as `12`.
    Number(usize),
    /// A label made of digits and punctuation: a date, a list number such as `1.`, or a `#` that is
    /// alone or followed by numbers.
    Tag,
    /// A title or a comment: the line contains a word, or at least half of its symbols are not
    /// cells.
    Text,
    /// A row of a grid, perhaps with a few mistyped cells.
    Row,
}

impl Role {
    /// Returns whether the line is a size or a single number.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Size(_) | Self::Number(_))
    }

    /// Guesses the role of a trimmed line that has `width` symbols, of which `cell_count` are valid
    /// cells.
    fn of(line: &str, cell_count: usize, width: usize, symbols: &Symbols) -> Self {
        if let Some(after_hash) = line.strip_prefix('#').map(line::trim)
            && (after_hash.is_empty() || Self::of_numbers(after_hash).is_some())
        {
            return Self::Tag;
        }
        if let Some(role) = Self::of_numbers(line) {
            return role;
        }

        // The whole line can be one cell if the user has defined a longer symbol, such as `-1`.
        if cell_count == width || symbols.is_cell(line) {
            return Self::Row;
        }
        let is_mostly_cells = 2 * cell_count > width;
        if is_mostly_cells && !has_word(line, symbols) && !line.starts_with("//") {
            Self::Row
        } else {
            Self::Text
        }
    }

    /// Returns the role of a line that is a size, a number, a date or a list number such as `1.`.
    /// Returns `None` for any other line.
    fn of_numbers(line: &str) -> Option<Self> {
        if !line.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        if let Some(size) = parse_size(line) {
            return Some(Self::Size(size));
        }
        if let Some(number) = parse_number(line) {
            return Some(Self::Number(number));
        }
        if starts_with_date(line) || is_list_number(line) { Some(Self::Tag) } else { None }
    }
}

/// A line, together with what can be found out about it without looking at its neighbours.
#[derive(Clone, Copy)]
pub(super) struct ClassifiedLine<'a> {
    /// The line's number and text.
    pub source: Line<'a>,
    pub role: Role,
    pub shape: Shape,
    /// Whether all of the line's symbols consist of digits.
    pub is_all_digits: bool,
    /// Whether all of the line's symbols are valid cells.
    pub is_all_cells: bool,
}

impl<'a> ClassifiedLine<'a> {
    pub fn new(source: Line<'a>, symbols: &Symbols) -> Self {
        let spacing = Spacing::of(source.text);
        let parts = line::split(source.text, spacing);
        let width = parts.len();
        let cell_count = parts.iter().filter(|part| symbols.is_cell(part)).count();
        Self {
            source,
            role: Role::of(line::trim(source.text), cell_count, width, symbols),
            shape: Shape { width, spacing },
            is_all_digits: parts.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit())),
            is_all_cells: cell_count == width,
        }
    }

    /// Returns whether any of the line's symbols means a white cell.
    pub fn has_white(self, symbols: &Symbols) -> bool {
        let parts = line::split(self.source.text, self.shape.spacing);
        parts.iter().any(|part| symbols.is_white(part))
    }

    /// Returns whether the line could be the underline of a title, such as `-----` or `_____`.
    pub fn is_underline(self) -> bool {
        self.shape.spacing == Spacing::Touching
            && matches!(self.source.rule_character(), Some('-' | '_'))
    }

    /// Checks whether this line is a label followed by a row that matches the line `below`, such as
    /// `Monday: ..1` or `2. ..1` above `#..`. If so, returns the line classified as that row.
    ///
    /// The label stays in the line's text, so that the grid is later reported as an error. If the
    /// line were skipped as a title, the board would silently lose its first row.
    fn as_labelled_row(self, below: Self, symbols: &Symbols) -> Option<Self> {
        let text = self.source.text;
        let (label, after_label) = text.split_once(": ").or(text.split_once(' '))?;
        let is_number_label = label.len() > 1 && (label.ends_with('.') || label.starts_with('#'));
        let is_colon_label = text.contains(": ") && !after_label.contains(':');
        if !is_number_label && !is_colon_label {
            return None;
        }

        let row = Self::new(Line { text: after_label, ..self.source }, symbols);
        let is_digit_row = row.is_all_digits && row.is_all_cells && below.is_all_digits;
        let is_row = row.role == Role::Row || is_digit_row;
        if is_row && row.shape == below.shape && below.is_all_cells {
            Some(Self { source: self.source, role: Role::Row, ..row })
        } else {
            None
        }
    }
}

/// Classifies consecutive lines. To save work, this stops early after more consecutive rows than a
/// board may have, because that is enough for the grid to be rejected.
pub(super) fn classify_lines<'a>(lines: &[Line<'a>], symbols: &Symbols) -> Vec<ClassifiedLine<'a>> {
    let mut classified: Vec<ClassifiedLine<'a>> = Vec::new();
    let mut consecutive_rows = 0;
    for &line in lines {
        let line = ClassifiedLine::new(line, symbols);

        // The line above may differ in shape only because it has a label in front of its cells.
        if let Some(above) = classified.last_mut()
            && above.shape != line.shape
            && line.shape.width > 1
            && let Some(row) = above.as_labelled_row(line, symbols)
        {
            *above = row;
        }
        classified.push(line);

        consecutive_rows = if line.role == Role::Row { consecutive_rows + 1 } else { 0 };
        if consecutive_rows > Board::MAX_SIDE + 1 {
            break;
        }
    }
    classified
}

/// Returns whether a line contains a word: two or more letters in a row that cannot be read as
/// cells. So `easy` is a word, while `xx`, which is two walls, is not.
fn has_word(line: &str, symbols: &Symbols) -> bool {
    let is_word = |letters: &str| {
        letters.chars().count() >= 2
            && !symbols.is_cell(letters)
            && !line::split(letters, Spacing::Touching).iter().all(|letter| symbols.is_cell(letter))
    };
    line.split(|character: char| !character.is_alphabetic()).any(is_word)
}

/// Parses a size such as `7x4`, `7 4` or `7,4`. Returns `None` unless both sides are positive
/// numbers.
fn parse_size(line: &str) -> Option<StatedSize> {
    let (first, second) =
        line.split_once(['x', 'X', '×']).or(line.split_once(line::is_separator))?;
    let (first, second) = (parse_number(first)?, parse_number(second)?);
    if first > 0 && second > 0 { Some(StatedSize(first, second)) } else { None }
}

/// Parses a number that consists only of digits, ignoring separators around it.
fn parse_number(text: &str) -> Option<usize> {
    // `parse` would accept `+1`, but `+` is a white cell in some grids.
    if text.contains('+') {
        return None;
    }
    line::trim(text).parse().ok()
}

/// Returns whether a line is a number of one or two digits followed by a dot, such as `12.`.
fn is_list_number(line: &str) -> bool {
    let Some(digits) = line.strip_suffix('.') else { return false };
    digits.len() <= 2 && parse_number(digits).is_some()
}

/// Returns whether a line starts with a date, such as `2024-03-15`, `15.3.2024` or `3/15`.
fn starts_with_date(line: &str) -> bool {
    // A time may follow the date after a space or a `T`.
    let first_word = line.split([' ', 'T']).next().unwrap_or_default();
    let numbers: Result<Vec<u32>, _> =
        first_word.splitn(4, ['-', '/', '.']).map(str::parse).collect();
    let Ok(numbers) = numbers else { return false };

    // A slash is not a cell, so numbers with slashes between them cannot be a row. A `-` or a `.`
    // is a cell, so with those the numbers must also be a plausible year, month and day.
    let is_year_first = matches!(numbers[..], [1900..2100, 1..=31, 1..=31]);
    let is_year_last = matches!(numbers[..], [1..=31, 1..=31, 1900..2100]);
    first_word.contains('/') || is_year_first || is_year_last
}

/// Returns whether a line of text may be a damaged row of a grid whose rows have this `shape`. Such
/// a line must be reported as an error, because skipping it as a title would change the board.
pub(super) fn resembles_row(line: &str, shape: Shape, symbols: &Symbols) -> bool {
    if is_comment(line, shape.spacing) {
        return false;
    }
    let parts = line::split(line, shape.spacing);
    let mut unknown: Vec<&str> =
        parts.iter().copied().filter(|part| !symbols.is_cell(part)).collect();

    // The line has about the right width, and most of it is cells: `..ab.` above `.....`.
    let is_mostly_cells = 2 * unknown.len() < parts.len();
    if is_mostly_cells && parts.len().abs_diff(shape.width) <= 1 {
        return true;
    }

    // The line has the right shape, and uses at most two unknown symbols: `ooo` above `.2.`.
    unknown.sort_unstable();
    unknown.dedup();
    let is_short = |symbol: &&str| symbol.chars().count() == 1 || symbol.parse::<i8>().is_ok();
    let has_same_shape = parts.len() == shape.width && Spacing::of(line) == shape.spacing;
    if has_same_shape && unknown.len() <= 2 && unknown.iter().all(is_short) {
        return true;
    }

    // The line contains a whole row among other text: `..1.. first row` above `.....`.
    parts.windows(shape.width).any(|window| is_convincing_row(window, symbols))
}

/// Returns whether a line starts like a comment or like Markdown, as `// note`, `**Title**` and
/// `# note` do. `spacing` is that of the nearby rows. If they are separated, `# ` may be a wall.
fn is_comment(line: &str, spacing: Spacing) -> bool {
    line.starts_with(['=', '/', '`'])
        || line.starts_with("**")
        || (spacing == Spacing::Touching && line.starts_with("# "))
}

/// Returns whether `parts` are three or more valid cells, of which at least two are white. Ordinary
/// text is unlikely to contain such a sequence by chance.
fn is_convincing_row(parts: &[&str], symbols: &Symbols) -> bool {
    let mut white_count = 0;
    for part in parts {
        match symbols.cell(part) {
            Some(Cell::White) => white_count += 1,
            Some(Cell::Wall | Cell::Clue(_)) => {}
            None => return false,
        }
    }
    parts.len() >= 3 && white_count >= 2
}
