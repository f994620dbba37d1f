//! What an observer sees of a solver at work.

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

/// The two halves of a hunt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Placing lamps around the clues.
    One,
    /// Lighting what is still dark.
    Two,
}

/// The pack after one epoch, or at the moment when a wolf solved its region.
#[derive(Clone, Debug, PartialEq)]
pub struct Epoch {
    pub stage: Stage,
    /// Counts from 0, the pack's random start. It starts again with each new pack.
    pub epoch: usize,
    /// Wolves scored so far, on the whole board.
    pub evaluations: u64,
    /// The fitness of alpha, beta and delta, as far as that many wolves have been scored.
    pub leaders: Vec<f64>,
    /// The alpha's lamps in the region, over both stages, without those of preprocessing.
    pub alpha: Vec<Pos>,
    /// For each cell where any wolf of this epoch has a lamp, the share of wolves that do.
    pub heat: Vec<(Pos, f32)>,
}

/// One thing that a solver did.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The first preprocessing made a move, because of the clue or cell at `cause`.
    Forced { rule: Rule, cause: Pos, lamps: Vec<Pos>, crosses: Vec<Pos> },
    /// The wolves turn to these unlit cells: region `number`, from 1, of `total`.
    Region { number: usize, total: usize, cells: Vec<Pos> },
    /// The pack moved.
    Epoch(Epoch),
    /// These lamps settle the region in play.
    RegionSolved { lamps: Vec<Pos> },
    /// The wolves gave up and the exact solver takes over.
    Fallback,
}

/// Watches a solver. `()` watches nothing, and compiles to nothing.
pub trait Observer {
    /// Whether events are wanted. Work done only for an event stands behind this.
    const WATCHING: bool = true;

    fn see(&mut self, event: Event);

    /// The alpha's fitness after each epoch. It costs nothing to tell, so it is told even to an
    /// observer that wants no events.
    fn alpha_fitness(&mut self, _stage: Stage, _epoch: usize, _fitness: f64) {}
}

impl Observer for () {
    const WATCHING: bool = false;

    fn see(&mut self, _: Event) {}
}

impl Observer for Vec<Event> {
    fn see(&mut self, event: Event) {
        self.push(event);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{
        Difficulty, Solution, SolveOptions, Solver, generate, solve, solve_observed,
    };

    /// Hands `check` the solution and the events of many hunts, with what an unwatched one gives.
    fn for_each_hunt(check: impl Fn(&Solution, &[Event], Solution)) {
        for seed in 0..12 {
            let board = generate(8, 8, Difficulty::Hard, seed).unwrap();
            for solver in [Solver::Gwo, Solver::Thesis, Solver::Exact] {
                for preprocess in [true, false] {
                    let (population, epochs) = (Some(20), Some(10));
                    let options = SolveOptions {
                        solver,
                        preprocess,
                        population,
                        epochs,
                        ..Default::default()
                    };
                    let mut events = Vec::new();
                    let watched = solve_observed(&board, &options, &mut events);
                    check(&watched, &events, solve(&board, &options));
                }
            }
        }
    }

    #[test]
    fn watching_changes_neither_the_answer_nor_the_evaluations() {
        for_each_hunt(|watched, _, unwatched| {
            assert_eq!(watched, &Solution { elapsed: watched.elapsed, ..unwatched });
        });
    }

    #[test]
    fn the_events_add_up_to_the_solution() {
        for_each_hunt(|solution, events, _| {
            let (mut placed, mut last_epoch) = (Vec::<Pos>::new(), None::<&Epoch>);
            for event in events {
                match event {
                    Event::Forced { lamps, crosses, .. } => {
                        assert!(crosses.iter().all(|cross| !solution.lamps.contains(cross)));
                        placed.extend(lamps);
                    }
                    Event::Epoch(epoch) => {
                        assert!(epoch.leaders.is_sorted());
                        assert!(epoch.heat.iter().all(|(_, share)| (0.0..=1.0).contains(share)));
                        last_epoch = Some(epoch);
                    }
                    Event::RegionSolved { lamps } => {
                        let epoch = last_epoch.expect("an epoch shows the winning wolf");
                        assert_eq!((epoch.leaders[0], &epoch.alpha), (0.0, lamps));
                        placed.extend(lamps);
                    }
                    Event::Region { .. } | Event::Fallback => {}
                }
            }
            assert_eq!(last_epoch.map_or(0, |epoch| epoch.evaluations), solution.evaluations);
            assert_eq!(events.last() == Some(&Event::Fallback), solution.fell_back);
            if solution.evaluations > 0 && !solution.fell_back {
                placed.sort();
                assert_eq!(placed, solution.lamps);
            }
        });
    }
}
