//! Grids of one row a line, and the titles, sizes and notes that people write around them.
//!
//! A block of lines has one shape of row. Labels and text at its top and bottom are passed over,
//! unless they may be rows of that shape. All the lines in between must be rows.

use std::collections::BTreeMap;

use super::line::{self, Role};
use super::symbols::Row;
use super::{Advice, Entry, Format, Line, ParseError, Place, Symbols, quote, refuse};
use crate::puzzle::{Board, Cell};

type Labelled<'a> = (Line<'a>, Role);

/// What a block's rows have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    width: usize,
    spaced: bool,
}

impl Shape {
    fn of(line: Line<'_>) -> Self {
        let spaced = line::is_spaced(line.text);
        Self { width: line::split(line.text, spaced).len(), spaced }
    }

    /// The commonest among some lines, and how many have it.
    fn commonest<'a>(lines: impl Iterator<Item = &'a Labelled<'a>>) -> Option<(Self, usize)> {
        let mut counts = BTreeMap::new();
        lines.for_each(|&(line, _)| *counts.entry(Self::of(line)).or_insert(0) += 1);
        counts.into_iter().max_by_key(|&(_, count)| count)
    }
}

/// What the sure rows of a block hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    NoRows,
    Digits,
    Symbols,
}

impl Content {
    fn of(lines: &[Labelled<'_>]) -> Self {
        let rows = lines.iter().filter(|it| it.1 == Role::Row);
        let each = rows.map(|&row| if is_digits(&[row]) { Self::Digits } else { Self::Symbols });
        each.max().unwrap_or(Self::NoRows)
    }
}

/// Reads the grids of one text, in order.
pub(super) struct Reader<'a> {
    symbols: &'a Symbols,
    /// The numbers since the last grid, which belong to the next.
    labels: Vec<Labelled<'a>>,
    /// The last line of the grid before, and its width and height.
    previous: Option<(usize, usize, usize)>,
    has_doubted: bool,
}

impl<'a> Reader<'a> {
    pub fn new(symbols: &'a Symbols) -> Self {
        Self { symbols, labels: Vec::new(), previous: None, has_doubted: false }
    }

    /// Reads lines with no blank one among them. `next` is the first line of the block after, and
    /// `is_alone` says that the text has no other block. Gives `None` if there is no grid.
    pub fn read(
        &mut self,
        block: &[Line<'a>],
        next: Option<Line<'a>>,
        is_alone: bool,
    ) -> Option<Entry> {
        let lines: Vec<Labelled<'a>> =
            block.iter().map(|&it| (it, Role::of(it.text, self.symbols))).collect();
        let shape = self.shape(&lines, next, is_alone);
        let content = Content::of(&lines);
        let is_row =
            |index: &usize| shape.is_some_and(|it| self.is_row(&lines, *index, it, content));
        let top = (0..lines.len()).find(is_row).unwrap_or(lines.len());
        let bottom = (top..lines.len()).rfind(is_row);
        let is_label = |it: &&Labelled<'_>| matches!(it.1, Role::Size(_) | Role::Number(_));
        self.labels.extend(lines[..top].iter().filter(is_label));
        let rows = &lines[top..=bottom?];
        let labels = std::mem::take(&mut self.labels);

        let mut at = rows[0].0;
        let read = self.rows(rows, shape?, &mut at).and_then(|symbols| {
            at = rows[0].0;
            let entry = self.symbols.entry(&symbols);
            if let Ok(board) = &entry.board {
                self.refuse_lookalikes(board, rows)?;
                check_size(board, &labels, &mut at)?;
            }
            Ok(entry)
        });
        let mut entry = read.unwrap_or_else(|error| Entry::new(Place::Line(at.number), Err(error)));
        if let Ok(board) = &entry.board {
            entry.warning = self.doubt(board, rows[0].0, &labels).or(entry.warning);
            entry.is_plain_grid = !is_digits(rows);
        }
        Some(entry)
    }

    /// The shape of the sure rows, else of the rows of digits, else of a rectangle of other symbols.
    fn shape(
        &self,
        lines: &[Labelled<'a>],
        next: Option<Line<'_>>,
        is_alone: bool,
    ) -> Option<Shape> {
        let with = |is_wanted: fn(Role) -> bool| {
            Shape::commonest(lines.iter().filter(|it| is_wanted(it.1)))
        };
        let rectangle = with(|role| role == Role::Text)
            .filter(|&(_, count)| count > 2 && 2 * count > lines.len());
        let of_labels = with(|role| matches!(role, Role::Size(_) | Role::Number(_))).filter(
            |&(shape, count)| {
                let is_white = |it: &&str| self.symbols.cell(it) == Some(Cell::White);
                let has_white = lines.iter().any(|it| {
                    it.1 != Role::Text
                        && it.1 != Role::Tag
                        && line::split(it.0.text, shape.spaced).iter().any(is_white)
                });
                let is_next_width = |it: &Labelled<'_>| {
                    next.is_some_and(|next| it.1 == Role::Number(Shape::of(next).width))
                };
                let is_label = (count == 1 && (shape.width <= 2 || !has_white))
                    || (count == 2 && (!has_white || lines.iter().any(is_next_width)));
                !is_label
                    || (is_alone && lines.len() == count)
                    || self.symbols.format != Format::Auto && count == lines.len()
            },
        );
        with(|role| role == Role::Row)
            .or(rectangle)
            .or(of_labels)
            .or(with(|role| role == Role::Tag).filter(|it| is_alone && it.1 == lines.len()))
            .map(|(shape, _)| shape)
    }

    /// Whether a line belongs to the grid even if it stands at its edge.
    fn is_row(&self, lines: &[Labelled<'_>], index: usize, shape: Shape, content: Content) -> bool {
        let (line, role) = lines[index];
        let parts = line::split(line.text, shape.spaced);
        let is_like_rows = || {
            let others = lines
                .iter()
                .take(Board::MAX_SIDE)
                .filter(|it| it.0.number != line.number && it.1 != Role::Text);
            let is_used = |symbol: &str| {
                role != Role::Tag
                    || parts.len() < 4
                    || !".-".contains(symbol)
                    || others.clone().any(|it| it.0.text.contains(symbol))
            };
            Shape::of(line) == shape
                && parts.iter().all(|it| self.symbols.cell(it).is_some() && is_used(it))
        };
        let below = &lines[index + 1..];
        let rows_below = || {
            let lines = below.iter().take(Board::MAX_SIDE + 1);
            lines
                .filter(|it| {
                    it.1 == Role::Row
                        || it.1 != Role::Text
                            && it.0.text.len() >= shape.width
                            && (content != Content::Symbols || Shape::of(it.0) == shape)
                })
                .count()
        };
        let is_in_rectangle = || {
            let beside =
                [index.wrapping_sub(1), index + 1].into_iter().filter_map(|it| lines.get(it));
            Shape::of(line) == shape
                && beside.filter(|it| it.1 == Role::Text).any(|it| Shape::of(it.0) == shape)
        };

        match role {
            Role::Row => true,
            Role::Text if content == Content::NoRows && is_in_rectangle() => true,
            Role::Text => {
                line::resembles_row(line::trim(line.text), shape.width, shape.spaced, self.symbols)
            }
            // As a row, a size that fits would put a clue in a corner with too few white cells.
            Role::Size(sides) if fits(sides, shape.width, rows_below()) => {
                is_like_rows() && line.text.contains('6') && content != Content::Symbols
            }
            Role::Size(_) if below.is_empty() => true,
            // The last row of a file that was cut off can look like a tag.
            Role::Tag if below.is_empty() && parts.len() < shape.width => {
                line::is_spaced(line.text) == shape.spaced
                    && parts.iter().all(|it| self.symbols.cell(it).is_some())
            }
            // Among digits, a long number or one with a white cell in it may be a damaged row.
            Role::Number(number)
                if content != Content::Symbols
                    && number != shape.width
                    && number != rows_below() =>
            {
                is_like_rows()
                    || number > 999
                    || (line.text.contains('6') && (below.is_empty() || number > 60))
            }
            _ => is_like_rows(),
        }
    }

    fn rows(
        &self,
        lines: &[Labelled<'a>],
        shape: Shape,
        at: &mut Line<'a>,
    ) -> Result<Vec<Row<'a>>, ParseError> {
        let rows = lines.iter().take(Board::MAX_SIDE + 1).map(|&(line, role)| {
            *at = line;
            let is_near = Shape::of(line).width.abs_diff(shape.width) <= 1
                && Shape::of(line).spaced == shape.spaced;
            if role == Role::Text && !is_near && line.number > lines[0].0.number {
                refuse!("{} stands inside a grid; put a blank line above it", quote(line.text));
            }
            Ok(Row { line: line.number, symbols: line::row(line.text, self.symbols)? })
        });
        rows.collect()
    }

    /// Refuses a top row that reads as cells, and was more likely meant as something else.
    fn refuse_lookalikes(&self, board: &Board, rows: &[Labelled<'_>]) -> Result<(), ParseError> {
        let (line, role) = rows[0];
        let top = line::split(line.text, true).concat();
        let counts_up =
            top.len() > 2 && ["0123456", "123456"].iter().any(|run| run.starts_with(&top));
        match role {
            _ if self.symbols.format != Format::Auto => {}
            _ if counts_up && line::is_spaced(line.text) => {
                refuse!(Advice::NameFormat => "this row numbers the columns; take it out")
            }
            Role::Size(sides) if fits(sides, board.width(), board.height() - 1) => {
                refuse!(Advice::NameFormat => "this may be a size or a row; take out a size")
            }
            Role::Tag if !top.starts_with('#') && top.len() > 3 => {
                refuse!(Advice::NameFormat => "this may be a date or a row; put a word before a date")
            }
            _ if !board.cells().contains(&Cell::White) && line::is_spaced(line.text) => {
                refuse!(Advice::NameFormat => "the grid has no white cell; write `.` for each")
            }
            _ => {}
        }
        Ok(())
    }

    /// A stray blank line may have cut this grid off from the one above, if together they would be
    /// no taller than wide. A file of flat boards is doubted only once.
    fn doubt(
        &mut self,
        board: &Board,
        top: Line<'_>,
        labels: &[Labelled<'_>],
    ) -> Option<&'static str> {
        let (width, height) = (board.width(), board.height());
        let above = self.previous.replace((top.number + height - 1, width, height));
        let is_half = above.is_some_and(|(end, width_above, height_above)| {
            end + 2 == top.number && width_above == width && height_above + height <= width
        });
        if is_half
            && self.symbols.format == Format::Auto
            && !std::mem::replace(&mut self.has_doubted, true)
        {
            return Some(
                "the blank line above starts a new board; if both are parts of one, take it out",
            );
        }
        matches!(labels, [(_, Role::Number(side))] if *side == width && height < width)
            .then_some("the number above may be the side of a square; were rows cut off?")
    }
}

/// A size is a pair of numbers on one line, or else on two lines in a row.
fn check_size<'a>(
    board: &Board,
    labels: &[Labelled<'a>],
    at: &mut Line<'a>,
) -> Result<(), ParseError> {
    let on_one_line = labels.iter().rev().find_map(|&(line, role)| match role {
        Role::Size(sides) => Some((line, sides)),
        _ => None,
    });
    let on_two_lines = match *labels {
        [.., (line, Role::Number(a)), (next, Role::Number(b))]
            if line.number + 1 == next.number =>
        {
            Some((line, [a, b]))
        }
        _ => None,
    };
    let (width, height) = (board.width(), board.height());
    if let Some((line, [a, b])) =
        on_one_line.or(on_two_lines).filter(|it| !fits(it.1, width, height))
    {
        *at = line;
        refuse!("the size says {a} by {b}, and the grid is {width} wide and {height} tall");
    }
    Ok(())
}

/// A size may come in either order.
fn fits(sides: [usize; 2], width: usize, height: usize) -> bool {
    sides == [width, height] || sides == [height, width]
}

fn is_digits(rows: &[Labelled<'_>]) -> bool {
    let is_number = |word: &&str| word.bytes().all(|it| it.is_ascii_digit());
    rows.iter().all(|it| line::split(it.0.text, true).iter().all(is_number))
}
