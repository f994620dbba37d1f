//! What a caller can ask of the solvers and the generator.

use serde::Serialize;

/// Which solver to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Solver {
    /// The improved two-stage wolf pack.
    #[default]
    Gwo,
    /// The wolf pack as the thesis published it.
    Thesis,
    /// Lookahead and search, with no chance in it.
    Exact,
}

/// How to solve. Start from [`SolveOptions::default`] and change fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The solver to run first.
    pub solver: Solver,
    /// The same seed gives the same hunt.
    pub seed: u64,
    /// Whether [`Solver::Exact`] takes over when the wolves give up.
    pub fallback: bool,
    /// Whether the three forcing rules run before the wolves.
    pub preprocess: bool,
    /// Whether to look for a second solution.
    pub unique: bool,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self { solver: Solver::Gwo, seed: 180_820, fallback: true, preprocess: true, unique: false }
    }
}

/// How much thought a board takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
pub enum Difficulty {
    /// Falls to the three forcing rules.
    Easy,
    /// Needs some lookahead.
    Normal,
    /// Needs much lookahead.
    Hard,
}

impl std::fmt::Display for Difficulty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        })
    }
}
