//! Watching a search from outside the crate.

use std::fmt;

use super::trace::Candidate;
use crate::puzzle::Pos;

/// The two halves of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Placing lamps around the clues.
    One,
    /// Lighting what is still dark.
    Two,
}

/// One position, scored.
pub struct Evaluation<'a> {
    /// The stage of its population.
    pub stage: Stage,
    /// From 0, the random start. It starts again with each population.
    pub epoch: usize,
    /// Its place in the population, from 0.
    pub member: usize,
    /// The evaluations so far on the whole board, this one included.
    pub evaluations: u64,
    /// Lower is better, and 0 solves the region.
    pub fitness: f64,
    /// False if it is already known that it will not lead.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the demo asks for it"))]
    pub(crate) may_lead: bool,
    /// It is built only on request.
    pub(crate) candidate: &'a dyn Fn() -> Candidate,
}

impl Evaluation<'_> {
    /// Its lamps in the current region, in row order, without those of preprocessing.
    pub fn lamps(&self) -> Vec<Pos> {
        (self.candidate)().lamps
    }
}

impl fmt::Debug for Evaluation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "evaluation {}, fitness {}", self.evaluations, self.fitness)
    }
}

/// Watches a search, and cannot change it. `()` watches nothing, and a closure is an observer too.
pub trait Observer {
    /// Called once for each evaluation.
    fn evaluated(&mut self, evaluation: &Evaluation<'_>);
}

impl Observer for () {
    fn evaluated(&mut self, _: &Evaluation<'_>) {}
}

impl<F: FnMut(&Evaluation<'_>)> Observer for F {
    fn evaluated(&mut self, evaluation: &Evaluation<'_>) {
        self(evaluation);
    }
}
