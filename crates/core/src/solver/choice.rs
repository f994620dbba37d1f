//! A [`Choice`] is one decision of a search: where the lamps go around a clue, or whether a single
//! cell gets a lamp.
//!
//! A choice covers up to four cells that were *open* (undecided) when it was created. A *placement*
//! is one way to put lamps on those cells, and the other cells are crossed out. A placement is
//! stored as a bit mask: bit `n` is set if cell `n` gets a lamp. For example, a 2 with three open
//! neighbours has the placements `0b011`, `0b101` and `0b110`.
//!
//! An optimizer selects a placement with a *pick*, a number from 0 to 1. That range is divided
//! into equal parts, one for each placement.

use super::field::{Field, Mark, Spot};

/// Entry `n` lists all placements of `n` lamps on four cells. Each list is in ascending order, so
/// the placements that use only the first few cells come first.
const PLACEMENTS_BY_LAMP_COUNT: [&[u8]; 5] = [
    &[0b0000],
    &[0b0001, 0b0010, 0b0100, 0b1000],
    &[0b0011, 0b0101, 0b0110, 0b1001, 0b1010, 0b1100],
    &[0b0111, 0b1011, 0b1101, 0b1110],
    &[0b1111],
];

/// The two placements on a single cell: first a lamp, then no lamp.
const PLACEMENTS_ON_CELL: &[u8] = &[0b1, 0b0];

/// The pick that selects the lamp in a choice on a single cell.
pub const PICK_LAMP: f32 = 0.25;

/// Says what follows after a placement is made.
#[derive(Clone, Copy)]
pub enum FollowUp {
    /// The forcing rules add every mark that the placement implies, and report any conflict.
    ApplyRules,
    /// The placement is only checked for an immediate conflict.
    CheckOnly,
}

/// A few cells, and the ways to put lamps on them.
pub struct Choice {
    /// The clue or the cell that this choice is about.
    pub at: Spot,
    /// The cells that the choice covers. Only the first `cell_count` entries are in use.
    cells: [Spot; 4],
    cell_count: usize,
    placements: &'static [u8],
}

impl Choice {
    /// Creates the choice of which open neighbours of `clue` get the lamps that it still needs.
    pub fn around_clue(field: &Field, clue: Spot) -> Self {
        // To avoid a branch, every neighbour is written to the next free place, but only an open
        // one is counted.
        let mut cells = [0; 4];
        let mut cell_count = 0;
        for cell in field.neighbours(clue) {
            cells[cell_count] = cell;
            if field.is_open(cell) {
                cell_count += 1;
            }
        }

        let wanted = field.clue(clue).unwrap_or(0);
        let needed = wanted.saturating_sub(field.count_around(clue).lamps);
        let on_four_cells = PLACEMENTS_BY_LAMP_COUNT[usize::from(needed)];
        // A placement fits if it sets only the lowest `cell_count` bits.
        let fitting = on_four_cells.partition_point(|&placement| placement < (1 << cell_count));
        Self { at: clue, cells, cell_count, placements: &on_four_cells[..fitting] }
    }

    /// Creates the choice of whether an open cell gets a lamp.
    pub fn on_cell(cell: Spot) -> Self {
        Self { at: cell, cells: [cell; 4], cell_count: 1, placements: PLACEMENTS_ON_CELL }
    }

    /// Returns true for a choice on a single cell, and false for a choice around a clue.
    pub fn is_on_cell(&self) -> bool {
        self.at == self.cells[0]
    }

    pub fn cells(&self) -> &[Spot] {
        &self.cells[..self.cell_count]
    }

    /// Returns the index of the placement that `pick` selects. A pick outside the range from 0 to 1
    /// selects the first or the last placement.
    pub fn placement_index(&self, pick: f32) -> usize {
        let count = self.placements.len();
        let index = (pick * count as f32) as usize;
        index.min(count.saturating_sub(1))
    }

    /// Returns the pick in the middle of the range that selects the placement at `index`.
    pub fn pick_for(&self, index: usize) -> f32 {
        (index as f32 + 0.5) / self.placements.len() as f32
    }

    /// Returns the cells on which the placement that `pick` selects has its lamps.
    pub fn picked_lamps(&self, pick: f32) -> Vec<Spot> {
        let Some(&placement) = self.placements.get(self.placement_index(pick)) else {
            return Vec::new();
        };
        let mut lamps = Vec::new();
        for (bit, &cell) in self.cells().iter().enumerate() {
            if has_bit(placement, bit) {
                lamps.push(cell);
            }
        }
        lamps
    }

    /// Makes the first placement that causes no conflict on `field`, and returns its index.
    ///
    /// This tries at most `max_tries` placements, starting at the index `first` and wrapping around
    /// at the end of the list. If all of them fail, it returns `None` and leaves `field` unchanged.
    pub fn place(
        &self,
        field: &mut Field,
        first: usize,
        max_tries: usize,
        follow_up: FollowUp,
    ) -> Option<usize> {
        let current = self.current_state(field);
        let before = field.checkpoint();

        let mut index = first;
        for _ in 0..max_tries.min(self.placements.len()) {
            let placement = self.placements[index];
            if current.agrees_with(placement) {
                self.mark_open_cells(field, placement, current.open);
                let outcome = match follow_up {
                    FollowUp::ApplyRules => field.propagate(),
                    FollowUp::CheckOnly => field.find_conflict(),
                };
                if outcome.is_ok() {
                    return Some(index);
                }
                field.undo_to(before);
            }
            index = if index + 1 == self.placements.len() { 0 } else { index + 1 };
        }
        None
    }

    /// Looks up which cells of this choice hold a lamp on `field`, and which are still open.
    fn current_state(&self, field: &Field) -> CellMasks {
        let mut masks = CellMasks { lamps: 0, open: 0 };
        for (bit, &cell) in self.cells().iter().enumerate() {
            if field.is_lamp(cell) {
                masks.lamps |= 1 << bit;
            }
            if field.is_open(cell) {
                masks.open |= 1 << bit;
            }
        }
        masks
    }

    /// Puts a lamp or a cross, as `placement` says, on each cell whose bit is set in `open`.
    fn mark_open_cells(&self, field: &mut Field, placement: u8, open: u8) {
        // The neighbours of a clue never see each other, so a lamp on one leaves the others open.
        for (bit, &cell) in self.cells().iter().enumerate() {
            if has_bit(open, bit) {
                let mark = if has_bit(placement, bit) { Mark::Lamp } else { Mark::Cross };
                field.choose(cell, mark);
            }
        }
    }
}

/// The state of a choice's cells, some of which earlier choices may have decided already. Each
/// mask has one bit for each cell, as a placement has.
#[derive(Clone, Copy)]
struct CellMasks {
    lamps: u8,
    open: u8,
}

impl CellMasks {
    /// Returns whether `placement` matches the cells that are already decided.
    fn agrees_with(self, placement: u8) -> bool {
        let decided = !self.open;
        (placement & decided) == self.lamps
    }
}

fn has_bit(mask: u8, bit: usize) -> bool {
    (mask >> bit) & 1 == 1
}
