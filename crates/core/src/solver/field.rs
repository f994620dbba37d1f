//! A board part-way to its answer: marks that can be made and undone, and cheap counts of them.
//!
//! Each move goes on a trail with its cause. The trail undoes a wolf without a copy of the board,
//! explains conflicts to the exact solver, and is what the demo replays.

use crate::puzzle::{Board, Cell, Pos};

/// An index into a [`Field`], which has a border of walls so that no step leaves it.
pub type Spot = usize;

/// The cause of a move that no rule forced. It is a spot on the border.
pub const CHOICE: Spot = 0;

/// Added to a line's count of open cells while it holds a lamp, so one comparison asks about both.
const LIT: u16 = 1 << 12;

/// What is known of one square. The values let a sum count open cells and lamps at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellState {
    #[default]
    Wall = 0,
    /// May still get a lamp.
    Open = 1,
    Lamp = 8,
    /// Gets no lamp: a rule or a choice said so, or a lamp lights it.
    Cross = 64,
}

/// A run of white cells from wall to wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub first: Spot,
    /// 0 along a row, 1 down a column.
    pub axis: usize,
}

#[derive(Clone, Copy, Default)]
struct Square {
    mark: CellState,
    clue: Option<u8>,
    /// One bit for each direction in which a clue stands.
    clues_beside: u8,
    /// For each axis, where this cell's line starts.
    first: [u32; 2],
    /// For each axis, the open cells of the line that starts here, plus [`LIT`].
    open: [u16; 2],
}

/// The marks on a board, with the trail of moves that made them.
pub struct Field {
    stride: usize,
    squares: Vec<Square>,
    /// Each marked cell and its cause, oldest first.
    trail: Vec<[u32; 2]>,
    /// How many moves of the trail the rules have looked at.
    settled: usize,
}

impl Field {
    pub fn new(board: &Board) -> Self {
        // One column of walls serves as both the left and the right border.
        let stride = board.width() + 1;
        let mut squares = vec![Square::default(); stride * (board.height() + 2)];
        for (row, cells) in board.cells().chunks(board.width()).enumerate() {
            for (spot, &cell) in ((row + 1) * stride..).zip(cells) {
                match cell {
                    Cell::White => {
                        squares[spot].mark = CellState::Open;
                        for (axis, step) in [1, stride].into_iter().enumerate() {
                            let before = squares[spot - step];
                            let joins = before.mark == CellState::Open;
                            let first = if joins { before.first[axis] } else { spot as u32 };
                            squares[spot].first[axis] = first;
                            squares[first as usize].open[axis] += 1;
                        }
                    }
                    Cell::Wall => {}
                    Cell::Clue(clue) => write_clue(&mut squares, stride, spot, Some(clue)),
                }
            }
        }
        Self { stride, squares, trail: Vec::with_capacity(board.cells().len()), settled: 0 }
    }

    /// Every spot, the border included.
    pub fn spots(&self) -> std::ops::Range<Spot> {
        0..self.squares.len()
    }

    /// The spots that pass `test`, in row order. Branch-free filter; hot path.
    pub fn spots_where(&self, test: impl Fn(Spot) -> bool) -> Vec<Spot> {
        let (mut spots, mut kept) = (vec![0; self.squares.len()], 0);
        for spot in self.spots() {
            spots[kept] = spot;
            kept += usize::from(test(spot));
        }
        spots.truncate(kept);
        spots
    }

    pub fn spot(&self, pos: Pos) -> Spot {
        (pos.row + 1) * self.stride + pos.col
    }

    pub fn pos(&self, spot: Spot) -> Pos {
        Pos { row: spot / self.stride - 1, col: spot % self.stride }
    }

    /// The places of `spots`, in row order.
    pub fn positions(&self, spots: impl IntoIterator<Item = Spot>) -> Vec<Pos> {
        let mut positions: Vec<Pos> = spots.into_iter().map(|spot| self.pos(spot)).collect();
        positions.sort_unstable();
        positions
    }

    pub fn mark(&self, spot: Spot) -> CellState {
        self.squares[spot].mark
    }

    pub fn is_open(&self, spot: Spot) -> bool {
        self.mark(spot) == CellState::Open
    }

    /// Whether `spot` is a white cell that no lamp lights.
    pub fn is_dark(&self, spot: Spot) -> bool {
        (self.mark(spot) != CellState::Wall) & (self.lighters(spot) < LIT)
    }

    /// Every white cell that no lamp lights.
    pub fn dark_cells(&self) -> Vec<Spot> {
        self.spots_where(|spot| self.is_dark(spot))
    }

    /// Whether no cell is open.
    pub fn is_full(&self) -> bool {
        self.squares.iter().all(|square| square.mark != CellState::Open)
    }

    /// A clue that has too few open neighbours, on a field with no lamps.
    pub fn clue_without_room(&self) -> Option<Spot> {
        self.spots().find(|&spot| self.clue(spot).is_some_and(|it| it > self.count_around(spot).1))
    }

    pub fn clue(&self, spot: Spot) -> Option<u8> {
        self.squares[spot].clue
    }

    /// Writes a clue on a wall, or wipes it. The rules do not look at it until asked.
    pub fn set_clue(&mut self, wall: Spot, clue: Option<u8>) {
        write_clue(&mut self.squares, self.stride, wall, clue);
    }

    /// The spots to the right, below, to the left and above.
    pub fn neighbours(&self, spot: Spot) -> [Spot; 4] {
        neighbours(self.stride, spot)
    }

    pub fn touches_clue(&self, cell: Spot) -> bool {
        self.squares[cell].clues_beside != 0
    }

    pub fn clues_beside(&self, cell: Spot) -> impl Iterator<Item = Spot> + use<> {
        let (mut bits, around) = (self.squares[cell].clues_beside, self.neighbours(cell));
        std::iter::from_fn(move || {
            let clue = around.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(*clue)
        })
    }

    /// How many lamps, and how many open cells, stand beside `spot`.
    pub fn count_around(&self, spot: Spot) -> (u8, u8) {
        let sum: usize = self.neighbours(spot).iter().map(|&at| self.mark(at) as usize).sum();
        ((sum / CellState::Lamp as usize % 8) as u8, (sum % 8) as u8)
    }

    /// The row and the column through a white cell.
    pub fn lines(&self, cell: Spot) -> [Segment; 2] {
        let [row, column] = self.squares[cell].first;
        [Segment { first: row as Spot, axis: 0 }, Segment { first: column as Spot, axis: 1 }]
    }

    /// The distance from one cell of `line` to the next.
    pub fn step(&self, line: Segment) -> usize {
        if line.axis == 0 { 1 } else { self.stride }
    }

    pub fn cells_of(&self, line: Segment) -> impl Iterator<Item = Spot> {
        let step = self.step(line);
        std::iter::successors(Some(line.first), move |cell| Some(cell + step))
            .take_while(|&cell| self.mark(cell) != CellState::Wall)
    }

    /// The cells from which a lamp would light `cell`. The cell itself comes twice.
    pub fn in_sight(&self, cell: Spot) -> impl Iterator<Item = Spot> {
        let [row, column] = self.lines(cell);
        self.cells_of(row).chain(self.cells_of(column))
    }

    /// The open cells of a dark line. A lit line counts as more than any line can hold.
    pub fn open_in(&self, line: Segment) -> u16 {
        self.squares[line.first].open[line.axis]
    }

    /// The open cells that could light a dark cell. A lit cell counts as more than any can have.
    pub fn lighters(&self, cell: Spot) -> u16 {
        let [row, column] = self.lines(cell);
        self.open_in(row) + self.open_in(column) - u16::from(self.is_open(cell))
    }

    /// Crosses out an open cell.
    pub fn cross(&mut self, cell: Spot, cause: Spot) {
        self.close(cell, CellState::Cross, cause);
    }

    /// Puts a lamp on an open cell, and crosses out all that it lights. So no two lamps ever clash.
    pub fn place(&mut self, lamp: Spot, cause: Spot) {
        self.close(lamp, CellState::Lamp, cause);
        for line in self.lines(lamp) {
            let (mut cell, step) = (line.first, self.step(line));
            while self.open_in(line) > 0 {
                if self.is_open(cell) {
                    self.cross(cell, lamp);
                }
                cell += step;
            }
            self.squares[line.first].open[line.axis] = LIT;
        }
    }

    /// Puts a lamp or a cross on an open cell, by choice.
    pub fn choose(&mut self, cell: Spot, lamp: bool) {
        if lamp { self.place(cell, CHOICE) } else { self.cross(cell, CHOICE) }
    }

    #[inline(always)]
    fn close(&mut self, cell: Spot, mark: CellState, cause: Spot) {
        debug_assert!(self.is_open(cell));
        self.squares[cell].mark = mark;
        for line in self.lines(cell) {
            self.squares[line.first].open[line.axis] -= 1;
        }
        self.trail.push([cell as u32, cause as u32]);
    }

    /// The number of moves so far: a checkpoint to which [`Self::undo_to`] can return.
    pub fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    pub fn undo_to(&mut self, checkpoint: usize) {
        for index in (checkpoint..self.checkpoint()).rev() {
            let (cell, _) = self.move_at(index);
            self.squares[cell].mark = CellState::Open;
            for line in self.lines(cell) {
                // A line's lamp is undone after the crosses that it made, so the light may go now.
                let open = &mut self.squares[line.first].open[line.axis];
                *open = *open % LIT + 1;
            }
        }
        self.trail.truncate(checkpoint);
        self.settled = self.settled.min(checkpoint);
    }

    /// The cell marked by move `index`, and the clue, dark cell or lamp that caused it.
    pub fn move_at(&self, index: usize) -> (Spot, Spot) {
        let [cell, cause] = self.trail[index];
        (cell as Spot, cause as Spot)
    }

    /// Takes the oldest marked cell that the rules have not looked at.
    pub fn next_unsettled(&mut self) -> Option<Spot> {
        let &[cell, _] = self.trail.get(self.settled)?;
        self.settled += 1;
        Some(cell as Spot)
    }

    pub fn lamps_since(&self, checkpoint: usize) -> impl Iterator<Item = Spot> {
        let cells = self.trail[checkpoint..].iter().map(|&[cell, _]| cell as Spot);
        cells.filter(|&cell| self.mark(cell) == CellState::Lamp)
    }

    /// Every lamp, in row order.
    pub fn lamps(&self) -> Vec<Pos> {
        self.positions(self.spots_where(|spot| self.mark(spot) == CellState::Lamp))
    }
}

fn neighbours(stride: usize, spot: Spot) -> [Spot; 4] {
    [spot + 1, spot + stride, spot - 1, spot - stride]
}

fn write_clue(squares: &mut [Square], stride: usize, wall: Spot, clue: Option<u8>) {
    squares[wall].clue = clue;
    for (direction, cell) in neighbours(stride, wall).into_iter().enumerate() {
        let back = 1 << (direction ^ 2);
        let bits = &mut squares[cell].clues_beside;
        *bits = if clue.is_some() { *bits | back } else { *bits & !back };
    }
}
