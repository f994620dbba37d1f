//! The built-in optimizers, and the names of all solvers.
//!
//! A new optimizer needs a file in this folder, a variant in both enums, and a row in [`SOLVERS`].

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
    /// The improved two-stage wolf pack.
    #[default]
    Gwo,
    /// The wolf pack as the thesis published it.
    Thesis,
    /// Lookahead and search, with no chance in it.
    Exact,
    /// Random positions through the decoder of [`Solver::Gwo`].
    Random,
    /// A genetic algorithm, on the same decoder.
    Ga,
    /// Particle swarm optimization, on the same decoder.
    Pso,
    /// Ant colony optimization, on the same decoder.
    Aco,
    /// Simulated annealing, on the same decoder.
    Anneal,
}

/// Who found the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SolvedBy {
    /// Preprocessing alone.
    Rules,
    /// The improved wolf pack.
    Gwo,
    /// The thesis's wolf pack.
    Thesis,
    /// The exact solver, by choice or as the fallback.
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

type Constructor = fn(&SolveOptions) -> Box<dyn Optimizer>;

/// What the rest of the program needs to know of a solver.
#[doc(hidden)]
pub struct SolverInfo {
    pub solver: Solver,
    pub solved_by: SolvedBy,
    pub about: &'static str,
    /// The defaults.
    pub population: usize,
    pub epochs: usize,
    /// `None` for a solver with a loop of its own.
    pub optimizer: Option<Constructor>,
}

/// A row for each solver.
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
        about: "Lookahead and search, with no chance in it",
        population: 0,
        epochs: 0,
        optimizer: None,
    },
    SolverInfo {
        solver: Solver::Random,
        solved_by: SolvedBy::Random,
        about: "Random positions through gwo's decoder: the control",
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

/// A position that an optimizer remembers. It starts worse than any real one.
struct Scored {
    position: Vec<Coordinate>,
    fitness: f64,
    faults: Vec<usize>,
    evaluation: u64,
}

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

    /// On a tie the newcomer wins, as it does among the wolves.
    fn keep_if_no_worse(&mut self, position: &[Coordinate], fitness: f64) {
        if fitness <= self.fitness {
            position.clone_into(&mut self.position);
            self.fitness = fitness;
        }
    }
}

#[doc(hidden)]
impl Solver {
    pub fn has_wolves(self) -> bool {
        matches!(self, Self::Gwo | Self::Thesis)
    }

    /// Who is said to have given up.
    pub fn subject(self) -> &'static str {
        if self.has_wolves() { "the wolves" } else { "the search" }
    }

    pub fn info(self) -> &'static SolverInfo {
        SOLVERS.iter().find(|info| info.solver == self).expect("every solver has a row")
    }
}
