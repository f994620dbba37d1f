//! The [`Field`]: the working copy of a board, on which the solvers place lamps.
//!
//! A white cell starts *open*, which means undecided. A *move* marks an open cell with a lamp, or
//! with a *cross* to say that it gets no lamp. A white cell that no lamp lights is *dark*. This
//! file has the field's layout and the questions that can be asked of it. `moves.rs` makes and
//! undoes the moves.
//!
//! The solvers ask these questions millions of times, so the layout is built for speed:
//!
//! - All squares are in one flat list, with a border of walls around the board. A square is named
//!   by its index in that list, its *spot*, and finding its neighbours needs no check for edges.
//! - A *line* is a run of white cells from wall to wall, along a row or down a column. Every white
//!   cell is in two lines. Each line keeps a count of its open cells, so two look-ups show how
//!   many cells could still light a given cell.

mod moves;

use moves::TrailEntry;
pub use moves::{CHOICE, Mark};

use crate::puzzle::{Board, Cell, Pos};

/// The index of a square in a [`Field`].
pub type Spot = usize;

/// A line that holds a lamp stores this value in place of its count of open cells. It is larger
/// than any real count, so one comparison can test for "unlit, and with few open cells".
const LIT: u16 = 1 << 12;

/// What is known about one square.
///
/// The values are powers of 8, so that [`Field::count_around`] can add up the states of four
/// neighbours, and read the count of each state as one octal digit of the sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellState {
    /// The square is a wall, with or without a clue.
    #[default]
    Wall = 0,
    /// The cell is undecided, and may still get a lamp.
    Open = 1,
    Lamp = 8,
    /// The cell gets no lamp, either because it was ruled out or because a lamp lights it.
    Cross = 64,
}

/// The direction in which a line runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    Row,
    Column,
}

/// A run of white cells from wall to wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    /// The leftmost or topmost cell of the line.
    pub first: Spot,
    pub axis: Axis,
}

/// How many of a square's four neighbours hold a lamp, and how many are open.
#[derive(Clone, Copy)]
pub struct Around {
    pub lamps: u8,
    pub open: u8,
}

/// Everything that the field stores about one square.
#[derive(Clone, Copy, Default)]
struct Square {
    state: CellState,
    clue: Option<u8>,
    /// Bit `n` is set if neighbour `n`, in the order of [`Field::neighbours`], is a clue.
    clues_beside: u8,
    /// The first cell of each of the two lines through this cell, indexed by [`Axis`].
    line_start: [u32; 2],
    /// If a line starts at this cell, this holds its count of open cells, or [`LIT`]. It is
    /// indexed by [`Axis`].
    open_in_line: [u16; 2],
}

/// A board with lamps and crosses on it, and the list of moves that put them there.
pub struct Field {
    /// The distance in `squares` from a square to the one below it.
    stride: usize,
    squares: Vec<Square>,
    /// All moves so far, oldest first.
    trail: Vec<TrailEntry>,
    /// How many moves at the start of `trail` the forcing rules have already examined.
    examined: usize,
}

impl Field {
    /// Creates a field on which every white cell of `board` is open.
    pub fn new(board: &Board) -> Self {
        // The border is one row of walls above the board, one below it, and one column on the
        // right. In a flat list, that column is also the left border of the next row.
        let stride = board.width() + 1;
        let mut field = Self {
            stride,
            squares: vec![Square::default(); stride * (board.height() + 2)],
            trail: Vec::with_capacity(board.cells().len()),
            examined: 0,
        };

        for (row, cells) in board.cells().chunks(board.width()).enumerate() {
            for (col, &cell) in cells.iter().enumerate() {
                let spot = field.spot(Pos { row, col });
                match cell {
                    Cell::White => field.add_white_cell(spot),
                    Cell::Wall => {}
                    Cell::Clue(clue) => field.set_clue(spot, clue),
                }
            }
        }
        field
    }

    /// Makes `cell` an open cell, and adds it to its two lines. Cells must be added in row order.
    #[inline(always)]
    fn add_white_cell(&mut self, cell: Spot) {
        self.squares[cell].state = CellState::Open;
        for axis in [Axis::Row, Axis::Column] {
            // The cell continues the line of the previous square, or starts a line after a wall.
            let previous = self.squares[cell - self.step(axis)];
            let line_start = if previous.state == CellState::Open {
                previous.line_start[axis as usize]
            } else {
                cell as u32
            };
            self.squares[cell].line_start[axis as usize] = line_start;
            self.squares[line_start as usize].open_in_line[axis as usize] += 1;
        }
    }

    /// Returns every spot, including those of the border.
    pub fn spots(&self) -> std::ops::Range<Spot> {
        0..self.squares.len()
    }

    /// Returns the spots that pass `test`, in row order.
    pub fn spots_where(&self, test: impl Fn(Spot) -> bool) -> Vec<Spot> {
        // This loop is hot, and a plain `filter` would mispredict many branches. So every spot is
        // written to the next free place, and is overwritten again unless it passes the test.
        let mut spots = vec![0; self.squares.len()];
        let mut kept = 0;
        for spot in self.spots() {
            spots[kept] = spot;
            if test(spot) {
                kept += 1;
            }
        }
        spots.truncate(kept);
        spots
    }

    /// Converts a row and column of the board to a spot.
    pub fn spot(&self, pos: Pos) -> Spot {
        (pos.row + 1) * self.stride + pos.col
    }

    /// Converts a spot to a row and column of the board.
    pub fn pos(&self, spot: Spot) -> Pos {
        Pos { row: spot / self.stride - 1, col: spot % self.stride }
    }

    /// Converts `spots` to rows and columns of the board, and sorts them in row order.
    pub fn positions(&self, spots: impl IntoIterator<Item = Spot>) -> Vec<Pos> {
        let mut positions: Vec<Pos> = spots.into_iter().map(|spot| self.pos(spot)).collect();
        positions.sort_unstable();
        positions
    }

    pub fn state(&self, spot: Spot) -> CellState {
        self.squares[spot].state
    }

    pub fn is_open(&self, spot: Spot) -> bool {
        self.state(spot) == CellState::Open
    }

    pub fn is_lamp(&self, spot: Spot) -> bool {
        self.state(spot) == CellState::Lamp
    }

    /// Returns whether `spot` is a white cell that no lamp lights.
    pub fn is_dark(&self, spot: Spot) -> bool {
        let is_white = self.state(spot) != CellState::Wall;
        let is_unlit = self.open_in_sight(spot) < LIT;
        is_white && is_unlit
    }

    /// Returns every white cell that no lamp lights, in row order.
    pub fn dark_cells(&self) -> Vec<Spot> {
        self.spots_where(|spot| self.is_dark(spot))
    }

    /// Returns every lamp, in row order.
    pub fn lamps(&self) -> Vec<Pos> {
        self.positions(self.spots_where(|spot| self.is_lamp(spot)))
    }

    /// Returns whether every white cell has been decided, so that none is open.
    pub fn is_full(&self) -> bool {
        self.squares.iter().all(|square| square.state != CellState::Open)
    }

    /// Returns the number on `spot`, or `None` if it is a white cell or a plain wall.
    pub fn clue(&self, spot: Spot) -> Option<u8> {
        self.squares[spot].clue
    }

    /// Writes a clue on a wall. This marks no cells, even if the clue forces some.
    pub fn set_clue(&mut self, wall: Spot, clue: u8) {
        self.squares[wall].clue = Some(clue);
        for (direction, neighbour) in self.neighbours(wall).into_iter().enumerate() {
            self.squares[neighbour].clues_beside |= 1 << opposite(direction);
        }
    }

    /// Turns a clue into a plain wall.
    pub fn remove_clue(&mut self, wall: Spot) {
        self.squares[wall].clue = None;
        for (direction, neighbour) in self.neighbours(wall).into_iter().enumerate() {
            self.squares[neighbour].clues_beside &= !(1 << opposite(direction));
        }
    }

    /// Returns the four spots beside `spot`, in the order right, below, left, above.
    pub fn neighbours(&self, spot: Spot) -> [Spot; 4] {
        [spot + 1, spot + self.stride, spot - 1, spot - self.stride]
    }

    pub fn touches_clue(&self, cell: Spot) -> bool {
        self.squares[cell].clues_beside != 0
    }

    /// Returns the neighbours of `cell` that are clues.
    pub fn clues_beside(&self, cell: Spot) -> impl Iterator<Item = Spot> + use<> {
        let neighbours = self.neighbours(cell);
        let mut remaining_bits = self.squares[cell].clues_beside;
        std::iter::from_fn(move || {
            // The lowest set bit is the direction of the next clue. Once no bit is left,
            // `direction` is out of range, which ends the iteration.
            let direction = remaining_bits.trailing_zeros() as usize;
            let clue = *neighbours.get(direction)?;
            // This clears the lowest set bit.
            remaining_bits &= remaining_bits - 1;
            Some(clue)
        })
    }

    /// Counts the lamps and the open cells among the four neighbours of `spot`.
    pub fn count_around(&self, spot: Spot) -> Around {
        // An open cell adds 1 to the sum, a lamp 8 and a cross 64. So the last octal digit counts
        // the open cells, and the digit before it counts the lamps.
        let mut sum = 0;
        for neighbour in self.neighbours(spot) {
            sum += self.state(neighbour) as usize;
        }
        Around { lamps: (sum / 8 % 8) as u8, open: (sum % 8) as u8 }
    }

    /// Returns the two lines through a white cell: first along its row, then down its column.
    pub fn lines(&self, cell: Spot) -> [Line; 2] {
        let [row_start, column_start] = self.squares[cell].line_start;
        [
            Line { first: row_start as Spot, axis: Axis::Row },
            Line { first: column_start as Spot, axis: Axis::Column },
        ]
    }

    /// Returns the number to add to a spot to reach the next square along `axis`.
    pub fn step(&self, axis: Axis) -> usize {
        match axis {
            Axis::Row => 1,
            Axis::Column => self.stride,
        }
    }

    pub fn cells_of(&self, line: Line) -> impl Iterator<Item = Spot> {
        let step = self.step(line.axis);
        std::iter::successors(Some(line.first), move |cell| Some(cell + step))
            .take_while(|&cell| self.state(cell) != CellState::Wall)
    }

    /// Returns the cells from which a lamp would light `cell`. The list contains `cell` itself
    /// twice, because it is in both lines.
    pub fn in_sight(&self, cell: Spot) -> impl Iterator<Item = Spot> {
        let [row, column] = self.lines(cell);
        self.cells_of(row).chain(self.cells_of(column))
    }

    /// Returns the number of open cells in `line`, or [`LIT`] if the line holds a lamp.
    pub fn open_in(&self, line: Line) -> u16 {
        self.squares[line.first].open_in_line[line.axis as usize]
    }

    /// Returns the number of open cells from which a lamp would light `cell`. If `cell` is already
    /// lit, the result is at least [`LIT`], which is more than any real count.
    pub fn open_in_sight(&self, cell: Spot) -> u16 {
        let [row, column] = self.lines(cell);
        let total = self.open_in(row) + self.open_in(column);
        // If the cell itself is open, both of its lines have counted it.
        if self.is_open(cell) { total - 1 } else { total }
    }
}

/// Returns the opposite of a direction. Directions are indices into [`Field::neighbours`].
fn opposite(direction: usize) -> usize {
    (direction + 2) % 4
}
