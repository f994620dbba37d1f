//! Checks whether a set of lamps solves a board.
//!
//! The rules are that lamps go on white cells, every white cell is lit, no lamp shines on another,
//! and each clue has exactly its number of lamps beside it. This checker shares no code with the
//! solvers, so that a bug in a solver cannot also make a wrong answer pass the check.

use super::{Board, Cell, Pos};

/// One way in which lamps break the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The lamp at this position is on a wall or outside the board.
    #[error("the lamp at {0} is not on a white cell")]
    Misplaced(Pos),
    /// The lamp at this position is lit by another lamp.
    #[error("the lamp at {0} sees another lamp")]
    Clash(Pos),
    /// The clue at this position has too few or too many lamps beside it.
    #[error("the clue at {0} has the wrong number of lamps")]
    WrongClue(Pos),
    /// The white cell at this position is not lit.
    #[error("the cell at {0} is not lit")]
    Unlit(Pos),
}

impl Violation {
    /// Returns the position at which the rule is broken.
    pub fn pos(self) -> Pos {
        match self {
            Self::Misplaced(pos) | Self::Clash(pos) | Self::WrongClue(pos) | Self::Unlit(pos) => {
                pos
            }
        }
    }
}

impl Board {
    /// Returns `Ok` if `lamps` solve the board, and otherwise the first violation of the rules.
    pub fn check(&self, lamps: &[Pos]) -> Result<(), Violation> {
        match self.violations(lamps).first() {
            Some(&violation) => Err(violation),
            None => Ok(()),
        }
    }

    /// Returns all violations of the rules. Misplaced lamps come first, and the rest follow row by
    /// row.
    pub fn violations(&self, lamps: &[Pos]) -> Vec<Violation> {
        let (placed, misplaced): (Vec<Pos>, Vec<Pos>) =
            lamps.iter().partition(|&&lamp| self.get(lamp) == Some(Cell::White));
        let seen = self.seen_by(&placed);
        let mut is_lamp = vec![false; self.cells().len()];
        for &lamp in &placed {
            is_lamp[self.index(lamp)] = true;
        }
        let lamps_beside = |pos| self.neighbours(pos).filter(|&at| is_lamp[self.index(at)]).count();

        let mut violations: Vec<Violation> =
            misplaced.into_iter().map(Violation::Misplaced).collect();
        for (index, (pos, cell)) in self.iter().enumerate() {
            match cell {
                Cell::White => {
                    if is_lamp[index] && seen[index] {
                        violations.push(Violation::Clash(pos));
                    } else if !is_lamp[index] && !seen[index] {
                        violations.push(Violation::Unlit(pos));
                    }
                }
                Cell::Clue(clue) => {
                    if lamps_beside(pos) != usize::from(clue) {
                        violations.push(Violation::WrongClue(pos));
                    }
                }
                Cell::Wall => {}
            }
        }
        violations
    }

    /// Returns a flag for each cell, row by row, that is true if a lamp on another cell lights it.
    pub fn seen_by(&self, lamps: &[Pos]) -> Vec<bool> {
        let mut seen = vec![false; self.cells().len()];
        for pos in lamps.iter().flat_map(|&lamp| self.seen_from(lamp)) {
            seen[self.index(pos)] = true;
        }
        seen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the violations of `lamps`, each given as `[row, col]`, on this board:
    ///
    /// ```text
    /// ...
    /// .2.
    /// ..#
    /// ```
    fn violations(lamps: &[[usize; 2]]) -> Vec<Violation> {
        let board: Board = "3x3:d2cB".parse().unwrap();
        let lamps: Vec<Pos> = lamps.iter().map(|&lamp| lamp.into()).collect();
        board.violations(&lamps)
    }

    #[test]
    fn a_solution_has_no_violations() {
        assert_eq!(violations(&[[0, 0], [1, 2], [2, 1]]), []);
    }

    #[test]
    fn a_missing_lamp_leaves_a_clue_wrong_and_a_cell_unlit() {
        assert_eq!(
            violations(&[[0, 0], [1, 2]]),
            [Violation::WrongClue([1, 1].into()), Violation::Unlit([2, 1].into())]
        );
    }

    #[test]
    fn every_lamp_that_another_lamp_lights_is_reported() {
        assert_eq!(
            violations(&[[0, 0], [0, 2], [1, 2], [2, 1]]),
            [[0, 0], [0, 2], [1, 2]].map(|lamp| Violation::Clash(lamp.into()))
        );
    }

    #[test]
    fn lamps_on_a_wall_or_outside_the_board_are_misplaced() {
        assert_eq!(
            violations(&[[0, 0], [1, 2], [2, 1], [2, 2], [9, 9]]),
            [[2, 2], [9, 9]].map(|lamp| Violation::Misplaced(lamp.into()))
        );
    }
}
