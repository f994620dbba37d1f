//! What an observer sees of a solver at work.

use crate::puzzle::Pos;

/// The rule that forced a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A clue has its lamps, so its other neighbours are crossed out.
    ClueSatisfied,
    /// A clue needs a lamp on every open neighbour.
    ClueNeedsAll,
    /// Only one open cell can light an unlit cell.
    OnlyLighter,
}

/// The two halves of a hunt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Placing lamps around the clues.
    One,
    /// Lighting what is still dark.
    Two,
}

/// The pack after one epoch, or at the moment when a wolf solved its region.
#[derive(Clone, Debug, PartialEq)]
pub struct Epoch {
    pub stage: Stage,
    /// Counts from 0, the pack's random start. It starts again with each new pack.
    pub epoch: usize,
    /// Wolves scored so far, on the whole board.
    pub evaluations: u64,
    /// The fitness of alpha, beta and delta, as far as that many wolves have been scored.
    pub leaders: Vec<f64>,
    /// The alpha's lamps in the region, over both stages, without those of preprocessing.
    pub alpha: Vec<Pos>,
    /// For each cell where any wolf of this epoch has a lamp, the share of wolves that do.
    pub heat: Vec<(Pos, f32)>,
}

/// One thing that a solver did.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The first preprocessing made a move, because of the clue or cell at `cause`.
    Forced { rule: Rule, cause: Pos, lamps: Vec<Pos>, crosses: Vec<Pos> },
    /// The wolves turn to these unlit cells: region `number`, from 1, of `total`.
    Region { number: usize, total: usize, cells: Vec<Pos> },
    /// The pack moved.
    Epoch(Epoch),
    /// These lamps settle the region in play.
    RegionSolved { lamps: Vec<Pos> },
    /// The wolves gave up and the exact solver takes over.
    Fallback,
}

/// Watches a solver. `()` watches nothing, and compiles to nothing.
pub trait Observer {
    /// Whether events are wanted. Work done only for an event stands behind this.
    const WATCHING: bool = true;

    fn see(&mut self, event: Event);

    /// The alpha's fitness after each epoch. It costs nothing to tell, so it is told even to an
    /// observer that wants no events.
    fn alpha_fitness(&mut self, _stage: Stage, _epoch: usize, _fitness: f64) {}
}

impl Observer for () {
    const WATCHING: bool = false;

    fn see(&mut self, _: Event) {}
}

impl Observer for Vec<Event> {
    fn see(&mut self, event: Event) {
        self.push(event);
    }
}
