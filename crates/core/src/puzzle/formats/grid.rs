//! Grids of one row a line: each is read, and held against the size above it and the grid before.

use std::cell::LazyCell;

use super::block::Block;
use super::entry::{Entries, Entry};
use super::error::{Advice, ParseError, refuse};
use super::heading::Heading;
use super::line::{self, Classified, Line, Role, StatedSize};
use super::symbols::{Format, Row, Symbols};
use super::{ruled_lines, touching};
use crate::puzzle::Board;

/// Reads each run of lines between blank or ruled ones.
pub(super) fn read_all(
    lines: &[Line<'_>],
    symbols: &Symbols,
    entries: &mut Entries,
) -> Result<(), ParseError> {
    let paragraphs = lines.split(|line| line.is_blank()).filter(|lines| !lines.is_empty());
    let has_other_forms = !entries.list.is_empty();
    let is_alone = !has_other_forms && paragraphs.clone().nth(1).is_none();
    let blocks = paragraphs.flat_map(|lines| ruled_lines::split(lines, symbols));
    let mut blocks = blocks.peekable();
    let mut reader = Reader::new(symbols);
    while let Some(block) = blocks.next() {
        let next = blocks.peek().map(|next| next[0]);
        let has_row = LazyCell::new(|| block.iter().any(|&line| is_row_of_cells(line, symbols)));
        for entry in reader.read(block, next, is_alone) {
            let top = block[block.partition_point(|line| line.place() < entry.place)];
            let is_one_line =
                entry.board.as_ref().map_or(block.len() == 1, |board| board.height() == 1);
            let is_like_separator = top.ruled_with().is_some() || top.is_like_level_number();
            let is_separator = !is_alone && is_one_line && is_like_separator;
            let is_code =
                has_other_forms && entry.board.is_err() && is_prose_or_code(top) && !*has_row;
            if !is_separator && !is_code {
                entries.push(entry)?;
            }
        }
    }
    Ok(())
}

/// Whether a line that was refused as a row is a sentence or a statement of a program.
fn is_prose_or_code(line: Line<'_>) -> bool {
    let is_prose = line.text.split(' ').filter(|word| word.len() > 1).count() > 1;
    is_prose || line.text.contains(['(', ')', '{', '}', '[', ']', '='])
}

/// Whether a line shows that its block was meant as a grid.
fn is_row_of_cells(line: Line<'_>, symbols: &Symbols) -> bool {
    let line = Classified::new(line, symbols);
    let is_plain_number = line.role.is_number() && !line.has_white(symbols);
    line.is_cells && line.shape.width > 1 && line.role != Role::Tag && !is_plain_number
}

/// Reads the grids of one text, in order.
struct Reader<'a> {
    symbols: &'a Symbols,
    /// The numbers since the last grid, which belong to the next.
    heading: Heading<'a>,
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
    fn new(symbols: &'a Symbols) -> Self {
        Self {
            symbols,
            heading: Heading::default(),
            previous: None,
            has_warned_of_blank_line: false,
        }
    }

    /// Reads the grids of some lines with no blank one among them. `next` is the first line of the
    /// block after, and `is_alone` says that the text has no other block.
    fn read(&mut self, lines: &[Line<'a>], next: Option<Line<'a>>, is_alone: bool) -> Vec<Entry> {
        let lines = line::classify(lines, self.symbols);
        let pieces = touching::split(&lines, self.heading, self.symbols);
        let is_alone = is_alone && pieces.len() == 1;
        let mut entries = Vec::new();
        for piece in pieces {
            let next = if piece.lines.end == lines.len() { next } else { None };
            let Some(entry) = self.read_piece(&lines[piece.lines], next, is_alone) else {
                continue;
            };
            entries.push(match piece.doubt {
                Some(doubt) if entry.board.is_ok() => Entry::new(entry.place, Err(doubt)),
                _ => entry,
            });
        }
        entries
    }

    /// Reads lines that hold one grid at most.
    fn read_piece(
        &mut self,
        lines: &[Classified<'a>],
        next: Option<Line<'a>>,
        is_alone: bool,
    ) -> Option<Entry> {
        let grid = Block::new(lines, self.symbols).grid(next, is_alone);
        let top = grid.as_ref().map_or(lines.len(), |rows| rows.start);
        for line in &lines[..top] {
            self.heading.add(line);
        }
        let rows = &lines[grid?];
        let heading = std::mem::take(&mut self.heading);
        let title = lines[..top].last().filter(|above| above.role == Role::Text);
        let has_title = title.is_some_and(|title| !title.line.text.starts_with(['#', '/', '`']));

        let mut entry = self
            .entry(rows, &heading, has_title)
            .unwrap_or_else(|(line, error)| Entry::new(line.place(), Err(error)));
        if let Ok(board) = &entry.board {
            let warning = self.warning(board, rows[0].line, &heading);
            entry.warnings.extend(warning.map(ParseError::new));
            entry.is_plain_grid = !rows.iter().all(|it| it.is_digits);
        }
        Some(entry)
    }

    fn entry(
        &self,
        rows: &[Classified<'a>],
        heading: &Heading<'a>,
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
            check_size(board, heading)?;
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
        heading: &Heading<'_>,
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
        (heading.lone_number() == Some(width) && height < width)
            .then_some("the number above may be the side of a square; were rows cut off?")
    }
}

/// Holds a board against the size above it.
fn check_size<'a>(board: &Board, heading: &Heading<'a>) -> Result<(), (Line<'a>, ParseError)> {
    let size = heading.size();
    let (width, height) = (board.width(), board.height());
    let Some((line, StatedSize(a, b))) = size.filter(|it| !it.1.fits(width, height)) else {
        return Ok(());
    };
    let message =
        format!("the size says {a} by {b}, and the grid is {width} wide and {height} tall");
    Err((line, ParseError::new(message)))
}
