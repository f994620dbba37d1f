//! The thesis's six-part fitness, over the part of the board that preprocessing left dark.

use crate::puzzle::{Board, Pos};
use crate::solver::field::{CellState, Field, Spot};
use crate::solver::regions::Region;
use crate::solver::trace::Fault;

/// How often each of the six faults occurs, in the order of the weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// Lamps that see a lamp.
    pub clashes: u32,
    pub wrong_clues: u32,
    pub unlit: u32,
    /// A 2 in a corner, or a 3 on an edge, left unmet.
    pub unmet_at_border: u32,
    /// Unlit cells with no white neighbour.
    pub unlit_enclosed: u32,
    /// Unlit crosses that no open unlit cell can light.
    pub trapped_crosses: u32,
}

impl Faults {
    pub fn weighted(self, weights: &[f64; 6]) -> f64 {
        let counts = [
            self.clashes,
            self.wrong_clues,
            self.unlit,
            self.unmet_at_border,
            self.unlit_enclosed,
            self.trapped_crosses,
        ];
        counts.into_iter().zip(weights).map(|(count, weight)| f64::from(count) * weight).sum()
    }

    /// Whether more lamps might still fix all of them.
    pub fn is_promising(self) -> bool {
        self.clashes + self.wrong_clues + self.unlit_enclosed + self.trapped_crosses == 0
    }
}

/// The row and the column of a cell, as indices into the counts of a [`FaultCounter`].
type Lines = [u32; 2];

struct ClueNeeds {
    at: Spot,
    around: [Spot; 4],
    needed: u8,
    at_border: bool,
}

/// Counts the faults of sets of lamps. Unlike a [`Field`], it lets lamps clash.
pub struct FaultCounter {
    /// By spot.
    lines: Vec<Lines>,
    is_lamp: Vec<bool>,
    clues: Vec<ClueNeeds>,
    open: Vec<(Spot, Lines)>,
    crosses: Vec<(Spot, Lines)>,
    enclosed: Vec<(Spot, Lines)>,
    /// By line.
    lamps_in: Vec<u16>,
    has_lighter: Vec<bool>,
}

impl FaultCounter {
    pub fn new(board: &Board, field: &Field, region: &Region) -> Self {
        let mut numbers = vec![[None; 2]; field.spots().len()];
        let mut lines = vec![[0; 2]; field.spots().len()];
        let mut count = 0;
        for &cell in &region.cells {
            lines[cell] = field.lines(cell).map(|line| {
                *numbers[line.first][line.axis].get_or_insert_with(|| {
                    count += 1;
                    count - 1
                })
            });
        }
        let clues = field.spots().filter_map(|spot| {
            let (wanted, (lamps, open)) = (field.clue(spot)?, field.count_around(spot));
            let room = board.neighbours(field.pos(spot)).count();
            (lamps < wanted || open > 0).then(|| ClueNeeds {
                at: spot,
                around: field.neighbours(spot),
                needed: wanted.saturating_sub(lamps),
                at_border: matches!((wanted, room), (2, 2) | (3, 3)),
            })
        });
        let enclosed = region.cells.iter().filter(|&&cell| {
            field.neighbours(cell).into_iter().all(|beside| field.mark(beside) == CellState::Wall)
        });
        let mut counter = Self {
            enclosed: enclosed.map(|&cell| (cell, lines[cell])).collect(),
            is_lamp: vec![false; lines.len()],
            lines,
            clues: clues.collect(),
            open: Vec::new(),
            crosses: Vec::new(),
            lamps_in: vec![0; count as usize],
            has_lighter: vec![false; count as usize],
        };
        counter.follow(field, region);
        counter
    }

    /// Takes over the crosses of `field`, and stops looking at the cells that its lamps light.
    /// Those lamps must be among the ones that are counted from now on.
    pub fn follow(&mut self, field: &Field, region: &Region) {
        let dark_with = |mark| {
            let cells =
                region.cells.iter().filter(|&&it| field.is_dark(it) && field.mark(it) == mark);
            cells.map(|&cell| (cell, self.lines[cell])).collect()
        };
        (self.open, self.crosses) = (dark_with(CellState::Open), dark_with(CellState::Cross));
    }

    /// Counts the faults of `lamps`, and drops any repeats from it.
    pub fn faults(&mut self, lamps: &mut Vec<Spot>) -> Faults {
        self.is_lamp.fill(false);
        self.lamps_in.fill(0);
        self.has_lighter.fill(false);
        lamps.retain(|&lamp| !std::mem::replace(&mut self.is_lamp[lamp], true));
        for line in lamps.iter().flat_map(|&lamp| self.lines[lamp]) {
            self.lamps_in[line as usize] += 1;
        }
        for &(_, lines) in &self.open {
            let is_unlit = self.lamps_seen(lines) == [0, 0];
            lines.into_iter().for_each(|line| self.has_lighter[line as usize] |= is_unlit);
        }
        let mut counts = [0; 6];
        self.test_all(lamps, |_, kind, is_fault| counts[kind] += u32::from(is_fault));
        let [clashes, wrong_clues, unlit, unmet_at_border, unlit_enclosed, trapped_crosses] =
            counts;
        Faults { clashes, wrong_clues, unlit, unmet_at_border, unlit_enclosed, trapped_crosses }
    }

    /// Where the faults are of the `lamps` that were counted last.
    pub fn locate(&self, field: &Field, lamps: &[Spot]) -> Vec<(Pos, Fault)> {
        let mut faults = Vec::new();
        self.test_all(lamps, |spot, kind, is_fault| {
            faults.extend(is_fault.then(|| (field.pos(spot), Fault::Weighted(kind))));
        });
        faults
    }

    /// Tells `note` of each place that could have a fault, of its kind, and whether it has it.
    fn test_all(&self, lamps: &[Spot], mut note: impl FnMut(Spot, usize, bool)) {
        let is_unlit = |lines: Lines| self.lamps_seen(lines) == [0, 0];
        for &lamp in lamps {
            note(lamp, 0, self.lamps_seen(self.lines[lamp]) != [1, 1]);
        }
        for clue in &self.clues {
            let beside: u8 = clue.around.iter().map(|&cell| u8::from(self.is_lamp[cell])).sum();
            note(clue.at, 1, beside != clue.needed);
            note(clue.at, 3, (beside != clue.needed) & clue.at_border);
        }
        self.open.iter().for_each(|&(cell, lines)| note(cell, 2, is_unlit(lines)));
        self.enclosed.iter().for_each(|&(cell, lines)| note(cell, 4, is_unlit(lines)));
        for &(cross, lines) in &self.crosses {
            let is_trapped = lines.map(|line| self.has_lighter[line as usize]) == [false; 2];
            note(cross, 2, is_unlit(lines));
            note(cross, 5, is_unlit(lines) & is_trapped);
        }
    }

    fn lamps_seen(&self, lines: Lines) -> [u16; 2] {
        lines.map(|line| self.lamps_in[line as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(id: &str, crosses: &[[usize; 2]], lamps: &[[usize; 2]]) -> Faults {
        let board: Board = id.parse().unwrap();
        let mut field = Field::new(&board);
        crosses.iter().for_each(|&cross| field.choose(field.spot(cross.into()), false));
        let mut lamps = lamps.iter().map(|&lamp| field.spot(lamp.into())).collect();
        FaultCounter::new(&board, &field, &Region::whole(&field)).faults(&mut lamps)
    }

    #[test]
    fn counts_each_of_the_six_faults() {
        let none = Faults::default();
        assert_eq!(faults("3x1:c", &[], &[[0, 0], [0, 0]]), none);
        assert_eq!(faults("3x1:c", &[], &[[0, 0], [0, 2]]), Faults { clashes: 2, ..none });
        assert_eq!(
            faults("2x2:2c", &[], &[[1, 1]]),
            Faults { wrong_clues: 1, unmet_at_border: 1, ..none }
        );
        assert_eq!(
            faults("3x1:aBa", &[], &[[0, 0]]),
            Faults { unlit: 1, unlit_enclosed: 1, ..none }
        );
        assert_eq!(
            faults("2x2:d", &[[0, 0]], &[[1, 1]]),
            Faults { unlit: 1, trapped_crosses: 1, ..none }
        );
    }
}
