//! Which symbols mean what. Grids and arrays both come here as rows of symbols.

use std::sync::LazyLock;

use strum::{Display, EnumMessage, VariantArray};

use super::entry::{Entry, Place};
use super::error::{Advice, ParseError, quote, refuse};
use crate::puzzle::{Board, Cell, Pos};

/// The most symbols that a message lists.
const MAX_LISTED: usize = 8;

/// What players write for a cell that cannot hold a lamp. Other people write a wall in this way.
const CROSSES: [&str; 2] = ["x", "X"];

/// What each byte stands for in each [`Format`]. A table is much faster here than a `match`.
static MEANINGS: LazyLock<[[Option<Cell>; 256]; 4]> = LazyLock::new(|| {
    [("._-*6", "#xXB5"), ("._-*", "#xXB"), ("6", "5"), (".+#", "-")].map(|(white, wall)| {
        std::array::from_fn(|byte| match byte as u8 {
            digit @ b'0'..=b'4' => Some(Cell::Clue(digit - b'0')),
            byte if white.as_bytes().contains(&byte) => Some(Cell::White),
            byte => wall.as_bytes().contains(&byte).then_some(Cell::Wall),
        })
    })
});

/// How to read the symbols of a grid. Every other form names itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// Tell from the grid, and refuse it if that would be a guess
    #[default]
    Auto,
    /// `.`, `_` and `-` are white; `#`, `x`, `X` and `B` are walls
    Grid,
    /// The thesis's digits: `6` is white and `5` a wall
    Digits,
    /// `.`, `+` and `#` are white; `-` is a wall
    Pzprv3,
}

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
        let lists = [(&self.white, Cell::White), (&self.wall, Cell::Wall)];
        lists.iter().find(|(list, _)| list.iter().any(|it| it == symbol)).map(|it| it.1)
    }

    /// What a symbol can stand for. In [`Format::Auto`], its grid may yet rule that out.
    #[inline(always)]
    pub(super) fn cell(&self, symbol: &str) -> Option<Cell> {
        let usual = match *symbol.as_bytes() {
            [byte] => MEANINGS[self.format as usize][usize::from(byte)],
            _ => None,
        };
        if self.white.is_empty() && self.wall.is_empty() {
            usual
        } else {
            self.named(symbol).or(usual)
        }
    }

    /// The board of some rows, of which there is at least one, or its first fault.
    pub(super) fn entry(&self, rows: &[Row<'_>]) -> Entry {
        let mut line = rows[0].line;
        let board = self.board(rows, &mut line);
        let is_one_line = board.as_ref().is_ok_and(|it| it.height() == 1 && it.width() > 3);
        let doubt = board.as_ref().ok().and_then(|board| {
            contradiction(board, rows, self).or_else(|| self.b_among_walls(rows))
        });
        let mut entry = Entry::new(Place::Line(line), board);
        entry.warnings.extend(doubt);
        entry.warn_if(
            is_one_line && self.format == Format::Auto,
            "this board has one row; if it should have more, give each its own line",
        );
        entry
    }

    fn board(&self, rows: &[Row<'_>], at: &mut usize) -> Result<Board, ParseError> {
        if rows.len() > Board::MAX_SIDE {
            refuse!("this grid has more than {} rows, which is the limit", Board::MAX_SIDE);
        }
        if self.format == Format::Auto && self.are_coordinates(rows) {
            refuse!(Advice::NameFormat => "this is a list of coordinates, which is not read; write the board as a grid");
        }
        let all = || rows.iter().flat_map(|row| &row.symbols).copied();
        let has = |symbol| self.has_unnamed(rows, symbol);
        if let Some((cross, wall)) = self.cross_among_walls(rows) {
            refuse!(Advice::SettleCross(cross.into()) =>
                "the grid has both `{wall}` and `{cross}`, so `{cross}` may be a wall or a player's cross"
            );
        }
        if self.format == Format::Auto && has("-") && has(".") {
            refuse!(Advice::SettleDash => "the grid mixes `.` and `-`, so `-` may be white or a wall");
        }
        let has_other = |symbol, cell| all().any(|it| it != symbol && self.cell(it) == Some(cell));
        let is_five_unknown = has("5") && has_other("5", Cell::Wall);
        let is_six_unknown = has("6") && has_other("6", Cell::White);
        let is_star_unknown = has("*") && !self.are_stars_lamps(rows, has("#"));
        let is_unknown = |symbol: &str| {
            (is_five_unknown && symbol == "5")
                || (is_six_unknown && symbol == "6")
                || (is_star_unknown && symbol == "*")
                || self.cell(symbol).is_none()
        };

        let width = rows[0].symbols.len();
        for Row { line, symbols } in rows {
            *at = *line;
            if symbols.len() > Board::MAX_SIDE {
                refuse!("this row has more than {} cells, which is the limit", Board::MAX_SIDE);
            }
            if symbols.iter().any(|symbol| is_unknown(symbol)) {
                let unknown = listed(rows, is_unknown);
                let verb = if unknown.len() == 1 { "is no cell" } else { "are no cells" };
                refuse!(Advice::NameSymbols =>
                    "{} {verb}; write `.` for white, `#` for a wall and 0 to 4 for a clue",
                    unknown.join(", ")
                );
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

    /// A symbol that may be a player's cross, and the other symbol for walls that suggests so. A
    /// symbol that the user has named is not in doubt.
    pub(super) fn cross_among_walls<'a>(&self, rows: &[Row<'a>]) -> Option<(&'a str, &'a str)> {
        if self.format != Format::Auto {
            return None;
        }
        let all = || rows.iter().flat_map(|row| &row.symbols).copied();
        let cross =
            all().find(|symbol| CROSSES.contains(symbol) && self.named(symbol).is_none())?;
        let mut walls =
            all().filter(|&symbol| symbol != cross && self.cell(symbol) == Some(Cell::Wall));
        // A `B` that leaves a clue without room for its lamps is a bulb, and no second wall. The
        // grid then gets a warning that says how its symbols were read.
        let is_b_a_bulb = all().any(|symbol| symbol == "B")
            && self.plain(rows).is_ok_and(|board| cramped_clue(&board).is_some());
        let wall = walls.find(|&symbol| symbol != "B" || !is_b_a_bulb)?;
        Some((cross, wall))
    }

    /// Among `#` walls, a `B` may be a bulb.
    fn b_among_walls(&self, rows: &[Row<'_>]) -> Option<ParseError> {
        let has = |symbol| self.has_unnamed(rows, symbol);
        let message = "the grid has both `#` and `B`, and both were read as walls";
        (self.format == Format::Auto && has("B") && has("#"))
            .then(|| ParseError::new(message).with(Advice::NameSymbols))
    }

    /// Whether some rows have a symbol, and it has its usual meaning.
    fn has_unnamed(&self, rows: &[Row<'_>], symbol: &str) -> bool {
        self.named(symbol).is_none() && rows.iter().any(|row| row.symbols.contains(&symbol))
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

/// The first clue that has too few white cells beside it.
fn cramped_clue(board: &Board) -> Option<Pos> {
    let whites = |pos| board.neighbours(pos).filter(|&it| board.get(it) == Some(Cell::White));
    let (pos, _) = board.iter().find(
        |&(pos, cell)| matches!(cell, Cell::Clue(clue) if whites(pos).count() < usize::from(clue)),
    )?;
    Some(pos)
}

/// A clue with too few white cells beside it suggests that the symbols mean something else.
fn contradiction(board: &Board, rows: &[Row<'_>], symbols: &Symbols) -> Option<ParseError> {
    let pos = cramped_clue(board)?;
    let taken_as = |cell| match listed(rows, |symbol| symbols.cell(symbol) == Some(cell)) {
        list if list.is_empty() => "nothing".into(),
        list => list.join(", "),
    };
    let message = format!(
        "the {} in row {}, column {} has too few white cells beside it; the grid was read with {} \
         as white, {} as walls and 0 to 4 as clues",
        rows[pos.row].symbols[pos.col],
        pos.row + 1,
        pos.col + 1,
        taken_as(Cell::White),
        taken_as(Cell::Wall),
    );
    Some(ParseError::new(message).with(Advice::NameSymbols))
}

/// The wanted symbols of some rows in quotes, each once.
fn listed(rows: &[Row<'_>], is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut list = Vec::new();
    for &symbol in rows.iter().flat_map(|row| &row.symbols) {
        if list.len() < MAX_LISTED && is_wanted(symbol) && !list.contains(&symbol) {
            list.push(symbol);
        }
    }
    let quoted = |it: &str| it.parse::<char>().map_or_else(|_| quote(it), |it| format!("{it:?}"));
    list.into_iter().map(quoted).collect()
}
