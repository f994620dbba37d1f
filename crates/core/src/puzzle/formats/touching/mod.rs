//! Separates grids that follow one another with no blank line between them.
//!
//! Files from programming contests are often like this. Each level has a size and its rows, and
//! perhaps a title above and a list of lamps below:
//!
//! ```text
//! 2 3        the size of the first grid
//! ..1
//! #..
//! 1          the number of lamps
//! 0 1        the coordinates of a lamp
//! Level 2    a title
//! 2 3        the size of the second grid
//! .1.
//! ...
//! ```
//!
//! A stated size shows where its grid ends. Without sizes, a line of text between two rows could be
//! the title of the next board, or a remark in the middle of one board. In that case the rows on
//! both sides of it are reported as errors.
//!
//! `finder` locates each grid's rows. This file turns them into [`Piece`]s, and decides which
//! boundaries between grids are too unclear to trust.

mod finder;

use std::ops::Range;

use self::finder::{EndEvidence, GridFinder, GridRows};
use super::classify::{ClassifiedLine, Role};
use super::error::ParseError;
use super::heading::Heading;
use super::symbols::Symbols;

/// A range of lines that holds at most one grid, together with the title and the size above it.
pub(super) struct Piece {
    /// The indexes of the piece's lines in the slice that was passed to [`split`].
    pub lines: Range<usize>,
    /// The error to report if it is unclear whether the piece's rows are a whole board.
    pub boundary_error: Option<ParseError>,
}

impl Piece {
    fn new(lines: Range<usize>) -> Self {
        Self { lines, boundary_error: None }
    }
}

/// Splits consecutive non-blank lines into pieces that hold at most one grid each. `heading` has
/// the numbers that came before these lines, which may state the size of the first grid.
pub(super) fn split<'a>(
    lines: &[ClassifiedLine<'a>],
    mut heading: Heading<'a>,
    symbols: &Symbols,
) -> Vec<Piece> {
    let finder = GridFinder { lines, symbols };
    let mut pieces: Vec<Piece> = Vec::new();
    let mut previous_grid: Option<GridRows> = None;
    let mut start = 0;
    while let Some(grid) = finder.next_grid(start, heading) {
        let mut piece = Piece::new(finder.start_of_piece(start, &grid)..grid.lines.end);
        if let (Some(grid_above), Some(piece_above)) = (&previous_grid, pieces.last_mut()) {
            match boundary_between(grid_above, &grid) {
                Boundary::Clear => {}
                Boundary::RowsBeyondSize => piece.boundary_error = Some(rows_beyond_size_error()),
                Boundary::TitleOrRow => piece_above.boundary_error = Some(title_or_row_error()),
                Boundary::Unclear => {
                    let line_between = lines[grid_above.lines.end].source.number;
                    piece_above.boundary_error = Some(unclear_boundary_error(line_between));
                    piece.boundary_error = Some(unclear_boundary_error(line_between));
                }
            }
        }
        pieces.push(piece);

        start = finder.end_of_footer(&grid);
        heading = Heading::default();
        previous_grid = Some(grid);
    }

    match previous_grid {
        Some(last_grid) => assign_leftover_lines(&mut pieces, &last_grid, lines, start),
        None => pieces.push(Piece::new(0..lines.len())),
    }
    pieces
}

/// Decides what happens to the lines from index `start` on, which follow the last grid. They are
/// added to that grid's piece, kept as the size of a later grid, or ignored.
fn assign_leftover_lines(
    pieces: &mut Vec<Piece>,
    last_grid: &GridRows,
    lines: &[ClassifiedLine<'_>],
    start: usize,
) {
    let follow_rows_directly = last_grid.lines.end == start;
    if last_grid.end_evidence == EndEvidence::NoSize && follow_rows_directly {
        // Without a size, these lines may be damaged rows, so they must be checked with the grid.
        let last_piece = pieces.last_mut().expect("the last grid has a piece");
        last_piece.lines.end = lines.len();
    } else if let Some(last_line) = lines[start..].last()
        && matches!(last_line.role, Role::Size(_))
    {
        // A size in the very last line belongs to a grid after the following blank line.
        pieces.push(Piece::new(lines.len() - 1..lines.len()));
    }
}

/// How certain it is that two neighbouring groups of rows are separate boards.
enum Boundary {
    /// A stated size shows where one board ends or the other begins.
    Clear,
    /// The upper grid has its stated size, but more rows follow directly below it.
    RowsBeyondSize,
    /// The upper "grid" is a single row without a size, such as `#1-1`. It may be the lower grid's
    /// title.
    TitleOrRow,
    /// Neither grid has a full size, so they may be one board with a remark in the middle.
    Unclear,
}

/// Classifies the boundary between the grid `above` and the grid `below` it.
fn boundary_between(above: &GridRows, below: &GridRows) -> Boundary {
    if below.end_evidence != EndEvidence::NoSize {
        let is_lone_row = above.end_evidence == EndEvidence::NoSize && above.lines.len() == 1;
        return if is_lone_row { Boundary::TitleOrRow } else { Boundary::Clear };
    }

    if above.end_evidence != EndEvidence::FullSize {
        Boundary::Unclear
    } else if above.lines.end == below.lines.start {
        Boundary::RowsBeyondSize
    } else {
        Boundary::Clear
    }
}

/// Returns the error for [`Boundary::Unclear`]. `line` is the number of the line between the grids.
fn unclear_boundary_error(line: usize) -> ParseError {
    ParseError::new(format!(
        "it is unclear where this board begins or ends, because line {line} is not a row; put a blank \
         line there if these are two boards, or remove that line if they are one"
    ))
}

fn rows_beyond_size_error() -> ParseError {
    ParseError::new(
        "the size above says that its grid ends before this row; put a blank line between two \
         boards, or correct the size",
    )
}

fn title_or_row_error() -> ParseError {
    ParseError::new(
        "this may be a title or a board of one row; if it is a title, add a word to it, and if it is a \
         board, put a blank line below it",
    )
}
