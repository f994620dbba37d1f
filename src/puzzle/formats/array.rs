//! Arrays of rows, as JSON and source code hold them. All else in the text is passed over.

use std::ops::RangeInclusive;

use super::symbols::Row;
use super::{Entry, MAX_FAULTS, ParseError, Place, Symbols, line};
use crate::puzzle::Board;

/// With more brackets open than this, a text is taken to hold no arrays.
const MAX_DEPTH: usize = 64;

pub(super) struct Array {
    pub entry: Entry,
    pub lines: RangeInclusive<usize>,
    /// It is no board, and looks like some other table of a program, such as one of directions.
    pub is_other_data: bool,
}

/// What stands between a pair of brackets.
#[derive(Default)]
struct List<'a> {
    line: usize,
    values: Vec<&'a str>,
    rows: Vec<Row<'a>>,
    /// How many of the values are strings that could each be a whole row.
    strings: usize,
    /// How many words stand since the last comma. Before a bracket they name a type or a function.
    words: usize,
    /// It is a block of code, an object, or a list of whole boards.
    is_other: bool,
}

struct Scanner<'a> {
    symbols: &'a Symbols,
    /// The first stands for the text outside all brackets.
    open: Vec<List<'a>>,
    line: usize,
    arrays: Vec<Array>,
}

pub(super) fn read(text: &str, symbols: &Symbols) -> Vec<Array> {
    let mut scanner = Scanner { symbols, open: vec![List::default()], line: 1, arrays: Vec::new() };
    let mut rest = if text.contains(['[', '{']) { text } else { "" };
    while !rest.is_empty() && scanner.open.len() <= MAX_DEPTH {
        let (token, after) = rest.split_at(scanner.token_length(rest));
        scanner.take(token);
        scanner.line += token.matches('\n').count();
        rest = after;
        if scanner.arrays.len().is_multiple_of(MAX_FAULTS) {
            scanner.arrays.retain(|array| !array.is_other_data);
        }
    }
    while scanner.open.len() > 1 {
        let list = scanner.open.pop().unwrap_or_default();
        if !list.rows.is_empty() && list.values.is_empty() && !list.is_other {
            scanner.refuse(list.line, "the array is not closed; was it cut off?");
        }
    }
    scanner.end_bare_rows();
    scanner.arrays
}

impl<'a> Scanner<'a> {
    /// A comment, a string, a word or a number, or else one character.
    fn token_length(&self, rest: &str) -> usize {
        let first = rest.chars().next().unwrap_or_default();
        let line_end = || rest.find('\n').unwrap_or(rest.len());
        let is_end = |it: char| it.is_whitespace() || "[]{}(),;:=\"'".contains(it);
        // A `#` without quotes may also be a wall.
        let is_wall = || rest[1..].trim_start_matches(' ').starts_with([',', ']', '}']);
        let has_words =
            || rest.chars().take(80).take_while(|&it| it != '\n').any(char::is_lowercase);
        let in_row = self
            .open
            .last()
            .is_some_and(|list| list.values.last().is_some_and(|it| ".#_-".contains(it)));
        match first {
            '/' if rest.starts_with("//") => line_end(),
            '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            '#' if !is_wall() && (!in_row || has_words()) => line_end(),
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
                list.values
                    .truncate(list.values.len().saturating_sub(std::mem::take(&mut list.words)));
                self.open.push(List { line: self.line, ..List::default() });
            }
            "]" | "}" if is_outside && !list.rows.is_empty() => {
                list.rows.clear();
                self.refuse(self.line, "this bracket closes nothing; correct the array");
            }
            _ if is_outside => self.end_bare_rows(),
            "]" | "}" | ")" => self.close(),
            ";" | ":" | "=" => list.is_other = true,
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
        let List { line, values, rows, strings, is_other, .. } =
            self.open.pop().unwrap_or_default();
        let spelt = |text| line::split(text, line::is_spaced(text));
        let is_strings =
            strings == values.len() && values.iter().all(|it| self.symbols.named(it).is_none());
        let row = match (&values[..], rows.is_empty()) {
            _ if is_other => None,
            ([], true) => return,
            ([], false) => self.add(rows),
            (_, false) if rows.len() > 1 => {
                self.refuse(line, "the array holds something that is no row; write each row out")
            }
            (_, false) => None,
            (&[only], true) if is_strings => Some(spelt(only)),
            (_, true) if is_strings => {
                self.add(values.iter().map(|it| Row { line, symbols: spelt(it) }).collect())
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
        if rows.len() > 1 && rows[0].symbols.len() > 1 {
            self.add(rows);
        }
    }

    /// Gives `None`, since a board is no row.
    fn add(&mut self, rows: Vec<Row<'a>>) -> Option<Vec<&'a str>> {
        let entry = self.symbols.entry(&rows);
        let width = rows[0].symbols.len();
        let symbols = || rows.iter().flat_map(|row| &row.symbols);
        let is_mostly_cells =
            2 * symbols().filter(|it| self.symbols.cell(it).is_some()).count() > symbols().count();
        let is_rectangle = rows.len() > 2 && rows.iter().all(|row| row.symbols.len() == width);
        let is_like_board = rows.len() > 1
            && width > 2
            && (is_mostly_cells || is_rectangle)
            && !self.symbols.are_coordinates(&rows);
        let is_other_data =
            (entry.board.is_err() || rows.len() == 1 && width <= 3) && !is_like_board;
        self.arrays.push(Array { entry, lines: rows[0].line..=self.line, is_other_data });
        None
    }

    fn refuse(&mut self, line: usize, message: &str) -> Option<Vec<&'a str>> {
        let entry = Entry::new(Place::Line(line), Err(ParseError::new(message)));
        self.arrays.push(Array { entry, lines: line..=self.line, is_other_data: false });
        None
    }
}
