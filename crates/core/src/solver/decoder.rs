//! Turns a position into lamps, and repairs the position on the way.

use super::field::{CellState, Field, Spot};
use super::trace::Decision;
use super::{Coordinate, SolveOptions};
use crate::puzzle::Pos;

/// What one coordinate decides: some open cells, and the ways to put lamps on them.
pub struct Choice {
    /// The clue or the cell.
    pub at: Spot,
    cells: [Spot; 4],
    len: usize,
    /// One bit for each of `cells`.
    placements: &'static [u8],
}

impl Choice {
    /// Stage one: which open neighbours of a clue get the lamps that it still needs.
    pub fn around_clue(field: &Field, clue: Spot) -> Self {
        // Each list rises, so the placements on the first few cells come first.
        const BY_LAMPS: [&[u8]; 5] =
            [&[0], &[1, 2, 4, 8], &[3, 5, 6, 9, 10, 12], &[7, 11, 13, 14], &[15]];
        let (mut cells, mut len) = ([0; 4], 0);
        for cell in field.neighbours(clue) {
            cells[len] = cell;
            len += usize::from(field.is_open(cell));
        }
        let needed = field.clue(clue).unwrap_or(0).saturating_sub(field.count_around(clue).0);
        let all = BY_LAMPS[usize::from(needed)];
        Self {
            at: clue,
            cells,
            len,
            placements: &all[..all.partition_point(|&lamps| lamps < 1 << len)],
        }
    }

    /// Stage two: whether an open cell gets a lamp.
    pub fn on_cell(cell: Spot) -> Self {
        Self { at: cell, cells: [cell; 4], len: 1, placements: &[1, 0] }
    }

    /// The number of the placement that a coordinate picks.
    fn number(&self, coordinate: Coordinate) -> usize {
        let count = self.placements.len();
        ((coordinate.pick * count as f32) as usize).min(count.saturating_sub(1))
    }

    /// The lamps of that placement.
    fn lamps(&self, coordinate: Coordinate) -> impl Iterator<Item = Spot> {
        let placement = self.placements.get(self.number(coordinate)).copied().unwrap_or(0);
        (0..self.len).filter(move |bit| placement >> bit & 1 == 1).map(|bit| self.cells[bit])
    }

    /// Makes the first of the placements `numbers` that holds.
    fn make(
        &self,
        field: &mut Field,
        mut numbers: impl Iterator<Item = usize>,
        forcing: bool,
    ) -> Option<usize> {
        let cells = &self.cells[..self.len];
        let (mut lamps, mut open) = (0, 0);
        for (bit, &cell) in cells.iter().enumerate() {
            lamps |= u8::from(field.mark(cell) == CellState::Lamp) << bit;
            open |= u8::from(field.is_open(cell)) << bit;
        }
        let before = field.checkpoint();
        numbers.find(|&number| {
            let placement = self.placements[number];
            if placement & !open != lamps {
                return false;
            }
            // The neighbours of a clue never see each other, so the open ones stay open.
            for (bit, &cell) in cells.iter().enumerate().filter(|(bit, _)| open >> bit & 1 == 1) {
                field.choose(cell, placement >> bit & 1 == 1);
            }
            let outcome = if forcing { field.propagate() } else { field.verify() };
            outcome.inspect_err(|_| field.undo_to(before)).is_ok()
        })
    }
}

/// What decoding a position found.
pub struct Decoded {
    /// The coordinates for which no placement held.
    pub penalty: usize,
    /// One failed before any move was made, so every other position will fail too.
    pub hopeless: bool,
}

pub struct Decoder {
    /// One for each coordinate.
    pub choices: Vec<Choice>,
    /// Each coordinate's turn in the high half, and its index in the low half.
    order: Vec<u64>,
    /// The coordinates of the last position for which no placement held.
    pub failed: Vec<usize>,
    repair: bool,
    /// How many placements of one coordinate are tried, at most.
    tries: usize,
    /// Whether the three rules follow each placement, or it is only checked for a conflict.
    forcing: bool,
    /// Whether a position holds both clues and cells.
    is_joined: bool,
}

impl Decoder {
    pub fn new(options: &SolveOptions, is_joined: bool) -> Self {
        Self {
            choices: Vec::new(),
            order: Vec::new(),
            failed: Vec::new(),
            repair: options.repair,
            tries: if options.design.second_tries { usize::MAX } else { 1 },
            forcing: options.preprocess,
            is_joined,
        }
    }

    /// The clue or cell of each coordinate.
    pub fn places(&self, field: &Field) -> Vec<Pos> {
        self.choices.iter().map(|choice| field.pos(choice.at)).collect()
    }

    /// Moves the cells' turns behind those of the clues, and keeps the order within each kind.
    pub fn put_clues_first(&self, field: &Field, position: &mut [Coordinate]) {
        for (choice, coordinate) in self.choices.iter().zip(position) {
            let is_cell = field.clue(choice.at).is_none();
            coordinate.turn = (f32::from(is_cell) + coordinate.turn) / 2.0;
        }
    }

    /// Makes each coordinate's placement in its turn, and leaves the moves on `field`.
    ///
    /// Where a placement ends in a conflict, the next is tried, and the one that holds is written
    /// back. A coordinate with none left gets an early turn, so that a position that inherits it
    /// settles it before the choices that stood in its way.
    pub fn decode(&mut self, field: &mut Field, position: &mut [Coordinate]) -> Decoded {
        self.order.clear();
        let turns = position.iter().map(|coordinate| u64::from(coordinate.turn.to_bits()));
        self.order.extend(turns.zip(0..).map(|(turn, index)| turn << 32 | index));
        self.order.sort_unstable();

        let start = field.checkpoint();
        let mut hopeless = false;
        self.failed.clear();
        for (rank, index) in self.order.iter().map(|&key| key as u32 as usize).enumerate() {
            let choice = &self.choices[index];
            let coordinate = &mut position[index];
            let first = choice.number(*coordinate);
            let count = choice.placements.len();
            if !self.repair {
                if choice.make(field, first..count.min(first + 1), self.forcing).is_none() {
                    self.failed.push(index);
                }
                continue;
            }
            coordinate.turn = (rank + 1) as f32 / (self.order.len() + 1) as f32;
            if self.is_joined && choice.at == choice.cells[0] && !field.is_open(choice.at) {
                // Other choices have settled this cell. Should they leave it dark, it tries a lamp first.
                coordinate.pick = 0.25;
                continue;
            }
            let numbers = (first..count).chain(0..first).take(self.tries);
            match choice.make(field, numbers, self.forcing) {
                Some(held) => coordinate.pick = (held as f32 + 0.5) / count as f32,
                None => {
                    coordinate.turn /= (self.order.len() + 1) as f32;
                    self.failed.push(index);
                    hopeless |= field.checkpoint() == start;
                }
            }
        }
        Decoded { penalty: self.failed.len(), hopeless }
    }

    /// What became of the last position, which was `proposed`, and whose lamps are on `field`.
    pub fn decisions(&self, field: &Field, proposed: &[Coordinate]) -> Vec<Decision> {
        let decision = |(choice, &coordinate): (&Choice, _)| {
            let cells = choice.cells[..choice.len].iter().copied();
            Decision {
                at: field.pos(choice.at),
                turn: 0,
                number: None,
                proposed: field.positions(choice.lamps(coordinate)),
                held: Some(
                    field.positions(cells.filter(|&cell| field.mark(cell) == CellState::Lamp)),
                ),
            }
        };
        let mut decisions: Vec<_> = self.choices.iter().zip(proposed).map(decision).collect();
        self.failed.iter().for_each(|&index| decisions[index].held = None);
        for (turn, &key) in self.order.iter().enumerate() {
            decisions[key as u32 as usize].turn = turn;
        }
        decisions
    }
}
