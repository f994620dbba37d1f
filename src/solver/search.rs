//! Complete search of one region, which learns from each conflict.
//!
//! Plain backtracking can spend for ever on choices that have nothing to do with a conflict. This
//! search traces each conflict back through the causes on the trail, remembers the marks that
//! cannot stand together, and jumps back to where that first matters, as SAT solvers do.

use std::collections::{BinaryHeap, HashMap};

use super::field::{CHOICE, Field, Mark, Spot};
use super::forcing::Conflict;

/// A cell with a lamp (`true`) or a cross.
type Fact = (Spot, bool);

#[derive(Clone, Copy, Default)]
struct Note {
    /// How many choices stood when the cell was marked.
    depth: u32,
    /// Where its move stands on the trail.
    moment: u32,
    /// The nogood that forced it, if one did.
    nogood: Option<u32>,
    /// The last conflict that it took part in. The latest are chosen first.
    conflict: u32,
    on_agenda: bool,
    was_cross: bool,
}

/// The working memory of a search. One serves all the regions of a field.
pub struct Search {
    notes: Vec<Note>,
    conflicts: u32,
    /// Facts that cannot all hold. The first two of each are watched.
    nogoods: Vec<Vec<Fact>>,
    watchers: HashMap<Fact, Vec<usize>>,
    /// The moment of each standing choice.
    choices: Vec<usize>,
    /// Cells to choose from, by their last conflict.
    agenda: BinaryHeap<(u32, Spot)>,
    /// How much of the trail has notes, and how much the nogoods have seen.
    noted: usize,
    watched: usize,
}

impl Search {
    pub fn new(field: &Field) -> Self {
        Self {
            notes: vec![Note::default(); field.spots().len()],
            conflicts: 0,
            nogoods: Vec::new(),
            watchers: HashMap::new(),
            choices: Vec::new(),
            agenda: BinaryHeap::new(),
            noted: 0,
            watched: 0,
        }
    }

    /// Solves the region of `cells`, with any lamps but those of `unlike`. If that cannot be done,
    /// it returns `false` and leaves the field as it was.
    pub fn solve(&mut self, field: &mut Field, cells: &[Spot], unlike: Option<&[Spot]>) -> bool {
        let start = field.now();
        (self.noted, self.watched) = (start, start);
        self.nogoods.clear();
        self.watchers = HashMap::new();
        self.choices.clear();
        self.agenda.clear();
        cells.iter().for_each(|&cell| self.put_on_agenda(cell));
        match unlike {
            Some(&[lamp]) => field.choose(lamp, false),
            Some(lamps) => self.remember(lamps.iter().map(|&lamp| (lamp, true)).collect()),
            None => {}
        }
        let mut patience = 100 + cells.len() as u32 / 4;
        let mut restart_at = self.conflicts + patience;
        loop {
            match self.propagate(field) {
                Ok(()) if self.conflicts >= restart_at && !self.choices.is_empty() => {
                    self.restart(field, cells);
                    patience += patience / 4;
                    restart_at = self.conflicts + patience;
                }
                Ok(()) => {
                    let Some(cell) = self.next_open(field) else { return true };
                    self.choices.push(field.now());
                    self.notes[cell].nogood = None;
                    field.choose(cell, !self.notes[cell].was_cross);
                }
                Err(_) if self.choices.is_empty() => {
                    field.undo_to(start);
                    return false;
                }
                Err(culprits) => {
                    let nogood = self.analyse(field, culprits);
                    self.jump_back(field, nogood);
                }
            }
        }
    }

    fn put_on_agenda(&mut self, cell: Spot) {
        if !std::mem::replace(&mut self.notes[cell].on_agenda, true) {
            self.agenda.push((self.notes[cell].conflict, cell));
        }
    }

    fn next_open(&mut self, field: &Field) -> Option<Spot> {
        loop {
            let (_, cell) = self.agenda.pop()?;
            self.notes[cell].on_agenda = false;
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
            self.take_notes(field);
            outcome.map_err(|conflict| culprits(field, conflict))?;
            if self.watched == field.now() {
                return Ok(());
            }
            let (cell, _) = field.move_at(self.watched);
            self.watched += 1;
            self.wake_watchers(field, fact(field, cell)).inspect_err(|_| self.take_notes(field))?;
        }
    }

    fn take_notes(&mut self, field: &Field) {
        for moment in self.noted..field.now() {
            let note = &mut self.notes[field.move_at(moment).0];
            (note.depth, note.moment) = (self.choices.len() as u32, moment as u32);
        }
        self.noted = field.now();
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
                self.notes[cell].nogood = Some(index as u32);
                field.choose(cell, !lamp);
            } else if outcome.is_ok() && holds(field, nogood[0]) {
                outcome = Err(nogood.iter().map(|&(cell, _)| cell).collect());
            }
            true
        });
        self.watchers.insert(new, watchers);
        outcome
    }

    /// Replaces culprits by their reasons, latest first, until just one is left from the deepest
    /// choice among them. Returns their facts, latest first.
    fn analyse(&mut self, field: &Field, mut culprits: Vec<Spot>) -> Vec<Fact> {
        self.conflicts += 1;
        let mut suspects = BinaryHeap::new();
        loop {
            for cell in culprits {
                let note = &mut self.notes[cell];
                if note.depth > 0 && note.conflict != self.conflicts {
                    (note.conflict, note.on_agenda) = (self.conflicts, false);
                    suspects.push((note.moment, note.depth, cell));
                }
            }
            let (_, depth, cell) = suspects.pop().expect("the last choice led to the conflict");
            if suspects.peek().is_none_or(|&(_, next, _)| next < depth) {
                let earlier = suspects.into_sorted_vec().into_iter().rev().map(|(.., cell)| cell);
                return [cell].into_iter().chain(earlier).map(|cell| fact(field, cell)).collect();
            }
            culprits = self.reasons(field, cell);
        }
    }

    /// The earlier marks that forced the mark of `cell`.
    fn reasons(&self, field: &Field, cell: Spot) -> Vec<Spot> {
        let note = self.notes[cell];
        let (_, cause) = field.move_at(note.moment as usize);
        let mut reasons: Vec<Spot> = match (note.nogood, field.mark(cell)) {
            (Some(index), _) if cause == CHOICE => {
                self.nogoods[index as usize].iter().map(|&(cell, _)| cell).collect()
            }
            (_, Mark::Lamp) if field.clue(cause).is_some() => around(field, cause, Mark::Cross),
            (_, Mark::Lamp) => field.in_sight(cause).collect(),
            _ if field.clue(cause).is_some() => around(field, cause, Mark::Lamp),
            _ => vec![cause],
        };
        reasons.retain(|&reason| self.notes[reason].moment < note.moment);
        reasons
    }

    /// Undoes choices while all but the first fact of `nogood` still hold, and rules that one out.
    fn jump_back(&mut self, field: &mut Field, nogood: Vec<Fact>) {
        let depth = nogood.get(1).map_or(0, |&(cell, _)| self.notes[cell].depth as usize);
        self.undo_choices(field, depth);
        let (cell, lamp) = nogood[0];
        self.notes[cell].nogood = Some(self.nogoods.len() as u32);
        field.choose(cell, !lamp);
        if nogood.len() > 1 {
            self.remember(nogood);
        }
    }

    fn undo_choices(&mut self, field: &mut Field, depth: usize) {
        let moment = self.choices[depth];
        for undone in moment..field.now() {
            let (cell, _) = field.move_at(undone);
            self.notes[cell].was_cross = field.mark(cell) == Mark::Cross;
            self.put_on_agenda(cell);
        }
        field.undo_to(moment);
        self.choices.truncate(depth);
        (self.noted, self.watched) = (moment, moment);
    }

    /// Takes back every choice, and forgets all but the nogoods. An unlucky early choice in a wide
    /// room can leave more rows to light than columns to light them from, and no nogood sums that up.
    fn restart(&mut self, field: &mut Field, cells: &[Spot]) {
        self.undo_choices(field, 0);
        self.agenda.clear();
        for &cell in cells {
            let note = &mut self.notes[cell];
            (note.was_cross, note.on_agenda) = (false, false);
            self.put_on_agenda(cell);
        }
    }
}

fn fact(field: &Field, cell: Spot) -> Fact {
    (cell, field.mark(cell) == Mark::Lamp)
}

fn around(field: &Field, clue: Spot, mark: Mark) -> Vec<Spot> {
    field.neighbours(clue).into_iter().filter(|&cell| field.mark(cell) == mark).collect()
}

/// The cells whose marks make a conflict.
fn culprits(field: &Field, Conflict(spot): Conflict) -> Vec<Spot> {
    match field.clue(spot) {
        Some(wanted) if field.count_around(spot).0 > wanted => around(field, spot, Mark::Lamp),
        Some(_) => around(field, spot, Mark::Cross),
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
            let (start, cells) = (field.now(), field.dark_cells());

            assert!(Search::new(&field).solve(&mut field, &cells, None));
            assert_eq!(board.check(&field.lamps()), Ok(()));

            let answer: Vec<Spot> = field.lamps_since(start).collect();
            field.undo_to(start);
            let mut search = Search::new(&field);
            assert!(!search.solve(&mut field, &cells, Some(&answer)));
            assert_eq!(field.now(), start);
            conflicts += search.conflicts;
        }
        assert!(conflicts > 200, "only {conflicts} conflicts");
    }
}
