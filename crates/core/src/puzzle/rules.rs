//! The plain rule checker. It shares nothing with the solvers, so it can judge them.

use super::{Board, Cell, Pos};

/// One way in which lamps break the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// A lamp stands on a wall or off the board.
    #[error("the lamp at {0} is not on a white cell")]
    Misplaced(Pos),
    /// This lamp sees another.
    #[error("the lamp at {0} sees another lamp")]
    Clash(Pos),
    /// This clue has too few or too many lamps.
    #[error("the clue at {0} has the wrong number of lamps")]
    WrongClue(Pos),
    /// This white cell is dark.
    #[error("the cell at {0} is not lit")]
    Unlit(Pos),
}

impl Violation {
    /// Where the rule is broken.
    pub fn pos(self) -> Pos {
        let (Self::Misplaced(pos) | Self::Clash(pos) | Self::WrongClue(pos) | Self::Unlit(pos)) =
            self;
        pos
    }
}

impl Board {
    /// Says whether `lamps` solve the board, and if not, the first rule that they break.
    pub fn check(&self, lamps: &[Pos]) -> Result<(), Violation> {
        self.violations(lamps).first().map_or(Ok(()), |&violation| Err(violation))
    }

    /// Every rule that `lamps` break.
    pub fn violations(&self, lamps: &[Pos]) -> Vec<Violation> {
        let (placed, misplaced): (Vec<Pos>, Vec<Pos>) =
            lamps.iter().partition(|&&lamp| self.get(lamp) == Some(Cell::White));
        let seen = self.seen_by(&placed);
        let mut is_lamp = vec![false; self.cells().len()];
        for &lamp in &placed {
            is_lamp[self.index(lamp)] = true;
        }
        let lamps_beside = |pos| self.neighbours(pos).filter(|&at| is_lamp[self.index(at)]).count();

        let broken = self.iter().enumerate().filter_map(|(index, (pos, cell))| match cell {
            Cell::White if is_lamp[index] && seen[index] => Some(Violation::Clash(pos)),
            Cell::White if !is_lamp[index] && !seen[index] => Some(Violation::Unlit(pos)),
            Cell::Clue(clue) if lamps_beside(pos) != usize::from(clue) => {
                Some(Violation::WrongClue(pos))
            }
            _ => None,
        });
        misplaced.into_iter().map(Violation::Misplaced).chain(broken).collect()
    }

    /// For each cell, whether a lamp on another cell lights it.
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

    fn violations(lamps: &[[usize; 2]]) -> Vec<Violation> {
        // ...
        // .2.
        // ..#
        let board: Board = "3x3:d2cB".parse().unwrap();
        board.violations(&lamps.iter().map(|&lamp| lamp.into()).collect::<Vec<_>>())
    }

    #[test]
    fn names_each_broken_rule() {
        assert_eq!(violations(&[[0, 0], [1, 2], [2, 1]]), []);
        assert_eq!(
            violations(&[[0, 0], [1, 2]]),
            [Violation::WrongClue([1, 1].into()), Violation::Unlit([2, 1].into())]
        );
        assert_eq!(
            violations(&[[0, 0], [0, 2], [1, 2], [2, 1]]),
            [[0, 0], [0, 2], [1, 2]].map(|lamp| Violation::Clash(lamp.into()))
        );
        assert_eq!(
            violations(&[[0, 0], [1, 2], [2, 1], [2, 2], [9, 9]]),
            [[2, 2], [9, 9]].map(|lamp| Violation::Misplaced(lamp.into()))
        );
    }
}
