//! The content of one pair of brackets, as the parser of arrays collects it token by token.
//!
//! In the board `[[6,6,1],[5,6,6]]`, each inner list has three values, and the outer list has two
//! rows.

use super::token;
use crate::puzzle::Board;
use crate::puzzle::formats::line::{self, Spacing};
use crate::puzzle::formats::rows::Row;
use crate::puzzle::formats::symbols::Symbols;

/// Where a list appears in a program.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Usage {
    /// The list is plain data, such as the value of a variable.
    #[default]
    Literal,
    /// The list belongs to a function call or to indexing, as in `f([0, 1])` or `table[0]`, or it
    /// directly contains such a list.
    Call,
}

/// What has been found so far inside one open bracket.
#[derive(Default)]
pub(super) struct List<'a> {
    /// The number of the line with the opening bracket.
    pub line: usize,
    pub usage: Usage,
    /// The numbers, words and strings that are directly in the list. Strings have no quotes here.
    pub values: Vec<&'a str>,
    /// The inner lists that are rows.
    pub rows: Vec<Row<'a>>,
    /// The inner lists that hold a single string, such as `[".1#"]`. They are in `rows` too. If
    /// this list turns out not to be a board, each of them may be a board of one row.
    pub string_rows: Vec<StringRow<'a>>,
    /// Whether the list contains something that a row or a board cannot: the `:` of an object, the
    /// `;` or `=` of code, or a whole board.
    pub has_other_content: bool,
    /// The number of `values` that are strings long enough to be a whole row, such as `"..1"`.
    row_string_count: usize,
    /// The number of consecutive words, such as `new int`, at the end of `values` since the last
    /// comma.
    trailing_words: usize,
}

impl<'a> List<'a> {
    /// Creates an empty list for a bracket that opens on this `line`.
    pub fn new(line: usize, usage: Usage) -> Self {
        Self { line, usage, ..Self::default() }
    }

    /// Adds a token that is a number, a word or a string. Once the list is too long to be valid,
    /// further values are dropped to save memory.
    pub fn push_value(&mut self, token: &'a str) {
        if self.values.len() > Board::MAX_SIDE {
            return;
        }
        let string = token::string_content(token);
        if string.is_some_and(may_be_whole_row) {
            self.row_string_count += 1;
        }
        if token.starts_with(char::is_alphabetic) {
            self.trailing_words += 1;
        } else {
            self.trailing_words = 0;
        }
        self.values.push(string.unwrap_or(token));
    }

    /// Adds a row. Once the list has too many rows to be valid, further rows are dropped to save
    /// memory.
    pub fn push_row(&mut self, row: Row<'a>) {
        if self.rows.len() <= Board::MAX_SIDE {
            self.rows.push(row);
        }
    }

    /// Handles a comma. Any words before it are real values, such as the walls in `[x, x, 1]`, so a
    /// later call of [`Self::remove_trailing_words`] must keep them.
    pub fn end_item(&mut self) {
        self.trailing_words = 0;
    }

    /// Removes the words at the end of `values` that no comma follows, and returns how many there
    /// were.
    pub fn remove_trailing_words(&mut self) -> usize {
        let count = std::mem::take(&mut self.trailing_words);
        self.values.truncate(self.values.len().saturating_sub(count));
        count
    }

    /// Returns whether every value is a string that holds a whole row, as in `["..1", "#.."]`. A
    /// string that the user has defined as a symbol is a single cell, however long it is.
    pub fn has_only_row_strings(&self, symbols: &Symbols) -> bool {
        self.row_string_count == self.values.len()
            && self.values.iter().all(|value| symbols.user_meaning(value).is_none())
    }
}

/// Returns whether the content of a string may be a row of cells, and not a single cell like `.` or
/// `-1`.
fn may_be_whole_row(string: &str) -> bool {
    let is_like_negative_number = string.len() == 2 && string.starts_with('-');
    string.len() > 1 && !is_like_negative_number
}

/// A row that is written as one string, such as `"..1"` or `"6 6 1"`.
#[derive(Clone, Copy)]
pub(super) struct StringRow<'a> {
    /// The number of the line on which the string's list opens.
    pub line: usize,
    /// The string without its quotes.
    pub text: &'a str,
}

impl<'a> StringRow<'a> {
    /// Splits the string into one symbol for each cell.
    pub fn to_row(self) -> Row<'a> {
        Row { line: self.line, symbols: line::split(self.text, Spacing::of(self.text)) }
    }
}
