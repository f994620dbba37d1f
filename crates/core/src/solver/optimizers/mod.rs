//! The built-in optimizers, and the table of all solvers.
//!
//! An optimizer proposes *positions*, which are guesses written as lists of numbers, and is told
//! the *fitness* of each (lower is better). Everything else is shared: the search loop, and the
//! *decoder* that turns a position into lamps. So the optimizers differ only in how they choose the
//! next position, and experiments can compare them fairly. `gwo.rs` and `encircle.rs` hold the wolf
//! packs, and each other file holds one of their rivals.
//!
//! To add an optimizer, add a file to this folder, a variant to both [`Solver`] and [`SolvedBy`],
//! and a row to [`SOLVERS`].

mod aco;
mod anneal;
mod encircle;
mod ga;
mod gwo;
mod pso;
mod random;
#[cfg(test)]
mod tests;

pub use gwo::Step;
use serde::{Deserialize, Serialize};
use strum::Display;

use super::{Context, Coordinate, Optimizer, SolveOptions};

/// Which solver to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Solver {
    /// This project's improved Grey Wolf Optimizer.
    #[default]
    Gwo,
    /// The Grey Wolf Optimizer as published in Vincent Kurniawan's thesis of 2023.
    Thesis,
    /// A complete search that uses no random numbers, and can prove that there is no answer.
    Exact,
    /// Random guesses, turned into lamps by the same decoder as those of [`Solver::Gwo`].
    Random,
    /// A genetic algorithm, with the decoder of [`Solver::Gwo`].
    Ga,
    /// Particle swarm optimization, with the decoder of [`Solver::Gwo`].
    Pso,
    /// Ant colony optimization, with the decoder of [`Solver::Gwo`].
    Aco,
    /// Simulated annealing, with the decoder of [`Solver::Gwo`].
    Anneal,
}

/// Says which solver found the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SolvedBy {
    /// The rules of preprocessing solved the board, so no solver had to search.
    Rules,
    /// The improved Grey Wolf Optimizer, [`Solver::Gwo`].
    Gwo,
    /// The Grey Wolf Optimizer of the thesis, [`Solver::Thesis`].
    Thesis,
    /// The exact solver, either because it was selected or because another solver gave up.
    Exact,
    /// The optimizer that was given to [`solve_with`](crate::solve_with).
    Custom,
    /// Random search.
    Random,
    /// A genetic algorithm.
    Ga,
    /// Particle swarm optimization.
    Pso,
    /// Ant colony optimization.
    Aco,
    /// Simulated annealing.
    Anneal,
}

/// A function that creates an optimizer for one population.
type Constructor = fn(&SolveOptions) -> Box<dyn Optimizer>;

/// A solver's description, its defaults, and how to create it.
#[doc(hidden)]
pub struct SolverInfo {
    pub solver: Solver,
    /// The name under which this solver's answers are reported.
    pub solved_by: SolvedBy,
    /// The one-line description in `--help`.
    pub about: &'static str,
    /// The default population size.
    pub population: usize,
    /// The default number of epochs.
    pub epochs: usize,
    /// Creates the optimizer. This is `None` for `thesis` and `exact`, which do not use the shared
    /// search loop.
    pub optimizer: Option<Constructor>,
}

/// The table of all solvers, with one row for each variant of [`Solver`].
pub const SOLVERS: &[SolverInfo] = &[
    SolverInfo {
        solver: Solver::Gwo,
        solved_by: SolvedBy::Gwo,
        about: "The improved two-stage wolf pack",
        population: 3,
        epochs: 8,
        optimizer: Some(|options| match options.step {
            Step::Encircle => Box::new(encircle::EncirclingWolves::new(options.design)),
            step => Box::new(gwo::GreyWolves::new(step)),
        }),
    },
    SolverInfo {
        solver: Solver::Thesis,
        solved_by: SolvedBy::Thesis,
        about: "The wolf pack as the thesis published it",
        population: 200,
        epochs: 500,
        optimizer: None,
    },
    SolverInfo {
        solver: Solver::Exact,
        solved_by: SolvedBy::Exact,
        about: "A complete search without randomness, which can prove that there is no answer",
        population: 0,
        epochs: 0,
        optimizer: None,
    },
    SolverInfo {
        solver: Solver::Random,
        solved_by: SolvedBy::Random,
        about: "Random guesses, repaired as in gwo, as a baseline for the other solvers",
        population: 3,
        epochs: 8,
        optimizer: Some(|_| Box::new(random::RandomSearch)),
    },
    SolverInfo {
        solver: Solver::Ga,
        solved_by: SolvedBy::Ga,
        about: "A genetic algorithm",
        population: 3,
        epochs: 4,
        optimizer: Some(|options| Box::new(ga::GeneticAlgorithm::new(options.encircles()))),
    },
    SolverInfo {
        solver: Solver::Pso,
        solved_by: SolvedBy::Pso,
        about: "Particle swarm optimization",
        population: 6,
        epochs: 4,
        optimizer: Some(|_| Box::new(pso::ParticleSwarm::default())),
    },
    SolverInfo {
        solver: Solver::Aco,
        solved_by: SolvedBy::Aco,
        about: "Ant colony optimization",
        population: 3,
        epochs: 4,
        optimizer: Some(|_| Box::new(aco::AntColony::default())),
    },
    SolverInfo {
        solver: Solver::Anneal,
        solved_by: SolvedBy::Anneal,
        about: "Simulated annealing",
        population: 3,
        epochs: 2,
        optimizer: Some(|options| Box::new(anneal::Annealing::new(options.encircles()))),
    },
];

/// A position that an optimizer remembers, together with its score.
struct Scored {
    position: Vec<Coordinate>,
    fitness: f64,
    /// The indices of the coordinates whose lamps could not be placed.
    faults: Vec<usize>,
    /// The number of the evaluation that scored this position.
    evaluation: u64,
}

/// The default is a placeholder with an infinitely bad fitness, so any real position replaces it.
impl Default for Scored {
    fn default() -> Self {
        Self { position: Vec::new(), fitness: f64::INFINITY, faults: Vec::new(), evaluation: 0 }
    }
}

impl Scored {
    fn new(position: &[Coordinate], fitness: f64, context: &Context<'_>) -> Self {
        let faults = context.faults().to_vec();
        Self { position: position.to_vec(), fitness, faults, evaluation: context.evaluation }
    }

    /// Replaces the stored position and fitness, unless the new fitness is worse. A tie goes to the
    /// new position, as it does in the wolf packs.
    fn keep_if_no_worse(&mut self, position: &[Coordinate], fitness: f64) {
        if fitness <= self.fitness {
            position.clone_into(&mut self.position);
            self.fitness = fitness;
        }
    }
}

#[doc(hidden)]
impl Solver {
    /// Returns whether this solver is one of the two Grey Wolf Optimizers.
    pub fn has_wolves(self) -> bool {
        matches!(self, Self::Gwo | Self::Thesis)
    }

    /// Returns the words for this solver in a sentence such as "the wolves gave up".
    pub fn subject(self) -> &'static str {
        if self.has_wolves() { "the wolves" } else { "the search" }
    }

    /// Returns this solver's row of [`SOLVERS`].
    pub fn info(self) -> &'static SolverInfo {
        SOLVERS.iter().find(|info| info.solver == self).expect("every solver has a row")
    }
}
