//! Grids of one row a line: each is read, and held against the size above it and the grid before.

use super::block::Block;
use super::entry::{Entries, Entry};
use super::error::{Advice, ParseError, refuse};
use super::line::{self, Classified, Line, Role, StatedSize};
use super::symbols::{Format, Row, Symbols};
use crate::puzzle::{Board, Cell};

/// Reads each run of lines between blank or ruled ones.
pub(super) fn read_all(
    lines: &[Line<'_>],
    symbols: &Symbols,
    entries: &mut Entries,
) -> Result<(), ParseError> {
    let paragraphs = lines.split(|line| line.is_blank()).filter(|lines| !lines.is_empty());
    let has_other_forms = !entries.list.is_empty();
    let is_alone = !has_other_forms && paragraphs.clone().nth(1).is_none();
    let blocks = paragraphs.flat_map(|lines| between_rules(lines, symbols));
    let mut blocks = blocks.filter(|block| !block.is_empty()).peekable();
    let mut reader = Reader::new(symbols);
    while let Some(block) = blocks.next() {
        let next = blocks.peek().map(|next| next[0]);
        let Some(entry) = reader.read(block, next, is_alone) else { continue };
        let top = *block.iter().find(|line| line.place() == entry.place).unwrap_or(&block[0]);
        let is_one_line =
            entry.board.as_ref().map_or(block.len() == 1, |board| board.height() == 1);
        let is_rule = !is_alone && is_one_line && top.ruled_with().is_some();
        if !(is_rule || has_other_forms && entry.board.is_err() && is_code(block, top, symbols)) {
            entries.push(entry)?;
        }
    }
    Ok(())
}

/// Splits at each ruled line whose symbol is no cell, or is not the one that the rows have for white.
fn between_rules<'a, 'b>(
    lines: &'a [Line<'b>],
    symbols: &Symbols,
) -> impl Iterator<Item = &'a [Line<'b>]> {
    let rows = lines.iter().take(Board::MAX_SIDE).filter(|line| line.ruled_with().is_none());
    let is_row = |line: &Line<'_>| Classified::new(*line, symbols).role == Role::Row;
    let is_used = |&symbol: &char| rows.clone().any(|row| row.text.contains(symbol) && is_row(row));
    let whites: String = "._-6".chars().filter(is_used).collect();
    lines.split(move |line| match line.ruled_with() {
        None | Some('*' | '#') => false,
        Some(symbol) => match symbols.cell(&symbol.to_string()) {
            Some(cell) => cell == Cell::White && !whites.is_empty() && !whites.contains(symbol),
            None => true,
        },
    })
}

/// Whether what was refused as a grid is prose, or statements with as many words each.
fn is_code(block: &[Line<'_>], faulty: Line<'_>, symbols: &Symbols) -> bool {
    let is_prose = faulty.text.split(' ').filter(|word| word.len() > 1).count() > 1;
    let mut lines = block.iter().map(|&line| Classified::new(line, symbols));
    let has_row = lines.any(|line| line.is_cells && line.shape.width > 1 && line.role != Role::Tag);
    !has_row && (is_prose || faulty.text.contains(['(', ')', '{', '}', '[', ']', '=']))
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
        let top = grid.as_ref().map_or(block.lines.len(), |rows| rows.start);
        self.numbers.extend(block.lines[..top].iter().filter(|it| it.role.is_number()));
        let rows = &block.lines[grid?];
        let numbers = std::mem::take(&mut self.numbers);
        let title = block.lines[..top].last().filter(|above| above.role == Role::Text);
        let has_title = title.is_some_and(|title| !title.line.text.starts_with(['#', '/', '`']));

        let mut entry = self
            .entry(rows, &numbers, has_title)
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
        numbers: &[Classified<'a>],
        has_title: bool,
    ) -> Result<Entry, (Line<'a>, ParseError)> {
        let top = rows[0];
        let symbols = rows.iter().take(Board::MAX_SIDE + 1).map(|&Classified { line, .. }| {
            let symbols = line::row(line.text, self.symbols).map_err(|error| (line, error))?;
            Ok(Row { line: line.number, symbols })
        });
        let entry = self.symbols.entry(&symbols.collect::<Result<Vec<_>, _>>()?);
        if let Ok(board) = &entry.board {
            self.check_top_row(board, top, has_title).map_err(|error| (top.line, error))?;
            check_size(board, numbers)?;
        }
        Ok(entry)
    }

    /// Refuses a top row that reads as cells, and was more likely meant as something else.
    fn check_top_row(
        &self,
        board: &Board,
        top: Classified<'_>,
        has_title: bool,
    ) -> Result<(), ParseError> {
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
            _ if has_title && top.is_underline() => {
                refuse!(Advice::NameFormat => "this may be a row or the title's underline; take out an underline")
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
