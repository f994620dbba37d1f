//! What the lesson records of a search: scored wolves, snapshots of the pack, moves and epochs.
//!
//! A *wolf* is one guess at the answer, and scoring it is an *evaluation*. A *population* is a pack
//! of wolves from its random start until it wins or is given up. Its three best wolves are the
//! *leaders*, and in each *epoch* every wolf moves once. Stage one of a search places the lamps
//! around the clues, and stage two lights the rest. A *region* is a part of the board that the
//! solver can search independently of the others.

use std::rc::Rc;

use lightup_core::trace::{Candidate, Way};
use lightup_core::{Pos, Stage};

use super::sample::Sample;
use super::scene::Point;

/// A wolf as the solver scored it.
pub struct ScoredWolf {
    /// The wolf's index in its pack.
    pub member: usize,
    /// The number of the evaluation that scored the wolf, which also identifies it.
    pub evaluation: u64,
    pub fitness: f64,
    /// The wolf's lamps and faults, and the choices that led to them.
    pub candidate: Candidate,
    /// The lamps that the wolf's move added. This is empty if its earlier lamps were not recorded.
    pub changed: Vec<Pos>,
}

/// A pack at one moment.
#[derive(Clone)]
pub struct Snapshot {
    pub stage: Stage,
    /// The current epoch. Epoch 0 is the random start.
    pub epoch: usize,
    /// How many epochs the population is given.
    pub epochs: usize,
    /// The optimizer's parameter `a`, which limits how far a wolf strays from the leaders.
    pub a: f32,
    /// How many wolves the pack has, including those that are not recorded.
    pub size: usize,
    /// The population's serial number, which is the same in all snapshots of one population.
    pub pack_number: usize,
    /// How many times the region's search had started over when this population began.
    pub restarts: usize,
    /// How many evaluations the region's search has used so far.
    pub evaluations: u64,
    /// The best wolf that this population has had. It may no longer be a leader, because leaders
    /// can be penalised for their age.
    pub best: Option<Rc<ScoredWolf>>,
    /// The leaders, with the best first.
    pub leaders: Vec<Rc<ScoredWolf>>,
    /// The penalty for age that is added to each leader's fitness.
    pub ages: [f64; 3],
    /// The first few wolves of the pack, which are those that the lesson draws.
    pub wolves: Vec<Rc<ScoredWolf>>,
    /// For each coordinate of a wolf, the lamp placements that it can choose from. Only the solver
    /// `thesis` has such lists.
    pub ways: Rc<[Vec<Way>]>,
}

impl Snapshot {
    /// Returns the best fitness so far, or infinity if no wolf has been scored.
    pub fn best_fitness(&self) -> f64 {
        self.best.as_ref().map_or(f64::INFINITY, |wolf| wolf.fitness)
    }

    /// Returns whether the best wolf has no faults. A fitness of 0 would not prove that, because
    /// the user can give a kind of fault the weight 0.
    pub fn has_answer(&self) -> bool {
        self.best.as_ref().is_some_and(|wolf| wolf.candidate.faults.is_empty())
    }
}

/// One move of one wolf, with the pack before and after it.
pub struct WolfMove {
    pub before: Snapshot,
    pub after: Snapshot,
    /// The wolf after its move.
    pub wolf: Rc<ScoredWolf>,
    /// The wolf's new rank among the leaders, from 0, or `None` if it did not become a leader.
    pub rank: Option<usize>,
}

impl WolfMove {
    /// Returns whether the move found the answer.
    pub fn wins(&self) -> bool {
        self.wolf.candidate.faults.is_empty()
    }
}

/// One epoch of one population.
pub struct Epoch {
    /// The pack at the end of the epoch, or at the moment when the epoch was cut short.
    pub pack: Snapshot,
    /// The moves of the wolves that the lesson draws, and the winning move if there is one.
    pub moves: Vec<WolfMove>,
}

/// The search in one region of the board.
pub struct RegionSearch {
    /// The unlit cells that make up the region.
    pub cells: Vec<Pos>,
    pub evaluations: u64,
    pub epochs: Sample<Epoch>,
    /// The points for the chart of fitness against evaluations.
    pub curve: Sample<Point>,
    /// The last candidate that the solver `thesis` tried. Other solvers have none.
    pub candidate: Option<LastCandidate>,
}

/// A wolf of stage one from whose lamps the solver `thesis` started stage two. That solver keeps
/// several such candidates, and tries them in turn.
pub struct LastCandidate {
    /// The candidate's position among them, from 1.
    pub number: usize,
    /// How many candidates stage one produced.
    pub total: usize,
    pub lamps: Vec<Pos>,
    /// The further lamps that preprocessing deduced from `lamps`.
    pub forced: Vec<Pos>,
    /// The serial number of the population that ran stage two for this candidate.
    pub pack_number: usize,
}
