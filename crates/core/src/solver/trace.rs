//! The plain data in which a solver reports its work. The demo's lesson is drawn from this data.
//!
//! The words used here are:
//!
//! - A *position* is one guess, held by a *wolf*. It has a *coordinate* for each clue or cell that
//!   must be decided, and each coordinate selects a *placement* of lamps there.
//! - An *evaluation* turns a position into lamps and computes its *fitness* (lower is better). If a
//!   placement breaks a rule, the *repair* tries the others.
//! - The *leaders* are the three best positions so far: alpha, beta and delta. A *step* moves a
//!   wolf by following them. `A` is a random step size, which shrinks as the search goes on.
//! - `thesis` is the solver that reproduces the program of a published thesis.

use crate::puzzle::Pos;

/// One of the two stages of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Stage one places the lamps around the clues.
    One,
    /// Stage two lights the cells that are still dark.
    Two,
}

/// The rule that forced a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Rule {
    /// A clue has its lamps, so its other neighbours are crossed out.
    ClueSatisfied,
    /// A clue needs a lamp on every undecided neighbour.
    ClueNeedsAll,
    /// Only one cell can still light an unlit cell, so it gets a lamp.
    OnlyLighter,
}

/// One use of a rule during preprocessing: the lamps and crosses that the clue or cell at `cause`
/// forced. A cross marks a cell that cannot hold a lamp.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Forced {
    pub rule: Rule,
    pub cause: Pos,
    pub lamps: Vec<Pos>,
    pub crosses: Vec<Pos>,
}

/// The pull of one leader on a wolf's coordinate `x`, with each term of the published formula
/// `target = leader - A·|C·leader - x|`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Pull {
    /// The random numbers `r1` and `r2`, from which `A` and `C` are computed.
    pub random: [f32; 2],
    /// The leader's value of the same coordinate.
    pub leader: f32,
    pub big_a: f32,
    pub big_c: f32,
    pub target: f32,
}

/// Returns the radius, in cells, of the circle in which the encircling step changes lamps around a
/// fault. `abs_a` is the step size `|A|`.
pub fn radius(abs_a: f32) -> f32 {
    1.0 + 2.0 * abs_a
}

/// Turns the point `mean`, at which a step of `thesis` ended, into a whole number by dropping its
/// sign and rounding. Counting that far around the coordinate's list of [`Way`]s, and wrapping at
/// its end, gives the new value.
pub fn steps_around(mean: f32) -> u8 {
    (mean.abs() + 0.5) as u8
}

/// Records how a step produced the new value of one coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// The discrete step copied the value from the leader of this rank (0 is alpha). If `leader` is
    /// `None`, it drew a random value instead.
    Discrete { leader: Option<usize>, abs_a: f32 },
    /// The step of `thesis` moved from the value `from` to the `mean` of the three pulls, and then
    /// rounded that to the allowed value `to`.
    Published { from: f32, pulls: [Pull; 3], mean: f32, to: u8 },
    /// The encircling step copied the whole position of the leader of this rank, and drew random
    /// values around that leader's faults. A single such move covers all coordinates.
    Ring { leader: usize, abs_a: f32 },
}

/// Records what one coordinate asked for during an evaluation, and what it got.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The clue or cell that the coordinate decides.
    pub at: Pos,
    /// The lamps that the position asked for.
    pub proposed: Vec<Pos>,
    /// The lamps that were placed after the repair, or `None` if every placement broke a rule.
    pub held: Option<Vec<Pos>>,
    /// How many of the decisions were made before this one.
    pub turn: usize,
    /// The coordinate's value in `thesis`, whose coordinates are whole numbers. Otherwise `None`.
    pub number: Option<u8>,
}

/// One value that a coordinate of `thesis` can take: a way to put lamps around a clue or on a cell.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Way {
    pub number: u8,
    pub lamps: Vec<Pos>,
}

/// A problem at one clue or cell that makes a position's fitness worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// Every placement for this clue or cell broke a rule.
    Unplaced,
    /// Stage one left this cell undecided, for stage two to deal with.
    Open,
    /// One of the six kinds of fault that `thesis` counts. The number is the index of its weight in
    /// `SolveOptions::weights`.
    Weighted(usize),
}

/// The full description of one evaluated position.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub lamps: Vec<Pos>,
    pub decisions: Vec<Decision>,
    /// How the wolf moved to this position. The list is empty for a random starting position, and
    /// for steps and optimizers that do not record their moves.
    pub moves: Vec<Move>,
    pub faults: Vec<(Pos, Fault)>,
}

/// One of the best positions so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leader {
    /// The number of the evaluation that scored this position, which identifies it.
    pub evaluation: u64,
    /// How much has been added to the leader's fitness since it was scored. Only the encircling
    /// step does that, so that old leaders are replaced.
    pub age: f64,
}

/// The leaders alpha, beta and delta, in that order. An optimizer that is not a wolf pack fills
/// only the first entry, with its best position.
pub type Ranking = [Option<Leader>; 3];

/// Something that a solver reports between evaluations.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Preprocessing has finished, and made these moves.
    Preprocessed(Vec<Forced>),
    /// The search starts on a region, an independent part of the board, with these unlit cells.
    Region(Vec<Pos>),
    /// `thesis` starts stage two from one of the `total` results of stage one. `number` counts
    /// those results from 1.
    Candidate {
        number: usize,
        total: usize,
        /// The lamps that stage one placed.
        lamps: Vec<Pos>,
        /// The further lamps that follow from those by the rules of preprocessing.
        forced: Vec<Pos>,
    },
    /// A population starts from random positions.
    Population {
        stage: Stage,
        size: usize,
        epochs: usize,
        /// The values that each coordinate of `thesis` can take. Other solvers leave this empty.
        ways: Vec<Vec<Way>>,
    },
    /// The latest position of this stage has been compared with the leaders, and this is the
    /// resulting ranking.
    Ranked(Stage, Ranking),
    /// Stage two found no answer, so stage one continues. The stage-one position from which stage
    /// two started gets this fitness.
    StageTwoFailed { fitness: f64 },
    /// These lamps solve the current region.
    RegionSolved { lamps: Vec<Pos> },
}
