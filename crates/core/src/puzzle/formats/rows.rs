//! Turns rows of symbols into a board. This is the last step in parsing both grids and arrays.
//!
//! A symbol is the text of one cell, such as `.` or `#`. People use different conventions for them,
//! so with [`Format::Auto`] a symbol's meaning can be uncertain. For example, `x` is a wall in the
//! row `.x1`. But in the row `#x1`, where `#` is the wall, it may be a cross with which a player
//! has marked a white cell. This module reports such cases as errors or warnings, and does not
//! guess.

use super::entry::{Entry, Place};
use super::error::{Advice, ParseError, quote, refuse};
use super::symbols::{Format, Symbols};
use crate::puzzle::{Board, Cell, Pos};

/// The maximum number of symbols that one message lists.
const MAX_LISTED: usize = 8;

/// The symbols with which players cross out a white cell, and which other people use for walls.
const CROSSES: [&str; 2] = ["x", "X"];

/// One row of a grid or an array, split into its symbols.
pub(super) struct Row<'a> {
    /// The number of the line that the row is on.
    pub line: usize,
    pub symbols: Vec<&'a str>,
}

/// The rows of one board that is not yet validated, and the meanings of their symbols.
pub(super) struct RawBoard<'a> {
    /// The rows from top to bottom. There must be at least one.
    pub rows: &'a [Row<'a>],
    pub meanings: &'a Symbols,
}

/// Two symbols in one grid that both mean a wall, so that the first may really be a player's cross.
pub(super) struct AmbiguousCross<'a> {
    cross: &'a str,
    other_wall: &'a str,
}

impl<'a> RawBoard<'a> {
    /// Validates the rows. Returns an entry with either the board and its warnings, or the first
    /// error.
    pub fn to_entry(&self) -> Entry {
        let first_line = Place::Line(self.rows[0].line);
        if let Err(error) = self.check_whole_grid() {
            return Entry::new(first_line, Err(error));
        }

        let conflicting = self.conflicting_symbols();
        for row in self.rows {
            if let Err(error) = self.check_row(row, &conflicting) {
                return Entry::new(Place::Line(row.line), Err(error));
            }
        }

        let mut entry = Entry::new(first_line, self.build_with_white_cell());
        if let Ok(board) = &entry.board {
            entry.warnings = self.warnings(board);
        }
        entry
    }

    /// Fails if there are too many rows, or if the grid as a whole is ambiguous.
    fn check_whole_grid(&self) -> Result<(), ParseError> {
        if self.rows.len() > Board::MAX_SIDE {
            refuse!("this grid has more than {} rows, which is the limit", Board::MAX_SIDE);
        }
        if self.is_auto_format() && self.is_coordinate_list() {
            refuse!(Advice::NameFormat =>
                "this is a list of coordinates, which is not read; write the board as a grid"
            );
        }
        if let Some(AmbiguousCross { cross, other_wall }) = self.ambiguous_cross() {
            refuse!(Advice::AmbiguousCross(cross.into()) =>
                "the grid has both `{other_wall}` and `{cross}`, so `{cross}` may be a wall or a player's cross"
            );
        }
        if self.is_auto_format() && self.has_builtin("-") && self.has_builtin(".") {
            refuse!(Advice::AmbiguousDash =>
                "the grid mixes `.` and `-`, so `-` may be white or a wall"
            );
        }
        Ok(())
    }

    /// Returns the symbols that are normally valid cells, but cannot be trusted in this grid.
    fn conflicting_symbols(&self) -> Vec<&'static str> {
        let mut conflicting = Vec::new();

        // `5` means a wall and `6` a white cell only if the grid has no other symbol for that cell.
        // Otherwise the digit is more likely a mistyped clue.
        for (digit, cell) in [("5", Cell::Wall), ("6", Cell::White)] {
            let is_synonym = |symbol| symbol != digit && self.meanings.cell(symbol) == Some(cell);
            if self.has_builtin(digit) && self.symbols().any(is_synonym) {
                conflicting.push(digit);
            }
        }

        if self.has_builtin("*") && !self.are_stars_lamps() {
            conflicting.push("*");
        }
        conflicting
    }

    /// Fails if a row is too long, has an invalid or `conflicting` symbol, or differs in width from
    /// the first row.
    fn check_row(&self, row: &Row<'_>, conflicting: &[&str]) -> Result<(), ParseError> {
        let width = row.symbols.len();
        if width > Board::MAX_SIDE {
            refuse!("this row has more than {} cells, which is the limit", Board::MAX_SIDE);
        }

        let is_invalid =
            |symbol: &str| conflicting.contains(&symbol) || !self.meanings.is_cell(symbol);
        if row.symbols.iter().any(|symbol| is_invalid(symbol)) {
            let invalid = self.quoted_symbols(is_invalid);
            let problem =
                if invalid.len() == 1 { "is not a valid cell" } else { "are not valid cells" };
            refuse!(Advice::NameSymbols =>
                "{} {problem}; write `.` for white, `#` for a wall and 0 to 4 for a clue",
                invalid.join(", ")
            );
        }

        let first_width = self.rows[0].symbols.len();
        if width != first_width {
            refuse!(
                "this row has {width} cells and the first has {first_width}; all rows must have the same length"
            );
        }
        Ok(())
    }

    /// Builds the board, but fails if it has no white cell, as in the rows `0 1 0` and `1 0 0`.
    /// Such a grid probably uses another convention.
    fn build_with_white_cell(&self) -> Result<Board, ParseError> {
        let board = self.build()?;
        // A grid with `#` walls is accepted anyway, because this program writes boards in that way.
        if self.is_auto_format() && !board.cells().contains(&Cell::White) && !self.has_builtin("#")
        {
            refuse!(Advice::NameFormat =>
                "the grid has no white cell; write `.` for each white cell"
            );
        }
        Ok(board)
    }

    /// Builds the board from the symbols' usual meanings, without any check for ambiguity.
    fn build(&self) -> Result<Board, ParseError> {
        let cells = self.symbols().filter_map(|symbol| self.meanings.cell(symbol)).collect();
        Ok(Board::new(self.rows[0].symbols.len(), self.rows.len(), cells)?)
    }

    /// Returns warnings for the signs that `board` was not read as the user meant it.
    fn warnings(&self, board: &Board) -> Vec<ParseError> {
        let mut warnings = Vec::new();
        if let Some(pos) = impossible_clue(board) {
            warnings.push(self.impossible_clue_warning(pos));
        } else if self.is_auto_format() && self.has_builtin("B") && self.has_builtin("#") {
            // If `#` is the wall, then `B` may be short for "bulb".
            let message = "the grid has both `#` and `B`, and both were read as walls";
            warnings.push(ParseError::new(message).with_advice(Advice::NameSymbols));
        }

        // A long single row may be a whole board that has lost its line breaks.
        if self.is_auto_format() && board.height() == 1 && board.width() > 3 {
            let message =
                "this board has one row; if it should have more, put each row on its own line";
            warnings.push(ParseError::new(message));
        }
        warnings
    }

    /// Returns the warning for the clue at `pos`, which has too few white cells beside it. The
    /// likely cause is a misunderstood symbol, so the warning lists how the symbols were read.
    fn impossible_clue_warning(&self, pos: Pos) -> ParseError {
        let symbols_read_as = |cell: Cell| {
            let list = self.quoted_symbols(|symbol| self.meanings.cell(symbol) == Some(cell));
            if list.is_empty() { "nothing".to_owned() } else { list.join(", ") }
        };
        let message = format!(
            "the {} in row {}, column {} has too few white cells beside it; the grid was read with {} \
             as white, {} as walls and 0 to 4 as clues",
            self.rows[pos.row].symbols[pos.col],
            pos.row + 1,
            pos.col + 1,
            symbols_read_as(Cell::White),
            symbols_read_as(Cell::Wall),
        );
        ParseError::new(message).with_advice(Advice::NameSymbols)
    }

    /// Looks for an `x` or `X` in a grid that also has another symbol for walls, as in `#x1`.
    /// Returns `None` if there is none, or if the user has chosen a format or defined the symbol.
    pub fn ambiguous_cross(&self) -> Option<AmbiguousCross<'a>> {
        if !self.is_auto_format() {
            return None;
        }
        let cross = self.symbols().find(|symbol| {
            CROSSES.contains(symbol) && self.meanings.user_meaning(symbol).is_none()
        })?;

        // If reading `B` as a wall leaves a clue impossible to satisfy, `B` is probably a bulb, so
        // it does not count as a second wall symbol. Such a grid gets a warning about that clue
        // instead.
        let is_b_a_bulb = self.symbols().any(|symbol| symbol == "B")
            && self.build().is_ok_and(|board| impossible_clue(&board).is_some());

        let other_wall = self.symbols().find(|&symbol| {
            let is_bulb = symbol == "B" && is_b_a_bulb;
            symbol != cross && !is_bulb && self.meanings.cell(symbol) == Some(Cell::Wall)
        })?;
        Some(AmbiguousCross { cross, other_wall })
    }

    /// Returns whether the grid's `*` symbols are lamps on white cells. Some people use `*` for
    /// walls.
    ///
    /// The stars are lamps if the walls are written as `#` and no two stars are side by side in a
    /// row. They are also lamps if they form a solution of the board.
    fn are_stars_lamps(&self) -> bool {
        let has_adjacent_stars =
            |row: &Row<'_>| row.symbols.windows(2).any(|pair| pair == ["*", "*"]);
        if self.has_builtin("#") && !self.rows.iter().any(has_adjacent_stars) {
            return true;
        }

        let Ok(board) = self.build() else { return false };
        let mut stars = Vec::new();
        for (row, Row { symbols, .. }) in self.rows.iter().enumerate() {
            for (col, &symbol) in symbols.iter().enumerate() {
                if symbol == "*" {
                    stars.push(Pos { row, col });
                }
            }
        }
        board.check(&stars).is_ok()
    }

    /// Returns whether the rows look like a list of coordinates, such as `0 1 #` and `2 3 1`.
    ///
    /// They do if more than two thirds of the rows are two numbers with an optional third value,
    /// and fewer than half of all symbols are white cells or plain walls.
    pub fn is_coordinate_list(&self) -> bool {
        let is_coordinate = |row: &Row<'_>| {
            matches!(row.symbols.len(), 2 | 3)
                && row.symbols[..2].iter().all(|symbol| symbol.parse::<u32>().is_ok())
        };
        let coordinate_rows = self.rows.iter().filter(|row| is_coordinate(row)).count();
        if self.rows.len() < 2 || 3 * coordinate_rows <= 2 * self.rows.len() {
            return false;
        }

        let cells = self.symbols().filter_map(|symbol| self.meanings.cell(symbol));
        let whites_and_walls =
            cells.filter(|cell| matches!(cell, Cell::White | Cell::Wall)).count();
        2 * whites_and_walls < self.symbols().count()
    }

    /// Returns whether the user has left the format to be detected.
    fn is_auto_format(&self) -> bool {
        self.meanings.format == Format::Auto
    }

    /// Iterates over all symbols, row by row.
    pub fn symbols(&self) -> impl Iterator<Item = &'a str> {
        self.rows.iter().flat_map(|row| &row.symbols).copied()
    }

    /// Returns whether the grid contains `symbol` with its built-in meaning, which is to say that
    /// the user has not defined it.
    fn has_builtin(&self, symbol: &str) -> bool {
        self.meanings.user_meaning(symbol).is_none()
            && self.rows.iter().any(|row| row.symbols.contains(&symbol))
    }

    /// Returns the distinct symbols of the grid for which `is_wanted` is true, quoted for a
    /// message. At most [`MAX_LISTED`] are returned.
    fn quoted_symbols(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let mut wanted = Vec::new();
        for symbol in self.symbols() {
            if wanted.len() < MAX_LISTED && is_wanted(symbol) && !wanted.contains(&symbol) {
                wanted.push(symbol);
            }
        }
        wanted.into_iter().map(quote_symbol).collect()
    }
}

/// Puts a single character in single quotes, and a longer symbol in double quotes.
fn quote_symbol(symbol: &str) -> String {
    match symbol.parse::<char>() {
        Ok(character) => format!("{character:?}"),
        Err(_) => quote(symbol),
    }
}

/// Returns the position of the first clue that needs more lamps than it has white neighbours, if
/// any.
fn impossible_clue(board: &Board) -> Option<Pos> {
    for (pos, cell) in board.iter() {
        let Cell::Clue(clue) = cell else { continue };
        let is_white = |&neighbour: &Pos| board.get(neighbour) == Some(Cell::White);
        if board.neighbours(pos).filter(is_white).count() < usize::from(clue) {
            return Some(pos);
        }
    }
    None
}
