//! The decoder turns an optimizer's position into lamps, and repairs the position as it goes.
//!
//! A *position* has one coordinate for each *choice*, which is a clue or a cell that must be
//! decided. A coordinate holds two numbers from 0 to 1. Its *pick* selects one *placement* of lamps
//! for the choice, and its *turn* says how early the choice is made. The decoder makes the choices
//! in the order of their turns. A choice *fails* if no placement works, and the number of failed
//! choices is the position's penalty.
//!
//! The *repair* changes the position, so that the optimizer inherits what the decoder has learnt:
//!
//! - If the picked placement causes a conflict, the decoder tries the others, and writes the one
//!   that works back into the pick.
//! - A choice that fails gets an early turn. When the position is decoded again, that choice is
//!   made before the choices that blocked it.

use super::choice::{Choice, FollowUp, PICK_LAMP};
use super::field::Field;
use super::trace::Decision;
use super::{Coordinate, SolveOptions};
use crate::puzzle::Pos;

/// Says whether clues (stage one) and cells (stage two) are decided by separate positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stages {
    /// A position holds either only clues or only cells.
    Separate,
    /// One position holds both the clues and the cells.
    Joined,
}

/// The result of decoding one position.
pub struct Decoded {
    /// The number of choices that failed.
    pub penalty: usize,
    /// True if a choice failed before any move was made. No other choice is to blame for such a
    /// failure, so the search need not try other positions.
    pub hopeless: bool,
}

/// Decodes the positions for one list of choices.
pub struct Decoder {
    /// Coordinate `n` of a position decides choice `n`.
    pub choices: Vec<Choice>,
    /// The indices of the choices that failed in the last position.
    pub failed: Vec<usize>,
    /// The order in which the last position's choices were made, as keys from [`sort_key`].
    order: Vec<u64>,
    repair: bool,
    /// How many placements the repair may try for one choice.
    max_tries: usize,
    follow_up: FollowUp,
    stages: Stages,
}

impl Decoder {
    /// Creates a decoder with no choices. The caller adds them to [`Self::choices`].
    pub fn new(options: &SolveOptions, stages: Stages) -> Self {
        Self {
            choices: Vec::new(),
            failed: Vec::new(),
            order: Vec::new(),
            repair: options.repair,
            max_tries: if options.design.second_tries { usize::MAX } else { 1 },
            follow_up: if options.preprocess { FollowUp::ApplyRules } else { FollowUp::CheckOnly },
            stages,
        }
    }

    /// Returns the clue or cell of each choice.
    pub fn places(&self, field: &Field) -> Vec<Pos> {
        self.choices.iter().map(|choice| field.pos(choice.at)).collect()
    }

    /// Rescales the turns so that all clues are decided before any cell. The clues get the range
    /// from 0 to 0.5, and the cells the range from 0.5 to 1.
    pub fn put_clues_first(&self, position: &mut [Coordinate]) {
        for (choice, coordinate) in self.choices.iter().zip(position) {
            let offset = if choice.is_on_cell() { 1.0 } else { 0.0 };
            coordinate.turn = (offset + coordinate.turn) / 2.0;
        }
    }

    /// Makes all choices on `field` as `position` says, and leaves the resulting marks there.
    /// Unless the repair is turned off, this also repairs `position`.
    pub fn decode(&mut self, field: &mut Field, position: &mut [Coordinate]) -> Decoded {
        self.order.clear();
        let coordinates = position.iter().enumerate();
        self.order.extend(coordinates.map(|(index, coordinate)| sort_key(coordinate.turn, index)));
        self.order.sort_unstable();

        self.failed.clear();
        if self.repair {
            self.decode_with_repair(field, position)
        } else {
            self.decode_without_repair(field, position)
        }
    }

    /// Makes the choices in `self.order`, and tries only the picked placement for each.
    fn decode_without_repair(&mut self, field: &mut Field, position: &[Coordinate]) -> Decoded {
        let max_tries = 1;
        for &key in &self.order {
            let index = index_in_key(key);
            let choice = &self.choices[index];
            let picked = choice.placement_index(position[index].pick);
            if choice.place(field, picked, max_tries, self.follow_up).is_none() {
                self.failed.push(index);
            }
        }
        Decoded { penalty: self.failed.len(), hopeless: false }
    }

    /// Makes the choices in `self.order`, and repairs `position` as the top of this file describes.
    fn decode_with_repair(&mut self, field: &mut Field, position: &mut [Coordinate]) -> Decoded {
        let start = field.checkpoint();
        let turn_scale = (self.order.len() + 1) as f32;
        let mut hopeless = false;

        for (rank, &key) in self.order.iter().enumerate() {
            let index = index_in_key(key);
            let choice = &self.choices[index];
            let coordinate = &mut position[index];

            // Spacing the turns evenly keeps their order, and leaves a gap before the first one.
            coordinate.turn = (rank + 1) as f32 / turn_scale;

            if self.stages == Stages::Joined && choice.is_on_cell() && !field.is_open(choice.at) {
                // Earlier choices have decided this cell. If a later position leaves it undecided,
                // a lamp is the best first guess.
                coordinate.pick = PICK_LAMP;
                continue;
            }

            let picked = choice.placement_index(coordinate.pick);
            match choice.place(field, picked, self.max_tries, self.follow_up) {
                Some(placed) => coordinate.pick = choice.pick_for(placed),
                None => {
                    // Dividing again moves the failed choice into the gap before the first turn.
                    coordinate.turn /= turn_scale;
                    self.failed.push(index);
                    if field.checkpoint() == start {
                        hopeless = true;
                    }
                }
            }
        }
        Decoded { penalty: self.failed.len(), hopeless }
    }

    /// Describes for the demo what happened to each choice of the last decoded position.
    /// `proposed` is that position before the repair, and `field` must still hold its lamps.
    pub fn decisions(&self, field: &Field, proposed: &[Coordinate]) -> Vec<Decision> {
        let mut decisions = Vec::with_capacity(self.choices.len());
        for (choice, coordinate) in self.choices.iter().zip(proposed) {
            let lamps = choice.cells().iter().copied().filter(|&cell| field.is_lamp(cell));
            decisions.push(Decision {
                at: field.pos(choice.at),
                proposed: field.positions(choice.picked_lamps(coordinate.pick)),
                held: Some(field.positions(lamps)),
                turn: 0,
                number: None,
            });
        }

        for &index in &self.failed {
            decisions[index].held = None;
        }
        for (turn, &key) in self.order.iter().enumerate() {
            decisions[index_in_key(key)].turn = turn;
        }
        decisions
    }
}

/// Packs a choice's turn and index into one integer, because integers are the fastest to sort.
///
/// The turn goes in the high half, so the keys sort by turn and then by index. This works because
/// the bit patterns of non-negative floats have the same order as the floats.
fn sort_key(turn: f32, index: usize) -> u64 {
    (u64::from(turn.to_bits()) << 32) | index as u64
}

/// Returns the index that [`sort_key`] put in the low half of `key`.
fn index_in_key(key: u64) -> usize {
    key as u32 as usize
}
