//! All that a solver tells of its work. The demo needs it; an [`Observer`] gets only the scores.

use super::wolves::Pull;
use super::{Evaluation, Observer, Stage};
use crate::puzzle::Pos;

/// The rule that forced a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A clue has its lamps, so its other neighbours are crossed out.
    ClueSatisfied,
    /// A clue needs a lamp on every open neighbour.
    ClueNeedsAll,
    /// Only one open cell can light an unlit cell.
    OnlyLighter,
}

/// Moves of the first preprocessing, made because of the clue or cell at `cause`.
#[derive(Clone, Debug, PartialEq)]
pub struct Forced {
    pub rule: Rule,
    pub cause: Pos,
    pub lamps: Vec<Pos>,
    pub crosses: Vec<Pos>,
}

/// How a wolf came by one coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// The discrete step took it from the leader of this rank or, with none, drew it afresh.
    Discrete { leader: Option<usize>, abs_a: f32 },
    /// The published step went from `from` to the mean of the pulls, which stands for `to`.
    Published { from: f32, pulls: [Pull; 3], to: u8 },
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
    /// If none held, the clue that its last try broke, or the cell that it left with no light.
    pub conflict: Option<Pos>,
    /// The coordinate's value, if that is a whole number.
    pub number: Option<u8>,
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

/// What an [`Evaluation`] scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub lamps: Vec<Pos>,
    pub decisions: Vec<Decision>,
    /// One for each decision, or none for a random start and for other optimizers.
    pub moves: Vec<Move>,
    pub faults: Vec<(Pos, Fault)>,
}

/// What became of a position when its optimizer was told its fitness.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ranking {
    /// Its place among the leaders, from 0, if it got one. An optimizer without leaders has only a best.
    pub rank: Option<usize>,
    /// What ageing has added to the fitness of each leader.
    pub ages: [f64; 3],
}

/// What happens between evaluations.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Preprocessed(Vec<Forced>),
    /// The search turns to these unlit cells: region `number`, from 1, of `total`.
    Region {
        number: usize,
        total: usize,
        cells: Vec<Pos>,
    },
    /// A population starts from random positions.
    Population {
        stage: Stage,
        size: usize,
        epochs: usize,
    },
    /// The last position of this stage has been ranked. One that solves its region may not be.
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
    use crate::solver::{
        Difficulty, SOLVERS, Solution, SolveOptions, generate, solve, solve_traced,
    };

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
