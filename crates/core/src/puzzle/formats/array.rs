//! Arrays of rows, as JSON and source code hold them. All else in the text is passed over.

use std::ops::RangeInclusive;

use super::entry::{Entry, MAX_FAULTS, Place};
use super::error::ParseError;
use super::line;
use super::symbols::{Row, Symbols};
use crate::puzzle::{Board, Cell};

/// The most brackets that may be open at once.
const MAX_DEPTH: usize = 64;

/// Stands in the text for a board that another reader has taken. A list that holds one is a list of
/// boards, and so no board itself.
pub(super) const TAKEN: char = '\u{FFFC}';

#[derive(Default)]
pub(super) struct Arrays {
    /// The boards, good or bad.
    pub boards: Vec<Entry>,
    /// The first array that looks like some other table of a program, such as one of directions.
    pub other_data: Option<Entry>,
    /// The lines of all boards, of all other tables, and of a program's starred comments.
    pub taken_lines: Vec<RangeInclusive<usize>>,
}

/// What stands between a pair of brackets.
#[derive(Default)]
struct List<'a> {
    line: usize,
    values: Vec<&'a str>,
    rows: Vec<Row<'a>>,
    /// The rows that were one string in brackets. In an object, each is a board of one row.
    lone_strings: Vec<(usize, &'a str)>,
    /// How many of the values are strings that could each be a whole row.
    strings: usize,
    /// How many words stand since the last comma. Before a bracket they name a type or a function.
    words: usize,
    /// It is a block of code, an object, or a list of whole boards.
    is_other: bool,
    /// It holds the arguments of a function or an index, or has such a list in it.
    is_call: bool,
}

struct Scanner<'a> {
    symbols: &'a Symbols,
    /// The first stands for the text outside all brackets.
    open: Vec<List<'a>>,
    line: usize,
    /// How many bytes of the text have been scanned.
    offset: usize,
    arrays: Arrays,
    faults: usize,
}

pub(super) fn read(text: &str, symbols: &Symbols) -> Arrays {
    if !text.contains(['[', '{']) {
        return Arrays::default();
    }
    let open = vec![List::default()];
    let arrays = Arrays::default();
    let mut scanner = Scanner { symbols, open, line: 1, offset: 0, arrays, faults: 0 };
    let mut rest = text;
    while !rest.is_empty() && scanner.faults <= MAX_FAULTS {
        let (token, after) = rest.split_at(scanner.token_length(rest));
        if scanner.open.len() > MAX_DEPTH || (token.starts_with("/*") && !token.ends_with("*/")) {
            scanner.refuse(scanner.line..=scanner.line, "a bracket or a comment is not closed");
            break;
        }
        if is_starred_comment(token) {
            let last_line = scanner.line + token.lines().count() - 1;
            scanner.arrays.taken_lines.push(scanner.line..=last_line);
        }
        scanner.take(token);
        scanner.line += token.bytes().filter(|&it| it == b'\n').count();
        scanner.offset += token.len();
        rest = after;
    }
    for list in scanner.open.split_off(1) {
        let Some(last) = list.rows.last() else { continue };
        let is_cells =
            last.symbols.len() > 1 && last.symbols.iter().all(|it| symbols.cell(it).is_some());
        if is_cells || (list.values.is_empty() && !list.is_other) {
            scanner.refuse(list.line..=last.line, "the array is not closed; was it cut off?");
        }
    }
    scanner.end_bare_rows();
    scanner.arrays
}

/// Whether a token is a comment with a star before each line, which a grid would take for lamps.
fn is_starred_comment(token: &str) -> bool {
    token.starts_with("/*")
        && token.contains('\n')
        && token.lines().skip(1).all(|line| line.trim_start().starts_with('*'))
}

impl<'a> Scanner<'a> {
    /// A comment, a string, a word or a number, or else one character.
    fn token_length(&self, rest: &str) -> usize {
        let first = rest.chars().next().unwrap_or_default();
        let line_end = || rest.find('\n').unwrap_or(rest.len());
        let is_end = |it: char| it.is_whitespace() || "[]{}(),;:=\"".contains(it);
        // A `#` without quotes may also be a wall.
        let is_wall = || rest[1..].trim_start_matches(' ').starts_with([',', ']', '}']);
        match first {
            ':' if rest.starts_with("://") => 3,
            '/' if rest.starts_with("//") => line_end(),
            '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            '#' if rest[1..].starts_with(|next: char| next.is_ascii_digit()) => 1,
            '#' if !is_wall() => line_end(),
            '"' | '\'' => rest[1..]
                .find([first, '\n'])
                .filter(|&end| rest[1 + end..].starts_with(first))
                .map_or(1, |end| end + 2),
            _ if is_end(first) => first.len_utf8(),
            _ => rest.find(is_end).unwrap_or(rest.len()),
        }
    }

    fn take(&mut self, token: &'a str) {
        let is_outside = self.open.len() == 1;
        let list = self.open.last_mut().expect("the first is never closed");
        let is_comment =
            token.len() > 1 && ["//", "/*", "#"].iter().any(|it| token.starts_with(it));
        match token {
            _ if is_comment || token.trim().is_empty() => {}
            "," => list.words = 0,
            "[" | "{" | "(" => {
                let words = std::mem::take(&mut list.words);
                let is_call = token == "(" || words > 0;
                list.values.truncate(list.values.len().saturating_sub(words));
                list.is_call |= is_call;
                self.open.push(List { line: self.line, is_call, ..List::default() });
            }
            "]" | "}" if is_outside && !list.rows.is_empty() => {
                list.rows.clear();
                self.refuse(
                    self.line..=self.line,
                    "this bracket closes nothing; correct the array",
                );
            }
            _ if is_outside => self.end_bare_rows(),
            "]" | "}" | ")" => self.close(),
            ";" | ":" | "=" => list.is_other = true,
            _ if token.contains(TAKEN) => list.is_other = true,
            _ if list.values.len() > Board::MAX_SIDE => {}
            _ => {
                let string =
                    token.strip_prefix(['"', '\'']).and_then(|it| it.strip_suffix(['"', '\'']));
                list.strings += usize::from(
                    string
                        .is_some_and(|it| it.len() > 1 && !(it.starts_with('-') && it.len() == 2)),
                );
                list.words =
                    if token.starts_with(char::is_alphabetic) { list.words + 1 } else { 0 };
                list.values.push(string.unwrap_or(token));
            }
        }
    }

    fn close(&mut self) {
        let List { line, values, rows, lone_strings, strings, is_other, is_call, .. } =
            self.open.pop().unwrap_or_default();
        if is_other {
            self.add_lone(lone_strings);
        }
        let spelt = |text| line::split(text, line::is_spaced(text));
        let is_strings =
            strings == values.len() && values.iter().all(|it| self.symbols.named(it).is_none());
        let row = match (&values[..], rows.is_empty()) {
            ([], false) if is_other && !is_call && self.resembles_board(&rows) => {
                self.refuse(line..=self.line, "the rows of an array need commas between them")
            }
            _ if is_other => None,
            ([], true) => return,
            ([], false) => self.add(&rows, self.line, is_call),
            (_, false) if rows.len() > 1 => self.refuse(
                line..=self.line,
                "the array holds something that is no row; write each row out",
            ),
            (_, false) => None,
            (&[only], true) if is_strings => {
                self.open
                    .last_mut()
                    .expect("the first is never closed")
                    .lone_strings
                    .push((line, only));
                Some(spelt(only))
            }
            (_, true) if is_strings => {
                let rows: Vec<_> =
                    values.iter().map(|it| Row { line, symbols: spelt(it) }).collect();
                self.add(&rows, self.line, is_call)
            }
            (_, true) => Some(line::without_decimals(values)),
        };
        let is_outside = self.open.len() == 1;
        // Outside all brackets, a board has one row on each of some lines in a row.
        let follows = self.open[0].rows.last().is_none_or(|last| last.line + 1 == line);
        if is_outside && !follows {
            self.end_bare_rows();
        }
        let parent = self.open.last_mut().expect("the first is never closed");
        match row {
            Some(_) if parent.rows.len() > Board::MAX_SIDE => {}
            Some(symbols) => parent.rows.push(Row { line, symbols }),
            None => parent.is_other = true,
        }
    }

    fn end_bare_rows(&mut self) {
        let rows = std::mem::take(&mut self.open[0].rows);
        let lone_strings = std::mem::take(&mut self.open[0].lone_strings);
        if rows.len() > 1 && rows[0].symbols.len() > 1 {
            self.add(&rows, rows[rows.len() - 1].line, false);
        } else {
            self.add_lone(lone_strings);
        }
    }

    fn add_lone(&mut self, strings: Vec<(usize, &'a str)>) {
        // A program may hold a version or a path in this way.
        let is_other = |text: &str| text.parse::<f64>().is_ok() || text == "..";
        for (line, text) in strings.into_iter().filter(|(_, text)| !is_other(text)) {
            self.add(
                &[Row { line, symbols: line::split(text, line::is_spaced(text)) }],
                line,
                false,
            );
        }
    }

    /// Gives `None`, since a board is no row.
    fn add(&mut self, rows: &[Row<'a>], last_line: usize, is_call: bool) -> Option<Vec<&'a str>> {
        let entry = self.symbols.entry(rows);
        let is_sure = entry.board.as_ref().is_ok_and(|it| it.cells().len() > 3 || !is_call);
        let is_all_cells = || {
            rows.iter()
                .flat_map(|row| &row.symbols)
                .all(|symbol| self.symbols.cell(symbol).is_some())
        };
        let is_ambiguous = || is_all_cells() && self.symbols.cross_among_walls(rows).is_some();
        if is_sure || self.resembles_board(rows) || is_ambiguous() {
            self.push(entry, rows[0].line..=last_line);
        } else {
            self.arrays.other_data.get_or_insert(entry);
            self.arrays.taken_lines.push(rows[0].line..=last_line);
        }
        None
    }

    fn resembles_board(&self, rows: &[Row<'a>]) -> bool {
        let width = rows[0].symbols.len();
        let cells = || rows.iter().flat_map(|row| &row.symbols).map(|it| self.symbols.cell(it));
        let is_mostly_cells = 2 * cells().flatten().count() > cells().count();
        let is_rectangle = rows.len() > 2 && rows.iter().all(|row| row.symbols.len() == width);
        let has_white = cells().any(|it| it == Some(Cell::White));
        let is_like_board = match width {
            0..=2 => is_mostly_cells && has_white,
            _ => is_mostly_cells || is_rectangle,
        };
        rows.len() > 1 && is_like_board && !self.symbols.are_coordinates(rows)
    }

    fn refuse(&mut self, lines: RangeInclusive<usize>, message: &str) -> Option<Vec<&'a str>> {
        self.push(Entry::new(Place::Line(*lines.start()), Err(ParseError::new(message))), lines);
        None
    }

    fn push(&mut self, entry: Entry, lines: RangeInclusive<usize>) {
        self.faults += usize::from(entry.board.is_err());
        self.arrays.boards.push(Entry { offset: self.offset, ..entry });
        self.arrays.taken_lines.push(lines);
    }
}
