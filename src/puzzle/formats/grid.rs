//! Grids of one row a line: each is read, and held against the size above it and the grid before.

use super::block::Block;
use super::line::{self, Classified, Role, Shape, StatedSize};
use super::symbols::Row;
use super::{Advice, Entries, Entry, Format, Line, ParseError, Symbols, quote, refuse};
use crate::puzzle::{Board, Cell};

/// Reads each run of lines between blank ones.
pub(super) fn read_all(
    lines: &[Line<'_>],
    symbols: &Symbols,
    entries: &mut Entries,
) -> Result<(), ParseError> {
    let mut reader = Reader::new(symbols);
    let mut blocks = lines.split(|it| it.is_blank()).filter(|it| !it.is_empty()).peekable();
    let has_other_forms = !entries.list.is_empty();
    let mut is_first = !has_other_forms;
    while let Some(block) = blocks.next() {
        let next = blocks.peek().map(|it| it[0]);
        let is_alone = std::mem::take(&mut is_first) && next.is_none();
        let Some(entry) = reader.read(block, next, is_alone) else { continue };
        if !(has_other_forms && is_ruled_line_or_code(block, &entry, symbols)) {
            entries.push(entry)?;
        }
    }
    Ok(())
}

/// Whether what was taken for a grid is a ruled line, or statements with as many words each.
fn is_ruled_line_or_code(block: &[Line<'_>], entry: &Entry, symbols: &Symbols) -> bool {
    let line = line::trim(block[entry.place.number() - block[0].number].text);
    let Ok(board) = &entry.board else {
        // A grid whose symbols are words repeats them.
        let words: Vec<_> = line::split(line, true).into_iter().filter(|it| it.len() > 1).collect();
        let has_words = words.iter().filter(|it| it.contains(char::is_lowercase)).count() > 1;
        let is_prose = has_words && (1..words.len()).all(|nth| !words[..nth].contains(&words[nth]));
        let mut lines = block.iter().map(|&line| Classified::new(line, symbols));
        let has_row =
            lines.any(|line| line.is_cells && line.shape.width > 1 && line.role != Role::Tag);
        return !has_row && (is_prose || line.contains(['(', ')', '{', '}', '[', ']', '=']));
    };
    let is_ruled = line.chars().all(|it| it != '.' && line.starts_with(it));
    board.height() == 1 && (is_ruled || line == "...")
}

/// Reads the grids of one text, in order.
pub(super) struct Reader<'a> {
    symbols: &'a Symbols,
    /// The numbers since the last grid, which belong to the next.
    numbers: Vec<Classified<'a>>,
    previous: Option<Previous>,
    has_warned_of_blank_line: bool,
}

/// The grid that was read before.
struct Previous {
    last_line: usize,
    width: usize,
    height: usize,
}

impl<'a> Reader<'a> {
    pub fn new(symbols: &'a Symbols) -> Self {
        Self { symbols, numbers: Vec::new(), previous: None, has_warned_of_blank_line: false }
    }

    /// Reads lines with no blank one among them. `next` is the first line of the block after, and
    /// `is_alone` says that the text has no other block. Gives `None` if there is no grid.
    pub fn read(
        &mut self,
        lines: &[Line<'a>],
        next: Option<Line<'a>>,
        is_alone: bool,
    ) -> Option<Entry> {
        let block = Block::new(lines, self.symbols);
        let grid = block.grid(next, is_alone);
        let top = grid.as_ref().map_or(block.lines.len(), |(rows, _)| rows.start);
        self.numbers.extend(block.lines[..top].iter().filter(|it| it.role.is_number()));
        let (rows, shape) = grid?;
        let (rows, numbers) = (&block.lines[rows], std::mem::take(&mut self.numbers));

        let mut entry = self
            .entry(rows, shape, &numbers)
            .unwrap_or_else(|(line, error)| Entry::new(line.place(), Err(error)));
        if let Ok(board) = &entry.board {
            let warning = self.warning(board, rows[0].line, &numbers);
            entry.warnings.extend(warning.map(ParseError::new));
            entry.is_plain_grid = !rows.iter().all(|it| it.is_digits);
        }
        Some(entry)
    }

    fn entry(
        &self,
        rows: &[Classified<'a>],
        shape: Shape,
        numbers: &[Classified<'a>],
    ) -> Result<Entry, (Line<'a>, ParseError)> {
        let top = rows[0];
        let symbols = rows
            .iter()
            .take(Board::MAX_SIDE + 1)
            .map(|&row| self.row(row, shape, top.line).map_err(|error| (row.line, error)));
        let entry = self.symbols.entry(&symbols.collect::<Result<Vec<_>, _>>()?);
        if let Ok(board) = &entry.board {
            self.check_top_row(board, top).map_err(|error| (top.line, error))?;
            check_size(board, numbers)?;
        }
        Ok(entry)
    }

    fn row(&self, row: Classified<'a>, shape: Shape, top: Line<'_>) -> Result<Row<'a>, ParseError> {
        let Line { number, text } = row.line;
        let is_near =
            row.shape.width.abs_diff(shape.width) <= 1 && row.shape.spaced == shape.spaced;
        if row.role == Role::Text && !is_near && number > top.number {
            refuse!("{} stands inside a grid; put a blank line above it", quote(text));
        }
        Ok(Row { line: number, symbols: line::row(text, self.symbols)? })
    }

    /// Refuses a top row that reads as cells, and was more likely meant as something else.
    fn check_top_row(&self, board: &Board, top: Classified<'_>) -> Result<(), ParseError> {
        let text = line::split(top.line.text, true).concat();
        let counts_up =
            text.len() > 2 && ["0123456", "123456"].iter().any(|run| run.starts_with(&text));
        match top.role {
            _ if self.symbols.format != Format::Auto => {}
            _ if counts_up && top.shape.spaced => {
                refuse!(Advice::NameFormat => "this row numbers the columns; take it out")
            }
            Role::Size(size) if size.fits(board.width(), board.height() - 1) => {
                refuse!(Advice::NameFormat => "this may be a size or a row; take out a size")
            }
            Role::Tag if !text.starts_with('#') && text.len() > 3 => {
                refuse!(Advice::NameFormat => "this may be a date or a row; put a word before a date")
            }
            _ if !board.cells().contains(&Cell::White) && top.shape.spaced => {
                refuse!(Advice::NameFormat => "the grid has no white cell; write `.` for each")
            }
            _ => {}
        }
        Ok(())
    }

    /// A stray blank line may have cut this grid off from the one above, if together they would be
    /// no taller than wide. A file of flat boards gets that warning only once.
    fn warning(
        &mut self,
        board: &Board,
        top: Line<'_>,
        numbers: &[Classified<'_>],
    ) -> Option<&'static str> {
        let (width, height) = (board.width(), board.height());
        let above =
            self.previous.replace(Previous { last_line: top.number + height - 1, width, height });
        let is_half = above.is_some_and(|above| {
            above.last_line + 2 == top.number
                && above.width == width
                && above.height + height <= width
        });
        if is_half && self.symbols.format == Format::Auto && !self.has_warned_of_blank_line {
            self.has_warned_of_blank_line = true;
            return Some(
                "the blank line above starts a new board; if both are parts of one, take it out",
            );
        }
        matches!(numbers, [only] if only.role == Role::Number(width) && height < width)
            .then_some("the number above may be the side of a square; were rows cut off?")
    }
}

/// Holds a board against the size above it: a pair of numbers on one line, or else on two in a row.
fn check_size<'a>(board: &Board, numbers: &[Classified<'a>]) -> Result<(), (Line<'a>, ParseError)> {
    let on_one_line = numbers.iter().rev().find_map(|it| match it.role {
        Role::Size(size) => Some((it.line, size)),
        _ => None,
    });
    let size = on_one_line.or_else(|| {
        let [first, second] = numbers.last_chunk()?;
        let (Role::Number(a), Role::Number(b)) = (first.role, second.role) else { return None };
        (first.line.number + 1 == second.line.number).then_some((first.line, StatedSize(a, b)))
    });
    let (width, height) = (board.width(), board.height());
    let Some((line, StatedSize(a, b))) = size.filter(|it| !it.1.fits(width, height)) else {
        return Ok(());
    };
    let message =
        format!("the size says {a} by {b}, and the grid is {width} wide and {height} tall");
    Err((line, ParseError::new(message)))
}
