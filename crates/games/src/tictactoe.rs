//! Tic-tac-toe, with four strategies for the computer.
//!
//! Three of the strategies come from a paper, and do not look ahead. They give each line (a row, a
//! column or a diagonal) a score from the marks in it, and play in the line whose score they
//! prefer. The fourth strategy is minimax, which plays perfectly. An [`Audit`] shows how well a
//! strategy does, by playing it against every possible opponent.
//!
//! Cells are numbered from 0 to 8 in reading order.

use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};

/// The cells of the three rows, the three columns and the two diagonals.
const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// The points that a line scores for each mark of the player who is to move.
const OWN_MARK: i32 = 10;
/// The points that a line scores for each mark of the opponent.
const OPPONENT_MARK: i32 = -1;

// These are all the scores that a line with a free cell can have.
const TWO_OWN: i32 = 2 * OWN_MARK;
const ONE_OWN: i32 = OWN_MARK;
const ONE_EACH: i32 = OWN_MARK + OPPONENT_MARK;
const EMPTY: i32 = 0;
const ONE_OPPONENT: i32 = OPPONENT_MARK;
const TWO_OPPONENT: i32 = 2 * OPPONENT_MARK;

/// A player's mark. X moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Side {
    X,
    O,
}

/// The state of the board: the mark in each cell, or `None` for a free cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position([Option<Side>; 9]);

impl Position {
    pub fn cells(&self) -> &[Option<Side>; 9] {
        &self.0
    }

    /// Returns the numbers of the free cells, in ascending order.
    pub fn free(self) -> impl Iterator<Item = usize> {
        (0..9).filter(move |&cell| self.0[cell].is_none())
    }

    /// Returns the player who moves next. X starts with nine free cells, so an odd number means X.
    pub fn turn(self) -> Side {
        if self.free().count() % 2 == 1 { Side::X } else { Side::O }
    }

    /// Returns the position after the next player has marked `cell`, which must be free.
    pub fn after(mut self, cell: usize) -> Self {
        self.0[cell] = Some(self.turn());
        self
    }

    /// Returns the player who has three marks in a line, if there is one.
    pub fn winner(self) -> Option<Side> {
        for line in LINES {
            let [first, second, third] = line.map(|cell| self.0[cell]);
            if first.is_some() && first == second && second == third {
                return first;
            }
        }
        None
    }

    /// Returns whether a player has won or the board is full.
    pub fn is_over(self) -> bool {
        self.winner().is_some() || self.free().next().is_none()
    }

    /// Returns the value of the position for the player who moves next, if both sides play
    /// perfectly. It is positive for a win, 0 for a draw and negative for a loss. A quicker end is
    /// further from 0.
    fn minimax_value(self) -> i32 {
        if self.winner().is_some() {
            // The opponent's last move has won the game.
            let free_cells = self.free().count() as i32;
            return -(1 + free_cells);
        }
        // After a move it is the opponent's turn, so that position's value is negated.
        let move_values = self.free().map(|cell| -self.after(cell).minimax_value());
        move_values.max().unwrap_or(0)
    }

    /// Returns the score of a line from the point of view of the player who moves next.
    fn line_score(self, line: [usize; 3]) -> i32 {
        let player = self.turn();
        let marks = line.into_iter().filter_map(|cell| self.0[cell]);
        marks.map(|mark| if mark == player { OWN_MARK } else { OPPONENT_MARK }).sum()
    }

    /// Returns the lowest free cell in any line that has this `score`, or `None` if there is no
    /// such cell.
    fn first_free_cell_with_score(self, score: i32) -> Option<usize> {
        let lines = LINES.into_iter().filter(|&line| self.line_score(line) == score);
        lines.flatten().filter(|&cell| self.0[cell].is_none()).min()
    }
}

/// A way for the computer to choose its moves. The comments on the variants are shown in `--help`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumMessage, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Strategy {
    /// Prefers to extend its own lines.
    Aggressive,
    /// Prefers to block the opponent's lines.
    Defensive,
    /// Wins if it can, blocks if it must, and otherwise extends its own lines.
    #[default]
    Balanced,
    /// Searches the whole game, and never loses.
    Minimax,
}

impl Strategy {
    /// Returns the cell to play next, or `None` if the board is full. In a tie, the lowest cell is
    /// chosen.
    pub fn choose(self, position: Position) -> Option<usize> {
        let preferred_scores = match self {
            Self::Aggressive => [TWO_OWN, ONE_OWN, ONE_EACH, EMPTY, ONE_OPPONENT, TWO_OPPONENT],
            Self::Defensive => [TWO_OPPONENT, ONE_OPPONENT, EMPTY, ONE_EACH, ONE_OWN, TWO_OWN],
            Self::Balanced => [TWO_OWN, TWO_OPPONENT, ONE_OWN, ONE_OPPONENT, ONE_EACH, EMPTY],
            Self::Minimax => {
                // The best move leaves the opponent with the worst position.
                return position.free().min_by_key(|&cell| position.after(cell).minimax_value());
            }
        };
        preferred_scores.into_iter().find_map(|score| position.first_free_cell_with_score(score))
    }

    /// Plays this strategy as the side `mark` against every sequence of moves that an opponent
    /// could make, and returns the results.
    pub fn audit(self, mark: Side) -> Audit {
        let mut audit =
            Audit { strategy: self, mark, wins: 0, draws: 0, losses: 0, shortest_loss: None };
        audit.explore(Position::default(), &mut Vec::new());
        audit
    }
}

/// The results of all the games that one strategy can play as one side.
#[derive(Debug)]
pub struct Audit {
    strategy: Strategy,
    /// The side that the strategy plays.
    mark: Side,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    /// The moves of a shortest game that the strategy loses, starting with X's. `None` if it never
    /// loses.
    pub shortest_loss: Option<Vec<usize>>,
}

impl Audit {
    /// Plays out every game that can follow from `position`, and counts the results. `moves` holds
    /// the moves that led to `position`.
    fn explore(&mut self, position: Position, moves: &mut Vec<usize>) {
        if position.is_over() {
            self.record_result(position.winner(), moves);
            return;
        }

        // The strategy makes its one chosen move, while the opponent tries every free cell.
        let next_moves: Vec<usize> = if position.turn() == self.mark {
            self.strategy.choose(position).into_iter().collect()
        } else {
            position.free().collect()
        };
        for cell in next_moves {
            moves.push(cell);
            self.explore(position.after(cell), moves);
            moves.pop();
        }
    }

    /// Counts a finished game that consisted of these `moves`. `winner` is `None` for a draw.
    fn record_result(&mut self, winner: Option<Side>, moves: &[usize]) {
        if winner.is_none() {
            self.draws += 1;
        } else if winner == Some(self.mark) {
            self.wins += 1;
        } else {
            self.losses += 1;
            if self.shortest_loss.as_ref().is_none_or(|shortest| moves.len() < shortest.len()) {
                self.shortest_loss = Some(moves.to_vec());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the position after these moves have been played on an empty board, starting with X.
    fn position_after(moves: &[usize]) -> Position {
        let mut position = Position::default();
        for &cell in moves {
            position = position.after(cell);
        }
        position
    }

    #[test]
    fn only_the_defensive_strategy_blocks_when_it_could_win() {
        // X X .    X can win in cell 2,
        // O O .    or block in cell 5.
        // . . .
        let position = position_after(&[0, 3, 1, 4]);
        assert_eq!(Strategy::Defensive.choose(position), Some(5));
        for strategy in [Strategy::Aggressive, Strategy::Balanced, Strategy::Minimax] {
            assert_eq!(strategy.choose(position), Some(2), "{strategy}");
        }
    }

    #[test]
    fn only_the_aggressive_strategy_ignores_a_threat() {
        // O . .    O can extend its own line in cell 1,
        // . . .
        // X X .    or block in cell 8.
        let position = position_after(&[6, 0, 7]);
        assert_eq!(Strategy::Aggressive.choose(position), Some(1));
        for strategy in [Strategy::Defensive, Strategy::Balanced, Strategy::Minimax] {
            assert_eq!(strategy.choose(position), Some(8), "{strategy}");
        }
    }

    #[test]
    fn minimax_never_loses() {
        for mark in [Side::X, Side::O] {
            let audit = Strategy::Minimax.audit(mark);
            assert!(audit.losses == 0 && audit.wins > 0 && audit.draws > 0, "{audit:?}");
        }
    }

    #[test]
    fn the_shortest_loss_is_a_game_that_the_strategy_really_plays_and_loses() {
        let moves = Strategy::Balanced.audit(Side::O).shortest_loss.unwrap();
        assert_eq!(position_after(&moves).winner(), Some(Side::X));

        // The strategy plays O, so every second move must be its own choice.
        for index in (1..moves.len()).step_by(2) {
            let position = position_after(&moves[..index]);
            assert_eq!(Strategy::Balanced.choose(position), Some(moves[index]));
        }
    }
}
