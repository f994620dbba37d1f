//! Presents a whole board as one function to minimize, for optimizers from other libraries.
//!
//! Our own search splits a board into regions and stages. An outside optimizer knows nothing about
//! those: it passes in one vector of a fixed length (a *position*), and expects one number back
//! (the *fitness*). So here every clue and every undecided cell of the board has a *coordinate*,
//! which is a pair of numbers. The *pick* selects a placement of lamps, and the *turn* says how
//! early that placement is made. The usual *decoder* turns all coordinates into lamps in one pass,
//! and *repairs* a placement that breaks a rule by trying the others.
//!
//! The clues are always decided before the cells, as in our own search. If the two are mixed,
//! random guessing needs about forty times as many evaluations on 14x14 boards.

use super::choice::Choice;
use super::decoder::{Decoder, Stages};
use super::field::Field;
use super::regions::Region;
use super::{Coordinate, SolveOptions};
use crate::puzzle::{Board, Pos};

/// A coordinate is written as its pick, and then its turn.
const NUMBERS_PER_COORDINATE: usize = 2;

/// A board as a function of numbers. [`WholeBoard::evaluate`] returns 0 exactly for its answers.
pub struct WholeBoard {
    field: Field,
    /// The checkpoint of `field` after preprocessing. Each evaluation first undoes all later moves.
    start: usize,
    decoder: Decoder,
    /// The last evaluated position, after its repair.
    position: Vec<Coordinate>,
}

/// The board breaks a rule before any choice is made, so there is nothing to search.
#[derive(Debug, thiserror::Error)]
#[error("the board has no answer, because the rules cannot be met at {0}")]
pub struct NoAnswer(Pos);

/// Says why a list of numbers is not a valid position.
#[derive(Debug, thiserror::Error)]
pub enum PositionError {
    #[error("the position has {found} numbers, and this problem takes {expected}")]
    Length { expected: usize, found: usize },
    #[error("the position has NaN at index {index}; give a number from 0 to 1")]
    NotANumber { index: usize },
}

impl WholeBoard {
    /// Prepares `board` for evaluations. The options `preprocess` and `repair` apply, and those
    /// that control a search are ignored.
    pub fn new(board: &Board, options: &SolveOptions) -> Result<Self, NoAnswer> {
        let mut field = Field::new(board);
        if let Err(conflict) = field.prepare(options.preprocess) {
            return Err(NoAnswer(field.pos(conflict.0)));
        }

        let region = Region::whole(&field);
        let mut decoder = Decoder::new(options, Stages::Joined);
        for &clue in &region.clues {
            decoder.choices.push(Choice::around_clue(&field, clue));
        }
        for &cell in &region.cells {
            if field.is_open(cell) {
                decoder.choices.push(Choice::on_cell(cell));
            }
        }
        let position = vec![Coordinate::default(); decoder.choices.len()];
        Ok(Self { start: field.checkpoint(), field, decoder, position })
    }

    /// Returns how many numbers a position has, which is 0 if preprocessing has solved the board.
    pub fn dimension(&self) -> usize {
        self.position.len() * NUMBERS_PER_COORDINATE
    }

    /// Returns the clue or cell of each coordinate: first the clues in row order, and then the
    /// cells.
    pub fn places(&self) -> Vec<Pos> {
        self.decoder.places(&self.field)
    }

    /// Turns a position into lamps, and returns its fitness. That is 0 for an answer, and otherwise
    /// the number of coordinates whose lamps could not be placed.
    pub fn evaluate(&mut self, numbers: &[f64]) -> Result<f64, PositionError> {
        read_position(numbers, &mut self.position)?;
        self.decoder.put_clues_first(&mut self.position);
        self.field.undo_to(self.start);
        let failures = self.decoder.decode(&mut self.field, &mut self.position).penalty;

        // Without the repair, one coordinate can fail while the others still decide every cell.
        // The decoder never keeps lamps that break a rule, so a full field is an answer anyway.
        Ok(if self.field.is_full() { 0.0 } else { failures as f64 })
    }

    /// Returns the lamps of the last position and those of preprocessing, in row order.
    pub fn lamps(&self) -> Vec<Pos> {
        self.field.lamps()
    }

    /// Returns the last position after its repair. Our own optimizers learn from repaired
    /// positions, and this lets an outside optimizer do the same.
    pub fn repaired(&self) -> &[Coordinate] {
        &self.position
    }
}

/// Fills `position` from a flat list of numbers, and clips each number to the range from 0 to 1.
pub fn read_position(numbers: &[f64], position: &mut [Coordinate]) -> Result<(), PositionError> {
    let expected = position.len() * NUMBERS_PER_COORDINATE;
    if numbers.len() != expected {
        return Err(PositionError::Length { expected, found: numbers.len() });
    }
    if let Some(index) = numbers.iter().position(|number| number.is_nan()) {
        return Err(PositionError::NotANumber { index });
    }

    // `abs` turns -0.0 into 0.0. The decoder sorts turns by their bits, so -0.0 would come last.
    let clip = |number: f64| number.clamp(0.0, 1.0).abs() as f32;
    for (coordinate, pair) in position.iter_mut().zip(numbers.chunks(NUMBERS_PER_COORDINATE)) {
        *coordinate = Coordinate { pick: clip(pair[0]), turn: clip(pair[1]) };
    }
    Ok(())
}

/// Returns a position as a flat list of numbers. This is the inverse of [`read_position`].
pub fn position_numbers(position: &[Coordinate]) -> Vec<f64> {
    position
        .iter()
        .flat_map(|coordinate| [coordinate.pick, coordinate.turn])
        .map(f64::from)
        .collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::puzzle::Difficulty;
    use crate::solver::{Rng, generate, seeded_rng};

    const BOARDS: u64 = 20;
    const POSITIONS_PER_BOARD: u64 = 100;

    /// Evaluates random positions on small boards, and checks each result against the rule checker.
    /// Returns how many of the positions were answers.
    fn check_random_positions(options: &SolveOptions, rng: &mut Rng) -> u64 {
        let mut answers = 0;
        let sides = [2, 3, 5, 7].into_iter().cycle();
        for (seed, side) in (0..BOARDS).zip(sides) {
            let difficulty = if side < 7 { Difficulty::Easy } else { Difficulty::Hard };
            let board = generate(side, side, difficulty, seed).unwrap();
            let mut whole = WholeBoard::new(&board, options).unwrap();

            for _ in 0..POSITIONS_PER_BOARD {
                // Some of the numbers are out of range on purpose.
                let numbers: Vec<f64> =
                    (0..whole.dimension()).map(|_| rng.random_range(-0.2..1.2)).collect();
                let is_answer = whole.evaluate(&numbers).unwrap() == 0.0;
                assert_eq!(is_answer, board.check(&whole.lamps()).is_ok(), "{board}");
                if is_answer {
                    answers += 1;
                }
            }
        }
        answers
    }

    #[test]
    fn the_fitness_is_zero_exactly_when_the_rule_checker_accepts_the_lamps() {
        let mut rng = seeded_rng(1);
        for preprocess in [true, false] {
            for repair in [true, false] {
                let options = SolveOptions { preprocess, repair, ..SolveOptions::default() };
                let answers = check_random_positions(&options, &mut rng);
                assert!(answers > 0, "no position was an answer");
                assert!(answers < BOARDS * POSITIONS_PER_BOARD, "every position was an answer");
            }
        }
    }

    #[test]
    fn a_board_that_breaks_a_rule_from_the_start_is_refused() {
        // The 1 in the top left corner has no white neighbour.
        let board: Board = "1#\n#.".parse().unwrap();
        for preprocess in [true, false] {
            let options = SolveOptions { preprocess, ..SolveOptions::default() };
            let error = WholeBoard::new(&board, &options).err().unwrap();
            assert!(error.to_string().ends_with("row 0, column 0"), "{error}");
        }
    }

    #[test]
    fn numbers_are_clipped_and_a_negative_zero_loses_its_sign() {
        let mut position = [Coordinate::default(); 2];
        read_position(&[-3.0, -0.0, f64::INFINITY, 0.5], &mut position).unwrap();
        assert_eq!(position_numbers(&position), [0.0, 0.0, 1.0, 0.5]);
        // `==` cannot tell -0.0 from 0.0, so compare the bits.
        assert_eq!(position[0].turn.to_bits(), 0.0_f32.to_bits());
    }
}
