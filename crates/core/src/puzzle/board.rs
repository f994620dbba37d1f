//! The board and its geometry.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What stands on one square of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// Must be lit, and may hold a lamp.
    White,
    /// Stops light.
    Wall,
    /// A wall with exactly this many lamps beside it, 0 to 4.
    Clue(u8),
}

/// A place on the board, counted from 0. In JSON it is `[row, col]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[usize; 2]", into = "[usize; 2]")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "[row: number, col: number]"))]
pub struct Pos {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub col: usize,
}

impl From<[usize; 2]> for Pos {
    fn from([row, col]: [usize; 2]) -> Self {
        Self { row, col }
    }
}

impl From<Pos> for [usize; 2] {
    fn from(pos: Pos) -> Self {
        [pos.row, pos.col]
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.col)
    }
}

/// Why some cells make no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A side is 0, or longer than [`Board::MAX_SIDE`].
    #[error("a board is 1 to {} cells a side, and this one is {width}x{height}", Board::MAX_SIDE)]
    Size {
        /// The width asked for.
        width: usize,
        /// The height asked for.
        height: usize,
    },
    /// The cells do not fill the rectangle.
    #[error("the board's size needs {expected} cells, and there are {found}")]
    CellCount {
        /// Width times height.
        expected: usize,
        /// The cells given.
        found: usize,
    },
    /// A clue is above 4.
    #[error("a clue is 0 to 4, and this board has a {0}")]
    Clue(u8),
}

/// Right, down, left and up, as steps in (row, column).
const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// A Light Up puzzle, without lamps. It displays as a plain grid.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    width: usize,
    height: usize,
    cells: Vec<Cell>,
}

impl Board {
    /// The longest side that a board may have.
    pub const MAX_SIDE: usize = 500;

    /// Makes a board from its cells, row by row.
    pub fn new(width: usize, height: usize, cells: Vec<Cell>) -> Result<Self, BoardError> {
        let (expected, found) = (Self::area(width, height)?, cells.len());
        if found != expected {
            return Err(BoardError::CellCount { expected, found });
        }
        if let Some(&Cell::Clue(clue)) = cells.iter().find(|cell| matches!(cell, Cell::Clue(5..))) {
            return Err(BoardError::Clue(clue));
        }
        Ok(Self { width, height, cells })
    }

    /// The number of cells in a board of this size, if the size is allowed. Ask before allocating.
    pub fn area(width: usize, height: usize) -> Result<usize, BoardError> {
        let sides = 1..=Self::MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) {
            Ok(width * height)
        } else {
            Err(BoardError::Size { width, height })
        }
    }

    /// Reads a width and a height from text such as `10x14`, or one number for a square.
    #[doc(hidden)]
    pub fn parse_size(text: &str) -> Result<(usize, usize), String> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse()) else {
            return Err("give a width and a height, such as 10x14".into());
        };
        Self::area(width, height).map_err(|error| error.to_string())?;
        Ok((width, height))
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cell at `pos`, or `None` off the board.
    pub fn get(&self, pos: Pos) -> Option<Cell> {
        (pos.row < self.height && pos.col < self.width).then(|| self.cells[self.index(pos)])
    }

    /// Where `pos` stands in [`Self::cells`].
    pub fn index(&self, pos: Pos) -> usize {
        pos.row * self.width + pos.col
    }

    /// The inverse of [`Self::index`].
    pub fn pos(&self, index: usize) -> Pos {
        Pos { row: index / self.width, col: index % self.width }
    }

    /// Every cell with its place, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, Cell)> {
        self.cells.iter().enumerate().map(|(index, &cell)| (self.pos(index), cell))
    }

    /// The places beside `pos`, in the order right, down, left, up.
    pub fn neighbours(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        DIRECTIONS.into_iter().filter_map(move |direction| self.step(pos, direction))
    }

    /// The white cells that a lamp at `pos` lights, apart from its own.
    pub fn seen_from(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        DIRECTIONS.into_iter().flat_map(move |direction| {
            std::iter::successors(self.step(pos, direction), move |&at| self.step(at, direction))
                .take_while(|&at| self.get(at) == Some(Cell::White))
        })
    }

    fn step(&self, pos: Pos, (down, right): (isize, isize)) -> Option<Pos> {
        let row = pos.row.checked_add_signed(down)?;
        let col = pos.col.checked_add_signed(right)?;
        (row < self.height && col < self.width).then_some(Pos { row, col })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in self.cells.chunks(self.width) {
            for cell in row {
                match cell {
                    Cell::White => f.write_str(".")?,
                    Cell::Wall => f.write_str("#")?,
                    Cell::Clue(clue) => write!(f, "{clue}")?,
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
