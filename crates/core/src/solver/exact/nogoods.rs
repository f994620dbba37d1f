//! Stores what the exact search has learnt from its conflicts, and applies it.
//!
//! A *fact* says that a certain cell has a lamp, or that it has a cross (no lamp). A *nogood* is a
//! list of facts that cannot all hold in an answer. So once all but one of them hold, the cell of
//! the last fact must get the opposite mark. If all of them hold, there is a conflict.
//!
//! Checking every nogood after every move would be slow. As in SAT solvers, each nogood instead
//! *watches* two of its facts that do not hold yet, and keeps them at indices 0 and 1. It cannot
//! force anything while both stay that way, so it is examined only when one of them comes true.

use std::collections::HashMap;

use super::analysis::CellHistory;
use crate::solver::field::{Field, Mark, Spot};

/// The statement that `cell` has `mark`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fact {
    pub cell: Spot,
    pub mark: Mark,
}

impl Fact {
    /// Returns the fact that describes `cell`, which must already have a mark on `field`.
    pub fn on(field: &Field, cell: Spot) -> Self {
        let mark = if field.is_lamp(cell) { Mark::Lamp } else { Mark::Cross };
        Self { cell, mark }
    }

    fn holds(self, field: &Field) -> bool {
        !field.is_open(self.cell) && Self::on(field, self.cell) == self
    }
}

/// The index of a nogood in [`Nogoods`].
pub type NogoodId = u32;

/// The nogoods of one region of a board.
#[derive(Default)]
pub struct Nogoods {
    nogoods: Vec<Vec<Fact>>,
    /// For each fact, the nogoods that watch it.
    watchers: HashMap<Fact, Vec<NogoodId>>,
}

impl Nogoods {
    pub fn clear(&mut self) {
        self.nogoods.clear();
        // A new map is used because clearing a large one would be slow for every later region.
        self.watchers = HashMap::new();
    }

    /// Stores a nogood, which starts by watching its first two facts. Returns its ID.
    pub fn add(&mut self, nogood: Vec<Fact>) -> NogoodId {
        let id = self.nogoods.len() as NogoodId;
        for &fact in nogood.iter().take(2) {
            self.watchers.entry(fact).or_default().push(id);
        }
        self.nogoods.push(nogood);
        id
    }

    /// Returns the cells that the facts of a nogood are about.
    pub fn cells_of(&self, id: NogoodId) -> Vec<Spot> {
        self.nogoods[id as usize].iter().map(|fact| fact.cell).collect()
    }

    /// Examines the nogoods that watch the new mark on `cell`, and makes the marks that they force.
    /// For each forced mark, it notes the responsible nogood in `history`.
    ///
    /// If all facts of some nogood hold, the error lists that nogood's cells.
    pub fn react_to_move(
        &mut self,
        cell: Spot,
        field: &mut Field,
        history: &mut [CellHistory],
    ) -> Result<(), Vec<Spot>> {
        let new_fact = Fact::on(field, cell);
        let Some(mut watchers) = self.watchers.remove(&new_fact) else { return Ok(()) };
        let mut violated = None;

        // The nogoods that keep watching `new_fact` are gathered at the front of `watchers`.
        let mut kept = 0;
        for index in 0..watchers.len() {
            let id = watchers[index];
            if self.watch_another_fact(id, new_fact, field) {
                continue;
            }
            watchers[kept] = id;
            kept += 1;

            // Every fact of this nogood holds, except perhaps the one at index 0.
            let last_fact = self.nogoods[id as usize][0];
            if field.is_open(last_fact.cell) {
                field.choose(last_fact.cell, last_fact.mark.opposite());
                history[last_fact.cell].forced_by_nogood = Some(id);
            } else if violated.is_none() && last_fact.holds(field) {
                violated = Some(id);
            }
        }
        watchers.truncate(kept);
        self.watchers.insert(new_fact, watchers);

        match violated {
            Some(id) => Err(self.cells_of(id)),
            None => Ok(()),
        }
    }

    /// Tries to make a nogood watch a fact that does not hold, in place of `true_fact`. Returns
    /// false if every unwatched fact holds. Either way, the other watched fact ends up at index 0.
    fn watch_another_fact(&mut self, id: NogoodId, true_fact: Fact, field: &Field) -> bool {
        let nogood = &mut self.nogoods[id as usize];
        if nogood[0] == true_fact {
            nogood.swap(0, 1);
        }
        for unwatched in 2..nogood.len() {
            if !nogood[unwatched].holds(field) {
                nogood.swap(1, unwatched);
                self.watchers.entry(nogood[1]).or_default().push(id);
                return true;
            }
        }
        false
    }
}
