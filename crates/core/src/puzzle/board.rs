//! The board: a rectangle of white cells and walls, with methods to find a cell's neighbours and
//! the cells that a lamp lights. A board does not store lamps. They are passed as a list of
//! positions.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The content of one square of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// A white cell, which must be lit and may hold a lamp.
    White,
    /// A wall without a number. Walls block light.
    Wall,
    /// A wall with a number from 0 to 4. Exactly that many lamps must be beside it.
    Clue(u8),
}

/// The position of a cell on the board. In JSON it is written as `[row, col]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[usize; 2]", into = "[usize; 2]")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "[row: number, col: number]"))]
pub struct Pos {
    /// The row, counted from 0 at the top.
    pub row: usize,
    /// The column, counted from 0 at the left.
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

/// The reason why [`Board::new`] rejected a size or a list of cells.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A side is 0, or longer than [`Board::MAX_SIDE`].
    #[error("a board is 1 to {} cells a side, and this one is {width}x{height}", Board::MAX_SIDE)]
    Size {
        /// The width that was requested.
        width: usize,
        /// The height that was requested.
        height: usize,
    },
    /// The number of cells does not match the board's size.
    #[error("the board's size needs {expected} cells, and there are {found}")]
    CellCount {
        /// The number of cells that the size requires: the width times the height.
        expected: usize,
        /// The number of cells that were passed.
        found: usize,
    },
    /// A clue is above 4.
    #[error("a clue is 0 to 4, and this board has a {0}")]
    Clue(u8),
}

/// The directions right, down, left and up, each as a change in (row, column).
const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// A Light Up puzzle, without lamps. `Display` prints it as a grid, with `.` for a white cell, `#`
/// for a wall and a digit for a clue.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    width: usize,
    height: usize,
    cells: Vec<Cell>,
}

impl Board {
    /// The longest side that a board may have.
    pub const MAX_SIDE: usize = 500;

    /// Creates a board from its cells, which are listed row by row.
    pub fn new(width: usize, height: usize, cells: Vec<Cell>) -> Result<Self, BoardError> {
        let expected = Self::area(width, height)?;
        let found = cells.len();
        if found != expected {
            return Err(BoardError::CellCount { expected, found });
        }
        for &cell in &cells {
            if let Cell::Clue(clue) = cell
                && clue > 4
            {
                return Err(BoardError::Clue(clue));
            }
        }
        Ok(Self { width, height, cells })
    }

    /// Returns the number of cells in a board of this size, or an error if the size is not allowed.
    /// Call this to validate an untrusted size before allocating memory for its cells.
    pub fn area(width: usize, height: usize) -> Result<usize, BoardError> {
        let sides = 1..=Self::MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) {
            Ok(width * height)
        } else {
            Err(BoardError::Size { width, height })
        }
    }

    /// Parses a size such as `10x14` into (width, height). A single number means a square. The
    /// error is a message for the user.
    #[doc(hidden)]
    pub fn parse_size(text: &str) -> Result<(usize, usize), String> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse()) else {
            return Err("give a width and a height, such as 10x14".into());
        };
        Self::area(width, height).map_err(|error| error.to_string())?;
        Ok((width, height))
    }

    /// Returns the number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Returns the number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Returns all cells, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Returns the cell at `pos`, or `None` if `pos` is outside the board.
    pub fn get(&self, pos: Pos) -> Option<Cell> {
        if self.contains(pos) { Some(self.cells[self.index(pos)]) } else { None }
    }

    /// Returns the index in [`Self::cells`] of the cell at `pos`.
    pub fn index(&self, pos: Pos) -> usize {
        pos.row * self.width + pos.col
    }

    /// Returns the position of the cell that has this index in [`Self::cells`].
    pub fn pos(&self, index: usize) -> Pos {
        Pos { row: index / self.width, col: index % self.width }
    }

    /// Iterates over all cells with their positions, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, Cell)> {
        self.cells.iter().enumerate().map(|(index, &cell)| (self.pos(index), cell))
    }

    /// Returns the positions beside `pos` that are on the board, in the order right, down, left,
    /// up.
    pub fn neighbours(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        DIRECTIONS.into_iter().filter_map(move |direction| self.step(pos, direction))
    }

    /// Returns the white cells that a lamp at `pos` would light, not including `pos` itself. Light
    /// travels in all four directions until it reaches a wall or the edge of the board.
    pub fn seen_from(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        DIRECTIONS.into_iter().flat_map(move |direction| {
            let first = self.step(pos, direction);
            let ray = std::iter::successors(first, move |&at| self.step(at, direction));
            ray.take_while(|&at| self.get(at) == Some(Cell::White))
        })
    }

    /// Returns the position one step from `pos` in a direction, or `None` if that is off the board.
    fn step(&self, pos: Pos, (down, right): (isize, isize)) -> Option<Pos> {
        let row = pos.row.checked_add_signed(down)?;
        let col = pos.col.checked_add_signed(right)?;
        let next = Pos { row, col };
        if self.contains(next) { Some(next) } else { None }
    }

    #[inline]
    fn contains(&self, pos: Pos) -> bool {
        pos.row < self.height && pos.col < self.width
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
