//! Complete search of one region, which learns from each conflict.
//!
//! Plain backtracking can spend for ever on choices that have nothing to do with a conflict. This
//! search traces each conflict back through the causes on the trail, remembers the marks that
//! cannot stand together, and jumps back to where that first matters, as SAT solvers do.

use std::collections::{BinaryHeap, HashMap};

use crate::solver::StopReason;
use crate::solver::budget::Deadline;
use crate::solver::field::{CHOICE, CellState, Field, Spot};
use crate::solver::forcing::Conflict;

/// A cell with a lamp (`true`) or a cross.
type Fact = (Spot, bool);

#[derive(Clone, Copy, Default)]
struct CellInfo {
    /// How many choices stood when the cell was marked.
    depth: u32,
    /// Where its move stands on the trail.
    index: u32,
    /// The nogood that forced it, if one did.
    nogood: Option<u32>,
    /// The last conflict that it took part in. The latest are chosen first.
    conflict: u32,
    is_queued: bool,
    was_cross: bool,
}

/// The working memory of a search. One serves all the regions of a field.
pub struct Backtracker<'a> {
    deadline: Deadline<'a>,
    info: Vec<CellInfo>,
    conflicts: u32,
    /// Facts that cannot all hold. The first two of each are watched.
    nogoods: Vec<Vec<Fact>>,
    watchers: HashMap<Fact, Vec<usize>>,
    /// The checkpoint of each standing choice.
    choices: Vec<usize>,
    /// Cells to choose from, by their last conflict.
    queue: BinaryHeap<(u32, Spot)>,
    /// How much of the trail has been recorded, and how much the nogoods have seen.
    recorded: usize,
    watched: usize,
}

impl<'a> Backtracker<'a> {
    pub fn new(field: &Field, deadline: Deadline<'a>) -> Self {
        Self {
            deadline,
            info: vec![CellInfo::default(); field.spots().len()],
            conflicts: 0,
            nogoods: Vec::new(),
            watchers: HashMap::new(),
            choices: Vec::new(),
            queue: BinaryHeap::new(),
            recorded: 0,
            watched: 0,
        }
    }

    /// Solves the region of `cells`, with any lamps but those of `excluded`. If that cannot be done,
    /// it returns `false` and leaves the field as it was.
    pub fn solve(
        &mut self,
        field: &mut Field,
        cells: &[Spot],
        excluded: Option<&[Spot]>,
    ) -> Result<bool, StopReason> {
        let start = field.checkpoint();
        (self.recorded, self.watched) = (start, start);
        self.nogoods.clear();
        self.watchers = HashMap::new();
        self.choices.clear();
        self.queue.clear();
        cells.iter().for_each(|&cell| self.enqueue(cell));
        match excluded {
            Some(&[lamp]) => field.choose(lamp, false),
            Some(lamps) => self.remember(lamps.iter().map(|&lamp| (lamp, true)).collect()),
            None => {}
        }
        let mut restart_interval = 100 + cells.len() as u32 / 4;
        let mut restart_at = self.conflicts + restart_interval;
        loop {
            self.deadline.check()?;
            match self.propagate(field) {
                Ok(()) if self.conflicts >= restart_at && !self.choices.is_empty() => {
                    self.restart(field, cells);
                    restart_interval += restart_interval / 4;
                    restart_at = self.conflicts + restart_interval;
                }
                Ok(()) => {
                    let Some(cell) = self.next_open(field) else { return Ok(true) };
                    self.choices.push(field.checkpoint());
                    self.info[cell].nogood = None;
                    field.choose(cell, !self.info[cell].was_cross);
                }
                Err(_) if self.choices.is_empty() => {
                    field.undo_to(start);
                    return Ok(false);
                }
                Err(conflicting) => {
                    let nogood = self.analyse(field, conflicting);
                    self.jump_back(field, nogood);
                }
            }
        }
    }

    fn enqueue(&mut self, cell: Spot) {
        if !std::mem::replace(&mut self.info[cell].is_queued, true) {
            self.queue.push((self.info[cell].conflict, cell));
        }
    }

    fn next_open(&mut self, field: &Field) -> Option<Spot> {
        loop {
            let (_, cell) = self.queue.pop()?;
            self.info[cell].is_queued = false;
            if field.is_open(cell) {
                return Some(cell);
            }
        }
    }

    fn remember(&mut self, nogood: Vec<Fact>) {
        for &fact in nogood.iter().take(2) {
            self.watchers.entry(fact).or_default().push(self.nogoods.len());
        }
        self.nogoods.push(nogood);
    }

    /// Applies the rules and the nogoods. An error holds cells whose marks cannot stand together.
    fn propagate(&mut self, field: &mut Field) -> Result<(), Vec<Spot>> {
        loop {
            let outcome = field.propagate();
            self.record_moves(field);
            outcome.map_err(|conflict| conflicting_cells(field, conflict))?;
            if self.watched == field.checkpoint() {
                return Ok(());
            }
            let (cell, _) = field.move_at(self.watched);
            self.watched += 1;
            self.wake_watchers(field, fact(field, cell))
                .inspect_err(|_| self.record_moves(field))?;
        }
    }

    fn record_moves(&mut self, field: &Field) {
        for index in self.recorded..field.checkpoint() {
            let info = &mut self.info[field.move_at(index).0];
            (info.depth, info.index) = (self.choices.len() as u32, index as u32);
        }
        self.recorded = field.checkpoint();
    }

    /// `new` now holds. Each nogood that watched it watches another fact, or rules out its last.
    fn wake_watchers(&mut self, field: &mut Field, new: Fact) -> Result<(), Vec<Spot>> {
        let Some(mut watchers) = self.watchers.remove(&new) else { return Ok(()) };
        let holds = |field: &Field, it: Fact| !field.is_open(it.0) && fact(field, it.0) == it;
        let mut outcome = Ok(());
        watchers.retain(|&index| {
            let nogood = &mut self.nogoods[index];
            if nogood[0] == new {
                nogood.swap(0, 1);
            }
            if let Some(other) = (2..nogood.len()).find(|&other| !holds(field, nogood[other])) {
                nogood.swap(1, other);
                self.watchers.entry(nogood[1]).or_default().push(index);
                return false;
            }
            let (cell, lamp) = nogood[0];
            if field.is_open(cell) {
                self.info[cell].nogood = Some(index as u32);
                field.choose(cell, !lamp);
            } else if outcome.is_ok() && holds(field, nogood[0]) {
                outcome = Err(nogood.iter().map(|&(cell, _)| cell).collect());
            }
            true
        });
        self.watchers.insert(new, watchers);
        outcome
    }

    /// Replaces the conflicting cells by their reasons, latest first, until just one is left from the deepest
    /// choice among them. Returns their facts, latest first.
    fn analyse(&mut self, field: &Field, mut conflicting: Vec<Spot>) -> Vec<Fact> {
        self.conflicts += 1;
        let mut pending = BinaryHeap::new();
        loop {
            for cell in conflicting {
                let info = &mut self.info[cell];
                if info.depth > 0 && info.conflict != self.conflicts {
                    (info.conflict, info.is_queued) = (self.conflicts, false);
                    pending.push((info.index, info.depth, cell));
                }
            }
            let (_, depth, cell) = pending.pop().expect("the last choice led to the conflict");
            if pending.peek().is_none_or(|&(_, next, _)| next < depth) {
                let earlier = pending.into_sorted_vec().into_iter().rev().map(|(.., cell)| cell);
                return [cell].into_iter().chain(earlier).map(|cell| fact(field, cell)).collect();
            }
            conflicting = self.reasons(field, cell);
        }
    }

    /// The earlier marks that forced the mark of `cell`.
    fn reasons(&self, field: &Field, cell: Spot) -> Vec<Spot> {
        let info = self.info[cell];
        let (_, cause) = field.move_at(info.index as usize);
        let mut reasons: Vec<Spot> = match (info.nogood, field.mark(cell)) {
            (Some(index), _) if cause == CHOICE => {
                self.nogoods[index as usize].iter().map(|&(cell, _)| cell).collect()
            }
            (_, CellState::Lamp) if field.clue(cause).is_some() => {
                around(field, cause, CellState::Cross)
            }
            (_, CellState::Lamp) => field.in_sight(cause).collect(),
            _ if field.clue(cause).is_some() => around(field, cause, CellState::Lamp),
            _ => vec![cause],
        };
        reasons.retain(|&reason| self.info[reason].index < info.index);
        reasons
    }

    /// Undoes choices while all but the first fact of `nogood` still hold, and rules that one out.
    fn jump_back(&mut self, field: &mut Field, nogood: Vec<Fact>) {
        let depth = nogood.get(1).map_or(0, |&(cell, _)| self.info[cell].depth as usize);
        self.undo_choices(field, depth);
        let (cell, lamp) = nogood[0];
        self.info[cell].nogood = Some(self.nogoods.len() as u32);
        field.choose(cell, !lamp);
        if nogood.len() > 1 {
            self.remember(nogood);
        }
    }

    fn undo_choices(&mut self, field: &mut Field, depth: usize) {
        let index = self.choices[depth];
        for undone in index..field.checkpoint() {
            let (cell, _) = field.move_at(undone);
            self.info[cell].was_cross = field.mark(cell) == CellState::Cross;
            self.enqueue(cell);
        }
        field.undo_to(index);
        self.choices.truncate(depth);
        (self.recorded, self.watched) = (index, index);
    }

    /// Takes back every choice, and forgets all but the nogoods. An unlucky early choice in a wide
    /// room can leave more rows to light than columns to light them from, and no nogood sums that up.
    fn restart(&mut self, field: &mut Field, cells: &[Spot]) {
        self.undo_choices(field, 0);
        self.queue.clear();
        for &cell in cells {
            let info = &mut self.info[cell];
            (info.was_cross, info.is_queued) = (false, false);
            self.enqueue(cell);
        }
    }
}

fn fact(field: &Field, cell: Spot) -> Fact {
    (cell, field.mark(cell) == CellState::Lamp)
}

fn around(field: &Field, clue: Spot, mark: CellState) -> Vec<Spot> {
    field.neighbours(clue).into_iter().filter(|&cell| field.mark(cell) == mark).collect()
}

/// The cells whose marks make a conflict.
fn conflicting_cells(field: &Field, Conflict(spot): Conflict) -> Vec<Spot> {
    match field.clue(spot) {
        Some(wanted) if field.count_around(spot).0 > wanted => around(field, spot, CellState::Lamp),
        Some(_) => around(field, spot, CellState::Cross),
        None => field.in_sight(spot).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{Difficulty, generate};

    /// Without lookahead, a hard board cannot be searched without many conflicts.
    #[test]
    fn finds_the_one_answer_and_proves_that_there_is_no_other() {
        let mut conflicts = 0;
        for seed in 0..40 {
            let board = generate(18, 18, Difficulty::Hard, seed).unwrap();
            let mut field = Field::new(&board);
            field.preprocess().unwrap();
            let (start, cells) = (field.checkpoint(), field.dark_cells());

            let mut search = Backtracker::new(&field, Deadline::default());
            assert_eq!(search.solve(&mut field, &cells, None), Ok(true));
            assert_eq!(board.check(&field.lamps()), Ok(()));

            let answer: Vec<Spot> = field.lamps_since(start).collect();
            field.undo_to(start);
            let mut search = Backtracker::new(&field, Deadline::default());
            assert_eq!(search.solve(&mut field, &cells, Some(&answer)), Ok(false));
            assert_eq!(field.checkpoint(), start);
            conflicts += search.conflicts;
        }
        assert!(conflicts > 200, "only {conflicts} conflicts");
    }
}
