//! Watching a search from outside the crate.

use std::fmt;

use super::trace::{Candidate, Event, Ranking, Stage};
use crate::puzzle::Pos;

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
    /// The `a` with which a wolf moved here.
    #[doc(hidden)]
    pub a: f32,
    /// The leaders by which it moved.
    #[doc(hidden)]
    pub followed: Ranking,
    /// False if it is already known that it will not lead.
    #[doc(hidden)]
    pub may_lead: bool,
    /// It is built only on request.
    #[doc(hidden)]
    pub candidate: &'a dyn Fn() -> Candidate,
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

/// Is told all that happens, where an [`Observer`] gets only the scores.
#[doc(hidden)]
pub trait Tracer {
    fn evaluated(&mut self, evaluation: &Evaluation<'_>);

    /// The event is built only if it is asked for.
    fn event(&mut self, event: &dyn Fn() -> Event);

    /// Whether candidates must tell their moves and the repair, which takes time.
    fn wants_moves(&self) -> bool {
        false
    }
}

impl<O: Observer> Tracer for O {
    fn evaluated(&mut self, evaluation: &Evaluation<'_>) {
        Observer::evaluated(self, evaluation);
    }

    fn event(&mut self, _: &dyn Fn() -> Event) {}
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Difficulty;
    use crate::solver::{SOLVERS, Solution, SolveOptions, generate, solve, solve_traced};

    #[derive(Default)]
    struct TraceSum {
        evaluations: u64,
        lamps: Vec<Pos>,
    }

    impl Tracer for TraceSum {
        fn evaluated(&mut self, evaluation: &Evaluation<'_>) {
            self.evaluations += 1;
            assert_eq!(evaluation.evaluations, self.evaluations);
            assert!(evaluation.lamps().is_sorted());
        }

        fn event(&mut self, event: &dyn Fn() -> Event) {
            match event() {
                Event::Preprocessed(moves) => {
                    self.lamps.extend(moves.into_iter().flat_map(|forced| forced.lamps));
                }
                Event::RegionSolved { lamps } => self.lamps.extend(lamps),
                _ => {}
            }
        }

        fn wants_moves(&self) -> bool {
            true
        }
    }

    #[test]
    fn the_trace_adds_up_to_the_solution_and_does_not_change_it() {
        for (seed, preprocess) in (0..12).flat_map(|seed| [(seed, true), (seed, false)]) {
            let board = generate(8, 8, Difficulty::Hard, seed).unwrap();
            for solver in SOLVERS.iter().map(|info| info.solver) {
                let (population, epochs) = (Some(20), Some(10));
                let options =
                    SolveOptions { solver, preprocess, population, epochs, ..Default::default() };
                let mut totals = TraceSum::default();
                let traced = solve_traced(&board, &options, &mut totals);
                assert_eq!(traced, Solution { elapsed: traced.elapsed, ..solve(&board, &options) });
                assert_eq!(totals.evaluations, traced.evaluations);
                if traced.evaluations > 0 && !traced.fell_back {
                    totals.lamps.sort();
                    assert_eq!(totals.lamps, traced.lamps);
                }
            }
        }
    }
}
