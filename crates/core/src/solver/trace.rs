//! All that a solver tells of its work, as plain data. The lesson is drawn from it.

use crate::puzzle::Pos;

/// The two halves of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Placing lamps around the clues.
    One,
    /// Lighting what is still dark.
    Two,
}

/// The rule that forced a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Rule {
    /// A clue has its lamps, so its other neighbours are crossed out.
    ClueSatisfied,
    /// A clue needs a lamp on every open neighbour.
    ClueNeedsAll,
    /// Only one open cell can light an unlit cell.
    OnlyLighter,
}

/// Moves of the first preprocessing, made because of the clue or cell at `cause`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Forced {
    pub rule: Rule,
    pub cause: Pos,
    pub lamps: Vec<Pos>,
    pub crosses: Vec<Pos>,
}

/// Where one leader draws a coordinate `x`: to `leader - A·|C·leader - x|`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Pull {
    /// `r1` and `r2`.
    pub random: [f32; 2],
    pub leader: f32,
    pub big_a: f32,
    pub big_c: f32,
    pub target: f32,
}

/// The radius of the encircling step's rings, in cells as the crow flies.
pub fn radius(abs_a: f32) -> f32 {
    1.0 + 2.0 * abs_a
}

/// How far a step of `thesis` that ended at `mean` counts around its list of [`Way`]s.
pub fn steps_around(mean: f32) -> u8 {
    (mean.abs() + 0.5) as u8
}

/// How a wolf came by one coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// The discrete step took it from the leader of this rank or, with none, drew it afresh.
    Discrete { leader: Option<usize>, abs_a: f32 },
    /// The published step went from `from` to the `mean` of the pulls, which stands for `to`.
    Published { from: f32, pulls: [Pull; 3], mean: f32, to: u8 },
    /// The encircling step copied the leader of this rank, and drew afresh around its faults. One
    /// such move stands for all coordinates.
    Ring { leader: usize, abs_a: f32 },
}

/// One coordinate of a candidate: the lamps around a clue, or on a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub at: Pos,
    /// The lamps that the position asked for.
    pub proposed: Vec<Pos>,
    /// Those that it got from the repair; `None` if no placement held.
    pub held: Option<Vec<Pos>>,
    /// Its place in the order in which the choices were made, from 0.
    pub turn: usize,
    /// The coordinate's value, if that is a whole number.
    pub number: Option<u8>,
}

/// One value that a coordinate of `thesis` can take: a way to put lamps around a clue or on a cell.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Way {
    pub number: u8,
    pub lamps: Vec<Pos>,
}

/// Something that adds to a fitness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// No placement held for this clue or cell.
    Unplaced,
    /// A cell that stage one leaves to stage two.
    Open,
    /// One of the six faults of `thesis`, by the place of its weight.
    Weighted(usize),
}

/// What an evaluation scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub lamps: Vec<Pos>,
    pub decisions: Vec<Decision>,
    /// One for each decision, or none for a random start and for other optimizers.
    pub moves: Vec<Move>,
    pub faults: Vec<(Pos, Fault)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leader {
    /// The number of the evaluation that scored it.
    pub evaluation: u64,
    /// What ageing has added to its fitness.
    pub age: f64,
}

/// Alpha, beta and delta. An optimizer without leaders has only a best.
pub type Ranking = [Option<Leader>; 3];

/// What happens between evaluations.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Preprocessed(Vec<Forced>),
    /// The search turns to these unlit cells.
    Region(Vec<Pos>),
    /// `thesis` turns to candidate `number`, from 1, of the `total` that stage one has left.
    Candidate {
        number: usize,
        total: usize,
        lamps: Vec<Pos>,
        /// The lamps that the second preprocessing adds.
        forced: Vec<Pos>,
    },
    /// A population starts from random positions.
    Population {
        stage: Stage,
        size: usize,
        epochs: usize,
        /// For each coordinate of `thesis`, the list around which a step wraps. Other solvers have
        /// no such lists.
        ways: Vec<Vec<Way>>,
    },
    /// The last position of this stage has been ranked, and these now lead.
    Ranked(Stage, Ranking),
    /// Stage one goes on, and the position that started stage two gets this fitness.
    StageTwoFailed {
        fitness: f64,
    },
    /// These lamps solve the current region.
    RegionSolved {
        lamps: Vec<Pos>,
    },
}
