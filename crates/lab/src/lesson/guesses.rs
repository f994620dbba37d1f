//! Collects the random guesses (wolves) with which a solver starts. The lesson's second chapter
//! uses them as examples.

use lightup_core::trace::{Event, Way};
use lightup_core::{Board, Evaluation, SolveOptions, Stage, Tracer, solve_traced};

use super::snapshot::ScoredWolf;

/// A tracer that keeps every guess of stage one, which places the lamps around the clues.
#[derive(Default)]
pub struct Guesses {
    pub wolves: Vec<ScoredWolf>,
    /// For each coordinate of a wolf, the lamp placements that it can choose from. Only the solver
    /// `thesis` has such lists.
    pub ways: Vec<Vec<Way>>,
}

impl Guesses {
    /// Runs the solver until it has scored this number of `guesses`, and returns them.
    pub fn first(board: &Board, options: &SolveOptions, guesses: usize) -> Self {
        let budget = Some(guesses as u64);
        let options = SolveOptions { budget, fallback: false, ..options.clone() };
        let mut found = Self::default();
        solve_traced(board, &options, &mut found);
        found
    }
}

impl Tracer for Guesses {
    fn evaluated(&mut self, scored: &Evaluation<'_>) {
        if scored.stage == Stage::One {
            self.wolves.push(ScoredWolf {
                member: scored.member,
                evaluation: scored.evaluations,
                fitness: scored.fitness,
                candidate: (scored.candidate)(),
                changed: Vec::new(),
            });
        }
    }

    fn event(&mut self, event: &dyn Fn() -> Event) {
        if let Event::Population { stage: Stage::One, ways, .. } = event() {
            self.ways = ways;
        }
    }

    fn wants_moves(&self) -> bool {
        true
    }
}
