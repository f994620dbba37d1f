//! The flags that `play` and `solve` share.

use crate::solver::{SolveOptions, Solver};

#[derive(clap::Args)]
#[command(next_help_heading = "Solver")]
pub struct SolverArgs {
    /// Who solves the board
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    solver: Solver,
    /// Do not let `exact` take over when the wolves give up
    #[arg(long)]
    no_fallback: bool,
    /// Do not apply the three forcing rules before the wolves run
    #[arg(long)]
    no_preprocess: bool,
    /// The same seed gives the same hunt
    #[arg(long, value_name = "N", default_value_t = SolveOptions::default().seed)]
    seed: u64,
}

impl SolverArgs {
    pub fn options(&self) -> SolveOptions {
        SolveOptions {
            solver: self.solver,
            seed: self.seed,
            fallback: !self.no_fallback,
            preprocess: !self.no_preprocess,
            ..SolveOptions::default()
        }
    }
}
