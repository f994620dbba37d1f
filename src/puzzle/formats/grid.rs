//! Grids of one row a line, with the titles and sizes that people write around them.

use super::{Advice, Entry, Format, Line, ParseError, quote, refuse};
use crate::puzzle::{Board, Cell};

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';' | '"')
}

/// A line without the padding, quotes and empty columns at its ends.
pub(super) fn trim(line: &str) -> &str {
    line.trim_matches(is_separator)
}

fn symbols(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|&symbol| !is_separator(symbol))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|word| !word.is_empty())
}

/// What a symbol stands for. [`Format::Auto`] knows the symbols of plain grids and of digits.
pub(super) fn cell(symbol: char, format: Format) -> Option<Cell> {
    use Format::{Auto, Digits, Grid, Pzprv3};
    match (format, symbol) {
        (_, '0'..='4') => Some(Cell::Clue(symbol as u8 - b'0')),
        (Auto | Grid, '.' | '_' | '-') | (Auto | Digits, '6') | (Pzprv3, '.' | '+' | '#') => {
            Some(Cell::White)
        }
        (Auto | Grid, '#' | 'x' | 'X' | 'B') | (Auto | Digits, '5') | (Pzprv3, '-') => {
            Some(Cell::Wall)
        }
        _ => None,
    }
}

/// Reads one row, whose cells either all touch or all stand apart.
pub(super) fn row(line: &str, format: Format) -> Result<Vec<Cell>, ParseError> {
    let line = trim(line);
    if symbols(line).nth(Board::MAX_SIDE).is_some() {
        refuse!("this row has more than {} cells, which is the limit", Board::MAX_SIDE);
    }
    if line.contains(is_separator) {
        if let Some(word) = words(line).find(|word| word.chars().nth(1).is_some()) {
            refuse!("{} is more than one cell; separate all cells or none", quote(word));
        }
        let delimiters: &[char] = if line.contains([',', ';']) { &[',', ';'] } else { &['\t'] };
        if line.split(delimiters).any(|field| trim(field).is_empty()) {
            refuse!("this row has an empty cell; write `.` for a white one");
        }
    }
    let legend = match format {
        Format::Auto | Format::Grid => "`.` for white, `#` for a wall",
        Format::Digits => "6 for white, 5 for a wall",
        Format::Pzprv3 => "`.` for white, `-` for a wall",
    };
    let cells = symbols(line).map(|symbol| match cell(symbol, format) {
        Some(cell) => Ok(cell),
        None => refuse!("{symbol:?} is no cell; write {legend} and 0 to 4 for a clue"),
    });
    cells.collect()
}

/// A line that gives a size, such as `7 4` or `7x4`, in either order.
#[derive(Clone, Copy)]
struct Size<'a> {
    line: Line<'a>,
    sides: [usize; 2],
}

impl<'a> Size<'a> {
    fn read(line: Line<'a>) -> Option<Self> {
        let (first, rest) = trim(line.text).split_once(|s| is_separator(s) || "xX×".contains(s))?;
        let second = trim(trim(rest).strip_prefix(['x', 'X', '×']).unwrap_or(rest));
        let sides = [first.parse().ok()?, second.parse().ok()?];
        (!sides.contains(&0)).then_some(Self { line, sides })
    }

    fn fits(self, width: usize, height: usize) -> bool {
        self.sides == [width, height] || self.sides == [height, width]
    }
}

/// Reads the grids of one text, in order.
pub(super) struct Reader<'a> {
    format: Format,
    /// A size that stood alone, and so belongs to the next grid.
    size: Option<Size<'a>>,
    /// The last line of the grid before, and its width and height.
    previous: Option<(usize, usize, usize)>,
    has_doubted: bool,
}

impl<'a> Reader<'a> {
    pub fn new(format: Format) -> Self {
        Self { format, size: None, previous: None, has_doubted: false }
    }

    /// Reads a block of lines with no blank one among them.
    /// A block of nothing but titles, or a size, gives `None`.
    pub fn read(&mut self, block: &[Line<'a>]) -> Option<Entry> {
        let mut rows = without_titles(block);
        if let Some(size) = Size::read(*rows.first()?).filter(|&size| self.is_size(size, rows)) {
            self.size = Some(size);
            rows = without_titles(&rows[1..]);
        }
        let mut at = *rows.first()?;
        let size = self.size.take();
        let board = self.board(rows, &mut at).and_then(|board| {
            let (width, height) = (board.width(), board.height());
            if let Some(size) = size.filter(|size| !size.fits(width, height)) {
                at = size.line;
                let [a, b] = size.sides;
                refuse!("the size says {a} by {b}, and the grid is {width} wide and {height} tall");
            }
            Ok(board)
        });
        let is_half = board.as_ref().is_ok_and(|board| self.is_second_half(board, rows[0]));
        let warning = is_half.then_some(
            "the blank line above starts a new board; if both are parts of one, take it out",
        );
        Some(Entry { place: at.place(), board, warning })
    }

    /// Whether a stray blank line may have cut this grid off from the one above: together they
    /// would be no taller than wide. A file of flat boards is doubted only once.
    fn is_second_half(&mut self, board: &Board, top: Line) -> bool {
        let (width, height) = (board.width(), board.height());
        let above = self.previous.replace((top.number + height - 1, width, height));
        let is_half = above.is_some_and(|(end, width_above, height_above)| {
            end + 2 == top.number && width_above == width && height_above + height <= width
        });
        is_half && self.format == Format::Auto && !std::mem::replace(&mut self.has_doubted, true)
    }

    /// Whether the first of `rows` is a size. `2 3` and `3x3` are also rows of a narrow grid, but
    /// as such they would put a clue in a corner with too few white cells beside it.
    fn is_size(&self, size: Size, rows: &[Line]) -> bool {
        let width = rows.get(1).map(|line| symbols(line.text).count());
        match row(size.line.text, self.format) {
            Ok(cells) if Some(cells.len()) == width => {
                let is_spaced = |line: Line| trim(line.text).contains(is_separator);
                let may_be_digits = cells.contains(&Cell::White) && is_digits(rows);
                is_spaced(rows[0]) != is_spaced(rows[1])
                    || (size.fits(cells.len(), rows.len() - 1) && !may_be_digits)
            }
            _ => width.is_some() || self.format == Format::Auto,
        }
    }

    /// Reads `rows`. On a fault, `at` is the line that has it.
    fn board(&self, rows: &[Line<'a>], at: &mut Line<'a>) -> Result<Board, ParseError> {
        if rows.len() > Board::MAX_SIDE {
            refuse!("this grid has more than {} rows, which is the limit", Board::MAX_SIDE);
        }
        let format = if self.format == Format::Auto { tell_format(rows)? } else { self.format };
        let (mut cells, mut width) = (Vec::new(), None);
        for &line in rows {
            *at = line;
            if has_word(line.text) && width.is_some() {
                refuse!("{} stands inside a grid; put a blank line above it", quote(line.text));
            }
            let row = row(line.text, format)?;
            let width = *width.get_or_insert(row.len());
            if row.len() != width {
                refuse!(
                    "this row has {} cells and the first has {width}; every row needs as many",
                    row.len()
                );
            }
            cells.extend(row);
        }
        *at = rows[0];
        let board = Board::new(width.unwrap_or(0), rows.len(), cells)?;
        if self.format == Format::Auto {
            refuse_lookalikes(&board, rows)?;
        }
        Ok(board)
    }
}

fn is_digits(rows: &[Line]) -> bool {
    rows.iter().all(|line| symbols(line.text).all(|symbol| symbol.is_ascii_digit()))
}

/// Chooses between the sets of symbols.
fn tell_format(rows: &[Line]) -> Result<Format, ParseError> {
    let has = |symbol| rows.iter().any(|line| !has_word(line.text) && line.text.contains(symbol));
    let numbers = |line: &Line| words(line.text).count();
    let last_two = rows.get(rows.len().saturating_sub(2)..).unwrap_or_default();
    if is_digits(rows) && numbers(&rows[0]) == 1 && last_two.iter().all(|line| numbers(line) == 3) {
        refuse!("this is a list of coordinates, which is not read; write the board as a grid");
    }
    if has('.') && has('-') {
        refuse!(
        Advice::SettleDash => "the grid mixes `.` and `-`, so `-` may be white or a wall"
                );
    }
    Ok(if is_digits(rows) || (has('6') && !has('.')) { Format::Digits } else { Format::Grid })
}

/// Refuses what reads as a board and was more likely meant as something else.
fn refuse_lookalikes(board: &Board, rows: &[Line]) -> Result<(), ParseError> {
    let top: String = symbols(rows[0].text).collect();
    let counts_up = top.len() > 2 && ["0123456", "123456"].iter().any(|run| run.starts_with(&top));
    if counts_up && trim(rows[0].text).contains(is_separator) {
        refuse!(Advice::NameFormat => "this row numbers the columns; take it out");
    }
    let is_solid = rows.iter().all(|line| !line.text.contains(is_separator))
        && rows.iter().any(|line| line.text.contains('#'));
    if !board.cells().contains(&Cell::White) && !is_solid {
        refuse!(Advice::NameFormat => "the grid has no white cell; write `.` for each");
    }
    if Size::read(rows[0]).is_some_and(|size| size.fits(board.width(), board.height() - 1)) {
        refuse!(Advice::NameFormat => "this may be a size or a row; take out a size");
    }
    Ok(())
}

/// Whether a line has two or more letters in a row that are not all walls.
fn has_word(line: &str) -> bool {
    line.split(|symbol: char| !symbol.is_alphabetic())
        .any(|word| word.chars().nth(1).is_some() && !word.chars().all(is_cell))
}

/// A block without the titles above its grid and the notes below.
fn without_titles<'b, 'a>(block: &'b [Line<'a>]) -> &'b [Line<'a>] {
    let length = |line: &Line| symbols(line.text).count();
    let is_prose = |line: &Line| has_word(line.text) || !symbols(line.text).any(is_cell);
    let width = block.iter().rfind(|line| !is_prose(line)).map(length);
    let is_kept =
        |line: &Line| !is_prose(line) || width.is_some_and(|w| is_mistyped_row(line.text, w));
    match (block.iter().position(is_kept), block.iter().rposition(is_kept)) {
        (Some(first), Some(last)) => &block[first..=last],
        // A rectangle of symbols that are not known is a bad board, not a title.
        _ if block.len() > 2 && block.iter().all(|line| length(line) == length(&block[0])) => block,
        _ => &[],
    }
}

/// Whether a line with letters in it may yet be a row of `width` cells. To drop that as a title
/// would change the board, so it is kept, and refused.
fn is_mistyped_row(line: &str, width: usize) -> bool {
    let is_mostly = |cells: usize, all: usize| all.abs_diff(width) <= 1 && 2 * cells > all;
    let is_lone_cell = |word: &&str| word.len() == 1 && word.chars().all(is_cell);
    let has_whites = |text: &str| ["..", "__", "66"].iter().any(|pair| text.contains(pair));
    let length = symbols(line).count();
    let is_one_letter =
        symbols(line).all(|symbol| symbol.is_alphabetic() && line.trim_start().starts_with(symbol));
    // Editors turn three dots into an ellipsis.
    let is_autocorrected =
        line.contains('…') && symbols(line).all(|symbol| symbol == '…' || is_cell(symbol));
    is_autocorrected
        || (length == width && is_one_letter)
        || is_mostly(symbols(line).filter(|&symbol| is_cell(symbol)).count(), length)
        || is_mostly(words(line).filter(is_lone_cell).count(), words(line).count())
        || words(line).filter(is_lone_cell).count() >= width.max(3)
        || words(line).any(|word| word.len() >= width && has_whites(word) && !has_word(word))
        || (length == width && (has_whites(line) || !(has_word(line) || line.starts_with('='))))
}

fn is_cell(symbol: char) -> bool {
    cell(symbol, Format::Auto).is_some()
}
