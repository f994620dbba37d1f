//! The parts of the search that experiments turn off, one at a time.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    /// Each region is searched by itself.
    pub regions: bool,
    /// Stage two runs as soon as a position has no penalty, and not just in the last epoch.
    pub early_stage_two: bool,
    /// A new population follows one that failed. Otherwise one lasts for the whole budget.
    pub restarts: bool,
    /// Which picks the encircling step draws afresh.
    pub ring: Ring,
    /// How many leaders its wolves follow.
    pub leaders: usize,
    /// Its leaders' fitness worsens with each evaluation, so that they are replaced.
    pub ageing: bool,
    /// A placement that ends in a conflict gives way to the next. This is the core of `repair`,
    /// which also moves failures to the front and passes over the cells that are settled.
    pub second_tries: bool,
}

impl Design {
    /// With every part.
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

/// Which picks are drawn afresh. All but the first are controls in experiments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ring {
    /// Those near a fault, within a radius that shrinks as `a` falls.
    Shrinking,
    /// The same, with `|A|` always at its mean over a cycle.
    Fixed,
    /// As many as in the shrinking ring, from anywhere.
    Anywhere,
    /// None.
    Empty,
}
