//! Switches for the parts of the search. Experiments turn them off one at a time, to measure what
//! each part contributes.
//!
//! The search places lamps around the clues in *stage one*, and lights the remaining cells in
//! *stage two*. Several switches concern the *encircling step*, in which a wolf copies one of the
//! best guesses so far (a *leader*), and chooses new random lamps only near the places where that
//! guess failed (its *faults*). The area around a fault is a *ring*.

/// Says which parts of the search are in use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    /// Whether the board is split into independent regions, which are searched one by one.
    pub regions: bool,
    /// Whether stage two starts as soon as a guess meets all clues. If this is off, it starts only
    /// in the last epoch of stage one.
    pub early_stage_two: bool,
    /// Whether a population that fails is replaced by a new random one. If this is off, a single
    /// population runs until the budget is spent.
    pub restarts: bool,
    /// Where the encircling step chooses new random lamps.
    pub ring: Ring,
    /// How many leaders the encircling step keeps.
    pub leaders: usize,
    /// Whether the leaders of the encircling step get a worse fitness with each evaluation, so that
    /// newer guesses replace them in the end.
    pub ageing: bool,
    /// Whether another placement of lamps is tried when the first one breaks a rule. Turning this
    /// off removes only that part of the repair. `SolveOptions::repair` turns all of it off.
    pub second_tries: bool,
}

impl Design {
    /// The normal design, with every part turned on.
    pub const FULL: Self = Self {
        regions: true,
        early_stage_two: true,
        restarts: true,
        ring: Ring::Shrinking,
        leaders: 3,
        ageing: true,
        second_tries: true,
    };
}

/// Says where the encircling step chooses new random lamps. `Shrinking` is the real method, and
/// experiments compare it with the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ring {
    /// The step changes the lamps near each fault, within a radius that shrinks over the epochs.
    Shrinking,
    /// The step changes the lamps near each fault, always within the shrinking ring's mean radius.
    Fixed,
    /// The step makes as many changes as the shrinking ring would, but at random places.
    Anywhere,
    /// The step changes nothing, so a wolf only copies its leader.
    Empty,
}
