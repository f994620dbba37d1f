//! The three forcing rules, which all solvers share, and the lookahead that is built on them.

use super::budget::Deadline;
use super::field::{CellState, Field, Segment, Spot};
use super::trace::{Forced, Rule};

/// A clue that cannot be met, or a dark cell that nothing can light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict(pub Spot);

impl Field {
    /// Makes a new field ready for a search, with the rules or without them.
    pub fn prepare(&mut self, preprocess: bool) -> Result<(), Conflict> {
        if preprocess {
            return self.preprocess();
        }
        // A clue without room belongs to no region, so a search would not see it.
        self.clue_without_room().map_or(Ok(()), |clue| Err(Conflict(clue)))
    }

    /// Applies the rules to the whole board until nothing changes.
    pub fn preprocess(&mut self) -> Result<(), Conflict> {
        for clue in self.spots_where(|spot| self.clue(spot).is_some()) {
            self.check_clue(clue)?;
        }
        for cell in self.spots_where(|spot| self.is_open(spot) & (self.lighters(spot) == 1)) {
            self.check_cell(cell)?;
        }
        self.propagate()
    }

    /// Applies the rules around each new move until nothing changes.
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(cell) = self.next_unsettled() {
            for clue in self.clues_beside(cell) {
                self.check_clue(clue)?;
            }
            for line in self.lines(cell) {
                if self.open_in(line) <= 1 {
                    self.check_line(line)?;
                }
            }
        }
        Ok(())
    }

    /// Looks for a conflict around each new move, and forces nothing.
    pub fn verify(&mut self) -> Result<(), Conflict> {
        while let Some(cell) = self.next_unsettled() {
            for clue in self.clues_beside(cell) {
                let (lamps, open) = self.count_around(clue);
                if self.clue(clue).is_some_and(|wanted| !(lamps..=lamps + open).contains(&wanted)) {
                    return Err(Conflict(clue));
                }
            }
            for line in self.lines(cell).into_iter().filter(|&line| self.open_in(line) == 0) {
                if let Some(dark) = self.cells_of(line).find(|&at| self.lighters(at) == 0) {
                    return Err(Conflict(dark));
                }
            }
        }
        Ok(())
    }

    /// Rules 1 and 2: a clue that has its lamps, or that needs all its open neighbours.
    pub fn check_clue(&mut self, clue: Spot) -> Result<(), Conflict> {
        let Some(wanted) = self.clue(clue) else { return Ok(()) };
        let (lamps, open) = self.count_around(clue);
        if lamps > wanted || lamps + open < wanted {
            return Err(Conflict(clue));
        }
        if open > 0 && (lamps == wanted || lamps + open == wanted) {
            for cell in self.neighbours(clue) {
                match self.mark(cell) {
                    CellState::Open if lamps == wanted => self.cross(cell, clue),
                    CellState::Open => self.place(cell, clue),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn check_line(&mut self, line: Segment) -> Result<(), Conflict> {
        let (mut cell, step) = (line.first, self.step(line));
        while self.mark(cell) != CellState::Wall {
            self.check_cell(cell)?;
            cell += step;
        }
        Ok(())
    }

    /// Rule 3: a dark cell that only one open cell can light.
    fn check_cell(&mut self, cell: Spot) -> Result<(), Conflict> {
        if self.lighters(cell) > 1 { Ok(()) } else { self.light(cell) }
    }

    /// Kept apart, so that the far more common check above is small enough to be inlined.
    #[inline(never)]
    fn light(&mut self, cell: Spot) -> Result<(), Conflict> {
        let lamp = if self.is_open(cell) {
            Some(cell)
        } else {
            self.in_sight(cell).find(|&at| self.is_open(at))
        };
        self.place(lamp.ok_or(Conflict(cell))?, cell);
        Ok(())
    }

    /// Tries each value on each of `cells`, and keeps the opposite of one that ends in a conflict,
    /// until nothing changes or time is up. Returns how many cells it decided that way.
    pub fn look_ahead(&mut self, cells: &[Spot], deadline: Deadline) -> Result<usize, Conflict> {
        let (mut decided, mut unchanged) = (0, 0);
        for (trial, &cell) in cells.iter().cycle().enumerate() {
            if unchanged == cells.len() || (trial % 64 == 63 && deadline.check().is_err()) {
                break;
            }
            unchanged += 1;
            if self.is_open(cell)
                && let Some(lamp) = [true, false].into_iter().find(|&lamp| self.fails(cell, lamp))
            {
                self.choose(cell, !lamp);
                self.propagate()?;
                (decided, unchanged) = (decided + 1, 0);
            }
        }
        Ok(decided)
    }

    fn fails(&mut self, cell: Spot, lamp: bool) -> bool {
        let before = self.checkpoint();
        self.choose(cell, lamp);
        let fails = self.propagate().is_err();
        self.undo_to(before);
        fails
    }

    /// The moves so far, which must all be forced ones.
    pub fn forced_moves(&self) -> Vec<Forced> {
        let lit_by_lamp =
            |cell, cause| self.mark(cell) == CellState::Cross && self.clue(cause).is_none();
        let moves: Vec<(Spot, Spot)> = (0..self.checkpoint())
            .map(|index| self.move_at(index))
            .filter(|&(cell, cause)| !lit_by_lamp(cell, cause))
            .collect();
        let steps = moves.chunk_by(|a, b| a.1 == b.1).map(|step| {
            let (cell, cause) = step[0];
            let cells = self.positions(step.iter().map(|&(cell, _)| cell));
            let (rule, lamps, crosses) = match (self.mark(cell), self.clue(cause)) {
                (CellState::Lamp, Some(_)) => (Rule::ClueNeedsAll, cells, vec![]),
                (CellState::Lamp, None) => (Rule::OnlyLighter, cells, vec![]),
                _ => (Rule::ClueSatisfied, vec![], cells),
            };
            Forced { rule, cause: self.pos(cause), lamps, crosses }
        });
        steps.collect()
    }
}
