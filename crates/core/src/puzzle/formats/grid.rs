//! Parses plain grids, which have one row on each line and may have a title and a size above them:
//!
//! ```text
//! Puzzle 12
//! 2 4
//! ..1.
//! #...
//! ```
//!
//! The text is first split into "blocks" at blank lines and at horizontal rules such as `=====`. A
//! block that holds several grids is split further into "pieces" of one grid each. Then each grid
//! is parsed, and compared with its "heading", which is the lines of numbers above it that may
//! state its size.

use std::cell::LazyCell;

use super::block::{Block, Surroundings};
use super::classify::{self, ClassifiedLine, Role, StatedSize};
use super::entry::{Entries, Entry};
use super::error::{Advice, ParseError, refuse};
use super::heading::Heading;
use super::line::{self, Line, Spacing};
use super::rows::{RawBoard, Row};
use super::symbols::{Format, Symbols};
use super::{ruled_lines, touching};
use crate::puzzle::Board;

/// Parses all the grids in `lines`, and adds them to `entries`. On entry, `entries` holds the
/// boards that were found in other formats. Fails only if the input exceeds a limit.
pub(super) fn read_all(
    lines: &[Line<'_>],
    symbols: &Symbols,
    entries: &mut Entries,
) -> Result<(), ParseError> {
    let paragraphs = lines.split(|line| line.is_blank()).filter(|lines| !lines.is_empty());
    let has_other_formats = !entries.list.is_empty();
    let has_second_paragraph = paragraphs.clone().nth(1).is_some();
    let is_only_block = !has_other_formats && !has_second_paragraph;

    let mut blocks = paragraphs.flat_map(|lines| ruled_lines::split(lines, symbols)).peekable();
    let mut reader = Reader::new(symbols);
    while let Some(block) = blocks.next() {
        let next_line = blocks.peek().map(|next_block| next_block[0]);
        // This is lazy because it takes a pass over the block, and is only needed after an error.
        let has_row = LazyCell::new(|| block.iter().any(|&line| is_row_of_cells(line, symbols)));

        for entry in reader.read_block(block, Surroundings { next_line, is_only_block }) {
            if !is_only_block && is_divider(&entry, block) {
                continue;
            }
            // The source code around an array or a list of game IDs can look like a damaged grid.
            let is_surrounding_code = has_other_formats
                && entry.board.is_err()
                && is_prose_or_code(line_of(&entry, block))
                && !*has_row;
            if !is_surrounding_code {
                entries.push(entry)?;
            }
        }
    }
    Ok(())
}

/// Returns the line of `block` that an entry's location refers to.
fn line_of<'a>(entry: &Entry, block: &[Line<'a>]) -> Line<'a> {
    let index = block.partition_point(|line| line.place() < entry.place);
    block[index]
}

/// Returns whether an entry came from a single line such as `...` or `1-2`. Among other boards,
/// such a line is a divider or the number of a level, and not a board of one row.
fn is_divider(entry: &Entry, block: &[Line<'_>]) -> bool {
    let is_one_line = match &entry.board {
        Ok(board) => board.height() == 1,
        Err(_) => block.len() == 1,
    };
    let line = line_of(entry, block);
    is_one_line && (line.rule_character().is_some() || line.is_like_level_number())
}

/// Returns whether a line looks like a sentence or like source code.
fn is_prose_or_code(line: Line<'_>) -> bool {
    let word_count = line.text.split(' ').filter(|word| word.len() > 1).count();
    word_count >= 2 || line.text.contains(['(', ')', '{', '}', '[', ']', '='])
}

/// Returns whether a line has two or more cells and nothing else, and is not just a number or a
/// date. Such a line shows that its block was meant as a grid.
fn is_row_of_cells(line: Line<'_>, symbols: &Symbols) -> bool {
    let line = ClassifiedLine::new(line, symbols);
    let is_plain_number = line.role.is_numeric() && !line.has_white(symbols);
    line.is_all_cells && line.shape.width > 1 && line.role != Role::Tag && !is_plain_number
}

/// Parses the blocks of one text in order, and remembers what one block means for the next.
struct Reader<'a> {
    symbols: &'a Symbols,
    /// The lines of numbers since the previous grid. They may state the size of the next grid.
    heading: Heading<'a>,
    previous_grid: Option<GridExtent>,
    /// Whether the warning about a stray blank line has been given. A file of wide, flat boards
    /// would otherwise get it for every board.
    has_warned_of_blank_line: bool,
}

/// The location and the size of a grid that was parsed successfully.
#[derive(Clone, Copy)]
struct GridExtent {
    first_line: usize,
    width: usize,
    height: usize,
}

impl GridExtent {
    /// Returns whether this grid and the one `above` may be one board that a stray blank line has
    /// cut in two. They may if they are one line apart, equally wide, and together no taller than
    /// wide.
    fn may_continue(self, above: Self) -> bool {
        let line_after_above = above.first_line + above.height;
        self.first_line == line_after_above + 1
            && self.width == above.width
            && self.height + above.height <= self.width
    }
}

impl<'a> Reader<'a> {
    fn new(symbols: &'a Symbols) -> Self {
        Self {
            symbols,
            heading: Heading::default(),
            previous_grid: None,
            has_warned_of_blank_line: false,
        }
    }

    /// Splits a block into pieces, and returns an entry for each piece that holds a grid.
    fn read_block(&mut self, block: &[Line<'a>], surroundings: Surroundings<'a>) -> Vec<Entry> {
        let lines = classify::classify_lines(block, self.symbols);
        let pieces = touching::split(&lines, self.heading, self.symbols);
        let is_only_block = surroundings.is_only_block && pieces.len() == 1;

        let mut entries = Vec::new();
        for piece in pieces {
            let ends_block = piece.lines.end == lines.len();
            let next_line = if ends_block { surroundings.next_line } else { None };
            let piece_surroundings = Surroundings { next_line, is_only_block };
            let Some(mut entry) = self.read_piece(&lines[piece.lines], piece_surroundings) else {
                continue;
            };

            // Even a valid grid is rejected if it is unclear where the board begins or ends.
            if entry.board.is_ok()
                && let Some(error) = piece.boundary_error
            {
                entry = Entry::new(entry.place, Err(error));
            }
            entries.push(entry);
        }
        entries
    }

    /// Parses lines that hold at most one grid. Returns `None` if they hold no grid, and in that
    /// case keeps their numbers as the heading of the next grid.
    fn read_piece(
        &mut self,
        lines: &[ClassifiedLine<'a>],
        surroundings: Surroundings<'a>,
    ) -> Option<Entry> {
        let Some(grid) = Block::new(lines, self.symbols).find_grid(surroundings) else {
            self.add_to_heading(lines);
            return None;
        };
        let lines_above = &lines[..grid.start];
        let rows = &lines[grid];
        self.add_to_heading(lines_above);
        let heading = std::mem::take(&mut self.heading);

        let mut entry = self.parse_rows(rows);
        let Ok(board) = &entry.board else { return Some(entry) };

        if let Err(error) = self.check_top_row(board, rows[0], lines_above.last()) {
            return Some(Entry::new(rows[0].source.place(), Err(error)));
        }
        if let Some((size_line, size)) = heading.size()
            && let Err(error) = check_size(board, size)
        {
            return Some(Entry::new(size_line.place(), Err(error)));
        }

        let first_line = rows[0].source.number;
        let extent = GridExtent { first_line, width: board.width(), height: board.height() };
        self.warn_of_missing_rows(&mut entry, extent, &heading);
        self.previous_grid = Some(extent);
        entry.is_plain_grid = !rows.iter().all(|row| row.is_all_digits);
        Some(entry)
    }

    /// Records the sizes and numbers among `lines` as part of the next grid's heading.
    fn add_to_heading(&mut self, lines: &[ClassifiedLine<'a>]) {
        for line in lines {
            self.heading.add(line);
        }
    }

    /// Splits each of a grid's lines into its cells, and returns the board or the first error.
    fn parse_rows(&self, lines: &[ClassifiedLine<'a>]) -> Entry {
        let mut rows = Vec::new();
        // One row more than the limit is enough for the grid to be rejected as too tall.
        for line in lines.iter().take(Board::MAX_SIDE + 1) {
            match line::split_row(line.source.text, self.symbols) {
                Ok(symbols) => rows.push(Row { line: line.source.number, symbols }),
                Err(error) => return Entry::new(line.source.place(), Err(error)),
            }
        }
        RawBoard { rows: &rows, meanings: self.symbols }.to_entry()
    }

    /// Fails if the board's `top` row, although it is valid, may have been meant as something else:
    /// column numbers, a size, a date, or the underline of a title in `line_above`.
    fn check_top_row(
        &self,
        board: &Board,
        top: ClassifiedLine<'_>,
        line_above: Option<&ClassifiedLine<'_>>,
    ) -> Result<(), ParseError> {
        // By choosing a format, the user confirms that the grid is meant as it is.
        if self.symbols.format != Format::Auto {
            return Ok(());
        }
        let cells = line::split(top.source.text, Spacing::Separated).concat();

        let counts_up = "0123456".starts_with(&cells) || "123456".starts_with(&cells);
        if counts_up && cells.len() >= 3 && top.shape.spacing == Spacing::Separated {
            refuse!(Advice::NameFormat => "this row numbers the columns; take it out");
        }

        if let Role::Size(size) = top.role
            && size.matches(board.width(), board.height() - 1)
        {
            refuse!(Advice::NameFormat =>
                "this may be a size or a row; if it is the size, remove this line"
            );
        }

        // A tag is a date, unless it is like `#12` or `12.`.
        if top.role == Role::Tag && !cells.starts_with('#') && cells.len() > 3 {
            refuse!(Advice::NameFormat =>
                "this may be a date or a row; if it is a date, put a word before it"
            );
        }

        if line_above.is_some_and(is_title) && top.is_underline() {
            refuse!(Advice::NameFormat =>
                "this may be a row or the title's underline; if it is an underline, remove this line"
            );
        }
        Ok(())
    }

    /// Adds a warning to `entry` if its `grid` may be only a part of the board that the user meant.
    fn warn_of_missing_rows(&mut self, entry: &mut Entry, grid: GridExtent, heading: &Heading<'_>) {
        let may_be_lower_half = self.previous_grid.is_some_and(|above| grid.may_continue(above));
        if may_be_lower_half
            && self.symbols.format == Format::Auto
            && !self.has_warned_of_blank_line
        {
            self.has_warned_of_blank_line = true;
            entry.warn(
                "the blank line above starts a new board; if both grids are one board, \
                 remove that line",
            );
        } else if heading.lone_number() == Some(grid.width) && grid.height < grid.width {
            entry.warn(
                "the number above suggests a square board, but the grid has fewer rows; was it \
                 cut off?",
            );
        }
    }
}

/// Returns whether a line is text, and is neither a comment nor a Markdown code fence.
fn is_title(line: &ClassifiedLine<'_>) -> bool {
    line.role == Role::Text && !line.source.text.starts_with(['#', '/', '`'])
}

/// Fails if a board does not have the size that its heading states.
fn check_size(board: &Board, size: StatedSize) -> Result<(), ParseError> {
    let (width, height) = (board.width(), board.height());
    if !size.matches(width, height) {
        let StatedSize(first, second) = size;
        refuse!(
            "the size says {first} by {second}, and the grid is {width} wide and {height} tall"
        );
    }
    Ok(())
}
