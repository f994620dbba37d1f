//! The random guesses with which a solver starts, as examples for the second chapter.

use lightup_core::trace::{Event, Way};
use lightup_core::{Board, Evaluation, SolveOptions, Stage, Tracer, solve_traced};

use super::log::ScoredWolf;

#[derive(Default)]
pub struct Guesses {
    pub wolves: Vec<ScoredWolf>,
    /// The list of each of their coordinates, if the solver is `thesis`.
    pub ways: Vec<Vec<Way>>,
}

impl Guesses {
    /// The first so many guesses of stage one.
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
