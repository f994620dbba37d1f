//! A complete search of one region of a board, which learns from each conflict as a SAT solver
//! does.
//!
//! The search repeatedly makes a *choice*: it marks an open (undecided) cell with a lamp, or with a
//! cross for "no lamp". After each choice it *propagates*, which adds all marks that are forced.
//! The field records every mark on a list, the *trail*. The *depth* of a mark is the number of
//! choices that were in effect when it was made.
//!
//! On a conflict, plain backtracking would change the latest choice. That can take for ever,
//! because the latest choices may have nothing to do with the conflict. This search instead traces
//! the conflict back to its causes. The result is a *nogood*: a few marks that cannot all be in an
//! answer. The search undoes all choices that are irrelevant to the nogood, and remembers the
//! nogood so that it never runs into the same conflict again.

use std::collections::BinaryHeap;

use super::Outcome;
use super::analysis::{CellHistory, cells_in_conflict, learn_nogood};
use super::nogoods::{Fact, Nogoods};
use crate::solver::StopReason;
use crate::solver::budget::Deadline;
use crate::solver::field::{Field, Mark, Spot};

/// The working memory of the search. One backtracker can be reused for all regions of a field.
pub struct Backtracker<'a> {
    deadline: Deadline<'a>,
    /// What the search remembers about each cell, indexed by its spot in the field.
    history: Vec<CellHistory>,
    /// The number of conflicts so far, in all regions.
    conflicts: u32,
    nogoods: Nogoods,
    /// For each choice that is in effect, the length of the trail just before that choice.
    choices: Vec<usize>,
    /// The cells to choose next, each with the number of the last conflict that involved it. The
    /// cells of recent conflicts come out first, which keeps the search on the difficult part.
    queue: BinaryHeap<(u32, Spot)>,
    /// How many moves at the start of the trail have been copied into `history`.
    moves_recorded: usize,
    /// How many moves at the start of the trail have been checked against the nogoods.
    moves_checked: usize,
}

impl<'a> Backtracker<'a> {
    pub fn new(field: &Field, deadline: Deadline<'a>) -> Self {
        Self {
            deadline,
            history: vec![CellHistory::default(); field.spots().len()],
            conflicts: 0,
            nogoods: Nogoods::default(),
            choices: Vec::new(),
            queue: BinaryHeap::new(),
            moves_recorded: 0,
            moves_checked: 0,
        }
    }

    /// Solves the region that consists of `cells`. If it has no answer, the field is left as it
    /// was. An error means that the deadline expired.
    pub fn solve(&mut self, field: &mut Field, cells: &[Spot]) -> Result<Outcome, StopReason> {
        let start = field.checkpoint();
        self.start_region(start, cells);
        self.search(field, cells, start)
    }

    /// Works like [`Self::solve`], but rejects the answer that consists of `known_lamps`.
    pub fn solve_differently(
        &mut self,
        field: &mut Field,
        cells: &[Spot],
        known_lamps: &[Spot],
    ) -> Result<Outcome, StopReason> {
        let start = field.checkpoint();
        self.start_region(start, cells);

        // A nogood forbids having all the known lamps together. A stored nogood needs at least two
        // marks, so a single lamp is crossed out directly.
        if let [only_lamp] = *known_lamps {
            field.choose(only_lamp, Mark::Cross);
        } else {
            let facts = known_lamps.iter().map(|&cell| Fact { cell, mark: Mark::Lamp });
            self.nogoods.add(facts.collect());
        }
        self.search(field, cells, start)
    }

    /// Forgets the previous region, and queues the `cells` of the next. `start` is the current
    /// length of the trail.
    fn start_region(&mut self, start: usize, cells: &[Spot]) {
        self.moves_recorded = start;
        self.moves_checked = start;
        self.nogoods.clear();
        self.choices.clear();
        self.queue.clear();
        for &cell in cells {
            self.enqueue(cell);
        }
    }

    /// Chooses, propagates and learns until all `cells` are decided or no answer is possible. In
    /// the second case it undoes the trail back to `start`.
    fn search(
        &mut self,
        field: &mut Field,
        cells: &[Spot],
        start: usize,
    ) -> Result<Outcome, StopReason> {
        // The gap between restarts keeps growing, so a long proof gets enough time in the end.
        let mut conflicts_between_restarts = 100 + cells.len() as u32 / 4;
        let mut next_restart = self.conflicts + conflicts_between_restarts;
        loop {
            self.deadline.check()?;

            if let Err(conflicting) = self.propagate(field) {
                if self.choices.is_empty() {
                    // No choice is to blame, so the conflict is unavoidable.
                    field.undo_to(start);
                    return Ok(Outcome::NoAnswer);
                }
                self.learn_and_jump_back(field, conflicting);
            } else if self.conflicts >= next_restart && !self.choices.is_empty() {
                self.restart(field, cells);
                conflicts_between_restarts += conflicts_between_restarts / 4;
                next_restart = self.conflicts + conflicts_between_restarts;
            } else if let Some(cell) = self.next_open_cell(field) {
                self.make_choice(field, cell);
            } else {
                return Ok(Outcome::Solved);
            }
        }
    }

    /// Adds `cell` to the queue, unless it is there already.
    fn enqueue(&mut self, cell: Spot) {
        let history = &mut self.history[cell];
        if !history.is_queued {
            history.is_queued = true;
            self.queue.push((history.last_conflict, cell));
        }
    }

    /// Takes cells from the queue until it finds an open one. Returns `None` if all are decided.
    fn next_open_cell(&mut self, field: &Field) -> Option<Spot> {
        while let Some((_, cell)) = self.queue.pop() {
            self.history[cell].is_queued = false;
            if field.is_open(cell) {
                return Some(cell);
            }
        }
        None
    }

    /// Marks the open `cell` as a new choice.
    fn make_choice(&mut self, field: &mut Field, cell: Spot) {
        self.choices.push(field.checkpoint());
        self.history[cell].forced_by_nogood = None;
        field.choose(cell, self.history[cell].preferred_mark);
    }

    /// Adds every mark that the rules of the puzzle or the nogoods force. On a conflict, the error
    /// lists the cells whose marks contradict each other.
    fn propagate(&mut self, field: &mut Field) -> Result<(), Vec<Spot>> {
        loop {
            let by_rules = field.propagate();
            self.record_new_moves(field);
            if let Err(conflict) = by_rules {
                return Err(cells_in_conflict(field, conflict));
            }
            if self.moves_checked == field.checkpoint() {
                return Ok(());
            }

            // Check one move against the nogoods, and then let the rules react to any new marks.
            let cell = field.cell_of_move(self.moves_checked);
            self.moves_checked += 1;
            if let Err(conflicting) = self.nogoods.react_to_move(cell, field, &mut self.history) {
                self.record_new_moves(field);
                return Err(conflicting);
            }
        }
    }

    /// Stores the depth and the trail index of each move that was made since the last call.
    fn record_new_moves(&mut self, field: &Field) {
        for index in self.moves_recorded..field.checkpoint() {
            let history = &mut self.history[field.cell_of_move(index)];
            history.depth = self.choices.len() as u32;
            history.trail_index = index as u32;
        }
        self.moves_recorded = field.checkpoint();
    }

    /// Learns a nogood from a conflict between the marks of the `conflicting` cells, and goes back
    /// to the earliest depth at which that nogood forces a mark.
    fn learn_and_jump_back(&mut self, field: &mut Field, conflicting: Vec<Spot>) {
        self.conflicts += 1;
        let nogood =
            learn_nogood(conflicting, self.conflicts, field, &self.nogoods, &mut self.history);

        // The nogood lists its newest mark first. Going back to the depth of the second newest
        // keeps all its marks but the newest, so that cell must get the opposite mark.
        let newest = nogood[0];
        let depth = match nogood.get(1) {
            Some(second_newest) => self.history[second_newest.cell].depth as usize,
            None => 0,
        };
        self.undo_choices(field, depth);
        field.choose(newest.cell, newest.mark.opposite());

        // A nogood of one mark need not be stored, because a move at depth 0 is never undone.
        self.history[newest.cell].forced_by_nogood =
            if nogood.len() > 1 { Some(self.nogoods.add(nogood)) } else { None };
    }

    /// Undoes all choices but the first `depth`, along with the marks that followed from them.
    fn undo_choices(&mut self, field: &mut Field, depth: usize) {
        let checkpoint = self.choices[depth];
        for index in checkpoint..field.checkpoint() {
            // Most of these marks were fine, so a later choice on the cell tries the same one
            // again.
            let Fact { cell, mark } = Fact::on(field, field.cell_of_move(index));
            self.history[cell].preferred_mark = mark;
            self.enqueue(cell);
        }
        field.undo_to(checkpoint);
        self.choices.truncate(depth);
        self.moves_recorded = checkpoint;
        self.moves_checked = checkpoint;
    }

    /// Undoes every choice and resets the preferred marks, but keeps the nogoods.
    ///
    /// This escapes from a bad early choice that learning cannot refute quickly. In a large empty
    /// area, such a choice can leave more rows to light than there are columns to put the lamps in,
    /// and no short nogood expresses that.
    fn restart(&mut self, field: &mut Field, cells: &[Spot]) {
        self.undo_choices(field, 0);
        self.queue.clear();
        for &cell in cells {
            self.history[cell].preferred_mark = Mark::Lamp;
            self.history[cell].is_queued = false;
            self.enqueue(cell);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Difficulty;
    use crate::solver::generate;

    #[test]
    fn finds_the_one_answer_and_proves_that_there_is_no_other() {
        let mut conflicts = 0;
        for seed in 0..40 {
            let board = generate(18, 18, Difficulty::Hard, seed).unwrap();
            let mut field = Field::new(&board);
            field.preprocess().unwrap();
            let start = field.checkpoint();
            let cells = field.dark_cells();

            let mut backtracker = Backtracker::new(&field, Deadline::default());
            assert_eq!(backtracker.solve(&mut field, &cells), Ok(Outcome::Solved));
            assert_eq!(board.check(&field.lamps()), Ok(()));

            let answer: Vec<Spot> = field.lamps_since(start).collect();
            field.undo_to(start);
            let mut backtracker = Backtracker::new(&field, Deadline::default());
            let outcome = backtracker.solve_differently(&mut field, &cells, &answer);
            assert_eq!(outcome, Ok(Outcome::NoAnswer));
            assert_eq!(field.checkpoint(), start);
            conflicts += backtracker.conflicts;
        }
        // The test is only meaningful if the boards were hard enough to need learning.
        assert!(conflicts > 200, "only {conflicts} conflicts");
    }
}
