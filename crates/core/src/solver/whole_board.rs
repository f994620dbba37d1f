//! A whole board as one function of numbers, for optimizers that own their loop.
//!
//! Our own search splits a board into regions and stages, which an optimizer from another library
//! knows nothing about. It wants one vector of a fixed length, and one number back. So here every
//! clue and every open cell of the board has a coordinate, and one pass of the usual decoder turns
//! them all into lamps. The pass decides the clues before the cells, as the two stages do. With the
//! turns of both mixed, random guessing needs some forty times as many evaluations on 14x14 boards.

use super::decoder::{Choice, Decoder};
use super::field::Field;
use super::regions::Region;
use super::{Coordinate, SolveOptions};
use crate::puzzle::{Board, Pos};

/// A coordinate is written as its pick, and then its turn.
const NUMBERS_PER_COORDINATE: usize = 2;

/// A board whose answers are the points at which [`WholeBoard::evaluate`] gives 0.
pub struct WholeBoard {
    field: Field,
    /// The field after preprocessing, from which each position is decoded.
    start: usize,
    decoder: Decoder,
    /// The last position, as the decoder left it.
    position: Vec<Coordinate>,
}

/// The board breaks a rule before any choice is made, so there is nothing to search.
#[derive(Debug, thiserror::Error)]
#[error("the board has no answer, because the rules cannot be met at {0}")]
pub struct NoAnswer(Pos);

/// Why some numbers are no position.
#[derive(Debug, thiserror::Error)]
pub enum PositionError {
    #[error("the position has {found} numbers, and this problem takes {expected}")]
    Length { expected: usize, found: usize },
    #[error("the position has NaN at index {index}; give a number from 0 to 1")]
    NotANumber { index: usize },
}

impl WholeBoard {
    /// Of the options, only `preprocess` and `repair` matter.
    pub fn new(board: &Board, options: &SolveOptions) -> Result<Self, NoAnswer> {
        let mut field = Field::new(board);
        if let Err(conflict) = field.prepare(options.preprocess) {
            return Err(NoAnswer(field.pos(conflict.0)));
        }
        let region = Region::whole(&field);
        let mut decoder = Decoder::new(options, true);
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

    /// How many numbers a position has. It is 0 if preprocessing has finished the board.
    pub fn dimension(&self) -> usize {
        self.position.len() * NUMBERS_PER_COORDINATE
    }

    /// The clue or cell of each coordinate: first the clues in row order, and then the cells.
    pub fn places(&self) -> Vec<Pos> {
        self.decoder.places(&self.field)
    }

    /// Decodes a position, and counts the coordinates for which no placement held.
    pub fn evaluate(&mut self, numbers: &[f64]) -> Result<f64, PositionError> {
        read_position(numbers, &mut self.position)?;
        self.decoder.put_clues_first(&self.field, &mut self.position);
        self.field.undo_to(self.start);
        let failures = self.decoder.decode(&mut self.field, &mut self.position).penalty;
        // Without repair a placement can fail, and yet the others decide every cell. The field
        // never holds a conflict, so those lamps are an answer.
        Ok(if self.field.is_full() { 0.0 } else { failures as f64 })
    }

    /// The lamps of the last position and those of preprocessing, in row order.
    pub fn lamps(&self) -> Vec<Pos> {
        self.field.lamps()
    }

    /// The last position as the decoder repaired it, which is what our own optimizers are told.
    pub fn repaired(&self) -> &[Coordinate] {
        &self.position
    }
}

/// Fills `position` from its numbers, and clips each to the range from 0 to 1.
pub fn read_position(numbers: &[f64], position: &mut [Coordinate]) -> Result<(), PositionError> {
    let expected = position.len() * NUMBERS_PER_COORDINATE;
    if numbers.len() != expected {
        return Err(PositionError::Length { expected, found: numbers.len() });
    }
    if let Some(index) = numbers.iter().position(|number| number.is_nan()) {
        return Err(PositionError::NotANumber { index });
    }
    // `clamp` keeps -0.0, which the decoder would sort behind every other turn.
    let clip = |number: f64| number.clamp(0.0, 1.0).abs() as f32;
    for (coordinate, pair) in position.iter_mut().zip(numbers.chunks(NUMBERS_PER_COORDINATE)) {
        *coordinate = Coordinate { pick: clip(pair[0]), turn: clip(pair[1]) };
    }
    Ok(())
}

/// The numbers of a position. This is the inverse of [`read_position`].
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
    use crate::solver::{generate, rng};

    fn options(preprocess: bool, repair: bool) -> SolveOptions {
        SolveOptions { preprocess, repair, ..SolveOptions::default() }
    }

    #[test]
    fn the_fitness_is_zero_exactly_when_the_rule_checker_accepts_the_lamps() {
        let rng = &mut rng(1);
        for (preprocess, repair) in [(true, true), (true, false), (false, true), (false, false)] {
            let mut answers = 0;
            for (seed, side) in (0..20).zip([2, 3, 5, 7].into_iter().cycle()) {
                let difficulty = if side < 7 { Difficulty::Easy } else { Difficulty::Hard };
                let board = generate(side, side, difficulty, seed).unwrap();
                let mut whole = WholeBoard::new(&board, &options(preprocess, repair)).unwrap();
                for _ in 0..100 {
                    let numbers: Vec<f64> =
                        (0..whole.dimension()).map(|_| rng.random_range(-0.2..1.2)).collect();
                    let is_answer = whole.evaluate(&numbers).unwrap() == 0.0;
                    assert_eq!(is_answer, board.check(&whole.lamps()).is_ok(), "{board}");
                    answers += usize::from(is_answer);
                }
            }
            assert!((1..2000).contains(&answers), "both kinds were seen: {answers}");
        }
    }

    #[test]
    fn a_board_that_breaks_a_rule_from_the_start_is_refused() {
        let board: Board = "1#\n#.".parse().unwrap();
        for preprocess in [true, false] {
            let error = WholeBoard::new(&board, &options(preprocess, true)).err().unwrap();
            assert!(error.to_string().ends_with("row 0, column 0"), "{error}");
        }
    }

    #[test]
    fn numbers_are_clipped_and_a_negative_zero_goes_first() {
        let mut position = [Coordinate::default(); 2];
        read_position(&[-3.0, -0.0, f64::INFINITY, 0.5], &mut position).unwrap();
        assert_eq!(position_numbers(&position), [0.0, 0.0, 1.0, 0.5]);
        assert_eq!(position[0].turn.to_bits(), 0);
    }
}
