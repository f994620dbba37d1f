//! The traits through which other crates watch a search.
//!
//! A search improves a *population* of guesses, called *positions*, over a number of *epochs*.
//! Scoring one position is an *evaluation*. An [`Observer`] is public, and sees each evaluation. A
//! [`Tracer`] is for the demo, and also sees everything that happens between evaluations.

use std::fmt;

use super::trace::{Candidate, Event, Ranking, Stage};
use crate::puzzle::Pos;

/// The result of scoring one position.
pub struct Evaluation<'a> {
    /// The stage of the search to which the position belongs.
    pub stage: Stage,
    /// The current epoch. Each new population starts at epoch 0, in which its positions are random.
    pub epoch: usize,
    /// The index of the population member that holds the position.
    pub member: usize,
    /// The number of evaluations so far on the whole board, including this one.
    pub evaluations: u64,
    /// The score. Lower is better, and 0 solves the region (the part of the board being searched).
    pub fitness: f64,
    /// The Grey Wolf Optimizer's step size `a` during the move to this position.
    #[doc(hidden)]
    pub a: f32,
    /// The best positions at the time of the move, which are the ones that a wolf follows.
    #[doc(hidden)]
    pub followed: Ranking,
    /// False if the solver already knows that this position is not among the three best.
    #[doc(hidden)]
    pub may_lead: bool,
    /// Builds a full description of the position. This is a function because that is slow.
    #[doc(hidden)]
    pub candidate: &'a dyn Fn() -> Candidate,
}

impl Evaluation<'_> {
    /// Returns the lamps that this position placed in the current region, in row order. The lamps
    /// from preprocessing are not included.
    pub fn lamps(&self) -> Vec<Pos> {
        (self.candidate)().lamps
    }
}

impl fmt::Debug for Evaluation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "evaluation {}, fitness {}", self.evaluations, self.fitness)
    }
}

/// Watches a search, and cannot change it.
///
/// Any closure that takes an [`Evaluation`] is an observer, and `()` is one that ignores
/// everything.
pub trait Observer {
    /// The search calls this once after each evaluation.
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

/// Watches a search in full detail. Every [`Observer`] is a tracer that ignores the events.
#[doc(hidden)]
pub trait Tracer {
    /// The search calls this once after each evaluation.
    fn evaluated(&mut self, evaluation: &Evaluation<'_>);

    /// The search calls this for each event. The argument is a function that builds the event, so a
    /// tracer that ignores events does not pay for them.
    fn event(&mut self, event: &dyn Fn() -> Event);

    /// Returns whether each [`Candidate`] should also record how its wolf moved, and what it
    /// proposed before the repair. Recording that slows the search down.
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
    use crate::puzzle::{Board, Difficulty};
    use crate::solver::{SOLVERS, Solution, SolveOptions, generate, solve, solve_traced};

    /// A tracer that counts the evaluations, and collects the lamps that the events report.
    #[derive(Default)]
    struct Totals {
        evaluations: u64,
        lamps: Vec<Pos>,
    }

    impl Tracer for Totals {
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

    fn assert_trace_matches_solution(board: &Board, options: &SolveOptions) {
        let mut totals = Totals::default();
        let traced = solve_traced(board, options, &mut totals);

        // Tracing changes nothing but the time taken.
        let untraced = solve(board, options);
        assert_eq!(traced, Solution { elapsed: traced.elapsed, ..untraced });

        assert_eq!(totals.evaluations, traced.evaluations);

        // The exact solver reports no events, so lamps can be compared only if a search found them.
        let is_solved_by_search = traced.evaluations > 0 && !traced.fell_back;
        if is_solved_by_search {
            totals.lamps.sort();
            assert_eq!(totals.lamps, traced.lamps);
        }
    }

    #[test]
    fn a_trace_matches_the_solution_and_does_not_change_it() {
        for seed in 0..12 {
            let board = generate(8, 8, Difficulty::Hard, seed).unwrap();
            for preprocess in [true, false] {
                for info in SOLVERS {
                    let options = SolveOptions {
                        solver: info.solver,
                        preprocess,
                        population: Some(20),
                        epochs: Some(10),
                        ..SolveOptions::default()
                    };
                    assert_trace_matches_solution(&board, &options);
                }
            }
        }
    }
}
