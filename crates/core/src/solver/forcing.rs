//! The three forcing rules, which all solvers share, and the lookahead that is built on them.
//!
//! A white cell is *open* until it is marked with a lamp, or with a *cross* to say that it gets no
//! lamp. The rules find the marks that every answer must have:
//!
//! 1. If a clue has all its lamps, its open neighbours are crossed out.
//! 2. If a clue needs all its open neighbours, each of them gets a lamp.
//! 3. If only one open cell can light an unlit cell, that open cell gets a lamp.
//!
//! Each new mark may force others, so the rules are applied until nothing changes. To do that
//! cheaply, the field keeps a queue of the new marks, and only the clues and the *lines* (runs of
//! white cells between walls) next to a new mark are examined again.

use super::budget::Deadline;
use super::field::{Around, CellState, Field, Line, Mark, Spot};
use super::trace::{Forced, Rule};

/// Reading the clock is slow, so lookahead checks its deadline only once per this many cells.
const CELLS_PER_DEADLINE_CHECK: usize = 64;

/// Shows that the marks on a field cannot lead to an answer. It holds the clue that cannot be met,
/// or the cell that nothing can light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict(pub Spot);

impl Field {
    /// Makes a new field ready for a search. With `preprocess`, this applies the rules to the whole
    /// board. Without it, this only checks that each clue has enough white neighbours.
    pub fn prepare(&mut self, preprocess: bool) -> Result<(), Conflict> {
        if preprocess {
            return self.preprocess();
        }
        // A search looks only at clues with an open neighbour, so without this check it would
        // overlook a clue that is walled in.
        for spot in self.spots() {
            if let Some(wanted) = self.clue(spot)
                && self.count_around(spot).open < wanted
            {
                return Err(Conflict(spot));
            }
        }
        Ok(())
    }

    /// Applies the rules to the whole board until nothing changes.
    pub fn preprocess(&mut self) -> Result<(), Conflict> {
        for clue in self.spots_where(|spot| self.clue(spot).is_some()) {
            self.apply_clue_rules(clue)?;
        }

        // These cells can be lit only by a lamp of their own. `&` avoids a branch in a hot loop.
        let isolated =
            self.spots_where(|spot| self.is_open(spot) & (self.open_in_sight(spot) == 1));
        for cell in isolated {
            self.apply_light_rule(cell)?;
        }
        self.propagate()
    }

    /// Applies the rules around each new mark until nothing changes.
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(cell) = self.next_unexamined() {
            for clue in self.clues_beside(cell) {
                self.apply_clue_rules(clue)?;
            }
            for line in self.lines(cell) {
                // Rule 3 cannot apply in a line that has a lamp or at least two open cells.
                if self.open_in(line) <= 1 {
                    self.apply_light_rule_along(line)?;
                }
            }
        }
        Ok(())
    }

    /// Looks for a conflict around each new mark. Unlike [`Self::propagate`], this adds no marks.
    pub fn find_conflict(&mut self) -> Result<(), Conflict> {
        while let Some(cell) = self.next_unexamined() {
            for clue in self.clues_beside(cell) {
                let around = self.count_around(clue);
                if self.clue(clue).is_some_and(|wanted| !can_meet_clue(wanted, around)) {
                    return Err(Conflict(clue));
                }
            }
            for line in self.lines(cell) {
                if self.open_in(line) > 0 {
                    continue;
                }
                let unlightable = self.cells_of(line).find(|&at| self.open_in_sight(at) == 0);
                if let Some(unlightable) = unlightable {
                    return Err(Conflict(unlightable));
                }
            }
        }
        Ok(())
    }

    /// Applies rules 1 and 2 to one clue.
    pub fn apply_clue_rules(&mut self, clue: Spot) -> Result<(), Conflict> {
        let Some(wanted) = self.clue(clue) else { return Ok(()) };
        let around = self.count_around(clue);
        if !can_meet_clue(wanted, around) {
            return Err(Conflict(clue));
        }

        let has_all_lamps = around.lamps == wanted;
        let needs_all_neighbours = around.lamps + around.open == wanted;
        if around.open > 0 && (has_all_lamps || needs_all_neighbours) {
            for cell in self.neighbours(clue) {
                if !self.is_open(cell) {
                    continue;
                }
                if has_all_lamps {
                    self.cross_out(cell, clue);
                } else {
                    self.place_lamp(cell, clue);
                }
            }
        }
        Ok(())
    }

    /// Applies rule 3 to every cell of `line`.
    fn apply_light_rule_along(&mut self, line: Line) -> Result<(), Conflict> {
        let step = self.step(line.axis);
        let mut cell = line.first;
        while self.state(cell) != CellState::Wall {
            self.apply_light_rule(cell)?;
            cell += step;
        }
        Ok(())
    }

    /// Applies rule 3 to one cell. A lit cell is left alone, because `open_in_sight` returns a
    /// large number for it.
    fn apply_light_rule(&mut self, cell: Spot) -> Result<(), Conflict> {
        if self.open_in_sight(cell) > 1 { Ok(()) } else { self.place_only_possible_lamp(cell) }
    }

    /// Puts a lamp on the only open cell that can light `cell`. Returns a conflict if there is
    /// none.
    ///
    /// This rare case is not inlined, so that its caller stays small enough to be inlined itself.
    #[inline(never)]
    fn place_only_possible_lamp(&mut self, cell: Spot) -> Result<(), Conflict> {
        let lamp = if self.is_open(cell) {
            cell
        } else {
            self.in_sight(cell).find(|&other| self.is_open(other)).ok_or(Conflict(cell))?
        };
        self.place_lamp(lamp, cell);
        Ok(())
    }

    /// Decides cells by trial, and returns how many it decided.
    ///
    /// On each open cell of `cells` it tries a lamp and a cross. If the rules turn one of them into
    /// a conflict, the cell must have the other. It goes through `cells` again and again, until a
    /// whole pass decides nothing or the deadline expires.
    pub fn look_ahead(&mut self, cells: &[Spot], deadline: Deadline) -> Result<usize, Conflict> {
        let mut decided = 0;
        let mut visited_since_decision = 0;
        for (index, &cell) in cells.iter().cycle().enumerate() {
            if visited_since_decision == cells.len() {
                break;
            }
            if (index + 1) % CELLS_PER_DEADLINE_CHECK == 0 && deadline.check().is_err() {
                break;
            }

            visited_since_decision += 1;
            if self.is_open(cell)
                && let Some(impossible) = self.impossible_mark(cell)
            {
                self.choose(cell, impossible.opposite());
                self.propagate()?;
                decided += 1;
                visited_since_decision = 0;
            }
        }
        Ok(decided)
    }

    /// Tries both marks on an open cell, and returns the first that leads to a conflict, if either
    /// does. The field is left unchanged.
    fn impossible_mark(&mut self, cell: Spot) -> Option<Mark> {
        let before = self.checkpoint();
        for mark in [Mark::Lamp, Mark::Cross] {
            self.choose(cell, mark);
            let outcome = self.propagate();
            self.undo_to(before);
            if outcome.is_err() {
                return Some(mark);
            }
        }
        None
    }

    /// Describes the moves so far for the demo, with one entry for each use of a rule. Call this
    /// only while every move on the field was made by a rule.
    pub fn forced_moves(&self) -> Vec<Forced> {
        let mut entries: Vec<Forced> = Vec::new();
        for index in 0..self.checkpoint() {
            let cell = self.cell_of_move(index);
            let cause = self.cause_of_move(index);
            let is_caused_by_clue = self.clue(cause).is_some();
            let rule = match (self.is_lamp(cell), is_caused_by_clue) {
                (false, true) => Rule::ClueSatisfied,
                (true, true) => Rule::ClueNeedsAll,
                (true, false) => Rule::OnlyLighter,
                // This cross only records that a lamp lights the cell. No rule made it.
                (false, false) => continue,
            };

            // Consecutive moves with the same cause belong to one use of the rule.
            let cause = self.pos(cause);
            if entries.last().is_none_or(|entry| entry.cause != cause) {
                entries.push(Forced { rule, cause, lamps: Vec::new(), crosses: Vec::new() });
            }
            let entry = entries.last_mut().expect("there is an entry for this cause");
            let cells = if self.is_lamp(cell) { &mut entry.lamps } else { &mut entry.crosses };
            cells.push(self.pos(cell));
            cells.sort_unstable();
        }
        entries
    }
}

/// Returns whether a clue can still end up with exactly `wanted` lamps, given its neighbours.
fn can_meet_clue(wanted: u8, around: Around) -> bool {
    around.lamps <= wanted && wanted <= around.lamps + around.open
}
