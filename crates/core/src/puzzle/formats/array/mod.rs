//! Finds boards that are written as arrays in JSON or in source code. All of these are the same
//! board:
//!
//! ```text
//! [[6,6,1],[5,6,6]]                      rows of digits, in which 6 is white and 5 is a wall
//! {{'.','.','1'}, {'#','.','.'}}         rows of characters
//! ["..1", "#.."]                         one string for each row
//!
//! [6, 6, 1]                              "bare rows": one row on each line, with no outer brackets
//! [5, 6, 6]
//! ```
//!
//! Any code around the arrays is skipped. `token` splits the text into tokens, and the [`Scanner`]
//! here keeps a stack with one [`List`] for each open bracket. When a bracket closes, the scanner
//! decides whether its list was a row, a whole board, or something else.

mod list;
mod token;

use std::ops::RangeInclusive;

use self::list::{List, StringRow, Usage};
use super::entry::{Entry, MAX_BAD_BOARDS, Place};
use super::error::ParseError;
use super::line;
use super::rows::{RawBoard, Row};
use super::symbols::Symbols;

/// The maximum number of brackets that may be open at once.
const MAX_DEPTH: usize = 64;

/// The character that replaces a board which another parser has already read, such as a game ID. A
/// list that contains one is a list of boards, so it is not itself a board or a row.
pub(super) const PLACEHOLDER: char = '\u{FFFC}';

/// The arrays that were found in a text.
#[derive(Default)]
pub(super) struct Arrays {
    /// The arrays that are boards, or that look like boards but have an error.
    pub boards: Vec<Entry>,
    /// The first table that was ignored because it does not look like a board, such as a program's
    /// list of directions `[[0,1],[1,0]]`. The caller reports it if the text has no board at all.
    pub first_ignored: Option<Entry>,
    /// The numbers of the lines that must not be parsed again as grids. These are the lines of all
    /// boards, ignored tables and Javadoc-style comments.
    pub taken_lines: Vec<RangeInclusive<usize>>,
}

/// Finds all the arrays in `text`.
pub(super) fn read(text: &str, symbols: &Symbols) -> Arrays {
    if !text.contains(['[', '{']) {
        return Arrays::default();
    }
    let mut scanner = Scanner {
        symbols,
        stack: vec![List::default()],
        line: 1,
        offset: 0,
        arrays: Arrays::default(),
        bad_boards: 0,
    };
    scanner.scan(text);
    scanner.report_unclosed_arrays();
    scanner.finish_bare_rows();
    scanner.arrays
}

/// What a list turned out to be when its bracket closed.
enum Closed<'a> {
    /// The list was one row, with these symbols.
    Row(Vec<&'a str>),
    /// The list had nothing in it, so it does not affect the list around it.
    Empty,
    /// The list was a whole board, or code.
    NotRow,
}

/// Goes through the tokens of a text and collects its arrays.
struct Scanner<'a> {
    symbols: &'a Symbols,
    /// The lists whose brackets are open, from the outermost to the innermost. The first element is
    /// never removed. It represents the text outside all brackets, and collects the bare rows.
    stack: Vec<List<'a>>,
    /// The number of the current line.
    line: usize,
    /// The number of bytes that have been scanned.
    offset: usize,
    arrays: Arrays,
    /// The number of errors in `arrays.boards`.
    bad_boards: usize,
}

impl<'a> Scanner<'a> {
    /// Processes every token of `text`. Stops early if there are too many errors, if brackets are
    /// nested too deeply, or if a comment is never closed.
    fn scan(&mut self, text: &'a str) {
        let mut rest = text;
        while !rest.is_empty() && self.bad_boards <= MAX_BAD_BOARDS {
            let (token, after_token) = rest.split_at(token::first_token_length(rest));
            if self.stack.len() > MAX_DEPTH || token::is_unclosed_comment(token) {
                self.report(self.line..=self.line, "a bracket or a comment is not closed");
                break;
            }
            if token::is_starred_comment(token) {
                // The grid parser would mistake the comment's stars for lamps.
                let last_line = self.line + token.lines().count() - 1;
                self.arrays.taken_lines.push(self.line..=last_line);
            }
            self.handle_token(token);

            self.line += token.bytes().filter(|&byte| byte == b'\n').count();
            self.offset += token.len();
            rest = after_token;
        }
    }

    /// Updates the stack of open lists for one token.
    fn handle_token(&mut self, token: &'a str) {
        if token::is_comment(token) || token.trim().is_empty() {
            return;
        }
        if token == "," {
            self.innermost().end_item();
        } else if matches!(token, "[" | "{" | "(") {
            self.open_bracket(token);
        } else if self.is_outside_brackets() {
            self.handle_token_outside_brackets(token);
        } else if matches!(token, "]" | "}" | ")") {
            self.close_bracket();
        } else if matches!(token, ";" | ":" | "=") || token.contains(PLACEHOLDER) {
            self.innermost().has_other_content = true;
        } else {
            self.innermost().push_value(token);
        }
    }

    /// Handles a token that is not inside any brackets. Such a token ends the current bare rows.
    fn handle_token_outside_brackets(&mut self, token: &str) {
        let bare_rows = &mut self.stack[0].rows;
        if matches!(token, "]" | "}") && !bare_rows.is_empty() {
            // The rows belong to an array that has lost its opening bracket, as in `[6,6],[6,1]]`.
            bare_rows.clear();
            self.report(
                self.line..=self.line,
                "this closing bracket has no opening bracket; correct the array",
            );
        } else {
            self.finish_bare_rows();
        }
    }

    /// Starts a new list for an opening `bracket`.
    fn open_bracket(&mut self, bracket: &str) {
        let parent = self.innermost();
        // Words directly before a bracket name a function, a variable or a type, as in `new int[]`.
        let name_count = parent.remove_trailing_words();
        if bracket == "(" || name_count > 0 {
            parent.usage = Usage::Call;
            self.stack.push(List::new(self.line, Usage::Call));
        } else {
            self.stack.push(List::new(self.line, Usage::Literal));
        }
    }

    /// Ends the innermost list. If that list is a row, it is added to the list around it.
    fn close_bracket(&mut self) {
        let list = self.stack.pop().expect("a bracket is open");
        let line = list.line;
        let row = match self.interpret(list) {
            Closed::Empty => return,
            Closed::Row(symbols) => Some(Row { line, symbols }),
            Closed::NotRow => None,
        };

        // Bare rows belong to the same board only if they are on consecutive lines.
        if self.is_outside_brackets()
            && let Some(row_above) = self.stack[0].rows.last()
            && row_above.line + 1 != line
        {
            self.finish_bare_rows();
        }

        match row {
            Some(row) => self.innermost().push_row(row),
            None => self.innermost().has_other_content = true,
        }
    }

    /// Decides what a list is after its bracket has closed, and records any board or error in it.
    fn interpret(&mut self, list: List<'a>) -> Closed<'a> {
        let lines = list.line..=self.line;

        // The list is code, an object, or a list of boards. But it may also be a board whose rows
        // are wrongly separated, as in `[[6,6,6];[6,1,6]]`.
        if list.has_other_content {
            self.add_one_row_boards(&list.string_rows);
            let has_only_rows = list.values.is_empty() && !list.rows.is_empty();
            if has_only_rows && list.usage == Usage::Literal && self.resembles_board(&list.rows) {
                self.report(lines, "the rows of an array need commas between them");
            }
            return Closed::NotRow;
        }

        if list.rows.is_empty() {
            return self.interpret_flat_list(list);
        }
        if list.values.is_empty() {
            self.add_table(&list.rows, self.line, list.usage);
        } else if list.rows.len() > 1 {
            self.report(
                lines,
                "the array holds something that is not a row; write every row as a list of cells",
            );
        }
        Closed::NotRow
    }

    /// Decides what a closed list is if it contains no other lists. It is either one row, such as
    /// `[6,6,1]` or `["..1"]`, or a whole board with one string for each row, such as
    /// `["..1", "#.."]`.
    fn interpret_flat_list(&mut self, list: List<'a>) -> Closed<'a> {
        if list.values.is_empty() {
            return Closed::Empty;
        }
        if !list.has_only_row_strings(self.symbols) {
            return Closed::Row(line::without_decimals(list.values));
        }

        let line = list.line;
        if let [text] = list.values[..] {
            let string_row = StringRow { line, text };
            self.innermost().string_rows.push(string_row);
            return Closed::Row(string_row.to_row().symbols);
        }

        let rows: Vec<Row<'a>> =
            list.values.iter().map(|&text| StringRow { line, text }.to_row()).collect();
        self.add_table(&rows, self.line, list.usage);
        Closed::NotRow
    }

    /// Reports each list that is still open at the end of the text, if it looks like the start of a
    /// board.
    fn report_unclosed_arrays(&mut self) {
        for list in self.stack.split_off(1) {
            let Some(last_row) = list.rows.last() else { continue };
            let ends_with_valid_row = last_row.symbols.len() > 1
                && last_row.symbols.iter().all(|symbol| self.symbols.is_cell(symbol));
            let has_only_rows = list.values.is_empty() && !list.has_other_content;
            if ends_with_valid_row || has_only_rows {
                self.report(list.line..=last_row.line, "the array is not closed; was it cut off?");
            }
        }
    }

    /// Takes the bare rows that have been collected outside all brackets, and records them as a
    /// board if there are at least two rows and two columns. Otherwise only rows like `[".1#"]`
    /// become boards.
    fn finish_bare_rows(&mut self) {
        let rows = std::mem::take(&mut self.stack[0].rows);
        let string_rows = std::mem::take(&mut self.stack[0].string_rows);
        if let [first, .., last] = &rows[..]
            && first.symbols.len() > 1
        {
            self.add_table(&rows, last.line, Usage::Literal);
        } else {
            self.add_one_row_boards(&string_rows);
        }
    }

    /// Records each list of a single string, such as `[".1#"]`, as a board of one row.
    fn add_one_row_boards(&mut self, string_rows: &[StringRow<'a>]) {
        for string_row in string_rows {
            // `["1.0"]` and `[".."]` are valid rows, but are more likely a version number and a
            // path.
            let is_version_or_path =
                string_row.text.parse::<f64>().is_ok() || string_row.text == "..";
            if !is_version_or_path {
                self.add_table(&[string_row.to_row()], string_row.line, Usage::Literal);
            }
        }
    }

    /// Records a table of `rows` that ends on `last_line`. It is recorded as a board, or as a
    /// board's error, if it was probably meant as a board. Otherwise it is ignored as other data of
    /// a program.
    fn add_table(&mut self, rows: &[Row<'a>], last_line: usize, usage: Usage) {
        let table = RawBoard { rows, meanings: self.symbols };
        let entry = table.to_entry();

        // A tiny table in a call, such as `f([6, 1])`, can be a valid board by accident.
        let is_valid_board = match &entry.board {
            Ok(board) => usage == Usage::Literal || board.cells().len() > 3,
            Err(_) => false,
        };
        let is_meant_as_board = is_valid_board
            || self.resembles_board(rows)
            || is_valid_but_for_ambiguous_cross(&table);

        let lines = rows[0].line..=last_line;
        if is_meant_as_board {
            self.add_entry(entry, lines);
        } else {
            self.arrays.first_ignored.get_or_insert(entry);
            self.arrays.taken_lines.push(lines);
        }
    }

    /// Returns whether `rows` look enough like a board that an error in them should be reported.
    fn resembles_board(&self, rows: &[Row<'a>]) -> bool {
        let table = RawBoard { rows, meanings: self.symbols };
        if rows.len() < 2 || table.is_coordinate_list() {
            return false;
        }

        let cell_count = table.symbols().filter(|symbol| self.symbols.is_cell(symbol)).count();
        let is_mostly_cells = 2 * cell_count > table.symbols().count();
        let width = rows[0].symbols.len();
        if width <= 2 {
            // Programs often have lists of pairs, so a narrow table needs stronger evidence.
            return is_mostly_cells && table.symbols().any(|symbol| self.symbols.is_white(symbol));
        }
        let is_rectangle = rows.len() >= 3 && rows.iter().all(|row| row.symbols.len() == width);
        is_mostly_cells || is_rectangle
    }

    /// Records an error for the array on these `lines`.
    fn report(&mut self, lines: RangeInclusive<usize>, message: &str) {
        let entry = Entry::new(Place::Line(*lines.start()), Err(ParseError::new(message)));
        self.add_entry(entry, lines);
    }

    /// Records a board or an error, and marks its `lines` as taken.
    fn add_entry(&mut self, entry: Entry, lines: RangeInclusive<usize>) {
        if entry.board.is_err() {
            self.bad_boards += 1;
        }
        self.arrays.boards.push(Entry { offset: self.offset, ..entry });
        self.arrays.taken_lines.push(lines);
    }

    /// Returns the list of the innermost open bracket, or the outside list if no bracket is open.
    fn innermost(&mut self) -> &mut List<'a> {
        self.stack.last_mut().expect("the first list is never closed")
    }

    fn is_outside_brackets(&self) -> bool {
        self.stack.len() == 1
    }
}

/// Returns whether all of a table's symbols are cells, but its `x` could be either a wall or a cell
/// that a player has crossed out, as in `[".x#"]`.
fn is_valid_but_for_ambiguous_cross(table: &RawBoard<'_>) -> bool {
    table.symbols().all(|symbol| table.meanings.is_cell(symbol))
        && table.ambiguous_cross().is_some()
}
