//! Making and undoing moves on a [`Field`], the working copy of a board.
//!
//! A *move* marks an *open* (undecided) cell with a lamp, or with a *cross* to say that it gets no
//! lamp. Each move is appended to a list, the *trail*, together with its *cause*: the clue, unlit
//! cell or lamp that forced the move, or [`CHOICE`] if nothing did.
//!
//! The trail has three uses. A search undoes a failed guess with it, and so never copies the
//! board. The exact solver follows the causes to explain a conflict. The demo replays the moves.

use super::{CellState, Field, LIT, Line, Spot};

/// The cause recorded for a move that a solver chose. Spot 0 is in the field's border of walls, so
/// it cannot be confused with a real cause.
pub const CHOICE: Spot = 0;

/// What a move puts on an open cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Mark {
    #[default]
    Lamp,
    Cross,
}

impl Mark {
    pub fn opposite(self) -> Self {
        match self {
            Self::Lamp => Self::Cross,
            Self::Cross => Self::Lamp,
        }
    }
}

/// One move on the trail. The two spots are stored in 32 bits to keep the trail small.
#[derive(Clone, Copy)]
pub(super) struct TrailEntry {
    cell: u32,
    cause: u32,
}

impl Field {
    /// Crosses out an open cell.
    pub fn cross_out(&mut self, cell: Spot, cause: Spot) {
        self.make_move(cell, CellState::Cross, cause);
    }

    /// Puts a lamp on an open cell, and crosses out every open cell that the lamp lights. Because
    /// of those crosses, two lamps on a field can never see each other.
    pub fn place_lamp(&mut self, lamp: Spot, cause: Spot) {
        self.make_move(lamp, CellState::Lamp, cause);
        for line in self.lines(lamp) {
            let step = self.step(line.axis);
            let mut cell = line.first;
            // Each `cross_out` lowers the line's count of open cells, so this loop ends after the
            // last open cell.
            while self.open_in(line) > 0 {
                if self.is_open(cell) {
                    self.cross_out(cell, lamp);
                }
                cell += step;
            }
            // A line with a lamp stores the marker `LIT` in place of that count.
            *self.open_count_mut(line) = LIT;
        }
    }

    /// Puts a lamp or a cross on an open cell, with [`CHOICE`] as the cause.
    pub fn choose(&mut self, cell: Spot, mark: Mark) {
        match mark {
            Mark::Lamp => self.place_lamp(cell, CHOICE),
            Mark::Cross => self.cross_out(cell, CHOICE),
        }
    }

    /// Goes through `cells` in order, and puts a lamp on each one that is still open.
    pub fn place_lamps_where_open(&mut self, cells: &[Spot]) {
        for &cell in cells {
            if self.is_open(cell) {
                self.choose(cell, Mark::Lamp);
            }
        }
    }

    /// Changes the state of an open cell, updates the counts of open cells in its row and column,
    /// and appends the move to the trail.
    #[inline(always)]
    fn make_move(&mut self, cell: Spot, state: CellState, cause: Spot) {
        debug_assert!(self.is_open(cell));
        self.squares[cell].state = state;
        for line in self.lines(cell) {
            *self.open_count_mut(line) -= 1;
        }
        self.trail.push(TrailEntry { cell: cell as u32, cause: cause as u32 });
    }

    /// Returns the count of open cells in `line`, which holds [`LIT`] while the line has a lamp.
    #[inline(always)]
    fn open_count_mut(&mut self, line: Line) -> &mut u16 {
        &mut self.squares[line.first].open_in_line[line.axis as usize]
    }

    /// Returns the number of moves so far. Pass it to [`Self::undo_to`] to come back to this state.
    pub fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    /// Undoes every move that was made after `checkpoint`.
    pub fn undo_to(&mut self, checkpoint: usize) {
        for index in (checkpoint..self.trail.len()).rev() {
            let cell = self.cell_of_move(index);
            self.squares[cell].state = CellState::Open;
            for line in self.lines(cell) {
                // The `%` resets a count of `LIT` to 0. That is safe even when this cell is only
                // a cross, because a lamp and the crosses that it made are always undone together.
                let count = self.open_count_mut(line);
                *count = *count % LIT + 1;
            }
        }
        self.trail.truncate(checkpoint);
        self.examined = self.examined.min(checkpoint);
    }

    /// Returns the cell that the move at `index` of the trail marked.
    pub fn cell_of_move(&self, index: usize) -> Spot {
        self.trail[index].cell as Spot
    }

    /// Returns the cause of the move at `index` of the trail.
    pub fn cause_of_move(&self, index: usize) -> Spot {
        self.trail[index].cause as Spot
    }

    /// Returns the cell of the oldest move that the forcing rules have not examined yet, and counts
    /// that move as examined. Returns `None` when they have examined every move.
    pub fn next_unexamined(&mut self) -> Option<Spot> {
        let entry = self.trail.get(self.examined)?;
        self.examined += 1;
        Some(entry.cell as Spot)
    }

    /// Returns the lamps that were placed after `checkpoint`, oldest first.
    pub fn lamps_since(&self, checkpoint: usize) -> impl Iterator<Item = Spot> {
        let cells = self.trail[checkpoint..].iter().map(|entry| entry.cell as Spot);
        cells.filter(|&cell| self.is_lamp(cell))
    }
}
