//! Tic-tac-toe by line sums, with no game tree, beside minimax.

use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};

/// The rows, the columns and the diagonals. Cells count from 0 in reading order.
const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// A player's mark. X moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Side {
    X,
    O,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Position([Option<Side>; 9]);

impl Position {
    pub fn cells(&self) -> &[Option<Side>; 9] {
        &self.0
    }

    pub fn free(self) -> impl Iterator<Item = usize> {
        (0..9).filter(move |&cell| self.0[cell].is_none())
    }

    pub fn turn(self) -> Side {
        if self.free().count() % 2 == 1 { Side::X } else { Side::O }
    }

    pub fn after(mut self, cell: usize) -> Self {
        self.0[cell] = Some(self.turn());
        self
    }

    pub fn winner(self) -> Option<Side> {
        let marks = LINES.iter().map(|line| line.map(|cell| self.0[cell]));
        marks.filter(|[a, b, c]| a == b && b == c).find_map(|[mark, ..]| mark)
    }

    pub fn is_over(self) -> bool {
        self.winner().is_some() || self.free().next().is_none()
    }

    /// What perfect play gives the player to move: more for a quicker win, less for a quicker loss.
    fn value(self) -> i32 {
        if self.winner().is_some() {
            return -1 - self.free().count() as i32;
        }
        self.free().map(|cell| -self.after(cell).value()).max().unwrap_or(0)
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumMessage, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Strategy {
    /// Builds its own lines first.
    Aggressive,
    /// Blocks the opponent's lines first.
    Defensive,
    /// Wins if it can, blocks if it must, and then builds.
    #[default]
    Balanced,
    /// Searches the whole game, and never loses.
    Minimax,
}

impl Strategy {
    /// The cell to play, or `None` on a full board. Of equal cells it takes the first.
    pub fn choose(self, position: Position) -> Option<usize> {
        let order = match self {
            Self::Aggressive => [20, 10, 9, 0, -1, -2],
            Self::Defensive => [-2, -1, 0, 9, 10, 20],
            Self::Balanced => [20, -2, 10, -1, 9, 0],
            Self::Minimax => {
                return position.free().min_by_key(|&cell| position.after(cell).value());
            }
        };
        let score = |cell: usize| match position.0[cell] {
            Some(mark) if mark == position.turn() => 10,
            Some(_) => -1,
            None => 0,
        };
        order.into_iter().find_map(|wanted| {
            let lines =
                LINES.into_iter().filter(|line| line.map(score).iter().sum::<i32>() == wanted);
            lines.flatten().filter(|&cell| position.0[cell].is_none()).min()
        })
    }

    /// Plays `mark` against every sequence of moves that an opponent could make.
    pub fn audit(self, mark: Side) -> Audit {
        let mut audit =
            Audit { strategy: self, mark, wins: 0, draws: 0, losses: 0, shortest_loss: None };
        audit.explore(Position::default(), &mut Vec::new());
        audit
    }
}

/// How all the games of one strategy with one mark end.
#[derive(Debug)]
pub struct Audit {
    strategy: Strategy,
    mark: Side,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    /// The cells played, X's first.
    pub shortest_loss: Option<Vec<usize>>,
}

impl Audit {
    fn explore(&mut self, position: Position, moves: &mut Vec<usize>) {
        match position.winner() {
            Some(winner) if winner == self.mark => self.wins += 1,
            Some(_) => {
                self.losses += 1;
                if self.shortest_loss.as_ref().is_none_or(|loss| moves.len() < loss.len()) {
                    self.shortest_loss = Some(moves.clone());
                }
            }
            None if position.is_over() => self.draws += 1,
            None => {
                let cells = if position.turn() == self.mark {
                    Vec::from_iter(self.strategy.choose(position))
                } else {
                    position.free().collect()
                };
                for cell in cells {
                    moves.push(cell);
                    self.explore(position.after(cell), moves);
                    moves.pop();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(moves: &[usize]) -> Position {
        moves.iter().fold(Position::default(), |position, &cell| position.after(cell))
    }

    #[test]
    fn each_strategy_follows_its_order() {
        let choices = |moves: &[usize]| {
            [Strategy::Aggressive, Strategy::Defensive, Strategy::Balanced, Strategy::Minimax]
                .map(|strategy| strategy.choose(after(moves)).unwrap())
        };
        // X can win at 2, or block at 5.
        assert_eq!(choices(&[0, 3, 1, 4]), [2, 5, 2, 2]);
        // O can build from 0, or block at 8.
        assert_eq!(choices(&[6, 0, 7]), [1, 8, 8, 8]);
    }

    #[test]
    fn minimax_never_loses() {
        for mark in [Side::X, Side::O] {
            let audit = Strategy::Minimax.audit(mark);
            assert!(audit.losses == 0 && audit.wins > 0 && audit.draws > 0, "{audit:?}");
        }
    }

    #[test]
    fn a_shortest_loss_replays() {
        let loss = Strategy::Balanced.audit(Side::O).shortest_loss.unwrap();
        assert_eq!(after(&loss).winner(), Some(Side::X));
        for turn in (1..loss.len()).step_by(2) {
            assert_eq!(Strategy::Balanced.choose(after(&loss[..turn])), Some(loss[turn]));
        }
    }
}
