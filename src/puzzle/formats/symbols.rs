//! Which symbols mean what. Grids and arrays both come here as rows of symbols.

use std::collections::BTreeMap;

use super::{Advice, Entry, Format, ParseError, Place, quote, refuse};
use crate::puzzle::{Board, Cell, Pos};

/// The most unknown symbols that a message lists.
const MAX_LISTED: usize = 8;

/// How to read the symbols of a grid or an array. `white` and `wall` overrule the format.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub format: Format,
    pub white: Vec<String>,
    pub wall: Vec<String>,
}

/// The symbols of one row, and its line.
pub(super) struct Row<'a> {
    pub line: usize,
    pub symbols: Vec<&'a str>,
}

impl From<Format> for Symbols {
    fn from(format: Format) -> Self {
        Self { format, ..Self::default() }
    }
}

impl Symbols {
    pub(super) fn named(&self, symbol: &str) -> Option<Cell> {
        let is_in = |list: &[String]| list.iter().any(|it| it == symbol);
        is_in(&self.white).then_some(Cell::White).or(is_in(&self.wall).then_some(Cell::Wall))
    }

    /// What a symbol can stand for. In [`Format::Auto`], its grid may yet rule that out.
    pub(super) fn cell(&self, symbol: &str) -> Option<Cell> {
        use Format::{Auto, Digits, Grid, Pzprv3};
        self.named(symbol).or(match (self.format, symbol.as_bytes()) {
            (_, &[digit @ b'0'..=b'4']) => Some(Cell::Clue(digit - b'0')),
            (Auto | Grid, b"." | b"_" | b"-" | b"*") | (Auto | Digits, b"6") => Some(Cell::White),
            (Auto | Grid, b"#" | b"x" | b"X" | b"B") | (Auto | Digits, b"5") => Some(Cell::Wall),
            (Pzprv3, b"." | b"+" | b"#") => Some(Cell::White),
            (Pzprv3, b"-") => Some(Cell::Wall),
            _ => None,
        })
    }

    /// The board of some rows, of which there is at least one, or its first fault.
    pub(super) fn entry(&self, rows: &[Row<'_>]) -> Entry {
        let mut line = rows[0].line;
        let board = self.board(rows, &mut line);
        let is_one_line = board.as_ref().is_ok_and(|it| it.height() == 1 && it.width() > 3);
        let warning = (is_one_line && self.format == Format::Auto)
            .then_some("this board has one row; if it should have more, give each its own line");
        Entry { warning, ..Entry::new(Place::Line(line), board) }
    }

    fn board(&self, rows: &[Row<'_>], at: &mut usize) -> Result<Board, ParseError> {
        if rows.len() > Board::MAX_SIDE {
            refuse!("this grid has more than {} rows, which is the limit", Board::MAX_SIDE);
        }
        if self.format == Format::Auto && self.are_coordinates(rows) {
            refuse!(Advice::NameFormat => "this is a list of coordinates, which is not read; write the board as a grid");
        }
        let mut counts = BTreeMap::new();
        for &symbol in rows.iter().flat_map(|row| &row.symbols) {
            *counts.entry(symbol).or_insert(0) += 1;
        }
        let has = |symbol| counts.contains_key(symbol) && self.named(symbol).is_none();
        if self.format == Format::Auto && has(".") && has("-") {
            refuse!(Advice::SettleDash => "the grid mixes `.` and `-`, so `-` may be white or a wall");
        }
        let has_other =
            |symbol, cell| counts.keys().any(|&it| it != symbol && self.cell(it) == Some(cell));
        let is_unknown = |symbol: &str| match symbol {
            "5" if has("5") && has_other("5", Cell::Wall) => true,
            "6" if has("6") && has_other("6", Cell::White) => true,
            "*" if has("*") && !self.are_stars_lamps(rows, has("#")) => true,
            _ => self.cell(symbol).is_none(),
        };
        let mut unknown: Vec<&str> = counts.keys().copied().filter(|it| is_unknown(it)).collect();
        unknown.sort_by_key(|symbol| std::cmp::Reverse(counts[symbol]));
        unknown.truncate(MAX_LISTED);

        let width = rows[0].symbols.len();
        for Row { line, symbols } in rows {
            *at = *line;
            if symbols.len() > Board::MAX_SIDE {
                refuse!("this row has more than {} cells, which is the limit", Board::MAX_SIDE);
            }
            if symbols.iter().any(|symbol| unknown.contains(symbol)) {
                return Err(unknown_symbols(&unknown));
            }
            if symbols.len() != width {
                refuse!(
                    "this row has {} cells and the first has {width}; every row needs as many",
                    symbols.len()
                );
            }
        }
        *at = rows[0].line;
        let board = self.plain(rows)?;
        // Only an all-wall board of `#`, as `solve --to grid` writes one, is taken at its word.
        if self.format == Format::Auto && !board.cells().contains(&Cell::White) && !has("#") {
            refuse!(Advice::NameFormat => "the grid has no white cell; write `.` for each");
        }
        Ok(board)
    }

    fn plain(&self, rows: &[Row<'_>]) -> Result<Board, ParseError> {
        let cells = rows.iter().flat_map(|row| &row.symbols).filter_map(|it| self.cell(it));
        Ok(Board::new(rows[0].symbols.len(), rows.len(), cells.collect())?)
    }

    /// Stars are lamps among `#` walls, unless two touch, and wherever they solve the board.
    fn are_stars_lamps(&self, rows: &[Row<'_>], has_hash: bool) -> bool {
        let stars = rows.iter().enumerate().flat_map(|(row, it)| {
            (0..it.symbols.len())
                .filter(|&col| it.symbols[col] == "*")
                .map(move |col| Pos { row, col })
        });
        let do_touch = rows.iter().any(|row| row.symbols.windows(2).any(|pair| pair == ["*", "*"]));
        (has_hash && !do_touch)
            || self.plain(rows).is_ok_and(|board| board.check(&stars.collect::<Vec<_>>()).is_ok())
    }

    /// Most rows are two numbers and perhaps a third thing, and most symbols are neither white nor wall.
    pub(super) fn are_coordinates(&self, rows: &[Row<'_>]) -> bool {
        let is_pair = |row: &&Row<'_>| {
            matches!(row.symbols.len(), 2 | 3)
                && row.symbols[..2].iter().all(|it| it.parse::<u32>().is_ok())
        };
        let symbols = rows.iter().flat_map(|row| &row.symbols);
        let bare =
            symbols.clone().filter(|it| matches!(self.cell(it), Some(Cell::White | Cell::Wall)));
        rows.len() > 1
            && 3 * rows.iter().filter(is_pair).count() > 2 * rows.len()
            && 2 * bare.count() < symbols.count()
    }
}

fn unknown_symbols(symbols: &[&str]) -> ParseError {
    let quoted = symbols.iter().map(|symbol| match symbol.parse::<char>() {
        Ok(symbol) => format!("{symbol:?}"),
        Err(_) => quote(symbol),
    });
    let (list, verb) = (
        quoted.collect::<Vec<_>>().join(", "),
        if symbols.len() == 1 { "is no cell" } else { "are no cells" },
    );
    ParseError::new(format!(
        "{list} {verb}; write `.` for white, `#` for a wall and 0 to 4 for a clue"
    ))
    .with(Advice::NameSymbols(symbols.iter().map(|&symbol| symbol.into()).collect()))
}
